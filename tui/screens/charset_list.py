"""Choosing an encoding, with the panes showing each one as the highlight passes over it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from textual.widget import Widget

from mojiscope.charsets import aliases
from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.languages import usual_encodings
from mojiscope.charsets.table import CHARSETS, supersets
from mojiscope.conversion.settings import Settings
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.text.rows import Row, in_lines
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.listings import Column, Table
from mojiscope.tui.widgets.panes.desk import Desk

_NAME = Column("Encoding", 16)
_NOTHING = "No encoding matches; try a name such as latin1 or a language such as Greek."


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
    # A wider encoding often goes by another name, as windows-31j does beside Shift_JIS.
    widened = [one for charset in found for one in (charset, *supersets(charset))] if typed else found
    rest = [
        charset
        for charset in dict.fromkeys([*found[:1], *widened])
        if not (exact and charset == exact.charset)
    ]
    return first + [Option(charset.name, Choice(charset), charset.title) for charset in rest]


class CharsetList(ListSheet[Option]):
    listing: Table[Option]
    evidence_rows = 0

    def __init__(self, desk: Desk, current: Choice | None) -> None:
        super().__init__(desk)
        self.field, self.listing = Field(placeholder="a name or a language"), Table(show_header=False)
        self._line, self._evidence = Labelled("Filter", self.field), Canvas()
        options = self.options()
        self.listing.take(
            options, next((n for n, option in enumerate(options) if option.choice == current), 0)
        )

    def leading(self) -> list[Option]:
        """What stands above the table while nothing is typed."""
        return []

    def settings_with(self, choice: Choice | None) -> Settings:
        raise NotImplementedError

    def evidence(self) -> Row:
        return []

    def options(self) -> list[Option]:
        if self.typed.strip():
            return _matching(self.typed)
        leading = self.leading()
        listed = {option.name for option in leading}
        return leading + [option for option in _matching("") if option.name not in listed]

    def columns(self) -> list[Column]:
        return [_NAME, Column("About")]

    def cells_of(self, option: Option) -> list[Row]:
        is_suggested = option.is_suggested
        return [
            [(option.name, "good" if is_suggested else "title")],
            [(option.about, "" if is_suggested else "dim")],
        ]

    def body(self) -> Iterable[Widget]:
        return self._line, self.listing, self._evidence

    def fill(self, width: int, room: int) -> None:
        # Suggestions arrive above the highlight, which must stay on its encoding.
        before, options = self.listing.current, self.options()
        self.listing.take(
            options, next((n for n, one in enumerate(options) if before and one.name == before.name), 0)
        )
        self.listing.show(
            self.columns(), self.cells_of, max(min(room * 2 // 5, room - 1 - self.evidence_rows), 1)
        )
        evidence: Row = self.evidence() if options else [(_NOTHING, "bad")]
        self._evidence.show(in_lines(evidence, width, self.evidence_rows or int(not options)))

    def hints(self) -> list[Hint]:
        return [Hint("down", "try", "↑↓"), Hint("enter", "keep"), Hint("escape", "go back")]

    def edited(self) -> None:
        self.listing.take(self.options(), 0)
        self.moved()

    def moved(self) -> None:
        if option := self.listing.current:
            self.try_out(self.settings_with(option.choice))

    def action_confirm(self) -> None:
        if option := self.listing.current:
            self.keep(self.settings_with(option.choice))

    def action_cancel(self) -> None:
        self.give_up()
