"""How surprising a text is apart from its spelling: symbols, where they stand, and letter case.

Costs are in nats, as in language.py, but they are estimates and the same for every language.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mojiscope.diagnose.suggest.language import is_letter, is_vowel_point


class _Kind(NamedTuple):
    shape: str  # the character that stands for it in _PATTERNS
    cost: float


_SYMBOL_ROWS = (
    (" ", 0.3, " "),
    (" ", 2, "\n\r\t"),
    (" ", 9, "\f\x1a\x1b\x85"),
    ("!", 13, "\0"),
    ("0", 2.8, "0123456789"),
    (".", 2.5, ".,"),
    (".", 3.5, "-'\""),
    (".", 4.2, ":;()/!?=_<>"),
    ("#", 6, "#$%&*+@[\\]^`{|}~"),
    ("'", 4.5, "’"),
    ("'", 8, "´"),
    ("-", 6, "–—…"),
    ("_", 6.5, "\xa0"),
    ("_", 9, "·\xad\u200c\u200e\u200f"),
    ("(", 6, "“«„"),
    ("(", 7, "‘¿¡"),
    ("(", 10, "‚‹"),
    (")", 6.5, "”»"),
    (")", 7.5, "®™"),
    (")", 10, "›"),
    ("$", 6.5, "€£°"),
    ("$", 8, "§©•№"),
    ("%", 8.5, "½²ºªµ×±"),
    ("%", 10, "¼¾³¥¢‰¹÷₪₫"),
    (",", 3.5, "،؟؛"),
    ("+", 9, "─│═║█"),
    ("j", 2.5, "、。，"),
    ("j", 5, "「」（）：！？；・《》\u3000"),
)
_SYMBOLS = {each: _Kind(shape, cost) for shape, cost, characters in _SYMBOL_ROWS for each in characters}

# Beside the shapes above: a and A are ASCII letters, e and E other letters with case, x letters without,
# H East Asian ones, v vowel points, * rare symbols and ! controls.
_LETTER = "[aAeEx]"
_PATTERNS = [
    (re.compile(pattern), cost)
    for pattern, cost in (
        ("[AE][ae]", 1.2),
        ("[ae][AE]", 3),
        ("eE|eA|aE", 4),
        ("[AE](?:E[ae]|Ae)|EAa", 6),
        ("[AE]{2,}(?:[^aeAExH]+[AE]+(?![ae]))*", 3.5),  # a stretch in capitals is one surprise
        ("(?<![aeAE])E(?![aeAE])", 1.5),
        ("[ae]H|Ha|H[eEx]|[Ex]H", 3.5),
        ("AH|HA", 2),
        ("(?<![xv])v|vvv", 12),
        ("0[eE]|[eE]0", 3),
        (f"{_LETTER}[*+]|[*+]{_LETTER}", 4),
        (f"{_LETTER}[$%]", 2),
        (f"{_LETTER}[$%*+(),]+(?={_LETTER})", 6),
        ("[aAeEx]{2}_(?=[aeEx])", 1.5),
        ("[%][aeE]|[$][aeE]", 2),
        ("(?<![Hj])j(?![Hj])|(?<!x),", 6),  # punctuation away from its script
        (f"(?<![aAeExH])[)']{_LETTER}", 3),
        (f"{_LETTER}\\(", 2.5),
        ("[eEx]#(?=[aAeEx])|[aA]#(?=[eEx])", 3),
        ("[aA]#(?=[aA])", 1),
        ("0 ?[$%]|[$%] ?0", -2.5),
        (r"\([^()]{1,80}[()']", -4.5),  # an open quotation is likely to be closed
        (r"\+ *(?=\+)", -5.5),  # box drawing comes in runs
    )
]
_REPEAT = re.compile(r"([\W\d_])\1{2,}")


class Outline(NamedTuple):
    shapes: str
    symbol_cost: float

    def placement_cost(self) -> float:
        return sum(cost * len(pattern.findall(self.shapes)) for pattern, cost in _PATTERNS)


def outline(text: str) -> Outline:
    # A ruler or an indent is no more surprising for being long.
    kinds = list(map(_kind, _REPEAT.sub(_shorten_run, text)))
    return Outline("".join([kind.shape for kind in kinds]), sum([kind.cost for kind in kinds]))


def _shorten_run(run: re.Match[str]) -> str:
    return run[0] if _kind(run[1]).shape in "!*" else run[1] * 2


@lru_cache(1024)
def _kind(character: str) -> _Kind:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if is_vowel_point(character):
        return _Kind("v", 3.5)
    if is_letter(character):
        return _letter_kind(character)
    if unicodedata.category(character)[0] == "C":
        return _Kind("!", 20)
    if "\u2500" <= character <= "\u259f":
        return _Kind("+", 12.5)
    if unicodedata.east_asian_width(character) in "WF":
        return _Kind("j", 6 if character.isdigit() else 9)
    return _Kind("*", 9 if character.isdecimal() else 13)


def _letter_kind(letter: str) -> _Kind:
    # Ligatures, half-width kana and Arabic presentation forms are rarer than the letters they spell.
    variant_cost = 2 if letter >= "\uf900" else 0
    if letter.islower() or letter.isupper():
        shape = "a" if letter.isascii() else "e"
        return _Kind(shape if letter.islower() else shape.upper(), 2 * variant_cost)
    if unicodedata.east_asian_width(letter) in ("W", "F", "H"):
        return _Kind("H", variant_cost / 3)
    return _Kind("x", variant_cost)
