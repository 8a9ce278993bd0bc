"""Reads and writes that finish. One system call may do only part, or nothing if the descriptor is non-blocking."""

import os
import time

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
            from select import select

            select([], [descriptor], [])


def read_some(descriptor: int, most: int) -> bytes:
    """Empty only at the end."""
    while True:
        try:
            return os.read(descriptor, most)
        except BlockingIOError:
            from select import select

            select([descriptor], [], [])


def read_arrived(descriptor: int, most: int) -> bytes:
    """As `read_some`, with what follows hard upon it. A pipe holds little, and its writer needs a moment to go on."""
    from select import select

    data, deadline = bytearray(read_some(descriptor, most)), time.monotonic() + _MOST_DELAY
    while 0 < len(data) < most and time.monotonic() < deadline and select([descriptor], [], [], _PAUSE)[0]:
        if not (more := read_some(descriptor, most - len(data))):
            break
        data += more
    return bytes(data)


def read_at(descriptor: int, start: int, length: int) -> bytes:
    """Shorter than `length` only at the end."""
    parts = []
    while length and (part := os.pread(descriptor, length, start)):
        parts.append(part)
        start, length = start + len(part), length - len(part)
    return b"".join(parts)
