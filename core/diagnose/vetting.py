"""Which histories of a set have not earned their place in it."""

import re
from collections import Counter
from math import log

from mojiscope.charsets.table import UTF8
from mojiscope.diagnose.evidence import Changes, changes_of, is_only_wear
from mojiscope.diagnose.fits import Fits, Members
from mojiscope.diagnose.proof import gives_language, has_word
from mojiscope.history.model import AS_IT_STANDS
from mojiscope.history.undo import is_flawless
from mojiscope.unicode.vector import np

# Only this share of that, to show that valid text is mojibake where its shape does not.
_KNOWN_LANGUAGE = 0.8
# One character of the scripts from Armenian to N'Ko. In a Western page, that is a capital or ß before punctuation.
_LONE_EASTERN = re.compile("(?<![\u0530-\u07ff])[\u0530-\u07ff](?![\u0530-\u07ff])")


def unproven(fits: Fits, members: Members) -> list[Members]:
    """To be better than before is no proof: a history must also make up for how far its result is from good."""
    fit, excesses = fits.fit(members), fits.excesses(members, _KNOWN_LANGUAGE)
    counts = Counter(fit.token_histories.tolist())
    legacy = [number for number, _ in counts.most_common() if fits.histories[number].saved_as is not UTF8]

    def is_unproven(number: int) -> bool:
        history = fits.histories[number]
        if history == AS_IT_STANDS and legacy and counts[legacy[0]] > counts[number] > 0:
            return _only_takes_faults(fits, number, legacy[0], members)
        if not (history.is_mojibake or number in legacy[1:]):
            return False
        saving = fits.cost(members - {number} or frozenset({0})) - fits.cost(members)
        # Among many sound words, one that is merely mistyped will fit some other encoding.
        by_chance = 0 if history.original is UTF8 else 2 * log(counts.total() / max(counts[number], 1))
        if not history.is_mojibake:
            return not _improves_on(fits, legacy[0], number, members, saving > 2 * by_chance)
        return saving < max(excesses.get(number, 0), by_chance) or not _is_proven(fits, members, number)

    # A legacy encoding is barred only from being the second beside this first one.
    return [
        frozenset({number} if fits.histories[number].is_mojibake else {number, legacy[0]})
        for number in filter(is_unproven, members)
    ]


def _only_takes_faults(fits: Fits, number: int, main: int, members: Members) -> bool:
    """Calling rare characters bad bytes can be cheaper than reading them, and would destroy them."""
    is_taken = fits.fit(members).token_histories == number
    own, others = (np.count_nonzero(fits.weighing.penalties[is_taken, each]) for each in (number, main))
    return bool(not others and 2 * own > np.count_nonzero(is_taken))


def _improves_on(fits: Fits, main: int, number: int, members: Members, saves_much: bool) -> bool:
    """Whether a second legacy encoding gives words where the first does not. Smileys and cries are none."""
    is_taken = fits.fit(members).token_histories == number
    before, after = fits.texts_under(main, is_taken), fits.texts_under(number, is_taken)
    if not all(map(is_flawless, before)):
        return any(map(has_word, after))
    is_latin = any(re.search("[a-z]{2}", text) for text in after)
    return (saves_much or is_latin) and gives_language(before, after, 0, 0)


def _lists_letters(tokens: list[str], changes: Changes) -> bool:
    """Whether the changes are to single letters among others, as in an alphabet or a keymap."""
    capitals = {word for token in tokens for word in re.findall(r"\w+", token) if len(word) == 1}
    if sum(word.isupper() and not word.isascii() for word in capitals) < 2:
        return False
    return not any(re.search(r"\w[^\0-\x7f] ", old) for old, _ in changes)


def _strands_characters(old: str, new: str) -> bool:
    """Whether all that it makes is lone characters of another script, in a word of Latin letters."""
    has_one_by_latin = any(re.search("[A-Za-z]", word) and _LONE_EASTERN.search(word) for word in new.split())
    return has_one_by_latin and set(_LONE_EASTERN.sub("", new)) <= set(old)


def _is_proven(fits: Fits, members: Members, number: int) -> bool:
    """By the shape of UTF-8, or else by words. The first history is the one that changes nothing."""
    is_taken = fits.fit(members).token_histories == number
    before, after = fits.texts_under(0, is_taken), fits.texts_under(number, is_taken)
    steps, changes = fits.histories[number].misreadings, changes_of(before, after)
    if is_only_wear(fits.histories[number], changes) and _lists_letters(fits.standing, changes):
        return False
    if changes and all(_strands_characters(old, new) for old, new in changes):
        return False
    # Any one wide character is two bytes that may be UTF-8, but it takes several to make another.
    has_shape = (
        all(step.read_as.is_single_byte for step in steps) or max("".join(after), default="") >= "\u0800"
    )
    if has_shape and all(step.written_in is UTF8 for step in steps):
        is_whole = fits.weighing.penalties[is_taken, number] == 0
        # One pair of bytes amid others that fit no better is what chance gives.
        if is_whole.any() or any(len(old) - len(new) != 1 for old, new in zip(before, after, strict=True)):
            return True
    return gives_language(before, after, fits.own_prices[number], fits.prices.lone_word)
