"""A fast path for `oddness`: the few runs of a long text that may be odd."""

import re
from functools import cache

from numpy.typing import NDArray

from mojiscope.language.kinds import kind_number, may_be_odd
from mojiscope.language.oddness import PAIRED, alphabets, paired_letter
from mojiscope.language.words import folded
from mojiscope.unicode.vector import CharacterTable, code_points, np

_KIND_BITS = 6
_UNASKED, _ORDINARY, _SUSPECT = range(3)
# The number of a character that is no letter of PAIRED, and of one that spells several letters.
_NO_LETTER, _SEVERAL = 1, 2
_LETTERS = "\0" * 3 + "".join(re.findall(f"[{PAIRED}]", "".join(map(chr, range(ord(PAIRED[-1]) + 1)))))


def _letter_number(character: str) -> int:
    if letter := paired_letter(character):
        return _LETTERS.index(letter)
    return _SEVERAL if len(folded(character)) > 1 else _NO_LETTER


_KINDS, _LETTER_NUMBERS = CharacterTable(kind_number, np.uint32), CharacterTable(_letter_number, np.uint16)
_VERDICTS = np.zeros(1 << 3 * _KIND_BITS, np.uint8)  # by three kinds in a row


def _verdict(kinds: int) -> int:
    in_order = ((kinds >> place * _KIND_BITS) % (1 << _KIND_BITS) for place in (2, 1, 0))
    return _SUSPECT if may_be_odd(*in_order) else _ORDINARY


@cache
def _unknown_pairs() -> NDArray[np.bool_]:
    """By the numbers of two letters."""
    unknown = np.ones((len(_LETTERS), len(_LETTERS)), np.bool_)
    numbers = np.searchsorted(code_points(_LETTERS), code_points(alphabets()[1]))
    unknown[numbers[::3], numbers[1::3]] = unknown[_NO_LETTER] = unknown[:, _NO_LETTER] = False
    return unknown.ravel()


def sifted(text: str) -> tuple[list[int], str]:
    """Where the runs start that may be odd, and each letter of PAIRED that the text has."""
    everything = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    is_high = everything > 0x7F
    is_kept = is_high.copy()
    is_kept[1:] |= is_high[:-1]
    is_kept[:-1] |= is_high[1:]
    places = np.flatnonzero(is_kept)
    codes = everything.take(places).astype(np.intp)

    kinds, letters = _KINDS.of(codes), _LETTER_NUMBERS.of(codes)
    triples = kinds[:-2] << 2 * _KIND_BITS | kinds[1:-1] << _KIND_BITS | kinds[2:]
    if not (verdicts := _VERDICTS.take(triples)).all():
        new = list(set(triples[verdicts == _UNASKED].tolist()))
        _VERDICTS[new] = list(map(_verdict, new))
        verdicts = _VERDICTS.take(triples)
    pairs = letters[1:-1] * np.uint32(len(_LETTERS)) + letters[2:]
    suspects = np.flatnonzero((verdicts == _SUSPECT) | _unknown_pairs().take(pairs)) + 1

    # The space in front makes the place of the ASCII before a run that of the run itself.
    plain = np.flatnonzero(codes <= 0x7F) if len(suspects) else suspects
    starts = places[plain[np.searchsorted(plain, suspects) - 1]]
    present = np.flatnonzero(np.bincount(codes * (letters > _SEVERAL)))
    return list(dict.fromkeys(starts.tolist())), "".join(map(chr, present.tolist()))
