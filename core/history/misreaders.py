"""From misread text back to the bytes that the misreading program was given.

Such programs are lenient where our decoders are not: a byte that a page leaves undefined becomes the character of
that number, as on Windows.
"""

import codecs
import re
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import Charset

if TYPE_CHECKING:
    from _codecs import _EncodeCharMap

# Stands in the bytes for a character that the page lacks.
FOREIGN = b"\x1a"
_SWAP = bytes.maketrans(b"?" + FOREIGN, FOREIGN + b"?")
_LACKING = re.compile(rb"\?+")


@lru_cache(maxsize=1)
def _swapped(text: str) -> str:
    """The codecs can only write ? by themselves, so that and FOREIGN trade places meanwhile."""
    return text.replace("\x1a", "\x7f").replace("?", "\x1a").replace("\ufffd", "\x1a")


class Misreader:
    def __init__(self, charset: Charset) -> None:
        self.charset, self._is_single_byte = charset, charset.is_single_byte
        self._mark_for = lru_cache(maxsize=1 << 12)(
            lambda one: ord("?" if self.bytes_of(one) is None else " ")
        )

    def bytes_of(self, text: str) -> bytes | None:
        """None if the page lacks any of the characters."""
        try:
            return self.encode(text)
        except UnicodeEncodeError:
            return None

    def from_utf8(self, text: str) -> str | None:
        """The UTF-8 that was misread as all of this text, if there is any."""
        try:
            return self.encode(text).decode()
        except UnicodeError:
            return None

    def lenient_bytes_of(self, text: str) -> bytes:
        """With ? for U+FFFD, and FOREIGN for anything else that the page lacks."""
        return self.encode(_swapped(text), "replace").translate(_SWAP)

    def lacking_runs(self, text: str) -> list[str]:
        """The text in parts, with what the page lacks at the odd indexes."""
        if self._is_single_byte:
            marks = self.encode(text.replace("?", " "), "replace")
        else:
            marks = bytes(map(self._mark_for, text))
        edges = [0, *(edge for run in _LACKING.finditer(marks) for edge in run.span()), len(text)]
        return [text[start:end] for start, end in pairwise(edges)]

    def encode(self, text: str, errors: str = "strict") -> bytes:
        if self._is_single_byte:
            return codecs.charmap_encode(text, errors, self._encoding_map)[0]
        if self.charset.name == "gbk":
            return self._as_windows_gbk(text, errors)
        # Python's own tables are nearest to those of the old programs that did the damage.
        return text.encode(self.charset.codec, errors)

    def _as_windows_gbk(self, text: str, errors: str) -> bytes:
        """Windows reads 80 as €, and the pairs that GBK leaves free as GB18030 does: as private use."""
        parts = re.split("([€\ue000-\ue864])", text)
        parts_as_bytes = [
            (b"\x80" if part == "€" else part.encode("gb18030")) if number % 2 else part.encode("gbk", errors)
            for number, part in enumerate(parts)
        ]
        return b"".join(parts_as_bytes)

    @cached_property
    def table(self) -> str:
        """Of a single-byte page: the character for each byte."""
        strict = decoder_for(self.charset).decode(bytes(range(256)))
        return "".join(
            (chr(byte) if chr(byte) not in strict else "\ufffe") if is_mark(character) else character
            for byte, character in enumerate(strict)
        )

    @cached_property
    def _encoding_map(self) -> _EncodeCharMap:
        # Where a page spells ASCII twice, the ASCII byte is the one that was meant.
        upper = "".join("\ufffe" if character.isascii() else character for character in self.table[0x80:])
        return codecs.charmap_build(self.table[:0x80] + upper)


@cache
def misreader_for(charset: Charset) -> Misreader:
    return Misreader(charset)
