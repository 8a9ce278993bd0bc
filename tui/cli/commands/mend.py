"""`mojiscope mend`: find what happened to a file, and convert it with the plan that undoes that."""

from argparse import Namespace

from mojiscope.convert.objections import Objection
from mojiscope.convert.run import Outcome
from mojiscope.convert.settings import Settings
from mojiscope.diagnose.preparation import plan_mend
from mojiscope.document.source import Source
from mojiscope.tui.cli.commands import encodings
from mojiscope.tui.cli.commands.convert import Convert, Job
from mojiscope.tui.cli.commands.convert_report import ConversionReport
from mojiscope.tui.cli.commands.mend_report import MendReport
from mojiscope.tui.cli.console import progress_bar


def run(options: Namespace) -> int:
    return encodings.run(options) if options.list else _Mend(options).run()


class _Mend(Convert):
    def prepare(self, source: Source, settings: Settings) -> Job:
        with progress_bar(f"{source.name}, planning", source.size) as progress:
            verdict, converter = plan_mend(source, settings, progress)
        is_stopped = verdict.doubt and not settings.plan.insist
        return Job(
            converter, None, verdict, Outcome(objection=Objection(verdict.sentence)) if is_stopped else None
        )

    def report_on(self, job: Job, outcome: Outcome) -> ConversionReport:
        assert job.verdict
        return MendReport(job.converter, outcome, job.destination, self.options, job.verdict, self.settings)
