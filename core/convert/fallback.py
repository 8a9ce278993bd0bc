"""Reading the invalid bytes of a file, and only those, in a second encoding."""

import re
from collections.abc import Iterator
from functools import cache

from mojiscope.core.charsets import Charset
from mojiscope.core.convert.edits import FALLBACK, Edit
from mojiscope.core.convert.encoder import read_back
from mojiscope.core.decoders import decoder_for
from mojiscope.core.decoders.base import MARKS, is_mark
from mojiscope.core.document import Block
from mojiscope.core.findings.invalid import invalid_spans

_NON_ASCII = bytes(range(0x80, 0x100))


def fallback_edits(block: Block, fallback: Charset) -> Iterator[Edit]:
    if not fallback.is_single_byte:
        yield from _multi_byte_edits(block, fallback)
        return
    for start, end in invalid_spans(block):
        if text := _text_of(block.data[start - block.start : end - block.start], fallback):
            yield Edit(start, end, text, FALLBACK)


@cache
def _text_of(sequence: bytes, fallback: Charset) -> str | None:
    text = decoder_for(fallback).decode(sequence)
    return None if re.search(MARKS, text) else text


def _multi_byte_edits(block: Block, fallback: Charset) -> Iterator[Edit]:
    """Half of a two-byte character may be valid in the source by chance, so faults are read with their run."""
    data, source, done = block.data, block.document.decoder, 0
    while fault := _first_fault(data, done, block.document.charset):
        start = max(done, len(data[: fault.start].rstrip(_NON_ASCII)))
        chance = source.decode(data[start : fault.start], "replace")
        # What the fallback could have written itself is real text, not chance.
        if "\ufffd" in chance or read_back(chance, fallback) is not None:
            start = fault.start
        end, text = _run_from(block, start, fault.stop, fallback)
        if end < fault.stop and start < fault.start:
            start = fault.start
            end, text = _run_from(block, start, fault.stop, fallback)
        if end >= fault.stop:
            yield Edit(block.start + start, block.start + end, text, FALLBACK)
        done = max(end, fault.stop)


def _first_fault(data: bytes, start: int, charset: Charset) -> range | None:
    try:
        data[start:].decode(charset.codec)
    except UnicodeDecodeError as error:
        return range(start + error.start, start + error.start + 1)
    return None


def _run_from(block: Block, start: int, at_least: int, fallback: Charset) -> tuple[int, str]:
    """Characters of the fallback, up to the next ASCII or the next real text of the source."""
    data, decoder, source = block.data, decoder_for(fallback), block.document.decoder
    end, text = start, ""
    while end < len(data) and data[end] >= 0x80:
        if end >= at_least:
            ahead = data[end : end + 24]
            rest = source.decode(ahead[: len(ahead) - len(ahead.lstrip(_NON_ASCII))])[:6]
            if not re.search(MARKS, rest) and read_back(rest, fallback) is not None:
                break
        _, length, character = next(decoder.units(data[end : end + 4], decoder.decode(data[end : end + 4])))
        if is_mark(character):
            break
        end, text = end + length, text + character
    return end, text
