"""What each invisible character is for, and the neighbours that show it at work.

Removing idle characters must leave the others at work, or a second fix would differ from the first.
So a rule asks only for visible characters, which a fix can bring closer but never takes away.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
lazy import lzma
lazy from importlib.resources import files

from mojiscope.rules.surroundings import first_line, last_line
from mojiscope.unicode.characters import category
from mojiscope.unicode.invisible import DIRECTION_MARKS

# Each of these is the inside of a regex class, and holds no invisible character.
RIGHT_TO_LEFT = (
    "\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
)
EMOJI = (
    "\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935\u2b05-\u2b55"
    "\u3030\u303d\u3297\u3299\U0001f000-\U0001faff\U0001fc00-\U0001fffd"
)
_KHMER = "\u1780-\u17b3\u17b6-\u17ff"
# Thai, Lao, Tibetan, Myanmar, Khmer, Tai, Balinese and Javanese mark word breaks invisibly.
_UNSPACED = f"\u0e00-\u109f{_KHMER}\u1950-\u1aaf\u1b00-\u1b7f\ua980-\uaadf"
_MONGOLIAN = "\u1800-\u180a\u1810-\u18af"
_INDIC = (
    "\u0900-\u0dff\u1700-\u177f\u1900-\u194f\u1b80-\u1c4f\u1cd0-\u1cff\ua800-\ua95f\uaae0-\uaaff\uabc0-\uabff"
)
_JOINING = f"{RIGHT_TO_LEFT}{_INDIC}{_UNSPACED}{_MONGOLIAN}\u2d30-\u2d7f\U00011000-\U00011fff"
_IDEOGRAPHS = "\u3005-\u3007\u303b\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# A line may break between any two of these.
_EAST_ASIAN = f"{_IDEOGRAPHS}\u3001-\u30ff\uac00-\ud7a3\uff01-\uff9f"
# The blocks in which StandardizedVariants.txt has bases: a slashed zero, quotes, mathematics, CJK punctuation,
# Myanmar, Phags-pa, Manichaean and hieroglyphs.
_WITH_VARIANTS = (
    f"0\u2018-\u201d\u2100-\u214f\u2200-\u22ff\u2a00-\u2aff\U0001d400-\U0001d7ff\u3001\u3002\uff01-\uff1f{_IDEOGRAPHS}"
    "\u1000-\u109f\uaa60-\uaa7f\ua840-\ua87f\U00010ac0-\U00010aff\U00013000-\U000143ff"
)
_INITIAL_JAMO = "\u1100-\u115e\ua960-\ua97c"
_VOWEL_JAMO = "\u1161-\u11a7\ud7b0-\ud7c6"
_FINAL_JAMO = "\u11a8-\u11ff\ud7cb-\ud7fb"

JOINER, EMOJI_SELECTOR = "\u200d", "\ufe0f"
BLACK_FLAG, FIRST_TAG = "\U0001f3f4", 0xE0000
# The subdivision flags that every emoji font draws.
COMMON_FLAGS = ("gbeng", "gbsct", "gbwls")
_FLAG_TAGS = re.compile("\ufe0f?([\U000e0030-\U000e007a]{3,7})\U000e007f")

# Invisible characters, and the scripts in which they work beside any letter.
SCRIPTS_SERVED = {
    "\u200b\u2060": _UNSPACED,
    "\u200c\u200d": _JOINING,
    DIRECTION_MARKS: RIGHT_TO_LEFT,
    "\u180e": _MONGOLIAN,
    "\u17b4\u17b5": _KHMER,
    "\U0001bca0-\U0001bca3": "\U0001bc00-\U0001bc9f",  # Duployan shorthand
    "\U0001d173-\U0001d17a": "\U0001d100-\U0001d172\U0001d17b-\U0001d1ff",  # music
    "\u2061-\u2064": "\U0001d400-\U0001d7ff",  # mathematical letters
}
# A word break belongs to its script across a number or a placeholder, but no further.
_WORD_REACH = 24


class Neighbours(NamedTuple):
    """The text on each side of a run of invisible characters, and those of the run found at work so far."""

    before: str
    after: str
    working: str = ""

    def follows(self, characters: str) -> bool:
        return holds(self.before[-1:], characters)

    def precedes(self, characters: str) -> bool:
        return holds(self.after[:1], characters)

    @property
    def follows_a_word(self) -> bool:
        """The letter of a format or an escape, such as %d, is no word."""
        return self.before[-1:].isalpha() and self.before[-2:-1] not in ("%", "\\")


@cache
def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{characters}]")


def holds(text: str, characters: str) -> bool:
    return bool(_any_of(characters).search(text))


def _breaks_words(near: Neighbours) -> bool:
    if near.before[-1:].isalnum() and near.after[:1].isalnum():
        return False
    return holds(last_line(near.before[-_WORD_REACH:]) + first_line(near.after[:_WORD_REACH]), _UNSPACED)


def _orders_text(near: Neighbours) -> bool:
    """A direction mark works on the digits, punctuation and Latin words amid right-to-left text."""
    precedes_a_word = near.after[:1].isalpha()
    if near.follows_a_word and precedes_a_word:
        return False
    if near.follows_a_word or precedes_a_word:
        return holds(last_line(near.before) + first_line(near.after), RIGHT_TO_LEFT)
    # A date or a format may have a line to itself.
    return holds(near.before + near.after, RIGHT_TO_LEFT)


def _joins_emoji(near: Neighbours) -> bool:
    return JOINER not in near.working and near.follows(EMOJI) and near.precedes(EMOJI)


def _styles_emoji(near: Neighbours) -> bool:
    return not near.working and (near.follows(EMOJI) or (near.follows("0-9#*") and near.precedes("\u20e3")))


def _parts_accents(near: Neighbours) -> bool:
    return any(category(neighbour)[0] == "M" for neighbour in near.before[-1:] + near.after[:1])


def _spells_out_a_syllable(near: Neighbours) -> bool:
    """KS X 1001 writes a syllable that it lacks as a filler, consonant, vowel, and a consonant or filler."""
    pattern = "[\u3131-\u314e\uffa1-\uffbe][\u314f-\u3163\uffc2-\uffdc]"
    return bool(re.match(pattern, near.after) or re.match(pattern, near.before[-2:]))


Rule = Callable[[Neighbours], bool]
_OTHER_JOBS: dict[str, Rule] = {
    "\u200b\u2060": _breaks_words,
    "\u2060": lambda near: near.follows(_EAST_ASIAN) and near.precedes(_EAST_ASIAN),
    DIRECTION_MARKS: _orders_text,
    JOINER: _joins_emoji,
    "\ufe0e\ufe0f": _styles_emoji,
    "\ufe00-\ufe06": lambda near: not near.working and near.follows(_WITH_VARIANTS),
    "\U000e0100-\U000e01ef": lambda near: not near.working and near.follows(_IDEOGRAPHS),
    "\u180b-\u180d\u180f": lambda near: near.follows(_MONGOLIAN) and not near.working.strip("\u200c\u200d"),
    "\u034f": _parts_accents,
    "\u115f": lambda near: near.precedes(_VOWEL_JAMO + _FINAL_JAMO),
    "\u1160": lambda near: near.follows(_INITIAL_JAMO) or near.precedes(_FINAL_JAMO),
    "\u3164\uffa0": _spells_out_a_syllable,
    "\u2061-\u2064": lambda near: bool(re.match(r"</(\w+:)?mo>", near.after)),  # an operator in MathML
}


@cache
def _jobs_of(character: str) -> tuple[list[str], list[Rule]]:
    return (
        [script for these, script in SCRIPTS_SERVED.items() if holds(character, these)],
        [rule for these, rule in _OTHER_JOBS.items() if holds(character, these)],
    )


def has_job(character: str, near: Neighbours) -> bool:
    scripts, rules = _jobs_of(character)
    beside = near.before[-1:] + near.after[:1]
    return any(holds(beside, script) for script in scripts) or any(rule(near) for rule in rules)


def as_tags(text: str) -> str:
    return "".join(chr(FIRST_TAG + ord(character)) for character in text)


def from_tags(tags: str) -> str:
    return "".join(chr(ord(tag) - FIRST_TAG) for tag in tags)


def flag_tags(before: str, run: str) -> str:
    """The start of the run, if it makes the black flag before it the flag of a real region."""
    if before.endswith(BLACK_FLAG) and (tags := _FLAG_TAGS.match(run)):
        code = from_tags(tags[1])
        if code in COMMON_FLAGS or code in _subdivisions():
            return tags[0]
    return ""


@cache
def _subdivisions() -> frozenset[str]:
    """The codes of ISO 3166-2, as the iso-codes project lists them. `tests/subdivisions.py` writes the file."""
    return frozenset(lzma.decompress((files(__package__) / "subdivisions.xz").read_bytes()).decode().split())
