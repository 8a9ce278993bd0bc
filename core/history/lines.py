"""Giving each line of some bytes one of a file's histories."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import exp, log
from typing import NamedTuple

from mojiscope.charsets.decoders import is_latin
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code
from mojiscope.history.chance import BEYOND_CHANCE
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.pieces import DOUBTFUL, Edit
from mojiscope.history.repair import Repair
from mojiscope.history.signs import Signs
from mojiscope.history.spans import edit_count, edits_in
from mojiscope.history.undo import undo_flawlessly
from mojiscope.language.oddness import is_odd
lazy from mojiscope.history.weighing import Weighing

_LINE = re.compile(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[\x80-\xff][^\r\n]*")
_REST_OF_LINE = re.compile(rb"[^\r\n]*")
# So many characters of UTF-8 in a line, and nothing else beyond ASCII, are no chance.
_SEVERAL = 2
# What a line pays for staying as it is, in a file whose other lines never do.
_UNEXPECTED_LINE = 6.0
# The share of legacy lines that owe nothing to their neighbours, and the lead that lets a line speak for its own.
_BY_CHANCE, _CLEAR = 0.15, 8.0


class SparseEdits(NamedTuple):
    edits: list[Edit]  # one may stand for all of a line's
    change_count: int  # at their smallest


class LineMender:
    def __init__(self, repair: Repair) -> None:
        self._repair, self.histories = repair, repair.histories

    def edits(self, data: bytes) -> list[Edit]:
        """In order. A doubtful token that is left as it stands has an edit too, which changes nothing."""
        if data.isascii() or self.histories == (AS_IT_STANDS,):
            return []
        lines = self._touched_lines(data)
        return self._edits_of(_LINE.finditer(data) if lines is None else lines, have_signs=lines is not None)

    def sparse_edits(self, data: bytes, longest: int) -> SparseEdits | None:
        """None if the data is not valid UTF-8, or if a longer line than this may have any."""
        lines = self._touched_lines(data)
        if lines is None or any(line.end() - line.start() > longest for line in lines):
            return None
        whole, others, history = list[Edit](), [], self._only_everyday
        for line in lines:
            if history and (text := _beyond_chance(line[0], history)):
                whole.append(Edit(*line.span(), text, Code.MOJIBAKE, False, history))
            else:
                others.append(line)
        edits = self._edits_of(others, have_signs=True)
        count = sum(edit.history != AS_IT_STANDS for edit in edits)
        if history and whole:
            count += edit_count(b"\n".join([data[edit.start : edit.end] for edit in whole]), history)
        return SparseEdits(sorted(whole + edits) if edits else whole, count)

    def _edits_of(self, lines: Iterable[re.Match[bytes]], *, have_signs: bool) -> list[Edit]:
        edits: list[Edit] = []
        to_weigh, known = [], {}
        for line in lines:
            is_sound = not have_signs and self.is_untouched(line[0])
            if (history := AS_IT_STANDS if is_sound else self._plain_history(line[0])) is None:
                to_weigh.append(line)
            else:
                known[line.start()] = history
                edits += edits_in(line[0], line.start(), history, float("inf"))
        return sorted(edits + list(self._weighed(to_weigh, known))) if to_weigh else edits

    def _touched_lines(self, data: bytes) -> list[re.Match[bytes]] | None:
        """Those with a sign of mojibake. None if signs do not tell."""
        if self._signs is None or (places := self._signs.places_in(data)) is None:
            return None
        lines, done = [], 0
        for place in places:
            if place >= done:
                start = data.rfind(b"\n", done, place) + 1 or done
                line = _REST_OF_LINE.match(data, data.rfind(b"\r", start, place) + 1 or start)
                assert line
                lines.append(line)
                done = line.end()
        return lines

    def is_untouched(self, data: bytes) -> bool:
        if data.isascii() or self.histories == (AS_IT_STANDS,):
            return True
        return self._signs is not None and self._signs.are_absent(data)

    @property
    def lines_stand_alone(self) -> bool:
        """Whether most lines are known to be right at a glance, and the others owe nothing to their neighbours."""
        return self._signs is not None and all(history.saved_as is UTF8 for history in self.histories)

    def whole_text(self, data: bytes) -> str | None:
        """The mended text, if the file has one history and that explains all of these bytes."""
        return undo_flawlessly(data, self.histories[0]) if len(self.histories) == 1 else None

    @cached_property
    def _signs(self) -> Signs | None:
        """None if it takes weighing to tell which lines are right as they stand."""
        has_legacy = any(history.saved_as is not UTF8 for history in self.histories)
        if AS_IT_STANDS not in self.histories[: 1 if has_legacy else None]:
            return None
        misread = [one for one in self.histories if one != AS_IT_STANDS and not is_latin(one.saved_as)]
        if not all(history.saved_as is UTF8 and history.is_self_evident for history in misread):
            return None
        return Signs({history.misreadings[0].read_as for history in misread})

    def _plain_history(self, line: bytes) -> History | None:
        """The line's history, where no weighing is needed: it alone gives ordinary text."""
        if self.whole_text(line) is not None:
            return self.histories[0]
        if self._only_everyday and _beyond_chance(line, self._only_everyday):
            return self._only_everyday
        texts = ((undo_flawlessly(line, history), history) for history in reversed(self._options))
        flawless = {text: history for text, history in texts if text is not None}
        if len(flawless) == 2 and (healing := _plainly_healing(flawless)):
            return healing
        ordinary = [history for text, history in flawless.items() if not is_odd(text)]
        if len(ordinary) != 1:
            return None
        # A legacy encoding makes ordinary text of many things by chance. UTF-8 does not.
        is_plain = len(flawless) == 1 or (ordinary[0].saved_as is UTF8 and ordinary[0].is_self_evident)
        return ordinary[0] if is_plain else None

    @cached_property
    def _only_everyday(self) -> History | None:
        """The file's one misreading, if that is of the commonest kind and its other lines are right."""
        history, *others = [history for history in self.histories if history != AS_IT_STANDS] or [
            AS_IT_STANDS
        ]
        is_everyday = history.saved_as is UTF8 and history.is_self_evident and history.is_everyday
        return history if is_everyday and len(history.misreadings) == 1 and not others else None

    @cached_property
    def _options(self) -> tuple[History, ...]:
        return tuple(dict.fromkeys((*self.histories, AS_IT_STANDS)))

    def _line_costs(self, neighbours: Sequence[History] = ()) -> list[float]:
        """What a line pays for taking each history. Legacy encodings tend to come in runs."""
        costs = [*self._repair.line_costs, _UNEXPECTED_LINE][: len(self._options)]
        for number, history in enumerate(self._options) if neighbours else ():
            if history.saved_as is not UTF8:
                share = neighbours.count(history) / len(neighbours)
                costs[number] = -log(_BY_CHANCE * exp(-costs[number]) + (1 - _BY_CHANCE) * share)
        return costs

    def _weighed(self, lines: list[re.Match[bytes]], known: dict[int, History]) -> Iterator[Edit]:
        """`known` has the histories of the other lines, by where they start."""
        weighing, language_costs = (
            Weighing([line[0] for line in lines], self._options),
            self._repair.language_costs,
        )
        numbers, margins = weighing.assign([self._line_costs()], language_costs)
        if sum(history.saved_as is not UTF8 for history in self.histories) > 1:
            for line, number, margin in zip(weighing.line_of.tolist(), numbers, margins, strict=True):
                if margin > _CLEAR:
                    known[lines[line].start()] = self._options[number]
            neighbours = _legacy_neighbours([line.start() for line in lines], known)
            numbers, margins = weighing.assign(list(map(self._line_costs, neighbours)), language_costs)
        for token, line, number, margin in zip(
            weighing.tokens, weighing.line_of.tolist(), numbers, margins, strict=True
        ):
            start, history = lines[line].start() + token.start(), self._options[number]
            edits = edits_in(token[0], start, history, margin)
            if not edits and margin < DOUBTFUL:
                edits = [Edit(start, start + len(token[0]), "", Cause.KEPT, False, AS_IT_STANDS, margin)]
            yield from edits


