"""What `convert` says about a conversion."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TextIO

from mojiscope.api.conversions import Conversion, conversion_of, losses_of
from mojiscope.api.jobs import Job
from mojiscope.codes import Cause
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.losses import describe_loss, grouped
from mojiscope.conversion.objections import Objection
from mojiscope.conversion.policies import Newline, OnInvalid, OnUnmappable
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.settings import Settings
from mojiscope.conversion.summary import changes_made, completed
from mojiscope.rules.model import Setting
from mojiscope.tui.cli.console import Part, print_json_with, remark
from mojiscope.unicode.characters import plural
lazy from mojiscope.charsets.aliases import Choice
lazy from mojiscope.diagnose.command_line import command_for, with_command
lazy from mojiscope.diagnose.report import Report

_MOST_GROUPS, _MOST_PLACES = 40, 5


class ConversionReport:
    is_of_mending = False

    def __init__(self, job: Job, outcome: Outcome, destination: str | None, options: Namespace) -> None:
        converter = job.converter
        self.job, self.converter, self.outcome, self._destination = job, converter, outcome, destination
        self._is_left_alone = options.in_place and outcome.is_unchanged and not outcome.is_refused
        self._is_written = not (outcome.is_refused or options.dry_run or options.diff or self._is_left_alone)
        self.name: Part = (f"{converter.document.source.name}: ", "title")

    def result(self, output_words: Sequence[str]) -> Conversion:
        return conversion_of(self.converter, self.outcome, self._destination, written=self._is_written)

    def print_json(self, stream: TextIO, most_losses: int, output_words: Sequence[str]) -> None:
        losses = (loss.as_json() for loss in losses_of(self.converter, self.outcome, most_losses))
        print_json_with(self.result(output_words).as_json(), "losses", losses, stream)

    def ways_past_invalid_input(self) -> list[str]:
        converter, document = self.converter, self.converter.document
        verdict, given = Report(document, limit=1).verdict, Settings(None, converter.plan)
        is_news = verdict.doubt or any(
            remedy.setting is Setting.SOURCE or not given.has(remedy) for remedy in verdict.plan
        )
        can_keep = converter.target == document.charset and document.decoder.code_unit == 1
        policies = f"--invalid {'keep, ' if can_keep else ''}replace, skip or escape"
        return [
            *([with_command(verdict, document)] if is_news else []),
            f"To go on despite invalid input: {policies}",
        ]

    def _ways_out(self) -> list[str]:
        plan, outcome, ways = self.converter.plan, self.outcome, []
        if outcome.edits[Cause.INVALID] and plan.invalid == OnInvalid.STOP:
            ways += self.ways_past_invalid_input()
        if outcome.lost_total and plan.unmappable == OnUnmappable.STOP:
            alternatives = " or ".join(outcome.lossless_options)
            ways.append(
                f"To keep the characters that {self.converter.target.name} would lose: {alternatives}"
            )
            ways.append("To go on without them: --unmappable replace, skip, xml or escape")
            ways.append("To spell them otherwise: --unmappable translit, or --substitute FROM=TO")
        return ways

    def summarise(self, output_words: Sequence[str]) -> None:
        converter, outcome = self.converter, completed(self.outcome, self.converter)
        _list_losses(converter, outcome)
        if outcome.objection:
            self._explain(outcome.objection, output_words)
        if outcome.stopped_by_losses:
            remark(self.name, ("nothing written: ", "error"), plural(outcome.loss_count, "loss"))
            for way_out in self._ways_out():
                remark("  ", way_out)
        if self._is_left_alone:
            remark(self.name, ("unchanged", "good"), ": it is already as asked, and was left alone")
        elif not outcome.is_refused:
            self._describe_output()

    def _explain(self, objection: Objection, output_words: Sequence[str]) -> None:
        stopped: list[Part] = [self.name, ("nothing written: ", "error")]
        if not objection.can_insist:
            is_label = any(remedy.setting is Setting.DECLARATION for remedy in objection.remedies)
            remark(*stopped, objection.for_commands + ", or --declaration keep to leave it" * is_label)
            return
        remark(*stopped, objection.sentence)
        document = self.converter.document
        given = Settings(Choice(document.charset) if document.reading.chosen else None, self.converter.plan)
        if objection.remedies:
            right = given.with_remedies(objection.remedies)
            remark("  Instead: ", command_for("convert", right, output_words, document.source))
        remark("  To go ahead as you asked, add --insist")

    def _describe_output(self) -> None:
        converter, outcome, plan = self.converter, self.outcome, self.converter.plan
        said = [
            f"{converter.document.charset.name} to {converter.target.name}{' with BOM' * bool(converter.bom)}",
            f"{converter.document.size:,} to {plural(outcome.output_bytes, 'byte')}",
            *([f"newlines {plan.newline.upper()}"] if plan.newline != Newline.KEEP else []),
            *changes_made(outcome, plan, plan_is_ours=converter.counts_remaining),
            *([] if outcome.loss_count or outcome.overruled else ["nothing lost"]),
        ]
        verb = "wrote" if self._is_written else "would write"
        remark(self.name, (f"{verb} {self._destination or 'the output'}", "good"), f": {', '.join(said)}")
        if outcome.overruled:
            remark(self.name, ("warning: ", "warning"), outcome.overruled.sentence)


def _list_losses(converter: Converter, outcome: Outcome) -> None:
    document = converter.document
    groups = grouped(outcome.losses)
    all_listed = len(outcome.losses) == outcome.loss_count
    for first, *repeats in groups[:_MOST_GROUPS]:
        count = max(outcome.lost[first.character or ""], len(repeats) + 1)
        places = ", ".join(f"{loss.position.line}:{loss.position.column}" for loss in repeats[:_MOST_PLACES])
        at_least = "" if first.character or all_listed else "at least "
        times = f"; {at_least}{count:,} times" if count > 1 else ""
        also = f", also at {places}{' ...' if count - 1 > _MOST_PLACES else ''}" if repeats else ""
        remark(
            (f"{document.source.name}:{first.position.line}:{first.position.column}: ", "title"),
            (first.kind, "error" if outcome.stopped_by_losses else "warning"),
            f" at offset {first.offset}: {describe_loss(first, converter)}{times}{also}",
        )
    if len(groups) > _MOST_GROUPS or outcome.lost.keys() - {loss.character for loss in outcome.losses}:
        remark("  and more; --json --max-losses 0 lists every one")
