"""`mojiscope convert`: exact, or refused with the reason."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO

from mojiscope.charsets.aliases import resolve
from mojiscope.convert import output
from mojiscope.convert.converter import Converter
from mojiscope.convert.decisions import AtPlace, Leave, parse_decision
from mojiscope.convert.objections import Objection
from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Bom, Declaration, Newline, Normalize, OnInvalid, OnUnmappable
from mojiscope.convert.run import Outcome, Progress
from mojiscope.convert.run import run as convert_all
from mojiscope.convert.settings import Settings
from mojiscope.diagnose.model import Verdict
from mojiscope.diagnose.preparation import converter_for
from mojiscope.document.pages import Document
from mojiscope.document.source import Source, open_source
from mojiscope.errors import Problem
from mojiscope.history.model import parse_histories
from mojiscope.rules.catalogue import FIXABLE, parse_codes
from mojiscope.tui.cli.commands import encodings
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.commands.destinations import Destinations
from mojiscope.tui.cli.commands.files import for_each
from mojiscope.tui.cli.console import complain, progress_bar, remark, say
from mojiscope.tui.text.safe_text import visible


def run(options: Namespace) -> int:
    if options.list:
        return encodings.run(options)
    return Convert(options).run()


def _without_suffixes(name: str) -> tuple[str, set[str]]:
    """An iconv name such as UTF-8//IGNORE, and what it asks for."""
    name, _, suffixes = name.partition("//")
    asked = set(suffixes.upper().replace(",", " ").replace("/", " ").split())
    if unknown := asked - {"IGNORE", "TRANSLIT"}:
        raise Problem(f"//{min(unknown)} is not supported; use //TRANSLIT, //IGNORE or --unmappable")
    return name, asked


def plan_from(options: Namespace) -> Plan:
    target, suffixes = _without_suffixes(options.target)
    lossy = "skip" if "IGNORE" in suffixes or options.c else "stop"
    return Plan(
        target=None if target.lower() == "same" else resolve(target),
        bom=Bom(options.bom) if options.bom else None,
        newline=Newline(options.newline),
        invalid=OnInvalid(options.invalid or lossy),
        unmappable=OnUnmappable(options.unmappable or ("translit" if "TRANSLIT" in suffixes else lossy)),
        declaration=Declaration(options.declaration) if options.declaration else None,
        normalize=Normalize(options.normalize) if options.normalize else None,
        fallback=resolve(options.fallback).charset if options.fallback else None,
        fixes=parse_codes(",".join(options.fix), FIXABLE),
        insist=options.insist,
        histories=parse_histories(",".join(options.history)),
        decisions=tuple(dict.fromkeys(parse_decision(*given) for given in options.decisions)),
    )


class Job(NamedTuple):
    converter: Converter
    destination: str | None  # None for standard output
    verdict: Verdict | None = None
    stop: Outcome | None = None  # a refusal that is known before any run


