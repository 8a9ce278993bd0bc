"""UTF-16 inside a file that is read a byte at a time."""

from collections.abc import Iterator

from mojiscope.core.decoders import decoder_for
from mojiscope.core.document import Block, Document
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy
from mojiscope.core.utf16_regions import Region


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    """The part of each region that lies on this page. Its detail is the whole region."""
    for region in facts.utf16_regions(page):
        start, end = max(region.start, page.start), min(region.end, page.end)
        first, after = (_character_start(page.document, region, edge) for edge in (start, end))
        text = page.document.source.read(first, after).decode(region.charset.codec)
        repair = text.removeprefix("\ufeff") if first == region.start else text
        yield Finding(start, end - start, "utf16-region", repair, region)


def _character_start(document: Document, region: Region, offset: int) -> int:
    """A page's edge may fall inside a UTF-16 character or a CRLF, which then goes with the earlier page."""
    offset += (offset - region.start) % 2
    if not region.start < offset < region.end:
        return offset
    astride = decoder_for(region.charset).decode(document.source.read(offset - 2, offset + 2))
    return offset + 2 if len(astride) == 1 or astride == "\r\n" else offset


def covers_file(region: Region, document: Document) -> bool:
    return region.start == 0 and region.end >= document.size - 1


def describe(finding: Finding, facts: Facts) -> Advice:
    region: Region = finding.detail
    name = region.charset.name
    if covers_file(region, facts.document):
        return Advice(f"The whole file is {name} with no BOM.", Remedy("source", name))
    sentence = f"The text from here is {name}, most likely appended by PowerShell's >> or by joining files."
    return Advice(sentence, Remedy("fix", "utf16-region"))
