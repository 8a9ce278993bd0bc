"""CR CR LF: a CRLF that a text-mode write or transfer translated once more."""

import re
from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.document.tally import is_worth_vectors
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity, finding_in
from mojiscope.rules.surroundings import joined_across_pages
lazy from mojiscope.unicode.vector import has_repeated

_ADVICE = Advice(
    "This line ends with more than one CR before its LF, as when CRLF is written in text mode on Windows; "
    "many programs read a blank line after it.",
    Remedy(Setting.FIX, Code.DOUBLED_CR),
)
# Taking the LF as optional passes over a long run of CRs once, not once from each of them.
_RUN = re.compile("\r+\n?")


def is_cut_at(offset: int, facts: Facts) -> bool:
    """Whether a doubled line end lies on both sides of a seam."""
    if not facts.carriage_returns.precedes(offset):
        return False
    end, lf = facts.carriage_returns.end_from(offset), facts.document.seams.lf
    return end > offset and facts.document.source.read(end, end + len(lf)) == lf


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    if "\r\r\n" not in page.text and not _is_cut_by_edge(page, facts):
        return
    for run in _RUN.finditer(page.text):
        goes_on = run.start() == 0 and is_cut_at(page.start, facts)
        if run[0].endswith("\r\r\n") or (goes_on and run[0].endswith("\n")):
            yield finding_in(page, *run.span(), Code.DOUBLED_CR, _ADVICE, "\r\n", goes_on=goes_on)
        elif run.end() == len(page.text) and is_cut_at(page.end, facts):
            yield finding_in(page, *run.span(), Code.DOUBLED_CR, _ADVICE, "", goes_on=goes_on)


def _is_cut_by_edge(block: Block, facts: Facts) -> bool:
    cr = facts.document.seams.cr
    if not (block.data.startswith(cr) or block.data.endswith(cr)):
        return False
    return is_cut_at(block.start, facts) or is_cut_at(block.end, facts)


def _occurs_in(utf8: bytes, block: Block) -> bool:
    if b"\r" not in utf8:
        return False
    if not is_worth_vectors(block):
        return b"\r\r\n" in utf8
    return has_repeated(utf8, ord("\r")) and b"\r\r\n" in utf8


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return _occurs_in(utf8, block) or _is_cut_by_edge(block, facts)


RULE = Rule(find, whole=joined_across_pages(find), evades_sieve=evades_sieve)
