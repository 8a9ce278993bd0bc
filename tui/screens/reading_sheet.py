"""A dialog that is only read."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.tui.screens.sheet import Sheet, letter
from mojiscope.tui.text.rows import Row, indented
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.tui.widgets.scrolled import Scrolled


class ReadingSheet(Sheet):
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("up,k", "scroll_by(-1)"),
        letter("down,j", "scroll_by(1)"),
        letter("pageup,ctrl+b", "scroll_pages(-1)"),
        letter("pagedown,space,ctrl+f", "scroll_pages(1)"),
        letter("ctrl+u", "scroll_pages(-0.5)"),
        letter("ctrl+d", "scroll_pages(0.5)"),
        letter("home,g", "scroll_pages(-1000)"),
        letter("end,G", "scroll_pages(1000)"),
        letter("q", "cancel"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._scrolled = Scrolled()

    def rows(self, width: int) -> list[Row]:
        return []

    def body(self) -> Iterable[Widget]:
        yield self._scrolled

    def fill(self, width: int, room: int) -> None:
        self._scrolled.show(indented(self.rows(width - 2)), room)

    def scroll_hints(self) -> list[Hint]:
        if not self._scrolled.overflows:
            return []
        below = self._scrolled.rows_below
        return [Hint("space", f"scroll ({below} more rows)" if below else "scroll", "↑↓ Space")]

    def action_scroll_by(self, rows: int) -> None:
        self._scrolled.scroll_rows(rows)

    def action_scroll_pages(self, pages: float) -> None:
        self._scrolled.scroll_pages(pages)
