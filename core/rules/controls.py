"""Valid characters that nearly always mean damage: NULs, inner BOMs, U+FFFD and controls."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.table import WINDOWS_1252, Family, supersets
from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.catalogue import CODES
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, finding_in
from mojiscope.unicode.characters import named, plural, shown

_CODES = {
    character: code
    for code, info in CODES.items()
    if info.module == "controls"
    for character in info.triggers
}
_DEBRIS = re.compile(f"[{''.join(_CODES)}](?:(?<=\0)\0*)?")
_REPAIRS = {Code.NUL: "", Code.STRAY_BOM: ""}
# One that is all alone in quotes is a program's string.
JOINING_BOM = re.compile("(?!(?<=')\ufeff'|(?<=\")\ufeff\")\ufeff")


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    next_line_ends_lines = page.document.charset.family is Family.EBCDIC
    for match in _DEBRIS.finditer(page.text):
        if not (next_line_ends_lines and match[0] == "\x85"):
            code = _CODES[match[0][0]]
            is_meant = code is Code.STRAY_BOM and not JOINING_BOM.match(page.text, match.start())
            yield finding_in(
                page, *match.span(), code, Debris(match[0]), None if is_meant else _REPAIRS.get(code)
            )


class Debris(NamedTuple):
    text: str

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        character = self.text[0]
        match finding.code:
            case Code.NUL:
                what = (
                    "A NUL character" if len(self.text) == 1 else f"A run of {plural(len(self.text), 'NUL')}"
                )
                sentence = (
                    f"{what}, left by padding, a crash or binary data; databases and C programs stop at it."
                )
                return Advice(sentence, Remedy(Setting.FIX, Code.NUL))
            case Code.STRAY_BOM if finding.repair is None:
                return Advice(
                    "A byte order mark alone in quotes, which may be meant; as an escape it would show."
                )
            case Code.STRAY_BOM:
                sentence = "A byte order mark in mid-file, most likely where two files were joined."
                return Advice(sentence, Remedy(Setting.FIX, Code.STRAY_BOM))
            case Code.REPLACEMENT_CHARACTER:
                return Advice(
                    "U+FFFD stands where an earlier conversion lost a character; only the original can restore it."
                )
            case Code.C1_CONTROL:
                return _c1_advice(character, facts)
        cause = "terminal colour codes start with it" if character == "\x1b" else "it is rare in text"
        return Advice(f"{named(character)} is a control character; {cause}.")


def _c1_advice(character: str, facts: Facts) -> Advice:
    charset = facts.document.charset
    meant_in = next(iter(supersets(charset)), WINDOWS_1252) if charset.is_single_byte else WINDOWS_1252
    meant = character.encode("latin-1").decode(meant_in.codec, "ignore")
    what = f"{named(character)} is a control character"
    if not meant or charset.family is Family.EBCDIC:
        return Advice(f"{what} that text hardly ever holds; the file was probably misread once.")
    if charset.is_single_byte:
        return Advice(
            f"{what}; in {meant_in.name} this byte is {shown(meant)}.", Remedy(Setting.SOURCE, meant_in.name)
        )
    return Advice(
        f"{what}: what {shown(meant)} becomes when windows-1252 is converted as if it were iso-8859-1."
    )


RULE = Rule(find)
