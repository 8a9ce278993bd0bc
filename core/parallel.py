"""Work shared among forked processes, with results in order. Without fork, one process does it all."""

import os
from collections.abc import Callable, Generator, Sequence
from typing import NoReturn, TypeVar

from mojiscope.core.errors import Problem

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8
Write = Callable[[bytes], None]


def core_count() -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def ordered_map(
    work: Callable[[Task], Result], tasks: Sequence[Task], *, worthwhile: int = 2
) -> Generator[Result, None, None]:
    """`map`, on all cores when there are at least `worthwhile` tasks."""
    return ordered_writes(lambda task: (work(task), b""), tasks, None, worthwhile=worthwhile)


def ordered_writes(
    work: Callable[[Task], tuple[Result, bytes]],
    tasks: Sequence[Task],
    write: Write | None,
    *,
    worthwhile: int = 2,
) -> Generator[Result, None, None]:
    """Like `ordered_map`, for work with output. Each worker writes its own, taking turns."""
    if len(tasks) > 1:
        # Once it has freed a block this large, glibc keeps smaller ones for reuse instead of unmapping each.
        bytes(16 << 20)
    workers = min(core_count(), len(tasks)) if len(tasks) >= worthwhile else 1
    if workers > 1:
        yield from _in_workers(work, tasks, write, workers)
        return
    for task in tasks:
        result, output = work(task)
        if write:
            write(output)
        yield result


def _in_workers(
    work: Callable[[Task], tuple[Result, bytes]], tasks: Sequence[Task], write: Write | None, workers: int
) -> Generator[Result, None, None]:
    import pickle
    import signal

    results = [os.pipe() for _ in range(workers)]
    turns = [os.pipe() for _ in range(workers)]
    os.write(turns[0][1], b".")
    descriptors = {end for pipe in results + turns for end in pipe}

    def serve(number: int) -> NoReturn:
        report, my_turn, next_turn = results[number][1], turns[number][0], turns[(number + 1) % workers][1]
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            for descriptor in descriptors - {report, my_turn, next_turn}:
                os.close(descriptor)
            with open(report, "wb") as pipe:
                try:
                    for index in range(number, len(tasks), workers):
                        result, output = work(tasks[index])
                        if write:
                            if not os.read(my_turn, 1):
                                break  # the worker before this one has failed, and says why
                            write(output)
                            if index + 1 < len(tasks):
                                os.write(next_turn, b".")
                        pickle.dump(result, pipe)
                        pipe.flush()
                except Exception as error:
                    pickle.dump(error, pipe)
        finally:
            os._exit(0)

    children = []
    try:
        for number in range(workers):
            children.append(os.fork() or serve(number))
        # Holding the read ends of the turns keeps a failed worker from breaking its neighbour's pipe.
        for _, write_end in results + turns:
            os.close(write_end)
            descriptors.remove(write_end)
        pipes = [open(read_end, "rb", closefd=False) for read_end, _ in results]  # noqa: SIM115
        for index in range(len(tasks)):
            try:
                result = pickle.load(pipes[index % workers])
            except EOFError:
                raise Problem(
                    "a worker process was killed; check the machine's memory and try again"
                ) from None
            if isinstance(result, Exception):
                raise result
            yield result
    finally:
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        for descriptor in descriptors:
            os.close(descriptor)
