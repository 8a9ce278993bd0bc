"""What must be known of each rule without loading it. Its module is imported only when a file calls for it."""

import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cache
from importlib import import_module
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.errors import Problem
from mojiscope.rules import occasions
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Rule, Severity
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE, PAIRED_BIDI_CONTROLS


class CodeInfo(NamedTuple):
    severity: Severity
    module: str
    title: str
    # A page with none of these characters cannot hold the finding.
    triggers: frozenset[str] = frozenset()
    # The files in which a finding with this code can be raised to a warning.
    is_raised_in: Callable[[Facts], bool] | None = None


class Covers(Enum):
    """Whether a rule's findings explain, and so hide, those of the rules before it on the same bytes."""

    NEVER = auto()
    IF_WANTED = auto()
    ALWAYS = auto()  # even if its own code was not asked for


class PageRule(NamedTuple):
    module: str
    # A cheap test that the page could hold a finding. Without one, the triggers of its codes decide.
    occasion: Callable[[Block, Facts], bool] | None = None
    covers: Covers = Covers.NEVER
    can_evade_sieve: bool = False  # whether it has `Rule.evades_sieve`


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
CODES: dict[Code, CodeInfo] = {
    Code.UNEXPECTED_CONTINUATION: CodeInfo(_E, "invalid", "UTF-8 byte 80–BF with no lead"),
    Code.TRUNCATED: CodeInfo(_E, "invalid", "a sequence cut short"),
    Code.OVERLONG: CodeInfo(_E, "invalid", "more bytes than the character needs"),
    Code.SURROGATE: CodeInfo(_E, "invalid", "half of a UTF-16 pair, encoded alone"),
    Code.OUT_OF_RANGE: CodeInfo(_E, "invalid", "beyond U+10FFFF"),
    Code.INVALID_BYTE: CodeInfo(_E, "invalid", "a byte that UTF-8 never uses"),
    Code.CESU_8: CodeInfo(_E, "invalid", "a surrogate pair written as six bytes"),
    Code.FOLDED_CHARACTER: CodeInfo(_E, "folded_character", "a character split by the folding of a line"),
    Code.UNPAIRED_SURROGATE: CodeInfo(_E, "invalid", "half of a UTF-16 pair"),
    Code.UNDEFINED: CodeInfo(_E, "invalid", "bytes that the encoding does not define"),
    Code.BOM_CONFLICT: CodeInfo(_E, "bom_conflict", "the BOM contradicts the chosen encoding"),
    Code.BINARY: CodeInfo(_E, "binary", "a container or compressed format"),
    Code.MOJIBAKE: CodeInfo(_W, "mojibake", "text decoded wrongly and saved again"),
    Code.UTF16_REGION: CodeInfo(_W, "utf16_region", "UTF-16 with no BOM, or appended"),
    Code.ASCII_REGION: CodeInfo(_W, "ascii_region", "8-bit text appended to UTF-16"),
    Code.LONE_SURROGATE: CodeInfo(_W, "lone_surrogate", "an escape for half of a UTF-16 pair"),
    Code.NUL: CodeInfo(_W, "controls", "NUL characters", _characters("\0")),
    Code.STRAY_BOM: CodeInfo(_W, "controls", "a BOM in mid-file", _BOM),
    Code.REPLACEMENT_CHARACTER: CodeInfo(_W, "controls", "a character lost earlier", _characters("\ufffd")),
    Code.C1_CONTROL: CodeInfo(_W, "controls", "controls from U+0080 to U+009F", _characters("\x80-\x9f")),
    Code.BIDI_CONTROL: CodeInfo(_W, "bidi", "text shown out of order", _BIDI),
    Code.ZERO_WIDTH: CodeInfo(_W, "zero_width", "an invisible character with no job", _ZERO_WIDTH),
    Code.DOUBLED_CR: CodeInfo(_W, "doubled_cr", "line ends with a doubled CR"),
    Code.DECLARATION_MISMATCH: CodeInfo(_W, "declaration", "a wrong charset label"),
    Code.SCRIPT_HEADER: CodeInfo(_W, "script_header", "a BOM or CR that breaks a #! line"),
    Code.ODD_SPACE: CodeInfo(
        _N,
        "odd_space",
        "no-break spaces, soft hyphens or the like",
        _ODD_SPACES,
        is_raised_in=lambda facts: facts.is_script or facts.is_yaml,
    ),
    Code.LOOK_ALIKE: CodeInfo(_N, "look_alike", "a letter of another script inside a word"),
    Code.MIXED_NEWLINES: CodeInfo(_N, "mixed_newlines", "more than one kind of line end"),
    Code.CONTROL: CodeInfo(_N, "controls", "a control character", _C0_CONTROLS),
    Code.DOS_EOF: CodeInfo(_N, "dos_eof", "the DOS end-of-file mark"),
    Code.NOT_NFC: CodeInfo(_N, "not_nfc", "text that is not in composed form"),
}

# The first of these to find anything stands for the whole file.
OPENING_RULES = ("bom_conflict", "binary")
# In the order in which they run.
PAGE_RULES = (
    PageRule("bidi"),
    PageRule("controls"),
    PageRule("doubled_cr", occasions.has_cr, can_evade_sieve=True),
    PageRule("look_alike", occasions.is_beyond_ascii),
    PageRule("not_nfc", occasions.is_beyond_ascii),
    PageRule("odd_space", can_evade_sieve=True),
    PageRule("script_header", occasions.opens_script, can_evade_sieve=True),
    PageRule("zero_width"),
    PageRule("dos_eof", occasions.ends_with_mark, Covers.ALWAYS, can_evade_sieve=True),
    PageRule("lone_surrogate", occasions.has_escapes, can_evade_sieve=True),
    PageRule("mojibake", occasions.is_believed_misread, Covers.ALWAYS, can_evade_sieve=True),
    PageRule("ascii_region", occasions.is_read_as_utf16, Covers.IF_WANTED, can_evade_sieve=True),
    PageRule("utf16_region", occasions.could_hold_utf16, Covers.ALWAYS),
    PageRule("invalid", occasions.has_faults),
    PageRule("folded_character", occasions.has_faults, Covers.IF_WANTED),
)
WHOLE_FILE_RULES = ("declaration", "mixed_newlines")

# What `--fix` takes, in the order in which it is offered.
FIXABLE = (
    Code.MOJIBAKE,
    Code.CESU_8,
    Code.FOLDED_CHARACTER,
    Code.UTF16_REGION,
    Code.ASCII_REGION,
    Code.STRAY_BOM,
    Code.NUL,
    Code.BIDI_CONTROL,
    Code.ZERO_WIDTH,
    Code.ODD_SPACE,
    Code.DOUBLED_CR,
    Code.DOS_EOF,
)


@cache
def codes_of(module: str) -> frozenset[Code]:
    return frozenset(code for code, info in CODES.items() if info.module == module)


FAULTS = codes_of("invalid")


@cache
def load(module: str) -> Rule:
    rule: Rule = import_module(f"{__package__}.{module}").RULE
    return rule


def parse_codes(listed: str, allowed: tuple[Code, ...] = tuple(Code)) -> frozenset[Code]:
    words = frozenset(listed.lower().replace(",", " ").split())
    if unknown := words.difference(allowed):
        raise Problem(f"'{min(unknown)}' is not one of these codes: {', '.join(allowed)}")
    return frozenset(map(Code, words))
