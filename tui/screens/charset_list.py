"""Choosing an encoding, with the panes showing each one as the highlight passes over it."""

from abc import abstractmethod
from functools import lru_cache
from typing import NamedTuple

from mojiscope.charsets import aliases
from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.languages import usual_encodings
from mojiscope.charsets.table import CHARSETS
from mojiscope.convert.settings import Settings
from mojiscope.tui.screens.dialog import Host
from mojiscope.tui.screens.filtered import FilteredList
from mojiscope.tui.text.rows import Row


class Option(NamedTuple):
    name: str
    choice: Choice | None
    about: str
    is_suggested: bool = False


@lru_cache(maxsize=32)
def _matching(typed: str) -> list[Option]:
    exact = aliases.find(typed.strip())
    first = (
        [Option(exact.charset.name, exact, exact.charset.title + " (with BOM)" * exact.with_bom)]
        if exact
        else []
    )
    found = [
        *map(CHARSETS.__getitem__, usual_encodings(typed)),
        *(c for c in CHARSETS.values() if aliases.matches(c, typed)),
    ]
    rest = [charset for charset in dict.fromkeys(found) if not (exact and charset == exact.charset)]
    return first + [Option(charset.name, Choice(charset), charset.title) for charset in rest]


class CharsetList(FilteredList[Option]):
    nothing = "No encoding matches; try a name such as latin1 or a language such as Greek."

    def __init__(self, host: Host, current: Choice | None) -> None:
        super().__init__(host)
        self.before = self.session.state.settings
        self.picker.index = next((n for n, option in enumerate(self.items()) if option.choice == current), 0)

    @abstractmethod
    def leading(self) -> list[Option]:
        """What stands above the table while nothing is typed."""

    @abstractmethod
    def settings_with(self, choice: Choice | None) -> Settings: ...

    def items(self) -> list[Option]:
        if self.field.text.strip():
            return _matching(self.field.text)
        leading = self.leading()
        listed = {option.name for option in leading}
        return leading + [option for option in _matching("") if option.name not in listed]

    def list_height(self, room: int) -> int:
        return max(room * 2 // 5 - self.needs_preview * 2, 3)

    def row_of(self, item: Option) -> Row:
        return [
            (f"{item.name:<17}", "good" if item.is_suggested else "title"),
            (item.about, "" if item.is_suggested else "dim"),
        ]

    def keys(self) -> list[tuple[str, str]]:
        return [("↑↓", "try"), ("type", "filter by name or language"), ("Enter", "keep"), ("Esc", "go back")]

    def highlighted(self) -> None:
        if option := self.current:
            self.session.update(settings=self.settings_with(option.choice))

    def choose(self, item: Option) -> None:
        self.session.set(
            self.session.state._replace(settings=self.before).changed(self.settings_with(item.choice))
        )
        self.host.close()

    def cancel(self) -> None:
        self.session.update(settings=self.before)
        self.host.close()
