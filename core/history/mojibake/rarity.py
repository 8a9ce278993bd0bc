"""How surprising a character is as the result of a repair."""

import unicodedata
from functools import lru_cache

COMMON, UNCOMMON, RARE, UNUSED = 0, 1, 2, 4

# Letters and signs of the Latin blocks that few texts have.
_SELDOM_USED = "¤¦¨¬¯´¸ĔĕĜĝĬĭĲĳĴĿŀŎŏŖŗŜŝŦŧƠơ"
_OBSOLETE = "ĸŉſ"

# First and last character of each range.
_COMMON_RANGES = (
    "\xa0ſ",
    "ƏƏ",
    "Ưư",
    "Șț",
    "əə",
    "Άώ",
    "Ѐџ",
    "Ґґ",
    "Ẁỹ",
    "\u2000\u20bf",  # punctuation, currencies
    "\u2100\u27bf",  # arrows, mathematics, drawing, dingbats
    "\u3000\u30ff",  # kana
    "\u4e00\u9fff",  # ideographs
    "\uac00\ud7a3",  # Hangul
    "\ufe0f\ufe0f",
    "\ufeff\uffef",
    "\ufffd\ufffd",
    "\U0001f000\U0001faff",  # emoji, including those newer than this Python
)
_UNCOMMON_RANGES = (
    "ʻʼ",
    "\u0300\u0323",  # accents
    "Ғӹ",
    "Աև",
    "את",
    "\u060c\u06f9",  # Arabic
    "\u0900\u10ff",  # Indic, Thai, Lao, Tibetan, Myanmar, Georgian
    "\u1200\u137f",  # Ethiopic
    "\u1780\u17ff",  # Khmer
    "Ḁ\u1fff",  # Latin and Greek with more accents
)


def _within(character: str, ranges: tuple[str, ...]) -> bool:
    return any(bounds[0] <= character <= bounds[1] for bounds in ranges)


@lru_cache(maxsize=1 << 14)
def rarity(character: str) -> int:
    if character in _OBSOLETE:
        return UNUSED
    if character in _SELDOM_USED:
        return UNCOMMON
    if _within(character, _COMMON_RANGES):
        return COMMON
    if unicodedata.category(character) == "Cn":
        return UNUSED
    return UNCOMMON if _within(character, _UNCOMMON_RANGES) else RARE
