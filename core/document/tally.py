"""Counts of characters and line ends, which add up block by block to positions."""

import sys
from typing import NamedTuple

from mojiscope.charsets.decoders import undefined_bytes
from mojiscope.charsets.table import Family
from mojiscope.document.pages import Block

# Below this, importing NumPy costs more than it saves.
VECTOR_SIZE = 24 << 20
# Once it is loaded, it pays for so many bytes at a time.
_ENOUGH_ONCE_LOADED = 16 << 10


class Position(NamedTuple):
    line: int
    column: int


class Tally(NamedTuple):
    code_points: int = 0
    invalid: int = 0
    lf: int = 0
    crlf: int = 0
    cr: int = 0
    tail: int = 0  # columns after the last line end

    @property
    def line_ends(self) -> int:
        return self.lf + self.crlf + self.cr

    @property
    def newlines(self) -> dict[str, int]:
        return {"lf": self.lf, "crlf": self.crlf, "cr": self.cr}

    @property
    def position(self) -> Position:
        """Where the next character stands."""
        return Position(self.line_ends + 1, self.tail + 1)

    def then(self, later: "Tally") -> "Tally":
        return Tally(
            self.code_points + later.code_points,
            self.invalid + later.invalid,
            self.lf + later.lf,
            self.crlf + later.crlf,
            self.cr + later.cr,
            later.tail if later.line_ends else self.tail + later.tail,
        )


def is_worth_vectors(block: Block) -> bool:
    is_ready = "numpy" in sys.modules and len(block.data) >= _ENOUGH_ONCE_LOADED
    return is_ready or block.document.size >= VECTOR_SIZE


def tally_text(text: str, invalid: int = 0) -> Tally:
    lf = text.count("\n")
    cr, crlf = (text.count("\r"), text.count("\r\n")) if "\r" in text else (0, 0)
    tail = len(text) - 1 - max(text.rfind("\n"), text.rfind("\r"))
    return Tally(len(text) - invalid, invalid, lf - crlf, crlf, cr - crlf, tail)


def tally(block: Block, *, lines: bool = True, plainly: bool = False) -> Tally:
    """Without `lines`, line ends may go uncounted. `plainly` spares the screen's process the import of NumPy."""
    data, document = block.data, block.document
    is_utf8 = document.charset.family is Family.UTF8
    if is_utf8 and not lines and data.isascii():
        return Tally(len(data))
    is_single_byte = document.charset.family is Family.SINGLE_BYTE
    if plainly or not (data and (is_utf8 or is_single_byte) and is_worth_vectors(block)):
        return tally_text(*block.replaced())
    from mojiscope.unicode.vector import count_newlines, count_utf8

    if is_single_byte:
        invalid = sum(data.count(byte) for byte in undefined_bytes(document.charset) if byte in data)
        code_points = len(data) - invalid
    else:
        code_points, invalid = (len(data), 0) if data.isascii() else count_utf8(data)
    if not lines:
        return Tally(code_points, invalid)
    line_start = data.rfind(b"\n") + 1
    line_start = data.rfind(b"\r", line_start) + 1 or line_start
    tail = len(document.decoder.decode(data[line_start:], "replace")) if line_start else code_points + invalid
    return Tally(code_points, invalid, *count_newlines(data), tail)
