"""The files of a tree, shared among the cores."""

import stat
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from typing import TypeVar

from mojiscope.document.source import STDIN
from mojiscope.system.long_paths import status_of
from mojiscope.system.parallel import core_count, forking, ordered_map
from mojiscope.tree.walk import Found

Result = TypeVar("Result")

_LARGE = 4 << 20
_MOST_PER_TASK, _TASKS_PER_CORE = 64, 16


def small_files(
    work: Callable[[Found], Result], files: Sequence[Found]
) -> Generator[tuple[Result] | None, None, None]:
    """An answer for each file, in order. It is None for one that should have all cores to itself."""
    size = max(min(len(files) // (core_count() * _TASKS_PER_CORE), _MOST_PER_TASK), 1)
    tasks = [files[first : first + size] for first in range(0, len(files), size)]

    def do_task(task: Sequence[Found]) -> list[tuple[Result] | None]:
        with forking(False):
            return [(work(found),) if len(files) > 1 and _is_small(found.path) else None for found in task]

    with closing(ordered_map(do_task, tasks, worthwhile=4, cleans_up=True)) as results:
        for answers in results:
            yield from answers


def each_file(
    work: Callable[[Found], Result], files: Sequence[Found]
) -> Generator[tuple[int, Result], None, None]:
    """Each file's number and result. The large ones come last, so that they hold up no others."""
    large = []
    with closing(small_files(work, files)) as answers:
        for number, answer in enumerate(answers):
            if answer:
                yield number, answer[0]
            else:
                large.append(number)
    for number in large:
        yield number, work(files[number])


def _is_small(path: str) -> bool:
    with suppress(OSError, ValueError):
        status = status_of(path)
        return path != STDIN and stat.S_ISREG(status.st_mode) and status.st_size <= _LARGE
    return False
