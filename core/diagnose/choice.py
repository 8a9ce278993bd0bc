"""Which histories explain a sample most cheaply, and how sure that is."""

from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from numpy.typing import NDArray

from mojiscope.diagnose.fits import STRAY_LANGUAGE, Fits, Members
from mojiscope.diagnose.prices import GOOD_TEXT, Prices
from mojiscope.diagnose.proof import is_wordless
from mojiscope.diagnose.vetting import unproven
from mojiscope.history.model import History
from mojiscope.language.model import model
from mojiscope.unicode.vector import np

_MOST_HISTORIES, _MOST_RIVALS, _MOST_SEARCHES = 8, 4, 12
# The lead that a language needs in order to be named.
_CLEAR_LANGUAGE = 5.0


class Explanation(NamedTuple):
    """A set of histories, as it fares on the sample."""

    histories: tuple[History, ...]  # the commonest first
    line_costs: tuple[float, ...]  # what a line pays for taking each
    languages: tuple[str, ...]  # of each history's text, or "" if that is unclear
    language_costs: tuple[float, ...]
    cost: float
    excess: float  # how much worse than good text is the worst history's result
    unexplained_share: float  # of the tokens
    texts: tuple[str, ...]  # of the tokens
    standing: tuple[str, ...]  # the same, under the first history, which changes nothing
    token_histories: tuple[History, ...]
    has_words: bool  # or is only a table of letters


class Choice(NamedTuple):
    best: Explanation
    rivals: tuple[Explanation, ...]  # each with another result, the nearest first


class Chooser:
    def __init__(self, lines: Sequence[bytes], histories: Sequence[History], prices: Prices) -> None:
        self._fits = Fits(lines, histories, prices)
        self.tokens = [token[0] for token in self._fits.weighing.tokens]

    def choose(self, required: Members = frozenset(), *, is_settled: bool = False) -> Choice:
        """`required` are the numbers of histories that must be among the chosen; if `is_settled`, no others may."""
        if is_settled:
            return Choice(self._explanation(required), ())
        best, barred = self._cheapest_proven(required)
        if any(self._fits.histories[number].is_mojibake for number in best):
            barred = []  # what cannot prove itself may still be the truth
        rivals: dict[bytes, Members] = {self._fits.result(best): best}
        for other in sorted(self._neighbours(best, required, barred), key=self._fits.cost):
            if len(rivals) <= _MOST_RIVALS and self._is_rival(other, best):
                rivals.setdefault(self._fits.result(other), other)
        first, *others = map(self._explanation, rivals.values())
        return Choice(first, tuple(others))

    def _is_rival(self, other: Members, best: Members) -> bool:
        # That one more history would all but pay for itself is no ground for doubt, since some always nearly does.
        # But a reading that would save a bad byte must be heard.
        if len(other) > len(best):
            saves_bytes = self._fits.fit(other).is_faulty.sum() < self._fits.fit(best).is_faulty.sum()
            return bool(saves_bytes) and not unproven(self._fits, other)
        # Garbage is no rival to everyday mojibake, even where the true text is as dear, as a formula is.
        histories = [self._fits.histories[number] for number in best]
        if not (all(one.is_everyday for one in histories) and any(one.misreadings for one in histories)):
            return True
        return max(self._fits.excesses(other).values(), default=0) <= GOOD_TEXT

    def _cheapest_proven(self, required: Members) -> tuple[Members, list[Members]]:
        """With the histories, alone or in pairs, that had to be barred on the way."""
        barred: list[Members] = []
        for _ in range(_MOST_SEARCHES):
            best = self._cheapest(required, barred)
            if not (bars := [bar for bar in unproven(self._fits, best) if not bar <= required]):
                return best, barred
            barred += bars
        # Text that is no language at all fits one history after another.
        plain = [
            frozenset({number})
            for number, history in enumerate(self._fits.histories)
            if not history.is_mojibake
        ]
        return min((required | one for one in plain), key=self._fits.cost), barred

    def _cheapest(self, required: Members, barred: list[Members]) -> Members:
        best = required or min(self._neighbours(frozenset(), required, barred), key=self._fits.cost)
        while True:
            better = min(self._neighbours(best, required, barred), key=self._fits.cost, default=best)
            if self._fits.cost(better) > self._fits.cost(best) - 1e-3:
                return best
            best = better

    def _neighbours(self, members: Members, required: Members, barred: list[Members]) -> list[Members]:
        """The sets with one history more, fewer or other."""
        others = [frozenset({number}) for number in range(len(self._fits.histories)) if number not in members]
        found = [members | other for other in others] if len(members) < _MOST_HISTORIES else []
        for member in members - required:
            found += (members - {member} | other for other in (*others, frozenset()))
        return [one for one in found if one and not any(map(one.issuperset, barred))]

    def _explanation(self, members: Members) -> Explanation:
        fit = self._fits.fit(members)
        counts = Counter(dict.fromkeys(sorted(members), 0.5))
        counts.update(fit.line_histories.tolist())
        ranked = [number for number, _ in counts.most_common()]
        texts = self._fits.texts(fit)
        has_words = not is_wordless(texts)
        language_costs = model().priors + STRAY_LANGUAGE
        for language, count in Counter(self._fits.languages[fit.line_languages].tolist()).items():
            language_costs[language] = min(language_costs[language], log(len(fit.line_languages) / count))
        return Explanation(
            tuple(self._fits.histories[number] for number in ranked),
            tuple(log(counts.total() / counts[number]) for number in ranked),
            tuple(
                self._language_of(fit.token_histories == number, number) if has_words else ""
                for number in ranked
            ),
            tuple(language_costs.tolist()),
            fit.cost,
            max(self._fits.excesses(members).values(), default=0),
            float(fit.is_faulty.mean()),
            tuple(texts),
            tuple(self._fits.standing),
            tuple(self._fits.histories[number] for number in fit.token_histories),
            has_words,
        )

    def _language_of(self, is_its_token: NDArray[np.bool_], number: int) -> str:
        fits = self._fits
        lines = sorted(set(fits.weighing.line_of[is_its_token].tolist()))
        costs = fits.costs[is_its_token, number].sum(axis=0) + fits.frames[lines].sum(axis=0) + fits.priors
        best, *others = np.argsort(costs).tolist()
        is_clear = not others or costs[others[0]] - costs[best] >= _CLEAR_LANGUAGE
        return model().languages[self._fits.languages[best]] if is_clear else ""
