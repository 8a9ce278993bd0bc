"""The few lines of a file that tell most about its histories."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mojiscope.document.pages import spread
from mojiscope.history.pieces import LOST, Edit
from mojiscope.history.undo import CUT_SHORT, is_flawless
from mojiscope.language.oddness import odd_runs, odd_runs_and_strays
lazy from mojiscope.diagnose.good_text import excesses

_LONGEST_LINE = 160  # bytes
_THINNED_AT, _MOST_LEADS, _MOST_ORDINARY = 2000, 300, 40
# Where a line may be split, by what joins the parts again. No history adds or drops the first kind.
_SEPARATORS = {",": '[\t",;:<=>]', " ": " "}
_BOUNDS = '\r\n\t ",;:<=>'  # a part may end at any of these
_ASCII = bytes(range(0x80))
# Misread UTF-8 that lacks a byte so far. A space after it may be that byte.
_UNFINISHED = re.compile(
    rb"\xc3(?:[\x82-\x9f]|[\xa0-\xaf]%s?|[\xb0-\xb4]%s{0,2})\Z" % ((rb"(?:[\xc2-\xe2][\x80-\xbf]+)",) * 2)
)
_FAULTS = re.compile("[\ud800-\udfff]+")


class Lead(NamedTuple):
    data: bytes  # a line, or the telling part of a long one
    text: str  # as it has been mended so far
    is_odd: bool
    signs: frozenset[str] = frozenset()  # the characters that make it so


class Result(NamedTuple):
    """What some lines become."""

    gist: str  # at least what is beyond ASCII, with its neighbours
    text: Callable[[], str]  # all of it
    edits: list[Edit] | None  # None if the file's one history explains them


class Leads:
    """Collects lines that are odd in a way not seen before, and some ordinary ones to set them against."""

    def __init__(self, *, wants_ordinary: bool) -> None:
        self.found: list[Lead] = []
        self._seen: set[str] = set()
        self._room = _MOST_ORDINARY if wants_ordinary else 0

    def look_at(self, data: bytes, result: Result, *, is_aligned: bool) -> None:
        """Unless `is_aligned`, the data may start inside a character of some encoding not yet thought of."""
        spots, strays = self._new_signs(result.gist)
        losses = {data[edit.start : edit.end] for edit in result.edits or () if LOST in edit.text}
        if not (spots or losses or self._room):
            return
        if (text := result.text()) is not result.gist:
            spots = self._new_signs(text)[0]
        lines, text = data.replace(b"\r", b"\n").split(b"\n"), text.replace("\r", "\n")
        texts, by_line = text.split("\n"), _by_line(spots, text)
        start = 0 if is_aligned or is_flawless(texts[0]) else 1
        numbers = range(start, min(len(lines), len(texts)))
        for number in numbers if losses or self._room else filter(numbers.__contains__, by_line):
            signs = by_line.get(number, set()) - self._seen
            if (signs or losses or self._room) and not lines[number].isascii():
                for part, mended in _parts(lines[number], texts[number]):
                    self._consider(
                        part,
                        mended,
                        signs,
                        strays,
                        part is lines[number],
                        any(map(part.__contains__, losses)),
                    )
        self.found = self.thinned(self.found)

    def _new_signs(self, text: str) -> tuple[list[tuple[int, str]], set[str]]:
        """Each with its place; and all the stray letters."""
        runs, strays = odd_runs_and_strays(text)
        spots = [spot for spot in _signs(text, runs) if spot[1] not in self._seen]
        spots += ((find(one), one) for one in strays - self._seen for find in (text.find, text.rfind))
        return sorted(spots), strays

    def _consider(
        self, part: bytes, result: str, signs: set[str], strays: set[str], is_whole_line: bool, is_lossy: bool
    ) -> None:
        own = {sign for sign in signs if sign in result and sign not in self._seen}
        if own and not is_whole_line:
            own &= strays.union(sign for _, sign in _signs(result, odd_runs(result)))
        if own or is_lossy:
            self._seen |= own
            self.found.append(Lead(_cut_short(part), result[:_LONGEST_LINE], True, frozenset(own)))
        elif self._room:
            self._room -= 1
            self.found.append(Lead(_cut_short(part), result[:_LONGEST_LINE], False))

    @staticmethod
    def thinned(leads: list[Lead]) -> list[Lead]:
        if len(leads) <= _THINNED_AT:
            return leads
        odd = [lead for lead in leads if lead.is_odd]
        ordinary = [lead for lead in leads if not lead.is_odd]
        return _telling(odd, _MOST_LEADS) + _spread_over(ordinary, _MOST_ORDINARY)


def _signs(text: str, runs: Iterable[re.Match[str]]) -> Iterator[tuple[int, str]]:
    """The odd runs and the faults, each with its place."""
    yield from ((run.start(), run[0][:_LONGEST_LINE]) for run in runs)
    for fault in () if is_flawless(text) else _FAULTS.finditer(text):
        yield fault.start(), text[max(fault.start() - 1, 0) : fault.end() + 1].strip(_BOUNDS)[:_LONGEST_LINE]


def _by_line(spots: list[tuple[int, str]], text: str) -> dict[int, set[str]]:
    signs: dict[int, set[str]] = {}
    number = done = 0
    for place, sign in spots:
        number, done = number + text.count("\n", done, place), place
        signs.setdefault(number, set()).add(sign)
    return signs


def _parts(line: bytes, text: str, joints: str = ", ") -> Iterator[tuple[bytes, str]]:
    """A long line in pieces, each with what it became, as far as the two can be lined up."""
    if len(line) <= _LONGEST_LINE or not joints:
        yield line, text
        return
    joint, separator = joints[0], _SEPARATORS[joints[0]]
    fields, results = re.split(separator.encode(), line), re.split(separator, text)
    if len(fields) != len(results):
        yield from _parts(line, text, joints[1:])
        return
    first = size = 0
    for after, field in enumerate(fields, 1):
        size += len(field) + 1
        may_end = joint != " " or not _UNFINISHED.search(field[-8:])
        if after == len(fields) or (may_end and size + len(fields[after]) > _LONGEST_LINE):
            part = joint.encode().join(fields[first:after])
            if not part.isascii():
                yield from _parts(part, joint.join(results[first:after]), joints[1:])
            first, size = after, 0


def _cut_short(part: bytes) -> bytes:
    """At a space if there is one, else between two characters of UTF-8."""
    first = len(part) - len(part.lstrip(_ASCII))
    start = max(first - _LONGEST_LINE // 2, 0)
    end = start + 2 * _LONGEST_LINE
    if end >= len(part):
        return part[start:]
    space = part.rfind(b" ", first + 2, end)
    end = space if space > 0 else len(part[: end + 1].rstrip(bytes(range(0x80, 0xC0)))) - 1
    kept = part[start : max(end, first + _LONGEST_LINE // 8)]
    return kept if space > 0 and not _UNFINISHED.search(kept) else kept + CUT_SHORT


def _spread_over(leads: Sequence[Lead], most: int) -> list[Lead]:
    return [leads[number] for number in spread(len(leads), max(most, 2))][:most]


def _odd_words(lead: Lead) -> str:
    words = [word for word in lead.text.split() if any(map(word.__contains__, lead.signs))]
    return " ".join(words) or lead.text


def _telling(leads: list[Lead], most: int) -> list[Lead]:
    """The worst with a new byte, since two encodings may differ in just one. Then the worst, then any."""
    if len(leads) <= most:
        return leads
    scored = zip(excesses(list(map(_odd_words, leads))), leads, strict=True)
    ranked = [lead for _, lead in sorted(scored, key=lambda pair: (pair[0], pair[1].data), reverse=True)]
    chosen, seen = dict[Lead, None](), set(_ASCII)
    for lead in ranked:
        if len(chosen) < most // 2 and not seen.issuperset(lead.data):
            chosen[lead] = None
            seen.update(lead.data)
    for lead in ranked:
        if len(chosen) < most * 3 // 4:
            chosen[lead] = None
    rest = [lead for lead in leads if lead not in chosen]
    return [*chosen, *_spread_over(rest, most - len(chosen))]


def sample_of(leads: list[Lead], most: int) -> list[bytes]:
    leads = list({lead.data: lead for lead in leads}.values())
    ordinary = [lead for lead in leads if not lead.is_odd]
    odd = _telling([lead for lead in leads if lead.is_odd], most - min(len(ordinary), most // 4))
    return [lead.data for lead in odd + _spread_over(ordinary, most - len(odd))]
