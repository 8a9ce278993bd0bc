"""How surprising some bytes are as 8-bit text and as UTF-16, in rough nats. The lesser is the likelier reading."""

from functools import lru_cache

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark, marked_length
from mojiscope.charsets.table import Charset
from mojiscope.unicode.characters import category

NUL = 9.0
_IMPOSSIBLE = 25.0
_FREQUENT = "上的一–—‘’“”„…€•→№™、。「」『』《》【】・ー，．：；！？（）"
# The first level of each national standard: the characters in everyday use.
_EVERYDAY = (("gb2312", 0xB0, 0xD7), ("big5", 0xA4, 0xC5), ("euc_jp", 0xB0, 0xCF), ("euc_kr", 0xB0, 0xC8))


@lru_cache(maxsize=1 << 12)
def _as_narrow(character: str) -> float:
    if is_mark(character):
        return 8.0 * marked_length(character)
    if character in "\r\n " or "a" <= character <= "z":
        return 2.5
    if character < " " or "\x7f" <= character < "\xa0":
        return {"\0": NUL, "\t": 5.0, "\x1b": 7.0}.get(character, 11.0)
    return 4.0 if character.isascii() else 5.0


@lru_cache(maxsize=1 << 16)
def _as_wide(character: str) -> float:
    if character < "\xa0":
        return _IMPOSSIBLE if character == "\0" else _as_narrow(character)
    kind = category(character)
    if kind in ("Cs", "Co", "Cn"):
        return _IMPOSSIBLE
    if character > "\uffff":
        return 12.0
    if character in _FREQUENT or character < "\u0180" or "\u3041" <= character <= "\u30f6":
        return 5.0
    is_alphabet = "\u0386" <= character <= "\u10ff" or "\u1e00" <= character <= "\u1eff"
    if is_alphabet and kind[0] in "LM" and character not in "\u0900\u0d00\u0a0a":
        # Gurmukhi and Devanagari are also what ASCII beside an LF or a tab comes to.
        return 7.0 if "\u0a01" <= character <= "\u0a7f" else 5.0
    for codec, least, most in _EVERYDAY:
        if least <= (character.encode(codec, "ignore") or b"\0")[0] <= most:
            return 8.0
    return 13.0


def narrow(data: bytes, charset: Charset) -> float:
    return sum(map(_as_narrow, decoder_for(charset).decode(data)))


def wide(data: bytes, charset: Charset) -> float:
    """An odd byte at the end counts as a stray one."""
    whole = len(data) & ~1
    return sum(map(_as_wide, data[:whole].decode(charset.codec, "surrogatepass"))) + NUL * (len(data) - whole)
