"""The source's bytes in fixed rows, and the target's in step with them."""

from typing import NamedTuple

from mojiscope.document.seams import PAGE
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.text.rows import Part, Row
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.tui.widgets.panes.look import Look


def width_for(look: Look, size: int, most: int) -> int:
    """The widest that a pane of 2, 4, 8, 16 or 32 bytes a row can be."""
    widths = [len(look.offset(0, size)) + count * (look.byte_width + 1) + 1 for count in (1, 2, 4, 8, 16, 32)]
    return max((width for width in widths if width <= most), default=widths[0])


class ByteLine(NamedTuple):
    start: int
    end: int
    parts: tuple[tuple[Cell, range], ...] = ()  # in the preview


class _Bytes(Pane[ByteLine]):
    @property
    def gutter_width(self) -> int:
        return len(self.look.offset(0, self.pages.document.size))

    @property
    def per_row(self) -> int:
        return max((self.width - self.gutter_width) // (self.look.byte_width + 1), 1)

    def _slot(self, x: int) -> int:
        return max(x - self.gutter_width, 0) // (self.look.byte_width + 1)

    def _drawn(self, line: ByteLine, parts: list[tuple[Cell, range]] | tuple[tuple[Cell, range], ...]) -> Row:
        gutter: Part = self.look.offset(line.start, self.pages.document.size), "dim"
        return [gutter, *(part for cell, places in parts for part in self.look.bytes_of(cell, places))]


class SourceBytes(_Bytes):
    def page_of(self, offset: int) -> int:
        """Rows are fixed, so they ignore the seams between pages."""
        return max(min(offset, self.pages.document.size - 1), 0) // PAGE

    def lay_out(self, page: int) -> list[ByteLine]:
        end, count = min((page + 1) * PAGE, self.pages.document.size), self.per_row
        return [ByteLine(start, min(start + count, end)) for start in range(page * PAGE, end, count)]

    def draw_line(self, line: ByteLine) -> Row:
        cells = self.pages.between(line.start, line.end)
        return self._drawn(
            line, [(c, range(max(line.start - c.start, 0), min(line.end, c.end) - c.start)) for c in cells]
        )

    def offset_in(self, line: ByteLine, x: int) -> int:
        return min(line.start + self._slot(x), line.end - 1)

    def column_of(self, line: ByteLine, offset: int) -> int:
        return self.gutter_width + (offset - line.start) * (self.look.byte_width + 1)

    def across(self, offset: int, step: int) -> int:
        return offset + step


class TargetBytes(_Bytes):
    """Output offsets are unknown in mid-file, so each row is labelled with where in the source it comes from."""

    margin = "←"

    def lay_out(self, page: int) -> list[ByteLine]:
        rows: list[list[tuple[Cell, range]]] = []
        room = 0
        for cell in self.pages.cells(page):
            done = 0
            while done < len(cell.data):
                if not room:
                    rows.append([])
                    room = self.per_row
                taken = min(room, len(cell.data) - done)
                rows[-1].append((cell, range(done, done + taken)))
                done, room = done + taken, room - taken
        return [ByteLine(row[0][0].start, row[-1][0].end, tuple(row)) for row in rows]

    def draw_line(self, line: ByteLine) -> Row:
        return self._drawn(line, line.parts)

    def offset_in(self, line: ByteLine, x: int) -> int:
        owners = [cell for cell, places in line.parts for _ in places]
        return owners[min(self._slot(x), len(owners) - 1)].start
