"""`c`: the text at the cursor read several ways, and written as each encoding and read as each."""

import locale
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.charsets import aliases
from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import ASCII, UTF8, UTF16BE, UTF16LE, WINDOWS_1252, Charset
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from mojiscope.scan.examine import Examiner
from mojiscope.scan.scanner import build_index
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit
from mojiscope.tui.model.state import TEXT
from mojiscope.tui.screens import round_trips
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.pictures import in_column, marked_text
from mojiscope.tui.text.rows import Row, indented
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.listings import Column, Table
from mojiscope.tui.widgets.panes.desk import Desk

_READINGS, _GRID, _BY_BYTE = "readings", "written and read", "by byte"
_NAME, _ERRORS, _BYTE_WIDTH = Column("Read as", 13), Column("Errors", 6), 7
# Bytes: how far a telling one is sought, how many are shown before it, and how many in all.
_REACH, _LEAD, _SHOWN = 1 << 16, 16, 400


def _count_in_words(count: int | None) -> Row:
    if count is None:
        return [("…", "dim")]
    short = f"{count / 1e6:.0f}M" if count >= 1e6 else f"{count / 1e3:.0f}k" if count >= 1e4 else f"{count:,}"
    return [(short, "bad")] if count else [("none", "good")]


class Compare(ListSheet[Charset]):
    heading = "Compare"
    tab_names = (_READINGS, _GRID, _BY_BYTE)
    listing: Table[Charset]
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("left,h", "across(-1)"),
        letter("right,l", "across(1)"),
        letter("c", "cancel"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        if not self.session.source.size:
            raise Problem("there are no bytes to compare; s opens the scratchpad")
        self.listing, self._grid = Table(), Canvas()
        self._errors: Inquiry[dict[Charset, int]] = Inquiry(self.session.start_fallible_job)
        self._units = lru_cache(32)(self._read)

    def closing(self) -> None:
        self._errors.drop()

    def is_ready_for(self, key: str) -> bool:
        self._catch_up()
        return key != "down" or not self.session.is_small or self.session.has_suggestions

    def _catch_up(self) -> None:
        session, system = self.session, aliases.find(locale.getencoding())
        suggestions = session.suggestions()
        suggested = [candidate.charset for candidate in suggestions.candidates[:3]] if suggestions else []
        usual = [UTF8, WINDOWS_1252, UTF16LE, UTF16BE, ASCII, *([system.charset] if system else [])]
        before, charsets = (
            self.listing.current,
            list(dict.fromkeys([session.document.charset, *suggested, *usual])),
        )
        self.listing.take(charsets, charsets.index(before) if before in charsets else 0)

    def _count_errors(self, emit: Emit[dict[Charset, int]]) -> None:
        errors = {}
        for charset in self.listing.items:
            facts = Facts(Document(self.session.source, Choice(charset)))
            errors[charset] = build_index(Examiner(facts, frozenset()), lines=False).total.invalid
            emit(errors)

    def _read(self, charset: Charset, start: int) -> dict[int, str]:
        """By offset, the text of each unit that starts there."""
        document, end = Document(self.session.source, Choice(charset)), start + _SHOWN
        block = document.block(range(document.page_number(start), document.page_number(end) + 1))
        found = {block.start + at: text for at, _, text in block.units() if start <= block.start + at < end}
        return ({0: "\ufeff"} if document.start and not start else {}) | found

    def _start(self) -> int:
        """Running text starts a little before the next byte on which readings differ, and on its line."""
        session, cell = self.session, self.session.cell
        cursor = cell.start if cell else 0
        if self.tab == _BY_BYTE:
            return max(cursor - 1, 0)
        telling = re.search(b"[^\t\n\r -~]", session.source.read(cursor, cursor + _REACH))
        place = cursor + (telling.start() if telling else 0)
        lead = session.source.read(place - _LEAD, place)
        return place - len(re.split(b"[\r\n]", lead)[-1])

    def body(self) -> Iterable[Widget]:
        return self.listing, self._grid

    def fill(self, width: int, room: int) -> None:
        self._catch_up()
        self.listing.display = self.tab != _GRID
        self._grid.show(indented(round_trips.draw(self.desk, width - 2)[:room]) if self.tab == _GRID else [])
        start, errors = self._start(), self._errors.ask(tuple(self.listing.items), self._count_errors) or {}
        count = (width - _NAME.width - _ERRORS.width - 4) // (_BYTE_WIDTH + 2)
        data = self.session.source.read(start, start + max(count, 1))

        def cells_of(charset: Charset) -> Sequence[Row]:
            units = self._units(charset, start)
            if self.tab == _BY_BYTE:
                shown = [self._unit(units.get(start + place)) for place in range(len(data))]
            else:
                shown = [marked_text("".join(units.values()), self.ascii_only)]
            return [[(charset.name, "title")], _count_in_words(errors.get(charset)), *shown]

        by_byte = [Column(f"{byte:02X}", _BYTE_WIDTH) for byte in data]
        columns = by_byte if self.tab == _BY_BYTE else [Column(f"The text from offset {start}")]
        self.listing.show([_NAME, _ERRORS, *columns], cells_of, min(len(self.listing.items) + 1, room))

    def _unit(self, text: str | None) -> Row:
        if not text:
            return [("┆", "dim")]
        if is_mark(text):
            return [("✗ error", "bad")]
        return [
            (in_column(text[0], self.ascii_only), "" if text.isascii() else "lead"),
            (f"{ord(text[0]):04X}", "dim"),
        ]

    def note(self) -> Row:
        pending: Row = [] if self.session.has_suggestions else [(" detecting… ", "dim")]
        return pending + super().note()

    def hints(self) -> list[Hint]:
        reading = [] if self.tab == _GRID else [Hint("down", "reading", "↑↓"), Hint("enter", "adopt")]
        return [
            *reading,
            Hint("right", "other place", "←→"),
            Hint("tab", "next view"),
            Hint("escape", "close"),
        ]

    def action_across(self, step: int) -> None:
        self.session.update(cursor=self.desk.pane(TEXT).across(self.session.state.cursor, step))

    def action_confirm(self) -> None:
        session, chosen = self.session, self.listing.current
        if self.tab != _GRID and chosen and chosen != session.document.charset:
            session.change(session.state.settings._replace(source=Choice(chosen)))
        self.close()
