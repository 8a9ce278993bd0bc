"""What the two screens of a folder share: a table of files that keys, the wheel and clicks move through."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType

from mojiscope.tui.model.folder import Entry, Folder
from mojiscope.tui.screens.sheet import key, letter
from mojiscope.tui.text.rows import Row, in_lines, keep_end
from mojiscope.tui.text.styles import StyleName
from mojiscope.tui.view import View
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field
from mojiscope.tui.widgets.listings import Table

DETAIL_ROWS = 3


class FileTable(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "move(-1)"),
        key("down", "move(1)"),
        key("pageup", "page(-1)"),
        key("pagedown", "page(1)"),
        key("enter", "confirm"),
        key("escape", "cancel"),
        letter("k", "move(-1)"),
        letter("j", "move(1)"),
        letter("ctrl+b", "page(-1)"),
        letter("ctrl+f", "page(1)"),
        letter("home,g", "end(-1)"),
        letter("end,G", "end(1)"),
    ]

    field: Field

    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self.folder = folder
        self.table: Table[Entry] = Table()
        self.top, self.details = Canvas(), Canvas()
        self.notice: tuple[str, StyleName] | None = None

    def name_of(self, entry: Entry, width: int) -> str:
        return keep_end(entry.found.below if len(self.folder.request.paths) == 1 else entry.found.path, width)

    def show_details(self, title: Row, about: Row) -> None:
        """A notice takes the place of what is said about the file."""
        row: Row = [self.notice] if self.notice else about
        self.details.show([title, *in_lines(row, self.app.size.width, DETAIL_ROWS)])

    def before_action(self, action: str) -> None:
        self.notice = None

    def complain(self, problem: str) -> None:
        if self.notice != (problem, "bad"):
            self.notice = problem, "bad"
            self.host.redraw()

    def paste(self, text: str) -> None:
        if self.field.has_focus:
            self.field.paste(text.strip("\r\n"))

    def action_move(self, step: int) -> None:
        self.table.move(step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.table.page)

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.table.items))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.host.guarded(partial(self.action_move, 1))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.host.guarded(partial(self.action_move, -1))
