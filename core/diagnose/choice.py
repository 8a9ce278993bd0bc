"""Which histories explain a sample most cheaply, and how sure that is."""

from collections.abc import Sequence
from typing import NamedTuple

from mojiscope.diagnose.explanation import Explanation
from mojiscope.diagnose.fits import Fits, Members
from mojiscope.diagnose.prices import GOOD_TEXT, Prices
from mojiscope.diagnose.vetting import unproven
from mojiscope.history.model import History

_MOST_HISTORIES, _MOST_RIVALS, _MOST_SEARCHES = 8, 4, 12
# From so many histories in a set on, only the most useful others are tried, and a search goes on from the last.
_MANY, _MOST_USEFUL = 3, 5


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
            return Choice(Explanation(self._fits, required), ())
        best, barred = self._cheapest_proven(required)
        if any(self._fits.histories[number].is_mojibake for number in best):
            barred = []  # what cannot prove itself may still be the truth
        rivals: dict[bytes, Members] = {self._fits.result(best): best}
        for other in sorted(self._neighbours(best, required, barred), key=self._fits.cost):
            if len(rivals) <= _MOST_RIVALS and self._is_rival(other, best):
                rivals.setdefault(self._fits.result(other), other)
        first, *others = (Explanation(self._fits, members) for members in rivals.values())
        return Choice(first, tuple(others))

    def each_alone(self) -> list[Explanation]:
        """The cheapest first."""
        singles = [frozenset({number}) for number in range(len(self._fits.histories))]
        self._fits.weigh(singles)
        return [Explanation(self._fits, one) for one in sorted(singles, key=self._fits.cost)]

    def _is_rival(self, other: Members, best: Members) -> bool:
        # That one more history would all but pay for itself is no ground for doubt, since some always nearly does.
        # But a reading that would save a bad byte must be heard.
        if len(other) > len(best):
            saves_bytes = self._fits.fault_count(other) < self._fits.fault_count(best)
            return saves_bytes and not unproven(self._fits, other)
        # Garbage is no rival to everyday mojibake, even where the true text is as dear, as a formula is.
        histories = [self._fits.histories[number] for number in best]
        if not (all(one.is_everyday for one in histories) and any(one.misreadings for one in histories)):
            return True
        return max(self._fits.excesses(other).values(), default=0) <= GOOD_TEXT

    def _cheapest_proven(self, required: Members) -> tuple[Members, list[Members]]:
        """With the histories, alone or in pairs, that had to be barred on the way."""
        barred, start = list[Members](), required
        for _ in range(_MOST_SEARCHES):
            best = self._cheapest(required, barred, start)
            if not (bars := [bar for bar in unproven(self._fits, best) if not bar <= required]):
                return best, barred
            barred += bars
            start = required | best.difference(*bars) if len(best) > _MANY else required
        # Text that is no language at all fits one history after another.
        plain = [
            frozenset({number})
            for number, history in enumerate(self._fits.histories)
            if not history.is_mojibake
        ]
        return min((required | one for one in plain), key=self._fits.cost), barred

    def _cheapest(self, required: Members, barred: list[Members], start: Members) -> Members:
        best = start or min(self._neighbours(frozenset(), required, barred), key=self._fits.cost)
        while True:
            others = self._most_useful(best, barred) if len(best) >= _MANY else None
            better = min(self._neighbours(best, required, barred, others), key=self._fits.cost, default=best)
            if self._fits.cost(better) > self._fits.cost(best) - 1e-3:
                return best
            best = better
            # Text that is no language would gather ever more histories, only to lose them all.
            if len(best) > _MANY and len(unproven(self._fits, best)) > 1:
                return best

    def _most_useful(self, members: Members, barred: list[Members]) -> list[Members]:
        """The histories that do most beside these."""
        larger = (members | {number} for number in range(len(self._fits.histories)) if number not in members)
        allowed = [one for one in larger if not any(map(one.issuperset, barred))]
        self._fits.weigh(allowed)
        return [one - members for one in sorted(allowed, key=self._fits.cost)[:_MOST_USEFUL]]

    def _neighbours(
        self, members: Members, required: Members, barred: list[Members], others: list[Members] | None = None
    ) -> list[Members]:
        """The sets with one history more, fewer or other. That is one of `others`, or else any."""
        if others is None:
            others = [
                frozenset({number}) for number in range(len(self._fits.histories)) if number not in members
            ]
        found = [members | other for other in others] if len(members) < _MOST_HISTORIES else []
        for member in members - required:
            found += (members - {member} | other for other in (*others, frozenset()))
        allowed = [one for one in found if one and not any(map(one.issuperset, barred))]
        self._fits.weigh(allowed)
        return allowed
