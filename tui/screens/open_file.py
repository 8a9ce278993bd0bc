"""`o`: pick a file."""

import os
from functools import lru_cache
from typing import NamedTuple

from mojiscope.core.source import open_source
from mojiscope.tui.rows import Row
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.filtered import FilteredList
from mojiscope.tui.screens.widgets import Field
from mojiscope.tui.state import State


class Entry(NamedTuple):
    name: str  # a directory's ends with a slash
    about: str = ""


_SCRATCHPAD = Entry("Scratchpad", "type or paste text, hex bytes or code points")


def _listing(folder: str) -> list[Entry]:
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as found:
            names = [entry.name + "/" * os.path.isdir(entry) for entry in found]
    except (OSError, ValueError):
        return []
    return [Entry(name) for name in sorted(names, key=lambda name: (name.startswith("."), name.lower()))]


class OpenFile(FilteredList[Entry]):
    title, label = "Open", "Path"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._listing = lru_cache(4)(_listing)

    def items(self) -> list[Entry]:
        folder, typed = os.path.split(self.field.text)
        if not typed:
            return [*([] if folder else [_SCRATCHPAD]), Entry("../"), *self._listing(folder)]
        found = [entry for entry in self._listing(folder) if typed.lower() in entry.name.lower()]
        found.sort(key=lambda entry: (entry.name.rstrip("/") != typed, not entry.name.startswith(typed)))
        return found or [Entry(typed + "/" * (typed == ".."), "as typed")]

    def row_of(self, item: Entry) -> Row:
        return [
            (item.name, "key" if item.name.endswith("/") or item is _SCRATCHPAD else ""),
            (f"  {item.about}", "dim"),
        ]

    def keys(self) -> list[tuple[str, str]]:
        return [
            ("↑↓", "move"),
            ("type", "a name or path"),
            ("Tab", "complete"),
            ("Enter", "open"),
            ("Esc", "cancel"),
        ]

    def press(self, key: str) -> None:
        if key == "tab" and (entry := self.current) and entry is not _SCRATCHPAD:
            self._complete(entry)
        else:
            super().press(key)

    def _complete(self, entry: Entry) -> None:
        self.field, self.picker.index = Field(os.path.join(os.path.dirname(self.field.text), entry.name)), 0

    def choose(self, item: Entry) -> None:
        if item is _SCRATCHPAD:
            self.host.perform("scratchpad")
            return
        self._complete(item)
        if not item.name.endswith("/") and "\0" not in self.field.text:
            path, state = os.path.expanduser(self.field.text), self.session.state
            source = open_source(f"./{path}" if path == "-" else path, pipes=False)
            self.session.set(State(pane=state.pane, radix=state.radix), source)
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    return OpenFile(host)
