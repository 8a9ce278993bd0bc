"""Rows in a container that scrolls when they do not fit."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.canvas import Canvas


class Scrolled(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    Scrolled {
        height: 0; scrollbar-size-vertical: 1; scrollbar-color: ansi_cyan; scrollbar-background: ansi_default;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._canvas, self._height = Canvas(), 0

    def compose(self) -> ComposeResult:
        yield self._canvas

    def show(self, rows: list[Row], room: int) -> None:
        self.styles.height = self._height = max(min(len(rows), room), 0)
        self._canvas.show(rows)

    @property
    def overflows(self) -> bool:
        return len(self._canvas.rows) > self._height

    @property
    def rows_below(self) -> int:
        return max(len(self._canvas.rows) - self._height - round(self.scroll_y), 0)

    def scroll_rows(self, rows: int) -> None:
        self.scroll_to(y=self.scroll_y + rows, animate=False, immediate=True, force=True)

    def scroll_pages(self, pages: float) -> None:
        self.scroll_rows(round(pages * max(self._height - 1, 1)))
