"""What a scan has learnt of a document: counts, line numbers, and which pages hold findings."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.document.checkpoints import Waypoints
from mojiscope.document.pages import STRETCH_PAGES, Document
from mojiscope.document.tally import Position, Tally, tally
from mojiscope.rules.model import Finding

UNEXAMINED: Final = None


class Stretch(NamedTuple):
    """The scan's record of some megabytes."""

    pages: range
    end: int
    tally: Tally
    counts: dict[Code, int]
    # For each code, a bit per page that holds it. UNEXAMINED marks pages that may hold anything.
    page_bits: dict[Code | None, int]
    suspect_bits: int  # the pages that the sieve could not clear
    page_counts: Sequence[int] = ()  # of findings, or an estimate where they were not counted; empty if none
    may_have_nul: bool = True  # looked for only if the planner may come next


class Index:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.stretches: list[Stretch] = []
        self.counts: Counter[Code] = Counter()
        self.counts_are_exact = True
        # Findings that only the whole file can show.
        self.whole_file: list[Finding] = []
        self._waypoints = Waypoints(document.start, Tally())

    def add(self, stretch: Stretch) -> None:
        self.stretches.append(stretch)
        self.counts.update(stretch.counts)
        self.counts_are_exact &= UNEXAMINED not in stretch.page_bits
        self._waypoints.add(stretch.end, self.total.then(stretch.tally))

    def add_whole_file(self, findings: list[Finding]) -> None:
        self.whole_file += findings
        self.counts.update(finding.code for finding in findings)

    @property
    def total(self) -> Tally:
        return self._waypoints.totals[-1]

    @property
    def is_ascii(self) -> bool:
        return self.document.charset is UTF8 and self.total.code_points == self.document.size

    @property
    def scanned_pages(self) -> int:
        return self.stretches[-1].pages.stop if self.stretches else 0

    @property
    def is_complete(self) -> bool:
        return self.scanned_pages == self.document.page_count

    def can_place(self, page: int) -> bool:
        return page < self.scanned_pages + STRETCH_PAGES

    def position(self, offset: int) -> Position:
        """The line and column of the character at `offset`, counted from the nearest place known."""
        document, seams = self.document, self.document.seams
        offset = max(offset, document.start)
        if document.is_inside_crlf(offset):
            line, column = self.position(offset - len(seams.cr))
            return Position(line, column + 1)
        start, counted = self._waypoints.before(offset)
        counted = counted.then(tally(document.between(start, offset), plainly=True))
        self._waypoints.remember(offset, counted)
        return counted.position

    def offset_before(self, position: Position) -> int | None:
        """The last known place at or before a position, or None while the scan has not come that far."""
        nearest = bisect_right(self._waypoints.totals, position, key=lambda counted: counted.position) - 1
        return (
            None
            if nearest == len(self.stretches) and not self.is_complete
            else self._waypoints.offsets[nearest]
        )

    def suspect_pages(self) -> Iterator[int]:
        for stretch in self.stretches:
            bits, pages = stretch.suspect_bits, stretch.pages
            yield from (page for page in pages if bits >> (page - pages.start) & 1) if bits else ()

    def pages_with(self, codes: frozenset[Code], first: int = 0, *, backwards: bool = False) -> Iterator[int]:
        """The scanned pages, from `first` on, that may hold findings with these codes."""
        step = -1 if backwards else 1
        here = first // STRETCH_PAGES
        for stretch in self.stretches[here::step]:
            bits = 0
            for code, code_bits in stretch.page_bits.items():
                bits |= code_bits if code in codes or code is UNEXAMINED else 0
            if bits:
                for page in stretch.pages[::step]:
                    if bits >> (page - stretch.pages.start) & 1 and (page - first) * step >= 0:
                        yield page
