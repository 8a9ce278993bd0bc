"""Shift_JIS, EUC, GBK, GB18030, Big5 and Johab."""

import codecs
from collections.abc import Iterator
from functools import lru_cache

from mojiscope.core.decoders.base import MARK, Unit, is_mark, marked_length
from mojiscope.core.decoders.resync import Resyncing

# At the end of its input a codec's error swallows whatever is left, newlines included.
# NUL is never a trail byte, so padding with it makes the end like any other place.
_PADDING = 8


@lru_cache(maxsize=1 << 14)
def _text_of(sequence: bytes, codec: str) -> str:
    try:
        return sequence.decode(codec)
    except UnicodeDecodeError:
        return ""


class MultiByte(Resyncing):
    # Digits are the second byte of GB18030's four-byte characters.
    open_bytes = bytes(range(0x80, 0x100)) + b"0123456789"

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        try:
            return data.decode(self.charset.codec)
        except UnicodeDecodeError:
            return super().decode(data + bytes(_PADDING), errors)[:-_PADDING]

    def encode(self, text: str) -> bytes:
        if self.charset.name.endswith("2004"):
            # These codecs drop a NUL that follows a kana.
            return b"\0".join(part.encode(self.charset.codec) for part in text.split("\0"))
        return super().encode(text)

    def character_at(self, data: bytes, start: int) -> Unit | None:
        """The valid sequence at `start`. It may be two code points."""
        for length in (1, 2, 3, 4, 8):
            if text := _text_of(data[start : start + length], self.charset.codec):
                return start, start + length, text
        return None

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        start = index = 0
        while index < len(marked):
            first = marked[index]
            if is_mark(first):
                unit: Unit | None = start, start + marked_length(first), first
            else:
                unit = (start, start + 1, first) if data[start] < 0x80 else self.character_at(data, start)
            assert unit
            yield unit
            start, index = unit[1], index + len(unit[2])

    def whole_length(self, data: bytes, state: bytes) -> int:
        decoder = codecs.getincrementaldecoder(self.charset.codec)("ignore")
        decoder.decode(data)
        return len(data) - len(decoder.getstate()[0])
