"""Reads and writes that finish. One system call may do only part, or nothing if the descriptor is non-blocking."""

import os
import sys
import time
from contextlib import suppress
lazy import fcntl
lazy from select import select

_PAUSE, _MOST_DELAY = 0.001, 0.03  # seconds


class Descriptor:
    """A sink that forked workers share with their parent, so that each can write its own output."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __call__(self, data: bytes) -> None:
        write_all(self.number, data)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select([], [descriptor], [])


def read_some(descriptor: int, most: int) -> bytes:
    """Empty only at the end."""
    while True:
        try:
            return os.read(descriptor, most)
        except BlockingIOError:
            select([descriptor], [], [])


def read_arrived(descriptor: int, most: int) -> bytes:
    """As `read_some`, with what follows hard upon it. A pipe holds little, and its writer needs a moment to go on."""
    parts, deadline = [read_some(descriptor, most)], time.monotonic() + _MOST_DELAY
    while parts[-1] and (most := most - len(parts[-1])) and time.monotonic() < deadline:
        if not select([descriptor], [], [], _PAUSE)[0]:
            break
        parts.append(read_some(descriptor, most))
    return b"".join(parts)


def widen(descriptor: int, size: int) -> None:
    """A pipe that holds more lets the programs at its ends work at the same time. Only Linux can do it."""
    if sys.platform == "linux":
        with suppress(OSError):  # it is no pipe, or the user's pipes hold too much already
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, size)


def read_at(descriptor: int, start: int, length: int) -> bytes:
    """Shorter than `length` only at the end."""
    parts = []
    while length and (part := os.pread(descriptor, length, start)):
        parts.append(part)
        start, length = start + len(part), length - len(part)
    return b"".join(parts)
