"""The record and field of an offset in a CSV or TSV file."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.core.document import STRETCH_PAGES, Document
from mojiscope.core.parallel import ordered_map
from mojiscope.core.tally import tally_text
from mojiscope.core.waypoints import Waypoints

# The states of the parser, each as a text that leads to it.
_FIELD_START, _UNQUOTED, _QUOTED = "", "x", '"'
# Surrogates that marked text never holds.
_CLOSED_FIELD, _END = "\ud800", "\ud801"


class Cell(NamedTuple):
    record: int = 1
    field: int = 1
    state: str = _FIELD_START

    def then(self, later: "Cell") -> "Cell":
        field = later.field if later.record > 1 else self.field + later.field - 1
        return Cell(self.record + later.record - 1, field, later.state)


def delimiter_of(document: Document) -> str | None:
    """None unless the file is named as a table."""
    suffix = document.source.name.lower()[-4:]
    if suffix != ".csv":
        return "\t" if suffix == ".tsv" else None
    text = document.first_page.text
    if declared := re.match(r"sep=([,;\t|])[\r\n]", text):
        return declared[1]
    lines = re.split("[\r\n]+", re.sub('"[^"]*"', "", text))[:30]

    def agreement(delimiter: str) -> tuple[int, int]:
        widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    # On a tie the comma is more likely a decimal mark than the semicolon is text.
    best = max("\t;,|", key=agreement)
    return best if agreement(best)[0] else ","


def advance(state: str, text: str, delimiter: str) -> Cell:
    """Where `text` leads from the first field of the first record."""
    bare = state + text + _END
    if '"' in bare:
        # A quote opens a field only at the field's start: the one in 5" is text.
        bare = re.sub(f'"(?<![^{delimiter}\r\n]")[^"]*(?:""[^"]*)*"?', _CLOSED_FIELD, bare)
    counted = tally_text(bare)
    if not bare.endswith(_END):
        state = _QUOTED
    else:
        state = _FIELD_START if bare[-2:-1] in delimiter + "\r\n" + _CLOSED_FIELD else _UNQUOTED
    return Cell(counted.line_ends + 1, bare.count(delimiter, len(bare) - counted.tail) + 1, state)


class Cells:
    def __init__(self, document: Document, delimiter: str) -> None:
        self._document, self._delimiter = document, delimiter
        self._waypoints = Waypoints(document.start, Cell())

    def checkpoints(self) -> Iterator[tuple[int, Cell]]:
        """The cell at the end of each stretch. Workers assume that theirs starts a field; few are wrong."""
        stretches = self._document.stretch_ranges()
        cell = Cell()
        for pages, guess in zip(stretches, ordered_map(self._across, stretches), strict=True):
            cell = cell.then(guess if cell.state == _FIELD_START else self._across(pages, cell.state))
            yield self._document.page_start(pages.stop), cell

    def _across(self, pages: range, state: str = _FIELD_START) -> Cell:
        cell = Cell(state=state)
        for block in map(self._document.block, self._document.block_ranges(pages)):
            cell = cell.then(advance(cell.state, block.decode("replace"), self._delimiter))
        return cell

    def add(self, offset: int, cell: Cell) -> None:
        self._waypoints.add(offset, cell)

    def can_place(self, offset: int) -> bool:
        return self._document.page_number(offset) < len(self._waypoints.offsets) * STRETCH_PAGES

    def at(self, offset: int) -> Cell:
        offset = max(offset, self._document.start)
        start, cell = self._waypoints.before(offset)
        text = self._document.between(start, offset).decode("replace")
        cell = cell.then(advance(cell.state, text, self._delimiter))
        if not text.endswith("\r"):
            self._waypoints.remember(offset, cell)
        return cell
