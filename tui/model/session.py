"""The open file and the state, with everything that follows from the two."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple, Unpack

from mojiscope.convert.settings import Settings
from mojiscope.diagnose.advice import advise
from mojiscope.diagnose.second_look import SampledPlan
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.rules.catalogue import FIXABLE
from mojiscope.rules.model import Advice, Remedy, Setting
from mojiscope.tui.model.cells import Cell, PreviewPages
from mojiscope.tui.model.jobs import Emit, Errand, Job, Message, Progress, Work
from mojiscope.tui.model.state import State, StateChanges
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.styles import StyleName

if TYPE_CHECKING:
    from mojiscope.convert.run import Outcome
    from mojiscope.diagnose.candidates import Suggestions
    from mojiscope.history.repair import Repair

# Runs something, turns a Problem into a notice, and has the screen drawn again.
Guard = Callable[[Callable[[], None]], None]


class Settled(NamedTuple):
    """What the planner has worked out for the plan."""

    repair: "Repair | None"


class Session:
    def __init__(self, source: Source, state: State, guarded: Guard) -> None:
        self.source, self.state, self.guarded = source, state, guarded
        self.survey = Survey(Document(source, state.settings.source), state.level)
        self.notice: tuple[str, StyleName] | None = None
        self.file_change: str | None = None
        self.is_arriving = False
        self.suggestions: Suggestions | None = None
        # The dry run of the plan: its progress, then its outcome.
        self.trial: Progress | Outcome | Problem | None = None
        self._sampled: SampledPlan | None = None
        self._preview: PreviewPages | None = None
        self._settled: Settled | None = None
        self._trial_job: Job | None = None
        self._suggest_job: Job | None = None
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
            self._preview, self.trial, self._settled = None, None, None
            _cancel(self._trial_job)
            self._trial_job = None
        if source is not self.source:
            self.suggestions, self.file_change, self._sampled = None, None, None
            self.is_arriving &= source.name == self.source.name
            _cancel(self._suggest_job)
            self._suggest_job = None
        self.source, self.state = source, state.moved(state.cursor, source.size)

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
        self.change(self.state.settings.with_remedies(remedies))

    def second_look(self) -> "Outcome | None":
        """For a job: the refusal, if a plan that was made from a sample does not hold for the whole file."""
        from mojiscope.convert.run import Outcome

        is_passed = isinstance(self.trial, Outcome) and not self.trial.objection
        objection = (
            self._sampled.objection_to(self.state.settings) if self._sampled and not is_passed else None
        )
        return Outcome(objection=objection) if objection else None

    def say(self, text: str, style: StyleName = "") -> None:
        self.notice = text, style

    def start_job(self, work: Work[Message], receive: Emit[Message]) -> Job:
        """A Problem that ends it becomes a notice."""

        def deliver(message: Message | Problem) -> None:
            if isinstance(message, Problem):
                raise message
            receive(message)

        return self.start_fallible_job(work, deliver)

    def start_fallible_job(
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
        if wants_trial and not self._trial_job:
            self._trial_job = self.start_fallible_job(self._try_plan, self._take_trial)

    def _take_trial(self, message: "Settled | Progress | Outcome | Problem") -> None:
        if isinstance(message, Settled):
            self._settled = message
        else:
            self.trial = message

    @property
    def preview(self) -> PreviewPages | None:
        """None until the planner has answered."""
        from mojiscope.diagnose.preparation import converter_with

        plan = self.state.settings.plan
        if not self._preview and (self._settled or not plan.needs_planner):
            repair = self._settled.repair if self._settled else None
            self._preview = PreviewPages(converter_with(self.document, plan, repair, nearsighted=True))
        return self._preview

    def _try_plan(self, emit: "Emit[Settled | Progress | Outcome]") -> None:
        from mojiscope.convert.run import run
        from mojiscope.convert.summary import completed
        from mojiscope.diagnose.preparation import converter_with, repair_for

        plan = self.state.settings.plan
        emit(Settled(repair := repair_for(self.document, plan, self.progress_to(emit))))
        converter = converter_with(self.document, plan, repair, counts_remaining=True)
        emit(self.second_look() or completed(run(converter, progress=self.progress_to(emit)), converter))

    def progress_to(self, emit: Emit[Progress]) -> Callable[[int], None]:
        """Emits each new hundredth, and no more."""
        report = lru_cache(1)(lambda percent: emit(Progress(percent / 100)))
        return lambda done: report(done * 100 // max(self.source.size, 1))

    def ask_for_suggestions(self) -> None:
        def work(emit: "Emit[Suggestions]") -> None:
            from mojiscope.diagnose.candidates import suggest

            emit(suggest(self.source))

        def receive(suggestions: "Suggestions") -> None:
            self.suggestions = suggestions

        if not (self.suggestions or (self._suggest_job and self._suggest_job.is_running)):
            self._suggest_job = self.start_job(work, receive)

    def cursor_advice(self) -> Advice | None:
        cell, survey = self.cell, self.survey
        return advise(cell.finding, survey.examiner.facts, survey.verdict) if cell and cell.finding else None

    @property
    def has_taken_plan(self) -> bool:
        """Whether the verdict's plan is in force, or a reading of the user's choice in place of an unsure one."""
        verdict, settings = self.survey.verdict, self.state.settings
        if verdict and verdict.doubt:
            return bool(settings.plan.histories or settings.plan.fallback) or not verdict.alternatives
        return not verdict or all(map(settings.has, verdict.plan))

    def takes(self, remedy: Remedy) -> bool:
        """Whether `m` would see to it."""
        return self.state.settings.with_remedies(self.next_remedies()).has(remedy)

    def next_remedies(self) -> tuple[Remedy, ...]:
        """What `m` would do: the whole plan, and after that what remains."""
        verdict, advice = self.survey.verdict, self.cursor_advice()
        if verdict and not self.has_taken_plan:
            return verdict.plan
        remaining = [advice.remedy if advice else None, verdict.further if verdict else None]
        codes = (code for code in FIXABLE if self.survey.index.counts[code])
        remaining += (Remedy(Setting.FIX, code) for code in codes if not (verdict and verdict.doubt))
        return tuple(remedy for remedy in remaining if remedy and not self.state.settings.has(remedy))[:1]


def _cancel(job: Job | Errand | None) -> None:
    if job:
        job.cancel()
