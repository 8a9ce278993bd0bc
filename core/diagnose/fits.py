"""What a sample costs under any set of histories, which are known by their numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log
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
        self.standing = [weighing.texts[number] for number in weighing.text_numbers[:, 0]]
        self._weights = _weights([token[0] for token in weighing.tokens])
        self.languages = self._likely_languages()
        self.costs = weighing.token_costs(self.languages)
        self.costs *= self._weights[:, None, None]
        self.frames = weighing.frame_costs[:, self.languages]
        self.priors = model().priors[self.languages]
        # Thousands of sets are priced, and few are looked at more closely.
        self._totals: dict[Members, float] = {}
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

    def cost(self, members: Members) -> float:
        if members not in self._totals:
            self._totals[members] = self._find_fit(members).cost
        return self._totals[members]

    def fit(self, members: Members) -> Fit:
        if members not in self._fits:
            self._fits[members] = self._find_fit(members)
        return self._fits[members]

    def result(self, members: Members) -> bytes:
        chosen = self.fit(members).token_histories
        return bytes(self.weighing.text_numbers[np.arange(len(chosen)), chosen].tobytes())

    def texts(self, fit: Fit) -> list[str]:
        numbers = self.weighing.text_numbers[np.arange(len(fit.token_histories)), fit.token_histories]
        return [self.weighing.texts[number] for number in numbers]

    def texts_under(self, number: int, is_taken: NDArray[np.bool_]) -> list[str]:
        return [self.weighing.texts[each] for each in self.weighing.text_numbers[is_taken, number]]

    def excesses(self, members: Members, share: float = 1) -> dict[int, float]:
        """How much worse than good text is the result of each history that its shape alone does not prove."""
        fit, weighing = self.fit(members), self.weighing
        tokens = np.arange(len(weighing.tokens))
        costs = self.costs[tokens, fit.token_histories, fit.line_languages[weighing.line_of]]
        shares = np.array([1 if one.is_self_evident else share for one in self.histories])
        texts = self.texts(fit)
        allowances = np.array(list(map(allowance, texts))) * shares[fit.token_histories]
        allowances += self._is_self_evident[fit.token_histories] * np.array(list(map(_proof_by_shape, texts)))
        excesses = costs - self._weights * allowances
        in_need = (number for number in members if not self.histories[number].is_everyday)
        return {number: float(excesses[fit.token_histories == number].sum()) for number in in_need}

    def _find_fit(self, members: Members) -> Fit:
        numbers = np.array(sorted(members, key=self.own_prices.__getitem__))
        costs, line_of = self.costs[:, numbers], self.weighing.line_of
        switches = self.weighing.switch_costs[:, numbers] * self._weights[:, None]
        switched = (costs + switches[:, :, None]).min(axis=1, keepdims=True)
        lines = self.weighing.by_line(np.minimum(costs, switched))
        by_language = lines.min(axis=1) + self.frames
        cost, languages = self._choose_languages(by_language)
        own = lines[np.arange(len(lines)), :, languages].argmin(axis=1)
        switches[np.arange(len(costs)), own[line_of]] = 0
        options = costs[np.arange(len(costs)), :, languages[line_of]] + switches
        counts = [count for count in np.bincount(own).tolist() if count]
        cost += sum(count * log(len(own) / count) for count in counts) + self._price(members)
        chosen = numbers[options.argmin(axis=1)]
        cost += self.prices.rare_line * self._rare_lines(chosen)
        is_faulty = self.weighing.is_faulty[np.arange(len(chosen)), chosen]
        cost += ANY_FAULT * is_faulty.any()
        return Fit(cost, chosen, numbers[own], languages, is_faulty)

    def _rare_lines(self, chosen: Numbers) -> int:
        """How many lines differ from the rest by a history that chance could have suggested."""
        is_rare = (chosen != np.bincount(chosen).argmax()) & ~self._is_self_evident[chosen]
        return len(set(self.weighing.line_of[is_rare].tolist()))

    def _choose_languages(self, costs: Costs) -> tuple[float, Numbers]:
        """A language is paid for once by the file, or else by each line that has it."""
        fees, paid, further = self.priors + STRAY_LANGUAGE, 0.0, 0.0
        while True:
            now = (costs + fees).min(axis=1)
            gains = np.maximum(now[:, None] - costs, 0).sum(axis=0) - self.priors - further
            if gains[best := gains.argmax()] <= 0:
                return float(now.sum()) + paid, (costs + fees).argmin(axis=1)
            fees[best], paid, further = 0, paid + float(self.priors[best]) + further, _FURTHER_LANGUAGE

    def _price(self, members: Members) -> float:
        return self.prices.of_all([self.histories[number] for number in members])


def _proof_by_shape(text: str) -> float:
    """Chance makes one character of UTF-8, but hardly several in a word."""
    return _WELL_FORMED * max(sum(character > "\x7f" for character in text) - 2, 0)


def _weights(tokens: list[bytes]) -> Costs:
    seen, kinds, weights = set(), Counter[bytes](), []
    for token in tokens:
        word, kind = token.strip(_PUNCTUATION), re.sub(rb"[\0-\x7f]", b"", token)
        # A table of single letters fits whichever alphabet has the most, so together they say little.
        kind, fading = (b"", 1.0) if len(word.strip()) == 1 else (kind, 0.5)
        kinds[kind] += word not in seen
        weights.append((_REPEATED_TOKEN if word in seen else 1) / kinds[kind] ** fading)
        seen.add(word)
    return np.array(weights, np.float32)
