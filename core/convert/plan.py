"""Everything that a conversion is told to do."""

from typing import NamedTuple

from mojiscope.core.charsets import UTF8, Charset, Family
from mojiscope.core.document import Document
from mojiscope.core.errors import Problem
from mojiscope.core.names import Choice

BOM_MODES = ("add", "remove", "keep")
NEWLINES = {"keep": "", "lf": "\n", "crlf": "\r\n", "cr": "\r"}
INVALID_POLICIES = ("stop", "replace", "skip", "escape")
UNMAPPABLE_POLICIES = ("stop", "replace", "skip", "xml", "escape")
DECLARATION_MODES = ("update", "keep")
NORMAL_FORMS = ("nfc", "nfd")


class Plan(NamedTuple):
    target: Choice | None = Choice(UTF8)  # None: the source's encoding
    bom: str | None = None
    newline: str = "keep"
    invalid: str = "stop"
    unmappable: str = "stop"
    declaration: str | None = None
    normalize: str | None = None
    fallback: Charset | None = None
    fixes: frozenset[str] = frozenset()

    def charset_for(self, source: Charset) -> Charset:
        return self.target.charset if self.target else source

    def writes_bom(self, source: Charset, had_bom: bool) -> bool:
        target = self.charset_for(source)
        if self.bom is None:
            return bool(self.target and self.target.with_bom) or (had_bom and target == source)
        return bool(target.bom) and (self.bom == "add" or (self.bom == "keep" and had_bom))

    def validate(self, document: Document) -> None:
        target = self.charset_for(document.charset)
        if self.bom == "add" and not target.bom:
            raise Problem(f"{target.name} has no BOM; leave out --bom add, or write a UTF encoding")
        if self.fallback:
            for charset in (self.fallback, document.charset):
                if not charset.extends_ascii or charset.family is Family.ISO2022:
                    raise Problem(
                        f"{charset.name} cannot be mixed with another encoding; leave out --fallback"
                    )

    def options(self) -> list[str]:
        """The arguments of `mojiscope convert` that give this plan."""
        target = "same"
        if self.target:
            charset = self.target.charset
            with_bom = "utf-8-sig" if charset is UTF8 else charset.family.value
            target = with_bom if self.target.with_bom else charset.name
        words = ["-t", target]
        for setting in ("bom", "newline", "invalid", "unmappable", "declaration", "normalize"):
            if (value := getattr(self, setting)) != self._field_defaults[setting]:
                words += [f"--{setting}", value]
        words += ["--fallback", self.fallback.name] if self.fallback else []
        return words + (["--fix", ",".join(sorted(self.fixes))] if self.fixes else [])
