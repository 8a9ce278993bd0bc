"""What `mend` says: the story, what is doubtful, and what is still in the output."""

from argparse import Namespace
from collections.abc import Sequence

from mojiscope.api.conversions import Mending, mending_of
from mojiscope.api.jobs import Job
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.summary import still_there
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.console import remark


class MendReport(ConversionReport):
    is_of_mending = True

    def __init__(self, job: Job, outcome: Outcome, destination: str | None, options: Namespace) -> None:
        super().__init__(job, outcome, destination, options)
        assert job.verdict
        self._verdict, self._given = job.verdict, job.given

    def result(self, output_words: Sequence[str]) -> Mending:
        conversion, document = super().result(output_words), self.converter.document
        return mending_of(conversion, document, self.outcome, self._verdict, self._given, output_words)

    def summarise(self, output_words: Sequence[str]) -> None:
        result = self.result(output_words)
        if self.job.stop:
            self._offer_readings(result)
            return
        verdict, steps = self._verdict, result.steps
        if verdict.doubt:
            remark(self.name, ("warning: ", "warning"), verdict.sentence)
        # Only the whole sentence says why something is lost.
        for sentence in [verdict.sentence] if verdict.further else (step.sentence for step in steps):
            remark(self.name, sentence)
        if not (steps or verdict.further or self.outcome.loss_count or self.outcome.objection):
            remark(self.name, "no encoding damage found")
        super().summarise(output_words)
        if not self.outcome.is_refused:
            _list_doubtful(result)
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

    def _offer_readings(self, result: Mending) -> None:
        remark(self.name, ("nothing written: ", "error"), "unsure. ", self._verdict.sentence)
        for number, alternative in enumerate(result.alternatives, 1):
            remark(f"  {number}. ", (alternative.sentence, "good"), f": {alternative.sample}")
            remark("     ", alternative.command)
        _list_doubtful(result)
        for way in self._without_options():
            remark(f"  {way}")
        if self._verdict.alternatives:
            remark(
                "  --insist takes the first; with --diff, any of these shows its changes and writes nothing"
            )
        else:
            remark("  --insist converts it all the same")


def _list_doubtful(result: Mending) -> None:
    for one in result.doubtful:
        change = "was left as it is" if one.was == one.now else f'becomes "{one.now}"'
        remark(
            (f"{result.path}:{one.line}:{one.column}: ", "title"),
            ("doubtful", "warning"),
            f': "{one.was}" {change}',
        )
    if (more := result.doubtful_count - len(result.doubtful)) > 0:
        remark(f"  and {more:,} more doubtful places; --diff shows every change")
