"""Forked processes that take tasks in rotation, or as each is free. `parallel` decides when they are worth it."""

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from select import select
from typing import Any, BinaryIO, NamedTuple

from mojiscope.errors import Problem
from mojiscope.system.children import fork, send
from mojiscope.system.descriptors import Descriptor, widen
from mojiscope.system.processes import ENDING_SIGNALS, reap, signal_child, signals_held

# Their tickets fit the smallest pipe.
MOST_UNEVEN, _TICKET_SIZE = 2048, 2
# So many bytes of results let a worker go on while the parent waits for another.
_REPORTS_HELD = 1 << 20


class _Pipe(NamedTuple):
    read_end: int
    write_end: int


def _received(report: BinaryIO) -> Any:
    try:
        message = pickle.load(report)
    except EOFError, pickle.UnpicklingError:
        raise Problem("a worker process was killed; check the machine's memory and try again") from None
    if isinstance(message, Exception):
        raise message
    return message


class Workers[Task, Result]:
    """With `shared`, each writes its output there when its turn comes. Without, it sends the output back.

    Tasks that `are_uneven` go to whichever is free, if there are no more than MOST_UNEVEN.
    """

    def __init__(
        self,
        work: Callable[[Task], tuple[Result, bytes]],
        tasks: Sequence[Task],
        shared: Descriptor | None,
        *,
        are_uneven: bool = False,
    ) -> None:
        self._work, self._tasks, self._shared = work, tasks, shared
        self._takes_tickets = are_uneven and len(tasks) <= MOST_UNEVEN
        self._children: list[int] = []
        self._open: set[int] = set()

    def start(self, count: int) -> bool:
        """False, with nothing written, if the system has no processes or pipes to spare."""
        try:
            with signals_held():
                self._reports = [self._pipe() for _ in range(count)]
                for pipe in self._reports:
                    widen(pipe.write_end, _REPORTS_HELD)
                self._turns = [self._pipe() for _ in range(count)]
                self._tickets = self._filled_with_tickets()
                for number in range(count):
                    self._children.append(fork(partial(self._be_worker, number)))
        except OSError:
            self.close()
            return False
        # Holding the read ends of the turns keeps a failed worker from breaking its neighbour's pipe.
        self._close_all_but({pipe.read_end for pipe in self._reports + self._turns})
        return True

    def has_result(self, seconds: float) -> bool:
        """Whether the first worker has answered, or died, within this time."""
        return bool(select([self._reports[0].read_end], [], [], seconds)[0])

    def results(self) -> Iterator[tuple[Result, bytes]]:
        reports = [open(pipe.read_end, "rb", closefd=False) for pipe in self._reports]  # noqa: SIM115
        if not self._takes_tickets:
            yield from (_received(reports[index % len(reports)]) for index in range(len(self._tasks)))
            return
        # A worker names each task as it takes it, and the number of tasks when it ends.
        taken = list(map(_received, reports))
        for index in range(len(self._tasks)):
            worker = taken.index(index)
            yield _received(reports[worker])
            taken[worker] = _received(reports[worker])

    def close(self, ending: int = signal.SIGKILL) -> None:
        with signals_held():
            while self._children:
                signal_child(child := self._children.pop(), ending)
                reap(child)
            self._close_all_but(set())

    def _pipe(self) -> _Pipe:
        pipe = _Pipe(*os.pipe())
        self._open.update(pipe)
        return pipe

    def _filled_with_tickets(self) -> int:
        """A pipe to read the number of the next task from."""
        pipe = self._pipe()
        numbers = range(len(self._tasks) if self._takes_tickets else 0)
        os.write(pipe.write_end, b"".join(number.to_bytes(_TICKET_SIZE) for number in numbers))
        self._close_all_but(self._open - {pipe.write_end})
        return pipe.read_end

    def _share_of(self, number: int) -> Iterable[int]:
        if self._takes_tickets:
            return map(int.from_bytes, iter(partial(os.read, self._tickets, _TICKET_SIZE), b""))
        return range(number, len(self._tasks), len(self._turns))

    def _close_all_but(self, kept: set[int]) -> None:
        for descriptor in self._open - kept:
            self._open.remove(descriptor)
            os.close(descriptor)

    def _be_worker(self, number: int) -> None:
        # The terminal's keys reach the whole group; the parent answers them, and ends its workers.
        for key in (signal.SIGINT, signal.SIGQUIT):
            signal.signal(key, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
        self._serve(number)

    def _serve(self, number: int) -> None:
        count = len(self._turns)
        my_turn, next_turn = self._turns[number].read_end, self._turns[(number + 1) % count].write_end
        self._close_all_but({self._reports[number].write_end, my_turn, next_turn, self._tickets})
        if number == count - 1:
            # All are here now. Left to the parent, this would never come if it were killed first.
            os.write(next_turn, b".")
        with open(self._reports[number].write_end, "wb") as report:
            try:
                for index in self._share_of(number):
                    if self._takes_tickets:
                        send(report, index)
                    result, output = self._work(self._tasks[index])
                    if self._shared:
                        if not os.read(my_turn, 1):
                            break  # the worker before this one has failed, and says why
                        self._shared(output)
                        output = b""
                        with suppress(BrokenPipeError):  # the parent has gone
                            os.write(next_turn, b".")
                    send(report, (result, output))
                if self._takes_tickets:
                    send(report, len(self._tasks))
            except Exception as error:
                send(report, error)
