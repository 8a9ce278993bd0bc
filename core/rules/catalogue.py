"""Every finding code. The module of each is imported only when a page calls for it."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from mojiscope.errors import Problem
from mojiscope.rules.model import Severity
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE, PAIRED_BIDI_CONTROLS


class Kind(NamedTuple):
    code: str
    severity: Severity
    module: str
    title: str
    # A page with none of these characters cannot hold the finding.
    triggers: frozenset[str] = frozenset()


def _characters(members: str) -> frozenset[str]:
    """Those that the inside of a regex class stands for."""
    spans = re.findall("(?s).(?:-.)?", members)
    return frozenset(chr(code) for span in spans for code in range(ord(span[0]), ord(span[-1]) + 1))


def as_class(characters: Iterable[str]) -> str:
    """The inside of a regex class. It has ranges, since `re` tries characters beyond U+FFFF one by one."""
    codes = set(map(ord, characters))
    firsts = sorted(code for code in codes if code - 1 not in codes)
    lasts = sorted(code for code in codes if code + 1 not in codes)
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in zip(firsts, lasts, strict=True))


_C0_CONTROLS = _characters("\x01-\x08\x0b\x0e-\x1f\x7f")
_BIDI = _characters(PAIRED_BIDI_CONTROLS)
_BOM = _characters("\ufeff")
_ODD_SPACES = _characters("\xa0\xad\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000")
_ZERO_WIDTH = _characters(DEFAULT_IGNORABLE) - _BIDI - _BOM - _ODD_SPACES

_E, _W, _N = Severity
KINDS = {
    kind.code: kind
    for kind in (
        Kind("unexpected-continuation", _E, "invalid", "UTF-8 byte 80–BF with no lead"),
        Kind("truncated", _E, "invalid", "a sequence cut short"),
        Kind("overlong", _E, "invalid", "more bytes than the character needs"),
        Kind("surrogate", _E, "invalid", "half of a UTF-16 pair, encoded alone"),
        Kind("out-of-range", _E, "invalid", "beyond U+10FFFF"),
        Kind("invalid-byte", _E, "invalid", "a byte that UTF-8 never uses"),
        Kind("cesu-8", _E, "invalid", "a surrogate pair written as six bytes"),
        Kind("unpaired-surrogate", _E, "invalid", "half of a UTF-16 pair"),
        Kind("undefined", _E, "invalid", "bytes that the encoding does not define"),
        Kind("bom-conflict", _E, "bom_conflict", "the BOM contradicts the chosen encoding"),
        Kind("binary", _E, "binary", "a container or compressed format"),
        Kind("mojibake", _W, "mojibake", "text decoded wrongly and saved again"),
        Kind("utf16-region", _W, "utf16_region", "UTF-16 with no BOM, or appended"),
        Kind("ascii-region", _W, "ascii_region", "8-bit text appended to UTF-16"),
        Kind("nul", _W, "controls", "NUL characters", _characters("\0")),
        Kind("stray-bom", _W, "controls", "a BOM in mid-file", _BOM),
        Kind("replacement-character", _W, "controls", "a character lost earlier", _characters("\ufffd")),
        Kind("c1-control", _W, "controls", "controls from U+0080 to U+009F", _characters("\x80-\x9f")),
        Kind("bidi-control", _W, "bidi", "text shown out of order", _BIDI),
        Kind("zero-width", _W, "zero_width", "an invisible character with no job", _ZERO_WIDTH),
        Kind("doubled-cr", _W, "doubled_cr", "line ends with a doubled CR"),
        Kind("declaration-mismatch", _W, "declaration", "a wrong charset label"),
        Kind("script-header", _W, "script_header", "a BOM or CR that breaks a #! line"),
        Kind("odd-space", _N, "odd_space", "no-break spaces, soft hyphens or the like", _ODD_SPACES),
        Kind("look-alike", _N, "look_alike", "a letter of another script inside a word"),
        Kind("mixed-newlines", _N, "mixed_newlines", "more than one kind of line end"),
        Kind("control", _N, "controls", "a control character", _C0_CONTROLS),
        Kind("dos-eof", _N, "dos_eof", "the DOS end-of-file mark"),
        Kind("not-nfc", _N, "not_nfc", "text that is not in composed form"),
    )
}

FAULTS = frozenset(code for code, kind in KINDS.items() if kind.module == "invalid")
FIXABLE = (
    "mojibake",
    "cesu-8",
    "utf16-region",
    "stray-bom",
    "nul",
    "bidi-control",
    "zero-width",
    "odd-space",
    "doubled-cr",
    "dos-eof",
)


@cache
def module_named(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


def parse_codes(listed: str, allowed: tuple[str, ...] = tuple(KINDS)) -> frozenset[str]:
    codes = frozenset(listed.lower().replace(",", " ").split())
    if unknown := codes.difference(allowed):
        raise Problem(f"'{min(unknown)}' is not one of these codes: {', '.join(allowed)}")
    return codes
