"""The whole file on one row: where the cursor is, how far the scan has come, and where the findings lie."""

from collections.abc import Iterator

from mojiscope.document.seams import PAGE
from mojiscope.rules.model import Severity
from mojiscope.scan.index import UNEXAMINED, Index
from mojiscope.scan.severity import finding_severity, severity_of
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.rows import Part, Row

_MARKS: dict[Severity, Part] = {
    Severity.ERROR: ("✗", "bad"),
    Severity.WARNING: ("!", "warning"),
    Severity.NOTE: ("·", ""),
}
# Up to this many pages, marks are placed by the byte; beyond, by the page.
_SMALL = 4


def offset_at(x: int, width: int, size: int) -> int:
    return -(-size * x // width)


def _set_bits(bits: int, least_gap: int) -> Iterator[int]:
    """The places of the set bits, lowest first, less those too near to the one before."""
    while bits:
        lowest = bits & -bits
        place = lowest.bit_length() - 1
        yield place
        passed = (1 << (place + least_gap)) - 1
        bits &= ~passed


class FileMap:
    def __init__(self) -> None:
        self._drawn_for: tuple[Index, int] | None = None
        self._marks: dict[int, Severity] = {}
        self._stretches_done = 0

    def draw(self, survey: Survey, cursor: int, width: int) -> Row:
        size = max(survey.document.size, 1)
        self._update(survey, width)
        scanned = survey.index.scanned_pages * width // survey.document.page_count
        row: Row = [
            _MARKS[self._marks[x]] if x in self._marks else ("─" if x < scanned else "·", "dim")
            for x in range(width)
        ]
        here = cursor * width // size
        row[here] = (row[here][0], "cursor") if here in self._marks else ("█", "key")
        return row

    def _update(self, survey: Survey, width: int) -> None:
        index, document, facts = survey.index, survey.document, survey.examiner.facts
        if self._drawn_for != (index, width):
            self._drawn_for, self._marks, self._stretches_done = (index, width), {}, 0

        def mark(start: int, end: int, severity: Severity) -> None:
            for x in range(
                start * width // document.size, (min(end, document.size) - 1) * width // document.size + 1
            ):
                self._marks[x] = min(severity, self._marks.get(x, severity))

        for finding in index.whole_file:
            mark(finding.offset, finding.end, finding_severity(finding))
        for stretch in index.stretches[self._stretches_done :]:
            for code, bits in stretch.page_bits.items():
                if document.page_count > _SMALL and (code is not UNEXAMINED or stretch.tally.invalid):
                    # Pages that share a column need only one look.
                    step = max(document.page_count // width // 2, 1)
                    severity = Severity.ERROR if code is UNEXAMINED else severity_of(code, facts)
                    for place in _set_bits(bits, least_gap=step):
                        page = stretch.pages.start + place
                        mark(page * PAGE, (page + 1) * PAGE, severity)
            for page in stretch.pages if document.page_count <= _SMALL and not survey.refusal else ():
                for finding in survey.examiner.parts(document.page(page)):
                    mark(finding.offset, finding.end, finding_severity(finding))
        self._stretches_done = len(index.stretches)
