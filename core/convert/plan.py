"""Everything that a conversion is told to do."""

from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import UTF8, Charset, Family
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.rules.codes import Code

BOM_MODES = ("add", "remove", "keep")
NEWLINES = {"keep": "", "lf": "\n", "crlf": "\r\n", "cr": "\r", "nel": "\x85"}
INVALID_POLICIES = ("stop", "replace", "skip", "escape", "keep")
UNMAPPABLE_POLICIES = ("stop", "replace", "skip", "xml", "escape")
DECLARATION_MODES = ("update", "keep")
NORMAL_FORMS = ("nfc", "nfd", "fit")
_CHOICES: dict[str, tuple[str | None, ...]] = {
    "bom": (None, *BOM_MODES),
    "newline": tuple(NEWLINES),
    "invalid": INVALID_POLICIES,
    "unmappable": UNMAPPABLE_POLICIES,
    "declaration": (None, *DECLARATION_MODES),
    "normalize": (None, *NORMAL_FORMS),
}


class Plan(NamedTuple):
    target: Choice | None = Choice(UTF8)  # None: the source's encoding
    bom: str | None = None
    newline: str = "keep"
    invalid: str = "stop"
    unmappable: str = "stop"
    declaration: str | None = None
    normalize: str | None = None
    fallback: Charset | None = None
    fixes: frozenset[Code] = frozenset()
    insist: bool = False

    def charset_for(self, source: Charset) -> Charset:
        return self.target.charset if self.target else source

    def writes_bom(self, source: Charset, had_bom: bool) -> bool:
        target = self.charset_for(source)
        if self.bom is None:
            return bool(self.target and self.target.with_bom) or (had_bom and target == source)
        return bool(target.bom) and (self.bom == "add" or (self.bom == "keep" and had_bom))

    def stops_at(self, invalid: int, unmappable: int) -> bool:
        return bool((invalid and self.invalid == "stop") or (unmappable and self.unmappable == "stop"))

    def validate(self, document: Document) -> None:
        source, target = document.charset, self.charset_for(document.charset)
        for setting, choices in _CHOICES.items():
            if (value := getattr(self, setting)) not in choices:
                raise Problem(f"--{setting} cannot be {value}; choose {', '.join(filter(None, choices))}")
        if self.newline == "nel" and target.family is not Family.EBCDIC:
            raise Problem(f"NEL ends lines only in EBCDIC; for {target.name}, choose --newline lf or crlf")
        # Valid UTF-16 is let through, so that one command can serve a whole folder, as dos2unix does.
        unpacks_wide_text = document.decoder.code_unit > 1 and target is UTF8
        if self.invalid == "keep" and target != source and not unpacks_wide_text:
            raise Problem(
                f"invalid {source.name} would mean something else in {target.name}, so it cannot be kept; "
                "use -t same, or --invalid replace, skip or escape"
            )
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
        for setting in _CHOICES:
            if (value := getattr(self, setting)) != self._field_defaults[setting]:
                words += [f"--{setting}", value]
        words += ["--fallback", self.fallback.name] if self.fallback else []
        words += ["--fix", ",".join(sorted(self.fixes))] if self.fixes else []
        return words + (["--insist"] if self.insist else [])
