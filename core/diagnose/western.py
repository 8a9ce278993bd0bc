"""The commonest mojibake in a string: all of its UTF-8 was read as windows-1252 or Latin-1."""

import re
from functools import lru_cache

from mojiscope.charsets.table import CHARSETS, LATIN1, UTF8, WINDOWS_1252
from mojiscope.diagnose.prices import SURE_MARGIN, Prices, misreading_rarity
from mojiscope.history.chance import BEYOND_CHANCE
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import History, Misreading
from mojiscope.language.oddness import stray_letters
from mojiscope.language.outlines import looks_right
lazy from mojiscope.language.model import model

WINDOWS = misreader_for(WINDOWS_1252)
_LATIN9 = CHARSETS["iso-8859-15"]
_TAILS = re.escape(WINDOWS.table[0x80:0xC0])
# The start of a misread character, or what wear leaves of one.
SIGN = re.compile(f"[\xc2-\xf4](?:[\x80-\x9f{_TAILS}]|(?<=[\xc2\xc3])[ ?])")

# Text that ISO-8859-15 has too, and some of it at other bytes.
_SHARED = "\0-£¥§©-³µ-·¹-»¿-ÿ"
_OTHER_IN_LATIN9 = re.compile(f"[{_SHARED}]*+[€ŠšŽžŒœŸ][{_SHARED}€ŠšŽžŒœŸ]*+")
# There these are everyday small letters, such as ä and è, and in windows-1252 capitals.
_RIVALLED = re.compile("Ã[€ŠšŽžŒ]")
# What one character by itself is likely to be: part of a Latin word, or a word in Russian or East Asian writing.
_LIKELY_ALONE = re.compile("[A-Za-z][À-ɏḀ-ỿ]|[À-ɏḀ-ỿ][A-Za-z]|(?<![A-Za-z])[А-я\u3001-\ud7a3]")
_PRICE = Prices().of(History(misreadings=(Misreading(UTF8, WINDOWS_1252),)))


def from_western(text: str) -> str | None:
    """The text itself if it is better as it stands. None if it is not wholly that, or takes weighing."""
    if not (undone := WINDOWS.from_utf8(text) or misreader_for(LATIN1).from_utf8(text)):
        return None
    if not BEYOND_CHANCE.search(text):
        if _lead_of(undone, text) < _PRICE + SURE_MARGIN:
            return text
        if not _LIKELY_ALONE.search(undone):
            return None
    return None if _OTHER_IN_LATIN9.fullmatch(text) and _may_be_latin9(text, undone) else undone


def _may_be_latin9(text: str, undone: str) -> bool:
    rival = misreader_for(_LATIN9).from_utf8(text)
    if not (rival and looks_right(rival)) or stray_letters(rival):
        return False
    if not looks_right(undone) or stray_letters(undone):
        return True
    words = zip(text.split(" "), undone.split(" "), rival.split(" "), strict=True)
    return any(
        _lead_of_word(other, own) > misreading_rarity(_LATIN9)
        for word, own, other in words
        if _RIVALLED.search(word)
    )


def _lead_of(text: str, other: str) -> float:
    own, others = model().best_costs([text, other]).tolist()
    return float(others - own)


_lead_of_word = lru_cache(maxsize=1 << 10)(_lead_of)
