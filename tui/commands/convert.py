"""`mojiscope convert`: exact, or refused with the reason."""

import os
import sys
from argparse import Namespace

from mojiscope.core.convert import output
from mojiscope.core.convert.converter import Converter
from mojiscope.core.convert.plan import Plan
from mojiscope.core.convert.run import Outcome, Progress
from mojiscope.core.convert.run import run as convert_all
from mojiscope.core.document import Document
from mojiscope.core.errors import Problem
from mojiscope.core.findings.catalogue import FIXABLE, parse_codes
from mojiscope.core.findings.facts import Facts
from mojiscope.core.names import resolve
from mojiscope.core.source import STDIN, Source
from mojiscope.tui.commands import convert_report, encodings
from mojiscope.tui.commands.files import for_each
from mojiscope.tui.console import print_json, progress_bar, remark
from mojiscope.tui.glyphs import visible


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
        bom=options.bom,
        newline=options.newline,
        invalid=options.invalid or lossy,
        unmappable=options.unmappable or lossy,
        declaration=options.declaration,
        normalize=options.normalize,
        fallback=resolve(options.fallback).charset if options.fallback else None,
        fixes=parse_codes(",".join(options.fix), FIXABLE),
    )


class _Convert:
    def __init__(self, options: Namespace) -> None:
        self._options, self._plan = options, plan_from(options)
        self._choice = resolve(options.source.partition("//")[0]) if options.source else None
        self._paths = options.paths or [STDIN]
        self._output = None if options.output == "-" else options.output
        self._most_losses = options.max_losses or sys.maxsize
        self._written: set[str] = set()
        if self._output == "":
            raise Problem("-o needs a file or directory name")
        if options.in_place and STDIN in self._paths:
            raise Problem("--in-place needs a file, not standard input; use -o")
        if (
            len(self._paths) > 1
            and self._output
            and (os.path.isfile(self._output) or not os.path.exists(self._output))
        ):
            raise Problem(
                f"-o {self._output} must be an existing directory for several files; to join them, use >"
            )

    def run(self) -> int:
        return for_each(self._paths, self._convert)

    def _convert(self, source: Source) -> int:
        options, plan = self._options, self._plan
        destination = self._destination(source, plan)
        if self._written and destination is None:
            plan = plan._replace(bom="remove")  # a second BOM in one stream would be content
        converter = Converter(Facts(Document(source, self._choice)), plan)
        if options.in_place and (problem := self._against_in_place(source)):
            remark((f"{source.name}: ", "title"), ("nothing written: ", "error"), problem)
            return 1
        shows_text = destination is None and not options.dry_run and sys.stdout.isatty()
        with progress_bar(source.name, source.size, wanted=not shows_text) as progress:
            outcome = self._write(converter, destination, progress)
        written = not (outcome.is_refused or options.dry_run)
        if not outcome.is_refused:
            self._written.add(os.path.realpath(destination) if destination else "")
        if options.json:
            report = convert_report.as_json(converter, outcome, destination, written)
            print_json(report, sys.stdout if destination or options.dry_run else sys.stderr)
        if outcome.is_refused or outcome.loss_count or not (options.quiet or options.json):
            convert_report.summarise(converter, outcome, destination, written)
        if shows_text and written:
            remark("That was the text, not its bytes; write those with -o FILE.")
        return int(outcome.is_refused)

    def _destination(self, source: Source, plan: Plan) -> str | None:
        if self._options.in_place:
            if os.path.realpath(source.name) in self._written:
                raise Problem(f"{source.name} was named twice; it has been converted once")
            return source.name
        destination: str | None = self._output
        if destination and os.path.isdir(destination):
            target = plan.charset_for(Document(source, self._choice).charset)
            name = output.proposed_name(source.name, target)
            destination = name if destination == "." else os.path.join(destination, name)
            if os.path.realpath(destination) in self._written:
                raise Problem(
                    f"{source.name} would replace {destination}, just written; convert it on its own"
                )
        if destination and self._options.force and os.path.isfile(destination):
            others = (path for path in self._paths if path != source.name and os.path.exists(path))
            if any(os.path.samefile(path, destination) for path in others):
                raise Problem(
                    f"{destination} is one of the sources; choose another directory, or use --in-place"
                )
        return destination

    def _against_in_place(self, source: Source) -> str | None:
        if not source.status:
            raise Problem(f"--in-place needs a regular file, and {source.name} is a pipe; use -o")
        if source.status.st_nlink == 1:
            return None
        split = f"it has {source.status.st_nlink} hard links, and the others would keep the old bytes"
        if not self._options.force:
            return f"{split}; use --force to split the hard link"
        remark((f"{source.name}: ", "title"), ("warning: ", "warning"), split.replace("would keep", "keep"))
        return None

    def _write(self, converter: Converter, destination: str | None, progress: Progress) -> Outcome:
        options, source, most = self._options, converter.document.source, self._most_losses
        if options.dry_run:
            if destination and not options.in_place:
                output.check_destination(destination, source, replace=options.force)
            return convert_all(converter, None, progress, most)
        if destination and destination != "/dev/stdout":
            return output.write_file(
                converter,
                destination,
                replace=options.force,
                in_place=options.in_place,
                progress=progress,
                most_losses=most,
            )
        if output.is_source(os.fstat(1), source):
            raise Problem(f"standard output is {source.name} itself; use --in-place")
        if sys.stdout.isatty():
            return _show(converter, most)
        sys.stdout.flush()
        return output.write_stream(converter, 1, progress, most)


def _show(converter: Converter, most_losses: int) -> Outcome:
    """A terminal gets the text read back from the output, with its controls made visible."""
    outcome = convert_all(converter, most_losses=most_losses)
    if not outcome.is_refused:
        text = ""
        for text in converter.read_back():
            sys.stdout.write(visible(text, keep="\n\t\xa0\u3000\u200c\u200d\ufe0f"))
        sys.stdout.write("\n" * (not text.endswith("\n")))
    return outcome
