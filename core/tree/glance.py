"""A fast path for trees: most files are plainly binary, or ASCII that no warning could concern."""

import os
from enum import Enum, auto

from mojiscope.charsets.bom_rules import HEAD
from mojiscope.document.source import ESCAPING_SUFFIXES
from mojiscope.rules.binary import CONTROLS, container_in

_FIRST_READ, _LATER_READ = 32 << 10, 256 << 10
_NUL, _CR, _BACKSLASH = b"\0\r\\"
# Shifts pass for ASCII too.
_AS_NUL = bytes.maketrans(CONTROLS + b"\x1b", bytes(len(CONTROLS) + 1))


class Glance(Enum):
    PLAIN = auto()
    CONTAINER = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


def glance_at(path: str, most: int) -> Glance | None:
    """None if it takes a closer look, as when the file cannot be read or has more than about `most` bytes."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            return _glance(descriptor, path.lower().endswith(ESCAPING_SUFFIXES), most)
        finally:
            os.close(descriptor)
    except OSError:
        return None


def _glance(descriptor: int, has_escapes: bool, most: int) -> Glance | None:
    data = os.read(descriptor, _FIRST_READ)
    head = data[:HEAD]
    if container_in(head):
        return Glance.CONTAINER
    if _NUL in head.translate(_AS_NUL) or head.lstrip().startswith(b"<?xml"):
        return None
    is_script = head.startswith(b"#!")
    while data:
        most -= len(data)
        if most < 0 or not data.isascii() or _NUL in data:
            return None
        # What ends one read may go on in the next.
        if _CR in data and (is_script or b"\r\r" in data or data.endswith(b"\r")):
            return None
        if has_escapes and _BACKSLASH in data and (b"\\u" in data or data.endswith(b"\\")):
            return None
        data = os.read(descriptor, _LATER_READ)
    return Glance.PLAIN
