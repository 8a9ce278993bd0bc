"""`mojiscope check`: every problem, at its line, column and byte."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from mojiscope.charsets.aliases import resolve
from mojiscope.diagnose.model import Diagnosis
from mojiscope.diagnose.report import Report, ReportedFinding
from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source
from mojiscope.rules.binary import find_at_start
from mojiscope.rules.catalogue import parse_codes
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Severity
from mojiscope.rules.raw_data import looks_like_data
from mojiscope.tui.cli.commands.files import Found, contents_of, for_each
from mojiscope.tui.cli.console import complain, progress_bar, say
from mojiscope.unicode.characters import plural

_USUAL_LIMIT = 100
# For a file that is wholly in another encoding, where every finding says the same.
_EXAMPLES = 3


def run(options: Namespace) -> int:
    return Check(options).run()


class Check:
    def __init__(self, options: Namespace, *, only_plain_text: bool = False) -> None:
        """`only_plain_text` leaves out formats such as RTF, as a walk does, even when they are named."""
        self._options, self._only_plain_text = options, only_plain_text
        self._choice = resolve(options.source) if options.source else None
        self._ignored = parse_codes(",".join(options.ignore))
        most = _USUAL_LIMIT if options.max_findings is None else options.max_findings
        self._limit = 1 if options.quiet else most or None
        self._walking = False
        self._checked = self._flawed = self._skipped = self._unreadable = 0

    def run(self) -> int:
        status = for_each(self._paths(), self._check)
        if (self._walking or len(self._options.paths) > 1) and not (
            self._options.json or self._options.quiet
        ):
            skipped = f"; {plural(self._skipped, 'binary file')} left out" if self._skipped else ""
            say(f"{plural(self._checked, 'file')} checked, {self._flawed or 'none'} with findings{skipped}")
        return 2 if self._unreadable else status

    def _paths(self) -> Iterator[str]:
        for path in self._options.paths or [STDIN]:
            self._walking = path != STDIN and os.path.isdir(path)
            yield from self._walk(path) if self._walking else [path]

    def _walk(self, top: str) -> Iterator[str]:
        waiting = [Found(top, is_folder=True)]
        while waiting:
            path, is_folder = waiting.pop()
            if not is_folder:
                yield path
                continue
            try:
                waiting += reversed(contents_of(path))
            except OSError as error:
                complain(f"cannot read {path}: {error.strerror}; check its permissions")
                self._unreadable += 1

    def _is_left_out(self, document: Document) -> bool:
        if (self._walking or self._only_plain_text) and find_at_start(document):
            return True
        return self._walking and bool(looks_like_data(Facts(document)))

    def _check(self, source: Source) -> int:
        options, document = self._options, Document(source, self._choice)
        if self._is_left_out(document):
            self._skipped += 1
            return 0
        with progress_bar(source.name, source.size, wanted=not options.quiet) as progress:
            report = Report(
                document,
                Severity[options.level.upper()],
                self._ignored,
                self._limit,
                progress,
                lines=options.json,
            )
        if options.json and not options.quiet:
            self._print_json(report)
        elif not options.quiet:
            self._print_text(report)
        self._checked += 1
        self._flawed += report.has_findings
        return int(report.has_findings)

    def _print_text(self, report: Report) -> None:
        name, listed = report.document.source.name, 0
        is_all_alike = report.has_findings and report.verdict.diagnosis is Diagnosis.OTHER_ENCODING
        most = _EXAMPLES if is_all_alike and self._options.max_findings is None else None
        for entry in islice(report.entries(), most):
            cell = f"record {entry.cell[0]}, field {entry.cell[1]}, " if entry.cell else ""
            where = f"{name}:{entry.position.line}:{entry.position.column}: "
            code = entry.finding.code, entry.severity.label
            say(
                (where, "title"),
                code,
                f" at {cell}offset {entry.finding.offset} ({entry.spelled}): {entry.message}",
            )
            listed += 1
        if listed:
            more = (
                f"; {listed} listed (--max-findings 0 lists all)"
                if listed < report.index.counts.total()
                else ""
            )
            say((f"{name}: ", "title"), report.counts_in_words() + more)
            say((f"{name}: ", "title"), _summary(report))
        elif len(self._options.paths) <= 1 and not self._walking:
            say((f"{name}: ", "title"), ("no findings", "good"), f". {_summary(report)}")

    def _print_json(self, report: Report) -> None:
        """Written piece by piece, since there may be millions of findings."""
        from json import dumps

        document, total = report.document, report.index.total
        facts = {
            "path": document.source.name,
            "size": document.size,
            "encoding": document.charset.name,
            "bom": bool(document.reading.bom),
            "valid": report.is_valid,
            "code_points": total.code_points,
            "newlines": total.newlines,
            "invalid_sequences": total.invalid,
            "diagnosis": report.verdict.diagnosis.value,
            "confidence": report.verdict.confidence,
            "summary": _summary(report),
        }
        sys.stdout.write(dumps(facts)[:-1] + ', "findings": [')
        for number, entry in enumerate(report.entries()):
            sys.stdout.write(", " * bool(number) + dumps(as_json(entry)))
        sys.stdout.write(f'], "more_findings": {dumps(report.has_more)}}}\n')


def _summary(report: Report) -> str:
    if report.verdict.diagnosis is Diagnosis.CLEAN:
        return report.verdict.sentence
    from mojiscope.tui.model.command_line import with_command

    return with_command(report.verdict, report.document)


def as_json(entry: ReportedFinding) -> dict[str, object]:
    finding = entry.finding
    return {
        "code": finding.code,
        "severity": entry.severity.label,
        "offset": finding.offset,
        "length": finding.length,
        "bytes": entry.spelled,
        **entry.position._asdict(),
        **({"record": entry.cell[0], "field": entry.cell[1]} if entry.cell else {}),
        "message": entry.message,
    }
