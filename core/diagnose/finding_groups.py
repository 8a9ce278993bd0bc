"""The findings of a whole file, with those that are alike together."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.diagnose.advice import advise
from mojiscope.diagnose.model import Verdict
from mojiscope.document.pages import Block
from mojiscope.document.tally import tally
from mojiscope.rules.model import Finding, Severity
from mojiscope.scan.census import BlockCount, Census, take_census
from mojiscope.scan.examine import Examiner
from mojiscope.scan.severity import finding_severity

# Runs of NULs and the like are alike whatever their length, beyond this many bytes.
_LONGEST_RUN, _LONGEST_WORD = 4, 96


class Likeness(NamedTuple):
    code: Code
    severity: Severity
    data: bytes


class Worded(NamedTuple):
    finding: Finding
    sentence: str

    @property
    def offset(self) -> int:
        return self.finding.offset


def likeness(finding: Finding, page: Block) -> Likeness:
    length = min(finding.length, _LONGEST_RUN if finding.code is Code.NUL else _LONGEST_WORD)
    start = max(finding.offset - page.start, 0)
    return Likeness(finding.code, finding_severity(finding), page.data[start : start + length])


def worded(finding: Finding, examiner: Examiner, verdict: Verdict | None) -> Worded:
    return Worded(finding, advise(finding, examiner.facts, verdict).sentence)


def group_findings(
    examiner: Examiner, whole_file: list[Finding], verdict: Verdict | None
) -> Iterator[Census[Worded]]:
    """`whole_file` are those that no page shows."""
    document = examiner.document

    def count(pages: range, counted: BlockCount[Worded]) -> None:
        def add(findings: Iterable[Finding], number: int) -> None:
            page, where = document.page(number), range(number, number + 1)
            for finding in findings:
                counted.add(likeness(finding, page), where, partial(worded, finding, examiner, verdict))

        for finding in whole_file:
            if (number := document.page_number(finding.offset)) in pages:
                add([finding], number)
        block = document.block(pages)
        for number in examiner.suspect_pages(block, pages, tally(block, lines=False).invalid):
            add(examiner.findings(document.page(number)), number)

    return take_census(document, count)
