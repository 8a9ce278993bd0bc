"""Whether a file that was merely found is text, by its first few kilobytes."""

from mojiscope.document.pages import Document
from mojiscope.rules.binary import control_count, find_at_start
from mojiscope.rules.facts import Facts
from mojiscope.rules.raw_data import looks_like_data

_UNUSUAL_START = 16


def is_binary(document: Document) -> bool:
    """UTF-16 and EBCDIC are text, and so is text with a block of NULs in it."""
    if find_at_start(document):
        return True
    head = document.head
    if document.reading.bom or not control_count(head):
        return False
    facts = Facts(document)
    if looks_like_data(facts):
        return True
    # A header of binary numbers, before what may well be strings.
    start = head[:_UNUSUAL_START]
    has_header = b"\0" in start and control_count(start) > 1 and bool(head.strip(b"\0"))
    return has_header and document.charset.extends_ascii and not _is_wide_text(facts)


def _is_wide_text(facts: Facts) -> bool:
    from mojiscope.rules.utf16_region import wide_reading

    regions = facts.utf16_regions(facts.document.first_page)
    covered = sum(min(region.end, len(facts.document.head)) - region.start for region in regions)
    return bool(wide_reading(facts)) or 2 * covered > len(facts.document.head)
