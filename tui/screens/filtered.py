"""A list that narrows as you type."""

from abc import abstractmethod
from typing import Generic, TypeVar

from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Field, Picker
from mojiscope.tui.text.rows import Row

Item = TypeVar("Item")


class FilteredList(Dialog, Generic[Item]):
    label = "Filter"
    nothing = "Nothing matches."

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.field, self.picker = Field(), Picker()

    @abstractmethod
    def items(self) -> list[Item]: ...

    @abstractmethod
    def row_of(self, item: Item) -> Row: ...

    @abstractmethod
    def choose(self, item: Item) -> None: ...

    def highlighted(self) -> None:
        """The user has moved the highlight."""

    def list_height(self, room: int) -> int:
        return room - 1

    @property
    def current(self) -> Item | None:
        return items[min(self.picker.index, len(items) - 1)] if (items := self.items()) else None

    def body(self, width: int, room: int) -> list[Row]:
        items = self.items()
        rows = self.picker.draw(
            len(items), lambda number: self.row_of(items[number]), width, self.list_height(room)
        )
        return [
            self.field.draw(self.label, width),
            *(rows if items else [[(self.nothing, "bad")], *rows[1:]]),
        ]

    def press(self, key: str) -> None:
        typed = self.field.text
        if key == "enter":
            if (item := self.current) is not None:
                self.choose(item)
        elif self.picker.press(key, len(self.items())):
            self.highlighted()
        elif self.field.press(key) and self.field.text != typed:
            self.picker.index = 0
            self.highlighted()

    def paste(self, text: str) -> None:
        self.field.insert(text.strip("\r\n"))
        self.picker.index = 0
        self.highlighted()

    def click(self, row: int) -> None:
        before = self.picker.index
        if self.picker.click(row - 1, len(self.items())):
            self.handle("enter") if before == self.picker.index else self.highlighted()
