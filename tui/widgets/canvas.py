"""Rows of styled text, as a widget."""

from collections.abc import Callable

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mojiscope.tui.text.rows import Row, fit
from mojiscope.tui.widgets.rich_text import rich_style


class Canvas(Widget):
    """As high as its rows."""

    DEFAULT_CSS = "Canvas { height: 0; }"
    rows: list[Row]

    def __init__(self) -> None:
        super().__init__()
        self.rows = []

    def show(self, rows: list[Row]) -> None:
        if len(rows) != len(self.rows):
            self.styles.height = len(rows)
        if rows != self.rows:
            self.rows = rows
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Not `render_line`: these rows need no border, padding or background, and that route is slower.
        return [self._strip(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def _strip(self, y: int) -> Strip:
        row = self.safe(self.rows[y]) if y < len(self.rows) else []
        return Strip(Segment(text, rich_style(style)) for text, style in row)

    def safe(self, row: Row) -> Row:
        return fit(row, self.outer_size.width)


class LazyCanvas(Canvas):
    """It fills the room that is left, and is drawn only when a frame needs it: keys can come faster than frames."""

    DEFAULT_CSS = "LazyCanvas { height: 1fr; }"

    def __init__(self, draw: Callable[[int, int], list[Row]]) -> None:
        """`draw` gives rows that are safe and fitted, for a width and a height."""
        super().__init__()
        self._draw = draw
        self._drawn_at: tuple[int, int] | None = None

    def outdate(self) -> None:
        self._drawn_at = None
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_at != (size := self.outer_size):
            self._drawn_at, self.rows = size, self._draw(*size)
        return super().render_lines(crop)

    def safe(self, row: Row) -> Row:
        return row
