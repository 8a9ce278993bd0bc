"""`mojiscope check`: every problem, at its line, column and byte."""

from argparse import Namespace
from itertools import islice

from mojiscope.api.findings import Finding, check_of, findings_of, summary_of
from mojiscope.diagnose.model import Diagnosis
from mojiscope.diagnose.report import Report
from mojiscope.document.declared import chooser_for, declared
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.rules.binary import find_at_start
from mojiscope.rules.catalogue import parse_codes
from mojiscope.rules.model import Severity
from mojiscope.tree.stories import story_of
from mojiscope.tree.walk import Found
from mojiscope.tui.cli.commands.files import Done, Files
from mojiscope.tui.cli.console import print_json_with, progress_bar, say
from mojiscope.unicode.characters import plural
lazy from mojiscope.tui.cli.commands import stream

_USUAL_LIMIT = 100
# For a file that is wholly in another encoding, where every finding says the same.
_EXAMPLES = 3
_FLAWED = "with findings"
_CLEAN = Done(story=Diagnosis.CLEAN.value)


def run(options: Namespace) -> int:
    if options.stream:
        return stream.check(options)
    return Check(options).run()


class Check:
    def __init__(self, options: Namespace, *, only_plain_text: bool = False) -> None:
        """`only_plain_text` leaves out formats such as RTF, as a walk does, even when they are named."""
        self._options, self._only_plain_text = options, only_plain_text
        self._choose, self._ignored = chooser_for(options.source), parse_codes(",".join(options.ignore))
        most = _USUAL_LIMIT if options.max_findings is None else options.max_findings
        self._limit = 1 if options.quiet else most or None
        self._files = Files(options)

    def run(self) -> int:
        options = self._options
        is_silent = self._files.are_several and not (
            options.json or options.source or options.level == "note"
        )
        totals = self._files.run(self._check, _CLEAN if is_silent else None)
        if self._files.are_several and not (options.json or options.quiet):
            totals.print(
                f"{plural(totals.stories.total(), 'file')} checked, {totals.results[_FLAWED] or 'none'} {_FLAWED}"
            )
        return totals.status

    def _check(self, source: Source, found: Found) -> Done:
        options, document = self._options, Document(source, self._choose(source))
        if self._only_plain_text and find_at_start(document):
            return Done(left_out="binary file")
        with progress_bar(source.name, source.size, wanted=not options.quiet) as progress:
            level = Severity[options.level.upper()]
            report = Report(
                document,
                level,
                self._ignored,
                self._limit,
                progress,
                lines=options.json,
                is_declared=self._choose is declared,
            )
        is_flawed = report.has_findings or bool(source.flaw)
        if options.quiet:
            return Done(int(is_flawed))
        if options.json:
            findings = (finding.as_json() for finding in findings_of(report))
            print_json_with(check_of(report, []).as_json(), "findings", findings)
        elif is_flawed or not self._files.are_several:
            self._print_text(report)
        if not is_flawed:
            return _CLEAN
        return Done(1, story_of(report.verdict, document), report.codes, result=_FLAWED)

    def _print_text(self, report: Report) -> None:
        name, listed = report.document.source.name, 0
        is_all_alike = report.has_findings and report.verdict.diagnosis is Diagnosis.OTHER_ENCODING
        most = _EXAMPLES if is_all_alike and self._options.max_findings is None else None
        for finding in islice(findings_of(report), most):
            print_finding(name, finding)
            listed += 1
        summary = summary_of(report.verdict, report.document)
        if not listed:
            say((f"{name}: ", "title"), ("no findings", "good"), f". {summary}")
            return
        more = (
            f"; {listed} listed (--max-findings 0 lists all)" if listed < report.index.counts.total() else ""
        )
        say((f"{name}: ", "title"), report.counts_in_words() + more)
        say((f"{name}: ", "title"), summary)


def print_finding(name: str, finding: Finding) -> None:
    cell = f"record {finding.record}, field {finding.field}, " if finding.record else ""
    say(
        (f"{name}:{finding.line}:{finding.column}: ", "title"),
        (finding.code, Severity[finding.severity.upper()].label),
        f" at {cell}offset {finding.offset} ({finding.bytes}): {finding.message}",
    )
