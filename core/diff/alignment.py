"""Two documents walked side by side, in constant memory, for as long as their lines can be paired."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from mojiscope.diff.characters import Mismatch, Way, mismatches
from mojiscope.diff.lines import Lines
from mojiscope.document.pages import Document
from mojiscope.unicode.normalization import normalize

# How many lines ahead a place is sought at which the two agree again.
REACH = 2000
# And how many, for a passage that was only added or only removed.
FAR_REACH = 100_000
_GLANCE = 8
# A line this long does not match another by chance.
_TELLING = 12
_MOST_LISTED = {Way.CHARACTERS: 2000, Way.NORMAL_FORM: 500, Way.LINE_END: 1}
_LONGEST_KEPT, _LONGEST_HUNK = 80, 4000  # characters
_LEAST_LIKENESS = 0.6


class Side(NamedTuple):
    start: int
    end: int
    text: str  # its first characters, with a surrogate for each invalid sequence


class Difference(NamedTuple):
    way: Way
    left: Side
    right: Side


@dataclass
class Comparison:
    listed: list[Difference] = field(default_factory=list)
    counts: Counter[Way] = field(default_factory=Counter)
    line_ends: Counter[tuple[str, str]] = field(default_factory=Counter)  # those that differ
    fraction: float = 0.0
    is_finished: bool = False
    stopped_at: tuple[int, int] | None = None  # the offsets from which nothing could be paired


@lru_cache(maxsize=4 * REACH)
def _skeleton(line: str) -> str:
    """What stays of a line through the kinds of damage that are being looked for."""
    letters = re.sub(r"\W+", "", normalize("nfc", line))
    in_ascii = letters.encode("ascii", "ignore").decode()
    return in_ascii if 2 * len(in_ascii) >= len(letters) else letters


def _anchor(left: list[str], right: list[str]) -> tuple[int, int] | None:
    """The fewest lines to pass on each side, so that the two go on alike."""
    ours, theirs = [*map(_skeleton, left)], [*map(_skeleton, right)]
    firsts: dict[str | tuple[str, ...], int] = {}
    for there in reversed(range(len(theirs))):
        firsts[theirs[there]] = firsts[tuple(theirs[there : there + 2])] = there
    found = []
    for here, line in enumerate(ours):
        pair = tuple(ours[here : here + 2])
        if (there := firsts.get(line if len(line) >= _TELLING else pair, -1)) >= 0 and any(pair):
            found.append((here + there, here, there))
        if line and theirs[here : here + 1] == [line]:
            found.append((2 * here, here, here))
    return min(found)[1:] if found else None


def _near_anchor(left: list[str], right: list[str]) -> tuple[int, int] | None:
    # Among lines that are all alike, one that was changed must not pass for one that was added.
    following = [[*map(_skeleton, lines[1:_GLANCE])] for lines in (left, right)]
    if following[0] == following[1]:
        return 1, 1
    return _anchor(left[:_GLANCE], right[:_GLANCE]) or _anchor(left, right)


def _lines_before(wanted: list[str], lines: list[str]) -> int:
    """0 if they are not there."""
    contents, sought = ([line.rstrip("\r\n") for line in some] for some in (lines, wanted))
    places = (number for number, line in enumerate(contents) if line == sought[0])
    return (
        next((number for number in places if contents[number : number + 2] == sought), 0)
        if any(sought)
        else 0
    )


def _are_similar(left: list[str], right: list[str]) -> bool:
    return (
        SequenceMatcher(None, "".join(left)[:400], "".join(right)[:400], autojunk=False).ratio()
        >= _LEAST_LIKENESS
    )


class Aligner:
    def __init__(self, left: Document, right: Document) -> None:
        self._left, self._right = Lines(left), Lines(right)
        self.comparison = Comparison()

    def steps(self) -> Iterator[Comparison]:
        """The one comparison, each time that it has come a little further."""
        comparison, size = self.comparison, max(self._left.document.size, 1)
        while self._step():
            comparison.fraction = self._left.read_so_far / size
            yield comparison
        comparison.fraction, comparison.is_finished = 1.0, True
        yield comparison

    def _step(self) -> bool:
        left, right = self._left.ahead(REACH), self._right.ahead(REACH)
        if not (left and right):
            self._note_the_rest(left, right)
            return False
        if left == right:
            self._skip(len(left), len(right))
        elif paired := self._paired(left, right):
            self._pair(left[:paired], right[:paired])
        elif self._cut_alike(left[0], right[0]):
            pass
        elif anchor := _near_anchor(left, right) or self._far_anchor(left, right):
            self._hunk(self._left.ahead(anchor[0]), self._right.ahead(anchor[1]))
        elif _are_similar(left[:_GLANCE], right[:_GLANCE]):
            count = min(len(left), len(right), REACH // 2)
            self._pair(left[:count], right[:count])
        elif max(len(left), len(right)) < REACH:
            self._hunk(left, right)
        else:
            here, there = (lines.offset_of(lines.position) for lines in (self._left, self._right))
            self.comparison.stopped_at = here, there
            return False
        return True

    def _cut_alike(self, left: str, right: str) -> bool:
        """Where one line was long enough to come in parts and the other was not, the other is cut too."""
        is_whole = [line.endswith(("\r", "\n")) for line in (left, right)]
        return is_whole[0] != is_whole[1] and (self._left if is_whole[0] else self._right).cut_next()

    def _far_anchor(self, left: list[str], right: list[str]) -> tuple[int, int] | None:
        """Past a long passage that only one file has."""
        if len(left) == REACH and (count := _lines_before(right[:2], self._left.ahead(FAR_REACH))):
            return count, 0
        if len(right) == REACH and (count := _lines_before(left[:2], self._right.ahead(FAR_REACH))):
            return 0, count
        return None

    def _paired(self, left: list[str], right: list[str]) -> int:
        count = 0
        for one, other in zip(left, right, strict=False):
            if one.rstrip("\r\n") != other.rstrip("\r\n") and _skeleton(one) != _skeleton(other):
                break
            count += 1
        return count

    def _pair(self, left: list[str], right: list[str]) -> None:
        comparison, done = self.comparison, 0
        for number in (number for number, one in enumerate(left) if one != right[number]):
            one, other = left[number], right[number]
            content = one.rstrip("\r\n")
            ends = one[len(content) :], other[len(content) :]
            # Most often only the line end differs, and in a way that is known by now.
            if comparison.line_ends[ends] >= _MOST_LISTED[Way.LINE_END] and other.startswith(content):
                comparison.line_ends[ends] += 1
                comparison.counts[Way.LINE_END] += 1
            else:
                self._skip(number - done, number - done)
                done = number
                self._compare(one, other)
        self._skip(len(left) - done, len(right) - done)

    def _hunk(self, left: list[str], right: list[str]) -> None:
        if len(left) == len(right) and all(line.endswith(("\r", "\n")) for line in left[:-1]):
            self._pair(left, right)
            return
        ours, theirs = "".join(left), "".join(right)
        if left and right and len(ours) + len(theirs) <= _LONGEST_HUNK:
            self._compare(ours, theirs)
        else:
            self._note(Mismatch(Way.CHARACTERS, range(len(ours)), range(len(theirs))), ours, theirs)
        self._skip(len(left), len(right))

    def _compare(self, left: str, right: str) -> None:
        for mismatch in mismatches(left, right):
            self._note(mismatch, left, right)

    def _note(self, mismatch: Mismatch, left: str, right: str) -> None:
        """The texts start where each side now stands."""
        comparison, (way, ours, theirs) = self.comparison, mismatch
        comparison.counts[way] += 1
        count = comparison.counts[way]
        if way is Way.LINE_END:
            ends = left[ours.start : ours.stop], right[theirs.start : theirs.stop]
            comparison.line_ends[ends] += 1
            count = comparison.line_ends[ends]
        if count <= _MOST_LISTED[way]:
            sides = self._side(self._left, left, ours), self._side(self._right, right, theirs)
            comparison.listed.append(Difference(way, *sides))

    def _note_the_rest(self, left: list[str], right: list[str]) -> None:
        """One file has ended."""
        if left or right:
            sides = (
                self._side(lines, "".join(rest), range(_LONGEST_KEPT))._replace(end=lines.document.size)
                for lines, rest in ((self._left, left[:_GLANCE]), (self._right, right[:_GLANCE]))
            )
            self.comparison.counts[Way.CHARACTERS] += 1
            self.comparison.listed.append(Difference(Way.CHARACTERS, *sides))

    def _side(self, lines: Lines, text: str, part: range) -> Side:
        start, end = (lines.offset_of(lines.position + place) for place in (part.start, part.stop))
        return Side(start, end, text[part.start : part.stop][:_LONGEST_KEPT])

    def _skip(self, left: int, right: int) -> None:
        self._left.skip(left)
        self._right.skip(right)
