"""Where two short texts differ, and in what way."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import accumulate, groupby
from typing import NamedTuple

import regex

from mojiscope.history.spans import shared_start
from mojiscope.unicode.normalization import normalize

# A line end, or a character with its marks.
_CLUSTER = regex.compile(r"\r\n|[\r\n]|.[\p{M}\u1160-\u11ff]*", regex.DOTALL)
# Texts that differ over more than this, or have less than this share in common, are one difference.
_MOST_MATCHED, _LEAST_LIKENESS = 400, 0.5
# Where this share is alike place for place, nothing was added or removed.
_IN_STEP = 0.8


class Way(StrEnum):
    CHARACTERS = "characters"
    NORMAL_FORM = "normal form"
    LINE_END = "line end"


class Mismatch(NamedTuple):
    way: Way
    left: range  # of characters
    right: range


def _meaning(cluster: str) -> str:
    return "\n" if cluster[0] in "\r\n" else normalize("nfc", cluster)


def mismatches(left: str, right: str) -> Iterator[Mismatch]:
    clusters = _CLUSTER.findall(left), _CLUSTER.findall(right)
    ours, theirs = ([0, *accumulate(map(len, side))] for side in clusters)
    meanings = [list(map(_meaning, side)) for side in clusters]
    for is_alike, first, after, their_first, their_after in _runs(*meanings):
        if not is_alike:
            yield Mismatch(
                Way.CHARACTERS,
                range(ours[first], ours[after]),
                range(theirs[their_first], theirs[their_after]),
            )
            continue
        for one, other in zip(range(first, after), range(their_first, their_after), strict=True):
            if clusters[0][one] != clusters[1][other]:
                way = Way.LINE_END if meanings[0][one] == "\n" else Way.NORMAL_FORM
                yield Mismatch(way, range(*ours[one : one + 2]), range(*theirs[other : other + 2]))


def _runs(left: list[str], right: list[str]) -> Iterator[tuple[bool, int, int, int, int]]:
    """Stretches that are alike or not, each with its bounds on either side."""
    head = shared_start(left, right)
    tail = shared_start(left[head:][::-1], right[head:][::-1])
    end, their_end = len(left) - tail, len(right) - tail
    yield True, 0, head, 0, head
    longer = max(end, their_end) - head
    alike = [left[place] == right[place] for place in range(head, end)] if end == their_end else []
    if sum(alike) > _IN_STEP * longer:
        start = head
        for is_alike, run in groupby(alike):
            stop = start + len(list(run))
            yield is_alike, start, stop, start, stop
            start = stop
    elif 2 < longer <= _MOST_MATCHED and (opcodes := _opcodes(left[head:end], right[head:their_end])):
        for tag, *bounds in opcodes:
            yield tag == "equal", head + bounds[0], head + bounds[1], head + bounds[2], head + bounds[3]
    elif longer:
        yield False, head, end, head, their_end
    yield True, end, len(left), their_end, len(right)


def _opcodes(left: list[str], right: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    return matcher.get_opcodes() if matcher.ratio() >= _LEAST_LIKENESS else []
