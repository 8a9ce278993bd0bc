"""The open file and the state, with everything that follows from the two."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple, Unpack

from mojiscope.conversion.decisions import AtPlace, Decision, Leave, Substitute
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Declaration
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.rules.model import Remedy
from mojiscope.tui.model.cells import Cell, PreviewPages
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit, Errand, Job, Progress, Work, emit_now_and_then
from mojiscope.tui.model.state import State, StateChanges
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.styles import StyleName
lazy from mojiscope.charsets.encoder import read_back
lazy from mojiscope.conversion.audit import audit
lazy from mojiscope.conversion.changes import Change, InContext
lazy from mojiscope.conversion.converter import Converter
lazy from mojiscope.conversion.run import Outcome, run
lazy from mojiscope.conversion.summary import completed
lazy from mojiscope.diagnose.candidates import Suggestions, suggest
lazy from mojiscope.diagnose.preparation import converter_with, repair_for
lazy from mojiscope.diagnose.second_look import SampledPlan
lazy from mojiscope.document.labels.formats import formats_of
lazy from mojiscope.document.packed import packing_of
lazy from mojiscope.history.repair import Repair
lazy from mojiscope.scan.census import Census

# Runs something, turns a Problem into a notice, and has the screen drawn again.
Guard = Callable[[Callable[[], None]], None]
_SMALL = 32 << 20


class Settled(NamedTuple):
    """What the planner has worked out for the plan."""

    repair: "Repair | None"


class Session:
    def __init__(self, source: Source, state: State, guarded: Guard) -> None:
        self.source, self.state, self.guarded = source, state, guarded
        self.survey = Survey(Document(source, state.settings.source), state.level)
        self.notice: tuple[str, StyleName] | None = None
        self.file_change: str | None = None
        self.is_arriving = self.is_following = False
        self.written: tuple[Decision, ...] = ()  # the decisions that the last copy had
        self._suggestions: Inquiry[Suggestions] = Inquiry(self.start_fallible_job)
        self._audit: Inquiry[Census[InContext]] = Inquiry(self.start_fallible_job)
        # The dry run of the plan: its progress, then its outcome.
        self.trial: Progress | Outcome | Problem | None = None
        self._sampled: SampledPlan | None = None
        self._preview: PreviewPages | None = None
        self._settled: Settled | None = None
        self._has_outgrown_settled = False
        self._trial_job: Job | None = None
        # The jump that is under way, if any.
        self.pursuit: Job | Errand | None = None

    @property
    def document(self) -> Document:
        return self.survey.document

    @property
    def cell(self) -> Cell | None:
        return self.survey.pages.at(self.state.cursor)

    @property
    def selection(self) -> range:
        if self.state.anchor is None:
            return range(0)
        first, last = (
            self.survey.pages.at(offset) for offset in sorted((self.state.anchor, self.state.cursor))
        )
        return range(first.start, last.end) if first and last else range(0)

    @property
    def is_busy(self) -> bool:
        return bool(self.pursuit and self.pursuit.is_running) or not self.survey.is_started

    @property
    def is_packed(self) -> bool:
        if not self.survey.refusal or self.source.packing or self.is_arriving:
            return False
        return packing_of(self.source) is not None

    @property
    def is_small(self) -> bool:
        """Whether a key may wait for work on the whole file."""
        return self.source.size <= _SMALL and not self.is_arriving

    @property
    def knows_the_story(self) -> bool:
        """Or need not be waited for."""
        return bool(self.survey.verdict or self.survey.failure) or not self.is_small

    @property
    def knows_the_plan(self) -> bool:
        """Whether there is a preview, or word of why there is none."""
        is_settled = self._settled or not self.state.settings.plan.needs_planner
        return bool(is_settled) or isinstance(self.trial, Problem)

    @property
    def outcome(self) -> Outcome | None:
        """That of the dry run, once it is over."""
        return None if isinstance(self.trial, Progress | Problem) else self.trial

    def set(self, state: State, source: Source | None = None) -> None:
        """The one way that anything changes. On a Problem, nothing has."""
        source, before = source or self.source, self.state
        if source is not self.source or (state.settings.source, state.level) != (
            before.settings.source,
            before.level,
        ):
            survey = Survey(Document(source, state.settings.source), state.level)
            self.stop_pursuit()
            self.survey.stop()
            self.survey = survey
        if source is not self.source or state.settings != before.settings:
            self._drop_trial()
        if source is not self.source or _for_the_planner(state.settings) != _for_the_planner(before.settings):
            self._settled = None
        if source is not self.source:
            self.file_change = self._sampled = None
            self.is_following = False
            self.is_arriving &= source.name == self.source.name
            self._suggestions.drop()
            self.written = ()
        self.source, self.state = source, state.moved(state.cursor, source.size)

    def _drop_trial(self) -> None:
        self._preview = self.trial = None
        _cancel(self._trial_job)
        self._trial_job = None
        self.stop_audit()

    def grow(self, survey: Survey) -> None:
        """Take on the same file with another end. Places, and so decisions, still hold."""
        self.stop_pursuit()
        self.survey.stop()
        self._drop_trial()
        self.survey, self.source, self.file_change = survey, survey.document.source, None
        self._has_outgrown_settled = True
        if self._sampled:
            self._sampled = self._sampled._replace(document=self.document)
        self.state = self.state.moved(self.state.cursor, self.source.size)

    def rest(self) -> None:
        """End all work. It starts again when the file is next shown."""
        self.stop_pursuit()
        self._drop_trial()
        self._suggestions.pause()
        self.is_following = False
        if not self.survey.is_at_rest:
            self.scan_again()

    def reload(self, source: Source, *, is_another: bool = False) -> bool:
        """Offsets mean nothing in a file that has changed. Returns whether that has cost any decision."""
        state, plan = self.state._replace(anchor=None), self.state.settings.plan
        if is_another or self.source.change():
            steps = [
                settings.with_plan(
                    settings.plan.without(
                        [one for one in settings.plan.decisions if isinstance(one, AtPlace)]
                    )
                )
                for settings in (*state.history, state.settings)
            ]
            state = state._replace(settings=steps.pop(), history=tuple(steps))
        self.set(state, source)
        return state.settings.plan != plan

    def scan_again(self) -> None:
        self.survey.stop()
        self.survey = Survey(self.document, self.state.level)

    def update(self, **changes: Unpack[StateChanges]) -> None:
        self.set(self.state._replace(**changes))

    def change(self, settings: Settings) -> None:
        self.set(self.state.changed(settings))

    def take(self, remedies: tuple[Remedy, ...]) -> None:
        verdict = self.survey.verdict
        if verdict and verdict.is_from_sample and remedies == verdict.plan:
            self._sampled = SampledPlan(self.document, remedies)
        settings = self.state.settings
        is_plan = verdict and remedies == verdict.plan
        self.change(self.with_plan_of(settings, remedies) if is_plan else settings.with_remedies(remedies))

    def with_plan_of(self, settings: Settings, remedies: tuple[Remedy, ...]) -> Settings:
        """As with `mend`, a charset label follows the output."""
        mended = settings.with_plan(settings.plan._replace(fallback=None, histories=())).with_remedies(
            remedies
        )
        if mended.plan.declaration or not formats_of(Document(self.source, mended.source)):
            return mended
        return mended.with_plan(mended.plan._replace(declaration=Declaration.UPDATE))

    def second_look(self) -> Outcome | None:
        """For a job: the refusal, if a plan that was made from a sample does not hold for the whole file."""
        is_passed = isinstance(self.trial, Outcome) and not self.trial.objection
        objection = (
            self._sampled.objection_to(self.state.settings) if self._sampled and not is_passed else None
        )
        return Outcome(objection=objection) if objection else None

    def say(self, text: str, style: StyleName = "") -> None:
        self.notice = text, style

    def start_job[Message](self, work: Work[Message], receive: Emit[Message]) -> Job:
        """A Problem that ends it becomes a notice."""

        def deliver(message: Message | Problem) -> None:
            if isinstance(message, Problem):
                raise message
            receive(message)

        return self.start_fallible_job(work, deliver)

    def start_fallible_job[Message](
        self,
        work: Work[Message],
        receive: Emit[Message | Problem],
        ended: Callable[[], None] = lambda: None,
        *,
        writes: str | None = None,
    ) -> Job:
        """A Problem that ends it is its last message."""

        def deliver(message: Message | Problem) -> None:
            self.guarded(lambda: receive(message))

        return Job(work, deliver, partial(self.guarded, ended), writes)

    def start_errand(self, steps: Iterator[bool]) -> Errand:
        errand = Errand(steps, self.guarded)
        errand.advance()
        return errand

    def stop_pursuit(self) -> bool:
        was_running = bool(self.pursuit and self.pursuit.is_running)
        _cancel(self.pursuit)
        self.pursuit = None
        return was_running

    def start_background_work(self, wants_trial: bool) -> None:
        """Called after a frame is drawn, so that none of this delays one."""
        self.survey.start(self.start_fallible_job)
        if wants_trial and self._has_outgrown_settled:
            # What is written is planned for all of the file, as its command would do.
            self._has_outgrown_settled, self._settled = False, None
            self._drop_trial()
        is_worthwhile = self.is_converting and not (self.is_following and self.knows_the_plan)
        if (wants_trial or is_worthwhile) and not self._trial_job:
            self._trial_job = self.start_fallible_job(self._try_plan, self._take_trial)

    @property
    def is_converting(self) -> bool:
        return self.state.preview or self.state.settings.plan != Plan()

    def _take_trial(self, message: Settled | Progress | Outcome | Problem) -> None:
        if isinstance(message, Settled):
            self._settled = message
        else:
            self.trial = message

    @property
    def preview(self) -> PreviewPages | None:
        """None until the planner has answered."""
        plan = self.state.settings.plan
        if not self._preview and (self._settled or not plan.needs_planner):
            repair = self._settled.repair if self._settled else None
            self._preview = PreviewPages(converter_with(self.document, plan, repair, nearsighted=True))
        return self._preview

    @property
    def converter(self) -> Converter | None:
        """The preview's."""
        return self.preview.converter if self.preview else None

    def changes_here(self) -> list[Change]:
        """Nothing where there is no preview, which then says why."""
        with suppress(Problem):
            if self.is_converting and self.preview:
                return [found.change for found in self.preview.changes_at(self.state.cursor)]
        return []

    @property
    def unwritten_count(self) -> int:
        return sum(one not in self.written for one in self.state.settings.plan.decisions)

    def is_left_alone(self, offset: int) -> bool:
        return Leave(offset) in self.state.settings.plan.decisions

    def converter_for_job(
        self, plan: Plan, progress: Callable[[int], None], *, counts_remaining: bool = False
    ) -> Converter:
        """For a plan that differs from the present one in nothing that the planner looks at."""
        return converter_with(self.document, plan, self._repair(progress), counts_remaining=counts_remaining)

    def _repair(self, progress: Callable[[int], None]) -> Repair | None:
        self._settled = self._settled or Settled(
            repair_for(self.document, self.state.settings.plan, progress)
        )
        return self._settled.repair

    def _try_plan(self, emit: Emit[Settled | Progress | Outcome]) -> None:
        emit(Settled(self._repair(self.progress_to(emit))))
        converter = self.converter_for_job(
            self.state.settings.plan, self.progress_to(emit), counts_remaining=True
        )
        outcome = self.second_look() or completed(run(converter, progress=self.progress_to(emit)), converter)
        outcome.idle_decisions = converter.idle_decisions() + [
            one
            for one in converter.plan.decisions
            if isinstance(one, Substitute) and read_back(one.character, converter.target) == one.character
        ]
        emit(outcome)

    def progress_to(self, emit: Emit[Progress]) -> Callable[[int], None]:
        """Emits each new hundredth, and no more."""
        report = lru_cache(1)(lambda percent: emit(Progress(percent / 100)))
        return lambda done: report(done * 100 // max(self.source.size, 1))

    def suggestions(self) -> Suggestions | None:
        def work(emit: Emit[Suggestions]) -> None:
            emit(suggest(self.source))

        return self._suggestions.ask(self.source, work)

    @property
    def has_suggestions(self) -> bool:
        return bool(self.suggestions() or self._suggestions.problem)

    def audit(self) -> Census[InContext] | None:
        """As far as it has come."""

        def work(emit: Emit[Census[InContext]]) -> None:
            emit_now_and_then(
                audit(self.converter_for_job(self.state.settings.plan, lambda done: None)), emit
            )

        census = self._audit.ask((self.source, self.state.settings), work) if self.preview else None
        if problem := self._audit.problem or (self.trial if isinstance(self.trial, Problem) else None):
            raise problem
        return census

    def stop_audit(self) -> None:
        self._audit.pause()


def _for_the_planner(settings: Settings) -> object:
    """Its answer holds for as long as these stay the same."""
    return settings.source, settings.plan.histories, settings.plan.fallback, settings.plan.fixes


def _cancel(job: Job | Errand | None) -> None:
    if job:
        job.cancel()
