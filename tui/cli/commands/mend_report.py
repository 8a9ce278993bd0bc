"""What `mend` says: the story, what is doubtful, and what is still in the output."""

from argparse import Namespace
from collections.abc import Sequence
from itertools import count

from mojiscope.convert.converter import Converter
from mojiscope.convert.run import Outcome
from mojiscope.convert.settings import Settings
from mojiscope.convert.summary import still_there
from mojiscope.diagnose.model import Alternative, Step, Verdict
from mojiscope.diagnose.story import ALWAYS_FIXED, fix_step
from mojiscope.history.model import AS_IT_STANDS
from mojiscope.history.pieces import LOST, Edit
from mojiscope.scan.scanner import position_finder
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.console import remark
from mojiscope.tui.model.command_line import command_for

_LONGEST_EXCERPT = 96  # bytes


class MendReport(ConversionReport):
    def __init__(
        self,
        converter: Converter,
        outcome: Outcome,
        destination: str | None,
        options: Namespace,
        verdict: Verdict,
        given: Settings,
    ) -> None:
        super().__init__(converter, outcome, destination, options)
        self._verdict, self._given = verdict, given
        self._is_stopped_as_unsure = bool(verdict.doubt and not given.plan.insist)

    def _steps(self) -> list[Step]:
        """The small fixes are counted again in the run itself, which sees what the others uncover."""
        if self._is_stopped_as_unsure or self.outcome.objection:
            return list(self._verdict.steps)
        edits = self.outcome.edits
        told = [step for step in self._verdict.steps if step.code not in ALWAYS_FIXED]
        return told + [fix_step(code, edits[code]) for code in ALWAYS_FIXED if edits[code]]

    def _command(self, alternative: Alternative, output_words: Sequence[str]) -> str:
        settings = self._given.with_remedies(alternative.remedies)
        return command_for("mend", settings, output_words, self.converter.document.source.name)

    def _doubtful(self) -> list[dict[str, object]]:
        document = self.converter.document
        position = position_finder(document)
        return [
            {
                "offset": edit.start,
                **position(edit.start)._asdict(),
                "was": self._was(edit),
                "now": self._now(edit),
            }
            for edit in self._verdict.doubtful
        ]

    def _was(self, edit: Edit) -> str:
        document = self.converter.document
        block = document.between(edit.start, min(edit.end, edit.start + _LONGEST_EXCERPT))
        return (
            block.data.decode(errors="backslashreplace")
            if document.charset.name == "utf-8"
            else block.decode("replace")
        )

    def _now(self, edit: Edit) -> str:
        return self._was(edit) if edit.history == AS_IT_STANDS else edit.text.replace(LOST, "\ufffd")

    def more_json(self, output_words: Sequence[str]) -> dict[str, object]:
        verdict = self._verdict
        return {
            "confidence": verdict.confidence,
            "steps": [
                {"code": code, "sentence": sentence, "count": times}
                for code, sentence, times in self._steps()
            ],
            "remaining": dict(self.outcome.remaining),
            "alternatives": [
                {"sentence": one.sentence, "sample": one.sample, "command": self._command(one, output_words)}
                for one in verdict.alternatives
            ],
            "doubtful_count": verdict.doubtful_count,
            "doubtful": self._doubtful(),
        }

    def summarise(self, output_words: Sequence[str]) -> None:
        if self._is_stopped_as_unsure:
            self._offer_readings(output_words)
            return
        verdict, steps = self._verdict, self._steps()
        if verdict.doubt:
            remark(self.name, ("warning: ", "warning"), verdict.sentence)
        # Only the whole sentence says why something is lost.
        for sentence in [verdict.sentence] if verdict.further else (step.sentence for step in steps):
            remark(self.name, sentence)
        if not (steps or verdict.further or self.outcome.loss_count or self.outcome.objection):
            remark(self.name, "no encoding damage found")
        super().summarise(output_words)
        if not self.outcome.is_refused:
            self._list_doubtful()
            if self.outcome.remaining:
                remark(self.name, ("still in the output: ", "warning"), still_there(self.outcome))

    def ways_past_invalid_input(self) -> list[str]:
        marking = "To mark them and go on: --invalid replace; or skip, or escape"
        return (
            [*self._without_options(), marking]
            if self._without_options()
            else [f"No reading restores them. {marking}"]
        )

    def _without_options(self) -> list[str]:
        given = {
            "-f": self._given.source,
            "--history": self._given.plan.histories,
            "--fallback": self._given.plan.fallback,
        }
        return [
            f"{option} settles the reading; without it, mend looks for others"
            for option in given
            if given[option]
        ]

    def _offer_readings(self, output_words: Sequence[str]) -> None:
        remark(self.name, ("nothing written: ", "error"), "unsure. ", self._verdict.sentence)
        for number, alternative in zip(count(1), self._verdict.alternatives, strict=False):
            remark(f"  {number}. ", (alternative.sentence, "good"), f": {alternative.sample}")
            remark("     ", self._command(alternative, output_words))
        self._list_doubtful()
        for way in self._without_options():
            remark(f"  {way}")
        if self._verdict.alternatives:
            remark(
                "  --insist takes the first; with --diff, any of these shows its changes and writes nothing"
            )
        else:
            remark("  --insist converts it all the same")

    def _list_doubtful(self) -> None:
        name, listed = self.converter.document.source.name, self._doubtful()
        for one in listed:
            change = "was left as it is" if one["was"] == one["now"] else f'becomes "{one["now"]}"'
            remark(
                (f"{name}:{one['line']}:{one['column']}: ", "title"),
                ("doubtful", "warning"),
                f': "{one["was"]}" {change}',
            )
        if (more := self._verdict.doubtful_count - len(listed)) > 0:
            remark(f"  and {more:,} more doubtful places; --diff shows every change")
