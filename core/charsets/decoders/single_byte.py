"""Code pages with one byte per character, EBCDIC among them."""

from codecs import charmap_build, charmap_decode, charmap_encode
from functools import cached_property

from mojiscope.charsets.decoders.base import MARK, OneToOne, Read, mark_for
from mojiscope.charsets.decoders.tables import changed_bytes
from mojiscope.charsets.table import Charset, Family
from mojiscope.unicode.bulk import vectors_are_ready_for
lazy from mojiscope.unicode.vector import bytes_between

_BULK, _FEW = 8192, 4


class SingleByte(OneToOne):
    def __init__(self, charset: Charset) -> None:
        super().__init__(charset)
        if charset.family is Family.EBCDIC:
            import ebcdic  # noqa: F401 (registers the codecs that CPython lacks)
        changes = changed_bytes(charset)
        characters = (changes.get(byte, text) for byte, text in enumerate(super().decode(bytes(range(256)))))
        # The marked text of bytes 00 to FF.
        self.table = "".join(character or mark_for(1) for character in characters)
        # To a charmap, U+FFFE means undefined.
        self._strict_table = self.table.replace(mark_for(1), "\ufffe")
        self._encoding_map = charmap_build(self._strict_table) if changes else None

    def read_sample(self, sample: bytes) -> str | None:
        try:
            return charmap_decode(sample, "strict", self._strict_table)[0]
        except UnicodeDecodeError:
            return None

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        # A table with no holes spares the codec an error handler call per undefined byte.
        table = self.table if errors == MARK else self.table.replace("\udc01", "\ufffd")
        if self._is_nearly_latin1(data) and len(moved := self._moved_in(data)) <= _FEW:
            text = data.decode("latin-1")
            for byte in moved:
                text = text.replace(chr(byte), table[byte])
        else:
            text = charmap_decode(data, "strict", table)[0]
        return text.replace("\ufffd", "") if errors == "ignore" else text

    def encode(self, text: str) -> bytes:
        if self._encoding_map:
            return charmap_encode(text, "strict", self._encoding_map)[0]
        if self._is_nearly_latin1(text) and not any(
            map(text.encode("latin-1", "ignore").__contains__, self._moved)
        ):
            rest = text
            for _ in range(4 * _FEW):
                try:
                    return rest.encode("latin-1")
                except UnicodeEncodeError as error:
                    rest = rest.replace(
                        rest[error.start], super().encode(rest[error.start]).decode("latin-1")
                    )
        return super().encode(text)

    @cached_property
    def _moved(self) -> list[int]:
        """The bytes that mean something else than in Latin-1."""
        return [byte for byte, character in enumerate(self.table) if character != chr(byte)]

    def _moved_in(self, data: bytes) -> list[int]:
        if self._moved and vectors_are_ready_for(data):
            data = bytes_between(data, self._moved[0], self._moved[-1])
        return [byte for byte in self._moved if byte in data]

    def _is_nearly_latin1(self, content: bytes | str) -> bool:
        """The Latin-1 codec is a plain copy, so in bulk it pays to use it and mend a few characters."""
        return (
            len(content) > _BULK
            and len(self._moved) <= 32
            and all(self.table[byte] > "\xff" for byte in self._moved)
        )

    def length(self, text: str) -> int:
        return len(text)

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        return offset
