"""What the two screens of a folder share: a table of files, and a few rows about one of them."""

from typing import ClassVar

from textual.binding import BindingType

from mojiscope.tui.model.folder import Entry, Folder
from mojiscope.tui.screens.list_screen import ListScreen
from mojiscope.tui.screens.sheet import key
from mojiscope.tui.text.rows import Row, in_lines, keep_end
from mojiscope.tui.text.styles import StyleName
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field
from mojiscope.tui.widgets.listings import Table

DETAIL_ROWS = 3


class FileTable(ListScreen[Entry]):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "confirm"), key("escape", "cancel")]

    listing: Table[Entry]
    field: Field

    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self.folder = folder
        self.listing = Table()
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
