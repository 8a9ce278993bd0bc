"""A quick look at a short value. Its words are outlined by the kinds of their characters, and few outlines exist."""

import re

from mojiscope.language.kinds import kind_number, may_be_odd, signs
from mojiscope.language.oddness import is_odd

_MOST_REMEMBERED = 1 << 16
# Another alphabet in a Western page, and one Cyrillic page in another, look so.
_UNUSUAL_RUN = re.compile("[eE]{2}|[CG]{4}")


_KINDS = bytearray(0x110000)  # 0 until it is asked for
_SPACE = chr(kind_number(" "))
# The outlines of words that are plain, and of those that are plain if their letters go together.
_plain, _lettered = set[str](), set[str]()


def looks_right(text: str) -> bool:
    if _plain.issuperset(text.translate(_KINDS).split(_SPACE)):
        return True
    words = _outlined_words(text)
    return all(map(_has_plain_kinds, words)) and (_lettered.isdisjoint(words) or not is_odd(text))


def has_plain_outline(text: str) -> bool:
    """Whether nothing is odd but, perhaps, which letters stand side by side."""
    return all(map(_has_plain_kinds, _outlined_words(text)))


def _outlined_words(text: str) -> list[str]:
    if "\0" in (outline := text.translate(_KINDS)):
        for character in text:
            _KINDS[ord(character)] = _KINDS[ord(character)] or kind_number(character)
        outline = text.translate(_KINDS)
    return outline.split(_SPACE)


def _has_plain_kinds(word: str) -> bool:
    if word in _plain or word in _lettered:
        return True
    kinds = f"{_SPACE}{word}{_SPACE}".encode()
    if any(map(may_be_odd, kinds, kinds[1:], kinds[2:], strict=False)):
        return False
    if len(_plain) > _MOST_REMEMBERED:
        _plain.clear()
    (_lettered if _UNUSUAL_RUN.search(word.translate(signs())) else _plain).add(word)
    return True
