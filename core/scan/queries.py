"""Findings in file order, from any place, found again from the index rather than stored."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby

from mojiscope.codes import Code
from mojiscope.rules.model import Finding
from mojiscope.scan.examine import Examiner
from mojiscope.scan.index import Index


def by_page(
    examiner: Examiner, index: Index, codes: frozenset[Code], first: int = 0, *, backwards: bool = False
) -> Iterator[list[Finding]]:
    """The findings of each page that may have some. A list can be empty, which lets a caller pause."""
    document, step = examiner.document, -1 if backwards else 1
    extra = [(document.page_number(finding.offset), finding) for finding in index.whole_file]
    extra_pages = sorted({page for page, _ in extra if (page - first) * step >= 0}, reverse=backwards)
    for number, _ in groupby(
        merge(extra_pages, index.pages_with(codes, first, backwards=backwards), reverse=backwards)
    ):
        found = [finding for page, finding in extra if page == number]
        found += examiner.findings(document.page(number))
        yield sorted(
            (finding for finding in found if finding.code in codes), key=lambda finding: finding.offset
        )[::step]


def in_order(examiner: Examiner, index: Index, codes: frozenset[Code]) -> Iterator[Finding]:
    return (finding for found in by_page(examiner, index, codes) for finding in found)
