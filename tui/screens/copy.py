"""`y`: copy the selection, or the character at the cursor."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.charsets.encoder import substitute
from mojiscope.conversion.edits import in_place_of_invalid
from mojiscope.conversion.policies import OnInvalid
from mojiscope.errors import Problem
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.listings import Choices
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import hex_bytes, plural

# Terminals drop longer OSC 52 sequences without a word.
MOST_BYTES = 16 << 10
_SHOWN = 200


class _Form(NamedTuple):
    name: str
    text: str | None


def _escaped(cell: Cell) -> str:
    if cell.style == "error":
        return in_place_of_invalid(cell.data, OnInvalid.ESCAPE)
    return "".join(
        ascii(c)[1:-1] if (c.isascii() and c.isprintable()) or c in "\t\r\n" else substitute(c, "escape")
        for c in cell.text
    )


def _row(form: _Form) -> Row:
    shown: Row = [(form.text[:_SHOWN], "") if form.text is not None else ("invalid bytes are no text", "dim")]
    return [(f"{form.name[0]} ", "key"), (f"{form.name:<9}", "title"), *shown]


class Copy(ListSheet[_Form]):
    heading = "Copy"
    listing: Choices[_Form]
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("t", "copy(0)"),
        letter("h", "copy(1)"),
        letter("e", "copy(2)"),
        letter("y", "confirm"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        session = self.session
        span = session.selection or range(session.state.cursor, session.state.cursor + 1)
        if len(span) > MOST_BYTES:
            raise Problem(f"the selection is over the clipboard's limit of {MOST_BYTES:,} bytes; select less")
        if not (cells := list(session.survey.pages.between(span.start, span.stop))):
            raise Problem("there is nothing to copy")
        has_faults = any(cell.style == "error" for cell in cells)
        forms = [
            _Form("text", None if has_faults else "".join(cell.text for cell in cells)),
            _Form("hex", hex_bytes(b"".join(cell.data for cell in cells))),
            _Form("escapes", "".join(map(_escaped, cells))),
        ]
        self.listing = Choices()
        self.listing.take(forms, int(has_faults))

    def body(self) -> Iterable[Widget]:
        yield self.listing

    def fill(self, width: int, room: int) -> None:
        self.listing.show(_row, len(self.listing.items))

    def hints(self) -> list[Hint]:
        forms = (Hint(form.name[0], form.name) for form in self.listing.items)
        return [*forms, Hint("enter", "the lit one"), Hint("escape", "cancel")]

    def action_confirm(self) -> None:
        self.action_copy(self.listing.index)

    def action_copy(self, number: int) -> None:
        name, text = self.listing.items[number]
        if text is None:
            raise Problem("invalid bytes would be lost as text; copy hex or escapes")
        self.app.copy_to_clipboard(text)
        self.session.update(anchor=None)
        self.session.say(f"Copied as {name}, {plural(len(text), 'character')}: {text[:_SHOWN]}", "good")
        self.close()
