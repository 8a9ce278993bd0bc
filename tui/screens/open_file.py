"""`o`: pick a file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mojiscope.document.source import open_source
from mojiscope.tui.model.jobs import Errand
from mojiscope.tui.model.state import State
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.filtered import FilteredList
from mojiscope.tui.screens.widgets import Field
from mojiscope.tui.text.rows import Row


class Listed(NamedTuple):
    name: str  # a directory's ends with a slash
    about: str = ""


_SCRATCHPAD = Listed("Scratchpad", "type or paste text, hex bytes or code points")
# A folder is read this many names at a time between keys, and no more are listed: it may hold millions.
_MOST_NAMES = 5000


def _name_of(entry: os.DirEntry[str]) -> str:
    with suppress(OSError):
        return entry.name + "/" * entry.is_dir()
    return entry.name


class _Matches:
    """The best names for a path typed so far, of those that have been read."""

    def __init__(self, path: str) -> None:
        self.path, self.count = path, 0
        self.names: list[str] = []
        self._folder, self._typed = os.path.split(path)

    def _rank(self, name: str) -> tuple[bool, bool, bool, str]:
        return name.rstrip("/") != self._typed, not name.startswith(self._typed), name[0] == ".", name.lower()

    def read(self) -> Iterator[bool]:
        folder, typed = os.path.expanduser(self._folder) or ".", self._typed
        # The very name comes first, however late the folder lists it: Enter may not wait.
        exact = os.path.join(folder, typed)
        if typed not in ("", ".", "..") and os.path.lexists(exact):
            self.names, self.count = [typed + "/" * os.path.isdir(exact)], 1
        with suppress(OSError, ValueError), os.scandir(folder) as entries:
            while batch := list(islice(entries, _MOST_NAMES)):
                found = [_name_of(e) for e in batch if e.name != typed and typed.lower() in e.name.lower()]
                self.count += len(found)
                self.names = sorted(self.names + found, key=self._rank)[:_MOST_NAMES]
                if len(batch) == _MOST_NAMES:
                    yield False


class OpenFile(FilteredList[Listed]):
    title, label = "Open", "Path"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._matches = _Matches("")
        self._reading: Errand = self.session.start_errand(self._matches.read())

    def on_close(self) -> None:
        self._reading.cancel()

    def items(self) -> list[Listed]:
        if self._matches.path != self.field.text:
            self._reading.cancel()
            self._matches = _Matches(self.field.text)
            self._reading = self.session.start_errand(self._matches.read())
        folder, typed = os.path.split(self.field.text)
        found = [*map(Listed, self._matches.names)]
        if not typed:
            return [*([] if folder else [_SCRATCHPAD]), Listed("../"), *found]
        return found or [Listed("../" if typed == ".." else typed, "as typed")]

    def note(self) -> Row:
        if self._reading.is_running:
            return [(" reading the folder… ", "dim")]
        count = self._matches.count
        return [(f" {_MOST_NAMES:,} of {count:,}; type to narrow ", "dim")] if count > _MOST_NAMES else []

    def row_of(self, item: Listed) -> Row:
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

    def _complete(self, entry: Listed) -> None:
        self.field, self.picker.index = Field(os.path.join(os.path.dirname(self.field.text), entry.name)), 0

    def choose(self, item: Listed) -> None:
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
