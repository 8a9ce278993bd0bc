"""What undoing a history changes, at the smallest spans that can be told apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS, is_mark
from mojiscope.charsets.table import UTF8, Charset
from mojiscope.codes import Cause, Code, EditCause
from mojiscope.history.model import AS_IT_STANDS, History, Wear
from mojiscope.history.pieces import LOST, Edit
from mojiscope.history.undo import LEFTOVER, is_flawless, undo
from mojiscope.language.oddness import is_odd
lazy from mojiscope.unicode.vector import count_high_runs

_LONGEST_CACHED = 64


class _Change(NamedTuple):
    start: int
    end: int
    text: str  # with LOST, alone, for each character that is gone
    leaves_garbage: bool = False


def cause_of(history: History) -> EditCause:
    return Code.MOJIBAKE if history.is_mojibake else Cause.FALLBACK


def edits_in(data: bytes, offset: int, history: History, margin: float) -> list[Edit]:
    if history == AS_IT_STANDS:
        return []
    cause, edits = cause_of(history), []
    for run in _run_pattern(history).finditer(data):
        at = offset + run.start()
        for start, end, text, leaves_garbage in _changes_of(run[0], history):
            edits.append(
                Edit(at + start, at + end, text, cause, False, history, 0.0 if leaves_garbage else margin)
            )
    return edits


def edit_count(data: bytes, history: History) -> int:
    """Of bytes that the history explains in full."""
    if history.is_self_evident and history.saved_as is UTF8:
        return count_high_runs(data)
    runs = _run_pattern(history).findall(data)
    if history.is_self_evident:
        return len(runs)
    return sum(count * len(_changes_of(run, history)) for run, count in Counter(runs).items())


def _changes_of(run: bytes, history: History) -> list[_Change]:
    return (_cached_changes if len(run) <= _LONGEST_CACHED else _changes)(run, history)


@lru_cache(maxsize=64)
def _run_pattern(history: History) -> re.Pattern[bytes]:
    """The least that can be undone by itself: non-ASCII bytes, with any ASCII that may be part of their characters."""
    if history.wear is not Wear.NONE:
        return re.compile(rb"(?:\??[\x80-\xff]++(?:[ ?]{1,3}[!-~]{0,5})?)++")
    encodings = [history.saved_as, *(step.written_in for step in history.misreadings)]
    if all(charset is UTF8 or charset.is_single_byte for charset in encodings):
        return re.compile(rb"[\x80-\xff]+")
    return re.compile(rb"(?:[\x80-\xff]++[0-~]?)++")


def _changes(run: bytes, history: History) -> list[_Change]:
    undone = undo(run, history)
    if not history.is_mojibake and not is_flawless(undone):
        return list(_around_faults(run, undone, history.saved_as))
    if history.is_self_evident and _is_all_changed(run, undone, history):
        return [_Change(0, len(run), undone)]
    decoder = decoder_for(history.saved_as)
    before, after = decoder.decode(run), re.sub(f"{LOST}.", LOST, undone.replace(LEFTOVER, ""))
    if history.saved_as is not UTF8:
        lead, tail = 0, int(before[-1].isascii() and before[-1] == after[-1])
    elif before == after:
        return []
    else:
        # What is the same at either end is no part of the change, unless it is all that is left, as of a misread ©.
        lead = shared_start(before, after[:-1])
        tail = shared_start(before[lead + 1 :][::-1], after[lead + 1 :][::-1])
        # A misread ¡ ends in ¡ too, but the letter before that means nothing without it.
        while tail and is_flawless(undone) and not is_flawless(undo(before[:-tail].encode(), history)):
            tail -= 1
    start, end = decoder.locator(run, before)(lead, len(before) - tail)
    text = re.sub(MARKS, LOST, after[lead : len(after) - tail])
    return [_Change(start, end, text, LEFTOVER in undone and is_odd(after))]


def _is_all_changed(run: bytes, undone: str, history: History) -> bool:
    if history.saved_as is not UTF8 or not (undone and is_flawless(undone)):
        return False
    return not (run.startswith(undone[0].encode()) or run.endswith(undone[-1].encode()))


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (at for at, (left, right) in enumerate(zip(one, other, strict=False)) if left != right)
    return next(differences, min(len(one), len(other)))


_cached_changes = lru_cache(maxsize=1 << 12)(_changes)


def _around_faults(run: bytes, marked: str, charset: Charset) -> Iterator[_Change]:
    """Each fault is a change of its own, so that a loss is listed at its very bytes."""
    start, text = 0, ""
    for at, end, unit in decoder_for(charset).units(run, marked):
        if not is_mark(unit):
            text += unit
            continue
        if text:
            yield _Change(start, at, text)
        yield _Change(at, end, LOST)
        start, text = end, ""
    if text:
        yield _Change(start, len(run), text)
