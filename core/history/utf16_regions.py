"""The exact bounds of UTF-16 text among 8-bit text.

ASCII in UTF-16LE, shifted by one byte, is ASCII in UTF-16BE. Only a region's start tells which it is,
so regions are followed from the top of the file, as far as anyone has asked.
"""

import re
from array import array
from bisect import bisect_right
from codecs import utf_16_be_decode, utf_16_le_decode
from collections import deque
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from mojiscope.charsets.table import UTF8, UTF16BE, UTF16LE, Charset
from mojiscope.document.pages import Block, Document
from mojiscope.history import byte_costs

_CHUNK = 1 << 18
_LOOK_BACK = 4096
_ORDERS = (UTF16LE, UTF16BE)

# A lone NUL beside a line end, or two around a printable byte.
_SEED = re.compile(rb"\0(?<!\0\0)(?:[\t -~]\0(?!\0)|[\r\n]|(?<=[\r\n]\0)(?!\0\0))")
# Characters that hold an 0A byte, which may really end a line of 8-bit text, and those that end any region.
_ENDING = "\0\ud800-\udfff"
_DOUBTFUL = re.compile(f"[{_ENDING}\u0a00-\u0aff{''.join(chr(high << 8 | 10) for high in range(1, 256))}]")
# One NUL amid ASCII, as a C string leaves it. Kana look like ASCII too, with 0 as every other byte.
_LONE_NUL = re.compile(rb"(?!.?0.0.0)[\r -~]{7}[\r\n -~]\0[^\0]{3}")
# An LF with no NUL on either side, after some ASCII.
_NARROW_LINE_END = re.compile(rb"\n(?<=[\t -~]{4}[\r -~]\n)(?!\0)")
# What any other LF makes with the byte beside it: one letter of Gurmukhi, Gujarati or Malayalam.
_MISPLACED_LF = re.compile("[\u0a00-\u0aff\u0d0a](?:(?<=\u0a00)|(?<![\u0a00-\u0d7f].)(?![\u0a01-\u0d7f]))")
_PRINTABLE = bytes(range(0x20, 0x7F))
_ALPHABET = re.compile(rb"(?s).([\x03-\x06\x0e])(?:.\1){3}|([\x03-\x06\x0e]).(?:\2.){3}")
_ASCII_UNITS = {UTF16LE: rb"([\x01-\x7f]\0)|..", UTF16BE: rb"(\0[\x01-\x7f])|.."}
_ASCII_SO_FAR = re.compile("(?s).*[\0-\x7f]|")

# What it costs to suppose a change of encoding, and more in mid-line.
_ENTERING = {UTF16LE: 10.0, UTF16BE: 12.0}
_LEAVING, _MID_LINE, _CLOSE_CALL = 4.0, 10.0, 3.0
_ONE_LETTER_LINE = 6.0  # N and LF are more likely 上
_LONGEST_LINE, _OPENING, _MOST_SPLITS = 1024, 48, 6
# A lead this large settles the matter: more evidence is not sought or weighed.
_DECISIVE = 40.0


class Region(NamedTuple):
    start: int
    end: int
    charset: Charset


