"""The exact bounds of UTF-16 text among 8-bit text.

ASCII in UTF-16LE, shifted by one byte, is ASCII in UTF-16BE. Only a region's start tells which it is,
so regions are followed from the top of the file, as far as anyone has asked.
"""

import re
from array import array
from bisect import bisect_right
from codecs import utf_16_be_decode, utf_16_le_decode
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.core.charsets import UTF16BE, UTF16LE, Charset
from mojiscope.core.document import Document

_CHUNK = 1 << 18
_LOOK_BACK = 4096
_ORDERS = (UTF16LE, UTF16BE)

# A lone NUL beside a line end, or two around a printable byte.
_SEED = re.compile(rb"\0(?<!\0\0)(?:[\t -~]\0(?!\0)|[\r\n]|(?<=[\r\n]\0)(?!\0\0))")
_NOT_TEXT = re.compile(
    "[\0-\x08\x0e-\x1a\x1c-\x1f\ud800-\uf8ff\ufffe\uffff\u0900\u0a00\u0a0d\u0d00]"
    # An 8-bit LF as the high byte, unless this really is Gurmukhi or Gujarati.
    "|[\u0a01-\u0aff](?<![\u0a01-\u0a09\u0a0b-\u0aff].)(?![\u0a01-\u0a09\u0a0e-\u0aff])"
    # ASCII read one byte out of step.
    f"|[{''.join(chr(byte << 8) for byte in range(0x20, 0x7F))}]{{3}}"
)
# Pairs of ASCII bytes read as CJK; kana are left out, since they always look like ASCII.
_CJK = re.compile("[\u3100-\u7eff]")
_ASCII_WORDS = re.compile(rb"[A-Za-z ]{12}")
_ASCII_TO_LINE_END = re.compile(rb"[\t -~]{2,}(?:\r?\n(?!\0)|\Z)")
_LATIN_RUN = re.compile("[\t -~\xa0-\xff]*")
_CONTROL_OR_FAULT = re.compile("[\0-\x08\x0e-\x1a\udc01-\udc08]")


class Region(NamedTuple):
    start: int
    end: int
    charset: Charset


class Regions:
    def __init__(self, document: Document, start: int, stop: int) -> None:
        self.bounds = start, stop
        self._document = document
        self._searched = start
        self._starts, self._ends, self._orders = array("q"), array("q"), array("b")

    def overlapping(self, start: int, end: int) -> list[Region]:
        self._search_to(min(end + _LOOK_BACK, self.bounds[1]))
        numbers = range(bisect_right(self._ends, start), bisect_right(self._starts, end - 1))
        return [Region(self._starts[n], self._ends[n], _ORDERS[self._orders[n]]) for n in numbers]

    def _read(self, start: int, end: int) -> bytes:
        return self._document.source.read(start, min(end, self.bounds[1]))

    def _search_to(self, goal: int) -> None:
        while self._searched < goal:
            base, after = max(self._searched - 1, 0), min(goal, self._searched + _CHUNK)
            chunk = self._read(base, after + 3)
            while b"\0" in chunk and (seed := _SEED.search(chunk, self._searched - base)):
                if (nul := base + seed.start()) >= after:
                    break
                self._searched = nul + 1
                if region := self._region_at(nul):
                    self._starts.append(region.start)
                    self._ends.append(region.end)
                    self._orders.append(_ORDERS.index(region.charset))
                    self._searched = region.end
            self._searched = max(self._searched, after)

    def _region_at(self, nul: int) -> Region | None:
        """The first reading that ends as text does, else the first that holds at all."""
        fallback = None
        for start, charset, at_line_start in self._starts_to_try(nul):
            region = Region(start, self._end_of(start, charset), charset)
            if region.end > nul and self._is_convincing(region, at_line_start):
                if region.end == self.bounds[1] or self._read(region.end - 2, region.end) == "\n".encode(
                    charset.codec
                ):
                    return region
                fallback = fallback or region
        return fallback

    def _starts_to_try(self, nul: int) -> Iterator[tuple[int, Charset, bool]]:
        floor = max(self._ends[-1] if self._ends else self.bounds[0], nul - _LOOK_BACK)
        before = self._read(floor, nul)
        for charset in _ORDERS:
            if (bom := before.rfind(charset.bom)) >= 0 and b"\0" not in before[bom:]:
                yield floor + bom, charset, True
        # An 0A byte may be half of a character such as 上, so unclean lines above may belong too.
        *above, line = before.split(b"\n")
        line_starts = [nul - len(line)]
        for earlier in reversed(above[-8:]):
            if self._is_clean(earlier) and (line or len(line_starts) > 1 or _reads_as_words(earlier)):
                break
            line_starts.insert(0, line_starts[0] - len(earlier) - 1)
        for start in line_starts:
            if not _reads_as_words(before[start - floor :]):
                yield from ((start, charset, True) for charset in _ORDERS)
        if line:
            yield nul - 1, UTF16LE, False
            yield nul, UTF16BE, False

    def _is_clean(self, data: bytes) -> bool:
        return not _CONTROL_OR_FAULT.search(self._document.decoder.decode(data))

    def _end_of(self, start: int, charset: Charset) -> int:
        decode = utf_16_le_decode if charset is UTF16LE else utf_16_be_decode
        size, holds_cjk = 256, False
        while True:
            data = self._read(start, start + size)
            is_last = start + size >= self.bounds[1]
            text = decode(data, "surrogatepass", False)[0]
            stop = match.start() if (match := _NOT_TEXT.search(text)) else len(text)
            if words := _ASCII_WORDS.search(data):
                stop = min(stop, len(decode(data[: words.start()], "surrogatepass", False)[0]))
            if not holds_cjk and (cjk := _CJK.search(text, 0, stop)):
                place = start + _length(text[: cjk.start()])
                if _ASCII_TO_LINE_END.match(self._read(place, place + 256)):
                    stop = cjk.start()
                holds_cjk = True
            lines = text.rfind("\n", 0, stop) + 1
            if stop < len(text) - (not is_last):
                unfinished = _LATIN_RUN.match(text, lines, stop)
                return start + _length(text[: unfinished.end() if unfinished else lines])
            if is_last:
                return start + _length(text)
            if lines or size == _CHUNK:
                start += _length(text[: lines or -1])
            size = min(size * 4, _CHUNK)

    def _is_convincing(self, region: Region, at_line_start: bool) -> bool:
        data = self._read(region.start, min(region.end, region.start + _LOOK_BACK))
        text = data.decode(region.charset.codec, "ignore")
        ascii_count = len(text.encode("ascii", "ignore"))
        if ascii_count >= 3 or (text.startswith("\ufeff") and ascii_count):
            return True
        if not (at_line_start and "\n" in text):
            return False
        if text.isascii():
            return ascii_count == 2
        is_kana = any("\u3041" <= character <= "\u30ff" for character in text[:8]) and not data[:2].isdigit()
        return len(text) >= 3 and (is_kana or not self._is_clean(data.replace(b"\0", b"")))


def _reads_as_words(data: bytes) -> bool:
    """Whether bytes are more likely 8-bit text than the start of a UTF-16 line."""
    printable = len(re.findall(rb"[\t -~]", data))
    return printable >= 0.75 * len(data) and bool(re.search(rb"[A-Za-z]{3}|\d{3}|^[\t -~]{1,3}\r?\n", data))


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass"))
