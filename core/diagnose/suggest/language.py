"""How surprising the words of a text are in each language, by letter trigrams.

Costs are negative log probabilities, in nats. tests/accuracy/build_model.py writes the model.
"""

import json
import lzma
import os
import re
import sys
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import add
from typing import NamedTuple

MODEL_PATH = os.path.join(os.path.dirname(__file__), "trigrams.json.xz")
STEPS_PER_NAT = 3
ZERO_WEIGHT = 80  # weights are stored as characters, and this code stands for 0
FIRST_LANGUAGE = 35  # the code of the character that stands for the first language
UNSEEN_LETTER = 17 * STEPS_PER_NAT
ANY_LETTER = "*"  # "a*" holds the cost of leaving the pairs that are known to start with "a"

_ENGLISH_WORD = 3 * STEPS_PER_NAT  # an ASCII word amid another language
_FOREIGN_WORD = 5 * STEPS_PER_NAT  # a name or a loan from any language
_FOREIGN_FRAME = 3 * STEPS_PER_NAT  # all the ASCII words are in another language, as in logs and markup
_CLEAR_LEAD = 2 * STEPS_PER_NAT

# Thai and East Asian writing may touch a Latin word without being part of it.
_UNSPACED = "\u0e00-\u0e7f\u3005-\ud7ff"
_WORD = re.compile(f"[^ {_UNSPACED}]+|[^ \0-\u0dff\u0e80-\u3004]+")


class _Model(NamedTuple):
    languages: list[str]  # English first
    priors: list[int]
    blocks: list[str]  # sorted runs of "\n" gram "\t" (language weight)...; searched in place to load fast


class Fit(NamedTuple):
    cost: float
    language: str | None


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" and character not in "ªºµƒˆˇ"


def is_vowel_point(character: str) -> bool:
    """Whether it is one of the marks that Hebrew and Arabic may be written with or without."""
    return "\u0590" <= character <= "\u06ff" and unicodedata.category(character) == "Mn"


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = "" if is_vowel_point(character) else character if is_letter(character) else " "
        return self[code]


_SPELLINGS = _Spellings()


def words(text: str) -> list[str]:
    """The words in lower case, with presentation forms and combining accents folded away."""
    letters = unicodedata.normalize("NFKC", text.translate(_SPELLINGS))
    return _WORD.findall(letters.replace("İ", "i").lower())


def grams(word: str, size: int) -> Iterator[str]:
    padded = f" {word} "
    return (padded[start : start + size] for start in range(size == 1, len(padded) - size + 1))


def rough_cost(text_words: Sequence[str]) -> float:
    """The cost by single letters: quick, and enough to set most wrong readings aside."""
    native = " ".join(word for word in text_words if not word.isascii())
    plain = " ".join(word for word in text_words if word.isascii())
    return (_cheapest_letters(native) + _cheapest_letters(plain)) / STEPS_PER_NAT


def fit(text_words: Sequence[str]) -> Fit:
    """The cost of the words in the language that suits them best."""
    model = _model()
    plain = _total([word for word in text_words if word.isascii()])
    native = _total([word for word in text_words if not word.isascii()])
    frame = min(plain) + _FOREIGN_FRAME
    costs = [
        prior + own + min(frame, rest) for prior, own, rest in zip(model.priors, native, plain, strict=True)
    ]
    best, second = sorted(costs)[:2]
    is_clear = second - best >= _CLEAR_LEAD
    return Fit(best / STEPS_PER_NAT, model.languages[costs.index(best)] if is_clear else None)


@cache
def _model() -> _Model:
    with lzma.open(MODEL_PATH) as file:
        return _Model(**json.load(file))


@lru_cache(16)
def _cheapest_letters(letters: str) -> int:
    return min(_unpack(sum(map(_weights, letters))))


def _total(text_words: Sequence[str]) -> list[int]:
    return list(map(sum, zip(_unpack(0), *map(_word_costs, text_words), strict=True)))


@lru_cache(256)
def _word_costs(word: str) -> list[int]:
    features = [
        *grams(word, 1),
        *grams(word, 2),
        *grams(word, 3),
        *(each + ANY_LETTER for each in f" {word}"),
    ]
    costs = _unpack(sum(map(_weights, features)))
    borrowed = min(map(add, costs, _model().priors)) + _FOREIGN_WORD
    if word.isascii():
        borrowed = min(borrowed, costs[0] + _ENGLISH_WORD)
    return [cost if cost < borrowed else borrowed for cost in costs]


@lru_cache(2048)
def _weights(gram: str) -> int:
    """A gram's weight in each language, 32 bits apiece, so that one addition serves every language."""
    blocks = _model().blocks
    block = blocks[bisect(blocks, f"\n{gram}\n") - 1]
    entry = block.partition(f"\n{gram}\t")[2].partition("\n")[0].encode("latin-1")
    default = UNSEEN_LETTER if len(gram) == 1 else 0
    packed = default * _every_language()
    for language, weight in zip(entry[::2], entry[1::2], strict=True):
        packed += (weight - ZERO_WEIGHT - default) << 32 * (language - FIRST_LANGUAGE)
    return packed


@cache
def _every_language() -> int:
    return sum(1 << 32 * index for index in range(len(_model().languages)))


def _unpack(packed: int) -> list[int]:
    costs = (
        memoryview(packed.to_bytes(4 * len(_model().languages), sys.byteorder, signed=True))
        .cast("i")
        .tolist()
    )
    return costs if sys.byteorder == "little" else costs[::-1]
