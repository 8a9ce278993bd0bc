"""A file with one plain history, told from a few phrases. Any doubt leaves it to the whole search."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from mojiscope.charsets.decoders import is_latin
from mojiscope.charsets.table import LATIN1, UTF8, WINDOWS_1252, Charset, supersets
from mojiscope.conversion.real_utf8 import is_valid, leads_as_utf8, valid_runs
from mojiscope.diagnose.choice import Choice, Chooser
from mojiscope.diagnose.explanation import Explanation
from mojiscope.diagnose.good_text import allowance
from mojiscope.diagnose.model import RankedReading
from mojiscope.diagnose.phrases import high_byte_count, opening_phrases, token_at, tokens_with_other_bytes
from mojiscope.diagnose.prices import NARROWER, SURE_MARGIN, Prices, Scope
from mojiscope.diagnose.rough import READINGS, line_costs, rough_readings
from mojiscope.diagnose.sample import Lead, sample_of
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import AS_IT_STANDS, History, Misreading
from mojiscope.history.undo import CUT_SHORT, is_flawless, undo, undo_flawlessly
from mojiscope.history.weighing import token_pattern
from mojiscope.language.model import model
from mojiscope.language.oddness import is_ordinary
from mojiscope.language.typography import shape_of
from mojiscope.unicode.vector import np
lazy from mojiscope.diagnose.search import explain

# So many tokens or bytes beyond ASCII are enough to judge by.
_LEAST_TOKENS, _LEAST_BYTES = 5, 30
_LEAD, _SEVERAL_WORDS = 8.0, 3  # nats, and words, that set the best text apart from every other
# A reading is weighed if its single characters are behind by less than this, and so much more for each high byte.
# They can mislead, as in capitals, so the result must cost only so much of what good text may, or more are weighed.
_NEAR, _ATTEMPTS = 25.0, ((0.3, 0.8), (2.5, 1.0))
# So are more if the best is as rare as this.
_RARE_PRICE = 7.0
_MOST_WEIGHED, _MOST_RANKED = 16, 12
# What calls for the search: the gain of a word as UTF-8, that of a line's odd words as Latin or other letters
# of another encoding, and their cost beyond good text. Each is less than the search needs to act.
_AS_UTF8, _AS_UTF8_AMID_OTHERS, _AS_LATIN, _AS_OTHER, _BEYOND_GOOD = 5.0, 12.0, 12.0, 22.0, 20.0
_OTHERS_TRIED, _MOST_LEADS, _MOST_SUSPECTS = 3, 400, 8
_ENOUGH_LINES = 16
_BEYOND_CHANCE = 10  # bytes of valid UTF-8 in a row
# The signs of drawing, of controls and of the rarest symbols.
_NO_PART_OF_A_WORD = frozenset("+!*")


class Evident(NamedTuple):
    choice: Choice
    readings: tuple[RankedReading, ...]
    phrases: list[bytes]


def evident_reading(data: bytes, prices: Prices) -> Evident | None:
    phrases = opening_phrases(data)
    ranked = _roughly_ranked(phrases, prices)
    # Two pages may differ in just one byte.
    if ranked[0][1].is_single_byte and (tokens := tokens_with_other_bytes(data, phrases)):
        phrases.append(b" ".join(tokens))
        ranked = _roughly_ranked(phrases, prices)
    for near_per_byte, share in _ATTEMPTS:
        reach = ranked[0][0] + _NEAR + near_per_byte * high_byte_count(phrases)
        near = _in_keeping_with_labels([charset for cost, charset in ranked if cost < reach], data, prices)
        histories = _cheapest_for_each_text(near, phrases, prices)[:_MOST_WEIGHED]
        best, *rivals = weighed = Chooser(phrases, histories, prices).each_alone()
        is_expected = prices.of(best.histories[0]) < _RARE_PRICE or share == _ATTEMPTS[-1][1]
        if is_expected and best.excess_over(share) <= 0:
            break
    else:
        return None
    is_enough = len(set(best.texts)) >= _LEAST_TOKENS or high_byte_count(phrases) >= _LEAST_BYTES
    if not (is_enough and best.has_words) or best.unexplained_share:
        return None
    if any(_is_close(best, rival, prices) for rival in rivals) or _has_utf8(data, best.histories[0].saved_as):
        return None
    readings = [RankedReading(one.cost, one.histories[0].saved_as, one.languages[0]) for one in weighed]
    # Of those that are far behind, the common ones are the ones that somebody may have expected.
    far = sorted(
        [charset for cost, charset in ranked if cost >= reach][:_MOST_RANKED], key=prices.of_encoding
    )
    readings += (RankedReading(float("inf"), charset, "") for charset in far)
    return Evident(Choice(best, tuple(rivals)), tuple(readings), phrases)


def evident_misreading(
    data: bytes, leads: Sequence[Lead], prices: Prices
) -> tuple[list[bytes], Choice] | None:
    """For UTF-8 that was all read in a Western page: some lines that need nothing more, and the choice for those."""
    text = data.decode(errors="replace")
    if not (
        page := next((one for one in (WINDOWS_1252, LATIN1) if misreader_for(one).from_utf8(text)), None)
    ):
        return None
    history = History(misreadings=(Misreading(UTF8, page),))
    results = ((lead.data, undo_flawlessly(lead.data, history)) for lead in leads if lead.is_odd)
    lines = list(islice((line for line, result in results if result and is_ordinary(result)), _ENOUGH_LINES))
    if len(lines) < _ENOUGH_LINES:
        return None
    choice = Chooser(lines, [AS_IT_STANDS, history], prices).choose()
    return (lines, choice) if choice.best.histories == (history,) else None


def _is_close(best: Explanation, rival: Explanation, prices: Prices) -> bool:
    """A commoner encoding that differs in just one word may be right for all the rest."""
    if rival.cost - best.cost < _LEAD:
        return True
    is_commoner = prices.of(rival.histories[0]) < prices.of(best.histories[0])
    return is_commoner and sum(map(str.__ne__, best.texts, rival.texts, strict=False)) < _SEVERAL_WORDS


def _roughly_ranked(phrases: list[bytes], prices: Prices) -> list[tuple[float, Charset]]:
    totals = rough_readings([b" ".join(phrases)], np.array([np.inf], np.float32)).totals
    totals += list(map(prices.of_encoding, READINGS))
    return sorted(zip(totals.tolist(), READINGS, strict=True), key=lambda pair: pair[0])


def _in_keeping_with_labels(charsets: list[Charset], data: bytes, prices: Prices) -> list[Charset]:
    """Of a label for a standard and its vendor's extension, only the narrowest that reads all the data."""
    for label in prices.labelled:
        if label.name not in NARROWER or label.is_single_byte:
            charsets = [label, *charsets]
        elif is_flawless(undo(data, History(label))):
            charsets = [label, *(charset for charset in charsets if charset not in supersets(label))]
    return charsets


