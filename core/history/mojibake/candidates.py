"""The stretches of a run of non-ASCII characters that are UTF-8 in some misreading, and what repair gains."""

import codecs
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from mojiscope.history.mojibake.misreadings import MISREADINGS, byte_table
from mojiscope.history.mojibake.oddity import ODD, UNUSUAL, kind_of, oddity
from mojiscope.history.mojibake.rarity import rarity

# Characters on either side of a run that bear on its judgement.
CONTEXT = 2

# Well-formed UTF-8 beyond ASCII, as in table 3-7 of the Unicode Standard.
_UTF8_RUN = (
    rb"(?:[\xc2-\xdf][\x80-\xbf]"
    rb"|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]"
    rb"|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})++"
)
_ENDS_A_WORD = "\xa0\xad…»«”“’—–®™©·•†"


class Candidate(NamedTuple):
    start: int  # within the run
    end: int
    repaired: str
    misreadings: tuple[str, ...]  # all that give this repair
    gain: int  # how much more ordinary the text is for the repair


@cache
def _utf8_run() -> re.Pattern[bytes]:
    return re.compile(_UTF8_RUN)


@cache
def _encoder(misreading: str) -> Callable[[str], bytes]:
    """Gives one byte for each character: "?" for those that the code page lacks."""
    encoding_map = codecs.charmap_build(byte_table(misreading))
    return lambda text: codecs.charmap_encode(text, "replace", encoding_map)[0]


def _is_word(text: str) -> bool:
    return text.isascii() and text.isalpha()


def _word_fit(before: str, damaged: str, repaired: str, after: str) -> int:
    """What pairs of characters cannot show: how the repair sits in the Latin word around it."""
    fit = 0
    if kind_of(repaired[0]).script == "LATIN":
        if _is_word(before[-1]) and _is_word(after[0]) and not damaged.isalpha():
            fit += UNUSUAL if kind_of(damaged[-1]).role in ("joiner", "space", "operator") else ODD
        elif any(map(_is_word, (before, after))) and kind_of(damaged[0]).role != "letter":
            fit += UNUSUAL
        if _is_word(before) and before.isupper() and repaired[0].islower():
            fit -= UNUSUAL
    elif kind_of(repaired[0]).script == "CJK" and len(repaired) == 1 and before[-1].islower():
        fit -= UNUSUAL
    return fit


def _gain(before: str, damaged: str, repaired: str, after: str) -> int:
    left, right = before[-1], after[0]
    gain = oddity(left + damaged + right) - oddity(left + repaired + right) - max(map(rarity, repaired))
    if damaged[0] in "ÂÃĂ" and repaired[0] <= "ÿ":
        # These begin all misread Latin-1, and are otherwise met in words set in capitals.
        in_capitals = left.isupper() and (before[0].isupper() or not right.islower())
        is_possessive = damaged[-1] == "’" and right.islower()
        splits_word = right.isupper() and not damaged[-1].isalpha() and damaged[-1] not in _ENDS_A_WORD
        gain += 0 if (in_capitals and not splits_word) or is_possessive else ODD
    if damaged[0] in "âïð" and damaged[1] not in _ENDS_A_WORD and not repaired[0].isalpha():
        # These begin all misread symbols and emoji, and no word goes on from them like this.
        gain += 2 * ODD
    if len(repaired) > 1 and repaired.isalpha() and not oddity(repaired):
        # Chance seldom lines up several sequences that spell a word.
        gain += len(repaired) - 1
    if "\u2010" <= repaired[0] <= "\u2026" or repaired[0] in "€™\ufeff":
        gain += ODD
    # A misreading spares no character, so it seldom stops in the middle of a word or a drawing.
    for neighbour in (left, right):
        if not neighbour.isascii() and kind_of(neighbour).role in ("letter", "box", "bar", "block"):
            gain -= ODD
    return gain + _word_fit(before, damaged, repaired, after)


def find_candidates(passage: str) -> tuple[Candidate, ...]:
    """Best first. `passage` is a run with CONTEXT characters on either side."""
    run = passage[CONTEXT:-CONTEXT]
    repairs: dict[tuple[int, int, bytes], tuple[str, ...]] = {}
    for misreading in MISREADINGS:
        for match in _utf8_run().finditer(_encoder(misreading)(run)):
            repair = (*match.span(), match[0])
            repairs[repair] = (*repairs.get(repair, ()), misreading)
    candidates = []
    for (start, end, utf8), misreadings in repairs.items():
        before, after = passage[start : start + CONTEXT], passage[end + CONTEXT : end + 2 * CONTEXT]
        repaired = utf8.decode()
        gain = _gain(before, run[start:end], repaired, after)
        if _utf8_run().fullmatch(_encoder(misreadings[0])(repaired)):
            # Still odd, but chance does not spell UTF-8 twice over.
            gain = max(gain, 2 * ODD)
        candidates.append(Candidate(start, end, repaired, misreadings, gain))
    return tuple(sorted(candidates, key=lambda found: -found.gain))
