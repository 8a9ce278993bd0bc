"""`--stream`: `check` and `convert` answer line by line, as a pipe delivers."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
lazy from dataclasses import replace

from mojiscope.charsets.aliases import resolve
from mojiscope.codes import Code
from mojiscope.document.batches import Batch, batches
from mojiscope.document.declared import DECLARED
from mojiscope.document.source import STDIN
from mojiscope.document.tally import Position
from mojiscope.errors import Problem
from mojiscope.system.descriptors import read_arrived, widen, write_all
from mojiscope.tui.cli.console import print_json, remark
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import SHOWN_AS_THEY_ARE, visible
lazy from mojiscope.api.conversions import conversion_of, loss_of
lazy from mojiscope.api.findings import findings_of
lazy from mojiscope.charsets.decoders import decoder_for
lazy from mojiscope.conversion.losses import describe_loss, stopping_among
lazy from mojiscope.conversion.run import Outcome
lazy from mojiscope.conversion.streaming import Step, convert_stream, require_streamable
lazy from mojiscope.conversion.summary import changes_made
lazy from mojiscope.diagnose.report import Report
lazy from mojiscope.rules.catalogue import parse_codes
lazy from mojiscope.rules.model import Severity
lazy from mojiscope.tui.cli.commands.check import print_finding
lazy from mojiscope.tui.cli.commands.convert import plan_of

# The most that is taken at once. Judging a batch costs much the same at any size, while converting likes the cache.
_CHECKED, _CONVERTED = 4 << 20, 1 << 19
_PIPE_SIZE = 1 << 20
_MOST_KEPT = 1000  # losses, for the JSON report
# These say something of a whole file, which a stream never is.
_WHOLE_FILE_CODES = frozenset({Code.DECLARATION_MISMATCH, Code.MIXED_NEWLINES, Code.DOS_EOF})


def _refuse(options: Namespace, *names: str) -> None:
    given = [name for name in (*names, "unpack") if getattr(options, name) not in (None, False, "-")]
    given = [f"--{name.replace('_', '-')}" for name in given]
    given += ["-f declared"] if (options.source or "").lower() == DECLARED else []
    if given:
        raise Problem(
            f"{given[0]} needs the whole file, so it cannot go with --stream; leave one of them out"
        )


@contextmanager
def _batches(options: Namespace, most: int) -> Iterator[tuple[str, Iterator[Batch]]]:
    if len(options.paths) > 1:
        raise Problem("--stream reads one pipe or file; join several with cat")
    name = options.paths[0] if options.paths else STDIN
    choice = resolve(options.source.partition("//")[0]) if options.source else None
    try:
        with open(0 if name == STDIN else name, "rb", 0, closefd=name != STDIN) as pipe:
            if os.path.sameopenfile(pipe.fileno(), 1) and os.path.isfile(
                name if name != STDIN else "/dev/stdin"
            ):
                raise Problem(f"standard output is {name} itself, which would never end; write another file")
            for descriptor in (pipe.fileno(), 1):
                widen(descriptor, _PIPE_SIZE)
            yield name, batches(name, partial(read_arrived, pipe.fileno(), most), choice)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise Problem(f"cannot read {name}: {error.strerror}; check the path") from None


def check(options: Namespace) -> int:
    _refuse(options)
    ignored, room = (
        parse_codes(",".join(options.ignore)) | _WHOLE_FILE_CODES,
        options.max_findings or sys.maxsize,
    )
    status = 0
    with _batches(options, _CHECKED) as (name, arriving):
        for batch in arriving:
            report = Report(batch.document, Severity[options.level.upper()], ignored, lines=False)
            status |= report.has_findings
            for finding in islice(findings_of(report), 0 if options.quiet else room):
                line, column = batch.position_of(Position(finding.line, finding.column))
                offset, room = batch.offset_of(finding.offset), room - 1
                placed = finding._replace(offset=offset, line=line, column=column, record=None, field=None)
                print_json({"path": name, **placed.as_json()}) if options.json else print_finding(
                    name, placed
                )
            sys.stdout.flush()
            if report.is_refused or (status and options.quiet):
                break
    return status


def convert(options: Namespace) -> int:
    _refuse(options, "output", "in_place", "diff")
    plan, total, last = plan_of(options), Outcome(is_unchanged=True), None
    require_streamable(plan)
    size, sink = 0, _Sink(options)
    with _batches(options, _CONVERTED) as (name, arriving):
        for last in convert_stream(arriving, plan, sink.write):
            sink.show(last)
            _list_losses(name, last, options, listed=total.loss_count)
            size += last.input_bytes
            _add(total, last.outcome, options.max_losses or sys.maxsize)
    assert last
    _summarise(name, last, total, size, options)
    return int(total.is_refused)


class _Sink:
    """A terminal gets the text, with its controls made visible."""

    def __init__(self, options: Namespace) -> None:
        self._is_dry, self._is_terminal, self._held = options.dry_run, sys.stdout.isatty(), b""

    def write(self, data: bytes) -> None:
        if self._is_terminal:
            self._held += data
        elif not self._is_dry:
            write_all(1, data)

    def show(self, step: Step) -> None:
        if self._held and not self._is_dry:
            text = decoder_for(step.converter.target).decode(self._held, "replace")
            print(visible(text, keep=SHOWN_AS_THEY_ARE), end="", flush=True)
        self._held = b""


def _add(total: Outcome, outcome: Outcome, most_losses: int) -> None:
    total.output_bytes += outcome.output_bytes
    total.code_points += outcome.code_points
    total.edits.update(outcome.edits)
    total.lost_total += outcome.lost_total
    total.losses += outcome.losses[: max(min(most_losses, _MOST_KEPT) - len(total.losses), 0)]
    total.is_unchanged &= outcome.is_unchanged
    total.stopped_by_losses, total.objection = outcome.stopped_by_losses, outcome.objection


def _list_losses(name: str, step: Step, options: Namespace, listed: int) -> None:
    outcome = step.outcome
    stopping = stopping_among(outcome.losses, step.converter.plan)[:1]
    allowed = [one for one in outcome.losses if not stopping or one.offset < stopping[0].offset]
    for loss in (
        [*allowed[: max((options.max_losses or sys.maxsize) - listed, 0)], *stopping]
        if not options.json
        else ()
    ):
        remark(
            (f"{name}:{loss.position.line}:{loss.position.column}: ", "title"),
            (loss.kind, "error" if loss in stopping else "warning"),
            f" at offset {loss.offset}: {describe_loss(loss, step.converter)}",
        )


def _summarise(name: str, last: Step, total: Outcome, size: int, options: Namespace) -> None:
    converter, title = last.converter, f"{name}: "
    if options.json:
        report = conversion_of(converter, total, None, written=not (total.is_refused or options.dry_run))
        losses = [loss_of(loss, converter) for loss in total.losses]
        print_json(replace(report, input_bytes=size, losses=losses).as_json(), sys.stderr)
    elif total.is_refused:
        why = (
            total.objection.for_commands
            if total.objection
            else "to go on past such losses, add --invalid or --unmappable"
        )
        remark((title, "title"), ("stopped after the whole lines before this", "error"), f"; {why}")
    elif total.loss_count or not options.quiet:
        said = [
            f"{converter.document.charset.name} to {converter.target.name}",
            plural(size, "byte") + " read",
        ]
        said += [*changes_made(total, converter.plan), *([] if total.loss_count else ["nothing lost"])]
        remark((title, "title"), ", ".join(said))
