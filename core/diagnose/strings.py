"""Mojibake in a string. Most strings are plainly right or plainly misread UTF-8, and need no planner."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from mojiscope.charsets.table import CHARSETS, Charset, Family
from mojiscope.diagnose.prices import Prices, misreading_rarity, rarity
from mojiscope.diagnose.western import SIGN, WINDOWS, from_western
from mojiscope.history.misreaders import Misreader, misreader_for
from mojiscope.history.model import History, Misreading
from mojiscope.language.oddness import is_odd, stray_letters
from mojiscope.language.outlines import has_plain_outline, looks_right
lazy from mojiscope.diagnose.planned_strings import as_planned
lazy from mojiscope.language.model import model

_SEVERAL = 3  # characters of UTF-8, which chance does not give
_USUAL_MISREADING, _USUAL_ORIGINAL = 5.0, 4.0  # nats
_LAST_LATIN = "\u024f"
# A Western page makes these of the letters of its neighbours.
_SELDOM_WESTERN = re.compile("[ðþýøõœûòÐÞÝ]")
# One legacy encoding read as another gives none of these scripts, unless it gives the signs of garbage too.
_OTHER_SCRIPT = re.compile("[\u0530-\u1cff\u3000-\ud7ff\uff00-\uff60]")
_GARBAGE = re.compile("[\x80-\x9f\ue000-\uf8ff\uff61-\uff9f]")
# Units and initials mix their cases, and are too short to prove anything.
_ABBREVIATION = re.compile(r"[ -@]*[^\W\d]{0,3}[ -@]*")
_LONGEST_CACHED, _MOST_TRIED = 1000, 100  # characters


def without_mojibake(text: str) -> str:
    """What has lost a part, or could be read another way, stays as it is."""
    undone = text
    while SIGN.search(undone) and (inner := from_western(undone)):
        if inner is undone:
            return undone
        undone = inner
    if looks_right(undone) and not (_SELDOM_WESTERN.search(undone) and _has_western_strays(undone)):
        return undone
    return (_remembered if len(text) <= _LONGEST_CACHED else _on_a_closer_look)(text, undone)


def _has_western_strays(text: str) -> bool:
    return bool(WINDOWS.bytes_of(text) and stray_letters(text))


def _on_a_closer_look(text: str, undone: str) -> str:
    # A lone surrogate is no part of any mojibake, and has no bytes to be weighed by.
    if len(parts := re.split("([\ud800-\udfff]+)", undone)) > 1:
        parts[::2] = map(without_mojibake, parts[::2])
        return "".join(parts)
    # Latin letters that stand oddly may have come through a page much like a Western one.
    is_in_doubt = undone is not text and max(undone) <= _LAST_LATIN and not has_plain_outline(undone)
    readings = {one for one in _as_utf8(undone) if _high_count(one) >= _SEVERAL and looks_right(one)}
    if len(readings) == 1 and is_odd(undone):
        return readings.pop()
    if not (is_in_doubt or _may_be_misread(undone)):
        return undone
    return as_planned(text if is_in_doubt or WINDOWS.bytes_of(undone) else undone)


_remembered = lru_cache(maxsize=1 << 12)(_on_a_closer_look)


def _high_count(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


@cache
def _usual_misreaders() -> list[Misreader]:
    usual = (page for page in CHARSETS.values() if misreading_rarity(page) < _USUAL_MISREADING)
    return list(map(misreader_for, sorted(usual, key=misreading_rarity)))


@lru_cache(maxsize=1 << 10)
def _misreaders_with(character: str) -> list[Misreader]:
    return [misreader for misreader in _usual_misreaders() if misreader.bytes_of(character)]


def _misreaders_for(text: str) -> list[Misreader]:
    """Those that may have all of it. East Asian characters are too many to be asked about one by one."""
    return _misreaders_with(min(max(text), "一")) if max(text) < "\ue000" else _usual_misreaders()


def _as_utf8(text: str) -> Iterator[str]:
    """What it was, for each page that could have made all of it out of UTF-8."""
    for misreader in _misreaders_for(text):
        # Any one wide character is two bytes that may be UTF-8.
        if (undone := misreader.from_utf8(text)) and (
            misreader.charset.is_single_byte or max(undone) > "\u07ff"
        ):
            yield undone


def _may_be_misread(text: str) -> bool:
    if _GARBAGE.search(text) or SIGN.search(text):
        return True
    if _OTHER_SCRIPT.search(text):
        return any(any(_as_utf8(run)) and is_odd(run) for run in re.findall("[^\0-\x7f]{2,}", text))
    strays = stray_letters(text)
    words = " ".join(word for word in text.split() if is_odd(word) or not strays.isdisjoint(word))
    return len(words) > _MOST_TRIED or (not _ABBREVIATION.fullmatch(words) and _has_better_reading(words))


@lru_cache(maxsize=1 << 10)
def _has_better_reading(words: str) -> bool:
    """Whether some everyday mishap would explain them well enough to be worth weighing."""
    histories = {text: history for history, text in reversed(list(_readings(words))) if text != words}
    texts = [text for text in histories if "\ufffd" not in text and not _GARBAGE.search(text)]
    if not texts:
        return False
    own, *others = model().best_costs([words, *texts]).tolist()
    return any(own - cost > Prices().of(histories[text]) for text, cost in zip(texts, others, strict=True))


def _readings(text: str) -> Iterator[tuple[History, str]]:
    """The likelier first."""
    seen = set[bytes]()
    for page in _misreaders_for(text):
        if page.charset.is_single_byte and (data := page.bytes_of(text)) and data not in seen:
            seen.add(data)
            for original in _usual_originals():
                history = History(misreadings=(Misreading(original, page.charset),))
                yield history, data.decode(original.codec, "replace")


@cache
def _usual_originals() -> list[Charset]:
    usual = (charset for charset in CHARSETS.values() if rarity(charset) <= _USUAL_ORIGINAL)
    families = (Family.UTF8, Family.SINGLE_BYTE, Family.MULTI_BYTE)
    return sorted((charset for charset in usual if charset.family in families), key=rarity)
