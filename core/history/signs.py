"""The mark of UTF-8 that a single-byte page misread: the character for a lead byte, then one for a later byte."""

import re
from collections.abc import Collection
from functools import cached_property

from mojiscope.charsets.table import Charset
from mojiscope.history.misreaders import misreader_for
lazy from mojiscope.unicode.gist import gist_of
lazy from mojiscope.unicode.vector import Mask, characters_at, code_points, count_utf8, np, pairs_led_by

# From this many bytes on, NumPy finds them sooner than a pattern does.
_BULK = 1 << 14


class Signs:
    def __init__(self, pages: Collection[Charset]) -> None:
        tables = [misreader_for(page).table for page in pages]
        self._classes = [(table[0xC2:0xF5], table[0x80:0xC0]) for table in tables]
        patterns = (f"[{re.escape(leads)}][{re.escape(tails)}]" for leads, tails in self._classes)
        self._pattern = re.compile("|".join(patterns) or "^(?!)")
        self._latest: tuple[bytes, list[int] | None] = b"", []

    def are_absent(self, data: bytes) -> bool:
        """False if it is not valid UTF-8."""
        return self.places_in(data) == []

    def places_in(self, data: bytes) -> list[int] | None:
        """In order: an offset in each line that has a sign, and perhaps more. None if it is not valid UTF-8."""
        if len(data) >= _BULK:
            # A block is asked whether it has any, and then where.
            if (latest := self._latest)[0] is not data:
                latest = self._latest = data, self._places_in_bulk(data)
            return latest[1]
        try:
            text = data.decode()
        except UnicodeDecodeError:
            return None
        places, index, offset = [], 0, 0
        for sign in self._pattern.finditer(text):
            offset, index = offset + len(text[index : sign.start()].encode()), sign.start()
            places.append(offset)
        return places

    def _places_in_bulk(self, data: bytes) -> list[int] | None:
        data = (gist := gist_of(data)).data
        if count_utf8(data)[1]:
            return None
        places = pairs_led_by(data, self._first_bytes)
        first, lengths = characters_at(data, places)
        second, _ = characters_at(data, places + lengths)
        is_sign = np.zeros(len(places), np.bool_)
        for is_lead, is_tail in self._tables:
            is_sign |= is_lead.take(first) & is_tail.take(second)
        return gist.in_whole(places[is_sign].tolist())

    @cached_property
    def _first_bytes(self) -> set[int]:
        return {character.encode()[0] for leads, _ in self._classes for character in leads}

    @cached_property
    def _tables(self) -> list[list[Mask]]:
        return [
            [np.bincount(code_points(members), minlength=1 << 16) > 0 for members in pair]
            for pair in self._classes
        ]