class Regions:
    def __init__(
        self, document: Document, start: int, stop: int, opening: Region | Charset | None = None
    ) -> None:
        """`opening` is the region that `start` is known to lie in, or the UTF-16 that is known to begin there."""
        self.bounds = start, stop
        self._document = document
        self._searched = start
        self._seeds: deque[int] = deque(maxlen=12)  # those weighed since the last region
        self._starts, self._ends, self._orders = array("q"), array("q"), array("b")
        self._narrow = document.charset if document.charset.extends_ascii else UTF8
        if isinstance(opening, Region):
            self._add(opening)
        elif opening:
            self._add(Region(start, self._end_of(start, opening), opening))
        # A few words of Greek, Cyrillic, Hebrew, Arabic or Thai can go without a NUL.
        elif start == 0 and (letters := _ALPHABET.match(document.head)):
            charset = UTF16LE if letters[1] else UTF16BE
            if self._end_of(0, charset) == document.size:
                self._add(Region(0, document.size, charset))

    def _add(self, region: Region) -> None:
        self._starts.append(region.start)
        self._ends.append(region.end)
        self._orders.append(_ORDERS.index(region.charset))
        self._searched = region.end
        self._seeds.clear()

    def overlapping(self, start: int, end: int) -> list[Region]:
        self._search_to(min(end + _LOOK_BACK, self.bounds[1]))
        numbers = range(bisect_right(self._ends, start), bisect_right(self._starts, end - 1))
        return [Region(self._starts[n], self._ends[n], _ORDERS[self._orders[n]]) for n in numbers]

    def _read(self, start: int, end: int) -> bytes:
        return self._document.source.read(start, min(end, self.bounds[1]))

    def _search_to(self, goal: int) -> None:
        while self._searched < goal and self._document.may_have_nul:
            base, after = max(self._searched - 1, 0), min(goal, self._searched + _CHUNK)
            chunk = self._read(base, after + 3)
            while b"\0" in chunk and (seed := _SEED.search(chunk, self._searched - base)):
                if (nul := base + seed.start()) >= after:
                    break
                self._searched = nul + 1
                if region := self._region_at(nul):
                    self._add(region)
                elif self._is_flooded(nul):
                    self._searched = nul + _LOOK_BACK // 2
            self._searched = max(self._searched, after)

    def _is_flooded(self, nul: int) -> bool:
        """Binary data is full of false seeds, and weighing each would take minutes."""
        return (
            len(self._seeds) == self._seeds.maxlen
            and self._seeds[-1] == nul
            and nul - self._seeds[0] < _LOOK_BACK
        )

    def _region_at(self, nul: int) -> Region | None:
        """The region that best explains the bytes around a NUL, unless 8-bit text does."""
        if _LONE_NUL.fullmatch(self._read(nul - 8, nul + 4)):
            return None
        floor = max(self._ends[-1] if self._ends else self.bounds[0], nul - _LOOK_BACK)
        self._seeds.append(nul)
        floor += self._read(floor, nul).rfind(b"\0\0\0") + 1  # no text has three NULs in a row
        data, seed = self._read(floor, nul + 64), nul - floor
        tried = [
            max(self._starts_with_gains(data, seed, charset, is_at_top=not floor), default=(0, 0, charset))
            for charset in _ORDERS
        ]
        least = max(gain for gain, _, _ in tried) - _CLOSE_CALL
        regions = [
            Region(floor + start, self._end_of(floor + start, charset), charset)
            for gain, start, charset in sorted(tried, reverse=True)
            if gain > max(least, 0)
        ]
        # In mid-line only the far end tells ASCII in one byte order from the other.
        return max(
            (region for region in regions if region.end > nul), key=self._ends_as_text_does, default=None
        )

    def _ends_as_text_does(self, region: Region) -> bool:
        last = self._read(region.end - 2, region.end)
        return region.end == self.bounds[1] or last == "\n".encode(region.charset.codec)

    def _starts_with_gains(
        self, data: bytes, seed: int, charset: Charset, *, is_at_top: bool
    ) -> Iterator[tuple[float, int, Charset]]:
        """Each place where UTF-16 could start, with the cost that supposing so would save."""
        source, mark = self._narrow, charset.bom
        unit = seed - (charset is UTF16LE)  # the seed is the high byte of an ASCII character
        if unit < 0:
            return

        def gain(start: int, end: int) -> float:
            bom = 2 * data.startswith(mark, start)
            return byte_costs.narrow(data[start:end], source) - byte_costs.wide(
                data[start + bom : end], charset
            )

        # The UTF-16 may end anywhere ahead, and is credited with the best place.
        ends = [
            unit + found.end()
            for found in re.finditer(_ASCII_UNITS[charset], data[unit:], re.DOTALL)
            if found[1]
        ]
        total = 0.0
        for total_so_far in accumulate(map(gain, [unit, *ends], ends, strict=False)):
            if (total := min(max(total, total_so_far), _DECISIVE)) == _DECISIVE:
                break
        total -= _ENTERING[charset]
        yield total - _MID_LINE, unit, charset
        if (bom := data.rfind(mark, 0, unit)) >= 0 and (unit - bom) % 2 == 0:
            yield total + gain(bom, unit), bom, charset
        best, at_unit, end = total, total, unit
        for start in reversed([0, *(newline.end() for newline in re.finditer(b"\n", data[:unit]))]):
            if (unit - start) % 2 == 0:
                total, end = total + gain(start, end), start
                # Plain ASCII before the first sure character is no reason to prefer the line's start.
                # Two bytes of it are, as often as not, a character such as • or 低.
                is_short = unit - start <= 2 and data[unit - 1 : unit] not in b",;:="
                is_plain = total < at_unit and not (is_short or data[start:unit].translate(None, _PRINTABLE))
                oddness = _MID_LINE * is_plain
                if is_at_top and not start:  # the file then has no change of encoding
                    oddness -= _LEAVING
                elif start == 2 or b"\n" in data[max(start - 3, 0) : start - 2]:
                    oddness += _ONE_LETTER_LINE
                yield total - oddness, start, charset
                if total < (best := max(best, total)) - _DECISIVE:
                    return

    def _end_of(self, start: int, charset: Charset) -> int:
        decode = utf_16_le_decode if charset is UTF16LE else utf_16_be_decode
        size = _LONGEST_LINE
        while True:
            # Lines with nothing doubtful in them are passed in bulk.
            text = decode(self._read(start, start + size), "surrogatepass", False)[0]
            doubt = _DOUBTFUL.search(text)
            if lines := text.rfind("\n", 0, doubt.start() if doubt else None) + 1:
                start, size = start + _length(text[:lines]), _LONGEST_LINE if doubt else min(size * 4, _CHUNK)
                continue
            line = "".join(text[: _LONGEST_LINE // 2].partition("\n")[:2])
            kept = self._share_of(line, charset, self.bounds[1] - start - _length(line))
            start += _length(kept)
            if kept != line or not line:
                return start

    def _share_of(self, line: str, charset: Charset, bytes_after: int) -> str:
        """How much of a doubtful line is UTF-16: all, none, or up to its last ASCII character."""
        data, source = line.encode(charset.codec, "surrogatepass"), self._narrow
        opening = data[:_OPENING]
        if (
            byte_costs.narrow(opening, source) + _DECISIVE < byte_costs.wide(opening, charset)
            and b"\0" not in opening
        ):
            return ""
        doubt = _DOUBTFUL.search(line)
        partial = _ASCII_SO_FAR.findall(line[: doubt.start() if doubt else None])[0]
        whole = byte_costs.wide(data, charset) + _MID_LINE * (bytes_after == 1 and not line.endswith("\n"))
        costs = {} if re.search(f"[{_ENDING}]", line) else {line: whole}
        for kept in {"", partial} - {line}:
            end = _length(kept)
            splits = [end + newline.end() for newline in re.finditer(b"\n", data[end:])][:_MOST_SPLITS]
            rest = min(
                byte_costs.narrow(data[end:], source),
                *(
                    byte_costs.narrow(data[end:split], source)
                    + _ENTERING[other]
                    + byte_costs.wide(data[split:], other)
                    for split in (end, *splits)
                    for other in _ORDERS
                ),
            )
            costs[kept] = byte_costs.wide(data[:end], charset) + _MID_LINE * bool(kept) + _LEAVING + rest
        return min(costs, key=costs.__getitem__)


def may_hold_narrow_text(block: Block) -> bool:
    """Of a file that is read as UTF-16: whether 8-bit text may show here. Appended text always shows at the end."""
    # Deleting them is quicker than `count`.
    has_other_0a = len(block.data) - len(block.data.replace(b"\n", b"")) > block.text.count("\n")
    if has_other_0a and (_NARROW_LINE_END.search(block.data) or _MISPLACED_LF.search(block.text)):
        return True
    document = block.document
    tail = block.data[-8:] if block.end == document.size else b""
    return bool(re.search(rb"[^\0]{2}\n\Z|[ -~]{7}\Z", tail))


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass"))
