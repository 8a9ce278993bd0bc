"""What people type: positions, hex bytes and code points."""

import re
from typing import NamedTuple

from mojiscope.errors import Problem


class Place(NamedTuple):
    """Exactly one of offset, percent and line is set."""

    offset: int | None = None
    percent: float | None = None
    line: int | None = None
    column: int = 1


_NUMBER = r"([0-9][0-9,_]{0,24})"


def parse_place(typed: str) -> Place:
    text = typed.strip().lower()
    if match := re.fullmatch(r"0x([0-9a-f]{1,16})", text):
        return Place(offset=int(match[1], 16))
    if match := re.fullmatch(f"(?:offset *)?{_NUMBER}", text):
        return Place(offset=_integer(match[1]))
    if (match := re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,12})?) *%", text)) and float(match[1]) <= 100:
        return Place(percent=float(match[1]))
    # `check` prints path:line:column, which can be pasted whole.
    match = re.fullmatch(f"l(?:ine)? *{_NUMBER}(?::{_NUMBER})?:?", text) or re.fullmatch(
        f"(?:.*:)??{_NUMBER}:{_NUMBER}:?", text
    )
    if not match:
        raise Problem(f"'{typed}' is not a position; try 0x1F40, 8000, 50%, L120 or L120:7")
    line, column = _integer(match[1]), _integer(match[2] or "1")
    if not (line and column):
        raise Problem("lines and columns start at 1")
    return Place(line=line, column=column)


def _integer(digits: str) -> int:
    return int(re.sub("[,_]", "", digits))


def parse_hex(typed: str) -> bytes:
    """41,CE,A9 and 0xE9 and \\xe9 and %C3%A9 and c3a9 are all understood."""
    data = bytearray()
    for word in re.split(r"(?i)[\s,;:\[\]{}]+|(?=\\x|%|0x)", typed):
        digits = re.sub(r"(?i)^(?:0x|\\x|%)", "", word)
        if len(digits) == 1 and word.lower().startswith("0x"):
            digits = "0" + digits
        if word and not re.fullmatch("(?:[0-9A-Fa-f]{2})+", digits):
            raise Problem(
                f"'{word}' is not hex bytes; write two digits for each, as in 41,CE,A9 or \\xe9 or %C3%A9"
            )
        data += bytes.fromhex(digits)
    if not data:
        raise Problem("no bytes were given; write them as in 41,CE,A9 or \\xe9 or %C3%A9")
    return bytes(data)


def looks_like_code_points(typed: str) -> bool:
    return typed.lstrip()[:2].upper() == "U+"


def parse_code_points(typed: str) -> str:
    characters = []
    for word in filter(None, re.split(r"(?i)[\s,;]+|(?=U\+)", typed)):
        if not (match := re.fullmatch(r"(?i)(?:U\+)?([0-9a-f]{1,8})", word)):
            raise Problem(f"'{word}' is not a code point; write it as in U+00E9")
        value = int(match[1], 16)
        if value > 0x10FFFF:
            raise Problem(f"U+{value:X} is beyond the last code point, U+10FFFF")
        if 0xD800 <= value <= 0xDFFF:
            raise Problem(
                f"U+{value:X} is a surrogate, half of a UTF-16 pair; give the pair's own code point"
            )
        characters.append(chr(value))
    if not characters:
        raise Problem("no code points were given; write them as in U+00E9")
    return "".join(characters)
