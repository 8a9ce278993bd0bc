"""What every pane needs in order to draw: the lit spans and the number format."""

from collections.abc import Callable
from typing import NamedTuple

from mojiscope.document.tally import Position
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.text.rows import Row
from mojiscope.tui.text.styles import StyleName
from mojiscope.unicode.characters import code_point

_BYTE_FORMATS = {16: "02X", 10: "3d", 2: "08b"}


class Look(NamedTuple):
    cursor: int
    character: range  # the bytes of the cursor's character
    selection: range
    is_match: Callable[[int, int], bool]
    place: Callable[[int], Position | None]
    radix: int
    ascii_only: bool
    last_line: int  # or a guess at it
    is_plain: bool = False  # the reading view

    def lit(self, start: int, end: int, style: StyleName) -> StyleName:
        """The style of something that stands for these bytes."""
        if start < self.character.stop and self.character.start < end:
            return "cursor"
        if start < self.selection.stop and self.selection.start < end:
            return "selected"
        return "match" if self.is_match(start, end) else style

    @property
    def byte_width(self) -> int:
        return len(self.byte(0))

    def byte(self, value: int) -> str:
        return format(value, _BYTE_FORMATS[self.radix])

    def offset(self, value: int, size: int) -> str:
        form = "d" if self.radix == 10 else "X"
        return format(value, form).zfill(max(len(format(max(size - 1, 0), form)), 4))

    def code_point(self, character: str) -> str:
        return (
            code_point(character)
            if self.radix == 16
            else format(ord(character), "6d" if self.radix == 10 else "08b")
        )

    def bytes_of(self, cell: Cell, places: range) -> Row:
        """Some of a cell's bytes, each after a separator. An error's is a mark that needs no colour."""
        row: Row = []
        for place in places:
            kind = cell.style or ("" if cell.text.isascii() else "continuation" if place else "lead")
            style = self.lit(cell.start, cell.end, cell.mark or kind)
            # Joined to its neighbour, a separator costs no escape sequence of its own.
            is_plain = style in ("lead", "continuation", "blank", "bom")
            row.append(
                ("!", "bad")
                if cell.mark == "error" and not place
                else (" ", style if is_plain or place > places.start else "")
            )
            is_exact = len(cell.data) > 1 and not cell.cause and cell.start + place == self.cursor
            row.append((self.byte(cell.data[place]), (style, "note") if is_exact else style))
        return row
