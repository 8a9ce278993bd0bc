"""What every decoder offers.

Bad bytes are data, not exceptions. In *marked* text each invalid sequence is one lone surrogate,
U+DC00 plus its length in bytes. No valid input decodes to a surrogate, so a mark is never content.
"""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from mojiscope.core.charsets import Charset

MARK = "mojiscope.mark"
MARK_BASE = 0xDC00
MARKS = "[\udc01-\udc08]"

Read = Callable[[int, int], bytes]
# Start, end and text: a character, a mark, or "" for a shift sequence.
Unit = tuple[int, int, str]


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(MARK_BASE + error.end - error.start), error.end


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

    def encode(self, text: str) -> bytes:
        """Strict, which is not the same as lossless."""
        return text.encode(self.charset.codec)

    @abstractmethod
    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        """The units that tile `data`, given its marked text."""

    @abstractmethod
    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        """A boundary between two findings or characters, at `offset` or up to 8 bytes before.

        `known` maps boundaries found earlier to their states, and may be added to.
        """

    def state_at(self, read: Read, offset: int, known: dict[int, bytes]) -> bytes:
        return b""

    def spans(self, data: bytes, marked: str, state: bytes = b"") -> tuple[Sequence[int], Sequence[int]]:
        """For each code point of the marked text, where its bytes start and end."""
        owners = [unit for unit in self.units(data, marked, state) for _ in unit[2]]
        return [unit[0] for unit in owners], [unit[1] for unit in owners]


class OneToOne(Decoder):
    """A decoder whose every unit is one code point, of a length that the code point tells."""

    @abstractmethod
    def length(self, character: str) -> int: ...

    def spans(self, data: bytes, marked: str, state: bytes = b"") -> tuple[Sequence[int], Sequence[int]]:
        edges: Sequence[int]
        if len(data) == len(marked):
            edges = range(len(data) + 1)
        else:
            lengths = {c: marked_length(c) if is_mark(c) else self.length(c) for c in set(marked)}
            edges = list(accumulate(map(lengths.__getitem__, marked), initial=0))
        return edges[:-1], edges[1:]

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        return zip(*self.spans(data, marked), marked, strict=True)
