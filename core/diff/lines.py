"""A document as lines of text that are read only as far as they are needed."""

import re
from collections import deque
from zlib import crc32

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.document.pages import Block, Document

_BLOCK_PAGES = 16
_LINE = re.compile("[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# A long line is cut after its separators, which an insertion before them does not move.
_LONG_LINE = 1000
_PART = re.compile(rf"[^ ,;>\t。、，]{{0,{_LONG_LINE}}}+[ ,;>\t。、，]?")


def _text_of(block: Block) -> str:
    """Each invalid sequence is one surrogate, which differs where the bytes do."""
    if not block.replaced()[1]:
        return block.text
    return "".join(
        _surrogate_for(block.data[start:end]) if is_mark(text) else text for start, end, text in block.units()
    )


def _parts_of(line: str) -> list[str]:
    return list(filter(None, _PART.findall(line))) if len(line) > _LONG_LINE else [line]


def _surrogate_for(data: bytes) -> str:
    return chr(0xDC00 + data[0] if len(data) == 1 else 0xD800 + crc32(data) % 0x400)


class Lines:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.position = 0  # of the next line, in characters
        self._held: list[str] = []
        self._first = self._next_page = self._characters = 0
        self._unfinished = ""
        self._blocks: deque[tuple[int, Block]] = deque()  # each after the position at which it starts

    @property
    def read_so_far(self) -> int:
        return self._blocks[-1][1].end if self._blocks else 0

    def ahead(self, count: int) -> list[str]:
        """Fewer only at the end of the file."""
        while len(self._held) - self._first < count and self._next_page < self.document.page_count:
            self._read_block()
        return self._held[self._first : self._first + count]

    def skip(self, count: int) -> None:
        self.position += sum(map(len, self._held[self._first : self._first + count]))
        self._first += count

    def _read_block(self) -> None:
        pages = range(self._next_page, min(self._next_page + _BLOCK_PAGES, self.document.page_count))
        block, self._next_page = self.document.block(pages), pages.stop
        text = _text_of(block)
        while len(self._blocks) > 1 and self._blocks[1][0] <= self.position:
            self._blocks.popleft()
        self._blocks.append((self._characters, block))
        self._characters += len(text)
        lines = _LINE.findall(self._unfinished + text)
        if lines and max(map(len, lines)) > _LONG_LINE:
            lines = [part for line in lines for part in _parts_of(line)]
        goes_on = lines and pages.stop < self.document.page_count and not lines[-1].endswith("\n")
        self._unfinished = lines.pop() if goes_on else ""
        self._held, self._first = self._held[self._first :] + lines, 0

    def offset_of(self, position: int) -> int:
        """Of a character that has been read, and not yet skipped."""
        for start, block in self._blocks:
            if position < start + len(block.text):
                return block.span(position - start, position - start + 1)[0]
        return self._blocks[-1][1].end
