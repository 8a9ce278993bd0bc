"""One reading of one file, and what the background scan has learnt of it so far."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.diagnose.model import Verdict
from mojiscope.document.pages import Document
from mojiscope.document.source import Excerpt
from mojiscope.document.tally import Position
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Finding, Severity
from mojiscope.scan.examine import Examiner, refusal
from mojiscope.scan.index import Index, Stretch
from mojiscope.scan.queries import by_page
from mojiscope.scan.severity import totals_by_severity
from mojiscope.tui.model.cells import SourcePages
from mojiscope.tui.model.jobs import Emit, Job, Work
lazy from mojiscope.diagnose.verdict import judge, unplaced_findings
lazy from mojiscope.document.csv_positions import CsvPosition, CsvPositions, delimiter_of
lazy from mojiscope.scan.scanner import build_index, scan, whole_file_findings

# Past this many findings the first scan only counts, so that line numbers never wait for a flood.
_BUDGET = 20_000
# Notes take a second, slower scan. In a larger file that waits until they are asked for.
_NOTES_SIZE = 8 << 20
# Beyond this size a scan takes a moment, and the story of so many pages at the start is told first.
_SLOW_SIZE, _FIRST_PAGES, _FIRST_FINDINGS = 2 << 20, 16, 100


class ScanEnded(NamedTuple):
    whole_file: list[Finding]  # the findings that no stretch could show


class FirstImpression(NamedTuple):
    sentence: str  # the story of a large file's start


class CsvCheckpoint(NamedTuple):
    offset: int
    position: "CsvPosition"


class Total(NamedTuple):
    number: int
    is_exact: bool = True


# The last is that of the notes.
ScanMessage = Stretch | ScanEnded | FirstImpression | Verdict | CsvCheckpoint | Total
StartJob = Callable[[Work[ScanMessage], Emit[ScanMessage | Problem]], Job]


def _findings_key(verdict: Verdict | None) -> object:
    """Mojibake is found by what the planner makes of the first scan. Verdicts with one key find the same."""
    repair = verdict.repair if verdict else None
    return (
        (set(repair.histories), repair.wrapping)
        if repair and (repair.has_mojibake or repair.wrapping)
        else None
    )


class Survey:
    def __init__(self, document: Document, level: Severity) -> None:
        self.document, self._level = document, level
        facts = Facts(document, nearsighted=True)
        self.refusal = refusal(document)
        self.examiner = Examiner.at_level(facts, Severity.ERROR if self.refusal else level)
        # What the counts, the list and `]` cover: one finding, when the file is no text in this reading.
        self.codes = frozenset({self.refusal.code}) if self.refusal else self.examiner.codes
        self.index = self._new_index()
        self.pages = SourcePages(self.examiner, self.index.whole_file)
        self.verdict: Verdict | None = None
        self.first_impression: str | None = None
        self.is_scanned = False
        self._notes = Total(0)
        self.failure: Problem | None = None  # what ended the scan early
        self._cells: CsvPositions | None = None
        self._job: Job | None = None
        self._is_sequel = False

    def carried_on(self, document: Document) -> Survey:
        """For the same file with another end. What is known of the rest is kept."""
        survey = Survey(document, self._level)
        if survey.refusal or self.refusal or survey.document.reading != self.document.reading:
            return survey
        survey._is_sequel, survey._notes = True, Total(self._notes.number, is_exact=False)
        if self.verdict:
            survey._take_verdict(self.verdict)
        # The seam before a file's last page depends on what follows it.
        untouched = min(self.document.page_count, survey.document.page_count) - 2
        for stretch in self.index.stretches:
            if stretch.pages.stop <= untouched:
                survey.index.add(stretch)
        return survey

    def _new_index(self) -> Index:
        index = Index(self.document)
        index.add_whole_file([self.refusal] if self.refusal else [])
        return index

    @property
    def is_started(self) -> bool:
        return self._job is not None

    @property
    def is_at_rest(self) -> bool:
        return bool(self._job and not self._job.is_running)

    def start(self, start_job: StartJob) -> None:
        if not self._job:
            self._job = start_job(self._scan, self._receive)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    @property
    def progress(self) -> float | None:
        """None when no scan is unfinished."""
        return None if self.index.is_complete else self.index.scanned_pages / self.document.page_count

    def totals(self) -> dict[Severity, Total]:
        index, level = self.index, self.examiner.level
        counts = totals_by_severity(index.counts, self.examiner.facts, level)
        totals = {severity: Total(count, index.counts_are_exact) for severity, count in counts.items()}
        if not index.counts_are_exact and index.total.invalid:
            totals[Severity.ERROR] = Total(index.total.invalid)
        return totals if level is Severity.NOTE else totals | {Severity.NOTE: self._notes}

    def farsighted_examiner(self, level: Severity) -> Examiner:
        """For a job, which can take its time."""
        return Examiner.at_level(self._examiner_with(self.verdict, nearsighted=False).facts, level)

    def _scan(self, emit: Emit[ScanMessage]) -> None:
        known, examiner = self.verdict, self._examiner_with(None, nearsighted=False)
        if self.document.size > _SLOW_SIZE and not (known or self.refusal):
            self._tell_of_the_start(emit)
        index = self._scan_once(
            self._examiner_with(known, nearsighted=False), known, self.index.stretches, emit
        )
        verdict = judge(examiner, index)
        if verdict.repair and index.counts[Code.UTF16_REGION]:
            verdict = verdict._replace(
                repair=verdict.repair._replace(long_regions=examiner.facts.long_regions())
            )
        emit(verdict)
        if _findings_key(verdict) != _findings_key(known):
            index = self._scan_once(self._examiner_with(verdict, nearsighted=False), verdict, [], emit)
        if self._is_sequel:
            return  # what follows would read the whole file again
        for checkpoint in cells.checkpoints() if index.counts and (cells := self._table()) else ():
            emit(CsvCheckpoint(*checkpoint))
        if self.examiner.level is Severity.WARNING and self.document.size <= _NOTES_SIZE:
            facts = self._examiner_with(verdict, nearsighted=False).facts
            noted = build_index(Examiner.at_level(facts, Severity.NOTE), _BUDGET)
            emit(
                Total(
                    totals_by_severity(noted.counts, facts, Severity.NOTE)[Severity.NOTE],
                    noted.counts_are_exact,
                )
            )

    def _tell_of_the_start(self, emit: Emit[ScanMessage]) -> None:
        start = Excerpt(self.document.source, 0, self.document.page_start(_FIRST_PAGES))
        examiner = Examiner.at_level(Facts(Document(start, self.document.reading)), Severity.WARNING)
        verdict = judge(examiner, build_index(examiner, _FIRST_FINDINGS, lines=False))
        if verdict.steps:
            emit(FirstImpression(verdict.sentence))

    def _examiner_with(self, verdict: Verdict | None, *, nearsighted: bool) -> Examiner:
        repair = verdict.repair if verdict and verdict.repair and not verdict.repair.opens_in else None
        codes = frozenset() if self.refusal and not nearsighted else self.examiner.codes
        return Examiner(
            Facts(self.document, nearsighted=nearsighted, repair=repair), codes, self.examiner.level
        )

    def _scan_once(
        self, examiner: Examiner, verdict: Verdict | None, known: list[Stretch], emit: Emit[ScanMessage]
    ) -> Index:
        index = Index(self.document)
        for stretch in known:
            index.add(stretch)
        with closing(scan(examiner, _BUDGET, skipped=len(known))) as stretches:
            for stretch in stretches:
                index.add(stretch)
                emit(stretch)
        index.add_whole_file(
            whole_file_findings(examiner, index) + (unplaced_findings(verdict) if verdict else [])
        )
        emit(ScanEnded(index.whole_file))
        return index

    def _take_verdict(self, verdict: Verdict) -> None:
        changes_findings = _findings_key(verdict) != _findings_key(self.verdict)
        self.verdict, self.examiner = verdict, self._examiner_with(verdict, nearsighted=True)
        if changes_findings:
            self.index = self._new_index()
            self.is_scanned = False
        self.pages = SourcePages(self.examiner, self.index.whole_file)

    def _receive(self, message: ScanMessage | Problem) -> None:
        if isinstance(message, Problem):
            self.failure = message
        elif isinstance(message, Stretch):
            self.index.add(message)
        elif isinstance(message, FirstImpression):
            self.first_impression = message.sentence
        elif isinstance(message, Verdict):
            self._take_verdict(message)
        elif isinstance(message, Total):
            self._notes = message
        elif isinstance(message, ScanEnded):
            self.is_scanned = True
            self.index.add_whole_file(message.whole_file)
            if message.whole_file:
                self.pages = SourcePages(self.examiner, self.index.whole_file)
        elif cells := self._table():
            cells.add(message.offset, message.position)

    def _table(self) -> CsvPositions | None:
        if not self._cells and (delimiter := delimiter_of(self.document)):
            self._cells = CsvPositions(self.document, delimiter)
        return self._cells

    def table_cell(self, offset: int) -> CsvPosition | None:
        cells = self._table()
        return cells.at(offset) if cells and cells.can_place(offset) else None

    def place(self, offset: int) -> Position | None:
        """None until the scan has come near."""
        page = self.document.page_number(offset)
        if not self.index.can_place(page):
            return None
        self.index.position(
            self.document.page_start(page)
        )  # a place to count from, when the cursor goes back
        return self.index.position(offset)

    def wait(self) -> bool:
        """An errand's request to wait for the scan, unless that would be for ever."""
        if self.failure:
            raise Problem("the scan stopped before it came that far; R scans again")
        return True

    def hunt(
        self, offset: int, codes: frozenset[Code], *, backwards: bool = False
    ) -> Iterator[Finding | bool]:
        """The findings beyond `offset`. Between them come False, to allow a pause, and True, to ask for one."""
        page, step = self.document.page_number(offset), -1 if backwards else 1
        while backwards and page >= self.index.scanned_pages:
            yield self.wait()
        while True:
            # Until the verdict, a page that seems clean may yet hold mojibake.
            reach = self.index.scanned_pages if self.verdict else page
            was_scanned = self.is_scanned and self.verdict is not None
            if self.is_scanned or not self.index.is_complete or backwards:
                for found in by_page(
                    self.examiner, self.index, codes & self.codes, page, backwards=backwards
                ):
                    yield from (finding for finding in found if (finding.offset - offset) * step > 0)
                    yield False
                if backwards or was_scanned:
                    return
                page = max(page, reach)
            yield self.wait()
