"""What texts cost in each language: letter trigrams, and the typography that they all share.

tests/accuracy/train.py writes the tables. Each gram has one weight per language, such that the cost of a
word is the plain sum of its grams' weights.
"""

import os
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise

from numpy.typing import NDArray

from mojiscope.language import typography
from mojiscope.language.oddness import STEPS_PER_NAT, character_cost
from mojiscope.language.words import folded, words_of_each
from mojiscope.unicode.vector import CharacterTable, code_points, np

MODEL_PATH = os.path.join(os.path.dirname(__file__), "trigrams.npz")
LETTER_BITS = 21
UNSEEN_LETTER = 17.0
FOREIGN_LETTER = 5.0  # beyond its rarity, in a language that lacks it

_ENGLISH_WORD = 3.0  # an ASCII word amid another language
_FOREIGN_WORD = 5.0  # a name or a loan from any language
_CAPITAL = 1.5  # where neighbours are not looked at
# The characters of texts, and of their distinct words, that are scored at once. This bounds the memory.
_BATCH, _CHUNK = 1 << 13, 1 << 11
_IS_LETTER = np.array([sign in typography.LETTERS for sign in typography.SIGNS])
_MAY_REPEAT = np.array(
    [sign not in (typography.CONTROL, typography.VOWEL_POINT) for sign in typography.SIGNS]
)

Costs = NDArray[np.float32]
Numbers = NDArray[np.intp]


