"""What the panes share: a window of rows that follows the cursor. No pane has a cursor of its own."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from mojiscope.tui.model.cells import CACHED_PAGES, Pages
from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.panes.look import Look

# A page can have few rows or none, for megabytes on end. So no frame and no move looks at more pages than this
# to either side of the cursor's, and all that it looks at stay in the cache.
_REACH = (CACHED_PAGES - 1) // 2


class Spanning(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Address(NamedTuple):
    page: int
    row: int


class Pane[Line: Spanning](ABC):
    margin = " "  # drawn before each row of the leftmost pane

    def __init__(self) -> None:
        self.top = 0  # an offset, which outlives a change of width or encoding
        self._shape: object = None
        self._lines = lru_cache(CACHED_PAGES)(self.lay_out)
        self._shown: list[Line] = []

    def prepare(self, pages: Pages, look: Look, width: int, height: int) -> None:
        self.pages, self.look, self.width, self.height = pages, look, width, height
        if (shape := (pages, width, self.gutter_width, look.radix, look.is_plain)) != self._shape:
            self._shape = shape
            self._lines.cache_clear()

    @property
    def gutter_width(self) -> int:
        return 0

    @abstractmethod
    def lay_out(self, page: int) -> Sequence[Line]: ...

    @abstractmethod
    def draw_line(self, line: Line) -> Row: ...

    def offset_in(self, line: Line, x: int) -> int:
        """What lies at a column of a line."""
        return line.start

    def column_of(self, line: Line, offset: int) -> int:
        return 0

    def page_of(self, offset: int) -> int:
        return self.pages.document.page_number(offset)

    def locate(self, offset: int) -> Address:
        page = self.page_of(offset)
        lines = self._lines(page)
        return Address(
            page, max(min(bisect_right(lines, offset, key=lambda line: line.end), len(lines) - 1), 0)
        )

    def _near(self, page: int) -> range:
        return range(max(page - _REACH, 0), min(page + _REACH, self.page_of(self.pages.document.size)) + 1)

    def shift(self, address: Address, rows: int, within: range) -> Address:
        page, row = address.page, address.row + rows
        while row < 0 and page - 1 in within:
            page -= 1
            row += len(self._lines(page))
        while row >= len(self._lines(page)) and page + 1 in within:
            row -= len(self._lines(page))
            page += 1
        return Address(page, max(min(row, len(self._lines(page)) - 1), 0))

    def _line_from(self, offset: int, rows: int) -> Line | None:
        address = self.locate(offset)
        return self.line_at(self.shift(address, rows, self._near(address.page)))

    def line_at(self, address: Address) -> Line | None:
        return lines[address.row] if (lines := self._lines(address.page)) else None

    def _window(self, top: Address, within: range) -> list[Line]:
        lines = list(self._lines(top.page)[top.row : top.row + self.height])
        for page in range(top.page + 1, within.stop):
            if len(lines) == self.height:
                break
            lines += self._lines(page)[: self.height - len(lines)]
        return lines

    def draw(self) -> list[Row]:
        """When the cursor leaves the window, it jumps: creeping would send every row on every key."""
        here = self.locate(self.look.cursor)
        near = self._near(here.page)
        top = self.locate(self.top) if self.page_of(self.top) in near else None
        lines = self._window(top, near) if top else []
        if not top or self.line_at(here) not in lines:
            above = self.height // 2
            if top and abs(here.page - top.page) <= 1:
                above = self.height // 4 if here > top else self.height * 3 // 4
            lines = self._window(top := self.shift(here, -above, near), near)
        if len(lines) < self.height:
            lines = self._window(self.shift(top, len(lines) - self.height, near), near)
        self._shown, self.top = lines, lines[0].start if lines else self.look.cursor
        return [self.draw_line(line) for line in lines]

    def offset_at(self, x: int, y: int) -> int | None:
        return self.offset_in(self._shown[y], x) if 0 <= y < len(self._shown) else None

    def down(self, offset: int, rows: int, column: int | None = None) -> int:
        line = self._line_from(offset, rows)
        return self.offset_in(line, self.column(offset) if column is None else column) if line else offset

    def column(self, offset: int) -> int:
        return self.column_of(line, offset) if (line := self.line_at(self.locate(offset))) else 0

    def scroll(self, rows: int) -> None:
        if line := self._line_from(self.top, rows):
            self.top = line.start

    def across(self, offset: int, step: int) -> int:
        """One character on or back."""
        cell = self.pages.at(offset)
        neighbour = cell and self.pages.at(cell.end if step > 0 else cell.start - 1)
        return neighbour.start if neighbour else offset

    def edge(self, offset: int, step: int) -> int:
        """The first or last thing in the cursor's row."""
        return self.down(offset, 0, column=self.width if step > 0 else 0)
