"""Valid characters that nearly always mean damage: NULs, inner BOMs, U+FFFD and controls."""

import re
from collections.abc import Iterator

from mojiscope.charsets.table import WINDOWS_1252, Family, supersets
from mojiscope.document.pages import Block
from mojiscope.rules.catalogue import KINDS
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, finding_in
from mojiscope.unicode.characters import named, plural, shown

_CODES = {
    character: kind.code
    for kind in KINDS.values()
    if kind.module == "controls"
    for character in kind.triggers
}
_DEBRIS = re.compile(f"[{''.join(_CODES)}](?:(?<=\0)\0*)?")
_REPAIRS = {"nul": "", "stray-bom": ""}


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    next_line_ends_lines = page.document.charset.family is Family.EBCDIC
    for match in _DEBRIS.finditer(page.text):
        if not (next_line_ends_lines and match[0] == "\x85"):
            code = _CODES[match[0][0]]
            yield finding_in(page, *match.span(), code, _REPAIRS.get(code))


def describe(finding: Finding, facts: Facts) -> Advice:
    character = finding.detail[0]
    match finding.code:
        case "nul":
            what = (
                "A NUL character"
                if len(finding.detail) == 1
                else f"A run of {plural(len(finding.detail), 'NUL')}"
            )
            sentence = (
                f"{what}, left by padding, a crash or binary data; databases and C programs stop at it."
            )
            return Advice(sentence, Remedy("fix", "nul"))
        case "stray-bom":
            sentence = "A byte order mark in mid-file, most likely where two files were joined."
            return Advice(sentence, Remedy("fix", "stray-bom"))
        case "replacement-character":
            return Advice(
                "U+FFFD stands where an earlier conversion lost a character; only the original can restore it."
            )
        case "c1-control":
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
            f"{what}; in {meant_in.name} this byte is {shown(meant)}.", Remedy("source", meant_in.name)
        )
    return Advice(
        f"{what}: what {shown(meant)} becomes when windows-1252 is converted as if it were iso-8859-1."
    )
