"""ISO-2022-JP and -KR, where shift sequences say how the bytes after them are read.

The sequences are told apart here, because CPython lets an unknown escape change the text after it
and lets a broken pair swallow a newline. What each pair means is still the codec's to say.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from mojiscope.core.charsets import Charset
from mojiscope.core.decoders.base import MARK, MARK_BASE, MARKS, Read, Unit
from mojiscope.core.decoders.resync import Resyncing, chunks_before, nearest_known, remember

_KOREAN_HEADER = b"\x1b$)C"
# Each shift sequence with the state that it leads to; None leaves the state alone.
_JAPANESE: dict[bytes, bytes | None] = {b"\x1b(B": b"", **{s: s for s in (b"\x1b(J", b"\x1b$@", b"\x1b$B")}}
_SHIFTS: dict[str, dict[bytes, bytes | None]] = {
    "iso-2022-jp": _JAPANESE,
    "iso-2022-jp-ext": {**_JAPANESE, **{s: s for s in (b"\x1b(I", b"\x1b$(D")}},
    "iso-2022-kr": {b"\x0e": b"\x0e", b"\x0f": b"", _KOREAN_HEADER: None},
}
_PAIRED_STATES = (b"\x0e", b"\x1b$")


@lru_cache(maxsize=1 << 14)
def _text_of(prefix: bytes, sequence: bytes, codec: str) -> str:
    try:
        return (prefix + sequence).decode(codec)
    except UnicodeError:
        return chr(MARK_BASE + len(sequence))


class Iso2022(Resyncing):
    separators = " "
    open_bytes = bytes(range(0x21, 0x7F)) + b"\x1b"

    def __init__(self, charset: Charset) -> None:
        super().__init__(charset)
        korean = charset.name == "iso-2022-kr"
        self.header = _KOREAN_HEADER if korean else b""
        self.reset = b"\x0f" if korean else b"\x1b(B"
        self._shifts = _SHIFTS[charset.name]
        # A Korean line starts in ASCII; a Japanese one goes on as the last one ended.
        self._states = {s: state for s, state in self._shifts.items() if state is not None}
        self._states |= {b"\n": b""} if korean else {}
        self._shift = re.compile(b"|".join(map(re.escape, self._shifts)))
        self._pair = re.compile(rb"[!-~]{2}")
        self._unknown_escape = re.compile(rb"(?!%s)\x1b" % self._shift.pattern)

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        if not self._unknown_escape.search(data):
            try:
                return (self.header + state + data).decode(self.charset.codec)
            except UnicodeError:
                pass
        marked = "".join(text for _, _, text in self.units(data, "", state))
        return marked if errors == MARK else re.sub(MARKS, "\ufffd" if errors == "replace" else "", marked)

    def encode(self, text: str) -> bytes:
        # The header belongs once at the top of the file, not in each block.
        data = super().encode(text)
        return data.replace(self.header, b"", 1) if self.header else data

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        start = 0
        while start < len(data):
            if data[start] < 0x20 and (shift := self._shift.match(data, start)):
                sequence, text = shift[0], ""
            else:
                paired = state.startswith(_PAIRED_STATES) and self._pair.match(data, start)
                sequence = data[start : start + (2 if paired else 1)]
                text = _text_of(self.header + state, sequence, self.charset.codec)
            yield start, start + len(sequence), text
            start, state = start + len(sequence), self._states.get(sequence, state)

    def whole_length(self, data: bytes, state: bytes) -> int:
        # The last 4 bytes may be the start of a longer sequence.
        return max((end for _, end, _ in self.units(data, "", state) if end <= len(data) - 4), default=0)

    def state_at(self, read: Read, offset: int, known: dict[int, bytes]) -> bytes:
        floor = nearest_known(known, offset)
        state, start, later = known.get(floor, b""), offset, b""
        for start, chunk in chunks_before(read, offset, floor):  # noqa: B007 (how far it went)
            place, shift = max(((chunk + later).rfind(shift), shift) for shift in self._states)
            if place >= 0:
                state = self._states[shift]
                break
            later = chunk[:3]
        if offset - start > 4096:
            remember(known, offset, state)
        return state
