"""Code pages with one byte per character, EBCDIC among them."""

from codecs import charmap_decode
from functools import cached_property

from mojiscope.core.charsets import Charset, Family
from mojiscope.core.decoders.base import MARK, OneToOne, Read


class SingleByte(OneToOne):
    def __init__(self, charset: Charset) -> None:
        super().__init__(charset)
        if charset.family is Family.EBCDIC:
            import ebcdic  # noqa: F401 (registers the codecs that CPython lacks)

    @cached_property
    def table(self) -> str:
        """The marked text of bytes 00 to FF."""
        return super().decode(bytes(range(256)))

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        # A table with no holes spares the codec an error handler call per undefined byte.
        table = self.table if errors == MARK else self.table.replace("\udc01", "\ufffd")
        text = charmap_decode(data, "strict", table)[0]  # type: ignore[arg-type]
        return text.replace("\ufffd", "") if errors == "ignore" else text

    def length(self, character: str) -> int:
        return 1

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        return offset
