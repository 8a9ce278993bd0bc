"""What a sample costs under any set of histories, which are known by their numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from numpy.typing import NDArray

from mojiscope.charsets.table import UTF8
from mojiscope.diagnose.good_text import allowance
from mojiscope.diagnose.prices import Prices
from mojiscope.history.model import History
from mojiscope.history.weighing import ANY_FAULT, Weighing
from mojiscope.language.model import Costs, Numbers, model
from mojiscope.unicode.vector import np

_LANGUAGES_KEPT = 20
# A file's second language, beyond its prior; and a single line in a language that the file otherwise lacks.
_FURTHER_LANGUAGE, STRAY_LANGUAGE = 4.0, 3.0
# The same word again says little, and the same letter in another word says less each time.
_REPEATED_TOKEN = 0.1
_PUNCTUATION = b"!'()*-./?"  # none of these is part of a character in any encoding
_WELL_FORMED = 3.0
_ASCII = bytes(range(0x80))
# Costs are whole multiples of this, so that their sums are exact in any order and equal texts stay equal.
_GRAIN = 1 / 256
# The most costs that are looked at in one go, and the fits of each go that are kept for a closer look.
_BATCH, _FITS_KEPT = 1 << 18, 12

Members = frozenset[int]


class Fit(NamedTuple):
    cost: float
    token_histories: Numbers
    line_histories: Numbers
    line_languages: Numbers
    is_faulty: NDArray[np.bool_]  # by token


class Fits:
    def __init__(self, lines: Sequence[bytes], histories: Sequence[History], prices: Prices) -> None:
        self.histories, self.prices = histories, prices
        self.own_prices = [prices.of(history) for history in histories]
        self._is_self_evident = np.array([one.is_self_evident and one.original is UTF8 for one in histories])
        self.weighing = weighing = Weighing(lines, histories)
        # By line and token: 1 where the line has the token.
        self._holds = (weighing.line_of == np.arange(len(lines))[:, None]).astype(np.float32)
        self.standing = [weighing.texts[number] for number in weighing.text_numbers[:, 0].tolist()]
        self._weights = _weights([token[0] for token in weighing.tokens])
        self.languages = self._likely_languages()
        weights = self._weights[:, None]
        costs = _in_grains(weighing.token_costs(self.languages) * weights[:, :, None])
        # By history, token and language.
        self.costs = np.ascontiguousarray(costs.transpose(1, 0, 2))
        self._switches = _in_grains(weighing.switch_costs * weights).T
        self._switched = self.costs + self._switches[:, :, None]
        self.frames = weighing.frame_costs[:, self.languages]
        self.priors = model().priors[self.languages]
        del weighing.text_costs  # the largest table, and of no more use
        # Thousands of sets are priced, and few are looked at more closely.
        self._totals: dict[Members, float] = {}
        self._fault_counts: dict[Members, int] = {}
        self._fits: dict[Members, Fit] = {}

    def _likely_languages(self) -> Numbers:
        """Those in which some history does well on some line."""
        weighing = self.weighing
        costs = weighing.line_costs(self._weights)
        costs += (weighing.frame_costs + model().priors)[:, None, :]
        by_line = costs.min(axis=1)
        votes = np.exp((by_line.min(axis=1, keepdims=True) - by_line) / 8).sum(axis=0)
        wanted = {*np.argsort(-votes)[:_LANGUAGES_KEPT].tolist(), *costs[:, 0].argmin(axis=1).tolist()}
        return np.array(sorted(wanted | set(by_line.argmin(axis=1).tolist())))

    def weigh(self, sets: Iterable[Members]) -> None:
        """Many sets take hardly longer than one, so those that will be asked about are best named together."""
        for size, group in groupby(sorted(set(sets) - self._totals.keys(), key=len), len):
            alike, step = list(group), max(_BATCH // (size * self.costs[0].size), 1)
            for first in range(0, len(alike), step):
                self._find_fits(alike[first : first + step])

    def cost(self, members: Members) -> float:
        if members not in self._totals:
            self._find_fits([members])
        return self._totals[members]

    def fault_count(self, members: Members) -> int:
        """Of tokens with a byte that is not explained."""
        self.cost(members)
        return self._fault_counts[members]

    def fit(self, members: Members) -> Fit:
        if members not in self._fits:
            self._find_fits([members])
        return self._fits[members]

    def result(self, members: Members) -> bytes:
        chosen = self.fit(members).token_histories
        return bytes(self.weighing.text_numbers[np.arange(len(chosen)), chosen].tobytes())

    def texts(self, fit: Fit) -> list[str]:
        numbers = self.weighing.text_numbers[np.arange(len(fit.token_histories)), fit.token_histories]
        return [self.weighing.texts[number] for number in numbers.tolist()]

    def texts_under(self, number: int, is_taken: NDArray[np.bool_]) -> list[str]:
        return [self.weighing.texts[each] for each in self.weighing.text_numbers[is_taken, number]]

    def excesses(self, members: Members, share: float = 1, evident_share: float = 1) -> dict[int, float]:
        """How much worse than good text is the result of each history that its shape alone does not prove.

        Good text may cost a share of its allowance, which depends on whether the history is self-evident.
        """
        fit, weighing = self.fit(members), self.weighing
        tokens = np.arange(len(weighing.tokens))
        costs = self.costs[fit.token_histories, tokens, fit.line_languages[weighing.line_of]]
        shares = np.array([evident_share if one.is_self_evident else share for one in self.histories])
        texts = self.texts(fit)
        allowances = np.array(list(map(allowance, texts))) * shares[fit.token_histories]
        allowances += self._is_self_evident[fit.token_histories] * np.array(list(map(_proof_by_shape, texts)))
        excesses = costs - self._weights * allowances
        in_need = (number for number in members if not self.histories[number].is_everyday)
        return {number: float(excesses[fit.token_histories == number].sum()) for number in in_need}

    def _find_fits(self, sets: list[Members]) -> None:
        """They are all of one size. The arrays go by member, set, token or line, and language."""
        numbers = np.array([sorted(members, key=self.own_prices.__getitem__) for members in sets]).T
        rows, tokens, line_of = (
            np.arange(len(sets))[:, None],
            np.arange(len(self._weights)),
            self.weighing.line_of,
        )
        costs = self.costs[numbers]
        lines = self._holds @ np.minimum(costs, self._switched[numbers].min(axis=0))
        totals, languages = self._choose_languages(lines.min(axis=0) + self.frames)
        own = lines[:, rows, np.arange(len(self.frames)), languages].argmin(axis=0)
        is_own = own == np.arange(len(numbers))[:, None, None]
        options = (
            costs[:, rows, tokens, languages[:, line_of]] + self._switches[numbers] * ~is_own[:, :, line_of]
        )
        chosen = numbers[options.argmin(axis=0), rows]
        is_faulty = self.weighing.is_faulty[tokens, chosen]

        counts = is_own.sum(axis=2)
        totals += (counts * np.log(len(self.frames) / np.maximum(counts, 1))).sum(axis=0)
        totals += [self.prices.of_all([self.histories[number] for number in members]) for members in sets]
        totals += self.prices.rare_line * self._rare_lines(chosen, numbers) + ANY_FAULT * is_faulty.any(
            axis=1
        )
        self._totals.update(zip(sets, totals.tolist(), strict=True))
        self._fault_counts.update(zip(sets, is_faulty.sum(axis=1).tolist(), strict=True))
        for row in np.argsort(totals)[:_FITS_KEPT].tolist():
            self._fits[sets[row]] = Fit(
                self._totals[sets[row]],
                chosen[row].copy(),
                numbers[own[row], row],
                languages[row],
                is_faulty[row],
            )

    def _rare_lines(self, chosen: Numbers, numbers: Numbers) -> Numbers:
        """For each set, how many lines differ from the rest by a history that chance could have suggested."""
        members = np.sort(numbers, axis=0)
        commonest = members[
            (chosen == members[:, :, None]).sum(axis=2).argmax(axis=0), np.arange(len(chosen))
        ]
        is_rare = (chosen != commonest[:, None]) & ~self._is_self_evident[chosen]
        counts: Numbers = (is_rare @ self._holds.T > 0).sum(axis=1)
        return counts

    def _choose_languages(self, costs: Costs) -> tuple[NDArray[np.float64], Numbers]:
        """A language is paid for once by the file, or else by each line that has it."""
        fees = np.tile(self.priors + STRAY_LANGUAGE, (len(costs), 1, 1))
        paid, further = np.zeros(len(costs)), 0.0
        while True:
            now = (costs + fees).min(axis=2, keepdims=True)
            gains = np.maximum(now - costs, 0).sum(axis=1) - self.priors - further
            if not len(gaining := np.flatnonzero(gains.max(axis=1) > 0)):
                return now.sum(axis=(1, 2)) + paid, (costs + fees).argmin(axis=2)
            best = gains[gaining].argmax(axis=1)
            fees[gaining, 0, best] = 0
            paid[gaining] += self.priors[best] + further
            further = _FURTHER_LANGUAGE


def _in_grains(costs: Costs) -> Costs:
    rounded: Costs = np.rint(costs / _GRAIN) * _GRAIN
    return rounded


def _proof_by_shape(text: str) -> float:
    """Chance makes one character of UTF-8, but hardly several in a word."""
    return _WELL_FORMED * max(sum(character > "\x7f" for character in text) - 2, 0)


def _weights(tokens: list[bytes]) -> Costs:
    seen, kinds, weights = set(), Counter[bytes](), []
    for token in tokens:
        word, kind = token.strip(_PUNCTUATION), token.translate(None, _ASCII)
        # A table of single letters fits whichever alphabet has the most, so together they say little.
        kind, fading = (b"", 1.0) if len(word.strip()) == 1 else (kind, 0.5)
        kinds[kind] += word not in seen
        weights.append((_REPEATED_TOKEN if word in seen else 1) / kinds[kind] ** fading)
        seen.add(word)
    return np.array(weights, np.float32)
