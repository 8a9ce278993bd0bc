"""The ticked files of a folder, tried out and then written to another."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from mojiscope.api import jobs
from mojiscope.api.tree_files import MENDED, Result, Where, in_words, mend_file, result_of, sample_of
from mojiscope.conversion.settings import Settings
from mojiscope.errors import Problem
from mojiscope.tree.mirror import require_distinct
from mojiscope.tree.sharing import each_file
from mojiscope.tree.walk import Found
from mojiscope.tui.model.folder import Entry, Folder, in_batches
from mojiscope.tui.model.jobs import Emit, Job
from mojiscope.tui.model.session import Session
from mojiscope.unicode.characters import plural


class Fate(NamedTuple):
    result: Result
    words: str
    sample: str = ""


class Batch:
    """Without a `destination`, a dry run."""

    def __init__(self, folder: Folder, entries: Sequence[Entry], destination: str | None) -> None:
        self._folder, self._entries, self.destination = folder, entries, destination
        self._sessions = {entry.found: entry.session for entry in entries if entry.session}
        self.fates: dict[Entry, Fate] = {}
        self.problem: Problem | None = None
        self.job = Job(
            self._work,
            lambda message: folder.guarded(partial(self._receive, message)),
            partial(folder.guarded, lambda: None),
        )

    def _work(self, emit: Emit[list[tuple[int, Fate]]]) -> None:
        files = [entry.found for entry in self._entries]
        if self.destination:
            require_distinct(
                files, self.destination, [entry.found for entry in self._folder.entries], unpacks=True
            )
        with closing(each_file(self._fate_of, files)) as fates:
            for batch in in_batches(fates):
                emit(batch)

    def _fate_of(self, found: Found) -> Fate:
        request = self._folder.request
        try:
            if session := self._sessions.get(found):
                return self._carry_out(found, _as_decided(session))
            with closing(request.open(found)) as source:
                settings = Settings(request.choose(source), request.plan)
                return self._carry_out(found, jobs.job_for(source, settings, mends=True))
        except Problem as problem:
            return Fate("stopped", f"{str(problem).removesuffix(', or replace it with --force')}.")

    def _carry_out(self, found: Found, job: jobs.Job) -> Fate:
        outcome = mend_file(found, job, Where(self.destination))
        result, words = result_of(job, outcome), in_words(job, outcome)
        if found in self._sessions and not outcome.is_refused:
            words = f"As you set it: {words}"
        elif result == MENDED and outcome.loss_count:
            words += f" {plural(outcome.loss_count, 'loss')}."
        return Fate(result, words, sample_of(job) if result == MENDED else "")

    def _receive(self, message: list[tuple[int, Fate]] | Problem) -> None:
        if isinstance(message, Problem):
            self.problem = message
            return
        for number, fate in message:
            entry = self._entries[number]
            self.fates[entry] = fate
            if self.destination and fate.result in ("clean", MENDED):
                self._folder.tick([entry], False)
                if entry.session:
                    entry.session.written = entry.session.state.settings.plan.decisions


def _as_decided(session: Session) -> jobs.Job:
    """What `w` would write in the inspector."""
    if change := session.source.change():
        raise Problem(f"it {change} since you inspected it; open it, and press R")
    settings = session.state.settings
    converter = session.dry_run.converter_for_job(settings.plan, lambda done: None)
    return jobs.Job(converter, settings, stop=session.dry_run.second_look())
