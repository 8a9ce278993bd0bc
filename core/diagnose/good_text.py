"""How much a text may cost and still be good."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from mojiscope.history.undo import is_flawless
from mojiscope.language.model import model
from mojiscope.language.typography import LETTERS, shape_of

# What good text may cost: a token, and each of its characters.
_TOKEN_ALLOWANCE, _ASCII_ALLOWANCE, _LETTER_ALLOWANCE, _WIDE_ALLOWANCE = 5.0, 3.4, 4.2, 10.5
_FAULTY_WORD = 15.0


@lru_cache(maxsize=1 << 12)
def allowance(text: str) -> float:
    """The most that a token of good text should cost."""
    total = _TOKEN_ALLOWANCE
    for character in text:
        sign, cost = shape_of(character)
        if sign not in LETTERS:
            total += min(cost, _WIDE_ALLOWANCE) + 1
        elif character.isascii():
            total += _ASCII_ALLOWANCE
        else:
            total += _WIDE_ALLOWANCE if sign == "H" else _LETTER_ALLOWANCE
    return total


def excesses(texts: Sequence[str]) -> list[float]:
    """How much worse than good text the worst word of each is."""
    words = [[word for word in text.split() if not word.isascii()] for text in texts]
    distinct = list(dict.fromkeys(chain(*words)))
    costs = model().best_costs(distinct).tolist() if distinct else []
    own = {
        word: cost - allowance(word) + _FAULTY_WORD * (not is_flawless(word))
        for word, cost in zip(distinct, costs, strict=True)
    }
    return [max(map(own.__getitem__, each), default=0.0) for each in words]
