"""A few short pieces of some bytes, each of whole characters in any encoding."""

import re

from mojiscope.history.undo import CUT_SHORT
from mojiscope.history.weighing import SEPARATORS

ASCII_BYTES = bytes(range(0x80))
_HIGH_BYTE, _SEPARATOR = re.compile(rb"[\x80-\xff]"), re.compile(rb"[%s]" % SEPARATORS)
_UP_TO_SEPARATOR = re.compile(rb"(?s).*[%s]" % SEPARATORS)
# How far a phrase reaches either way, and how many are taken unless they have enough bytes beyond ASCII before.
_REACH, _MOST_PHRASES, _ENOUGH_HIGH_BYTES = 32, 16, 100


def high_byte_count(phrases: list[bytes]) -> int:
    return len(b"".join(phrases).translate(None, ASCII_BYTES))


def opening_phrases(data: bytes) -> list[bytes]:
    """The first that go beyond ASCII."""
    phrases, done = list[bytes](), 0
    for _ in range(_MOST_PHRASES):
        if high_byte_count(phrases) >= _ENOUGH_HIGH_BYTES or not (found := _HIGH_BYTE.search(data, done)):
            break
        phrases.append(_phrase_at(data, found.start()))
        following = _SEPARATOR.search(data, found.start() + _REACH)
        done = following.end() if following else len(data)
    return list(dict.fromkeys(phrases))


def _phrase_at(data: bytes, place: int) -> bytes:
    """The words of its line about the first non-ASCII byte after a separator."""
    before = (data[max(place - _REACH, 0) : place] + b" ").splitlines()[-1][:-1]
    before = _SEPARATOR.split(before, 1)[-1] if len(before) == _REACH else before
    after = data[place : place + _REACH].splitlines()[0]
    if len(after) == _REACH:
        words = _UP_TO_SEPARATOR.match(after)
        after = words[0] if words else after + CUT_SHORT
    return before + after


def token_at(data: bytes, place: int) -> bytes:
    """As far as it lies within reach."""
    before = _SEPARATOR.split(data[max(place - _REACH, 0) : place])[-1]
    return before + _SEPARATOR.split(data[place : place + _REACH], 1)[0]


def tokens_with_other_bytes(data: bytes, phrases: list[bytes]) -> list[bytes]:
    """Enough to have each byte that the phrases lack. They may start and end inside a character of several bytes."""
    tokens, rest = [], data.translate(None, ASCII_BYTES + b"".join(phrases))
    while rest:
        tokens.append(token_at(data, data.find(rest[:1])))
        rest = rest.translate(None, tokens[-1])
    return tokens
