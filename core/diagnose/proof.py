"""Whether undoing a misreading gives language, where the shape of the bytes proves nothing.

Some pair of code pages makes any table of letters, any drawing and any string of symbols cheaper than it was. So to
be better than before is no proof. Words are.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from mojiscope.history.spans import shared_start
from mojiscope.language.model import model
from mojiscope.language.oddness import character_cost
from mojiscope.language.typography import LETTERS, VOWEL_POINT, shape_of

# Of the changed tokens, the share that must hold a word, and the share with a ruled line that shows a drawing.
_WORDED, _RULED = 0.3, 0.1
LEAST_TABLE, _ENOUGH_WORDS = 5, 10
# Letters in a language's own order cost less than they do singly, and in any other order more. Names are between.
_ANY_TEXT, _ANY_WORD, _ANY_ORDER = 5.0, 4.0, 0.5
_MOST_PER_LETTER, _MOST_PER_WIDE_LETTER = 4.0, 8.0
# The dearest history that some letters, turned into other letters, can speak for, however often they occur.
_RESPELLING, _PER_LETTER = 4.0, 6.0
_MOST_FOR_SYMBOLS = 10.0
_PROSE = 3.0  # the lead is less where a fifth of the lines go beyond ASCII
_WORD = re.compile(f"[{LETTERS}][{LETTERS}{VOWEL_POINT}']*")
_RULED_LINE = re.compile(r"([\u2500-\u259f])\1\1")
_CAPITAL_IN_WORD = re.compile("[aecg][ECG]")
C1_CONTROL = re.compile("[\x80-\x9f]")
# Text pasted from a PDF has its accents beside their letters.
_ACCENTED = {
    "¨": "aeiouy", "´": "aeiouycnsz", "ˆ": "aeiou", "˜": "ano", "¸": "cst", "ˇ": "cdenrstz",
    "¯": "aeiou", "˘": "agu", "˙": "ez", "˚": "au", "˝": "ou", "˛": "ae",
}  # fmt: skip
_LOOSE_ACCENT = re.compile(
    "|".join(f"{accent}[{letters}]|[{letters}]{accent}" for accent, letters in _ACCENTED.items()),
    re.IGNORECASE,
)


def gives_language(before: Sequence[str], after: Sequence[str], price: float, lead: float) -> bool:
    """`before` and `after` are the tokens that a history takes, and `price` is its own.

    New words must be cheaper by `lead` than their letters in any order.
    """
    changes = list({old: (old, new) for old, new in zip(before, after, strict=True) if old != new}.values())
    if any(C1_CONTROL.search(old) for old, _ in changes):
        return True  # whatever this was, it is not right as it stands
    if changes and all(_only_takes_accents(old, new) for old, new in changes):
        return False
    if sum(bool(_RULED_LINE.search(old)) for old, _ in changes) > _RULED * len(changes):
        return False
    found = [list(_changed_words(old, new)) for old, new in changes]
    if sum(map(bool, found)) < _WORDED * len(changes) or _only_respells(changes, price):
        return False
    words = list(dict.fromkeys(word for words in found for word in words))
    if all(_letters(new) <= _letters(old) for old, new in changes):
        return price <= _MOST_FOR_SYMBOLS  # only the symbols beside them have changed
    # In prose a word that is partly ASCII was a word before, and the model has already judged its new letters.
    if lead < _PROSE and 2 * sum(len(re.findall("[A-Za-z]", word)) > 1 for word in words) >= len(words):
        return True
    return bool(
        model().best_costs([" ".join(words)])[0] + lead < _ANY_TEXT + sum(map(_cost_at_random, words))
    )


def is_wordless(texts: Sequence[str]) -> bool:
    """Whether tokens are a table of letters and symbols, which reads as well in one encoding as in another."""
    distinct = [text for text in dict.fromkeys(texts) if not text.isascii()]
    worded = len(list(islice(filter(has_word, distinct), _ENOUGH_WORDS)))
    return len(distinct) >= LEAST_TABLE and worded < min(_WORDED * len(distinct), _ENOUGH_WORDS)


@lru_cache(maxsize=1 << 10)
def has_word(text: str) -> bool:
    return any(not word.isascii() for word in _changed_words("", text))


def _only_takes_accents(old: str, new: str) -> bool:
    loose = {at for pair in _LOOSE_ACCENT.finditer(old) for at in range(*pair.span())}
    if len(old) != len(new):
        return bool(loose) and _LOOSE_ACCENT.sub("", old).isascii()
    return all(at in loose for at in range(len(old)) if old[at] != new[at])


def _letters(text: str) -> set[str]:
    return set(filter(str.isalpha, text))


def _signs(text: str) -> str:
    return "".join(shape_of(character).sign for character in text)


def _changed_words(old: str, new: str) -> Iterator[str]:
    """Those of three letters or more, or two wide ones, that hold or touch a change."""
    first = shared_start(old, new)
    last = len(new) - shared_start(old[first:][::-1], new[first:][::-1])
    for word in _WORD.finditer(_signs(new)):
        letters = word[0].replace(VOWEL_POINT, "")
        if (len(letters) > 2 or letters == "HH") and word.end() >= first and word.start() <= last:
            yield new[word.start() : word.end()]


def _cost_at_random(word: str) -> float:
    costs = [character_cost(letter) + _ANY_ORDER for letter in word]
    most = sum(_MOST_PER_WIDE_LETTER if sign == "H" else _MOST_PER_LETTER for sign in _signs(word))
    return _ANY_WORD + min(sum(costs), most)


def _only_respells(changes: list[tuple[str, str]], price: float) -> bool:
    """Whether so few letters change that they may just belong to a language that the model lacks."""
    before, after = "".join(f"{old} " for old, _ in changes), "".join(f"{new} " for _, new in changes)
    if len(before) != len(after) or _CAPITAL_IN_WORD.search(_signs(before)):
        return False
    changed = {old.lower(): new for old, new in zip(before, after, strict=True) if old != new}
    # Any unknown word is cheaper for being split by a symbol.
    letters = sum(new.isalpha() for new in changed.values())
    return "".join(changed).isalpha() and price > _RESPELLING + _PER_LETTER * letters
