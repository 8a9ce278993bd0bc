"""UTF-8 characters that were written in two parts."""

import re
from collections.abc import Iterator

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.history.pieces import Edit, clipped

CESU_PAIR = rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf]"
_FOLDED = rb"([\xc2-\xf4][\x80-\xbf]{0,2})(\r?\n[ \t])([\x80-\xbf]{1,3})"
_LONGEST_FOLDED = 9


def from_cesu(data: bytes) -> str:
    """UTF-8 in which a character beyond U+FFFF may be two surrogates, as Java and Oracle write it."""
    return data.decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16")


def cesu_edits(block: Block) -> Iterator[Edit]:
    for pair in re.finditer(CESU_PAIR, block.data) if block.document.charset is UTF8 else ():
        yield Edit(block.start + pair.start(), block.start + pair.end(), from_cesu(pair[0]), Code.CESU_8)


def folds_lines(document: Document) -> bool:
    """Whether it is a vCard or iCalendar, whose writers break lines by counting bytes."""
    return document.charset is UTF8 and b"BEGIN:V" in document.head[:256].upper()


def folded_edits(block: Block) -> Iterator[Edit]:
    """Each character that a fold splits, completed before the fold."""
    if not folds_lines(block.document):
        return
    start = max(block.start - _LONGEST_FOLDED, 0)
    data = block.document.source.read(start, block.end + _LONGEST_FOLDED)
    edits = (
        Edit(start + split.start(), start + split.end(), character + split[2].decode(), Code.FOLDED_CHARACTER)
        for split in re.finditer(_FOLDED, data)
        if len(character := (split[1] + split[3]).decode(errors="replace")) == 1 and character != "\ufffd"
    )
    yield from clipped(edits, block.start, block.end)
