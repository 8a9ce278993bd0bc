"""The encoding in which a file is compared: the one that the user names, else its BOM's, else what it surely is."""

from typing import NamedTuple

from mojiscope.charsets.aliases import Choice, resolve
from mojiscope.diagnose.report import Report
from mojiscope.document.pages import Document, split
from mojiscope.document.source import Excerpt, Source
from mojiscope.rules.model import Severity

# The evidence is the first block that is not plain ASCII, within this many pages.
_PAGES_TO_SEARCH, _SAMPLE_PAGES = 1 << 14, 16


class OwnReading(NamedTuple):
    document: Document
    is_detected: bool = False

    @property
    def reason(self) -> str:
        return "detected" if self.is_detected else self.document.reading.reason


def own_reading(source: Source, choice: Choice | None) -> OwnReading:
    document = Document(source, choice)
    if choice or document.reading.bom:
        return OwnReading(document)
    blocks = map(document.block, split(range(min(document.page_count, _PAGES_TO_SEARCH)), _SAMPLE_PAGES))
    block = next((one for one in blocks if not one.data.isascii() or _has_signs(one.data)), None)
    if not block or not (block.replaced()[1] or _has_signs(block.data)):
        return OwnReading(document)
    # UTF-16 must be cut between its units.
    sample = Excerpt(source, block.start - block.start % 4, min(block.end + -block.end % 4, source.size))
    verdict = Report(Document(sample), Severity.WARNING, limit=1).verdict
    name = None if verdict.doubt else verdict.named_encoding
    return OwnReading(Document(source, resolve(name)), is_detected=True) if name else OwnReading(document)


def _has_signs(data: bytes) -> bool:
    """Of UTF-16 or ISO-2022, which can pass for ASCII."""
    return b"\0" in data or b"\x1b$" in data