def _beyond_chance(line: bytes, history: History) -> str | None:
    """The mended line, if all of it is misread UTF-8 in a shape that good text never has."""
    text = line.decode(errors="replace")
    return (
        misreader_for(history.misreadings[0].read_as).from_utf8(text) if BEYOND_CHANCE.search(text) else None
    )


def _plainly_healing(results: dict[str, History]) -> History | None:
    """Of two flawless results: the everyday mojibake that a line has several times over, and with nothing else."""
    (shorter, history), (longer, other) = sorted(results.items(), key=lambda result: len(result[0]))
    is_everyday = history.saved_as is UTF8 and history.is_self_evident and history.is_everyday
    has_several = len(shorter) - len(shorter.encode("ascii", "ignore")) >= _SEVERAL
    return history if other == AS_IT_STANDS and is_everyday and has_several and is_odd(longer) else None


def _legacy_neighbours(starts: list[int], known: dict[int, History]) -> Iterator[list[History]]:
    """For each line, the histories of the nearest lines on either side that are known to be in a legacy encoding."""
    places = sorted(start for start, history in known.items() if history.saved_as is not UTF8)
    for start in starts:
        before, after = bisect_left(places, start), bisect_right(places, start)
        yield [known[place] for place in places[max(before - 1, 0) : before] + places[after : after + 1]]
