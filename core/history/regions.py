"""The edits that turn each part of a file with both 8-bit and UTF-16 text into text."""

from collections.abc import Iterator

from mojiscope.charsets.decoders import decoder_for
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.history.pieces import Edit
from mojiscope.history.utf16_regions import Region


def wide_edits(page: Block, regions: list[Region]) -> Iterator[Edit]:
    """The part of each region that lies on this page."""
    for region in regions:
        start, end = max(region.start, page.start), min(region.end, page.end)
        first, after = (_character_start(page.document, region, edge) for edge in (start, end))
        text = page.document.source.read(first, after).decode(region.charset.codec)
        if first == region.start:
            text = text.removeprefix("\ufeff")
        if start < end:
            yield Edit(start, end, text, Code.UTF16_REGION, goes_on=start > region.start)


def _character_start(document: Document, region: Region, offset: int) -> int:
    """A page's edge may fall inside a UTF-16 character or a CRLF, which then goes with the earlier page."""
    offset += (offset - region.start) % 2
    if not region.start < offset < region.end:
        return offset
    astride = decoder_for(region.charset).decode(document.source.read(offset - 2, offset + 2))
    return offset + 2 if len(astride) == 1 or astride == "\r\n" else offset
