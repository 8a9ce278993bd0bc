"""The cells of a CSV or TSV file: the record and field of an offset, and what lies inside quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.document.checkpoints import Waypoints
from mojiscope.document.pages import STRETCH_PAGES, Block, Document
from mojiscope.document.tally import tally_text
from mojiscope.system.parallel import ordered_map

# The states of the parser, each as a text that leads to it.
_FIELD_START, _UNQUOTED, _QUOTED = "", "x", '"'
# Surrogates that marked text never holds.
_CLOSED_FIELD, _END = "\ud800", "\ud801"
# `re` keeps a record of every doubled quote in a cell, so it is given only this many pages at once.
_PAGES_AT_ONCE = 16
_OTHER_LINE_ENDS = {"\n": "\r", "\r\n": "\r(?!\n)|\n(?<!\r\n)", "\r": "\n"}


class CsvPosition(NamedTuple):
    record: int = 1
    field: int = 1
    state: str = _FIELD_START

    def then(self, later: CsvPosition) -> CsvPosition:
        field = later.field if later.record > 1 else self.field + later.field - 1
        return CsvPosition(self.record + later.record - 1, field, later.state)


def delimiter_of(document: Document) -> str | None:
    """None unless the file is named as a table."""
    suffix = document.source.content_name.lower()[-4:]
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


def _has_quoting(document: Document) -> bool:
    """In a TSV file a quote is text."""
    return document.source.content_name.lower().endswith(".csv")


def _quoted_cell(delimiter: str) -> re.Pattern[str]:
    # A quote opens a field only at the field's start: the one in 5" is text.
    return re.compile(f'"(?<![^{delimiter}\r\n]")[^"]*(?:""[^"]*)*"?')


def _blocks(document: Document, start: int, end: int) -> Iterator[Block]:
    while start < end:
        stop = min(document.page_start(document.page_number(start) + _PAGES_AT_ONCE), end)
        yield document.between(start, stop)
        start = stop


def advance(state: str, text: str, delimiter: str, *, quoting: bool = True) -> CsvPosition:
    """Where `text` leads from the first field of the first record."""
    bare = state + text + _END
    if quoting and '"' in bare:
        bare = _quoted_cell(delimiter).sub(_CLOSED_FIELD, bare)
    counted = tally_text(bare)
    if not bare.endswith(_END):
        state = _QUOTED
    else:
        state = _FIELD_START if bare[-2:-1] in delimiter + "\r\n" + _CLOSED_FIELD else _UNQUOTED
    return CsvPosition(counted.line_ends + 1, bare.count(delimiter, len(bare) - counted.tail) + 1, state)


def _blocks_with_states(document: Document, delimiter: str) -> Iterator[tuple[Block, str]]:
    state = _FIELD_START
    for block in _blocks(document, document.start, document.size):
        yield block, state
        state = advance(state, block.text, delimiter).state


def without_quoted_cells(document: Document) -> Iterator[tuple[Block, str]]:
    """The whole document in blocks, each with its text. In a CSV file, spaces stand for the quoted cells."""
    if not (_has_quoting(document) and (delimiter := delimiter_of(document))):
        yield from ((block, block.text) for block in map(document.block, document.block_ranges()))
        return
    for block, state in _blocks_with_states(document, delimiter):
        blanked = _quoted_cell(delimiter).sub(lambda cell: " " * len(cell[0]), state + block.text)
        yield block, blanked[len(state) :]


def count_cells_with_other_line_ends(document: Document, newline: str) -> int:
    """How many cells would change if every line end became `newline`, which is LF, CRLF or CR itself.

    It is 0 unless the file is named as a CSV.
    """
    if not (_has_quoting(document) and (delimiter := delimiter_of(document))):
        return 0
    other, count = re.compile(_OTHER_LINE_ENDS[newline]), 0
    is_counted = False  # the cell that reaches the end of the block before
    for block, state in _blocks_with_states(document, delimiter):
        text = state + block.text
        cells = _quoted_cell(delimiter).findall(text)
        changed = [bool(other.search(cell)) for cell in cells]
        if is_counted and text.startswith('"'):
            count, changed[0] = count - 1, True
        count += sum(changed)
        is_counted = bool(cells) and changed[-1] and text.endswith(cells[-1])
    return count


class CsvPositions:
    def __init__(self, document: Document, delimiter: str) -> None:
        self._document, self._delimiter = document, delimiter
        self._waypoints = Waypoints(document.start, CsvPosition())

    def checkpoints(self) -> Iterator[tuple[int, CsvPosition]]:
        """The cell at the end of each stretch. Workers assume that theirs starts a field; few are wrong."""
        stretches = self._document.stretch_ranges()
        cell = CsvPosition()
        for pages, guess in zip(stretches, ordered_map(self._across, stretches), strict=True):
            cell = cell.then(guess if cell.state == _FIELD_START else self._across(pages, cell.state))
            yield self._document.page_start(pages.stop), cell

    def _across(self, pages: range, state: str = _FIELD_START) -> CsvPosition:
        return self._walk(
            CsvPosition(state=state), *map(self._document.page_start, (pages.start, pages.stop))
        )

    def _walk(self, cell: CsvPosition, start: int, end: int) -> CsvPosition:
        quoting = _has_quoting(self._document)
        for block in _blocks(self._document, start, end):
            cell = cell.then(advance(cell.state, block.decode("replace"), self._delimiter, quoting=quoting))
        return cell

    def add(self, offset: int, cell: CsvPosition) -> None:
        self._waypoints.add(offset, cell)

    def can_place(self, offset: int) -> bool:
        return self._document.page_number(offset) < len(self._waypoints.offsets) * STRETCH_PAGES

    def at(self, offset: int) -> CsvPosition:
        offset = max(offset, self._document.start)
        start, cell = self._waypoints.before(offset)
        cell, cr = self._walk(cell, start, offset), self._document.seams.cr
        if self._document.source.read(offset - len(cr), offset) != cr:
            self._waypoints.remember(offset, cell)
        return cell
