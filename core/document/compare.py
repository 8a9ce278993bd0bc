"""Where two readings of the same bytes part."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import Charset
from mojiscope.document.pages import BLOCK_PAGES, Block, Document
from mojiscope.document.seams import PAGE


class Difference(NamedTuple):
    offset: int
    here: str
    there: str


def first_difference(document: Document, other: Charset) -> Difference | None:
    decoder = decoder_for(other)
    differs = partial(_differs, other=other)
    for pages in document.block_ranges():
        if differs(document.block(pages)):
            for page in filter(differs, map(document.page, pages)):
                theirs = decoder.units(page.data, decoder.decode(page.data, state=page.state), page.state)
                for ours, their in zip(page.units(), theirs, strict=False):
                    if ours != their:
                        return Difference(page.start + ours[0], ours[2], re.sub(MARKS, "\ufffd", their[2]))
    return None


def blocks_in(document: Document, span: range) -> Iterator[Block]:
    """The bytes between two character boundaries, in blocks of bounded size."""
    start = span.start
    while start < span.stop:
        end = span.stop
        if end - start > BLOCK_PAGES * PAGE:
            end = min(end, document.page_start(start // PAGE + BLOCK_PAGES))
        yield document.between(start, end)
        start = end


def is_ascii(document: Document, span: range) -> bool:
    return all(block.text.isascii() for block in blocks_in(document, span))


def has_faults(document: Document, span: range) -> bool:
    return any(block.replaced()[1] for block in blocks_in(document, span))


def reads_differently(document: Document, span: range, other: Charset) -> bool:
    return any(_differs(block, other) for block in blocks_in(document, span))


def _differs(block: Block, other: Charset) -> bool:
    return decoder_for(other).decode(block.data, state=block.state) != block.text