def _cheapest_for_each_text(charsets: list[Charset], phrases: list[bytes], prices: Prices) -> list[History]:
    joined, chosen = b"\n".join(phrases), dict[str, History]()
    for history in map(History, charsets):
        text = undo(joined, history)
        if text not in chosen or prices.of(history) < prices.of(chosen[text]):
            chosen[text] = history
    return list(chosen.values())


def _has_utf8(data: bytes, charset: Charset) -> bool:
    """Whether some word is better text that way. Legacy bytes are often valid UTF-8 by chance."""
    runs = {data[max(run.start() - 1, 0) : run.end() + 1]: run for run in valid_runs(data, in_bulk=True)}
    if any(len(run[0]) >= _BEYOND_CHANCE for run in runs.values()):
        return True
    tokens = (token_at(data, run.start()) for run in runs.values())
    valid = list(filter(is_valid, tokens))
    return any(
        lead > (_AS_UTF8 if is_latin(charset) or re.search(rb"[a-z]", token) else _AS_UTF8_AMID_OTHERS)
        for token, lead in zip(valid, leads_as_utf8(valid, charset) if valid else [], strict=True)
    )


def has_other_history(leads: Sequence[Lead], evident: Evident, prices: Prices) -> bool:
    """Whether some line that the evident history leaves odd may be in another encoding."""
    history = evident.choice.best.histories[0]
    samples = {words: lead for lead in leads if (words := _odd_words(lead, history))}
    if not samples or len(samples) > _MOST_LEADS or _has_utf8(b"\n".join(samples), history.saved_as):
        return bool(samples)
    if not (suspects := [samples[words] for words in _suspects_among(list(samples), history)]):
        return False
    choice = explain([*sample_of(suspects, _MOST_SUSPECTS), *evident.phrases], Scope(prices, (history,)))
    return choice.best.histories != (history,) or any(
        rival.cost - choice.best.cost < SURE_MARGIN for rival in choice.rivals
    )


def _suspects_among(samples: list[bytes], history: History) -> list[bytes]:
    """Those that are much better in another encoding, or are no text."""
    texts, others = undo(b"\n".join(samples), history).split("\n"), _other_readings(samples, history)
    costs = model().best_costs([*texts, *(text for _, text in others)]).tolist()
    bettered = {
        number
        for (number, other), cost in zip(others, costs[len(texts) :], strict=True)
        if costs[number] - cost > (_AS_LATIN if re.search("[a-z]{2}", other) else _AS_OTHER)
    }
    return [
        sample
        for number, (sample, text, cost) in enumerate(zip(samples, texts, costs, strict=False))
        if number in bettered
        or (history.saved_as.is_single_byte and _is_blotted(text))
        or (cost - allowance(text) > _BEYOND_GOOD and 2 * len(text.encode("ascii", "ignore")) < len(text))
    ]


def _odd_words(lead: Lead, history: History) -> bytes:
    tokens = (token for token in token_pattern(False).findall(lead.data) if not token.endswith(CUT_SHORT))
    return b" ".join(token for token in tokens if any(map(undo(token, history).__contains__, lead.signs)))


def _is_blotted(text: str) -> bool:
    return any(map(str.isalpha, text)) and any(shape_of(one).sign in _NO_PART_OF_A_WORD for one in text)


def _other_readings(samples: list[bytes], history: History) -> list[tuple[int, str]]:
    """The likeliest few for each sample, with its number."""
    joined = b"\n".join(samples)
    own = line_costs(undo(joined, history))
    costs = rough_readings([joined], own).line_costs.T
    readings = (
        (number, undo(samples[number], History(READINGS[other])))
        for number, likeliest in enumerate(np.argsort(costs)[:, :_OTHERS_TRIED].tolist())
        for other in likeliest
        if costs[number, other] < own[number] + _AS_LATIN
    )
    return [(number, text) for number, text in readings if is_flawless(text)]
