"""Three panes side by side."""

from typing import Any

from mojiscope.tui.model.cells import Pages
from mojiscope.tui.text.rows import Row, fit, rule
from mojiscope.tui.widgets.canvas import Frame
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.tui.widgets.panes.byte_panes import width_for
from mojiscope.tui.widgets.panes.code_points import CodePoints
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.tui.widgets.panes.text import Text


class Trio:
    def __init__(self, byte_pane: Pane[Any]) -> None:
        self.panes: list[Pane[Any]] = [byte_pane, CodePoints(), Text()]
        self._lefts = [0, 0, 0]
        self.rows = range(0)  # of the screen, the titles included

    def prepare(self, pages: Pages, look: Look, width: int, rows: range) -> None:
        self.rows = rows
        byte_width = width_for(look, pages.document.size, width * 44 // 100)
        code_width = min((width - byte_width) * 46 // 100, 46)
        self._lefts = [0, byte_width + 1, byte_width + code_width + 1]
        for pane, pane_width in zip(
            self.panes, (byte_width, code_width - 1, width - self._lefts[2] - 1), strict=True
        ):
            pane.prepare(pages, look, pane_width, max(len(rows) - 1, 1))

    def draw(self, titles: list[Row]) -> Frame:
        columns = []
        for number, (pane, title) in enumerate(zip(self.panes, titles, strict=True)):
            rows = pane.draw()
            body = [fit([(pane.margin, "dim"), *row], pane.width + 1) for row in rows]
            body += [fit([("│" if number else " ", "dim")], pane.width + 1)] * (pane.height - len(rows))
            columns.append([rule(title, pane.width + 1, corner="┬" if number else "─"), *body])
        return [list(line) for line in zip(*columns, strict=True)]

    def pane_at(self, x: int) -> int:
        return sum(x >= left for left in self._lefts[1:])

    def offset_at(self, x: int, y: int) -> int | None:
        number = self.pane_at(x)
        return self.panes[number].offset_at(x - self._lefts[number] - 1, y - self.rows.start - 1)
