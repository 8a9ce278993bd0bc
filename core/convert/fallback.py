"""Reading the invalid bytes of a file in a second encoding.

In Russian, Thai or Chinese legacy text some byte runs are valid UTF-8 by chance. Leaving those as they
are would scatter wrong characters through a mended line, so they go with the invalid bytes around them.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, MARKS, is_mark
from mojiscope.charsets.encoder import read_back
from mojiscope.charsets.table import UTF8, Charset
from mojiscope.convert.edits import Cause, Edit
from mojiscope.document.pages import Block
from mojiscope.rules.invalid import invalid_spans
from mojiscope.unicode.characters import category

_FAULTY_LINE = re.compile(f"(?<![^\r\n])[^\r\n\udc01-\udc08]*{MARKS}[^\r\n]*")
_VALID_STRETCH = re.compile("[^\0-\x7f\udc01-\udc08]+")
_LONGEST_BY_CHANCE = 4
_NEAR = (
    16  # bytes; the next fault is sought close by first, or a page full of them would be read once for each
)


@cache
def is_latin(charset: Charset) -> bool:
    """Whether its words are mostly ASCII, so that its other bytes seldom meet and pass for UTF-8."""
    if not charset.is_single_byte:
        return False
    letters = [c for c in decoder_for(charset).decode(bytes(range(0x80, 0x100))) if c.isalpha()]
    return sum(letter < "\u0250" for letter in letters) * 2 >= len(letters)


def fallback_edits(block: Block, fallback: Charset) -> Iterator[Edit]:
    if block.document.charset is UTF8 and not is_latin(fallback):
        return _by_line(block, fallback)
    return _by_fault(block, fallback) if fallback.is_single_byte else _by_character(block, fallback)


def _by_fault(block: Block, fallback: Charset) -> Iterator[Edit]:
    for start, end in invalid_spans(block):
        text = decoder_for(fallback).decode(block.part(start, end).data)
        if not any(map(is_mark, text)):
            yield Edit(start, end, text, Cause.FALLBACK)


def _by_character(block: Block, fallback: Charset) -> Iterator[Edit]:
    """A character that only the fallback has may be longer than the fault it causes."""
    data, decoder, done = block.data, decoder_for(fallback), 0
    while fault := _next_fault(block, done):
        start, done = fault
        _, length, text = decoder.first_unit(data[start : start + LONGEST_SEQUENCE])
        if not is_mark(text):
            yield Edit(block.start + start, block.start + start + length, text, Cause.FALLBACK)
            done = start + length


def _next_fault(block: Block, offset: int) -> tuple[int, int] | None:
    """Read afresh from `offset` in the block, since a longer character changes where the next ones start."""
    decoder, rest = block.document.decoder, block.data[offset:]
    reach = _NEAR
    while True:
        near, is_all = rest[:reach], reach >= len(rest)
        marked = decoder.decode(near)
        if mark := re.search(MARKS, marked):
            start, end = next(
                (start, end) for start, end, text in decoder.units(near, marked) if text == mark[0]
            )
            if is_all or start + LONGEST_SEQUENCE <= reach:
                return offset + start, offset + end
        elif is_all:
            return None
        reach *= 4


def _by_line(block: Block, fallback: Charset) -> Iterator[Edit]:
    text = block.text
    for line in _FAULTY_LINE.finditer(text):
        real = (s.span() for s in _VALID_STRETCH.finditer(text, *line.span()) if _is_real(s, fallback))
        edges = [line.start(), *(edge for span in real for edge in span), line.end()]
        for first, after in zip(edges[::2], edges[1::2], strict=True):
            if first < after:
                yield from _whole(block.part(*block.span(first, after)), fallback)


def _is_real(stretch: re.Match[str], fallback: Charset) -> bool:
    """Whether valid UTF-8 on a faulty line was written as such."""
    text, line = stretch[0], stretch.string
    beside = line[max(stretch.start() - 1, 0) : stretch.start()] + line[stretch.end() : stretch.end() + 1]
    stands_alone = not any(map(is_mark, beside))
    if read_back(text, fallback) == text and (stands_alone or len(text) > 1):
        return True
    if len(text) > _LONGEST_BY_CHANCE or (stands_alone and text < "\u0250" and any(map(str.isalpha, beside))):
        return True
    if not fallback.is_single_byte:
        return stands_alone and max(text) > "\u07ff"
    reread = decoder_for(fallback).decode(text.encode())
    is_word = all(category(character)[0] in "LM" for character in reread)
    return not is_word or any(one.islower() and other.isupper() for one, other in pairwise(reread))


def _whole(part: Block, fallback: Charset) -> Iterator[Edit]:
    """Each run of the fallback's own characters. What it lacks is left for the policy on invalid bytes."""
    decoder, start, end, run = decoder_for(fallback), 0, 0, ""
    marked = decoder.decode(part.data)
    if re.search(MARKS, marked) and not re.search(MARKS, part.text):
        return
    for at, after, text in (*decoder.units(part.data, marked), (0, 0, "")):
        if text and part.data[at] >= 0x80 and not is_mark(text):
            start, end, run = start if run else at, after, run + text
        elif run:
            yield Edit(part.start + start, part.start + end, run, Cause.FALLBACK)
            run = ""
