"""Whether a file that was merely found is text, by its first few kilobytes."""

import re

from mojiscope.document.pages import Document
from mojiscope.rules.binary import CONTROLS, control_count, find_at_start
from mojiscope.rules.facts import Facts
from mojiscope.rules.raw_data import is_printable, looks_like_data
lazy from mojiscope.diagnose.framing import frames
lazy from mojiscope.diagnose.prices import Prices
lazy from mojiscope.rules.utf16_region import wide_reading

_UNUSUAL_START = 16
_NUL_BLOCK = re.compile(b"\0{16,}")
# A file shorter than this has no room for the many kinds of control that give data away.
_SHORT, _KINDS_IN_SHORT = 256, 3
_PLAIN_ASCII = bytes([*b"\t\n\r", *range(0x20, 0x7F)])


def is_binary(document: Document) -> bool:
    """UTF-16 and EBCDIC are text, and so is text with a block of NULs in it."""
    if find_at_start(document):
        return True
    head = document.head
    if document.reading.bom or not control_count(head):
        return False
    facts = Facts(document)
    if looks_like_data(facts) or _is_filled(head) or _is_scrap_of_data(facts):
        return True
    if not control_count(_NUL_BLOCK.sub(b"", head, 1)):
        return False
    # A header of binary numbers, before what may well be strings.
    start = head[:_UNUSUAL_START]
    has_header = b"\0" in start and control_count(start) > 1 and bool(head.strip(b"\0"))
    return has_header and document.charset.extends_ascii and not _is_wide_text(facts)


def _is_filled(head: bytes) -> bool:
    """With one control other than NUL. Even in UTF-16, that is only every second byte."""
    return len(head) >= _UNUSUAL_START and 3 * max(map(head.count, CONTROLS[1:])) > 2 * len(head)


def _is_scrap_of_data(facts: Facts) -> bool:
    """A short file with controls in it, that is text in no encoding."""
    document, head = facts.document, facts.document.head
    if len(head) >= _SHORT or not document.charset.extends_ascii:
        return False
    for region in reversed(facts.utf16_regions(document.first_page)):
        if is_printable(head[region.start : region.end].decode(region.charset.codec, "replace")):
            head = head[: region.start] + head[region.end :]
    kinds, others = set(head).intersection(CONTROLS), head.translate(None, _PLAIN_ASCII)
    is_utf8 = "\ufffd" not in head.decode(errors="replace")
    # Text that is split by controls is mostly ASCII or valid UTF-8, or at least has spaces or lines.
    if is_utf8 and 2 * control_count(head) <= len(head):
        return False
    is_unbroken = 0 in kinds and not set(head).intersection(b" \n\r")
    if len(kinds) < _KINDS_IN_SHORT - is_unbroken or 3 * len(others) < len(head):
        return False
    return not _is_good_in_a_frame(facts)


def _is_good_in_a_frame(facts: Facts) -> bool:
    return any(
        frame.is_good_text
        and bool(frame.sample or is_printable(facts.document.head.decode(frame.charset.codec, "replace")))
        for frame in frames(facts, Prices())[:1]
    )


def _is_wide_text(facts: Facts) -> bool:
    regions = facts.utf16_regions(facts.document.first_page)
    covered = sum(min(region.end, len(facts.document.head)) - region.start for region in regions)
    return bool(wide_reading(facts)) or 2 * covered > len(facts.document.head)
