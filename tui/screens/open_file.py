"""`o`: pick a file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from textual.widget import Widget

from mojiscope.document.source import open_source
from mojiscope.tui.model.jobs import Errand
from mojiscope.tui.model.state import State
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.text.rows import Row
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.listings import Column, Table
from mojiscope.tui.widgets.panes.desk import Desk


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


def _cells_of(item: Listed) -> list[Row]:
    leads_on = item.name.endswith("/") or item is _SCRATCHPAD
    return [[(item.name, "key" if leads_on else ""), (f"  {item.about}", "dim")]]


class OpenFile(ListSheet[Listed]):
    heading = "Open"
    listing: Table[Listed]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.field, self.listing = Field(placeholder="a name or a path"), Table(show_header=False)
        self._line, self._matches = Labelled("Path", self.field), _Matches("")
        self._reading: Errand = self.session.start_errand(self._matches.read())
        self.listing.take(self._listed())

    def closing(self) -> None:
        self._reading.cancel()

    def _listed(self) -> list[Listed]:
        folder, typed = os.path.split(self.typed)
        found = [*map(Listed, self._matches.names)]
        if not typed:
            return [*([] if folder else [_SCRATCHPAD]), Listed("../"), *found]
        return found or [Listed("../" if typed == ".." else typed, "as typed")]

    def edited(self) -> None:
        self._reading.cancel()
        self._matches = _Matches(self.typed)
        self._reading = self.session.start_errand(self._matches.read())
        self.listing.take(self._listed(), 0)

    def body(self) -> Iterable[Widget]:
        return self._line, self.listing

    def fill(self, width: int, room: int) -> None:
        self.listing.take(self._listed())
        self.listing.show([Column("Name")], _cells_of, room - 1)

    def note(self) -> Row:
        if self._reading.is_running:
            return [(" reading the folder… ", "dim")]
        count = self._matches.count
        return [(f" {_MOST_NAMES:,} of {count:,}; type to narrow ", "dim")] if count > _MOST_NAMES else []

    def hints(self) -> list[Hint]:
        return [
            Hint("down", "move", "↑↓"),
            Hint("tab", "complete"),
            Hint("enter", "open"),
            Hint("escape", "cancel"),
        ]

    def action_next_tab(self, step: int) -> None:
        if (entry := self.listing.current) and entry is not _SCRATCHPAD:
            self.set_typed(os.path.join(os.path.dirname(self.typed), entry.name))
            self.edited()

    def action_confirm(self) -> None:
        if self.listing.current is _SCRATCHPAD:
            self.close_for("scratchpad")
            return
        self.action_next_tab(1)
        if not self.typed.endswith("/") and "\0" not in self.typed:
            path, state = os.path.expanduser(self.typed), self.session.state
            source = open_source(f"./{path}" if path == "-" else path, pipes=False)
            self.session.set(State(pane=state.pane, radix=state.radix), source)
            self.close()
