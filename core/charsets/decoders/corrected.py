"""A table's differences applied around its base codec, which still does the bulk of the work."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property, lru_cache

from mojiscope.charsets.decoders.base import mark_for
from mojiscope.charsets.decoders.tables import UNDEFINED, Table

# Up to this many characters, looking for each in turn is quicker than one pass of a pattern.
_FEW = 24
# Marks are low surrogates, so the high ones are free to stand in for characters.
_FIRST_STAND_IN = 0xD800


class _AnyOf:
    def __init__(self, characters: Collection[str]) -> None:
        self._characters = characters

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"([{re.escape(''.join(self._characters))}])")

    def split(self, text: str) -> list[str]:
        """The text with each of the characters at an odd index."""
        is_absent = text.isascii() or (
            len(self._characters) <= _FEW and not any(map(text.__contains__, self._characters))
        )
        return [text] if is_absent else self._pattern.split(text)


class CorrectedCodec:
    def __init__(self, table: Table) -> None:
        self.base, self._table = table.base, table
        self.text_of = lru_cache(maxsize=1 << 15)(self._text_of)
        # What the base codec reads, with what it should have read.
        self._mends: dict[str, str] = {}
        # What the base codec rejects, with the text to put in its output.
        self.additions: dict[bytes, str] = {}
        for sequence, text in table.reads.items():
            if not (misread := self._base_text(sequence)):
                self.additions[sequence] = text
            elif misread != text and not self.hides_misreading(sequence):
                self._mends[misread] = text or mark_for(len(sequence))
        # An addition that looks like a misreading would be mended too.
        look_alikes = [sequence for sequence, text in self.additions.items() if text in self._mends]
        for code, sequence in enumerate(look_alikes, _FIRST_STAND_IN):
            self._mends[chr(code)], self.additions[sequence] = self.additions[sequence], chr(code)
        self._misread = _AnyOf(self._mends)

    def _base_text(self, sequence: bytes) -> str:
        try:
            return sequence.decode(self.base)
        except UnicodeError:
            return UNDEFINED

    def _text_of(self, sequence: bytes) -> str:
        """The reading of one whole sequence. It may be two code points."""
        reads = self._table.reads
        return reads[sequence] if sequence in reads else self._base_text(sequence)

    def hides_misreading(self, data: bytes) -> bool:
        """Whether `data` may need reading sequence by sequence."""
        return bool(self._table.hidden and re.search(self._table.hidden, data))

    def mended(self, text: str) -> str:
        """The marked text for what the base codec read."""
        parts = self._misread.split(text)
        parts[1::2] = map(self._mends.__getitem__, parts[1::2])
        return "".join(parts)

    @cached_property
    def _writes(self) -> dict[str, bytes]:
        writes = dict(self._table.writes or {})
        for sequence, text in self._table.reads.items():
            if text and text not in writes and not self._base_writes_well(text):
                writes[text] = sequence
        return writes

    @cached_property
    def _miswritten(self) -> _AnyOf:
        return _AnyOf(self._writes)

    def _base_writes_well(self, character: str) -> bool:
        with suppress(UnicodeEncodeError):
            return self._text_of(self._base_bytes(character)) == character
        return False

    def _base_bytes(self, text: str) -> bytes:
        data = text.encode(self.base)
        if self._table.read_only and self._table.read_only in data:
            raise UnicodeEncodeError(self.base, text, 0, len(text), "a character is only ever read")
        return data

    def encode(self, text: str) -> bytes:
        parts = self._miswritten.split(text)
        return b"".join(
            [self._writes[part] if index % 2 else self._base_bytes(part) for index, part in enumerate(parts)]
        )
