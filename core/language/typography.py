"""What a text costs apart from its spelling: its symbols, where they stand, and letter case.

These costs are estimates, and the same in every language.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Shape(NamedTuple):
    sign: str  # stands for the character in the rules below
    cost: float = 0  # of a symbol; a letter's cost comes from its language


SPACE, CONTROL, VOWEL_POINT = " ", "!", "v"

_SYMBOL_ROWS = (
    (SPACE, 0.3, " "),
    (SPACE, 2, "\n\r\t"),
    (SPACE, 9, "\f\x1a\x1b"),
    (CONTROL, 13, "\0"),
    ("0", 2.8, "0123456789"),
    (".", 2.5, ".,"),
    (".", 3.5, "-'\""),
    (".", 4.2, ":;()/!?=<>"),
    ("#", 5, "_[]\\|%*"),
    ("#", 6, "#$&+@^`{}~"),
    ("'", 3.5, "’"),  # may stand inside a word
    ("'", 8.5, "´"),
    ("-", 6, "–—…"),
    ("-", 9, "‐‑―·"),
    ("_", 6.5, "\xa0"),  # unseen
    ("_", 9, "\xad\u200b\u200c\u200d\u200e\u200f\u202f\ufeff"),
    ("_", 3, "\ufe0f\u20e3"),  # these make an emoji
    ("_", 6, "\u0332\u0335\u0336\u0337\u0338"),  # these underline or strike out anything
    ('"', 6, "“”«»"),  # open in one language and close in another
    ('"', 7.5, "‘"),
    ('"', 10.5, "‹›"),
    ("(", 6, "„¿¡"),
    ("(", 10.5, "‚"),
    (")", 7.5, "®™"),
    (")", 11, "†‡"),
    ("$", 6.5, "€£°"),  # go with numbers
    ("$", 8, "§©•№"),
    ("%", 8.5, "½²ºªµ×±"),
    ("%", 10, "¼¾³¥¢‰¹÷₪₫₹₽"),
    (",", 3.5, "،؟؛।"),  # of one script
    (",", 4, "־׳״"),
    ("+", 9, "─│═║█"),  # drawing
    ("j", 2.5, "、。，"),  # East Asian
    ("j", 5, "「」（）：！？；・《》\u3000"),
    ("j", 7, "｡､･｢｣"),
    ("=", 11, "¬"),
    ("*", 11, "¶\ufffd"),  # rare
)
_SYMBOLS = {each: Shape(sign, cost) for sign, cost, characters in _SYMBOL_ROWS for each in characters}

# The signs of letters: a is ASCII, e other Latin, c Cyrillic, g Greek, each with its capital; x has no case,
# H is East Asian and m is a combining accent. Of other symbols: = is mathematical and o is a picture.
_SMALL, _CAPITAL = "aecg", "AECG"
_SPELLED = _SMALL + _CAPITAL + "x"
_NOT_ASCII = "eEcCgGx"
LETTERS = _SPELLED + "Hm"
SIGNS = " !v0.#'-_\"()$%,+j*=o" + LETTERS
_NO_LETTER = "".join(sign for sign in SIGNS if sign not in LETTERS)
_NO_CAPITAL = "".join(sign for sign in SIGNS if sign not in _CAPITAL)

# The signs that may stand at each of two or three places, and what that adds to the cost.
PAIRS: tuple[tuple[str, str, float], ...] = (
    (_NO_CAPITAL, _CAPITAL, 1.2),
    ("a", "A", 3),
    (_SMALL, "ECG", 9),
    ("ecg", "A", 7),
    ("aAeE", "cCgGx", 4),
    ("cCgGx", "aAeE", 4),
    ("cC", "gGx", 6),
    ("gGx", "cC", 6),
    ("a", "H", 3),
    ("H", "a", 3),
    ("A", "H", 2),
    (_NOT_ASCII, "H", 6),
    ("H", _NOT_ASCII, 6),
    (_NO_LETTER.replace(VOWEL_POINT, "") + "aAeEcCgGH", VOWEL_POINT, 12),
    (_NO_LETTER, "m", 6),
    ("0", _NOT_ASCII, 3),
    (_NOT_ASCII, "0", 3),
    (_SPELLED, "*+", 4),
    ("+", _SPELLED, 4),
    ("*", _SPELLED, 7),
    (_NOT_ASCII, "=$%o", 4),
    ("aA", "$%=", 2),
    ("=$%o", _NOT_ASCII, 4),
    ("$%", "a", 3.5),
    ("E", "$%*=", 3),
    (_SPELLED, "(", 6),
    (")", _SPELLED, 5),
    ("aAeEcCgG", ",j", 5),
    (",", "aAeEcCgG", 6),
    ("-", "-", 4),
    ("0", "$%", -2.5),
    ("$%", "0", -2.5),
    ("=", "=0", -3),  # these come in runs
    ("+", "+", -5.5),
    ("o", "o", -3),
)
TRIPLES: tuple[tuple[str, str, str, float], ...] = (
    (_NO_CAPITAL, _CAPITAL, _CAPITAL, 2),  # a word in capitals is one surprise
    (_CAPITAL, "ECG", _SMALL, 6),
    (_CAPITAL, "A", "ecg", 6),
    ("ECG", "A", "a", 5),
    (_NO_LETTER, "c", "C", -4),  # units, such as дБ
    (_NO_LETTER, "ECG", _NO_LETTER, 1.5),
    (_SPELLED, '$%*+=o(),"', _SPELLED, 6),
    ("a", '$(")', "a", 3),
    (_SPELLED, "=", "=", 5),
    (_SPELLED, "-", _SPELLED, 2),
    (_SPELLED, "_", "aec", 1.5),
    ("a", "'", "a", -1),
    ("a", "_", " ", 2.5),
    (_NO_LETTER, "'", _SPELLED, 3),
    (" .0#", "j", " .0#aA", 4),
    (_NOT_ASCII + "H", "#", _NOT_ASCII + "H", 2),
    (VOWEL_POINT, VOWEL_POINT, VOWEL_POINT, 12),
)
# A ruler or an indent is no more surprising for being long.
REPEATED_SYMBOL, REPEATED_LETTER = 1.0, 2.0


_WIDE_LETTER = Shape("H")


def is_common_wide(character: str) -> bool:
    """Whether it is a usual ideograph or a Korean syllable. They are many, and need no looking up."""
    return "\u4e00" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7a3"


@lru_cache(maxsize=1 << 13)
def shape_of(character: str) -> Shape:
    if is_common_wide(character):
        return _WIDE_LETTER
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    category = unicodedata.category(character)
    if "\u3131" <= character <= "\u3163":
        return Shape("j", 7)  # single Korean letters laugh and weep
    if category[0] in "LM" and character not in "ˆˇ":
        return _letter_shape(character, category)
    if "\U0001f000" <= character <= "\U0001faff":  # emoji, those newer than this Python included
        return Shape("o", 10)
    if category == "Cs":
        return Shape(".")  # the mark of a fault, which is charged where it is made
    if category[0] == "C":
        return Shape("_", 12) if category == "Cf" else Shape(CONTROL, 20)
    if "\u2500" <= character <= "\u259f":
        return Shape("+", 12)
    if "\u2190" <= character <= "\u21ff" or "\u25a0" <= character <= "\u27bf":
        return Shape("o", 10.5)
    if "\u2200" <= character <= "\u22ff":
        return Shape("=", 10.5)
    if unicodedata.east_asian_width(character) in "WF":
        return Shape("j", 6 if character.isdigit() else 9)
    if category == "Nd":
        return Shape(",", 7)
    if category == "Zs":
        return Shape("_", 11)
    return Shape(",", 9) if category[0] == "P" and "\u0530" <= character < "\u2000" else Shape("*", 13)


def _letter_shape(letter: str, category: str) -> Shape:
    if category == "Mn" and "\u0590" <= letter <= "\u06ff":
        return Shape(VOWEL_POINT, 3.5)  # Hebrew and Arabic are written with or without them
    if "\u0300" <= letter <= "\u036f":
        return Shape("m")
    # Ligatures, half-width kana and Arabic presentation forms are rarer than the letters that they spell.
    is_variant = "\uf900" <= letter <= "\uffff"
    if letter == "ſ":
        return Shape("e", 11)  # long out of use
    if unicodedata.east_asian_width(letter) == "F":
        return Shape("H", 5.0)  # full-width Latin
    if unicodedata.east_asian_width(letter) in ("W", "H"):
        return Shape("H", 1.0 * is_variant)
    if letter.isascii():
        sign = "a"
    elif letter < "\u0300" or "\u1d00" <= letter <= "\u1eff" or "\ufb00" <= letter <= "\ufb06":
        sign = "e"
    elif letter < "\u0400" or "\u1f00" <= letter <= "\u1fff":
        sign = "g"
    elif letter < "\u0530":
        sign = "c"
    else:
        return Shape("x", 2.0 * is_variant)
    return Shape(sign.upper() if letter.isupper() else sign, 4.0 * is_variant)


@lru_cache(maxsize=1 << 10)
def pair_cost(left: str, right: str) -> float:
    return sum(cost for lefts, rights, cost in PAIRS if left in lefts and right in rights)


@lru_cache(maxsize=1 << 12)
def placement_cost(first: str, second: str, third: str) -> float:
    """What the last of three signs adds."""
    in_triples = sum(cost for a, b, c, cost in TRIPLES if first in a and second in b and third in c)
    return pair_cost(second, third) + in_triples
