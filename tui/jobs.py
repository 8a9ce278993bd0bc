"""Long work, kept off the screen's process so that no key ever waits for it."""

import asyncio
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any, NoReturn

from mojiscope.core.errors import Problem, describe_bug

Emit = Callable[[Any], None]
Work = Callable[[Emit], None]

_STOPPING = {signal.SIGTERM, signal.SIGHUP, signal.SIGINT}
_SLICE, _RETRY = 0.012, 0.03
_live: "set[Job]" = set()


class Job:
    """Runs `work` in a forked process. What it emits, or the Problem that it raises, goes to `receive`."""

    def __init__(self, work: Work, receive: Emit, ended: Callable[[], None] = lambda: None) -> None:
        self._work, self._receive, self._ended = work, receive, ended
        self._loop = asyncio.get_running_loop()
        self._buffer, self._cancelled, self._pid = b"", False, 0
        self._pipe, write_end = os.pipe()
        if hasattr(os, "fork"):
            # Until the child has its own handlers, a signal would run the screen's.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
            try:
                self._pid = os.fork() or self._be_child(write_end)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            os.close(write_end)
        else:
            threading.Thread(target=self._serve, args=(write_end,)).start()
        _live.add(self)
        self._loop.add_reader(self._pipe, self._read)

    @property
    def is_running(self) -> bool:
        return self in _live and not self._cancelled

    def cancel(self) -> None:
        """No more messages arrive. `ended` is still called, once the work has cleaned up after itself."""
        if self.is_running and self._pid:
            os.kill(self._pid, signal.SIGTERM)
        self._cancelled = True

    def _be_child(self, write_end: int) -> NoReturn:
        def unwind(number: int, frame: object) -> None:
            signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
            raise SystemExit

        try:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGWINCH, signal.SIG_DFL)
            for number in _STOPPING:
                signal.signal(number, unwind)
            for job in (*_live, self):
                os.close(job._pipe)
            os.nice(10)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
            self._serve(write_end)
        finally:
            os._exit(0)

    def _serve(self, write_end: int) -> None:
        def emit(message: Any) -> None:
            if self._cancelled:
                raise SystemExit
            pipe.write(pickle.dumps(message))
            pipe.flush()

        with suppress(SystemExit), open(write_end, "wb") as pipe:
            try:
                self._work(emit)
            except Problem as problem:
                emit(problem)
            except Exception as error:
                emit(Problem(describe_bug(error)))

    def _read(self) -> None:
        chunk = os.read(self._pipe, 1 << 16)
        if not chunk:
            self._finish()
            self._ended()
            return
        stream = BytesIO(self._buffer + chunk)
        while not self._cancelled:
            whole = stream.tell()
            try:
                message = pickle.load(stream)
            except (EOFError, pickle.UnpicklingError):
                self._buffer = stream.getvalue()[whole:]
                return
            self._receive(message)

    def _finish(self) -> None:
        _live.discard(self)
        if not self._loop.is_closed():
            self._loop.remove_reader(self._pipe)
        os.close(self._pipe)
        if self._pid:
            os.waitpid(self._pid, 0)


def are_idle() -> bool:
    return not _live


def stop_all() -> None:
    """Returns once no worker and no temporary file is left."""
    for job in list(_live):
        job.cancel()
    for job in list(_live):
        while os.read(job._pipe, 1 << 16):
            pass
        job._finish()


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
