"""Paths of any length. The system takes about a thousand bytes at a time, and a deep tree has longer ones."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

# PATH_MAX is 1,024 bytes on macOS, and a character takes up to four.
_MOST_CHARACTERS = 255
_PASS_THROUGH = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY


@contextmanager
def _approached(path: str) -> Iterator[tuple[str, int | None]]:
    """The end of the path, and the open folder that it starts from."""
    folder = None
    try:
        while len(path) > _MOST_CHARACTERS and (cut := path.rfind("/", 0, _MOST_CHARACTERS + 1)) > 0:
            outer, folder = folder, os.open(path[:cut], _PASS_THROUGH, dir_fd=folder)
            path = path[cut:].lstrip("/") or "."
            if outer is not None:
                os.close(outer)
        yield path, folder
    finally:
        if folder is not None:
            os.close(folder)


def open_descriptor(path: str, flags: int) -> int:
    with _approached(path) as (rest, folder):
        return os.open(rest, flags, dir_fd=folder)


def status_of(path: str) -> os.stat_result:
    with _approached(path) as (rest, folder):
        return os.stat(rest, dir_fd=folder)
