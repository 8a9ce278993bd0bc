"""A text as the words that the languages' tables are counted from."""

import re
import unicodedata

from mojiscope.language.typography import LETTERS, VOWEL_POINT, shape_of

# Thai and East Asian writing may touch a Latin word without being part of it.
_UNSPACED = "\u0e00-\u0e7f\u3005-\ud7ff"
# A longer word is taken in parts, since the model sums its weights in 16 bits.
WORD = re.compile(f"[^ {_UNSPACED}]{{1,200}}|[{_UNSPACED}]{{1,200}}")
# What people type where a legacy encoding lacks the proper letter.
_SAME_LETTER = {"ș": "ş", "ț": "ţ", "ی": "ي", "İ": "i"}


def folded(character: str) -> str:
    """The small, plain letters that a character spells: a space if it is no letter."""
    sign = shape_of(character).sign
    if sign not in LETTERS:
        return "" if sign == VOWEL_POINT else " "
    letters = unicodedata.normalize("NFKC", _SAME_LETTER.get(character, character)).lower()
    return _SAME_LETTER.get(letters, letters)


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded(chr(code))
        return self[code]


_FOLDING = _Folding()


def spelling(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_FOLDING))


def words(text: str) -> list[str]:
    return WORD.findall(spelling(text))
