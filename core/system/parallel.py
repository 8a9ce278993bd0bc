"""Work shared among forked processes, with results in order. Where none can be forked, one process does it all."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from signal import SIGKILL, SIGTERM
lazy from mmap import mmap

from mojiscope.system.descriptors import Descriptor
lazy from mojiscope.system.workers import Workers

_MOST_WORKERS = 8
_COUNTER_SIZE, _GLANCE = 8, 0.1  # bytes, and seconds
Write = Callable[[bytes], None]


_may_fork = ContextVar("may_fork", default=True)


@contextmanager
def forking(is_allowed: bool) -> Iterator[None]:
    """Within this, and in this thread, work stays in the one process unless that is allowed."""
    before = _may_fork.set(is_allowed)
    try:
        yield
    finally:
        _may_fork.reset(before)


def core_count() -> int:
    if not (hasattr(os, "fork") and _may_fork.get()):
        return 1
    return min(os.process_cpu_count() or 1, _MOST_WORKERS)


@cache
def keep_freed_blocks() -> None:
    """Once it has freed a block this large, glibc keeps smaller ones for reuse. A second one would take real memory."""
    bytes(16 << 20)


def ordered_map[Task, Result](
    work: Callable[[Task], Result], tasks: Sequence[Task], *, worthwhile: int = 2, is_on_files: bool = False
) -> Generator[Result]:
    """`map`, on all cores when there are at least `worthwhile` tasks.

    Work that `is_on_files` of its own takes any time, and cleans up after itself: it is told to end, and not killed.
    """
    return ordered_writes(
        lambda task: (work(task), b""), tasks, None, worthwhile=worthwhile, is_on_files=is_on_files
    )


def apart[Result](
    work: Callable[[Callable[[int], None]], Result],
    progress: Callable[[int], None],
    meanwhile: Callable[[], object],
) -> Result:
    """In a process of its own, so that all the memory which it takes is given back. `work` is given `progress`."""
    with mmap(-1, _COUNTER_SIZE) as done:

        def note(count: int) -> None:
            done[:] = count.to_bytes(_COUNTER_SIZE)

        workers = Workers(lambda _: (work(note), b""), [None], None)
        if core_count() == 1 or not workers.start(1):
            return work(progress)
        try:
            meanwhile()
            while not workers.has_result(_GLANCE):
                progress(int.from_bytes(done[:]))
            return next(workers.results())[0]
        finally:
            workers.close(SIGTERM)  # it has workers of its own to end


def ordered_writes[Task, Result](
    work: Callable[[Task], tuple[Result, bytes]],
    tasks: Sequence[Task],
    write: Write | None,
    *,
    worthwhile: int = 2,
    is_on_files: bool = False,
) -> Generator[Result]:
    """Like `ordered_map`, for work with output.

    Workers write to a Descriptor themselves; any other sink is called in this process.
    """
    if len(tasks) > 1:
        keep_freed_blocks()

    def without_output(task: Task) -> tuple[Result, bytes]:
        return work(task)[0], b""

    count = min(core_count(), len(tasks)) if len(tasks) >= worthwhile else 1
    with ExitStack() as cleanup:
        results: Iterator[tuple[Result, bytes]] = map(work, tasks)
        if count > 1:
            shared = write if isinstance(write, Descriptor) else None
            workers = Workers(work if write else without_output, tasks, shared, are_uneven=is_on_files)
            cleanup.callback(workers.close, SIGTERM if is_on_files else SIGKILL)
            if workers.start(count):
                results = workers.results()
        for result, output in results:
            if write and output:
                write(output)
            yield result
