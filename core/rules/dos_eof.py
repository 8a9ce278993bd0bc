"""Ctrl+Z at the very end of a file: the end mark of DOS, or the padding of CP/M."""

from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.facts import END_MARK, Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity, finding_in
from mojiscope.rules.surroundings import joined_across_pages

_ADVICE = Advice(
    "Ctrl+Z (U+001A) is the DOS end-of-file mark; programs of today read it as part of the text.",
    Remedy(Setting.FIX, Code.DOS_EOF),
)


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    first = len(page.text.rstrip(END_MARK))
    if first < len(page.text) and facts.end_marks.end_from(page.end) == page.document.size:
        goes_on = first == 0 and facts.end_marks.precedes(page.start)
        yield finding_in(page, first, len(page.text), Code.DOS_EOF, _ADVICE, "", goes_on=goes_on)


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return utf8.endswith(END_MARK.encode())


RULE = Rule(find, whole=joined_across_pages(find), evades_sieve=evades_sieve)
