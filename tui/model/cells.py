"""Pages as the panes see them: one cell per character, fault or shift sequence."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.codes import Cause, EditCause
from mojiscope.document.pages import Document
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.model import Finding, Severity
from mojiscope.scan.examine import Examiner
from mojiscope.scan.severity import finding_severity
from mojiscope.tui.text.pictures import is_blank
from mojiscope.tui.text.styles import StyleName
lazy from mojiscope.conversion.changes import InContext, PageChanges
lazy from mojiscope.conversion.converter import Converter
lazy from mojiscope.conversion.losses import LOSS_CAUSES
lazy from mojiscope.conversion.preview import preview

CACHED_PAGES = 8


class Cell(NamedTuple):
    start: int  # in the source, also for a cell of the preview
    end: int
    data: bytes
    text: str  # empty for a fault, a shift sequence, or something dropped
    style: StyleName = ""  # its kind: "", blank, bom or error
    mark: StyleName = ""  # a finding's severity, or in the preview changed or error
    finding: Finding | None = None
    cause: EditCause | None = None  # of a change in the preview


@lru_cache(maxsize=1 << 14)
def _style(text: str) -> StyleName:
    if not text:
        return "bom"
    return "error" if is_mark(text) else "blank" if is_blank(text[0]) else ""


class Pages(ABC):
    def __init__(self, document: Document) -> None:
        self.document = document
        self.cells = lru_cache(CACHED_PAGES)(self._cells)

    @abstractmethod
    def _cells(self, number: int) -> list[Cell]: ...

    def between(self, start: int, end: int) -> Iterator[Cell]:
        """The cells that overlap a range of the source."""
        for number in range(self.document.page_number(start), self.document.page_number(end - 1) + 1):
            cells = self.cells(number)
            for index in range(bisect_right(cells, start, key=attrgetter("end")), len(cells)):
                if cells[index].start >= end:
                    return
                yield cells[index]

    def at(self, offset: int) -> Cell | None:
        return next(self.between(offset, offset + 1), None)


class SourcePages(Pages):
    def __init__(self, examiner: Examiner, whole_file: list[Finding]) -> None:
        super().__init__(examiner.document)
        self._examiner, self._whole_file = examiner, whole_file

    def _cells(self, number: int) -> list[Cell]:
        page, bom = self.document.page(number), self.document.reading.bom
        base, data = page.start, page.data
        cells = [Cell(0, len(bom), bom, "\ufeff", "bom")] if bom and number == 0 else []
        cells += [
            Cell(base + start, base + end, data[start:end], text, _style(text))
            for start, end, text in page.units()
        ]
        found = self._examiner.parts(page) + [
            f for f in self._whole_file if base - len(bom) <= f.offset < page.end
        ]
        # Errors go last, to show through whatever covers them.
        for finding in sorted(found, key=lambda finding: finding.code in FAULTS):
            first = after = bisect_right(cells, finding.offset, key=attrgetter("end"))
            while after < len(cells) and cells[after].start < finding.end:
                after += 1
            if finding.code in FAULTS:
                faulty = data[finding.offset - base : finding.end - base]
                cells[first:after] = [
                    Cell(finding.offset, finding.end, faulty, "", "error", Severity.ERROR.label, finding)
                ]
            else:
                mark = finding_severity(finding).label
                cells[first:after] = [Cell(*cell[:5], mark, finding) for cell in cells[first:after]]
        return cells


class PreviewPages(Pages):
    def __init__(self, converter: Converter) -> None:
        super().__init__(converter.document)
        self.converter = converter
        self._changes = lru_cache(2)(self._changes_on)

    def _changes_on(self, number: int) -> PageChanges:
        return PageChanges(self.converter, number)

    def changes_at(self, offset: int) -> list[InContext]:
        """The change of a byte, then any loss that follows from it."""
        number = self.document.page_number(offset)
        found = self._changes(number).at(offset)
        # A change that a seam has cut belongs to the page before.
        return found or (
            self._changes(number - 1).at(offset) if self._changes(number).starts_with_rest else []
        )

    def _cells(self, number: int) -> list[Cell]:
        def mark(cause: EditCause | None) -> StyleName:
            if cause is None:
                return ""
            return "error" if cause in LOSS_CAUSES else "note" if cause == Cause.LEFT else "changed"

        return [
            Cell(
                start,
                end,
                data,
                text,
                "bom" if text == "\ufeff" else _style(text),
                mark(cause),
                None,
                cause,
            )
            for start, end, data, text, cause in preview(self.converter, number)
        ]
