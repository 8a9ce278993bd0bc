"""Reading the invalid bytes of a file, and no others, in a second encoding."""

import re
from collections.abc import Iterator

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, MARKS, is_mark
from mojiscope.charsets.table import Charset
from mojiscope.codes import Cause
from mojiscope.document.pages import Block
from mojiscope.history.pieces import Edit
from mojiscope.rules.invalid import invalid_spans

_NEAR = (
    16  # bytes; the next fault is sought close by first, or a page full of them would be read once for each
)


def fallback_edits(block: Block, fallback: Charset) -> Iterator[Edit]:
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
