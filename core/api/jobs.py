"""From a source and what was asked for, to a converter that is ready to run."""

from typing import NamedTuple

from mojiscope.conversion.converter import Converter
from mojiscope.conversion.decisions import Leave
from mojiscope.conversion.objections import Objection
from mojiscope.conversion.run import Outcome, Progress
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.model import Verdict
from mojiscope.diagnose.preparation import converter_for, plan_mend
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import BadValue


class Job(NamedTuple):
    converter: Converter
    given: Settings
    verdict: Verdict | None = None  # only of `mend`
    stop: Outcome | None = None  # a refusal that is known before any run

    def require_decisions_to_apply(self) -> None:
        """A mistyped one would let through the very change that it was meant to stop."""
        for idle in self.converter.idle_decisions() if not self.stop else ():
            step = (
                "`mojiscope check` gives the offsets"
                if isinstance(idle, Leave)
                else "give the text as --diff shows the source; for what the target lacks, use --substitute"
            )
            raise BadValue(f"{' '.join(idle.option)}: nothing would change there anyway; {step}")


def job_for(source: Source, given: Settings, *, mends: bool, progress: Progress = lambda done: None) -> Job:
    if not mends:
        return Job(converter_for(Document(source, given.source), given.plan, progress), given)
    verdict, converter = plan_mend(source, given, progress)
    is_stopped = verdict.doubt and not given.plan.insist
    return Job(
        converter, given, verdict, Outcome(objection=Objection(verdict.sentence)) if is_stopped else None
    )
