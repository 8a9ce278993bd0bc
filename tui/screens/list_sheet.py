"""A dialog around a list or a table."""

from typing import ClassVar

from textual.binding import BindingType

from mojiscope.tui.screens.list_screen import ListScreen
from mojiscope.tui.screens.sheet import Sheet, letter
from mojiscope.tui.widgets.listings import Clicked


class ListSheet[Item](Sheet, ListScreen[Item]):
    BINDINGS: ClassVar[list[BindingType]] = [letter("space", "page(1)"), letter("q", "cancel")]

    def on_clicked(self, message: Clicked) -> None:
        self.problem = ""
        self.host.guarded(self.action_confirm if message.chooses else self.moved)
