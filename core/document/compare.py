"""Where two readings of the same bytes part."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import Charset, Family
from mojiscope.document.pages import BLOCK_PAGES, Block, Document
from mojiscope.document.seams import PAGE

# From the first byte beyond ASCII to one that is no part of a character in any encoding.
_FIRST_WORDS = re.compile(rb'[\x80-\xff][^\n ",]*+[\n ",]')


class Difference(NamedTuple):
    offset: int
    here: str
    there: str


def first_difference(document: Document, other: Charset) -> Difference | None:
    differs = partial(_differs, other=other)
    if found := _first_in(_first_words(document, other), other):
        return found
    for pages in document.block_ranges():
        if differs(document.block(pages)):
            for page in filter(differs, map(document.page, pages)):
                if found := _first_in(page, other):
                    return found
    return None


def reads_alike(document: Document, other: Charset) -> bool:
    return not any(_differs(document.block(pages), other) for pages in document.block_ranges())


def _first_words(document: Document, other: Charset) -> Block:
    """Most readings part at once. This is the place, if both read all before it alike."""
    charsets, start = (document.charset, other), document.start
    if all(charset.family in (Family.SINGLE_BYTE, Family.MULTI_BYTE) for charset in charsets):
        words = _FIRST_WORDS.search(document.head, start)
        if words and not _differs(document.between(start, words.start()), other):
            return document.between(*words.span())
    return document.between(start, start)


def _first_in(block: Block, other: Charset) -> Difference | None:
    decoder = decoder_for(other)
    theirs = decoder.units(block.data, decoder.decode(block.data, state=block.state), block.state)
    for ours, their in zip(block.units(), theirs, strict=False):
        if ours != their:
            return Difference(block.start + ours[0], ours[2], re.sub(MARKS, "\ufffd", their[2]))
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
