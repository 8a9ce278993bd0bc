"""What a caller may hand in."""

import builtins
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

from mojiscope.document.source import FileSource, Source, Spool
lazy from mojiscope.document.packed import unpacked
lazy from mojiscope.system.parallel import forking

type Given = bytes | bytearray | memoryview | os.PathLike[str] | IO[bytes]
# More of a file object than this goes to a private temporary file.
_MOST_IN_MEMORY = 8 << 20


def opened(given: Given, name: str | None, *, unpack: bool) -> Source:
    source = _source_of(given, name)
    if name:
        source.content_name = name
    if not unpack:
        return source
    return unpacked(source)


def _source_of(given: Given, name: str | None) -> Source:
    if isinstance(given, bytes | bytearray | memoryview):
        return Source(name or "<bytes>", bytes(given))
    if isinstance(given, os.PathLike):
        path = os.fspath(given)
        if os.path.isfile(path):
            return FileSource(path, builtins.open(path, "rb", 0), path)
        with builtins.open(path, "rb") as pipe:
            return _copied(pipe, path)
    if not hasattr(given, "read"):
        raise TypeError(
            f"a source is bytes, a Path or a binary file, not {type(given).__name__}; "
            "wrap a file's name in pathlib.Path, and give text to fix_text"
        )
    own_name = getattr(given, "name", None)
    return _copied(given, name or (own_name if isinstance(own_name, str) else "<file>"))


def _copied(file: IO[bytes], name: str) -> Source:
    """From where it stands. It is left open."""
    if isinstance(file.read(0), str):
        raise TypeError("the file is open as text; open it with 'rb'")
    held, spool = bytearray(), None
    while chunk := file.read(1 << 20):
        held += chunk
        if spool or len(held) > _MOST_IN_MEMORY:
            spool = spool or Spool(name)
            spool.add(bytes(held))
            held.clear()
    return spool.so_far() if spool else Source(name, bytes(held))


@contextmanager
def source_of(given: Given, name: str | None, *, unpack: bool, parallel: bool) -> Iterator[Source]:
    with forking(parallel), closing(opened(given, name, unpack=unpack)) as source:
        yield source
