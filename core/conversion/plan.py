"""Everything that a conversion is told to do."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import is_latin
from mojiscope.charsets.table import UTF8, Charset, Family
from mojiscope.codes import Code
from mojiscope.conversion.decisions import Decision, Substitute, decided, require_places
from mojiscope.conversion.policies import Bom, Declaration, Newline, Normalize, OnInvalid, OnUnmappable
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.history.model import History

# These change characters that mojibake is made of, and must know to leave it alone.
NEAR_MOJIBAKE = frozenset({Code.ODD_SPACE, Code.ZERO_WIDTH})
_PLANNED = NEAR_MOJIBAKE | {Code.MOJIBAKE, Code.UTF16_REGION, Code.ASCII_REGION}


class _Policy(NamedTuple):
    setting: str
    value: StrEnum | None
    default: StrEnum | None
    choices: type[StrEnum]


class Plan(NamedTuple):
    target: Choice | None = Choice(UTF8)  # None: the source's encoding
    bom: Bom | None = None
    newline: Newline = Newline.KEEP
    invalid: OnInvalid = OnInvalid.STOP
    unmappable: OnUnmappable = OnUnmappable.STOP
    declaration: Declaration | None = None
    normalize: Normalize | None = None
    fallback: Charset | None = None
    fixes: frozenset[Code] = frozenset()
    insist: bool = False
    histories: tuple[History, ...] = ()  # those that the lines may have
    decisions: tuple[Decision, ...] = ()

    @property
    def substitutes(self) -> dict[str, str]:
        return dict(one for one in self.decisions if isinstance(one, Substitute))

    def with_decision(self, decision: Decision) -> Plan:
        return self._replace(decisions=decided(self.decisions, decision))

    def without(self, decisions: Collection[Decision]) -> Plan:
        return self._replace(decisions=tuple(one for one in self.decisions if one not in decisions))

    @property
    def needs_planner(self) -> bool:
        """Whether it leaves anything to be worked out from the file."""
        return bool(
            self.histories or (self.fallback and not is_latin(self.fallback)) or self.fixes & _PLANNED
        )

    def charset_for(self, source: Charset) -> Charset:
        return self.target.charset if self.target else source

    def writes_bom(self, source: Charset, had_bom: bool) -> bool:
        target = self.charset_for(source)
        if self.bom is None:
            return bool(self.target and self.target.with_bom) or (had_bom and target == source)
        return bool(target.bom) and (self.bom == Bom.ADD or (self.bom == Bom.KEEP and had_bom))

    def stops_at(self, invalid: int, unmappable: int) -> bool:
        return bool(
            (invalid and self.invalid == OnInvalid.STOP)
            or (unmappable and self.unmappable == OnUnmappable.STOP)
        )

    def _policies(self) -> list[_Policy]:
        usual = Plan()
        return [
            _Policy("bom", self.bom, usual.bom, Bom),
            _Policy("newline", self.newline, usual.newline, Newline),
            _Policy("invalid", self.invalid, usual.invalid, OnInvalid),
            _Policy("unmappable", self.unmappable, usual.unmappable, OnUnmappable),
            _Policy("declaration", self.declaration, usual.declaration, Declaration),
            _Policy("normalize", self.normalize, usual.normalize, Normalize),
        ]

    def validate(self, document: Document) -> None:
        source, target = document.charset, self.charset_for(document.charset)
        for setting, value, default, choices in self._policies():
            if value != default and value not in list(choices):
                raise Problem(f"--{setting} cannot be {value}; choose {', '.join(choices)}")
        if self.newline == Newline.NEL and target.family is not Family.EBCDIC:
            raise Problem(f"NEL ends lines only in EBCDIC; for {target.name}, choose --newline lf or crlf")
        # Valid UTF-16 is let through, so that one command can serve a whole folder, as dos2unix does.
        unpacks_wide_text = document.decoder.code_unit > 1 and target is UTF8
        if self.invalid == OnInvalid.KEEP and target != source and not unpacks_wide_text:
            raise Problem(
                f"invalid {source.name} would mean something else in {target.name}, so it cannot be kept; "
                "use -t same, or --invalid replace, skip or escape"
            )
        if self.bom == Bom.ADD and not target.bom:
            raise Problem(f"{target.name} has no BOM; leave out --bom add, or write a UTF encoding")
        if (
            source is not UTF8
            and source.extends_ascii
            and any(history.saved_as is not UTF8 for history in self.histories)
        ):
            raise Problem(f"--history says how the file was saved, so leave out -f {source.name}")
        require_places(self.decisions, document)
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
        for setting, value, default, _ in self._policies():
            if value != default:
                words += [f"--{setting}", str(value)]
        words += ["--fallback", self.fallback.name] if self.fallback else []
        if self.histories:
            words += ["--history", ",".join(history.spelling for history in self.histories)]
        words += ["--fix", ",".join(sorted(self.fixes))] if self.fixes else []
        words += [word for decision in self.decisions for word in decision.option]
        return words + (["--insist"] if self.insist else [])
