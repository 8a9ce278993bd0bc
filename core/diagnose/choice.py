"""Which histories explain a sample most cheaply, and how sure that is."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log
from typing import NamedTuple

from numpy.typing import NDArray

from mojiscope.charsets.table import UTF8
from mojiscope.diagnose.prices import GOOD_TEXT, Prices
from mojiscope.diagnose.proof import gives_language, has_word, is_wordless
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.undo import is_flawless
from mojiscope.history.weighing import ANY_FAULT, Weighing
from mojiscope.language.model import Costs, Numbers, model
from mojiscope.language.typography import LETTERS, shape_of
from mojiscope.unicode.vector import np

_MOST_HISTORIES, _MOST_RIVALS, _MOST_SEARCHES = 8, 4, 12
_LANGUAGES_KEPT = 20
# A file's second language, beyond its prior; and a single line in a language that the file otherwise lacks.
_FURTHER_LANGUAGE, _STRAY_LANGUAGE = 4.0, 3.0
# The same word again says little, and the same letter in another word says less each time.
_REPEATED_TOKEN = 0.1
_PUNCTUATION = b"!'()*-./?"  # none of these is part of a character in any encoding
# What good text may cost: a token, and each of its characters.
_TOKEN_ALLOWANCE, _ASCII_ALLOWANCE, _LETTER_ALLOWANCE, _WIDE_ALLOWANCE = 5.0, 3.4, 4.2, 10.5
# Only this share of that, to show that valid text is mojibake where its shape does not.
_KNOWN_LANGUAGE = 0.8
_FAULTY_WORD, _WELL_FORMED = 15.0, 3.0
# The lead that a language needs in order to be named.
_CLEAR_LANGUAGE = 5.0

Members = frozenset[int]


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
    token_histories: tuple[History, ...]


class Choice(NamedTuple):
    best: Explanation
    rivals: tuple[Explanation, ...]  # each with another result, the nearest first
    margin: float


class _Fit(NamedTuple):
    cost: float
    token_histories: NDArray[np.int16]
    line_histories: NDArray[np.int16]
    line_languages: NDArray[np.int16]


class Chooser:
    def __init__(self, lines: Sequence[bytes], histories: Sequence[History], prices: Prices) -> None:
        self._histories, self._prices = histories, prices
        self._own_prices = [prices.of(history) for history in histories]
        self._is_self_evident = np.array([one.is_self_evident and one.original is UTF8 for one in histories])
        self._weighing = weighing = Weighing(lines, histories)
        self._weights = _weights([token[0] for token in weighing.tokens])
        self._languages = self._likely_languages()
        self._costs = weighing.token_costs(self._languages)
        self._costs *= self._weights[:, None, None]
        self._frames = weighing.frame_costs[:, self._languages]
        self._priors = model().priors[self._languages]
        # Thousands of sets are priced, and few are looked at more closely.
        self._totals: dict[Members, float] = {}
        self._fits: dict[Members, _Fit] = {}

    @property
    def tokens(self) -> list[bytes]:
        return [token[0] for token in self._weighing.tokens]

    def _likely_languages(self) -> Numbers:
        """Those in which some history does well on some line."""
        weighing = self._weighing
        costs = weighing.line_costs(self._weights)
        costs += (weighing.frame_costs + model().priors)[:, None, :]
        by_line = costs.min(axis=1)
        votes = np.exp((by_line.min(axis=1, keepdims=True) - by_line) / 8).sum(axis=0)
        wanted = {*np.argsort(-votes)[:_LANGUAGES_KEPT].tolist(), *costs[:, 0].argmin(axis=1).tolist()}
        return np.array(sorted(wanted | set(by_line.argmin(axis=1).tolist())))

    def choose(self, required: Members = frozenset(), *, is_settled: bool = False) -> Choice:
        """`required` are the numbers of histories that must be among the chosen; if `is_settled`, no others may."""
        if is_settled:
            return Choice(self._explanation(required), (), float("inf"))
        best, barred = self._cheapest_proven(required)
        if any(self._histories[number].is_mojibake for number in best):
            barred = []  # what cannot prove itself may still be the truth
        rivals: dict[bytes, Members] = {self._result(best): best}
        for other in sorted(self._neighbours(best, required, barred), key=self._cost):
            if len(rivals) <= _MOST_RIVALS and self._is_rival(other, best):
                rivals.setdefault(self._result(other), other)
        first, *others = map(self._explanation, rivals.values())
        return Choice(first, tuple(others), others[0].cost - first.cost if others else float("inf"))

    def _is_rival(self, other: Members, best: Members) -> bool:
        # That one more history would all but pay for itself is no ground for doubt, since some always nearly does.
        # But a reading that would save a bad byte must be heard.
        if len(other) > len(best):
            return self._fault_count(other) < self._fault_count(best) and not self._unproven(other)
        # Garbage is no rival to everyday mojibake, even where the true text is as dear, as a formula is.
        histories = [self._histories[number] for number in best]
        if not (all(one.is_everyday for one in histories) and any(one.misreadings for one in histories)):
            return True
        return max(self._excesses(other).values(), default=0) <= GOOD_TEXT

    def _fault_count(self, members: Members) -> int:
        chosen = self._fit(members).token_histories
        return int(self._weighing.is_faulty[np.arange(len(chosen)), chosen].sum())

    def _cheapest_proven(self, required: Members) -> tuple[Members, list[Members]]:
        """With the histories, alone or in pairs, that had to be barred on the way."""
        barred: list[Members] = []
        for _ in range(_MOST_SEARCHES):
            best = self._cheapest(required, barred)
            if not (unproven := [bar for bar in self._unproven(best) if not bar <= required]):
                return best, barred
            barred += unproven
        # Text that is no language at all fits one history after another.
        plain = [
            frozenset({number}) for number, history in enumerate(self._histories) if not history.is_mojibake
        ]
        return min((required | one for one in plain), key=self._cost), barred

    def _cheapest(self, required: Members, barred: list[Members]) -> Members:
        best = required or min(self._neighbours(frozenset(), required, barred), key=self._cost)
        while True:
            better = min(self._neighbours(best, required, barred), key=self._cost, default=best)
            if self._cost(better) > self._cost(best) - 1e-3:
                return best
            best = better

    def _neighbours(self, members: Members, required: Members, barred: list[Members]) -> list[Members]:
        """The sets with one history more, fewer or other."""
        others = [frozenset({number}) for number in range(len(self._histories)) if number not in members]
        found = [members | other for other in others] if len(members) < _MOST_HISTORIES else []
        for member in members - required:
            found += (members - {member} | other for other in (*others, frozenset()))
        return [one for one in found if one and not any(map(one.issuperset, barred))]

    def _unproven(self, members: Members) -> list[Members]:
        """To be better than before is no proof: a history must also make up for how far its result is from good."""
        fit, excesses = self._fit(members), self._excesses(members, _KNOWN_LANGUAGE)
        counts = Counter(fit.token_histories.tolist())
        legacy = [
            number for number, _ in counts.most_common() if self._histories[number].saved_as is not UTF8
        ]

        def is_unproven(number: int) -> bool:
            history = self._histories[number]
            if history == AS_IT_STANDS and legacy and counts[legacy[0]] > counts[number] > 0:
                return self._only_takes_faults(number, legacy[0], members)
            if not (history.is_mojibake or number in legacy[1:]):
                return False
            saving = self._cost(members - {number} or frozenset({0})) - self._cost(members)
            # Among many sound words, one that is merely mistyped will fit some other encoding.
            by_chance = 0 if history.original is UTF8 else 2 * log(counts.total() / max(counts[number], 1))
            if not history.is_mojibake:
                return not self._improves_on(legacy[0], number, members, saving > 2 * by_chance)
            return saving < max(excesses.get(number, 0), by_chance) or not self._is_proven(members, number)

        # A legacy encoding is barred only from being the second beside this first one.
        return [
            frozenset({number} if self._histories[number].is_mojibake else {number, legacy[0]})
            for number in filter(is_unproven, members)
        ]

    def _only_takes_faults(self, number: int, main: int, members: Members) -> bool:
        """Calling rare characters bad bytes can be cheaper than reading them, and would destroy them."""
        is_taken = self._fit(members).token_histories == number
        own, others = (np.count_nonzero(self._weighing.penalties[is_taken, each]) for each in (number, main))
        return bool(not others and 2 * own > np.count_nonzero(is_taken))

    def _texts_under(self, number: int, is_taken: NDArray[np.bool_]) -> list[str]:
        return [self._weighing.texts[each] for each in self._weighing.text_numbers[is_taken, number]]

    def _improves_on(self, main: int, number: int, members: Members, saves_much: bool) -> bool:
        """Whether a second legacy encoding gives words where the first does not. Smileys and cries are none."""
        is_taken = self._fit(members).token_histories == number
        before, after = self._texts_under(main, is_taken), self._texts_under(number, is_taken)
        if not all(map(is_flawless, before)):
            return any(map(has_word, after))
        is_latin = any(re.search("[a-z]{2}", text) for text in after)
        return (saves_much or is_latin) and gives_language(before, after, 0, 0)

    def _is_proven(self, members: Members, number: int) -> bool:
        """By the shape of UTF-8, or else by words. The first history is the one that changes nothing."""
        is_taken = self._fit(members).token_histories == number
        before, after = self._texts_under(0, is_taken), self._texts_under(number, is_taken)
        steps = self._histories[number].misreadings
        # Any one wide character is two bytes that may be UTF-8, but it takes several to make another.
        has_shape = (
            all(step.read_as.is_single_byte for step in steps) or max("".join(after), default="") >= "\u0800"
        )
        if has_shape and all(step.written_in is UTF8 for step in steps):
            is_whole = self._weighing.penalties[is_taken, number] == 0
            # One pair of bytes amid others that fit no better is what chance gives.
            if is_whole.any() or any(
                len(old) - len(new) != 1 for old, new in zip(before, after, strict=True)
            ):
                return True
        return gives_language(before, after, self._own_prices[number], self._prices.lone_word)

    def _excesses(self, members: Members, share: float = 1) -> dict[int, float]:
        """How much worse than good text is the result of each history that its shape alone does not prove."""
        fit, weighing = self._fit(members), self._weighing
        tokens = np.arange(len(weighing.tokens))
        costs = self._costs[tokens, fit.token_histories, fit.line_languages[weighing.line_of]]
        shares = np.array([1 if one.is_self_evident else share for one in self._histories])
        texts = self._texts(fit)
        allowances = np.array(list(map(allowance, texts))) * shares[fit.token_histories]
        allowances += self._is_self_evident[fit.token_histories] * np.array(list(map(_proof_by_shape, texts)))
        excesses = costs - self._weights * allowances
        in_need = (number for number in members if not self._histories[number].is_everyday)
        return {number: float(excesses[fit.token_histories == number].sum()) for number in in_need}

    def _texts(self, fit: _Fit) -> list[str]:
        numbers = self._weighing.text_numbers[np.arange(len(fit.token_histories)), fit.token_histories]
        return [self._weighing.texts[number] for number in numbers]

    def _cost(self, members: Members) -> float:
        if members not in self._totals:
            self._totals[members] = self._find_fit(members).cost
        return self._totals[members]

    def _result(self, members: Members) -> bytes:
        chosen = self._fit(members).token_histories
        return bytes(self._weighing.text_numbers[np.arange(len(chosen)), chosen].tobytes())

    def _fit(self, members: Members) -> _Fit:
        if members not in self._fits:
            self._fits[members] = self._find_fit(members)
        return self._fits[members]

    def _find_fit(self, members: Members) -> _Fit:
        numbers = np.array(sorted(members, key=self._own_prices.__getitem__))
        costs, line_of = self._costs[:, numbers], self._weighing.line_of
        switches = self._weighing.switch_costs[:, numbers] * self._weights[:, None]
        switched = (costs + switches[:, :, None]).min(axis=1, keepdims=True)
        lines = self._weighing.by_line(np.minimum(costs, switched))
        by_language = lines.min(axis=1) + self._frames
        cost, languages = self._choose_languages(by_language)
        own = lines[np.arange(len(lines)), :, languages].argmin(axis=1)
        switches[np.arange(len(costs)), own[line_of]] = 0
        options = costs[np.arange(len(costs)), :, languages[line_of]] + switches
        counts = [count for count in np.bincount(own).tolist() if count]
        cost += sum(count * log(len(own) / count) for count in counts) + self._price(members)
        chosen = numbers[options.argmin(axis=1)]
        cost += self._prices.rare_line * self._rare_lines(chosen)
        cost += ANY_FAULT * self._weighing.is_faulty[np.arange(len(chosen)), chosen].any()
        return _Fit(cost, *(each.astype(np.int16) for each in (chosen, numbers[own], languages)))

    def _rare_lines(self, chosen: Numbers) -> int:
        """How many lines differ from the rest by a history that chance could have suggested."""
        is_rare = (chosen != np.bincount(chosen).argmax()) & ~self._is_self_evident[chosen]
        return len(set(self._weighing.line_of[is_rare].tolist()))

    def _choose_languages(self, costs: Costs) -> tuple[float, Numbers]:
        """A language is paid for once by the file, or else by each line that has it."""
        fees, paid, further = self._priors + _STRAY_LANGUAGE, 0.0, 0.0
        while True:
            now = (costs + fees).min(axis=1)
            gains = np.maximum(now[:, None] - costs, 0).sum(axis=0) - self._priors - further
            if gains[best := gains.argmax()] <= 0:
                return float(now.sum()) + paid, (costs + fees).argmin(axis=1)
            fees[best], paid, further = 0, paid + float(self._priors[best]) + further, _FURTHER_LANGUAGE

    def _price(self, members: Members) -> float:
        return self._prices.of_all([self._histories[number] for number in members])

    def _explanation(self, members: Members) -> Explanation:
        fit, weighing = self._fit(members), self._weighing
        counts = Counter(dict.fromkeys(sorted(members), 0.5))
        counts.update(fit.line_histories.tolist())
        ranked = [number for number, _ in counts.most_common()]
        has_words = not is_wordless(self._texts(fit))
        is_unexplained = self._weighing.is_faulty[np.arange(len(weighing.tokens)), fit.token_histories]
        language_costs = model().priors + _STRAY_LANGUAGE
        for language, count in Counter(self._languages[fit.line_languages].tolist()).items():
            language_costs[language] = min(language_costs[language], log(len(fit.line_languages) / count))
        return Explanation(
            tuple(self._histories[number] for number in ranked),
            tuple(log(counts.total() / counts[number]) for number in ranked),
            tuple(
                self._language_of(fit.token_histories == number, number) if has_words else ""
                for number in ranked
            ),
            tuple(language_costs.tolist()),
            fit.cost,
            max(self._excesses(members).values(), default=0),
            float(is_unexplained.mean()),
            tuple(self._texts(fit)),
            tuple(self._histories[number] for number in fit.token_histories),
        )

    def _language_of(self, is_its_token: NDArray[np.bool_], number: int) -> str:
        lines = sorted(set(self._weighing.line_of[is_its_token].tolist()))
        costs = self._costs[is_its_token, number].sum(axis=0) + self._frames[lines].sum(axis=0) + self._priors
        best, *others = np.argsort(costs).tolist()
        is_clear = not others or costs[others[0]] - costs[best] >= _CLEAR_LANGUAGE
        return model().languages[self._languages[best]] if is_clear else ""


@lru_cache(maxsize=1 << 12)
def allowance(text: str) -> float:
    """The most that a token of good text should cost."""
    total = _TOKEN_ALLOWANCE
    for character in text:
        sign, cost = shape_of(character)
        if sign not in LETTERS:
            total += min(cost, _WIDE_ALLOWANCE) + 1
        else:
            total += (
                _ASCII_ALLOWANCE
                if character.isascii()
                else _WIDE_ALLOWANCE
                if sign == "H"
                else _LETTER_ALLOWANCE
            )
    return total


def _proof_by_shape(text: str) -> float:
    """Chance makes one character of UTF-8, but hardly several in a word."""
    return _WELL_FORMED * max(sum(character > "\x7f" for character in text) - 2, 0)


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
