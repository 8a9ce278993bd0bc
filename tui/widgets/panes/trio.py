"""Three panes side by side, or one of them zoomed."""

from typing import Any

from mojiscope.tui.model.cells import Pages
from mojiscope.tui.model.state import BYTES, CODE_POINTS, TEXT, State, Zoom
from mojiscope.tui.text.rows import Row, fit, rule
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.tui.widgets.panes.byte_panes import width_for
from mojiscope.tui.widgets.panes.code_points import CodePoints
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.tui.widgets.panes.text import Text
from mojiscope.unicode.safe_text import NON_JOINER

# On a narrower screen the names of characters give way to the text, until their pane has the focus.
_ROOM_FOR_NAMES, _WITHOUT_NAMES = 100, 14


class Trio:
    def __init__(self, byte_pane: Pane[Any]) -> None:
        self.panes: list[Pane[Any]] = [byte_pane, CodePoints(), Text()]
        self._lefts: dict[int, int] = {}  # by pane, of those that are shown
        self.rows = range(0)  # of its widget, the titles included

    def prepare(self, pages: Pages, look: Look, state: State, width: int, rows: range) -> None:
        self.rows = rows
        if state.zoom is Zoom.NONE:
            byte_width = width_for(look, pages.document.size, width * 44 // 100)
            has_names = width >= _ROOM_FOR_NAMES or state.pane == CODE_POINTS
            code_width = min((width - byte_width) * (42 if width >= _ROOM_FOR_NAMES else 60) // 100, 46)
            text_left = byte_width + 1 + (code_width if has_names else _WITHOUT_NAMES)
            self._lefts = {BYTES: 0, CODE_POINTS: byte_width + 1, TEXT: text_left}
            widths = byte_width, text_left - byte_width - 2, width - text_left - 1
        else:
            self._lefts = {state.pane: 0}
            widths = width_for(look, pages.document.size, width - 1), width - 1, width - 1
        self._width = width
        for pane, pane_width in zip(self.panes, widths, strict=True):
            pane.prepare(pages, look, pane_width, max(len(rows) - 1, 1))

    def draw(self, titles: list[Row]) -> list[Row]:
        """A zoomed pane has all the titles over it."""
        if len(self._lefts) == 1:
            titles = [[part for title in titles for part in (*title, ("  ", ""))][:-1]]
        lefts, columns = [*self._lefts.values(), self._width], []
        for place, (number, title) in enumerate(zip(self._lefts, titles, strict=True)):
            pane, width = self.panes[number], lefts[place + 1] - lefts[place]
            edge = "│" if place else " "
            margin = pane.margin if number == BYTES else edge
            keep = NON_JOINER if pane.look.is_plain else ""
            body = [fit([(margin, "dim"), *row], width, keep=keep) for row in pane.draw()]
            body += [fit([(edge, "dim")], width)] * (pane.height - len(body))
            columns.append([rule(title, width, corner="┬" if place else "─"), *body])
        return [[part for row in line for part in row] for line in zip(*columns, strict=True)]

    def pane_at(self, x: int) -> int:
        return max((number for number, left in self._lefts.items() if x >= left), default=BYTES)

    def offset_at(self, x: int, y: int) -> int | None:
        number = self.pane_at(x)
        return self.panes[number].offset_at(x - self._lefts.get(number, 0) - 1, y - self.rows.start - 1)
