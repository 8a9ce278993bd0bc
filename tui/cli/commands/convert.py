"""`mojiscope convert`: exact, or refused with the reason."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TextIO

from mojiscope.api.jobs import Job, job_for
from mojiscope.api.options import plan_from
from mojiscope.conversion import output
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.decisions import AtPlace
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.run import run as convert_all
from mojiscope.conversion.settings import Settings
from mojiscope.document.declared import chooser_for
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.tui.cli.commands import encodings
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.commands.destinations import Destinations
from mojiscope.tui.cli.commands.files import complain_about, opened
from mojiscope.tui.cli.console import progress_bar, remark, say
from mojiscope.unicode.safe_text import SHOWN_AS_THEY_ARE, visible
lazy from mojiscope.conversion.differences import hunks
lazy from mojiscope.tui.cli.commands import stream


def run(options: Namespace) -> int:
    if options.list:
        return encodings.run(options)
    if options.stream:
        return stream.convert(options)
    return Convert(options, ConversionReport).run()


def plan_of(options: Namespace) -> Plan:
    return plan_from(options.target, vars(options), drops=options.c)


class Convert:
    """`mend` too, with its own kind of report."""

    def __init__(self, options: Namespace, report: type[ConversionReport]) -> None:
        self._options, self._report_kind, self._plan = options, report, plan_of(options)
        self._choose = chooser_for(options.source and options.source.partition("//")[0])
        self._destinations = Destinations(options)
        self._most_losses = options.max_losses or sys.maxsize

    def run(self) -> int:
        paths, worst = self._destinations.paths, 0
        if len(paths) > 1 and any(isinstance(one, AtPlace) for one in self._plan.decisions):
            raise Problem(
                "the offsets of --leave, --put and --read are those of one file; convert it by itself"
            )
        if len(paths) > 1 and self._destinations.is_one_stream and not self._options.diff:
            return self._join(paths)
        for path in paths:
            try:
                with closing(opened(path, self._options)) as source:
                    job, destination = self._job(source)
                    worst = max(worst, self._report(job, destination, self._write(job, destination)))
            except Problem as problem:
                complain_about(path, problem)
                worst = 2
        return worst

    def _job(self, source: Source, *, follows_another: bool = False) -> tuple[Job, str | None]:
        """With its destination, which is None for standard output."""
        # A second BOM in one stream would be content.
        settings = Settings(
            self._choose(source), self._plan._replace(bom=Bom.REMOVE) if follows_another else self._plan
        )
        with progress_bar(f"{source.name}, planning", source.size) as progress:
            job = job_for(source, settings, mends=self._report_kind.is_of_mending, progress=progress)
        if len(self._destinations.paths) == 1:
            job.require_decisions_to_apply()
        destination = None if self._options.diff else self._destinations.of(source, job.converter.target)
        if destination is None and output.is_source(os.fstat(1), source):
            raise Problem(f"standard output is {source.name} itself; use --in-place")
        return job, destination

    def _join(self, paths: list[str]) -> int:
        """What is sent cannot be taken back, so nothing is until every file has passed."""
        pipes: dict[int, Source] = {}  # these cannot be opened again
        worst = 0
        for is_trial in (True, False):
            for number, path in enumerate(paths):
                try:
                    source = pipes.get(number) or opened(path, self._options)
                    job, destination = self._job(source, follows_another=number > 0)
                    outcome = self._try(job) if is_trial else self._write(job, destination)
                    if outcome.is_refused or not is_trial:
                        worst = max(worst, self._report(job, destination, outcome))
                except Problem as problem:
                    complain_about(path, problem)
                    worst = 2
                    continue
                if source.status:
                    source.close()
                else:
                    pipes[number] = source
            if worst and is_trial:
                remark("Nothing was sent, since the output would lack a file.")
                break
        return worst

    def _report(self, job: Job, destination: str | None, outcome: Outcome) -> int:
        options = self._options
        if destination and not outcome.is_refused:
            self._destinations.note_written(destination)
        report = self._report_kind(job, outcome, destination, options)
        if options.json:
            stream = sys.stdout if (destination or options.dry_run) and not options.diff else sys.stderr
            report.print_json(stream, self._most_losses, self._destinations.words)
        if outcome.is_refused or outcome.loss_count or not (options.quiet or options.json):
            report.summarise(self._destinations.words)
        return int(outcome.is_refused)

    def _try(self, job: Job) -> Outcome:
        source = job.converter.document.source
        if job.stop:
            return job.stop
        with progress_bar(source.name, source.size) as progress:
            return convert_all(job.converter, None, progress, self._most_losses)

    def _write(self, job: Job, destination: str | None) -> Outcome:
        options, converter, source = self._options, job.converter, job.converter.document.source
        if job.stop or options.diff or (options.dry_run and not destination):
            outcome = self._try(job)
            if options.diff and not outcome.objection:
                print_diff(converter)
            return outcome
        with nullcontext() if options.dry_run else _terminal_at(destination) as terminal:
            if terminal:
                return _show(converter, terminal, self._most_losses)
        with progress_bar(source.name, source.size) as progress:
            if not destination:
                sys.stdout.flush()
                return output.write_stream(converter, 1, progress, self._most_losses)
            outcome = output.write_or_rehearse(
                converter,
                destination,
                replace=options.force,
                in_place=options.in_place,
                dry_run=options.dry_run,
                progress=progress,
                most_losses=self._most_losses,
            )
        links = source.status.st_nlink if source.status and options.in_place else 1
        if links > 1 and not (outcome.is_refused or outcome.is_unchanged):
            warning = f"it has {links} hard links, and the others keep the old bytes"
            remark((f"{destination}: ", "title"), ("warning: ", "warning"), warning)
        return outcome


def print_diff(converter: Converter) -> None:
    name = converter.document.source.name
    for number, hunk in enumerate(hunks(converter)):
        if not number:
            say((f"--- {name}", "title"))
            say((f"+++ {name}", "title"))
        say((f"@@ -{hunk.old_line},{len(hunk.old)} +{hunk.new_line},{len(hunk.new)} @@", "label"))
        for line in hunk.old:
            say(("-" + line.removesuffix("\n"), "bad"))
        for line in hunk.new:
            say(("+" + line.removesuffix("\n"), "good"))


@contextmanager
def _terminal_at(destination: str | None) -> Iterator[TextIO | None]:
    """The terminal that a destination is, under whatever name."""
    if destination is None:
        yield sys.stdout if sys.stdout.isatty() else None
    elif os.path.exists(destination) and stat.S_ISCHR(os.stat(destination).st_mode):
        with open(destination, "w", errors="backslashreplace") as device:
            yield device if device.isatty() else None
    else:
        yield None


def _show(converter: Converter, terminal: TextIO, most_losses: int) -> Outcome:
    """A terminal gets the text read back from the output, with its controls made visible."""
    outcome = convert_all(converter, most_losses=most_losses)
    if not outcome.is_refused:
        text = ""
        for text in converter.read_back():
            terminal.write(visible(text, keep=SHOWN_AS_THEY_ARE))
        terminal.write("\n" * (not text.endswith("\n")))
        terminal.flush()
        remark("That was the text, not its bytes; write those with -o FILE.")
    return outcome
