"""Where a file may be cut so that the parts decode, and are judged, as the whole is.

The seam near an offset depends only on the bytes around it, so every process and pane finds the same one.
"""

from bisect import bisect_right
from functools import lru_cache
from operator import itemgetter

from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, Decoder, Read
from mojiscope.charsets.table import Family

PAGE = 4096
_REACH = PAGE - 16
# Letters that are really the tail of a UTF-8 character shown as windows-1252.
_TAIL_LETTERS = bytes.fromhex("8a 8c 8e 9a 9c 9e 9f 83 88 aa ba b5 b2 b3 b9 bc bd be").decode("cp1252")


class Seams:
    def __init__(self, read: Read, decoder: Decoder) -> None:
        self._read, self._decoder = read, decoder
        self.lf, self.cr = decoder.encode("\n"), decoder.encode("\r")
        # EBCDIC has one of its own.
        self.other_line_ends = [decoder.encode("\x85")] if decoder.charset.family is Family.EBCDIC else []
        self.known: dict[int, bytes] = {}
        # Unlike those in `known`, these places need not be boundaries.
        self._known_states: dict[int, bytes] = {}
        # Each edit asks for its state, and a page's edits lie within two pages' worth of bytes.
        self._states_from = lru_cache(maxsize=4)(self._find_states_from)

    def near(self, offset: int) -> int:
        """The best seam less than a page after `offset`: a line's start, else a word's, else a character's."""
        unit = self._decoder.code_unit
        start = offset - unit
        data = self._read(start, offset + _REACH)
        if after := self._after(self.lf, data) or self._after(self.cr, data[:-unit]):
            return start + after
        if len(data) < _REACH + unit:
            return start + len(data)
        for separator in self._decoder.separators:
            if after := self._after(self._decoder.encode(separator), data):
                return start + after
        return self._between_letters(offset)

    def state_at(self, offset: int) -> bytes:
        if not self._decoder.reset:
            return b""
        states = self._states_from(offset - offset % PAGE)
        return states[bisect_right(states, offset, key=itemgetter(0)) - 1][1]

    def _find_states_from(self, start: int) -> list[tuple[int, bytes]]:
        """Each state in a page's worth of bytes, after the offset at which it begins."""
        first = max(start - LONGEST_SEQUENCE, 0)
        changes = self._decoder.state_changes(self._read(first, start + PAGE))
        later = [(first + end, state) for end, state in changes if first + end > start]
        return [(start, self._decoder.state_at(self._read, start, self._known_states)), *later]

    def _after(self, character: bytes, data: bytes) -> int:
        found = data.find(character)
        while found > 0 and found % len(character):
            found = data.find(character, found + 1)
        return found + len(character) if found >= 0 else 0

    def _between_letters(self, offset: int) -> int:
        """A boundary that parts no letter from its accents or joiners, if there is one close by."""
        start = self._decoder.boundary(self._read, offset + 16, self.known)
        data, state = self._read(start, start + 96), self.state_at(start)
        previous = ""
        for at, _, text in self._decoder.units(data, self._decoder.decode(data, state=state), state):
            if at > 80:
                break
            is_jamo = "\u1160" <= text <= "\u11ff"
            if (
                previous.isprintable()
                and previous
                and text.isalnum()
                and not is_jamo
                and text not in _TAIL_LETTERS
            ):
                return start + at
            previous = text
        return start


def after_last(sign: bytes, data: bytes, stop: int) -> int:
    """The end of the last `sign` before `stop` that starts on a code unit, or 0 if there is none."""
    found = data.rfind(sign, 0, stop)
    while found > 0 and found % len(sign):
        found = data.rfind(sign, 0, found + len(sign) - 1)
    return found + len(sign) if found >= 0 else 0
