"""A set of histories, as it fares on a sample. Of most only the cost is wanted, so the rest waits until asked for."""

import re
from collections import Counter
from functools import cached_property
from math import log

from mojiscope.diagnose.fits import STRAY_LANGUAGE, Fit, Fits, Members
from mojiscope.diagnose.proof import is_wordless
from mojiscope.history.model import History
from mojiscope.language.model import model
from mojiscope.unicode.vector import np

# The lead that a language needs in order to be named.
_CLEAR_LANGUAGE = 5.0
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\ud7ff]{2}")


class Explanation:
    def __init__(self, fits: Fits, members: Members) -> None:
        self._fits, self._members = fits, members
        self.cost = fits.cost(members)
        self.standing = fits.standing  # the tokens under the first history, which changes nothing

    @cached_property
    def _fit(self) -> Fit:
        return self._fits.fit(self._members)

    @cached_property
    def _line_counts(self) -> dict[int, float]:
        """By the number of each history, the commonest first."""
        taken = Counter(self._fit.line_histories.tolist())
        return {
            number: taken[number] + 0.5
            for number in sorted(sorted(self._members), key=lambda one: -taken[one])
        }

    @cached_property
    def histories(self) -> tuple[History, ...]:
        """The commonest first."""
        numbers = self._line_counts if len(self._members) > 1 else self._members
        return tuple(self._fits.histories[number] for number in numbers)

    @property
    def line_costs(self) -> tuple[float, ...]:
        """What a line pays for taking each history."""
        counts = self._line_counts.values()
        return tuple(log(sum(counts) / count) for count in counts)

    @property
    def language_costs(self) -> tuple[float, ...]:
        costs, languages = (
            model().priors + STRAY_LANGUAGE,
            self._fits.languages[self._fit.line_languages].tolist(),
        )
        for language, count in Counter(languages).items():
            costs[language] = min(costs[language], log(len(languages) / count))
        return tuple(costs.tolist())

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """Of each history's text, or "" if that is unclear."""
        return tuple(self._language_of(number) if self.has_words else "" for number in self._line_counts)

    @cached_property
    def excess(self) -> float:
        """How much worse than good text is the worst history's result."""
        return self.excess_over(1)

    def excess_over(self, share: float) -> float:
        """The same, if good text may cost only this share of its allowance."""
        return max(self._fits.excesses(self._members, share, share).values(), default=0)

    @property
    def unexplained_share(self) -> float:
        """Of the tokens."""
        return float(self._fit.is_faulty.mean())

    @cached_property
    def texts(self) -> list[str]:
        """Of the tokens."""
        return self._fits.texts(self._fit)

    @cached_property
    def token_histories(self) -> list[History]:
        return [self._fits.histories[number] for number in self._fit.token_histories.tolist()]

    @cached_property
    def has_words(self) -> bool:
        """False if it is only a table of letters."""
        return not is_wordless(self.texts)

    def _language_of(self, number: int) -> str:
        fits, is_its_token = self._fits, self._fit.token_histories == number
        costs = fits.costs[number, is_its_token].sum(axis=0) + fits.priors
        # Around words in another script, ASCII is markup and names.
        if not _OTHER_SCRIPT.search("".join(fits.texts_under(number, is_its_token))):
            costs += fits.frames[sorted(set(fits.weighing.line_of[is_its_token].tolist()))].sum(axis=0)
        best, *others = np.argsort(costs).tolist()
        is_clear = not others or costs[others[0]] - costs[best] >= _CLEAR_LANGUAGE
        return model().languages[fits.languages[best]] if is_clear else ""
