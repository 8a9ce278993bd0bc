"""What every decoder offers.

Bad bytes are data, not exceptions. In *marked* text each invalid sequence is one lone surrogate,
U+DC00 plus its length in bytes. No valid input decodes to a surrogate, so a mark is never content.
"""

import codecs
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import accumulate

from mojiscope.charsets.table import Charset

MARK = "mojiscope.mark"
MARK_BASE = 0xDC00
MARKS = "[\udc01-\udc08]"
LONGEST_SEQUENCE = 4  # bytes, of a character, a fault or a shift

Read = Callable[[int, int], bytes]
# Start, end and text: a character, a mark, or "" for a shift sequence.
Unit = tuple[int, int, str]
# From a slice of the marked text to the slice of the bytes.
Locator = Callable[[int, int], tuple[int, int]]


def mark_for(length: int) -> str:
    return chr(MARK_BASE + length)


def unmarked(marked: str, errors: str) -> str:
    """Marked text as `errors` wants it."""
    if errors != MARK:
        for length in range(1, LONGEST_SEQUENCE + 1):
            marked = marked.replace(mark_for(length), "\ufffd" if errors == "replace" else "")
    return marked


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return mark_for(error.end - error.start), error.end


codecs.register_error(MARK, _mark)


def is_mark(text: str) -> bool:
    return "\udc01" <= text <= "\udc08"


def marked_length(mark: str) -> int:
    return ord(mark) - MARK_BASE


class Decoder(ABC):
    """Decodes stretches of bytes that begin and end on character boundaries.

    `state` is the bytes that put a fresh decoder in the mode where the stretch begins;
    it is empty in all but the ISO-2022 encodings.
    """

    code_unit = 1
    # Characters whose bytes are never part of another character.
    separators = " ,"
    # What a file starts with, and what leads back to the first state.
    header = reset = b""

    def __init__(self, charset: Charset) -> None:
        self.charset = charset

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        """`errors` is MARK, "replace" or "ignore"."""
        return data.decode(self.charset.codec, errors)

    def read_sample(self, sample: bytes) -> str | None:
        """The text, or None if there is a fault. A character cut off by the sample's end is none."""
        marked = self.decode(sample)
        return marked if len(unmarked(marked, "ignore")) == len(marked) else None

    def encode(self, text: str) -> bytes:
        """Strict, which is not the same as lossless."""
        return text.encode(self.charset.codec)

    @abstractmethod
    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        """The units that tile `data`, given its marked text."""

    def first_unit(self, data: bytes, state: bytes = b"") -> Unit:
        return next(self.units(data, self.decode(data, state=state), state))

    @abstractmethod
    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        """A boundary between two findings or characters, at `offset` or up to 8 bytes before.

        `known` maps boundaries found earlier to their states, and may be added to.
        """

    def state_at(self, read: Read, offset: int, known: dict[int, bytes]) -> bytes:
        return b""

    def state_changes(self, data: bytes) -> list[tuple[int, bytes]]:
        """Where each shift sequence ends, and the state that it leads to."""
        return []

    def locator(self, data: bytes, marked: str, state: bytes = b"") -> Locator:
        owners = [unit for unit in self.units(data, marked, state) for _ in unit[2]]
        return lambda first, after: (owners[first][0], owners[after - 1][1])


class OneToOne(Decoder):
    """A decoder whose every unit is one code point, of a length that the code point tells."""

    @abstractmethod
    def length(self, text: str) -> int:
        """In bytes, of valid text."""

    def _marked_length(self, marked: str) -> int:
        parts = re.split(f"({MARKS})", marked)
        return self.length("".join(parts[::2])) + sum(map(marked_length, parts[1::2]))

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        lengths = {c: marked_length(c) if is_mark(c) else self.length(c) for c in set(marked)}
        edges = list(accumulate(map(lengths.__getitem__, marked), initial=0))
        return zip(edges[:-1], edges[1:], marked, strict=True)

    def locator(self, data: bytes, marked: str, state: bytes = b"") -> Locator:
        if len(data) == len(marked):
            return lambda first, after: (first, after)
        # Questions mostly come in order, so each is measured from the one before.
        index = offset = 0

        def offset_of(goal: int) -> int:
            nonlocal index, offset
            between = marked[min(index, goal) : max(index, goal)]
            if len(between) == 1 and is_mark(between):
                length = marked_length(between)
            else:
                try:
                    length = self.length(between)
                except UnicodeEncodeError:
                    length = self._marked_length(between)
            index, offset = goal, offset + (length if goal > index else -length)
            return offset

        return lambda first, after: (offset_of(first), offset_of(after))
