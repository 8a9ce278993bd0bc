"""Textual's list and table, made safe for any text. Neither takes the focus: their dialog passes the keys on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widgets import DataTable, OptionList

from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.rich_text import rich_style, rich_text


class Clicked(Message):
    """A click has moved the highlight, or has fallen on it, which chooses."""

    def __init__(self, *, chooses: bool) -> None:
        super().__init__()
        self.chooses = chooses


class Listing[Item]:
    """The items behind the rows. They are known at once, while the rows follow with the next frame."""

    items: Sequence[Item] = ()
    index = 0
    page = 1  # how many are in view

    @property
    def current(self) -> Item | None:
        return self.items[self.index] if self.items else None

    def take(self, items: Sequence[Item], index: int | None = None) -> None:
        self.items = items
        self.move(0 if index is None else index - self.index)

    def move(self, step: int) -> None:
        self.index = max(min(self.index + step, len(self.items) - 1), 0)


class Choices[Item](OptionList, Listing[Item], can_focus=False):
    """For up to a few hundred items."""

    DEFAULT_CSS = """
    Choices.-textual-compact { margin: 0 1; scrollbar-size-vertical: 0; text-wrap: nowrap; text-overflow: clip; }
    Choices.-textual-compact > .option-list--option-highlighted { background: ansi_default; color: ansi_default; }
    Choices.-textual-compact > .option-list--option-hover { background: ansi_default; }
    """

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._shown: tuple[int, list[Row]] = 0, []

    def show(self, row_of: Callable[[Item], Row], height: int) -> None:
        self.styles.height = self.page = max(height, 1)
        width = self.app.size.width - 2
        if (shown := (width, [*map(row_of, self.items)])) != self._shown:
            self._shown, top = shown, self.scroll_y
            self.set_options(rich_text(row, width) for row in shown[1])
            self.scroll_y = top
        self.highlighted = self.index

    def render_line(self, y: int) -> Strip:
        """Reverse video shows on any terminal, but Textual leaves it out of an option's style."""
        strip = super().render_line(y)
        return (
            strip.apply_style(rich_style("cursor")) if self.scroll_offset.y + y == self.highlighted else strip
        )

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (index := event.style.meta.get("option")) is not None:
            self.post_message(Clicked(chooses=index == self.index))
            self.index = index


class Column(NamedTuple):
    title: str
    width: int = 0  # 0: all that is left


class Table[Item](DataTable[Text], Listing[Item], can_focus=False):
    """For any number of items. It is given only the rows in view, which jump rather than creep."""

    DEFAULT_CSS = """
    Table { overflow: hidden; }
    Table:ansi > .datatable--header { background: ansi_default; color: ansi_default; text-style: dim; }
    Table:ansi > .datatable--cursor { background: ansi_default; color: ansi_default; text-style: reverse; }
    Table:ansi > .datatable--hover, Table:ansi > .datatable--header-hover { background: ansi_default; }
    """

    def __init__(self, *, show_header: bool = True) -> None:
        super().__init__(show_header=show_header, cursor_type="row")
        self._top = 0
        self._shown: tuple[list[Column], list[Sequence[Row]]] = [], []

    def take(self, items: Sequence[Item], index: int | None = None) -> None:
        """The highlight stays on its row of the screen, where it can."""
        self._top += 0 if index is None else index - self.index
        super().take(items, index)

    def show(self, columns: Sequence[Column], cells_of: Callable[[Item], Sequence[Row]], height: int) -> None:
        """`height` includes the header."""
        self.page = max(height - self.show_header, 1)
        self.styles.height = self.page + self.show_header
        if not self._top <= self.index < self._top + self.page:
            self._top = self.index - self.page // 2
        self._top = max(min(self._top, len(self.items) - self.page), 0)
        rest = self.app.size.width - sum(column.width + 2 * self.cell_padding for column in columns)
        sized = [Column(title, width or max(rest, 1)) for title, width in columns]
        rows = [cells_of(item) for item in self.items[self._top : self._top + self.page]]
        if (sized, rows) != self._shown:
            self._shown = sized, rows
            self.clear(columns=True)
            for title, width in sized:
                self.add_column(Text(title), width=width)
            for cells in rows:
                self.add_row(
                    *(rich_text(cell, column.width) for cell, column in zip(cells, sized, strict=True))
                )
        self.move_cursor(row=self.index - self._top, scroll=False)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if 0 <= (row := event.style.meta.get("row", -1)) < len(self.items) - self._top:
            self.post_message(Clicked(chooses=self._top + row == self.index))
            self.index = self._top + row
