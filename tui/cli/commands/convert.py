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
from mojiscope.convert.objections import Objection
from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Bom, Declaration, Newline, Normalize, OnInvalid, OnUnmappable
from mojiscope.convert.run import Outcome, Progress
from mojiscope.convert.run import run as convert_all
from mojiscope.document.pages import Document
from mojiscope.document.source import Source, open_source
from mojiscope.errors import Problem
from mojiscope.rules.catalogue import FIXABLE, parse_codes
from mojiscope.rules.facts import Facts
from mojiscope.tui.cli.commands import encodings
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.commands.destinations import Destinations
from mojiscope.tui.cli.commands.files import for_each
from mojiscope.tui.cli.console import complain, progress_bar, remark
from mojiscope.tui.text.safe_text import visible


def run(options: Namespace) -> int:
    if options.list:
        return encodings.run(options)
    return _Convert(options).run()


def _without_suffixes(name: str) -> tuple[str, bool]:
    """An iconv name such as UTF-8//IGNORE, and whether it asks to drop what does not fit."""
    name, _, suffixes = name.partition("//")
    asked = set(suffixes.upper().replace(",", " ").replace("/", " ").split())
    if asked - {"IGNORE"}:
        raise Problem(
            f"//{min(asked - {'IGNORE'})} is not supported: mojiscope never picks look-alikes for you; "
            "use --unmappable replace, xml, escape or skip"
        )
    return name, bool(asked)


def plan_from(options: Namespace) -> Plan:
    target, ignore = _without_suffixes(options.target)
    lossy = "skip" if ignore or options.c else "stop"
    return Plan(
        target=None if target.lower() == "same" else resolve(target),
        bom=Bom(options.bom) if options.bom else None,
        newline=Newline(options.newline),
        invalid=OnInvalid(options.invalid or lossy),
        unmappable=OnUnmappable(options.unmappable or lossy),
        declaration=Declaration(options.declaration) if options.declaration else None,
        normalize=Normalize(options.normalize) if options.normalize else None,
        fallback=resolve(options.fallback).charset if options.fallback else None,
        fixes=parse_codes(",".join(options.fix), FIXABLE),
        insist=options.insist,
    )


class _Job(NamedTuple):
    converter: Converter
    destination: str | None  # None for standard output


class _Convert:
    def __init__(self, options: Namespace) -> None:
        self._options, self._plan = options, plan_from(options)
        self._choice = resolve(options.source.partition("//")[0]) if options.source else None
        self._destinations = Destinations(options)
        self._most_losses = options.max_losses or sys.maxsize

    def run(self) -> int:
        paths = self._destinations.paths
        if len(paths) > 1 and self._destinations.is_one_stream:
            return self._join(paths)
        return for_each(paths, self._convert)

    def _job(self, source: Source, *, follows_another: bool = False) -> _Job:
        # A second BOM in one stream would be content.
        plan = self._plan._replace(bom=Bom.REMOVE) if follows_another else self._plan
        converter = Converter(Facts(Document(source, self._choice)), plan)
        destination = self._destinations.of(source, converter.target)
        if destination is None and output.is_source(os.fstat(1), source):
            raise Problem(f"standard output is {source.name} itself; use --in-place")
        return _Job(converter, destination)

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

    def _report(self, job: _Job, outcome: Outcome) -> int:
        options = self._options
        if job.destination and not outcome.is_refused:
            self._destinations.note_written(job.destination)
        report = ConversionReport(job.converter, outcome, job.destination, options)
        if options.json:
            report.print_json(
                sys.stdout if job.destination or options.dry_run else sys.stderr, self._most_losses
            )
        if outcome.is_refused or outcome.loss_count or not (options.quiet or options.json):
            report.summarise(self._destinations.words)
        return int(outcome.is_refused)

    def _try(self, job: _Job) -> Outcome:
        source = job.converter.document.source
        with progress_bar(source.name, source.size) as progress:
            return convert_all(job.converter, None, progress, self._most_losses)

    def _write(self, job: _Job) -> Outcome:
        options, source = self._options, job.converter.document.source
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

    def _write_bytes(self, job: _Job, progress: Progress) -> Outcome:
        if job.destination is None:
            sys.stdout.flush()
            return output.write_stream(job.converter, 1, progress, self._most_losses)
        return output.write_file(
            job.converter,
            job.destination,
            replace=self._options.force,
            in_place=self._options.in_place,
            progress=progress,
            most_losses=self._most_losses,
        )

    def _against_splitting(self, job: _Job, links: int) -> Outcome | None:
        """The outcome, if a file with several names is not to be replaced."""
        outcome = self._try(job)
        if outcome.is_refused or outcome.is_unchanged:
            return outcome
        if self._options.force:
            warning = f"it has {links} hard links, and the others keep the old bytes"
            remark((f"{job.destination}: ", "title"), ("warning: ", "warning"), warning)
            return None
        sentence = (
            f"It has {links} hard links, and the others would keep the old bytes; "
            "use --force to split the hard link."
        )
        outcome.objection = Objection(sentence, can_insist=False)
        return outcome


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
