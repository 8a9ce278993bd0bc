"""Ctrl+P: every action, by name."""

from mojiscope.tui.model.keys import ACTIONS, Action
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.filtered import FilteredList
from mojiscope.tui.text.rows import Row


class Palette(FilteredList[Action]):
    title, label = "Commands", ">"

    def items(self) -> list[Action]:
        words = self.field.text.lower().split()
        return [
            action
            for action in ACTIONS
            if all(word in f"{action.meaning} {action.name}".lower() for word in words)
        ]

    def list_height(self, room: int) -> int:
        return room // 2

    def row_of(self, item: Action) -> Row:
        return [(f"{item.label:<10}", "key"), (item.meaning, "")]

    def keys(self) -> list[tuple[str, str]]:
        return [("↑↓", "move"), ("Enter", "run"), ("Esc", "cancel")]

    def choose(self, item: Action) -> None:
        self.host.close()
        self.host.perform(item.name)


def open_dialog(host: Host) -> Dialog:
    return Palette(host)
