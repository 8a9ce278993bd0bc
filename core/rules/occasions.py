"""Cheap tests that a page is worth a rule's look. They stand apart so that the rule need not be loaded."""

from mojiscope.charsets.table import Family
from mojiscope.document.pages import Block
from mojiscope.rules.binary import control_count
from mojiscope.rules.facts import END_MARK, Facts


def is_beyond_ascii(page: Block, facts: Facts) -> bool:
    return not page.text.isascii()


def has_faults(page: Block, facts: Facts) -> bool:
    return not page.text.isascii() and page.replaced()[1] > 0


def is_believed_misread(page: Block, facts: Facts) -> bool:
    return bool(facts.repair and facts.repair.has_mojibake)


def has_escapes(page: Block, facts: Facts) -> bool:
    return "\\" in page.text and facts.has_escapes


def has_cr(page: Block, facts: Facts) -> bool:
    return "\r" in page.text


def ends_with_mark(page: Block, facts: Facts) -> bool:
    return page.text.endswith(END_MARK)


def opens_script(page: Block, facts: Facts) -> bool:
    return page.start == facts.document.start and facts.is_script


def is_read_as_utf16(page: Block, facts: Facts) -> bool:
    return facts.document.charset.family is Family.UTF16


def could_hold_utf16(page: Block, facts: Facts) -> bool:
    if not facts.document.charset.extends_ascii:
        return False
    if b"\0" in page.data or has_faults(page, facts):
        return True
    # UTF-16 has a NUL in every line end, so a page with neither may lie inside one of its long lines.
    return b"\n" not in page.data and (facts.document.page_count > 1 or control_count(page.data[:64]) > 0)
