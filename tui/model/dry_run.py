"""What the plan would do to the open file: the preview, the outcome of a trial, and the audit."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from mojiscope.conversion.decisions import Substitute
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.rules.model import Remedy
from mojiscope.tui.model.cells import PreviewPages
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit, Job, Progress, emit_now_and_then
lazy from mojiscope.charsets.encoder import read_back
lazy from mojiscope.conversion.audit import audit
lazy from mojiscope.conversion.changes import Change, InContext
lazy from mojiscope.conversion.converter import Converter
lazy from mojiscope.conversion.run import Outcome, run
lazy from mojiscope.conversion.summary import completed
lazy from mojiscope.diagnose.preparation import converter_with, repair_for
lazy from mojiscope.diagnose.second_look import SampledPlan
lazy from mojiscope.history.repair import Repair
lazy from mojiscope.scan.census import Census
lazy from mojiscope.tui.model.session import Session


class Settled(NamedTuple):
    """What the planner has worked out for the plan."""

    repair: "Repair | None"


class DryRun:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._audit: Inquiry[Census[InContext]] = Inquiry(session.start_fallible_job)
        # Its progress, then its outcome.
        self.trial: Progress | Outcome | Problem | None = None
        self._sampled: SampledPlan | None = None
        self._preview: PreviewPages | None = None
        self._settled: Settled | None = None
        self._has_outgrown_settled = False
        self._trial_job: Job | None = None

    @property
    def _plan(self) -> Plan:
        return self._session.state.settings.plan

    @property
    def knows_the_plan(self) -> bool:
        """Whether there is a preview, or word of why there is none."""
        is_settled = self._settled or not self._plan.needs_planner
        return bool(is_settled) or isinstance(self.trial, Problem)

    @property
    def outcome(self) -> Outcome | None:
        """That of the trial, once it is over."""
        return None if isinstance(self.trial, Progress | Problem) else self.trial

    @property
    def preview(self) -> PreviewPages | None:
        """None until the planner has answered."""
        if not self._preview and (self._settled or not self._plan.needs_planner):
            repair = self._settled.repair if self._settled else None
            converter = converter_with(self._session.document, self._plan, repair, nearsighted=True)
            self._preview = PreviewPages(converter)
        return self._preview

    @property
    def converter(self) -> Converter | None:
        """The preview's."""
        return self.preview.converter if self.preview else None

    def changes_here(self) -> list[Change]:
        """Nothing where there is no preview, which then says why."""
        with suppress(Problem):
            if self._session.is_converting and self.preview:
                return [found.change for found in self.preview.changes_at(self._session.state.cursor)]
        return []

    def start(self, wants_trial: bool) -> None:
        session = self._session
        if wants_trial and self._has_outgrown_settled:
            # What is written is planned for all of the file, as its command would do.
            self._has_outgrown_settled, self._settled = False, None
            self.drop_trial()
        is_worthwhile = session.is_converting and not (session.is_following and self.knows_the_plan)
        if (wants_trial or is_worthwhile) and not self._trial_job:
            self._trial_job = session.start_fallible_job(self._try_plan, self._take_trial)

    def drop_trial(self) -> None:
        self._preview = self.trial = None
        if self._trial_job:
            self._trial_job.cancel()
        self._trial_job = None
        self.stop_audit()

    def take_settings(self, before: Settings, after: Settings) -> None:
        if after != before:
            self.drop_trial()
        if _for_the_planner(after) != _for_the_planner(before):
            self._settled = None

    def take_another_source(self) -> None:
        self.drop_trial()
        self._settled = self._sampled = None

    def take_grown(self, document: Document) -> None:
        self.drop_trial()
        self._has_outgrown_settled = True
        if self._sampled:
            self._sampled = self._sampled._replace(document=document)

    def take_sampled_plan(self, remedies: tuple[Remedy, ...]) -> None:
        self._sampled = SampledPlan(self._session.document, remedies)

    def second_look(self) -> Outcome | None:
        """For a job: the refusal, if a plan that was made from a sample does not hold for the whole file."""
        is_passed = isinstance(self.trial, Outcome) and not self.trial.objection
        settings = self._session.state.settings
        objection = self._sampled.objection_to(settings) if self._sampled and not is_passed else None
        return Outcome(objection=objection) if objection else None

    def converter_for_job(
        self, plan: Plan, progress: Callable[[int], None], *, counts_remaining: bool = False
    ) -> Converter:
        """For a plan that differs from the present one in nothing that the planner looks at."""
        repair = self._repair(progress)
        return converter_with(self._session.document, plan, repair, counts_remaining=counts_remaining)

    def audit(self) -> Census[InContext] | None:
        """As far as it has come."""

        def work(emit: Emit[Census[InContext]]) -> None:
            emit_now_and_then(audit(self.converter_for_job(self._plan, lambda done: None)), emit)

        subject = self._session.source, self._session.state.settings
        census = self._audit.ask(subject, work) if self.preview else None
        if problem := self._audit.problem or (self.trial if isinstance(self.trial, Problem) else None):
            raise problem
        return census

    def stop_audit(self) -> None:
        self._audit.pause()

    def _repair(self, progress: Callable[[int], None]) -> Repair | None:
        self._settled = self._settled or Settled(repair_for(self._session.document, self._plan, progress))
        return self._settled.repair

    def _try_plan(self, emit: Emit[Settled | Progress | Outcome]) -> None:
        progress_to = self._session.progress_to
        emit(Settled(self._repair(progress_to(emit))))
        converter = self.converter_for_job(self._plan, progress_to(emit), counts_remaining=True)
        outcome = self.second_look() or completed(run(converter, progress=progress_to(emit)), converter)
        outcome.idle_decisions = converter.idle_decisions() + [
            one
            for one in converter.plan.decisions
            if isinstance(one, Substitute) and read_back(one.character, converter.target) == one.character
        ]
        emit(outcome)

    def _take_trial(self, message: Settled | Progress | Outcome | Problem) -> None:
        if isinstance(message, Settled):
            self._settled = message
        else:
            self.trial = message


def _for_the_planner(settings: Settings) -> object:
    """Its answer holds for as long as these stay the same."""
    return settings.source, settings.plan.histories, settings.plan.fallback, settings.plan.fixes
