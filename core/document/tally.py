"""Counts of characters and line ends, which add up block by block to positions."""

from typing import NamedTuple

from mojiscope.charsets.decoders import undefined_bytes
from mojiscope.charsets.table import Family
from mojiscope.document.pages import Block
from mojiscope.unicode.bulk import vectors_are_ready_for
lazy from mojiscope.unicode.gist import gist_of
lazy from mojiscope.unicode.vector import count_newlines, count_utf8

# Below this, importing NumPy costs more than it saves.
VECTOR_SIZE = 24 << 20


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

    def then(self, later: Tally) -> Tally:
        return Tally(
            self.code_points + later.code_points,
            self.invalid + later.invalid,
            self.lf + later.lf,
            self.crlf + later.crlf,
            self.cr + later.cr,
            later.tail if later.line_ends else self.tail + later.tail,
        )


def is_worth_vectors(block: Block) -> bool:
    return vectors_are_ready_for(block.data) or block.document.size >= VECTOR_SIZE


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
    uses_vectors = vectors_are_ready_for(data) if plainly else is_worth_vectors(block)
    if not (data and (is_utf8 or is_single_byte) and uses_vectors):
        return tally_text(*block.replaced())
    if is_single_byte:
        invalid = sum(data.count(byte) for byte in undefined_bytes(document.charset) if byte in data)
        code_points = len(data) - invalid
    elif data.isascii():
        code_points, invalid = len(data), 0
    else:
        code_points, invalid = count_utf8(gist := gist_of(data).data)
        code_points += len(data) - len(gist)
    if not lines:
        return Tally(code_points, invalid)
    # A block of one long line need not be decoded for its length.
    counted = _line_tally(block) if b"\n" in data or b"\r" in data else Tally(tail=code_points + invalid)
    return counted._replace(code_points=code_points, invalid=invalid)


def tally_lines(block: Block) -> Tally:
    """Enough for a position: characters may go uncounted."""
    has_plain_line_ends = block.document.charset.family in (
        Family.UTF8,
        Family.SINGLE_BYTE,
        Family.MULTI_BYTE,
    )
    return _line_tally(block) if has_plain_line_ends and is_worth_vectors(block) else tally(block)


def _line_tally(block: Block) -> Tally:
    data = block.data
    line_start = data.rfind(b"\n") + 1
    line_start = data.rfind(b"\r", line_start) + 1 or line_start
    tail = len(block.document.decoder.decode(data[line_start:], "replace"))
    return Tally(0, 0, *count_newlines(data), tail)
