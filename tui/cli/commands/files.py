"""Running a command over many files, so that one bad file does not stop the others."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple

from mojiscope.document.source import Source, open_source
from mojiscope.errors import Problem
from mojiscope.system.long_paths import open_descriptor
from mojiscope.tui.cli.console import complain


class Found(NamedTuple):
    path: str
    is_folder: bool


def contents_of(folder: str) -> list[Found]:
    """What a walk visits, in order of name: files, links to files, and folders other than git's."""
    descriptor = open_descriptor(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with os.scandir(descriptor) as entries:
            return sorted(
                Found(os.path.join(folder, entry.name), entry.is_dir(follow_symlinks=False))
                for entry in entries
                if entry.name != ".git" and (entry.is_dir(follow_symlinks=False) or _is_file(entry))
            )
    finally:
        os.close(descriptor)


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # a link that leads nowhere
        return False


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
