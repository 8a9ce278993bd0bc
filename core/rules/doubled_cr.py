"""CR CR LF: a CRLF that a text-mode write or transfer translated once more."""

import re
from collections.abc import Iterator

from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, finding_in
from mojiscope.rules.surroundings import Piece

# Taking the LF as optional passes over a long run of CRs once, not once from each of them.
_RUN = re.compile("\r+\n?")


def is_cut_at(offset: int, facts: Facts) -> bool:
    """Whether a doubled line end lies on both sides of a seam."""
    if not facts.carriage_returns.precedes(offset):
        return False
    end, lf = facts.carriage_returns.end_from(offset), facts.document.seams.lf
    return end > offset and facts.document.source.read(end, end + len(lf)) == lf


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for run in _RUN.finditer(page.text):
        goes_on = run.start() == 0 and is_cut_at(page.start, facts)
        if run[0].endswith("\r\r\n") or (goes_on and run[0].endswith("\n")):
            yield finding_in(page, *run.span(), "doubled-cr", "\r\n")._replace(detail=Piece(goes_on))
        elif run.end() == len(page.text) and is_cut_at(page.end, facts):
            yield finding_in(page, *run.span(), "doubled-cr", "")._replace(detail=Piece(goes_on))


def describe(finding: Finding, facts: Facts) -> Advice:
    sentence = (
        "This line ends with more than one CR before its LF, as when CRLF is written in text mode on Windows; "
        "many programs read a blank line after it."
    )
    return Advice(sentence, Remedy("fix", "doubled-cr"))
