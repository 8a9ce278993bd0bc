"""More than one kind of line end: one finding, at the first that differs from the commonest.

A line end in a quoted CSV cell is the cell's content, and CR CR LF is a CRLF with a finding of its own.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.csv_positions import count_cells_with_other_line_ends, without_quoted_cells
from mojiscope.document.pages import Block
from mojiscope.document.tally import Tally, tally_text
from mojiscope.rules.doubled_cr import is_cut_at
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting
from mojiscope.unicode.characters import plural

_LINE_ENDS = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
_FIRST_OF_KIND = {"lf": "\n(?<!\r\n)", "crlf": "\r\n", "cr": "\r(?!\n)"}


def find_after_scan(total: Tally, facts: Facts) -> Iterator[Finding]:
    if sum(map(bool, total.newlines.values())) < 2:
        return
    counts: Counter[str] = Counter()
    firsts: dict[str, tuple[int, int]] = {}
    for block, text in _line_ends(facts):
        counts.update(tally_text(text).newlines)
        for kind, pattern in _FIRST_OF_KIND.items():
            if counts[kind] and kind not in firsts and (first := re.search(pattern, text)):
                firsts[kind] = block.span(*first.span())
    if len(firsts) > 1:
        usual = max(counts, key=counts.__getitem__)
        start, end = min(span for kind, span in firsts.items() if kind != usual)
        cells = count_cells_with_other_line_ends(facts.document, _LINE_ENDS[usual])
        yield Finding(start, end - start, Code.MIXED_NEWLINES, Mixture(usual, dict(counts), cells))


def _line_ends(facts: Facts) -> Iterator[tuple[Block, str]]:
    """Each block, and its text with spaces for the CRs and LFs that end no line."""
    for block, text in without_quoted_cells(facts.document):
        if is_cut_at(block.end, facts):
            text = text.rstrip("\r")
        if "\r\r\n" in text:
            text = re.sub("\r(?<!\r\r)\r+\n", lambda doubled: "\r\n".rjust(len(doubled[0])), text)
        yield block, text


class Mixture(NamedTuple):
    usual: str
    counts: dict[str, int]
    cells: int  # the quoted ones that the remedy would change too

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        usual, counts, cells = self
        listed = ", ".join(f"{count:,} {kind.upper()}" for kind, count in counts.items() if count)
        sentence = (
            f"The first line end that is not {usual.upper()} ({listed}); different programs wrote this file."
        )
        if cells:
            sentence += f" Making them alike also changes the line ends in {plural(cells, 'quoted cell')}."
        return Advice(sentence, Remedy(Setting.NEWLINE, usual))


RULE = Rule(find_after_scan=find_after_scan)
