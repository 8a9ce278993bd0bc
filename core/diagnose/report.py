"""A whole document checked: its counts, its verdict, and its findings in words."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.diagnose.advice import advise
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.diagnose.verdict import judge, unplaced_findings, with_bom_mentioned
from mojiscope.document.pages import Document
from mojiscope.document.tally import Position
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Severity
from mojiscope.scan.examine import Examiner, refusal
from mojiscope.scan.queries import in_order
from mojiscope.scan.scanner import build_index, position_finder
from mojiscope.scan.severity import finding_severity, totals_by_severity
from mojiscope.unicode.characters import hex_bytes, plural
lazy from mojiscope.document.csv_positions import CsvPositions, delimiter_of

_MOST_BYTES_SPELLED = 32
# Enough findings to judge by, however few are listed.
_LEAST_BUDGET = 1000
_HIDDEN_BY_MOJIBAKE = {Code.C1_CONTROL, Code.ODD_SPACE}


class ReportedFinding(NamedTuple):
    finding: Finding
    severity: Severity
    spelled: str
    position: Position
    cell: tuple[int, int] | None  # record and field
    message: str


def _spell_bytes(finding: Finding, document: Document) -> str:
    data = document.source.read(finding.offset, finding.offset + min(finding.length, _MOST_BYTES_SPELLED))
    return f"{hex_bytes(data)} ..." if finding.length > _MOST_BYTES_SPELLED else hex_bytes(data)


class Report:
    def __init__(
        self,
        document: Document,
        level: Severity = Severity.WARNING,
        ignored: frozenset[Code] = frozenset(),
        limit: int | None = None,
        progress: Callable[[int], None] = lambda done: None,
        *,
        lines: bool = True,
        is_declared: bool = False,
    ) -> None:
        """`limit` is how many findings to list; counting stops some way past it.

        Without `lines`, line ends are counted only if a finding needs a line number. A reading that
        `is_declared` is the file's own word, so it is a finding if that is untrue.
        """
        self.document, self._limit = document, limit
        facts = Facts(document)
        self._refusal = refusal(document)
        self._refused = self._refusal is not None and self._refusal.code not in ignored
        self._examiner = Examiner.at_level(facts, level, frozenset(Code) if self._refused else ignored)
        lines = lines or Code.MIXED_NEWLINES in self._examiner.codes
        budget = limit and max(limit + 1, _LEAST_BUDGET)
        self.index = build_index(self._examiner, budget, progress, lines=lines)
        # Mojibake is found by what the planner makes of the first scan.
        if Code.MOJIBAKE in self._examiner.codes or self.index.counts.keys() & _HIDDEN_BY_MOJIBAKE:
            repair = self.verdict.repair
            if repair and repair.has_mojibake:
                self.index = build_index(self._examiner, budget, progress, lines=lines)
            if Code.MOJIBAKE in self._examiner.codes:
                self.index.add_whole_file(unplaced_findings(self.verdict))
        if is_declared and document.reading.chosen and Code.DECLARATION_MISMATCH in self._examiner.codes:
            self.index.add_whole_file([] if self.has_findings else self._untrue_declaration())
        self._position = self.index.position if lines else position_finder(document)

    def _untrue_declaration(self) -> list[Finding]:
        verdict = self.verdict
        is_untrue = verdict.diagnosis is Diagnosis.OTHER_ENCODING and not verdict.doubt
        return [Finding(0, 1, Code.DECLARATION_MISMATCH, Advice(verdict.sentence))] if is_untrue else []

    @property
    def is_valid(self) -> bool:
        return not (self.index.total.invalid or self._refusal)

    @property
    def has_findings(self) -> bool:
        return self._refused or bool(self.index.counts)

    @property
    def is_refused(self) -> bool:
        """Whether one finding stands for the whole file."""
        return self._refused

    @property
    def codes(self) -> tuple[str, ...]:
        return (self._refusal.code,) if self._refused and self._refusal else tuple(+self.index.counts)

    @property
    def has_more(self) -> bool:
        """Whether there are findings beyond the limit."""
        return self._limit is not None and self.index.counts.total() > self._limit

    @cached_property
    def verdict(self) -> Verdict:
        examiner = self._examiner
        verdict = judge(examiner, self.index)
        if verdict.repair and not verdict.repair.opens_in:
            self._examiner = Examiner(
                Facts(self.document, repair=verdict.repair), examiner.codes, examiner.level
            )
        return with_bom_mentioned(verdict, self.document)

    def counts_in_words(self) -> str:
        if self._refused:
            return "1 error"
        index = self.index
        totals = totals_by_severity(index.counts, self._examiner.facts, self._examiner.level)
        words = [plural(count, severity.label) for severity, count in totals.items() if count]
        if index.counts_are_exact:
            return ", ".join(words)
        if index.total.invalid and totals[Severity.ERROR]:
            others = f", at least {' and '.join(words[1:])}" if words[1:] else ""
            return plural(index.total.invalid, "invalid sequence") + others
        return f"at least {', '.join(words)}"

    def entries(self) -> Iterator[ReportedFinding]:
        if not self.has_findings:
            return
        verdict = self.verdict
        examiner, document = self._examiner, self.document
        if self._refused and self._refusal:
            findings = iter([self._refusal])
        else:
            findings = in_order(examiner, self.index, examiner.codes)
        cell_at = _cell_finder(document)
        for finding in islice(findings, self._limit):
            yield ReportedFinding(
                finding,
                finding_severity(finding),
                _spell_bytes(finding, document),
                self._position(finding.offset),
                cell_at(finding.offset),
                advise(finding, examiner.facts, verdict).for_commands,
            )


def _cell_finder(document: Document) -> Callable[[int], tuple[int, int] | None]:
    if not (delimiter := delimiter_of(document)):
        return lambda offset: None
    cells = CsvPositions(document, delimiter)
    checkpoints = cells.checkpoints()

    def cell_at(offset: int) -> tuple[int, int]:
        while not cells.can_place(offset):
            cells.add(*next(checkpoints))
        return cells.at(offset)[:2]

    return cell_at
