"""Ctrl+Z at the very end of a file: the end mark of DOS, or the padding of CP/M."""

from collections.abc import Iterator

from mojiscope.document.pages import Block
from mojiscope.rules.facts import END_MARK, Facts
from mojiscope.rules.model import Advice, Finding, Remedy, finding_in
from mojiscope.rules.surroundings import Piece


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    first = len(page.text.rstrip(END_MARK))
    if first < len(page.text) and facts.end_marks.end_from(page.end) == page.document.size:
        piece = Piece(goes_on=first == 0 and facts.end_marks.precedes(page.start))
        yield finding_in(page, first, len(page.text), "dos-eof", "")._replace(detail=piece)


def describe(finding: Finding, facts: Facts) -> Advice:
    sentence = "Ctrl+Z (U+001A) is the DOS end-of-file mark; programs of today read it as part of the text."
    return Advice(sentence, Remedy("fix", "dos-eof"))
