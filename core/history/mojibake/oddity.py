"""How unlike ordinary writing a piece of text is, judged by the kinds of its neighbouring characters."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mojiscope.history.mojibake.misreadings import byte_table

UNUSUAL = 1
ODD = 2


class Kind(NamedTuple):
    role: str
    script: str = ""  # of a letter; "" for a mark that suits any script
    case: str = ""
    arms: tuple[int, int] = (0, 0)  # of a box-drawing character: strokes to the left and to the right


_ROLES = {
    "space": "\xa0\u202f",
    "bar": "│║",
    "joiner": "’‘´·\xad–—…",  # may stand inside a word, or between two
    "quote": "“”«»‹›",  # each of these opens in one language and closes in another
    "opener": "„‚¿¡",
    "suffix": "®™°²³¹ºª†‡•½¼¾ⁿ",
    "sign": "©§¶€£¥¢‰№",
    "operator": "√∑∏∫∂∆±¬",
    "relation": "≈≠≤≥≡×÷∙∩",
    "operand": "∞µ",
    "stray": "¤¦¨¯¸ˆ˜ˇ˘˛˝˙˚ƒ⌐₧⌠⌡‗◊⁄ﬁﬂ",
}
_ROLE_OF = {character: role for role, characters in _ROLES.items() for character in characters}
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "HALFWIDTH", "FULLWIDTH", "BOPOMOFO")
_MATHS = ("operator", "relation", "operand")
_DRAWING = ("box", "bar", "block")


def _arms(name: str) -> tuple[int, int]:
    def strokes(side: str) -> int:
        for part in name.split(" AND "):
            if side in part or "HORIZONTAL" in part:
                return 2 if "DOUBLE" in part or name.startswith("BOX DRAWINGS DOUBLE") else 1
        return 0

    return strokes("LEFT"), strokes("RIGHT")


@lru_cache(maxsize=1 << 14)
def kind_of(character: str) -> Kind:
    if character in _ROLE_OF:
        return Kind(_ROLE_OF[character])
    if character.isascii() and not character.isalpha():
        return Kind("space")
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if category[0] in "LM":
        script = name.replace("-", " ").partition(" ")[0]
        if script in ("COMBINING", "MODIFIER", "VARIATION"):
            return Kind("letter")
        case = {"Lu": "upper", "Ll": "lower"}.get(category, "")
        return Kind("letter", "CJK" if script in _EAST_ASIAN else script, case)
    if name.startswith("BOX DRAWINGS"):
        return Kind("box", arms=_arms(name))
    if "▀" <= character <= "■":
        return Kind("block")
    # Nothing else comes out of a misreading, so it says nothing either way.
    return Kind("control" if category == "Cc" else "space")


def _between_letters(first: Kind, second: Kind, touches_ascii: bool) -> int:
    if first.script and second.script and first.script != second.script:
        # East Asian text sets Latin words without spaces.
        return 0 if touches_ascii and "CJK" in (first.script, second.script) else ODD
    return ODD if (first.case, second.case) == ("lower", "upper") else 0


def _in_drawing(first: Kind, second: Kind) -> int:
    if first.arms[1] != second.arms[0]:
        # A line that runs into nothing; a title set into a frame does that too, but with a space.
        return 0 if "space" in (first.role, second.role) else ODD
    roles = {first.role, second.role}
    if roles <= {*_DRAWING, "space"} or "bar" in roles:
        return 0
    return ODD if "block" in roles else UNUSUAL


def _between_symbols(first: str, second: str) -> int:
    if first in _MATHS and second in _MATHS:
        if second == "relation":
            return 0 if first == "operand" else ODD
        return UNUSUAL if first == second else 0
    if first in ("joiner", "quote", "opener", "suffix") and second in ("joiner", "quote"):
        return 0
    if first in ("joiner", "quote") and second == "opener":
        return 0
    return UNUSUAL if first in ("joiner", "quote", "opener") or second in ("joiner", "quote") else ODD


def _beside_letter(symbol: str, letter: str, letter_comes_first: bool) -> int:
    if symbol in ("joiner", "quote") or kind_of(letter).script == "CJK":
        return 0
    if symbol in _MATHS:
        return 0 if letter.isascii() or kind_of(letter).script == "GREEK" else ODD
    if symbol == "opener":
        return ODD if letter_comes_first else 0
    if symbol == "suffix":
        return 0 if letter.isascii() and letter_comes_first else UNUSUAL
    return ODD if letter_comes_first and not letter.isascii() else UNUSUAL


@lru_cache(maxsize=1 << 16)
def pair_oddity(left: str, right: str) -> int:
    """0 for neighbours that ordinary text has, else UNUSUAL or ODD."""
    first, second = kind_of(left), kind_of(right)
    roles = (first.role, second.role)
    if left == right or (left + right).isascii():
        return 0
    if "control" in roles:
        # It may be punctuation of windows-1252 that was read as Latin-1, which is other damage.
        meant = (left + right).translate(byte_table("windows-1252"))
        if "control" in (kind_of(meant[0]).role, kind_of(meant[1]).role):
            return ODD
        return max(pair_oddity(*meant), UNUSUAL if second.role == "control" else 0)
    if "stray" in roles:
        return 0 if "space" in roles else ODD
    if first.role in _DRAWING or second.role in _DRAWING:
        return _in_drawing(first, second)
    if "space" in roles:
        return 0
    if roles == ("letter", "letter"):
        return _between_letters(first, second, left.isascii() or right.isascii())
    if first.role == "letter":
        return _beside_letter(second.role, left, letter_comes_first=True)
    if second.role == "letter":
        return _beside_letter(first.role, right, letter_comes_first=False)
    return _between_symbols(*roles)


def oddity(text: str) -> int:
    return sum(map(pair_oddity, text, text[1:]))
