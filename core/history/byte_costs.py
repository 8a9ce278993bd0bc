"""What a few bytes cost as 8-bit text and as UTF-16, by their single characters."""

from functools import lru_cache

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark, marked_length
from mojiscope.charsets.table import Charset
from mojiscope.language.oddness import character_cost

_NUL = 9.0
# A byte that the 8-bit reading rejects is most likely text in some other encoding.
_LEGACY_BYTE = 5.5
_IMPOSSIBLE = 25.0
# Single characters know nothing of staying in one script. This is charged for leaving ASCII's.
_OTHER_SCRIPT = 1.0


@lru_cache(maxsize=1 << 12)
def _as_narrow(character: str) -> float:
    if is_mark(character):
        return _LEGACY_BYTE * marked_length(character)
    if character < " " and character not in "\t\r\n\x1b":
        return _NUL if character == "\0" else 12.0
    return min(character_cost(character), _LEGACY_BYTE * len(character.encode()))


@lru_cache(maxsize=1 << 14)
def _as_wide(character: str) -> float:
    if character == "\0" or "\ud800" <= character <= "\udfff":
        return _IMPOSSIBLE
    if character.isascii():
        return _as_narrow(character)
    # Gurmukhi is also what ASCII beside an LF comes to.
    return character_cost(character) + _OTHER_SCRIPT * (1 + 2 * ("\u0a00" <= character <= "\u0a7f"))


def narrow(data: bytes, charset: Charset) -> float:
    return sum(map(_as_narrow, decoder_for(charset).decode(data)))


def wide(data: bytes, charset: Charset) -> float:
    """An odd byte at the end counts as a stray one."""
    whole = len(data) & ~1
    return sum(map(_as_wide, data[:whole].decode(charset.codec, "surrogatepass"))) + _NUL * (
        len(data) - whole
    )
