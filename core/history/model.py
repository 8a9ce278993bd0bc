"""A history: how some text came to be these bytes.

text ─ saved as A ─ (read as B ─ saved as C)… ─ the bytes
"""

from enum import Enum
from itertools import groupby
from typing import NamedTuple

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.table import LATIN1, UTF8, WINDOWS_1252, Charset, Family
from mojiscope.errors import Problem


class Misreading(NamedTuple):
    written_in: Charset
    read_as: Charset


class Wear(Enum):
    """What befell mojibake afterwards. Each includes the one before it."""

    NONE = ""
    SPACES = "spaces"  # no-break spaces became spaces
    SQUEEZED = "squeezed"  # and two spaces became one
    LOST = "lost"  # some bytes became ? or U+FFFD

    __hash__ = object.__hash__  # as for `Family`


_WEAR_IN_WORDS = {
    Wear.NONE: "",
    Wear.SPACES: ", its no-break spaces turned into spaces",
    Wear.SQUEEZED: ", its no-break spaces dropped",
    Wear.LOST: ", with some bytes lost as ? or \ufffd",
}


class History(NamedTuple):
    saved_as: Charset = UTF8
    misreadings: tuple[Misreading, ...] = ()  # in the order of undoing: the latest first
    wear: Wear = Wear.NONE

    @property
    def is_mojibake(self) -> bool:
        return bool(self.misreadings) or self.wear is not Wear.NONE

    @property
    def original(self) -> Charset:
        """What the text was first saved as."""
        return self.misreadings[-1].written_in if self.misreadings else self.saved_as

    @property
    def is_self_evident(self) -> bool:
        """Whether it can be told from other text by shape alone, as UTF-8 read a byte at a time can."""
        return self.wear is Wear.NONE and all(
            step.written_in is UTF8 and step.read_as.is_single_byte for step in self.misreadings
        )

    @property
    def is_everyday(self) -> bool:
        """Whether it is UTF-8, misread in a Western page if at all: the commonest kind by far, and the plainest."""
        western = (LATIN1, WINDOWS_1252)
        return self.original is UTF8 and all(step.read_as in western for step in self.misreadings)

    def and_before(self, misreading: Misreading) -> History:
        return self._replace(misreadings=(*self.misreadings, misreading))

    @property
    def spelling(self) -> str:
        """As `--history` takes it: the encodings in the order in which they were used."""
        names = [charset.name for step in reversed(self.misreadings) for charset in step]
        return ":".join([*names, self.saved_as.name]) + (f"+{self.wear.value}" if self.wear.value else "")

    def in_words(self) -> str:
        """Such as "windows-1251, read as Latin-1 and saved as UTF-8"."""
        saves = [self.saved_as, *(step.written_in for step in self.misreadings)]
        events = reversed(
            [(step.read_as, saved) for step, saved in zip(self.misreadings, saves, strict=False)]
        )
        told = []
        for (read_as, saved), repeats in groupby(events):
            count = len(list(repeats))
            times = {1: "", 2: ", twice"}.get(count, f", {count} times")
            told.append(f"read as {everyday_name(read_as)} and saved as {everyday_name(saved)}{times}")
        later = f", {', then '.join(told)}" if told else ""
        return everyday_name(self.original) + later + _WEAR_IN_WORDS[self.wear]


AS_IT_STANDS = History()


def everyday_name(charset: Charset) -> str:
    return "Latin-1" if charset is LATIN1 else charset.name.upper() if charset.is_utf else charset.name


def parse_histories(listed: str) -> tuple[History, ...]:
    return tuple(dict.fromkeys(map(_parse, listed.replace(",", " ").split())))


def _parse(typed: str) -> History:
    chain, _, wear = typed.lower().partition("+")
    charsets = [resolve(name).charset for name in chain.split(":")]
    if len(charsets) % 2 == 0 or wear not in [each.value for each in Wear]:
        raise Problem(
            f"'{typed}' is not a history; name the encodings in the order in which they were used, as in "
            "windows-1251:latin1:utf-8 for windows-1251 that was read as Latin-1 and saved as UTF-8"
        )
    for charset in charsets:
        if charset.family not in (Family.UTF8, Family.SINGLE_BYTE, Family.MULTI_BYTE):
            raise Problem(f"{charset.name} cannot be part of a history; `mojiscope mend` finds it unaided")
    steps = [Misreading(*pair) for pair in zip(charsets[:-1:2], charsets[1::2], strict=True)]
    if any(step.read_as is UTF8 for step in steps):
        raise Problem("reading other bytes as UTF-8 loses them, so that cannot be undone")
    return History(charsets[-1], tuple(reversed(steps)), Wear(wear))
