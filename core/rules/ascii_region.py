"""8-bit text appended to a UTF-16 file, where it reads as CJK and raises no error."""

from collections.abc import Iterator

from mojiscope.charsets.table import Family
from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.history.utf16_regions import may_hold_narrow_text
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity

_ADVICE = Advice(
    "8-bit text, most likely appended with >>, which reads as CJK in UTF-16.",
    Remedy(Setting.FIX, Code.ASCII_REGION),
)


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    """The part of it that lies on this page, or on these."""
    if not may_hold_narrow_text(page):
        return
    done = page.start
    for region in facts.utf16_regions(page):
        if region.start > done:
            yield Finding(done, region.start - done, Code.ASCII_REGION, _ADVICE)
        done = region.end
    # Less than a few bytes is a fault, not text.
    if page.end - done > 3:
        yield Finding(done, page.end - done, Code.ASCII_REGION, _ADVICE)


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return facts.document.charset.family is Family.UTF16 and may_hold_narrow_text(block)


RULE = Rule(find, evades_sieve=evades_sieve)
