"""The results of `check` and `detect`, whose fields are those of the commands' JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.pages import Document
lazy from mojiscope.diagnose.candidates import Suggestions
lazy from mojiscope.diagnose.command_line import with_command
lazy from mojiscope.diagnose.report import Report


class Finding(NamedTuple):
    code: str
    severity: str
    offset: int
    length: int
    bytes: str
    line: int
    column: int
    record: int | None  # these two only in CSV
    field: int | None
    message: str

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Check(NamedTuple):
    path: str
    size: int
    encoding: str
    bom: bool
    valid: bool
    code_points: int
    newlines: dict[str, int]
    invalid_sequences: int
    diagnosis: str
    confidence: str
    summary: str
    findings: list[Finding]
    more_findings: bool

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"findings": [finding.as_json() for finding in self.findings]}


class Difference(NamedTuple):
    offset: int
    here: str
    there: str


class Candidate(NamedTuple):
    encoding: str
    codec: str
    same_text: list[str]
    reason: str
    sample: str
    differs_from_next: Difference | None

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {
            "differs_from_next": self.differs_from_next and self.differs_from_next._asdict()
        }


class Detection(NamedTuple):
    path: str
    verdict: str
    confidence: str
    candidates: list[Candidate]
    summary: str

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"candidates": [candidate.as_json() for candidate in self.candidates]}


def summary_of(verdict: Verdict, document: Document) -> str:
    """The story, with the command that acts on it where a command could name the source."""
    source = document.source
    flaw = f"{source.flaw} " if source.flaw else ""
    if source.flaw and not source.size:
        return source.flaw
    if verdict.diagnosis is Diagnosis.CLEAN or not (source.path or source.name == "-"):
        return flaw + verdict.sentence
    return flaw + with_command(verdict, document)


def findings_of(report: Report) -> Iterator[Finding]:
    """One at a time, since there may be millions."""
    for finding, severity, spelled, position, cell, message in report.entries():
        record, field = cell or (None, None)
        yield Finding(
            finding.code.value,
            severity.label,
            finding.offset,
            finding.length,
            spelled,
            *position,
            record,
            field,
            message,
        )


def check_of(report: Report, findings: list[Finding]) -> Check:
    document, total, verdict = report.document, report.index.total, report.verdict
    return Check(
        path=document.source.name,
        size=document.size,
        encoding=document.charset.name,
        bom=bool(document.reading.bom),
        valid=report.is_valid and not document.source.flaw,
        code_points=total.code_points,
        newlines=total.newlines,
        invalid_sequences=total.invalid,
        diagnosis=verdict.diagnosis.value,
        confidence=verdict.confidence,
        summary=summary_of(verdict, document),
        findings=findings,
        more_findings=report.has_more,
    )


def detection_of(suggestions: Suggestions, document: Document) -> Detection:
    kind, verdict, candidates = suggestions
    listed = [
        Candidate(
            one.charset.name,
            one.charset.codec,
            [charset.name for charset in one.same_text],
            one.reason,
            one.sample,
            Difference(*one.differs) if one.differs else None,
        )
        for one in candidates
    ]
    return Detection(document.source.name, kind, verdict.confidence, listed, summary_of(verdict, document))
