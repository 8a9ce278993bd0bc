"""Where two readings of the same bytes part."""

import re
from typing import NamedTuple

from mojiscope.core.charsets import Charset
from mojiscope.core.decoders import decoder_for
from mojiscope.core.decoders.base import MARKS
from mojiscope.core.document import Block, Document


class Difference(NamedTuple):
    offset: int
    here: str
    there: str


def first_difference(document: Document, other: Charset) -> Difference | None:
    decoder = decoder_for(other)

    def differs(block: Block) -> bool:
        return decoder.decode(block.data, state=block.state) != block.text

    for pages in document.block_ranges():
        if differs(document.block(pages)):
            for page in filter(differs, map(document.page, pages)):
                theirs = decoder.units(page.data, decoder.decode(page.data, state=page.state), page.state)
                for ours, their in zip(page.units(), theirs, strict=False):
                    if ours != their:
                        return Difference(page.start + ours[0], ours[2], re.sub(MARKS, "\ufffd", their[2]))
    return None
