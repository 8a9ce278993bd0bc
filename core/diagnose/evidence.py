"""How much speaks for mojibake that has no shape of its own: legacy read as legacy, and worn UTF-8."""

import re
from collections.abc import Sequence

from mojiscope.charsets.table import UTF8
from mojiscope.diagnose.proof import C1_CONTROL, has_word
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import AS_IT_STANDS, History, Wear
from mojiscope.history.undo import is_flawless
from mojiscope.language.oddness import is_odd, stray_letters
lazy from mojiscope.diagnose.explanation import Explanation

Changes = Sequence[tuple[str, str]]  # distinct tokens, before and after

# So many words are more than chance. Some scripts have no spaces, so a long token counts as several.
_ENOUGH_WORDS, _WORD_LENGTH = 3, 10
# In a file of more lines than this, a stray letter or symbol is to be expected.
_SHORT_FILE = 8
_UTF8_START = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
# A capital that ends a small word or a number, or has the two spaces of a worn one-letter word.
_WORN_IN_PROSE = re.compile(r"[a-z0-9.,:;!?'][\xc2-\xc5](?: |\?|$)|\xc3  \S|[\xc3-\xc5]\?[a-z]|\xc5 [a-z]{2}")


def changes_of(before: Sequence[str], after: Sequence[str]) -> Changes:
    return [(old, new) for old, new in dict(zip(before, after, strict=True)).items() if old != new]


def is_only_wear(history: History, changes: Changes) -> bool:
    """Whether nothing is left of the supposed UTF-8 but single letters before a space or a question mark."""
    return history.wear is not Wear.NONE and bool(history.misreadings) and not _has_shape(history, changes)


def is_thin(history: History, best: Explanation, lines: int) -> bool:
    """Whether it rests on a word or two, in a file of so many lines that is otherwise fine."""
    changes = _weak_changes(history, best)
    if not changes or sum(1 + _changed_count(*change) // _WORD_LENGTH for change in changes) >= _ENOUGH_WORDS:
        return False
    if AS_IT_STANDS in best.token_histories:
        return True
    has_sound_words = any(old == new for old, new in zip(best.standing, best.texts, strict=True))
    is_slight = sum(_changed_count(*change) for change in changes) <= _ENOUGH_WORDS
    return lines > _SHORT_FILE and (has_sound_words or is_slight)


def is_faint(history: History, best: Explanation) -> bool:
    """Whether the text as it stands shows too little damage to warn of, if the plan is unsure too."""
    if not (changes := _weak_changes(history, best)):
        return False
    if history.original is UTF8:
        return not any(_WORN_IN_PROSE.search(old) for old, _ in changes)
    if sum(step.written_in is not UTF8 for step in history.misreadings) > 1:
        return True  # two legacy misreadings in a row make some words of any letters
    words = [(old, new) for old, new in changes if has_word(new) and not is_odd(new)]
    if any(is_odd(old) and _keeps_letters(old, new) for old, new in words):
        return False
    strays = stray_letters("".join(best.standing))
    healed = [(old, new) for old, new in words if is_odd(old) or strays & set(old) - set(new)]
    return sum(1 + _changed_count(*change) // _WORD_LENGTH for change in healed) < _ENOUGH_WORDS


def _weak_changes(history: History, best: Explanation) -> Changes:
    """Empty if anything but the language model shows that the text is damaged."""
    if history.saved_as is not UTF8 or not history.misreadings:
        return ()
    changes = _changes_by(history, best)
    if any(C1_CONTROL.search(old) or not is_flawless(old) for old, _ in changes):
        return ()
    if history.original is UTF8 and history.wear is Wear.NONE:
        return ()
    kin = (other for other in best.histories if other.misreadings[:1] == history.misreadings[:1])
    return () if any(_has_shape(other, _changes_by(other, best)) for other in kin) else changes


def _changes_by(history: History, best: Explanation) -> Changes:
    taken = [number for number, own in enumerate(best.token_histories) if own == history]
    return changes_of([best.standing[number] for number in taken], [best.texts[number] for number in taken])


def _has_shape(history: History, changes: Changes) -> bool:
    latest = history.misreadings[0]
    misreader = misreader_for(latest.read_as)
    return latest.written_in is UTF8 and any(
        _UTF8_START.search(misreader.lenient_bytes_of(old)) for old, _ in changes
    )


def _keeps_letters(old: str, new: str) -> bool:
    """Whether a change stands beside a letter that stays, and so was a blot in a word."""
    if len(old) != len(new):
        return False
    marks = (
        "!" if one != other else "=" if one.isalpha() else " " for one, other in zip(old, new, strict=True)
    )
    return bool(re.search("!=|=!", "".join(marks)))


def _changed_count(old: str, new: str) -> int:
    if len(old) == len(new):
        return sum(one != other for one, other in zip(old, new, strict=True))
    return sum(not character.isascii() for character in old)
