"""The write, in a job of its own."""

import os
from collections.abc import Callable

from mojiscope.conversion import output
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.summary import completed
from mojiscope.errors import Problem
from mojiscope.tui.model.jobs import Emit, Progress
from mojiscope.tui.model.session import Session
from mojiscope.unicode.safe_text import size_in_words


def _identity(path: str) -> int | None:
    return os.stat(path).st_ino if os.path.exists(path) else None


class Writing:
    def __init__(
        self,
        session: Session,
        plan: Plan,
        path: str,
        ended: Callable[[Outcome | Problem | None], None],
        *,
        replace: bool,
    ) -> None:
        """`ended` gets what stopped the write, or None once a notice has told how it went.

        Raises `output.Exists` if there is a file at the path that is not to be replaced.
        """
        if not path or "\0" in path:
            raise Problem("type a name for the new file")
        if output.check_destination(path, session.source, replace=replace) and not os.path.isfile(path):
            raise Problem(f"{path} is not a regular file; choose another name")
        if change := session.source.change():
            step = (
                "F to follow it; then its whole lines can be written" if change == "grew" else "R to reload"
            )
            raise Problem(f"the source {change} since it was opened; press Esc, then {step}")
        self._session, self._plan, self._path, self._replace, self._ended = (
            session,
            plan,
            path,
            replace,
            ended,
        )
        self.fraction, self._before, self._has_answered = 0.0, _identity(path), False
        self._job = session.start_fallible_job(self._work, self._receive, self._job_gone, writes=path)

    def cancel(self) -> None:
        self._job.cancel()

    def _work(self, emit: Emit[Progress | Outcome]) -> None:
        session, progress = self._session, self._session.progress_to(emit)
        if not self._plan.insist and (refusal := session.dry_run.second_look()):
            emit(refusal)
            return
        converter = session.dry_run.converter_for_job(self._plan, progress)
        outcome = output.write_file(converter, self._path, replace=self._replace, progress=progress)
        emit(completed(outcome, converter) if outcome.is_refused else outcome)

    def _receive(self, message: Progress | Outcome | Problem) -> None:
        if isinstance(message, Progress):
            self.fraction = message.fraction
            return
        self._has_answered = True
        if isinstance(message, Problem) or message.is_refused:
            self._ended(message)
            return
        self._session.written = self._session.state.settings.plan.decisions
        size = size_in_words(message.output_bytes)
        self._session.say(f"Wrote {self._path}: {size}. The source is unchanged.", "good")
        self._ended(None)

    def _job_gone(self) -> None:
        """A writer that is gone without a last word was cancelled, perhaps a moment too late."""
        if not self._has_answered:
            is_too_late = _identity(self._path) != self._before
            too_late = f"Wrote {self._path} before it could be cancelled."
            self._session.say(too_late if is_too_late else "Cancelled; nothing was written.")
            self._ended(None)
