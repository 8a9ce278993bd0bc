"""The files of a tree, shared among the cores."""

import stat
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress

from mojiscope.document.source import STDIN
from mojiscope.system.long_paths import status_of
from mojiscope.system.parallel import core_count, forking, ordered_map
from mojiscope.tree.glance import Glance, glance_at
from mojiscope.tree.walk import Found

_LARGE = 4 << 20
_MOST_PER_TASK, _TASKS_PER_CORE = 64, 64


def small_files[Result](
    work: Callable[[Found], Result], files: Sequence[Found], evident: Mapping[Glance, Result] | None = None
) -> Generator[tuple[Result] | None]:
    """An answer for each file, in order. It is None for one that should have all cores to itself.

    `evident` has the results for files that need only a glance.
    """
    size = max(min(len(files) // (core_count() * _TASKS_PER_CORE), _MOST_PER_TASK), 1)
    tasks = [files[first : first + size] for first in range(0, len(files), size)]
    ready: dict[Glance | None, tuple[Result]] = {kind: (result,) for kind, result in (evident or {}).items()}

    def answer(found: Found) -> tuple[Result] | None:
        if found.is_named and not (len(files) > 1 and _is_small(found.path)):
            return None
        kind = glance_at(found.path, _LARGE) if ready else None
        # A file that is named is never left out.
        if kind in ready and not (found.is_named and kind is Glance.CONTAINER):
            return ready[kind]
        return (work(found),) if found.is_named or (len(files) > 1 and _is_small(found.path)) else None

    def do_task(task: Sequence[Found]) -> list[tuple[Result] | None]:
        with forking(False):
            return list(map(answer, task))

    with closing(ordered_map(do_task, tasks, worthwhile=4, is_on_files=True)) as results:
        for answers in results:
            yield from answers


def each_file[Result](
    work: Callable[[Found], Result], files: Sequence[Found]
) -> Generator[tuple[int, Result]]:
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
