"""A quick look for anything that ordinary text does not have. It decides nothing but what is worth weighing.

It uses the model's facts without loading the model, so that a clean file is never kept waiting for NumPy.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from mojiscope.language.typography import CONTROL, LETTERS, pair_cost, placement_cost, shape_of
from mojiscope.language.words import folded

STEPS_PER_NAT = 4  # costs are stored as whole steps
# The letters that single-byte pages have. Which of them stand side by side, and in one alphabet, is known.
PAIRED = "\xdf-\u024f\u0370-\u052f\u05d0-\u05ea\u0620-\u06ff\u0e01-\u0e4f"

_RUN = re.compile("[^\0-\x7f]+")
_ODD_PLACEMENT, _RARE_LETTER = 4.0, 13.0
_LONGEST_CACHED = 24
# Any list of Western names mixes these, and misread text hardly ever has no others.
_EVERYDAY_LETTERS = frozenset("áàâäãåçéíîïñóôöúüß")
# Ruled lines are made of these, with anything at their ends.
_RULES = "─═━"


def _stored(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()


@cache
def _rarities() -> bytes:
    return _stored("rarities.bin")


@cache
def _alphabets() -> tuple[list[frozenset[str]], str]:
    stored = json.loads(_stored("alphabets.json"))
    return [frozenset(alphabet) for alphabet in stored["alphabets"]], stored["pairs"]


@lru_cache(maxsize=1 << 12)
def character_cost(character: str) -> float:
    """With no regard to its neighbours, in the language that has it most."""
    sign, cost = shape_of(character)
    if sign not in LETTERS:
        return cost
    code = min(ord(folded(character)[0]), 0xFFFF)
    return cost + _rarities()[code] / STEPS_PER_NAT


def likeliest_between(first: int, last: int) -> str:
    """The commonest character of a range of code points."""
    rarities = _rarities()[first : last + 1]
    letter = chr(first + rarities.index(min(rarities)))
    return min(
        letter, *(each for each in "’€，\xa0" if first <= ord(each) <= last), letter, key=character_cost
    )


@lru_cache(maxsize=1 << 12)
def is_odd_pair(left: str, right: str) -> bool:
    """Of two neighbours that are not both ASCII."""
    one, other = shape_of(left).sign, shape_of(right).sign
    if other == CONTROL and not right.isascii():
        return True
    if other in LETTERS and not right.isascii() and character_cost(right) >= _RARE_LETTER:
        return True
    if pair_cost(one, other) >= _ODD_PLACEMENT:
        return True
    if left.isascii() or right.isascii():
        # What is left of a misread à or no-break space, and of a character whose bytes became ?.
        return left + right in ("\xc3 ", "\xc2 ", "\u0102 ", "\xc3?") or (left == "?" and other in "$%*(")
    if left == right:
        return False
    if left + right == "\xef\xbb":  # a misread BOM
        return True
    if one in LETTERS and other in LETTERS:
        pair = folded(left)[-1] + folded(right)[0]
        return bool(re.fullmatch(f"[{PAIRED}]{{2}}", pair)) and pair not in _alphabets()[1]
    if one == "E" or "*" in (one, other):
        return True
    return one in "+=$%" and other in '+=$%()_"' and left not in _RULES and right not in _RULES


def _is_odd(passage: str) -> bool:
    if any(map(is_odd_pair, passage, passage[1:])):
        return True
    signs = [shape_of(character).sign for character in passage]
    return max(map(placement_cost, signs, signs[1:], signs[2:]), default=0) >= _ODD_PLACEMENT


_is_odd_cached = lru_cache(maxsize=1 << 13)(_is_odd)


def odd_runs(text: str) -> Iterator[re.Match[str]]:
    """The runs of non-ASCII characters that have anything odd in or about them."""
    for run in _RUN.finditer(text):
        start, end = run.span()
        passage = (text[start - 1 : end + 1] if start else " " + text[: end + 1]).ljust(end - start + 2)
        if (_is_odd_cached if len(passage) <= _LONGEST_CACHED else _is_odd)(passage):
            yield run


def is_odd(text: str) -> bool:
    return next(odd_runs(text), None) is not None


def stray_letters(text: str) -> set[str]:
    """The letters that the best-fitting alphabet lacks. Misread Latin text has no odder sign than that."""
    letters = {character: folded(character) for character in set(text) if character > "\x7f"}
    paired = {letter for letter in letters.values() if re.fullmatch(f"[{PAIRED}]", letter)}
    if paired <= _EVERYDAY_LETTERS:
        return set()
    strays = min((paired - alphabet for alphabet in _alphabets()[0]), key=len)
    return {character for character, letter in letters.items() if letter in strays}
