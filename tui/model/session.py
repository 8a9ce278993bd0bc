"""The open file and the state, and the start and end of the work that follows from the two."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Unpack

from mojiscope.conversion.decisions import AtPlace, Decision, Leave
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Declaration
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.rules.model import Remedy
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.model.dry_run import DryRun
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit, Errand, Job, Progress, Work
from mojiscope.tui.model.state import State, StateChanges
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.styles import StyleName
lazy from mojiscope.diagnose.candidates import Suggestions, suggest
lazy from mojiscope.document.labels.formats import formats_of
lazy from mojiscope.document.packed import packing_of

# Runs something, turns a Problem into a notice, and has the screen drawn again.
Guard = Callable[[Callable[[], None]], None]
_SMALL = 32 << 20


class Session:
    def __init__(self, source: Source, state: State, guarded: Guard) -> None:
        self.source, self.state, self.guarded = source, state, guarded
        self.survey = Survey(Document(source, state.settings.source), state.level)
        self.notice: tuple[str, StyleName] | None = None
        self.file_change: str | None = None
        self.is_arriving = self.is_following = False
        self.written: tuple[Decision, ...] = ()  # the decisions that the last copy had
        self._suggestions: Inquiry[Suggestions] = Inquiry(self.start_fallible_job)
        self.dry_run = DryRun(self)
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
        if source is self.source:
            self.dry_run.take_settings(before.settings, state.settings)
        else:
            self.dry_run.take_another_source()
            self.file_change = None
            self.is_following = False
            self.is_arriving &= source.name == self.source.name
            self._suggestions.drop()
            self.written = ()
        self.source, self.state = source, state.moved(state.cursor, source.size)

    def grow(self, survey: Survey) -> None:
        """Take on the same file with another end. Places, and so decisions, still hold."""
        self.stop_pursuit()
        self.survey.stop()
        self.dry_run.take_grown(survey.document)
        self.survey, self.source, self.file_change = survey, survey.document.source, None
        self.state = self.state.moved(self.state.cursor, self.source.size)

    def rest(self) -> None:
        """End all work. It starts again when the file is next shown."""
        self.stop_pursuit()
        self.dry_run.drop_trial()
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
            self.dry_run.take_sampled_plan(remedies)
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
        if self.pursuit:
            self.pursuit.cancel()
        self.pursuit = None
        return was_running

    def start_background_work(self, wants_trial: bool) -> None:
        """Called after a frame is drawn, so that none of this delays one."""
        self.survey.start(self.start_fallible_job)
        self.dry_run.start(wants_trial)

    @property
    def is_converting(self) -> bool:
        return self.state.preview or self.state.settings.plan != Plan()

    @property
    def unwritten_count(self) -> int:
        return sum(one not in self.written for one in self.state.settings.plan.decisions)

    def is_left_alone(self, offset: int) -> bool:
        return Leave(offset) in self.state.settings.plan.decisions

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
