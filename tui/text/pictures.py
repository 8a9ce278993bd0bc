"""How single characters are drawn in the panes: invisible ones visibly, and none of uncertain width mid-row."""

import re
import unicodedata
from functools import lru_cache

from rich.cells import cell_len

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.tui.text.rows import Row
from mojiscope.unicode.characters import category
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE
from mojiscope.unicode.safe_text import NON_JOINER, is_drawable

_SHORT_NAMES = {
    "\xad": "SHY", "\x85": "NEL", "\u200b": "ZWSP", "\u200c": "ZWNJ", "\u200d": "ZWJ", "\u200e": "LRM",
    "\u200f": "RLM", "\u202a": "LRE", "\u202b": "RLE", "\u202c": "PDF", "\u202d": "LRO", "\u202e": "RLO",
    "\u2060": "WJ", "\u2066": "LRI", "\u2067": "RLI", "\u2068": "FSI", "\u2069": "PDI", "\ufeff": "BOM",
    "\ufe0e": "VS15", "\ufe0f": "VS16", "\u034f": "CGJ", "\u061c": "ALM", "\u180e": "MVS",
}  # fmt: skip


def is_blank(character: str) -> bool:
    return character == " " or not is_drawable(character)


def _is_skin_tone(character: str) -> bool:
    return "\U0001f3fb" <= character <= "\U0001f3ff"


def is_accent(character: str) -> bool:
    """Whether it is drawn on the character before it."""
    if character <= "\u02ff" or not is_drawable(character) or _is_skin_tone(character):
        return False
    return category(character)[0] == "M" or not cell_len(character)


def accent_width(character: str) -> int:
    """The most that a terminal gives it: some give a spacing mark a cell of its own."""
    return int(category(character) == "Mc")


@lru_cache(maxsize=1 << 14)
def in_text(character: str, ascii_only: bool = False) -> str:
    code = ord(character)
    if " " <= character <= "~":
        return character
    if code < 0x20 or code == 0x7F:
        if ascii_only:
            return {"\n": "\\n", "\r": "\\r", "\t": "\\t"}.get(character) or f"^{chr(code ^ 0x40)}"
        return "→" if character == "\t" else chr(0x2400 + min(code, 0x21))
    if not ascii_only:
        if is_drawable(character) and not _is_skin_tone(character):
            return f"◌{character}" if is_accent(character) else character
        if category(character) == "Zs":
            return "␣"
    return f"‹{_SHORT_NAMES.get(character) or f'U+{code:04X}'}›"


def marked_text(text: str, ascii_only: bool) -> Row:
    """Decoded text, with its faults, and with what lies beyond ASCII standing out."""
    return [
        ("✗", "error") if is_mark(one) else (in_text(one, ascii_only), "" if one.isascii() else "lead")
        for one in text
    ]


def in_reading(character: str, ascii_only: bool = False) -> str:
    """As an editor would draw it: nothing for what is invisible."""
    if character in "\r\n" or category(character) == "Cf" or re.match(f"[{DEFAULT_IGNORABLE}]", character):
        return character if character == NON_JOINER and not ascii_only else ""
    return " " if character == "\t" or category(character) == "Zs" else in_text(character, ascii_only)


@lru_cache(maxsize=1 << 14)
def in_column(character: str, ascii_only: bool = False) -> str:
    """Exactly two cells, on any terminal."""
    picture = "␠" if character == " " and not ascii_only else in_text(character, ascii_only)
    # Terminals know older Unicode versions than we do, and disagree on spacing marks and flags.
    is_steady = (
        unicodedata.category(character) not in ("Cn", "Mc") and not "\U0001f1e6" <= character <= "\U0001f1ff"
    )
    return picture + " " * (2 - cell_len(picture)) if is_steady and cell_len(picture) <= 2 else "  "
