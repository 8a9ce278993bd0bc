"""Long work, kept off the screen's process so that no key ever waits for it."""

import asyncio
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from select import select
from typing import Any, NamedTuple

from mojiscope.conversion.draft import remove_drafts
from mojiscope.errors import Problem, describe_bug
from mojiscope.system.children import fork, send
from mojiscope.system.processes import ENDING_SIGNALS, reap, signal_child, signals_held
from mojiscope.tui.model.interruption import Interrupted, interruptible

type Emit[Message] = Callable[[Message], None]
type Work[Message] = Callable[[Emit[Message]], None]

_FIRST_INTERVAL, _LONGEST_INTERVAL = 0.15, 1.5
_SLICE, _RETRY = 0.012, 0.03
# Seconds for cancelled jobs to clean up when the program ends. One that is stopped or stuck is then killed.
_GRACE = 1.0
_live: set[Job] = set()


class Progress(NamedTuple):
    """The message of a job that is still at work."""

    fraction: float


class _LastWord:
    """Tells a job that has finished from one that was killed."""


class Job:
    """Runs `work` in a forked process. What it emits, or the Problem that ends it, goes to `receive`.

    `writes` is the path of a file that it writes, whose draft must not outlive it.
    """

    def __init__[Message](
        self,
        work: Work[Message],
        receive: Emit[Message | Problem],
        ended: Callable[[], None] = lambda: None,
        writes: str | None = None,
    ) -> None:
        # That the two agree is checked above. In between, a message is only something to pickle.
        self._work: Work[Any] = work
        self._receive: Emit[Any] = receive
        self._ended, self._writes = ended, writes
        self._loop = asyncio.get_running_loop()
        self._buffer, self._cancelled, self._has_finished, self._pid = b"", False, False, 0
        # Until the child has its own handlers, a signal would run the screen's.
        with signals_held():
            self._pipe, write_end = os.pipe()
            _live.add(self)
            self._loop.add_reader(self._pipe, self._read)
            try:
                self._pid = fork(lambda: self._be_child(write_end))
            except OSError, AttributeError:  # no process to spare, or no fork on this system
                self._start_unforked(write_end)
            else:
                os.close(write_end)

    @property
    def is_running(self) -> bool:
        return self in _live and not self._cancelled

    def cancel(self) -> None:
        """No more messages arrive. `ended` is still called, once the work has cleaned up after itself."""
        if self.is_running and self._pid:
            signal_child(self._pid, signal.SIGTERM)
        self._cancelled = True

    def _start_unforked(self, write_end: int) -> None:
        """A limit on processes counts threads too. Then the work is done here after all, and keys wait."""

        def serve_here() -> None:
            with suppress(Interrupted), interruptible:
                if self.is_running:
                    self._serve(self._take)
            if self in _live:
                self._end()

        try:
            threading.Thread(target=self._serve_into, args=(write_end,), daemon=True).start()
        except RuntimeError:
            self._loop.remove_reader(self._pipe)
            os.close(write_end)
            self._loop.call_soon(serve_here)

    def _be_child(self, write_end: int) -> None:
        def unwind(number: int, frame: object) -> None:
            signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
            raise SystemExit

        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGWINCH, signal.SIG_DFL)
        for number in ENDING_SIGNALS:
            signal.signal(number, unwind)
        for job in _live:
            os.close(job._pipe)
        os.nice(10)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
        self._serve_into(write_end)

    def _serve_into(self, write_end: int) -> None:
        with suppress(BrokenPipeError), open(write_end, "wb") as pipe:
            self._serve(lambda message: send(pipe, message))

    def _serve(self, send: Emit[object]) -> None:
        def emit(message: object) -> None:
            if self._cancelled:
                raise SystemExit
            send(message)

        with suppress(SystemExit):
            try:
                self._work(emit)
            except Problem as problem:
                emit(problem)
            except Exception as error:
                emit(Problem(describe_bug(error)))
            emit(_LastWord())

    def _read(self) -> None:
        chunk = os.read(self._pipe, 1 << 16)
        if not chunk:
            self._end()
            return
        self._buffer += chunk
        if not chunk.endswith(pickle.STOP):
            return  # the rest of a long message is on its way
        stream = BytesIO(self._buffer)
        while not self._cancelled:
            whole = stream.tell()
            try:
                message = pickle.load(stream)
            except EOFError, pickle.UnpicklingError:
                self._buffer = stream.getvalue()[whole:]
                return
            self._take(message)

    def _take(self, message: object) -> None:
        if isinstance(message, _LastWord):
            self._has_finished = True
        else:
            self._receive(message)

    def _end(self) -> None:
        self._clean_up()
        if not (self._has_finished or self._cancelled):
            self._receive(Problem("a background job was killed; check the machine's memory and try again"))
        self._ended()

    def _clean_up(self) -> None:
        _live.discard(self)
        if not self._loop.is_closed():
            self._loop.remove_reader(self._pipe)
        os.close(self._pipe)
        if self._pid:
            reap(self._pid)
        if self._writes and not self._has_finished:
            remove_drafts(self._pid or os.getpid(), self._writes)

    def _stop_by(self, deadline: float) -> None:
        while select([self._pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
            if not os.read(self._pipe, 1 << 16):
                break
        if self._pid:
            signal_child(self._pid, signal.SIGKILL)
        self._clean_up()


def emit_now_and_then[Message](states: Iterable[Message], emit: Emit[Message]) -> None:
    """The first at once, the last always, and the others ever more seldom: each may be large."""
    interval, due, unsent = _FIRST_INTERVAL, 0.0, list[Message]()
    for state in states:
        unsent = [state]
        if time.monotonic() >= due:
            emit(unsent.pop())
            due, interval = time.monotonic() + interval, min(interval * 1.5, _LONGEST_INTERVAL)
    for state in unsent:
        emit(state)


def are_idle() -> bool:
    return not _live


def stop_all() -> None:
    """Returns once no job and no temporary file is left."""
    deadline = time.monotonic() + _GRACE
    for job in list(_live):
        job.cancel()
    for job in list(_live):
        job._stop_by(deadline)


class Errand:
    """Work in the screen's own process, a few milliseconds at a time. A step yields True to wait for the scan."""

    def __init__(self, steps: Iterator[bool], guarded: Callable[[Callable[[], None]], None]) -> None:
        self._steps, self._guarded = steps, guarded
        self.is_running = True

    def cancel(self) -> None:
        self.is_running = False

    def advance(self) -> None:
        if not self.is_running:
            return
        deadline = time.monotonic() + _SLICE
        self.is_running = False
        for must_wait in self._steps:
            if must_wait or time.monotonic() > deadline:
                self.is_running = True
                asyncio.get_running_loop().call_later(
                    _RETRY if must_wait else 0.002, self._guarded, self.advance
                )
                return
