"""A source read in one encoding, with random access by page."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, wraps
from typing import Any

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.bom_rules import HEAD, Reading, choose_reading
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import Locator, Unit
from mojiscope.document.seams import PAGE, Seams
from mojiscope.document.source import Source

# Bulk work takes this many pages at once: enough to hide Python's overhead, few enough to stay in cache.
BLOCK_PAGES = 128
# A pass over the file hands a worker this many pages at once.
STRETCH_PAGES = 512

# The offsets at which some bytes start and end.
Span = tuple[int, int]


class Block:
    """Bytes that begin and end on character boundaries. A page is the smallest block between two seams."""

    def __init__(self, document: Document, start: int, data: bytes) -> None:
        self.document, self.start, self.data = document, start, data
        self.end = start + len(data)
        self.state = document.seams.state_at(start)

    @cached_property
    def text(self) -> str:
        """Marked text: each invalid sequence is a lone surrogate."""
        return self.document.decoder.decode(self.data, state=self.state)

    def decode(self, errors: str) -> str:
        return self.document.decoder.decode(self.data, errors, self.state)

    def replaced(self) -> tuple[str, int]:
        """The text with U+FFFD for each invalid sequence, and how many there are."""
        text = self.decode("replace")
        if "\ufffd" not in text:
            return text, 0
        charset = self.document.charset
        holds_real_ones = (charset.is_unicode or charset.codec == "gb18030") and (
            self.document.decoder.encode("\ufffd") in self.data
        )
        return text, len(text) - len(self.decode("ignore")) if holds_real_ones else text.count("\ufffd")

    def units(self) -> Iterator[Unit]:
        """Characters, faults and shift sequences, with offsets from the block's start."""
        return self.document.decoder.units(self.data, self.text, self.state)

    @cached_property
    def _locate(self) -> Locator:
        return self.document.decoder.locator(self.data, self.text, self.state)

    def span(self, first: int, after: int) -> tuple[int, int]:
        """The file offsets of `text[first:after]`."""
        start, end = self._locate(first, after)
        return self.start + start, self.start + end

    def part(self, start: int, end: int) -> Block:
        if (start, end) == (self.start, self.end):
            return self
        return Block(self.document, start, self.data[start - self.start : end - self.start])


class Document:
    def __init__(self, source: Source, choice: Choice | Reading | None = None) -> None:
        self.source, self.size = source, source.size
        self.head = source.read(0, HEAD)
        self.reading = (
            choice if isinstance(choice, Reading) else choose_reading(self.head, source.size, choice)
        )
        self.charset = self.reading.charset
        self.decoder = decoder_for(self.charset)
        self.seams = Seams(source.read, self.decoder)
        self.start = len(self.reading.bom)
        self.page_count = max(1, -(-self.size // PAGE))
        self._page_starts = {0: self.start}
        self.may_have_nul = True  # until a scan has seen that it has none
        self.remembered: dict[object, Any] = {}

    def page_start(self, number: int) -> int:
        if number >= self.page_count:
            return self.size
        if number not in self._page_starts:
            if len(self._page_starts) > 1024:
                self._page_starts = {0: self.start}
            self._page_starts[number] = self.seams.near(number * PAGE)
        return self._page_starts[number]

    def page_number(self, offset: int) -> int:
        """The page that holds a byte. The BOM counts as part of the first; the last may be empty."""
        offset = max(min(offset, self.size - 1), 0)
        number = offset // PAGE
        return number - 1 if number and offset < self.page_start(number) else number

    def between(self, start: int, end: int) -> Block:
        return Block(self, start, self.source.read(start, end))

    def block(self, pages: range) -> Block:
        return self.between(self.page_start(pages.start), self.page_start(pages.stop))

    def page(self, number: int) -> Block:
        return self.block(range(number, number + 1))

    def joined(self, numbers: Sequence[int]) -> bytes:
        """The bytes of some pages, given in order."""
        if len(numbers) == self.page_count:
            return self.source.read(self.start, self.size)
        return b"\n".join(self.page(number).data for number in numbers)

    def page_at(self, offset: int) -> Block:
        return self.page(self.page_number(offset))

    def is_inside_crlf(self, offset: int) -> bool:
        cr, lf = self.seams.cr, self.seams.lf
        return self.source.read(offset - len(cr), offset + len(lf)) == cr + lf

    def stretch_ranges(self) -> list[range]:
        return split(range(self.page_count), STRETCH_PAGES)

    def block_ranges(self, pages: range | None = None) -> list[range]:
        """Page numbers in groups, for bulk work."""
        return split(range(self.page_count) if pages is None else pages, BLOCK_PAGES)

    @cached_property
    def first_page(self) -> Block:
        return self.page(0)


def per_document[Result](function: Callable[[Document], Result]) -> Callable[[Document], Result]:
    """Like `cache`, but the result goes when the document does."""

    @wraps(function)
    def remembering(document: Document) -> Result:
        if function not in document.remembered:
            document.remembered[function] = function(document)
        result: Result = document.remembered[function]
        return result

    return remembering


def split(pages: range, size: int) -> list[range]:
    return [pages[first : first + size] for first in range(0, len(pages), size)]


def spread(count: int, most: int) -> list[int]:
    """Up to `most` numbers below `count`, evenly spaced from the first to the last."""
    return list(range(count)) if count <= most else [step * (count - 1) // (most - 1) for step in range(most)]
