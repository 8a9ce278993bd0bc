"""UTF-16 inside a file that is read a byte at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import UNICODE_FORMS, Charset
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.history.utf16_regions import Region
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    """The part of each region that lies on this page."""
    for region in facts.utf16_regions(page):
        start, end = max(region.start, page.start), min(region.end, page.end)
        yield Finding(start, end - start, Code.UTF16_REGION, WideText(region), goes_on=start > region.start)


def covers_file(region: Region, document: Document) -> bool:
    return region.start == 0 and region.end >= document.size - 1


def wide_reading(facts: Facts) -> Charset | None:
    """The UTF-16 or UTF-32 form that a file with no BOM is in from top to end, if it is."""
    document = facts.document
    for region in facts.utf16_regions(document.first_page)[:1]:
        if covers_file(region, document):
            return region.charset
    for form in UNICODE_FORMS[3:]:
        text = decoder_for(form).decode(document.head[: len(document.head) // 4 * 4])
        if text and not re.search(f"{MARKS}|\0", text):
            return form
    return None


class WideText(NamedTuple):
    region: Region  # the whole of it, not only the part on one page

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        region = self.region
        name = region.charset.name
        if covers_file(region, facts.document):
            return Advice(f"The whole file is {name} with no BOM.", Remedy(Setting.SOURCE, name))
        sentence = (
            f"The text from here is {name}, most likely appended by PowerShell's >> or by joining files."
        )
        return Advice(sentence, Remedy(Setting.FIX, Code.UTF16_REGION))


def region_of(finding: Finding) -> Region:
    assert isinstance(finding.detail, WideText)
    return finding.detail.region


def whole(finding: Finding, facts: Facts) -> Finding:
    return finding._replace(length=region_of(finding).end - finding.offset)


RULE = Rule(find, whole=whole)
