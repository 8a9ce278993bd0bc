"""Pairs of characters that mojibake has and clean text seldom does. A line without one is left alone."""

import re
from functools import cache, lru_cache

from mojiscope.history.mojibake.misreadings import CONTINUATION_BYTES, LEAD_BYTES, MISREADINGS, byte_table
from mojiscope.history.mojibake.oddity import ODD, pair_oddity
from mojiscope.history.mojibake.rarity import COMMON, rarity

# These spell a common character in some misreading, but are everyday Cyrillic, dialogue or line drawing.
_EVERYDAY_PAIRS = frozenset(
    first + second
    for first, seconds in {
        "В": "\xa0іІЈјё",
        "Г": "І",
        "Д": "ЈЊЉЁ",
        "Е": "ёЁЈЊЉЄІЇҐ»“…\xa0",
        "Р": "іїёєј»",
        "С": "ЊЉЏЃЌ…",
        "б": "ё",
        "д": "ё",
        "е": "ё\xa0",
        "ц": "ё",
        "п": "│",
        "я": "│\xa0",
        "–": "∞πµ",
        "—": "ÄÅÇÉÖÜáàâäåçéè",
        "─": "┐┤╢",
        "┬": "┐",
    }.items()
    for second in seconds
)
# How the UTF-8 of dashes, curly quotes, the euro sign, dingbats, full-width forms and a BOM begins.
_PUNCTUATION_STARTS = (
    b"\xe2\x80",
    b"\xe2\x82",
    b"\xe2\x98",
    b"\xe2\x99",
    b"\xe2\x9c",
    b"\xef\xbb",
    b"\xef\xbc",
)


@cache
def anchor_seconds() -> frozenset[str]:
    """Every character that can be the second of an anchor."""
    return frozenset("".join(byte_table(misreading)[CONTINUATION_BYTES] for misreading in MISREADINGS))


def _spells_common_character(pair: bytes) -> bool:
    if 0xC2 <= pair[0] <= 0xC8:
        return rarity(pair.decode()) == COMMON
    return pair in _PUNCTUATION_STARTS or "а".encode() <= pair <= "я".encode()


@lru_cache(maxsize=1 << 14)
def is_anchor(first: str, second: str) -> bool:
    """Whether the two can be neighbours within one misread character, and seldom are otherwise."""
    if first == second or first + second in _EVERYDAY_PAIRS:
        return False
    for table in map(byte_table, MISREADINGS):
        if second in table[CONTINUATION_BYTES] and (
            first in table[LEAD_BYTES] or first in table[CONTINUATION_BYTES]
        ):
            pair = bytes([table.index(first), table.index(second)])
            if pair_oddity(first, second) >= ODD or _spells_common_character(pair):
                return True
    return False


@cache
def _possible_anchor() -> re.Pattern[str]:
    # Leading with the second character lets `re` skip most text in its fast loop;
    # taking its repeats skips ruled lines.
    return re.compile(f"([{''.join(anchor_seconds())}])(?<=([^\\0-\\x7f]).)\\1*")


def find_anchor(text: str, start: int = 0) -> int:
    """The index of the second character of the first anchor from `start` on, or -1."""
    if not text.isascii():
        for match in _possible_anchor().finditer(text, start):
            if is_anchor(match[2], match[1]):
                return match.start()
    return -1
