"""Running a command over many files, so that one bad file does not stop the others."""

from collections.abc import Callable, Iterable
from contextlib import closing

from mojiscope.core.errors import Problem
from mojiscope.core.source import Source, open_source
from mojiscope.tui.console import complain


def for_each(paths: Iterable[str], handle: Callable[[Source], int]) -> int:
    """The worst exit status."""
    worst = 0
    for path in paths:
        try:
            with closing(open_source(path)) as source:
                worst = max(worst, handle(source))
        except Problem as problem:
            complain(problem if path in str(problem) else f"{path}: {problem}")
            worst = 2
    return worst