class Convert:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        choice = resolve(options.source.partition("//")[0]) if options.source else None
        self.settings = Settings(choice, plan_from(options))
        self._destinations = Destinations(options)
        self._most_losses = options.max_losses or sys.maxsize

    def run(self) -> int:
        paths = self._destinations.paths
        if len(paths) > 1 and any(isinstance(one, AtPlace) for one in self.settings.plan.decisions):
            raise Problem(
                "the offsets of --leave, --put and --read are those of one file; convert it by itself"
            )
        if len(paths) > 1 and self._destinations.is_one_stream and not self.options.diff:
            return self._join(paths)
        return for_each(paths, self._convert)

    def prepare(self, source: Source, settings: Settings) -> Job:
        with progress_bar(f"{source.name}, planning", source.size) as progress:
            return Job(converter_for(Document(source, settings.source), settings.plan, progress), None)

    def report_on(self, job: Job, outcome: Outcome) -> ConversionReport:
        return ConversionReport(job.converter, outcome, job.destination, self.options)

    def _job(self, source: Source, *, follows_another: bool = False) -> Job:
        settings = self.settings
        if follows_another:  # a second BOM in one stream would be content
            settings = settings.with_plan(settings.plan._replace(bom=Bom.REMOVE))
        job = self.prepare(source, settings)
        if not job.stop and len(self._destinations.paths) == 1:
            _require_decisions_to_apply(job.converter)
        destination = None if self.options.diff else self._destinations.of(source, job.converter.target)
        if destination is None and output.is_source(os.fstat(1), source):
            raise Problem(f"standard output is {source.name} itself; use --in-place")
        return job._replace(destination=destination)

    def _convert(self, source: Source) -> int:
        job = self._job(source)
        return self._report(job, self._write(job))

    def _join(self, paths: list[str]) -> int:
        """What is sent cannot be taken back, so nothing is until every file has passed."""
        pipes: dict[int, Source] = {}  # these cannot be opened again
        worst = 0
        for is_trial in (True, False):
            for number, path in enumerate(paths):
                try:
                    source = pipes.get(number) or open_source(path)
                    job = self._job(source, follows_another=number > 0)
                    outcome = self._try(job) if is_trial else self._write(job)
                    if outcome.is_refused or not is_trial:
                        worst = max(worst, self._report(job, outcome))
                except Problem as problem:
                    complain(problem if path in str(problem) else f"{path}: {problem}")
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

    def _report(self, job: Job, outcome: Outcome) -> int:
        options = self.options
        if job.destination and not outcome.is_refused:
            self._destinations.note_written(job.destination)
        report = self.report_on(job, outcome)
        if options.json:
            stream = sys.stdout if (job.destination or options.dry_run) and not options.diff else sys.stderr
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

    def _write(self, job: Job) -> Outcome:
        options, source = self.options, job.converter.document.source
        if job.stop:
            return job.stop
        if options.diff:
            return self._print_diff(job)
        links = source.status.st_nlink if source.status else 1
        if options.in_place and links > 1 and (stopped := self._against_splitting(job, links)):
            return stopped
        if options.dry_run:
            outcome = self._try(job)
            if job.destination and not (options.in_place and outcome.is_unchanged):
                output.rehearse(job.destination, source, replace=options.force, in_place=options.in_place)
            return outcome
        with _terminal_at(job.destination) as terminal:
            if terminal:
                return _show(job.converter, terminal, self._most_losses)
            with progress_bar(source.name, source.size) as progress:
                return self._write_bytes(job, progress)

    def _print_diff(self, job: Job) -> Outcome:
        from mojiscope.convert.differences import hunks

        outcome, name = self._try(job), job.converter.document.source.name
        for number, hunk in enumerate(() if outcome.objection else hunks(job.converter)):
            if not number:
                say((f"--- {name}", "title"))
                say((f"+++ {name}", "title"))
            say((f"@@ -{hunk.old_line},{len(hunk.old)} +{hunk.new_line},{len(hunk.new)} @@", "label"))
            for line in hunk.old:
                say(("-" + line.removesuffix("\n"), "bad"))
            for line in hunk.new:
                say(("+" + line.removesuffix("\n"), "good"))
        return outcome

    def _write_bytes(self, job: Job, progress: Progress) -> Outcome:
        if job.destination is None:
            sys.stdout.flush()
            return output.write_stream(job.converter, 1, progress, self._most_losses)
        return output.write_file(
            job.converter,
            job.destination,
            replace=self.options.force,
            in_place=self.options.in_place,
            progress=progress,
            most_losses=self._most_losses,
        )

    def _against_splitting(self, job: Job, links: int) -> Outcome | None:
        """The outcome, if a file with several names is not to be replaced."""
        outcome = self._try(job)
        if outcome.is_refused or outcome.is_unchanged:
            return outcome
        if self.options.force:
            warning = f"it has {links} hard links, and the others keep the old bytes"
            remark((f"{job.destination}: ", "title"), ("warning: ", "warning"), warning)
            return None
        sentence = (
            f"It has {links} hard links, and the others would keep the old bytes; "
            "use --force to split the hard link."
        )
        outcome.objection = Objection(sentence, can_insist=False)
        return outcome


def _require_decisions_to_apply(converter: Converter) -> None:
    """A mistyped one would let through the very change that it was meant to stop."""
    for idle in converter.idle_decisions():
        step = (
            "`mojiscope check` gives the offsets"
            if isinstance(idle, Leave)
            else "give the text as the source reads, as --diff shows it; for what the target lacks, use --substitute"
        )
        raise Problem(f"{' '.join(idle.option)}: nothing would change there anyway; {step}")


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
            terminal.write(visible(text, keep="\n\t\xa0\u3000\u200c\u200d\ufe0f"))
        terminal.write("\n" * (not text.endswith("\n")))
        terminal.flush()
        remark("That was the text, not its bytes; write those with -o FILE.")
    return outcome
