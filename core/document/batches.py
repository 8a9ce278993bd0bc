"""A pipe as a series of small documents, each of the whole lines that have arrived."""

from codecs import BOM_UTF32_LE
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.bom_rules import Reading
from mojiscope.document.pages import Document
from mojiscope.document.seams import after_last
from mojiscope.document.source import Source
from mojiscope.document.tally import Position, Tally, tally_lines
from mojiscope.system.parallel import keep_freed_blocks

# A line that is longer than this is passed on in parts.
_LONGEST_LINE = 1 << 20
_LONGEST_BOM = 4
# After so many bytes more are likely, and the fast paths that need NumPy are worth its import.
_LONG_STREAM = 4 << 20


class Batch(NamedTuple):
    """After the first, each starts with a line end that is not its own, so that nothing takes it for a file's start."""

    document: Document
    lead: int  # the bytes that are not its own
    offset: int  # in the stream, of the first that is
    before: Tally  # of the stream's lines

    def offset_of(self, offset: int) -> int:
        return self.offset + offset - self.lead

    def position_of(self, position: Position) -> Position:
        if not self.lead:
            return position
        (line, column), own_line = self.before.position, position.line - 1
        return Position(line + own_line - 1, position.column + (column - 1 if own_line == 1 else 0))

    def up_to(self, offset: int) -> Batch:
        """Only the whole lines before an offset."""
        document = self.document
        data = document.source.read(0, offset)
        end = max(_after_last_line_end(data, document, is_final=True), self.lead)
        return self._replace(
            document=Document(Source(document.source.name, data[:end]), _reading_of(document, end))
        )


def _reading_of(document: Document, size: int) -> Reading:
    return document.reading if size >= document.start else document.reading._replace(bom=b"")


def batches(name: str, read: Callable[[], bytes], choice: Choice | None) -> Iterator[Batch]:
    """`read` gives what has arrived, and nothing only at the end."""
    data, lead, offset, before = b"", 0, 0, Tally()  # the data starts with the lead
    reading: Reading | None = None
    while True:
        data += (chunk := read())
        if chunk and not reading and _may_be_cut_in_bom(data):
            continue
        document = Document(Source(name, data), reading or choice)
        end = _end_of_batch(document, data) if chunk else document.size
        if end > lead or not (chunk or reading):
            whole = Document(Source(name, data[:end]), document.reading)
            yield Batch(whole, lead, offset, before)
            before = before.then(tally_lines(whole.between(max(lead, whole.start), end)))
            if offset >= _LONG_STREAM:
                import_module("mojiscope.unicode.vector")
                keep_freed_blocks()
            if chunk:
                whole.source.close()
            offset += end - lead
            reading = document.reading._replace(bom=b"")
            next_lead = document.seams.lf + document.seams.state_at(end)
            data, lead = next_lead + data[end:], len(next_lead)
        if not chunk:
            return
        # Documents refer to themselves, so their bytes would wait for Python's next collection.
        document.source.close()


def _may_be_cut_in_bom(data: bytes) -> bool:
    """UTF-32's BOM starts like UTF-16's, and is told from it by the size too."""
    if len(data) < _LONGEST_BOM:
        return data[0] in b"\xef\xfe\xff\0"
    return data.startswith(BOM_UTF32_LE) and len(data) % 4 != 0


def _end_of_batch(document: Document, data: bytes) -> int:
    end = _after_last_line_end(data, document, is_final=False)
    return document.page_start(document.page_count - 3) if len(data) - end > _LONGEST_LINE else end


def _after_last_line_end(data: bytes, document: Document, *, is_final: bool) -> int:
    lf, cr = document.seams.lf, document.seams.cr
    ends = []
    for sign in (lf, cr, *document.seams.other_line_ends):
        # More CRs or an LF may follow a CR, and be part of the same line end.
        stop = len(data)
        while sign == cr and not is_final and stop and (data.endswith(cr, 0, stop) or stop % len(cr)):
            stop -= stop % len(cr) or len(cr)
        ends.append(after_last(sign, data, stop))
    return max(ends)
