"""A whole file of UTF-16 that a program treated as 8-bit text: it changed the line ends, or saved it again."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import UTF16BE, UTF16LE, Charset
from mojiscope.codes import Code
from mojiscope.document.pages import BLOCK_PAGES, Block, Document
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import everyday_name
from mojiscope.history.pieces import LOST, Edit

# Enough of the source to hold a surrogate pair or a CRLF, however it was wrapped.
_OVERHANG = 24
# The NUL that is left of a CR, and the whole CR.
_WITHOUT_CR = {
    UTF16LE: (re.compile(rb"\0(?=\n\0)"), b"\r\0"),
    UTF16BE: (re.compile(rb"\0(?=\0\n)"), b"\0\r"),
}


class Wrapping(NamedTuple):
    charset: Charset
    read_as: Charset | None = None  # the page that it was read in, before it was saved as UTF-8
    is_filtered: bool = False  # whether each LF byte was given a CR
    lacks_crs: bool = False  # whether each CR byte was deleted
    # For each block, the length of all before it when unwrapped. Only its parity tells where characters start.
    lengths: tuple[int, ...] = ()

    def in_words(self) -> str:
        events = [everyday_name(self.charset)]
        events += [f"read as {everyday_name(self.read_as)} and saved as UTF-8"] if self.read_as else []
        events += ["put through a filter that made each LF byte a CRLF"] if self.is_filtered else []
        events += ["put through a filter that deleted each CR byte"] if self.lacks_crs else []
        return ", ".join(events)

    def unwrapped(self, data: bytes, following: bytes = b"") -> bytes:
        if self.is_filtered:
            data = (data[:-1] if data.endswith(b"\r") and following.startswith(b"\n") else data).replace(
                b"\r\n", b"\n"
            )
        if self.lacks_crs:
            pattern, restored = _WITHOUT_CR[self.charset]
            data = pattern.sub(lambda nul: restored if nul.start() < len(data) else nul[0], data + following)
            data = data[: len(data) - len(following)]
        if self.read_as:
            misreader, text = misreader_for(self.read_as), data.decode(errors="ignore")
            return misreader.bytes_of(text) or misreader.lenient_bytes_of(text)
        return data

    def _between(self, document: Document, start: int, end: int) -> bytes:
        start = max(start, document.start)
        return self.unwrapped(document.source.read(start, end), document.source.read(end, end + 2))

    def measured(self, document: Document) -> Wrapping:
        blocks = map(document.block, document.block_ranges())
        lengths = (len(self._between(document, block.start, block.end)) for block in blocks)
        return self._replace(lengths=tuple(accumulate(lengths, initial=0)))

    def _overhang(self, document: Document, offset: int, length: int) -> bytes:
        """The bytes after a page's edge that finish a character, or a CRLF, begun before it."""
        before = self._between(document, offset - _OVERHANG, offset)
        after, odd = self._between(document, offset, offset + _OVERHANG), length % 2
        astride = decoder_for(self.charset).decode((before + after[:odd])[-2:] + after[odd : odd + 2])
        return after[: odd + 2 * (bool(before) and (astride > "\uffff" or astride == "\r\n"))]

    def edits(self, page: Block) -> Iterator[Edit]:
        document = page.document
        block = document.page_number(page.start) // BLOCK_PAGES
        length = self.lengths[block] + len(
            self._between(document, document.page_start(block * BLOCK_PAGES), page.start)
        )
        data = self._between(document, page.start, page.end)
        taken = len(self._overhang(document, page.start, length))
        data = (data + self._overhang(document, page.end, length + len(data)))[taken:]
        text = re.sub(MARKS, LOST, decoder_for(self.charset).decode(data))
        if self.read_as and misreader_for(self.read_as).bytes_of(page.text) is None:
            text += LOST  # something here never came through that page
        # Where the filter took a byte of some other character, what follows reads as CJK. So does real CJK.
        if self.lacks_crs and max(text.removeprefix("\ufeff"), default="") >= "\u2e80":
            text += LOST
        is_first = page.start == document.start
        text = text.removeprefix("\ufeff") if is_first else text
        if page.end > page.start:
            yield Edit(page.start, page.end, text, Code.UTF16_REGION, goes_on=not is_first)
