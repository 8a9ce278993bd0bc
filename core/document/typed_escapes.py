"""Text as it is copied from a URL, a log, source code, a web page or a mail, turned back into its bytes."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from html import unescape

import unicodedata2

from mojiscope.charsets import aliases
from mojiscope.charsets.decoders import decoder_for

_HEX = "[0-9A-Fa-f]"
_WORD = r"=\?[^?\s]+\?[bBqQ]\?[^?\s]*\?="
_SHORT = {"n": b"\n", "r": b"\r", "t": b"\t", "0": b"\0", "\\": b"\\"}


def _utf8(text: str) -> bytes:
    """Half of a pair is kept, as the invalid bytes that it would be."""
    return text.encode(errors="surrogatepass")


def _encoded_word(typed: str) -> bytes:
    """Text in the encoding that the word names, else its bytes."""
    data, name = decode_header(typed.strip())[0]
    choice = aliases.find(name or "")
    text = decoder_for(choice.charset).decode(data, "replace") if choice else "\ufffd"
    return bytes(data) if "\ufffd" in text else _utf8(text)


def _utf16_units(typed: str) -> bytes:
    return _utf8(bytes.fromhex(re.sub(r"[\\%]u", "", typed)).decode("utf-16-be", "surrogatepass"))


def _code_point(typed: str) -> bytes:
    return _utf8(chr(int(typed[2:].strip("{}"), 16)))


# What each form looks like, and its bytes.
_FORMS: dict[str, Callable[[str], bytes]] = {
    rf"{_WORD}(?:\s+(?={_WORD}))?": _encoded_word,
    rf"(?:[\\%]u{_HEX}{{4}})+": _utf16_units,
    rf"\\U{_HEX}{{8}}|\\[ux]\{{{_HEX}{{1,6}}\}}|U\+{_HEX}{{4,6}}": _code_point,
    r"\\N\{[^}]+\}": lambda typed: _utf8(unicodedata2.lookup(typed[3:-1])),
    rf"(?:\\x|%){_HEX}{{2}}": lambda typed: bytes.fromhex(typed[-2:]),
    r"\\[0-3][0-7]{2}": lambda typed: codecs.escape_decode(typed)[0],
    r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});": lambda typed: _utf8(
        unescape(typed)
    ),
    r"=[0-9A-F]{2}": lambda typed: bytes.fromhex(typed[1:]),
    r"\\[nrt0\\]": lambda typed: _SHORT[typed[1]],
}
_ANY = re.compile("|".join(f"({pattern})" for pattern in _FORMS))
# x=10 and C:\new are only text, unless something beside them is surely an escape.
_UNSURE = re.compile(r"=(?:[0-7].|[89][0-9])|\\.")


def has_escapes(typed: str) -> bool:
    sure = (found[0] for found in _ANY.finditer(typed) if not _UNSURE.fullmatch(found[0]))
    return any(unescaped(escape) != _utf8(escape) for escape in sure)


def unescaped(typed: str) -> bytes:
    """What is no escape, or a broken one, is taken as UTF-8."""
    readers, data, done = list(_FORMS.values()), bytearray(), 0
    is_quoted_printable = re.search("=(?:[A-F][0-9A-F]|[89][A-F])", typed)
    for found in _ANY.finditer(typed):
        if len(found[0]) == 3 and found[0][0] == "=" and not is_quoted_printable:
            continue
        with suppress(ValueError, KeyError, OverflowError, TypeError, HeaderParseError):
            data += _utf8(typed[done : found.start()]) + readers[(found.lastindex or 1) - 1](found[0])
            done = found.end()
    return bytes(data) + _utf8(typed[done:])