class Model:
    def __init__(self) -> None:
        with np.load(MODEL_PATH) as stored:
            self.languages: list[str] = stored["languages"].tolist()  # English first; "" for a mixture
            self.priors: Costs = stored["priors"]
            self._keys = np.cumsum(stored["key_steps"])
            self._rarities = stored["rarities"]  # of the first keys, which are the single letters
            self._letter_rows = {code: row for row, code in enumerate(stored["paged_letters"].tolist())}
            self._letter_costs = stored["letter_costs"] / STEPS_PER_NAT
            # Most grams are in few languages, so only those weights are kept. The last row stays empty.
            places = np.cumsum(stored["place_steps"], dtype=np.int32)
            row_places = np.arange(len(self._keys) + 2, dtype=np.int32) * len(self.languages)
            self._row_starts = np.searchsorted(places, row_places).astype(np.int32)
            self._columns = np.remainder(places, len(self.languages), out=places).astype(np.uint8)
            self._weights = stored["weights"]
        self._signs = CharacterTable(
            lambda one: typography.SIGNS.index(typography.shape_of(one).sign) + 1, np.uint8
        )
        self._symbol_costs = CharacterTable(lambda one: typography.shape_of(one).cost + 1, np.float32)
        self._placements = _placement_table()

    def costs(self, texts: Sequence[str]) -> Costs:
        """A row for each text, and a column for each language."""
        costs, done = np.empty((len(texts), len(self.languages)), np.float32), 0
        for batch in _in_chunks(texts, _BATCH):
            costs[done : done + len(batch)] = (
                self._spelling_costs(batch) + self.typography_costs(batch)[:, None]
            )
            done += len(batch)
        return costs

    def _spelling_costs(self, texts: Sequence[str]) -> Costs:
        found = words_of_each(texts)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(chain(*found)), 1)}
        word_costs = np.zeros((len(numbers) + 1, len(self.languages)), np.float32)
        done = 1
        for chunk in _in_chunks(list(numbers), _CHUNK):
            word_costs[done : done + len(chunk)] = self._word_costs(chunk)
            done += len(chunk)
        counts = np.fromiter(map(len, found), np.intp, len(found))
        rows = np.fromiter(map(numbers.__getitem__, chain(*found)), np.intp)
        return sum_by_group(word_costs, rows, counts)

    def best_costs(self, texts: Sequence[str]) -> Costs:
        """Of each text, in the language that suits it."""
        best: Costs = (self.costs(texts) + self.priors).min(axis=1)
        return best

    def typography_costs(self, texts: Sequence[str]) -> Costs:
        codes = code_points("".join([f"  {text} " for text in texts]))
        signs, costs = self._signs.of(codes).astype(np.intp) - 1, self._symbol_costs.of(codes) - 1
        is_repeat = (codes[1:] == codes[:-1]) & _MAY_REPEAT[signs[1:]]
        costs[1:][is_repeat] = np.minimum(costs[1:][is_repeat], typography.REPEATED_SYMBOL)
        costs[2:] += np.where(
            is_repeat[1:] & (costs[2:] > 0), 0, self._placements[signs[:-2], signs[1:-1], signs[2:]]
        )
        costs[2:] += typography.REPEATED_LETTER * (is_repeat[1:] & is_repeat[:-1] & _IS_LETTER[signs[2:]])
        ends = np.cumsum([len(text) + 3 for text in texts])
        totals: Costs = np.diff(np.cumsum(costs, dtype=np.float64)[ends - 1], prepend=0).astype(np.float32)
        return totals - 3 * typography.shape_of(" ").cost

    def character_costs(self, characters: str) -> Costs:
        """A row for each character of a single-byte page, and a column for each named language.

        Neighbours are not looked at, which is quick, and enough to set most readings aside.
        """
        costs = np.empty((len(characters), self._letter_costs.shape[1]), np.float32)
        for number, character in enumerate(characters):
            sign, cost = typography.shape_of(character)
            row = self._letter_rows.get(ord(folded(character)[:1] or " "))
            costs[number] = character_cost(character) if row is None else self._letter_costs[row] + cost
            costs[number] += _CAPITAL * (sign in "ECG")
        return costs

    def _word_costs(self, some_words: Sequence[str]) -> Costs:
        letters = code_points(f"  {' '.join(some_words)} ")
        single = letters[2:]
        pair = letters[1:-1] << LETTER_BITS | single
        grams = np.concatenate([single, pair, letters[:-2] << 2 * LETTER_BITS | pair])
        distinct, places = np.unique(grams, return_inverse=True)
        rows = self._rows(distinct)
        weights = self._weights_of(rows)
        singles = np.searchsorted(distinct, 1 << LETTER_BITS)
        weights[:singles] += self._floors(rows[:singles])[:, None]
        steps = weights.take(places.reshape(3, -1), axis=0).sum(axis=0, dtype=np.int16)
        totals = np.cumsum(steps, axis=0, dtype=np.int16, out=steps)[single == ord(" ")]
        totals[1:] -= totals[:-1].copy()
        costs: Costs = totals.astype(np.float32) / STEPS_PER_NAT
        borrowed = (costs + self.priors).min(axis=1) + _FOREIGN_WORD
        is_ascii = np.fromiter(map(str.isascii, some_words), np.bool_, len(some_words))
        borrowed[is_ascii] = np.minimum(borrowed, costs[:, 0] + _ENGLISH_WORD)[is_ascii]
        np.minimum(costs, borrowed[:, None], out=costs)
        return costs

    def _weights_of(self, rows: Numbers) -> NDArray[np.int16]:
        """By gram and language."""
        starts = self._row_starts[rows]
        counts = self._row_starts[rows + 1] - starts
        stored = np.repeat(starts + counts - np.cumsum(counts), counts) + np.arange(counts.sum())
        weights = np.zeros((len(rows), len(self.languages)), np.int16)
        weights[np.repeat(np.arange(len(rows)), counts), self._columns[stored]] = self._weights[stored]
        return weights

    def _rows(self, keys: NDArray[np.int64]) -> Numbers:
        rows = np.searchsorted(self._keys, keys)
        rows[self._keys.take(rows, mode="clip") != keys] = len(self._keys)
        return rows

    def _floors(self, rows: Numbers) -> NDArray[np.int16]:
        """What each letter costs in a language that lacks it."""
        unseen = round((UNSEEN_LETTER + FOREIGN_LETTER) * STEPS_PER_NAT)
        is_known = rows < len(self._rarities)
        return np.array(np.where(is_known, self._rarities.take(rows, mode="clip"), unseen), np.int16)


@cache
def model() -> Model:
    return Model()


def sum_by_group(table: Costs, rows: Numbers, counts: Numbers) -> Costs:
    """The sums of `table[rows]`, taken `counts` at a time. A count may be 0."""
    sums = np.zeros((len(counts), *table.shape[1:]), np.float32)
    starts = np.cumsum(counts) - counts
    groups = np.flatnonzero(counts)
    place = 0
    while len(groups):
        sums[groups] += table[rows[starts[groups] + place]]
        place += 1
        groups = groups[counts[groups] > place]
    return sums


def _in_chunks(texts: Sequence[str], most: int) -> list[Sequence[str]]:
    ends = list(accumulate(map(len, texts)))
    edges = [0]
    while edges[-1] < len(texts):
        first = edges[-1]
        edges.append(min(bisect_left(ends, ends[first] + most, first) + 1, first + most // 4))
    return [texts[first:after] for first, after in pairwise(edges)]


def _placement_table() -> Costs:
    """By three signs in a row, what the last one adds."""
    signs = typography.SIGNS
    table = np.zeros((len(signs),) * 3, np.float32)
    for *places, cost in (*((signs, *pair) for pair in typography.PAIRS), *typography.TRIPLES):
        table[np.ix_(*([signs.index(sign) for sign in str(place)] for place in places))] += cost
    return table
