"""A question to a background job, asked again only when its subject changes."""

from collections.abc import Callable

from mojiscope.errors import Problem
from mojiscope.tui.model.jobs import Emit, Job, Work

type StartJob[Answer] = Callable[[Work[Answer], Emit[Answer | Problem]], Job]


class Inquiry[Answer]:
    def __init__(self, start_job: StartJob[Answer]) -> None:
        self._start_job = start_job
        self._subject: object = None
        self._job: Job | None = None
        self._answer: Answer | None = None
        self.problem: Problem | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._job and self._job.is_running)

    def ask(self, subject: object, work: Work[Answer]) -> Answer | None:
        """The latest that the job has said about this subject."""
        if not self._job or subject != self._subject:
            self.drop()
            self._subject, self._job = subject, self._start_job(work, self._take)
        return self._answer

    def drop(self) -> None:
        if self._job:
            self._job.cancel()
        self._subject = self._job = self._answer = self.problem = None

    def pause(self) -> None:
        """Only an answer that is whole is kept."""
        if self.is_running or self.problem:
            self.drop()

    def _take(self, message: Answer | Problem) -> None:
        if isinstance(message, Problem):
            self.problem = message
        else:
            self._answer = message
