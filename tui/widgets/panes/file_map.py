"""The whole file on one row: where the cursor is, how far the scan has come, and how densely the findings lie."""

from collections import defaultdict

from mojiscope.document.seams import PAGE
from mojiscope.rules.model import Severity
from mojiscope.scan.index import UNEXAMINED, Index, Stretch
from mojiscope.scan.severity import finding_severity, severity_of
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.rows import Part, Row
from mojiscope.tui.text.styles import StyleName

_SINGLE = {Severity.ERROR: "✗", Severity.WARNING: "!", Severity.NOTE: "·"}
_STYLES: dict[Severity, StyleName] = {Severity.ERROR: "bad", Severity.WARNING: "caution", Severity.NOTE: ""}
_HEIGHTS = "▁▂▃▄▅▆▇"
# Up to this many pages, findings are placed by the byte; beyond, by the page.
_SMALL = 4


def offset_at(x: int, width: int, size: int) -> int:
    return -(-size * x // width)


class FileMap:
    def __init__(self) -> None:
        self._drawn_for: tuple[Index, int] | None = None
        self._counts = defaultdict[int, float](float)  # by column
        self._gravest: dict[int, Severity] = {}
        self._stretches_done = self._whole_file_done = 0

    def draw(self, survey: Survey, cursor: int, width: int) -> Row:
        self._update(survey, width)
        scanned = survey.index.scanned_pages * width // survey.document.page_count
        most = max(self._counts.values(), default=0)
        row: Row = [
            self._mark(x, most) if x in self._counts else ("─" if x < scanned else "·", "dim")
            for x in range(width)
        ]
        row[cursor * width // max(survey.document.size, 1)] = "◆", "key"
        return row

    def _mark(self, x: int, most: float) -> Part:
        """One finding alone is a sign. Several are a bar, as high as their share of the densest column."""
        count, severity = self._counts[x], self._gravest[x]
        height = _HEIGHTS[round(count * (len(_HEIGHTS) - 1) / max(most, len(_HEIGHTS)))]
        return _SINGLE[severity] if count <= 1 else height, _STYLES[severity]

    def _update(self, survey: Survey, width: int) -> None:
        index, document = survey.index, survey.document
        if self._drawn_for != (index, width):
            self._drawn_for, self._counts, self._gravest = (index, width), defaultdict(float), {}
            self._stretches_done = self._whole_file_done = 0

        def add(start: int, end: int, severity: Severity, count: int = 1) -> None:
            start = min(start, document.size - 1)
            first, last = (offset * width // document.size for offset in (start, min(end, document.size) - 1))
            end = min(end, document.size)
            for x in range(first, last + 1):
                left, right = (offset_at(edge, width, document.size) for edge in (x, x + 1))
                self._counts[x] += count * (min(end, right) - max(start, left)) / (end - start)
                self._gravest[x] = min(severity, self._gravest.get(x, severity))

        for finding in index.whole_file[self._whole_file_done :]:
            add(finding.offset, finding.offset + 1, finding_severity(finding))
        for stretch in index.stretches[self._stretches_done :] if not survey.refusal else ():
            if document.page_count <= _SMALL:
                for page in map(document.page, stretch.pages):
                    for finding in survey.examiner.parts(page):
                        add(finding.offset, finding.offset + 1, finding_severity(finding))
                continue
            # Pages that share a column are added together.
            step = max(min(document.page_count // width // 8, len(stretch.pages)), 1)
            for first in range(0, len(stretch.page_counts), step):
                if count := sum(stretch.page_counts[first : first + step]):
                    start = (stretch.pages.start + first) * PAGE
                    end = start + (PAGE if document.page_count < 4 * width else 1)
                    add(start, end, _gravest_in(stretch, first, step, survey), count)
        self._stretches_done, self._whole_file_done = len(index.stretches), len(index.whole_file)


def _gravest_in(stretch: Stretch, first: int, page_count: int, survey: Survey) -> Severity:
    wanted = (1 << page_count) - 1 << first
    unexamined = Severity.ERROR if stretch.tally.invalid else Severity.WARNING
    return min(
        unexamined if code is UNEXAMINED else severity_of(code, survey.examiner.facts)
        for code, bits in stretch.page_bits.items()
        if bits & wanted
    )
