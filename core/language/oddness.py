"""A quick look for anything that ordinary text does not have. It decides nothing but what is worth weighing.

It uses the model's facts without loading the model, so that a clean file is never kept waiting for NumPy.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise, starmap

from mojiscope.language.typography import CONTROL, LETTERS, pair_cost, placement_cost, shape_of
from mojiscope.language.words import folded
lazy from mojiscope.language.sifting import sifted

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
# What is left of a misread à or no-break space, and of a character whose bytes became ?.
_WORN = ("\xc3 ", "\xc2 ", "\u0102 ", "\xc3?")
_MISREAD_BOM = "\xef\xbb"
_SINGLED_OUT = frozenset("".join((*_WORN, _MISREAD_BOM, _RULES)))
_PAIRED_LETTER = re.compile(f"[{PAIRED}]")
# From these lengths on a text is better sifted with NumPy: if that is loaded already, and if it is not.
_LONG, _VERY_LONG = 1 << 9, 1 << 18
# Unless it is no longer than this, and has only a few characters beyond ASCII.
_PAGE_OR_TWO, _FEW = 1 << 13, 32


def _stored(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()


@cache
def _rarities() -> bytes:
    return _stored("rarities.bin")


@cache
def alphabets() -> tuple[list[frozenset[str]], str]:
    """The letters of each language, and all known pairs of letters with a space between them."""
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


def _is_rare(character: str) -> bool:
    return (
        not character.isascii()
        and shape_of(character).sign in LETTERS
        and character_cost(character) >= _RARE_LETTER
    )


def kind_of(character: str) -> tuple[str, bool, bool]:
    """Characters of one kind are odd in the same places, but for pairs of letters and repeats."""
    if character in _SINGLED_OUT:
        return character, False, True
    return shape_of(character).sign, character.isascii(), _is_rare(character)


def kinds_clash(left: str, right: str, *, is_repeat: bool = False) -> bool:
    """Of two neighbours that are not both ASCII."""
    one, other = shape_of(left).sign, shape_of(right).sign
    if (
        (other == CONTROL and not right.isascii())
        or _is_rare(right)
        or pair_cost(one, other) >= _ODD_PLACEMENT
    ):
        return True
    if left.isascii() or right.isascii():
        return left + right in _WORN or (left == "?" and other in "$%*(")
    if is_repeat or (one in LETTERS and other in LETTERS):
        return False
    if left + right == _MISREAD_BOM or one == "E" or "*" in (one, other):
        return True
    return one in "+=$%" and other in '+=$%()_"' and left not in _RULES and right not in _RULES


def is_misplaced(first: str, second: str, third: str) -> bool:
    return placement_cost(shape_of(first).sign, shape_of(second).sign, shape_of(third).sign) >= _ODD_PLACEMENT


@lru_cache(maxsize=1 << 12)
def is_odd_pair(left: str, right: str) -> bool:
    """Of two neighbours that are not both ASCII."""
    if kinds_clash(left, right, is_repeat=left == right):
        return True
    if left == right or left.isascii() or right.isascii():
        return False
    pair = folded(left)[-1:] + folded(right)[:1]
    return len(_PAIRED_LETTER.findall(pair)) == 2 and pair not in alphabets()[1]


def _is_odd(passage: str) -> bool:
    if any(map(is_odd_pair, passage, passage[1:], strict=False)):
        return True
    signs = [shape_of(character).sign for character in passage]
    return max(map(placement_cost, signs, signs[1:], signs[2:], strict=False), default=0) >= _ODD_PLACEMENT


_is_odd_cached = lru_cache(maxsize=1 << 13)(_is_odd)


def _odd_among(runs: Iterable[re.Match[str]], text: str) -> Iterator[re.Match[str]]:
    for run in runs:
        start, end = run.span()
        passage = (text[start - 1 : end + 1] if start else " " + text[: end + 1]).ljust(end - start + 2)
        if (_is_odd_cached if len(passage) <= _LONGEST_CACHED else _is_odd)(passage):
            yield run


def odd_runs(text: str) -> Iterator[re.Match[str]]:
    """The runs of non-ASCII characters that have anything odd in or about them."""
    return _odd_among(_RUN.finditer(text), text)


def is_odd(text: str) -> bool:
    return next(odd_runs(text), None) is not None


def odd_share(text: str) -> float:
    """Of its pairs of neighbours."""
    pairs = (pair for pair in pairwise(text) if not "".join(pair).isascii())
    return sum(starmap(is_odd_pair, pairs)) / max(len(text), 1)


@lru_cache(maxsize=1 << 12)
def paired_letter(character: str) -> str:
    """The letter of PAIRED that a character spells, if it spells just one."""
    letter = "" if character.isascii() else folded(character)
    return letter if _PAIRED_LETTER.fullmatch(letter) else ""


@lru_cache(maxsize=1 << 10)
def _beyond_best_alphabet(letters: frozenset[str]) -> frozenset[str]:
    if letters <= _EVERYDAY_LETTERS:
        return frozenset()
    return min((letters - alphabet for alphabet in alphabets()[0]), key=len)


def stray_letters(text: Iterable[str]) -> set[str]:
    """The letters that the best-fitting alphabet lacks. Misread Latin text has no odder sign than that."""
    letters = {character: letter for character in set(text) if (letter := paired_letter(character))}
    strays = _beyond_best_alphabet(frozenset(letters.values()))
    return {character for character, letter in letters.items() if letter in strays} if strays else set()


def odd_runs_and_strays(text: str) -> tuple[Iterator[re.Match[str]], set[str]]:
    is_sparse = len(text) < _PAGE_OR_TWO and len(text) - len(text.encode("ascii", "ignore")) < _FEW
    if is_sparse or len(text) < (_LONG if "numpy" in sys.modules else _VERY_LONG):
        return odd_runs(text), stray_letters("".join(_RUN.findall(text)))
    starts, letters = sifted(text)
    return _odd_among(filter(None, (_RUN.match(text, start) for start in starts)), text), stray_letters(
        letters
    )


def is_ordinary(text: str) -> bool:
    runs, strays = odd_runs_and_strays(text)
    return not (strays or any(runs))
