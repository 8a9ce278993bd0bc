"""ISO-2022-JP and -KR, where shift sequences say how the bytes after them are read.

The sequences are told apart here, because CPython lets an unknown escape change the text after it
and lets a broken pair swallow a newline. What each pair means is still the codec's to say.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, MARK, Read, Unit, mark_for, unmarked
from mojiscope.charsets.decoders.corrected import CorrectedCodec
from mojiscope.charsets.decoders.resync import Resyncing, chunks_before, nearest_known, remember
from mojiscope.charsets.decoders.tables import table_for
from mojiscope.charsets.table import Charset

_KOREAN_HEADER = b"\x1b$)C"
_KANA, _JIS_X_0212 = b"\x1b(I", b"\x1b$(D"
# Each shift sequence with the state that it leads to; None leaves the state alone.
_JAPANESE: dict[bytes, bytes | None] = {b"\x1b(B": b"", **{s: s for s in (b"\x1b(J", b"\x1b$@", b"\x1b$B")}}
_SHIFTS: dict[str, dict[bytes, bytes | None]] = {
    "iso-2022-jp": _JAPANESE,
    "cp50221": {**_JAPANESE, _KANA: _KANA},
    "iso-2022-jp-ext": {**_JAPANESE, _KANA: _KANA, _JIS_X_0212: _JIS_X_0212},
    "iso-2022-kr": {b"\x0e": b"\x0e", b"\x0f": b"", _KOREAN_HEADER: None},
}
_PAIRED_STATES = (b"\x0e", b"\x1b$")
_PAIR_BYTES = bytes(range(0x21, 0x7F))
_PAIR_OR_BYTE = re.compile(rb"[!-~]{2}|.", re.DOTALL)
_BYTE = re.compile(rb".", re.DOTALL)
_OUT_AND_IN = b"\x1b(B\x1b$B"
_INTERRUPTED_PAIRS = re.compile(rb"\x1b\$B[^\x1b]*+(?:%s[^\x1b]*+)++" % re.escape(_OUT_AND_IN))


class _Run(NamedTuple):
    """Bytes that are all read in one state, and the shift sequence after them."""

    start: int
    state: bytes
    data: bytes
    shift: bytes


class Iso2022(Resyncing):
    separators = " "
    open_bytes = _PAIR_BYTES + b"\x1b"

    def __init__(self, charset: Charset) -> None:
        super().__init__(charset)
        korean = charset.name == "iso-2022-kr"
        self.header = _KOREAN_HEADER if korean else b""
        self.reset = b"\x0f" if korean else b"\x1b(B"
        self._codec = CorrectedCodec(table_for(charset))
        shifts = _SHIFTS[charset.name]
        # A Korean line starts in ASCII; a Japanese one goes on as the last one ended.
        self._states = {s: state for s, state in shifts.items() if state is not None}
        self._states |= {b"\n": b""} if korean else {}
        self._change = re.compile(b"|".join(map(re.escape, self._states)))
        self._run_end = re.compile(b"|".join(map(re.escape, shifts | self._states)))
        self._unknown_escape = re.compile(
            rb"\x1b(?!%s)" % b"|".join(re.escape(s[1:]) for s in shifts if s[1:])
        )

    def _at_once(self, data: bytes, state: bytes) -> str | None:
        """The text, if the base codec can be left to read it."""
        data = self.header + state + data
        if not (self._unknown_escape.search(data) or self._codec.hides_misreading(data)):
            with suppress(UnicodeError):
                return self._codec.mended(data.decode(self._codec.base))
        return None

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        if (text := self._at_once(data, state)) is not None:
            return text
        return unmarked("".join(map(self._run_text, self._runs(data, state))), errors)

    def _run_text(self, run: _Run) -> str:
        text = self._at_once(run.data + run.shift, run.state)
        return "".join([text for _, _, text in self._run_units(run)]) if text is None else text

    def read_sample(self, sample: bytes) -> str | None:
        if not sample.isascii():
            return None
        is_whole = self._at_once(sample, b"") is not None
        return super().read_sample(sample if is_whole else sample[: self.whole_length(sample, b"")])

    def encode(self, text: str) -> bytes:
        data = self._codec.encode(text)
        if self.header:
            # It belongs once at the top of the file, not in each block.
            return data.replace(self.header, b"", 1)
        if b"\x1b(B\x1b" in data:
            # The text was encoded in parts. To a browser, two shifts in a row are an error.
            data = _INTERRUPTED_PAIRS.sub(lambda pairs: pairs[0].replace(_OUT_AND_IN, b""), data)
            return data.replace(b"\x1b(B\x1b", b"\x1b")
        return data

    def _runs(self, data: bytes, state: bytes) -> Iterator[_Run]:
        start = 0
        for shift in self._run_end.finditer(data):
            yield _Run(start, state, data[start : shift.start()], shift[0])
            start, state = shift.end(), self._states.get(shift[0], state)
        yield _Run(start, state, data[start:], b"")

    def _run_units(self, run: _Run) -> Iterator[Unit]:
        start, prefix = run.start, self.header + run.state
        for sequence in (_PAIR_OR_BYTE if run.state.startswith(_PAIRED_STATES) else _BYTE).findall(run.data):
            text = sequence != b"\x1b" and self._codec.text_of(prefix + sequence + self.reset)
            yield start, start + len(sequence), text or mark_for(len(sequence))
            start += len(sequence)
        if run.shift:
            yield start, start + len(run.shift), "\n" if run.shift == b"\n" else ""

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        return (unit for run in self._runs(data, state) for unit in self._run_units(run))

    def whole_length(self, data: bytes, state: bytes) -> int:
        # The last bytes may be the start of a longer sequence.
        limit = max(len(data) - LONGEST_SEQUENCE, 0)
        run = next(run for run in self._runs(data, state) if run.start + len(run.data + run.shift) >= limit)
        if limit == run.start + len(run.data + run.shift) and run.shift:
            return limit
        whole = run.data[: limit - run.start]
        pair_bytes = (
            len(whole) - len(whole.rstrip(_PAIR_BYTES)) if run.state.startswith(_PAIRED_STATES) else 0
        )
        return run.start + len(whole) - pair_bytes % 2

    def state_changes(self, data: bytes) -> list[tuple[int, bytes]]:
        return [(shift.end(), self._states[shift[0]]) for shift in self._change.finditer(data)]

    def state_at(self, read: Read, offset: int, known: dict[int, bytes]) -> bytes:
        floor = nearest_known(known, offset)
        state, start, later = known.get(floor, b""), offset, b""
        # A place where only the state is known may lie inside a shift sequence.
        for start, chunk in chunks_before(read, offset, max(floor - LONGEST_SEQUENCE, 0)):  # noqa: B007 (how far it went)
            place, shift = max(((chunk + later).rfind(shift), shift) for shift in self._states)
            if place >= 0:
                state = self._states[shift]
                break
            later = chunk[: LONGEST_SEQUENCE - 1]
        if offset - start > 4096:
            remember(known, offset, state)
        return state
