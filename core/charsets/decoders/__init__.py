"""Bytes to text, one module per family of encodings. CPython's codecs and `tables` say what the bytes mean."""

from functools import cache

from mojiscope.charsets.decoders.base import Decoder, is_mark
from mojiscope.charsets.decoders.unicode import Ucs2, Utf8, Utf16, Utf32
from mojiscope.charsets.table import Charset, Family
lazy from mojiscope.charsets.decoders.iso2022 import Iso2022
lazy from mojiscope.charsets.decoders.multi_byte import MultiByte
lazy from mojiscope.charsets.decoders.single_byte import SingleByte


@cache
def decoder_for(charset: Charset) -> Decoder:
    match charset.family:
        case Family.UTF8:
            return Utf8(charset)
        case Family.UTF16:
            return Utf16(charset) if charset.is_utf else Ucs2(charset)
        case Family.UTF32:
            return Utf32(charset)
        case Family.MULTI_BYTE:
            return MultiByte(charset)
        case Family.ISO2022:
            return Iso2022(charset)
        case Family.SINGLE_BYTE | Family.EBCDIC:
            return SingleByte(charset)


@cache
def is_latin(charset: Charset) -> bool:
    """Whether its words are mostly ASCII, so that its other bytes seldom meet and pass for UTF-8."""
    if not charset.is_single_byte:
        return False
    letters = [c for c in decoder_for(charset).decode(bytes(range(0x80, 0x100))) if c.isalpha()]
    return sum(letter < "\u0250" for letter in letters) * 2 >= len(letters)


@cache
def undefined_bytes(charset: Charset) -> bytes:
    """Of a single-byte page."""
    return bytes(
        byte for byte, text in enumerate(decoder_for(charset).decode(bytes(range(256)))) if is_mark(text)
    )
