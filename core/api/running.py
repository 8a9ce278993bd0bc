"""A conversion carried out for a Python caller."""

import sys
from dataclasses import replace
from typing import NamedTuple

from mojiscope.api.conversions import Conversion, Refused, conversion_of, losses_of, mending_of
from mojiscope.api.jobs import Job, job_for
from mojiscope.charsets.aliases import Choice
from mojiscope.conversion import output
from mojiscope.conversion.losses import describe_loss
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import Outcome, run
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import BadValue, Problem
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import visible


class Destination(NamedTuple):
    path: str | None = None  # None for memory
    in_place: bool = False
    force: bool = False
    dry_run: bool = False


def prepared(source: Source, choice: Choice | None, plan: Plan, *, mends: bool) -> Job:
    try:
        plan.validate(Document(source, choice))
    except Problem as problem:
        raise BadValue(str(problem)) from None
    job = job_for(source, Settings(choice, plan), mends=mends)
    job.require_decisions_to_apply()
    return job


def carry_out(
    source: Source,
    choice: Choice | None,
    plan: Plan,
    destination: Destination,
    max_losses: int,
    *,
    mends: bool,
) -> Conversion:
    path, in_place, force, dry_run = destination
    if in_place and (path or not source.path or source.packing):
        raise BadValue("in_place needs the Path of a file that is not packed, and no output")
    job, parts, most = prepared(source, choice, plan, mends=mends), list[bytes](), max_losses or sys.maxsize
    path = source.path if in_place else path
    if job.stop:
        outcome = job.stop
    elif path:
        outcome = output.write_or_rehearse(
            job.converter, path, replace=force, in_place=in_place, dry_run=dry_run, most_losses=most
        )
    else:
        outcome = run(job.converter, None if dry_run else parts.append, most_losses=most)
    is_written = bool(path) and not (outcome.is_refused or dry_run or (in_place and outcome.is_unchanged))
    return replace(report_of(job, outcome, path, most, written=is_written), data=b"".join(parts))


def report_of(job: Job, outcome: Outcome, path: str | None, most_losses: int, *, written: bool) -> Conversion:
    """Raises it, if it is a refusal."""
    converter = job.converter
    report = conversion_of(converter, outcome, path, written=written)
    report = replace(report, losses=list(losses_of(converter, outcome, most_losses)))
    if job.verdict:
        report = mending_of(report, converter.document, outcome, job.verdict, job.given, [])
    if outcome.objection:
        raise Refused(visible(outcome.objection.for_commands), report)
    if outcome.is_refused:
        first = [
            f": at line {one.position.line}, {describe_loss(one, converter)}" for one in outcome.losses[:1]
        ]
        raise Refused(visible(f"{plural(outcome.loss_count, 'loss')}{''.join(first)}"), report)
    return report
