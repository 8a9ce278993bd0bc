"""The only door through which file content and file names reach a terminal."""

import re
lazy import os
lazy import shlex

from mojiscope.unicode.characters import category
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE

# It has no width and does nothing but keep two letters apart, so the reading view may send it.
NON_JOINER = "\u200c"
# In running text on a terminal these do no harm.
SHOWN_AS_THEY_ARE = "\n\t\xa0\u3000\u200c\u200d\ufe0f"
_NOT_PLAIN = "[^ -~]"
_SHORT_ESCAPES = {"\t": "\\t", "\n": "\\n", "\r": "\\r"}
# Fillers and selectors are letters or marks to Unicode, but draw nothing or restyle their neighbour.
_BLANK = f"[{DEFAULT_IGNORABLE}]"


def is_drawable(character: str) -> bool:
    """Whether a terminal shows this as a glyph, rather than acting on it or hiding it."""
    return character == " " or (category(character)[0] not in "CZ" and not re.match(_BLANK, character))


def escape(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # a byte of an undecodable file name
        return f"\\x{ord(character) - 0xDC00:02x}"
    return _SHORT_ESCAPES.get(character) or ascii(character)[1:-1]


def visible(text: str, keep: str = "") -> str:
    """`text` with everything that is not drawable, and not in `keep`, as a backslash escape."""
    if text.isprintable() and (text.isascii() or not re.search(_BLANK, text)):
        return text
    return re.sub(
        _NOT_PLAIN, lambda match: c if (c := match[0]) in keep or is_drawable(c) else escape(c), text
    )


def shell_word(word: str) -> str:
    """Quoted so that a shell gets the very bytes back, while the terminal gets only text."""
    if visible(word) == word:
        return shlex.quote(word)
    plain = set(range(0x20, 0x7F)) - set(b"\\'")
    return (
        "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"
    )


def path_word(path: str) -> str:
    return shell_word(f"./{path}" if path.startswith("-") and path != "-" else path)


def size_in_words(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= max(scale, 10_000):
            return f"{size / scale:.1f} {unit}"
    return "1 byte" if size == 1 else f"{size:,} bytes"
