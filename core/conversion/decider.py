"""The user's decisions, laid over a mended page. The more particular wins: a place, then all like it, then the plan."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import Family
from mojiscope.codes import Cause
from mojiscope.conversion.decisions import Alike, AtPlace, Decision, Leave, Put, Read
from mojiscope.conversion.edits import Left, Stage, apply_stages, invalid_edit, invalid_edits
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import OnInvalid
from mojiscope.conversion.splitting import REGION_CAUSES, Splitter, is_rest, joined, split
from mojiscope.document.pages import Block, Document
from mojiscope.document.source import Excerpt
from mojiscope.errors import Problem
from mojiscope.history.pieces import Edit, Mended, Piece, clipped, tiled


class _Override(NamedTuple):
    start: int
    end: int
    pieces: list[Piece]
    decision: Decision


class Decider:
    def __init__(
        self, document: Document, plan: Plan, undecided: Callable[[int], Mended], shaping: Sequence[Stage]
    ) -> None:
        """`shaping` finds the changes of line ends and normal form, which can be decided on like any other."""
        self._document, self._policy, self._shaping = document, plan.invalid, shaping
        self._undecided, self._with_readings = lru_cache(4)(undecided), lru_cache(2)(self._read_page)
        self._splitter = Splitter(document)
        self._reads = sorted(one for one in plan.decisions if isinstance(one, Read) and one.length)
        self._puts = sorted(one for one in plan.decisions if isinstance(one, Put))
        self._leaves = [one for one in plan.decisions if isinstance(one, Leave)]
        self._alike = {(one.before, one.after): one for one in plan.decisions if isinstance(one, Alike)}

    @property
    def follows_every_change(self) -> bool:
        return bool(self._alike)

    def touches(self, pages: range) -> bool:
        """Whether a decision about a place bears on these pages. An edit can reach into the next page."""
        start, end = (
            self._document.page_start(max(pages.start - 1, 0)),
            self._document.page_start(pages.stop + 1),
        )
        return any(one.start <= end and start <= one.end for one in self._at_places)

    def covers(self, start: int, end: int) -> bool:
        return any(one.start < end and start < one.end for one in self._at_places)

    def idle(self) -> list[Decision]:
        """Those that bear on no change. To be sure that nothing is like one takes a pass over the file."""
        unmatched = set(self._alike.values())
        for number in range(self._document.page_count):
            if not unmatched:
                break
            page = self._document.page(number)
            if self._may_hold(unmatched, page):
                unmatched.difference_update(one.decision for one in self._alike_on(number, page))
        leaves = (leave for leave in self._leaves if not leave.length and not self.edit_at(leave.start))
        return [*leaves, *(one for one in self._alike.values() if one in unmatched)]

    def _may_hold(self, rules: Iterable[Alike], page: Block) -> bool:
        """A seam may cut a change, but not so that its first and its last character are both elsewhere."""
        return any(
            "\\x" in rule.before or rule.before[0] in page.text or rule.before[-1] in page.text
            for rule in rules
        )

    @cached_property
    def _at_places(self) -> list[AtPlace]:
        return [*self._reads, *self._left_spans, *self._puts]

    @cached_property
    def _left_spans(self) -> list[Leave]:
        """In order, with their lengths, and joined where they overlap."""
        spans: list[Leave] = []
        for leave in sorted(filter(None, map(self.span_of, self._leaves))):
            first = spans.pop() if spans and leave.start < spans[-1].end else leave
            spans.append(Leave(first.start, max(first.end, leave.end) - first.start))
        return spans

    def span_of(self, leave: Leave) -> Leave | None:
        """With its length. None if it is idle."""
        if leave.length:
            start = leave.start - self._inside_line_end(leave.start)
            return Leave(start, leave.end + self._inside_line_end(leave.end) - start)
        if not (first := self.edit_at(leave.start)):
            return None
        last = first
        while first.goes_on and (earlier := self.edit_at(first.start - 1)):
            first = earlier
        while (later := self.edit_at(last.end)) and later.goes_on:
            last = later
        return Leave(first.start, last.end - first.start)

    def _inside_line_end(self, offset: int) -> int:
        """The length of a CR, if the offset parts one from its LF: each half would be a line end of its own."""
        return len(self._document.seams.cr) if self._document.is_inside_crlf(offset) else 0

    def edit_at(self, offset: int) -> Edit | None:
        """What the plan would do to a byte, if nothing were left alone or put."""
        pieces = self._with_readings(self._document.page_number(offset))
        holding = (piece for piece in pieces if piece.start <= offset < piece.end)
        return next((edit for edit in self._edits_in(holding) if edit.start <= offset < edit.end), None)

    def mended(self, number: int) -> Mended:
        undecided = self._undecided(number)
        page, is_touched = self._document.page(number), self.touches(range(number, number + 1))
        if not (is_touched or self._may_hold(self._alike.values(), page)):
            return undecided
        pieces = self._with_readings(number)
        start, end = (pieces[0].start, pieces[-1].end) if pieces else (page.start, page.end)
        left = [
            _Override(one.start, one.end, self._left(page, one.start, one.end), one)
            for one in self._left_spans
            if one.start < end and start < one.end
        ]
        put = [
            _Override(one.start, one.end, [Edit(one.start, one.end, one.text, Cause.PUT)], one)
            for one in self._puts
            if one.start <= end and start <= one.end
        ]
        alike = self._alike_on(number, page) if self._alike else ()
        for overrides in (alike, left, put):
            pieces = list(self._overlaid(pieces, overrides))
        pieces = list(self._on_page(pieces, page))
        return Mended(pieces, _made(pieces, undecided.made))

    def _read_page(self, number: int) -> list[Piece]:
        """With the spans that have their own encoding. An edit that a seam has cut is whole again."""
        pieces = list(self._undecided(number).pieces)
        if not pieces:
            return []
        for last in self._undecided(number - 1).pieces[-1:] if number and is_rest(pieces[0]) else ():
            pieces[0] = joined(last, pieces[0]) or pieces[0]
        for following in self._undecided(number + 1).pieces[:1] if isinstance(pieces[-1], Edit) else ():
            pieces[-1] = joined(pieces[-1], following) or pieces[-1]
        start, end = pieces[0].start, pieces[-1].end
        reads = (
            _Override(read.start, read.end, list(self._read(read, start, end)), read)
            for read in self._reads
            if read.start < end and start < read.end
        )
        return list(self._overlaid(pieces, reads))

    def _read(self, read: Read, start: int, end: int) -> Iterator[Piece]:
        """The characters that lie between two offsets, wholly or in part. ASCII stays as it is."""
        document, first, after = self._document, max(start - read.start, 0), min(end, read.end) - read.start
        own = Document(Excerpt(document.source, read.start, read.end), Choice(read.charset))
        if own.reading.conflict and read.charset.is_unicode:
            raise Problem(
                f"{' '.join(read.option)} starts with the BOM of {own.reading.conflict.name}; name that"
            )
        block = own.block(range(own.page_number(first), own.page_number(after - 1) + 1))
        shares_ascii = document.charset.extends_ascii and document.charset.family is not Family.ISO2022
        edits = [Edit(read.start, read.start + own.start, "", Cause.READ)] if first < own.start else []
        for unit_start, unit_end, text in block.units():
            span, data = (block.start + unit_start, block.start + unit_end), block.data[unit_start:unit_end]
            if span[1] <= first or after <= span[0]:
                continue
            if is_mark(text) and self._policy == OnInvalid.KEEP:
                raise Problem(
                    f"the invalid {read.charset.name} at offset {read.start + span[0]} cannot be kept amid other "
                    "text; use --invalid replace, skip or escape"
                )
            if is_mark(text):
                edits.append(invalid_edit(block, *span, self._policy).moved(read.start))
            elif not (shares_ascii and len(data) == 1 and data.isascii() and data.decode() == text):
                edits.append(Edit(*span, text, Cause.READ).moved(read.start))
        return tiled(document.between(read.start + first, read.start + after), edits)

    def _edits_in(self, pieces: Iterable[Piece]) -> Iterator[Edit]:
        for piece in pieces:
            parts = apply_stages(piece, self._shaping) if isinstance(piece, Block) else [piece]
            yield from (part for part in parts if isinstance(part, Edit))

    def _alike_on(self, number: int, page: Block) -> Iterator[_Override]:
        pieces = self._with_readings(number)
        around = self._document.between(pieces[0].start, pieces[-1].end) if pieces else page
        for edit in self._edits_in(pieces):
            for part in self._splitter.parts(edit, around) if edit.cause not in REGION_CAUSES else ():
                after = "" if edit.cause in (Cause.INVALID, Cause.KEPT) else part.text
                if rule := self._alike.get((part.before, after)) or self._alike.get((part.before, None)):
                    start, end = edit.start + part.start, edit.start + part.end
                    if rule.text is None:
                        yield _Override(start, end, self._left(page, start, end), rule)
                    else:
                        yield _Override(start, end, [Edit(start, end, rule.text, Cause.PUT)], rule)

    def _left(self, page: Block, start: int, end: int) -> list[Piece]:
        """Invalid bytes that are left alone are still invalid, and meet the policy for those."""
        first, after = max(start, page.start), min(end, page.end)
        if first >= after:
            return []
        source = page.part(first, after)
        return [
            Left(self._document, piece.start, piece.data, goes_on=piece.start > start)
            if isinstance(piece, Block)
            else piece
            for piece in tiled(source, invalid_edits(source, self._policy))
        ]

    def _overlaid(self, pieces: list[Piece], overrides: Iterable[_Override]) -> Iterator[Piece]:
        rest = deque(pieces)
        for override in overrides:
            yield from self._take(rest, override.start, override.decision)
            self._take(rest, override.end, override.decision)
            yield from override.pieces
        yield from rest

    def _take(self, rest: deque[Piece], offset: int, decision: Decision) -> list[Piece]:
        """Removes and returns what lies before an offset."""
        taken = []
        while rest and rest[0].start < offset:
            piece = rest.popleft()
            if piece.end <= offset:
                taken.append(piece)
            else:
                rest.extendleft(reversed(self._cut(piece, offset, decision)))
        return taken

    def _cut(self, piece: Piece, offset: int, decision: Decision) -> Sequence[Piece]:
        if isinstance(piece, Edit):
            edits = split(piece, self._document.between(piece.start, piece.end))
            whole = next(edit for edit in edits if offset < edit.end)
            if whole.start == offset:
                return edits
            start, end = whole.start, whole.end
        else:
            head, tail = piece.part(piece.start, offset), piece.part(offset, piece.end)
            if head.text + tail.text == piece.text:
                return head, tail
            spans = ((piece.start + first, piece.start + after) for first, after, _ in piece.units())
            start, end = next(span for span in spans if offset < span[1])
        raise Problem(
            f"{' '.join(decision.option)} cuts through the character at {start}+{end - start}; "
            "cover all of that or none"
        )

    def _on_page(self, pieces: list[Piece], page: Block) -> Iterator[Piece]:
        takes_appended_text = page.end == self._document.size and (
            page.data or page.start == self._document.start
        )
        for piece in pieces:
            if isinstance(piece, Edit):
                yield from clipped([piece], page.start, page.end + bool(takes_appended_text))
            elif piece.start < page.end and page.start < piece.end:
                yield piece.part(max(piece.start, page.start), min(piece.end, page.end))


def _made(pieces: list[Piece], undecided: list[Edit]) -> list[Edit]:
    """The edits of the decisions, and those of the plan that they have not wholly overridden."""
    own = (Cause.PUT, Cause.READ, Cause.INVALID, Cause.KEPT)
    made = [piece for piece in pieces if isinstance(piece, Edit) and piece.cause in own]
    made += (piece.as_edit() for piece in pieces if isinstance(piece, Left))
    planned = (piece for piece in pieces if isinstance(piece, Edit) and piece.cause not in own)
    surviving = {offset for edit in planned for offset in _offsets(edit)}
    return made + [e for e in undecided if e.cause not in own and not surviving.isdisjoint(_offsets(e))]


def _offsets(edit: Edit) -> range:
    """An insertion has no bytes, so it goes by the next one."""
    return range(edit.start, max(edit.end, edit.start + 1))
