"""Shift_JIS, EUC, GBK, GB18030, Big5 and Johab.

An undefined sequence is one fault, as in browsers. CPython would go on at its second byte, and so misread
the characters after it. A second byte that is ASCII is not swallowed, though.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial

from mojiscope.charsets.decoders.base import MARK, Unit, mark_for, unmarked
from mojiscope.charsets.decoders.corrected import CorrectedCodec
from mojiscope.charsets.decoders.resync import Resyncing
from mojiscope.charsets.decoders.tables import table_for
from mojiscope.charsets.table import Charset

# The sequences of more than one byte, defined or not, by base codec.
_PAIR = rb"[\x81-\xfe][\x40-\x7e\x80-\xfe]"
_SHAPES = {
    **dict.fromkeys(("shift_jis", "cp932", "shift_jis_2004"), rb"[\x81-\x9f\xe0-\xfc][\x40-\x7e\x80-\xfc]"),
    **dict.fromkeys(("euc_jp", "euc_jis_2004"), rb"[\x8e\xa1-\xfe][\xa1-\xfe]|\x8f[\xa1-\xfe]{2}"),
    **dict.fromkeys(("gb2312", "gbk", "gb18030"), _PAIR + rb"|[\x81-\xfe][0-9][\x81-\xfe][0-9]"),
    **dict.fromkeys(("cp950", "big5hkscs", "euc_kr", "cp949"), _PAIR),
    "johab": rb"[\x84-\xf9][\x31-\x7e\x81-\xfe]",
}
# Reading this many bytes sequence by sequence takes as long as one call of an error handler.
_BYTES_PER_HANDLER_CALL = 16


def _fault_length(sequence: bytes) -> int:
    return 1 if len(sequence) == 2 and sequence[1] < 0x80 else len(sequence)


class MultiByte(Resyncing):
    # Digits are the second byte of GB18030's four-byte characters.
    open_bytes = bytes(range(0x80, 0x100)) + b"0123456789"

    def __init__(self, charset: Charset) -> None:
        super().__init__(charset)
        self._codec = CorrectedCodec(table_for(charset))
        shape = _SHAPES[self._codec.base]
        self._sequence = re.compile(shape + b"|.", re.DOTALL)
        # One of the last 3 bytes may be the start of a longer sequence.
        self._whole = re.compile(b"(?:%s|.(?=...))*+" % shape, re.DOTALL)
        self._marked_text = lru_cache(maxsize=1 << 15)(
            lambda data: "".join(u[2] for u in self.units(data, ""))
        )
        self._marking, self._strict = f"{MARK}.{charset.name}", f"mojiscope.strict.{charset.name}"
        codecs.register_error(self._marking, self._on_rejected)
        codecs.register_error(self._strict, partial(self._on_rejected, strict=True))

    def _sequence_at(self, data: bytes, start: int) -> bytes:
        match = self._sequence.match(data, start)
        assert match
        return match[0]

    def _on_rejected(self, error: UnicodeError, strict: bool = False) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        sequence = self._sequence_at(error.object, error.start)
        if text := self._codec.additions.get(sequence):
            return text, error.start + len(sequence)
        if strict:
            raise error
        length = _fault_length(sequence)
        return mark_for(length), error.start + length

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        if self._codec.hides_misreading(data):
            return unmarked("".join(map(self._decode_line, data.splitlines(keepends=True))), errors)
        text = data.decode(self._codec.base, "replace")
        if "\ufffd" in text:
            if text.count("\ufffd") * _BYTES_PER_HANDLER_CALL > len(data):
                return unmarked(self._by_sequence(data), errors)
            return unmarked(self._codec.mended(data.decode(self._codec.base, self._marking)), errors)
        mended = self._codec.mended(text)
        return text if mended is text else unmarked(mended, errors)

    def _decode_line(self, line: bytes) -> str:
        return self._by_sequence(line) if self._codec.hides_misreading(line) else self.decode(line)

    def _by_sequence(self, data: bytes) -> str:
        return "".join(map(self._marked_text, self._sequence.findall(data)))

    def read_sample(self, sample: bytes) -> str | None:
        # Most samples are in another encoding, and marking all their faults would be slow.
        with suppress(UnicodeDecodeError):
            try:
                sample.decode(self._codec.base, self._strict)
            except UnicodeDecodeError as error:
                if not error.reason.startswith("incomplete"):
                    raise
                sample = sample[: error.start]
            return super().read_sample(sample)
        return None

    def encode(self, text: str) -> bytes:
        if self.charset.name.endswith("2004"):
            # These codecs drop a NUL that follows a kana.
            return b"\0".join(map(self._codec.encode, text.split("\0")))
        return self._codec.encode(text)

    def units(self, data: bytes, marked: str, state: bytes = b"") -> Iterator[Unit]:
        start, text_of = 0, self._codec.text_of
        for sequence in self._sequence.findall(data):
            end = start + len(sequence)
            if text := text_of(sequence):
                yield start, end, text
            else:
                length = _fault_length(sequence)
                yield start, start + length, mark_for(length)
                if length < len(sequence):
                    yield end - 1, end, text_of(sequence[1:])
            start = end

    def whole_length(self, data: bytes, state: bytes) -> int:
        match = self._whole.match(data)
        assert match
        return match.end()
