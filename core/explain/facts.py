"""The facts about a character."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

import regex
import unicodedata2

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.encoder import read_back, substitute
from mojiscope.charsets.table import UNICODE_FORMS, UTF16BE, Charset
from mojiscope.unicode.characters import category, code_point, hex_bytes, name_of
from mojiscope.unicode.normalization import normalize
from mojiscope.unicode.ranges import block_of, script_of

CATEGORIES = {
    "Lu": "capital letter", "Ll": "small letter", "Lt": "title-case letter", "Lm": "modifier letter",
    "Lo": "letter", "Mn": "combining mark", "Mc": "spacing mark", "Me": "enclosing mark", "Nd": "digit",
    "Nl": "letter number", "No": "number", "Pc": "connector", "Pd": "dash", "Ps": "opening bracket",
    "Pe": "closing bracket", "Pi": "opening quote", "Pf": "closing quote", "Po": "punctuation",
    "Sm": "maths symbol", "Sc": "currency symbol", "Sk": "modifier symbol", "So": "symbol", "Zs": "space",
    "Zl": "line separator", "Zp": "paragraph separator", "Cc": "control", "Cf": "format", "Cs": "surrogate",
    "Co": "private use", "Cn": "unassigned",
}  # fmt: skip


def clusters(text: str) -> list[str]:
    """What readers see as single characters."""
    return list(regex.findall(r"\X", text))


def width_of(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf", "Cc") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata2.east_asian_width(character) in "WF" else 1


def utf16_units(character: str) -> list[str]:
    return character.encode(UTF16BE.codec).hex(" ", 2).upper().split()


def bytes_in(character: str, charset: Charset) -> str | None:
    """None where the encoding cannot hold it."""
    return (
        hex_bytes(decoder_for(charset).encode(character))
        if read_back(character, charset) == character
        else None
    )


def facts_of(character: str, cluster: str, others: Iterable[Charset] = ()) -> dict[str, Any]:
    return {
        "code_point": code_point(character),
        "decimal": ord(character),
        "name": name_of(character),
        "category": category(character),
        "script": script_of(character),
        "block": block_of(character),
        "width": width_of(character),
        "cluster": [*map(code_point, cluster)],
        "nfc": [*map(code_point, normalize("nfc", character))],
        "nfd": [*map(code_point, normalize("nfd", character))],
        "bytes": {charset.name: bytes_in(character, charset) for charset in (*UNICODE_FORMS, *others)},
        "html": substitute(character, "xml"),
        "percent_u": "".join(f"%u{unit}" for unit in utf16_units(character)),
        "url": quote(character, safe=""),
        "python": substitute(character, "escape"),
        "json": "".join(f"\\u{unit.lower()}" for unit in utf16_units(character)),
    }
