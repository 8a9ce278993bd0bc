"""A repair applied to any one page, each step to the text of the step before.

UTF-16 among 8-bit text ─ characters written in two parts ─ each line's history
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.document.seams import PAGE
from mojiscope.history.escapes import Unescaped, has_escapes, may_have_escapes
from mojiscope.history.lines import LineMender, SparseEdits
from mojiscope.history.model import AS_IT_STANDS, History, Wear
from mojiscope.history.pieces import LOST, Edit, Mended, Piece, applied, as_utf8, clipped, patched, tiled
from mojiscope.history.regions import wide_edits
from mojiscope.history.rejoining import cesu_edits, folded_edits, folds_lines
from mojiscope.history.repair import Repair
from mojiscope.history.spans import edit_count
from mojiscope.history.undo import is_flawless, undo
from mojiscope.history.utf16_regions import Region

# How far into a page its first line is searched for a place to cut, and the longest that a character can become.
_REACH, _LONGEST_CHARACTER = 512, 100
# No seam falls inside a line that is shorter than this.
_LONGEST_LINE = PAGE - 32
# The most flaws that one cut character can make.
_CUT_FLAWS = 4
# No character, in any history, goes on after these.
_SAFE_END = re.compile(rb'[\t\n\r",;:<=>]|[^\\\x80-\xff]{12}')
_SAFE_SPACE = re.compile(_SAFE_END.pattern + b"| ")


class Mender:
    """`steps` are the codes to fix. For `mojibake` it undoes all the repair's histories."""

    def __init__(
        self,
        document: Document,
        repair: Repair,
        steps: frozenset[Code],
        regions: Callable[[Block], list[Region]],
    ) -> None:
        self.document, self._repair, self._steps, self._regions = document, repair, steps, regions
        self.lines = LineMender(repair if Code.MOJIBAKE in steps else Repair())
        self._is_folded = folds_lines(document)
        self._has_escapes = has_escapes(document) or self._is_folded
        self.joined = lru_cache(4)(self._joined)
        self._line_edits = lru_cache(2)(self._find_line_edits)
        self.mended = lru_cache(2)(self._mended)
        self._counted_cuts: dict[int, int] = {}

    def _mended(self, number: int) -> Mended:
        """A doubtful token that was left as it stands is among the edits made, with that history."""
        mended = self.joined(number)
        if self.lines.histories == (AS_IT_STANDS,):
            return mended
        edits = list(self._line_edits(number - 1)[1]) if self._cut(number) else []
        edits += self._line_edits(number)[0]
        changed = patched(mended, [edit for edit in edits if edit.history != AS_IT_STANDS])
        left = patched(Mended(mended.pieces, []), [edit for edit in edits if edit.history == AS_IT_STANDS])
        return Mended(changed.pieces, changed.made + left.made)

    def _joined(self, number: int) -> Mended:
        """The page after the steps that need no weighing."""
        page = self.document.page(number)
        pieces = list(self._regions_decoded(page))
        for code, find in ((Code.FOLDED_CHARACTER, folded_edits), (Code.CESU_8, cesu_edits)):
            if code in self._steps:
                pieces = [
                    part
                    for piece in pieces
                    for part in (tiled(piece, find(piece)) if isinstance(piece, Block) else [piece])
                ]
        return Mended(pieces, [piece for piece in pieces if isinstance(piece, Edit)])

    def _regions_decoded(self, page: Block) -> Iterator[Piece]:
        if self._repair.wrapping and Code.UTF16_REGION in self._steps:
            return iter(self._repair.wrapping.edits(page))
        wanted = Code.ASCII_REGION if self._repair.opens_in else Code.UTF16_REGION
        if wanted not in self._steps or not self.document.charset.extends_ascii:
            return iter([page])
        return tiled(page, wide_edits(page, self._regions(page)))

    def leaves_alone(self, block: Block) -> bool:
        """Whether some pages are proven to have no edit."""
        if self._has_other_edits(block):
            return False
        is_whole = self.lines.histories == (AS_IT_STANDS,) or self._is_whole_lines(block)
        return is_whole and self.lines.is_untouched(self.unescaped(as_utf8(block)))

    def is_plain(self, block: Block) -> bool:
        """Whether some pages are whole lines, to which nothing but their histories apply."""
        is_escaped = self._is_folded or (self._has_escapes and may_have_escapes(as_utf8(block)))
        return not (is_escaped or self._has_other_edits(block)) and self._is_whole_lines(block)

    def sparse_edits(self, block: Block) -> SparseEdits | None:
        """Those of the pages of a plain block, from its start, if it is UTF-8 whose lines are mostly right."""
        if self.document.charset is not UTF8 or not self.lines.lines_stand_alone:
            return None
        return self.lines.sparse_edits(block.data, _LONGEST_LINE)

    def whole_block(self, block: Block) -> tuple[bytes, int] | None:
        """Some pages as UTF-8 with their mojibake undone, and the count of those edits, if that leaves no flaw."""
        if not self.is_plain(block):
            return None
        history, data = self.lines.histories[0], as_utf8(block)
        if sparse := self.sparse_edits(block):
            changes = [edit for edit in sparse.edits if edit.history != AS_IT_STANDS]
            return (
                None
                if any(LOST in edit.text for edit in changes)
                else (applied(data, changes), sparse.change_count)
            )
        text = self.lines.whole_text(data) if history.is_mojibake and history.wear is Wear.NONE else None
        return None if text is None else (text.encode(), edit_count(data, history))

    def _is_whole_lines(self, block: Block) -> bool:
        read, lf = self.document.source.read, self.document.seams.lf
        return all(
            edge in (self.document.start, self.document.size) or read(edge - len(lf), edge) == lf
            for edge in (block.start, block.end)
        )

    def _has_other_edits(self, block: Block) -> bool:
        steps, is_narrow = self._steps, self.document.charset.extends_ascii
        if self._repair.wrapping or self._repair.opens_in:
            return True
        return (
            (Code.UTF16_REGION in steps and is_narrow and bool(self._regions(block)))
            or (Code.CESU_8 in steps and b"\xed" in block.data and any(cesu_edits(block)))
            or (Code.FOLDED_CHARACTER in steps and any(folded_edits(block)))
        )

    def data(self, number: int) -> bytes:
        return b"".join(map(as_utf8, self.joined(number).pieces))

    def window(self, number: int) -> bytes:
        """A page's bytes, less the start that belongs to the page before, and with the like from the next."""
        overhang = self._cut(number + 1)
        return self.data(number)[self._cut(number) :] + (
            self.data(number + 1)[:overhang] if overhang else b""
        )

    def unescaped(self, data: bytes) -> bytes:
        return Unescaped(data, is_folded=self._is_folded).data if self._has_escapes else data

    def _find_line_edits(self, number: int) -> tuple[list[Edit], list[Edit]]:
        """Those of a window that lie on its own page, and those on the next."""
        start, data = self._cut(number), self.window(number)
        if self._has_escapes:
            view = Unescaped(data, is_folded=self._is_folded)
            edits = list(view.in_source(self.lines.edits(view.data)))
        else:
            edits = self.lines.edits(data)
        edits = [edit.moved(start) for edit in edits] if start else edits
        length = len(self.data(number))
        beyond = clipped(edits, length, start + len(data))
        return list(clipped(edits, 0, length)), [edit.moved(-length) for edit in beyond]

    def _cut(self, number: int) -> int:
        """How many of a page's bytes go with the page before, so that no character of any history is split."""
        if (cut := self._known_cut(number)) is not None:
            return cut
        if all(history.saved_as is UTF8 and history.is_self_evident for history in self._repair.histories):
            return self._whole_characters(self.data(number - 1)[-_REACH:], self.data(number))
        # Nothing here shows where a character starts, so they are counted from the last place that does.
        first = number - 1
        while (cut := self._known_cut(first)) is None:
            first -= 1
        for later in range(first + 1, number + 1):
            cut = self._counted_cuts[later] = self._whole_characters(
                self.data(later - 1)[cut:], self.data(later)
            )
        return cut

    def _known_cut(self, number: int) -> int | None:
        return self._counted_cuts[number] if number in self._counted_cuts else self._evident_cut(number)

    def starts_evidently(self, number: int) -> bool:
        """Whether a window starts between two characters in any history at all."""
        return self._evident_cut(number) is not None

    def _evident_cut(self, number: int) -> int | None:
        if not 0 < number < self.document.page_count:
            return 0
        start, lf = self.document.page_start(number), self.document.seams.lf
        if not self._repair.wrapping and self.document.source.read(start - len(lf), start) == lf:
            return 0
        data = self.data(number)
        if safe := self._safe_end.search(self.data(number - 1)[-1:] + data[:_REACH]):
            return max(safe.end() - bool(self.data(number - 1)), 0)
        return len(data) if number + 1 == self.document.page_count and len(data) <= _REACH else None

    @cached_property
    def _safe_end(self) -> re.Pattern[bytes]:
        has_wear = any(history.wear is not Wear.NONE for history in self._repair.histories)
        return _SAFE_END if has_wear else _SAFE_SPACE

    def _whole_characters(self, before: bytes, data: bytes) -> int:
        def flaws(length: int) -> list[int]:
            text = self.unescaped(before + data[:length])
            is_in_escape = self._has_escapes and re.search(
                rb"\\(?:u[0-9a-fA-F]{0,3}|u[dD][89abAB]..)?\Z", text[-8:]
            )
            undone = (undo(text, history) for history in self._repair.histories)
            return [_flaw_count(each) + bool(is_in_escape) for each in undone]

        # Only the histories that fit these bytes have a say.
        tried = [flaws(0)]
        fitting = [number for number, count in enumerate(tried[0]) if count <= min(tried[0]) + _CUT_FLAWS]
        longest = min(max(map(self._longest_character, self._repair.histories)), len(data))
        while any(tried[-1][number] for number in fitting) and len(tried) <= longest:
            tried.append(flaws(len(tried)))
        totals = [sum(counts[number] for number in fitting) for counts in tried]
        return totals.index(min(totals))

    def _longest_character(self, history: History) -> int:
        """In bytes. Each misreading makes up to three of one, and an escape up to six."""
        if history == AS_IT_STANDS and not self._has_escapes:
            return 0  # pages end between characters
        return min(
            4 * int(3 ** len(history.misreadings)) * (6 if self._has_escapes else 1), _LONGEST_CHARACTER
        )


def _flaw_count(undone: str) -> int:
    return (
        0
        if is_flawless(undone)
        else len(undone) - len(undone.encode("utf-16-le", "ignore").decode("utf-16-le"))
    )
