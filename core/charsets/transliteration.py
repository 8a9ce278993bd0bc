"""The nearest spelling of a character in an encoding that lacks it."""

from collections.abc import Iterator
from functools import lru_cache

import unicodedata2
from anyascii import anyascii

from mojiscope.charsets.encoder import read_back
from mojiscope.charsets.table import Charset
from mojiscope.unicode.characters import category
from mojiscope.unicode.normalization import normalize

_STROKE = "\u0338"
_SIGNS = {"<fraction>": " ", "<super>": "^", "<sub>": "_"}


@lru_cache(maxsize=1 << 14)
def transliterated(character: str, target: Charset) -> str:
    for spelling in _spellings(character, target):
        if spelling and character not in spelling and read_back(spelling, target) == spelling:
            return spelling
    # A lone accent or an invisible character has no spelling. Anything else must leave a trace.
    return "" if category(character) in ("Mn", "Me", "Cf") else "?"


def _spellings(character: str, target: Charset) -> Iterator[str]:
    """The nearest first."""
    in_ascii: str = anyascii(character)
    # Windows has ～ where JIS has 〜. But Shift_JIS reads ¥ back as a backslash, which is no likeness.
    if (twin := read_back(character, target)) and anyascii(twin) == in_ascii:
        yield twin
    if category(character)[0] == "L":
        decomposed = normalize("nfkd", character)
        while decomposed:
            yield normalize("nfc", decomposed)
            decomposed = decomposed[:-1] if category(decomposed[-1])[0] == "M" else ""
    # Without a sign, ≠ would become =, 1½ would become 11/2 and 10² would become 102.
    if (parts := normalize("nfd", character)).endswith(_STROKE) and category(character) == "Sm":
        yield "!" + anyascii(parts[0])
    if category(character) == "No":
        yield _SIGNS.get(unicodedata2.decomposition(character).partition(" ")[0], "") + in_ascii
    yield in_ascii
