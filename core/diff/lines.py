"""A document as lines of text that are read only as far as they are needed."""

import re
from collections import deque
from typing import NamedTuple

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.document.pages import Block, Document

_BLOCK_PAGES = 16
_LINE = re.compile("[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# A long line is cut after its separators, which an insertion before them does not move.
_LONG_LINE = 1000
_SEPARATORS = " ,;>\t+/。、，"
_PART = re.compile(f"[^{_SEPARATORS}\r\n]{{0,{_LONG_LINE}}}+[{_SEPARATORS}]?[\u0300-\u036f\r\n]*")


class _Stretch(NamedTuple):
    position: int  # of its first character
    block: Block
    text: str
    offsets: list[int] | None  # of each character, where the block cannot tell


def _stretch(position: int, block: Block) -> _Stretch:
    """Each invalid byte is a surrogate of its own, so that such bytes differ where they do."""
    if not block.replaced()[1]:
        return _Stretch(position, block, block.text, None)
    characters, offsets = list[str](), list[int]()
    for start, end, text in block.units():
        is_invalid = is_mark(text)
        characters += (chr(0xDC00 + byte) for byte in block.data[start:end]) if is_invalid else text
        offsets += range(start, end) if is_invalid else [start] * len(text)
    return _Stretch(position, block, "".join(characters), offsets)


def _parts_of(line: str) -> list[str]:
    return list(filter(None, _PART.findall(line)))


class Lines:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.position = 0  # of the next line, in characters
        self._held: list[str] = []
        self._first = self._next_page = self._characters = 0
        self._unfinished = ""
        self._blocks: deque[_Stretch] = deque()

    @property
    def read_so_far(self) -> int:
        return self._blocks[-1].block.end if self._blocks else 0

    def ahead(self, count: int) -> list[str]:
        """Fewer only at the end of the file."""
        while len(self._held) - self._first < count and self._next_page < self.document.page_count:
            self._read_block()
        return self._held[self._first : self._first + count]

    def skip(self, count: int) -> None:
        self.position += sum(map(len, self._held[self._first : self._first + count]))
        self._first += count

    def cut_next(self) -> bool:
        """Cut the next line as a long one is. False if it has no parts."""
        parts = _parts_of(self._held[self._first])
        self._held[self._first : self._first + 1] = parts
        return len(parts) > 1

    def _read_block(self) -> None:
        pages = range(self._next_page, min(self._next_page + _BLOCK_PAGES, self.document.page_count))
        block, self._next_page = self.document.block(pages), pages.stop
        stretch = _stretch(self._characters, block)
        text = stretch.text
        while len(self._blocks) > 1 and self._blocks[1].position <= self.position:
            self._blocks.popleft()
        self._blocks.append(stretch)
        self._characters += len(text)
        lines = _LINE.findall(self._unfinished + text)
        if lines and max(map(len, lines)) > _LONG_LINE:
            cut = (_parts_of(line) if len(line) > _LONG_LINE else [line] for line in lines)
            lines = [part for parts in cut for part in parts]
        goes_on = lines and pages.stop < self.document.page_count and not lines[-1].endswith("\n")
        self._unfinished = lines.pop() if goes_on else ""
        del self._held[: self._first]
        self._held += lines
        self._first = 0

    def offset_of(self, position: int) -> int:
        """Of a character that has been read, and not yet skipped."""
        for start, block, text, offsets in self._blocks:
            if (place := position - start) < len(text):
                return block.start + offsets[place] if offsets else block.span(place, place + 1)[0]
        return self._blocks[-1].block.end
