"""The open file and the state, with everything that follows from the two."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Unpack

from mojiscope.diagnose.verdict import advise
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.rules.catalogue import LOSSLESS_FIXES
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Remedy, Setting
from mojiscope.tui.model.cells import Cell, PreviewPages
from mojiscope.tui.model.jobs import Emit, Errand, Job, Message, Progress, Work
from mojiscope.tui.model.state import Settings, State, StateChanges
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.styles import StyleName

if TYPE_CHECKING:
    from mojiscope.convert.converter import Converter
    from mojiscope.convert.run import Outcome
    from mojiscope.diagnose.suggest.readings import Suggestions

# Runs something, turns a Problem into a notice, and has the screen drawn again.
Guard = Callable[[Callable[[], None]], None]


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
        self._preview: PreviewPages | None = None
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
            self._preview, self.trial = None, None
            _cancel(self._trial_job)
            self._trial_job = None
        if source is not self.source:
            self.suggestions, self.file_change = None, None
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

    def _take_trial(self, message: "Progress | Outcome | Problem") -> None:
        self.trial = message

    def converter(self, facts: Facts | None = None) -> "Converter":
        from mojiscope.convert.converter import Converter

        return Converter(facts or Facts(self.document), self.state.settings.plan)

    @property
    def preview(self) -> PreviewPages:
        self._preview = self._preview or PreviewPages(self.converter(self.survey.examiner.facts))
        return self._preview

    def _try_plan(self, emit: "Emit[Progress | Outcome]") -> None:
        from mojiscope.convert.run import run
        from mojiscope.convert.summary import completed

        converter = self.converter()
        emit(completed(run(converter, progress=self.progress_to(emit)), converter))

    def progress_to(self, emit: Emit[Progress]) -> Callable[[int], None]:
        """Emits each new hundredth, and no more."""
        report = lru_cache(1)(lambda percent: emit(Progress(percent / 100)))
        return lambda done: report(done * 100 // max(self.source.size, 1))

    def ask_for_suggestions(self) -> None:
        def work(emit: "Emit[Suggestions]") -> None:
            from mojiscope.diagnose.suggest.readings import suggest

            emit(suggest(self.source))

        def receive(suggestions: "Suggestions") -> None:
            self.suggestions = suggestions

        if not (self.suggestions or (self._suggest_job and self._suggest_job.is_running)):
            self._suggest_job = self.start_job(work, receive)

    def file_advice(self) -> Advice | None:
        """The verdict; once that is acted on, the next damage that can be mended without loss."""
        verdict, settings = self.survey.verdict, self.state.settings
        if not verdict or not (verdict.advice.remedy and settings.has(verdict.advice.remedy)):
            return verdict.advice if verdict else None
        if (remedy := verdict.remedy_for_faults) and not settings.has(remedy):
            return Advice("The file also holds stray bytes.", remedy)
        for code in LOSSLESS_FIXES:
            if self.survey.index.counts[code] and code not in settings.plan.fixes:
                return Advice(f"The file also holds {code}.", Remedy(Setting.FIX, code))
        return verdict.advice

    def cursor_advice(self) -> Advice | None:
        cell = self.cell
        return (
            advise(cell.finding, self.survey.examiner, self.survey.verdict) if cell and cell.finding else None
        )

    def next_remedy(self) -> Remedy | None:
        """What `m` would do."""
        remedies = (advice.remedy for advice in (self.cursor_advice(), self.file_advice()) if advice)
        return next((remedy for remedy in remedies if remedy and not self.state.settings.has(remedy)), None)


def _cancel(job: Job | Errand | None) -> None:
    if job:
        job.cancel()
