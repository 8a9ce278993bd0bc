"""More than one kind of line end: one finding, at the first that differs from the commonest."""

import re
from collections.abc import Iterator

from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy, finding_in
from mojiscope.core.index import Index

_OTHER_THAN = {"lf": "\r\n?", "crlf": "\r(?!\n)|\n(?<!\r\n)", "cr": "\r?\n"}


def find_after_scan(index: Index, facts: Facts) -> Iterator[Finding]:
    counts = index.total.newlines
    usual = max(counts, key=counts.__getitem__)
    for stretch in index.stretches:
        if stretch.tally.line_ends > stretch.tally.newlines[usual]:
            for page in map(facts.document.page, stretch.pages):
                if odd := re.search(_OTHER_THAN[usual], page.text):
                    yield finding_in(page, *odd.span(), "mixed-newlines")._replace(detail=(usual, counts))
                    return


def describe(finding: Finding, facts: Facts) -> Advice:
    usual, counts = finding.detail
    listed = ", ".join(f"{count:,} {kind.upper()}" for kind, count in counts.items() if count)
    sentence = (
        f"The first line end that is not {usual.upper()} ({listed}); different programs wrote this file."
    )
    return Advice(sentence, Remedy("newline", usual))
