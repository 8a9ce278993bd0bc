"""A text as the words that the languages' tables are counted from."""

import re
import unicodedata
from collections.abc import Sequence

from mojiscope.language.typography import LETTERS, VOWEL_POINT, is_common_wide, shape_of

# Thai and East Asian writing may touch a Latin word without being part of it.
_UNSPACED = "\u0e00-\u0e7f\u3005-\ud7ff"
# A longer word is taken in parts, since the model sums its weights in 16 bits.
_WORD = re.compile(f"[^ {_UNSPACED}]{{1,200}}|[{_UNSPACED}]{{1,200}}")
# A cry may hold one letter any number of times. Typography charges for each.
_DRAWN_OUT = re.compile(r"([^ \n])\1\1+")
# What people type where a legacy encoding lacks the proper letter.
_SAME_LETTER = {"ș": "ş", "ț": "ţ", "ی": "ي", "İ": "i"}
# The forms that Japanese surnames take, which prose hardly has.
_SAME_LETTER |= dict(zip("髙﨑濵栁桒曻𠮷", "高崎浜柳桑昇吉", strict=True))


def folded(character: str) -> str:
    """The small, plain letters that a character spells: a space if it is no letter."""
    if is_common_wide(character):
        return _SAME_LETTER.get(character, character)
    sign = shape_of(character).sign
    if sign not in LETTERS:
        return "" if sign == VOWEL_POINT else " "
    letters = unicodedata.normalize("NFKC", _SAME_LETTER.get(character, character)).lower()
    return _SAME_LETTER.get(letters, letters)


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded(chr(code))
        return self[code]


_BETWEEN_TEXTS = "\udbff"  # no decoder gives this
_FOLDING = _Folding({ord(_BETWEEN_TEXTS): "\n"})


def words_of_each(texts: Sequence[str]) -> list[list[str]]:
    letters = unicodedata.normalize("NFC", _BETWEEN_TEXTS.join(texts).translate(_FOLDING))
    letters = _DRAWN_OUT.sub(r"\1\1", letters)
    return list(map(_WORD.findall, letters.split("\n")))[: len(texts)]
