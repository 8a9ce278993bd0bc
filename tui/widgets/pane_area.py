"""A desk's panes as a widget, with the mouse."""

from collections.abc import Callable
from functools import partial

from textual import events

from mojiscope.errors import Problem
from mojiscope.tui.text.rows import Row, fit, wrap
from mojiscope.tui.widgets.canvas import LazyCanvas
from mojiscope.tui.widgets.panes.desk import LEAST_HEIGHT, LEAST_WIDTH, Desk

_WHEEL_ROWS = 3
Guard = Callable[[Callable[[], object]], None]


class PaneArea(LazyCanvas):
    def __init__(self, desk: Desk, attempt: Guard, guarded: Guard) -> None:
        super().__init__(self._rows_within)
        self._desk, self._attempt, self._guarded = desk, attempt, guarded
        self.shows_preview = False

    def _rows_within(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []

        def draw() -> None:
            try:
                if is_too_small(*self.app.size):
                    raise Problem(f"The window is too small: mojiscope needs {LEAST_WIDTH}x{LEAST_HEIGHT}")
                rows.extend(self._desk.draw(width, height, shows_preview=self.shows_preview))
            except Problem as problem:
                rows.extend(fit(row, width) for row in wrap([(f"{problem}.", "")], max(width, 2)))

        self._attempt(draw)
        return rows

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event, dragging=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._point(event, dragging=True)

    def _point(self, event: events.MouseEvent, *, dragging: bool) -> None:
        if event.button == 1:
            self._desk.session.notice = None
            self._guarded(partial(self._desk.point_at, event.x, event.y, dragging=dragging))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._turn_wheel(event, _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._turn_wheel(event, -_WHEEL_ROWS)

    def _turn_wheel(self, event: events.MouseEvent, rows: int) -> None:
        event.stop()
        self._guarded(partial(self._desk.move_rows, rows, self._desk.source.pane_at(event.x), scrolling=True))


def is_too_small(width: int, height: int) -> bool:
    return width < LEAST_WIDTH or height < LEAST_HEIGHT
