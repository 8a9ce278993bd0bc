"""Size and positional reads of a file, a spooled pipe or bytes in memory."""

import os
import stat
from typing import IO
lazy from tempfile import TemporaryFile

from mojiscope.charsets.table import Charset
from mojiscope.errors import Problem
from mojiscope.system.descriptors import read_at, read_some
from mojiscope.system.long_paths import open_descriptor, status_of

STDIN = "-"
# Of the formats that may spell any character as \uXXXX.
ESCAPING_SUFFIXES = (".json", ".jsonl", ".ndjson", ".geojson", ".ipynb", ".properties")
SPOOL_LIMIT = 64 << 30
# Files under /proc and /sys misstate their size, so small files are read to their end.
_READ_WHOLE = 64 << 10
_MOST_HELD = 2 * _READ_WHOLE


class Source:
    """Bytes in memory."""

    path: str | None = None
    # Of the file itself; None for a pipe or bytes in memory.
    status: os.stat_result | None = None
    descriptor: int | None = None
    packing: str | None = None  # what it was unpacked from
    flaw: str | None = None  # why it is not all that the packed file should hold

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.content_name = name  # its suffix tells the format
        self.size = len(data)
        self._data = data

    def read(self, start: int, end: int) -> bytes:
        return self._data[max(start, 0) : end]

    def change(self) -> str | None:
        """What has happened to the file since it was opened, if anything."""
        return None

    def require_unchanged(self) -> None:
        if change := self.change():
            raise Problem(f"{self.name} {change} while it was being read; try again once it is at rest")

    def close(self) -> None:
        self._data = b""


class FileSource(Source):
    """An open file, up to its size at opening. Read, not mapped: a mapped file that shrinks kills the process."""

    def __init__(self, name: str, file: IO[bytes], path: str | None = None, *, spooled: bool = False) -> None:
        status = os.fstat(file.fileno())
        small = status.st_size <= _READ_WHOLE
        super().__init__(name, read_at(file.fileno(), 0, _MOST_HELD) if small else b"")
        self.path, self._file, self._content = path, file, file
        if not spooled:
            self.status, self.descriptor = status, file.fileno()
        self._in_memory = small and self.size < _MOST_HELD
        if small and not self._in_memory:
            # It is far longer than it says, and may be made anew for each read.
            self._content = Spool(name, file.fileno()).fill()
        if not self._in_memory:
            self.size = os.fstat(self._content.fileno()).st_size if small else status.st_size

    def read(self, start: int, end: int) -> bytes:
        if self._in_memory:
            return super().read(start, end)
        start = max(start, 0)
        length = max(min(end, self.size) - start, 0)
        try:
            data = read_at(self._content.fileno(), start, length)
        except OSError as error:
            raise Problem(f"cannot read {self.name} at offset {start}: {error.strerror}") from None
        if len(data) < length:
            raise Problem(f"{self.name} shrank while it was being read; try again once it is at rest")
        return data

    def change(self) -> str | None:
        if not (before := self.status):
            return None
        try:
            now = status_of(self.path) if self.path else os.fstat(self._file.fileno())
        except OSError:
            return "was deleted or moved"
        if not os.path.samestat(before, now):
            return "was replaced"
        if now.st_size != before.st_size:
            return "grew" if now.st_size > before.st_size else "shrank"
        return "changed" if now.st_mtime_ns != before.st_mtime_ns else None

    def close(self) -> None:
        self._file.close()
        self._content.close()


class Excerpt(Source):
    """Some bytes of a source, as a source of their own."""

    def __init__(self, whole: Source, start: int, end: int) -> None:
        super().__init__(whole.content_name, b"")
        self._whole, self._start, self.size = whole, start, end - start

    def read(self, start: int, end: int) -> bytes:
        return self._whole.read(self._start + max(start, 0), self._start + min(end, self.size))


class Spool:
    """A pipe, copied as it arrives to a private file with no name, so that it can be read twice."""

    def __init__(self, name: str, pipe: int = -1) -> None:
        """Without a pipe, it is filled by `add`."""
        self.name, self.pipe = name, pipe
        self._file = TemporaryFile()  # noqa: SIM115 (lives as long as its sources)

    def pump(self) -> bool:
        """Take what is waiting in the pipe. False at its end."""
        self.add(chunk := read_some(self.pipe, 1 << 20))
        return bool(chunk)

    def add(self, chunk: bytes) -> None:
        if self._file.tell() + len(chunk) > SPOOL_LIMIT:
            raise Problem(
                f"{self.name} is over the limit of {SPOOL_LIMIT >> 30} GiB for pipes; save it to a file"
            )
        try:
            self._file.write(chunk)
            self._file.flush()
        except OSError as error:
            raise Problem(
                f"cannot hold {self.name}: {error.strerror}; point TMPDIR at a larger disk"
            ) from None

    def close(self) -> None:
        self._file.close()

    def so_far(self) -> Source:
        return FileSource(self.name, self._file, spooled=True)

    def fill(self) -> IO[bytes]:
        while self.pump():
            pass
        return self._file

    def whole(self) -> Source:
        self.fill()
        return self.so_far()


def proposed_name(source: Source, target: Charset) -> str:
    """song.txt, written as UTF-8, is song-utf8.txt."""
    stem, suffix = os.path.splitext(os.path.basename(source.content_name))
    tag = "".join(filter(str.isalnum, target.name))
    return f"stdin-{tag}.txt" if source.name == STDIN else f"{stem}-{tag}{suffix}"


def open_source(path: str, *, pipes: bool = True) -> Source:
    try:
        return _open_stdin() if path == STDIN else _open_path(path, pipes)
    except OSError as error:
        step = "check its permissions" if isinstance(error, PermissionError) else "check the path"
        if path == STDIN:
            path, step = "standard input (-)", "pipe something in, or name a file"
        raise Problem(f"cannot read {path}: {error.strerror}; {step}") from None


def _open_stdin() -> Source:
    if stat.S_ISREG(os.fstat(0).st_mode) and os.lseek(0, 0, os.SEEK_CUR) == 0:
        return FileSource(STDIN, open(os.dup(0), "rb", 0))
    return Spool(STDIN, 0).whole()


def _open_path(path: str, pipes: bool) -> Source:
    mode = status_of(path).st_mode
    if stat.S_ISREG(mode):
        return FileSource(path, open(path, "rb", 0, opener=open_descriptor), path)
    if stat.S_ISDIR(mode):
        raise Problem(
            f"{path} is a directory; name a file in it, or walk it with `check`, `detect` or `mend`"
        )
    if stat.S_ISFIFO(mode) and pipes:
        with open(path, "rb", 0) as pipe:
            return Spool(path, pipe.fileno()).whole()
    kind = "a pipe" if stat.S_ISFIFO(mode) else "a device or socket"
    raise Problem(f"{path} is {kind}, not a regular file; pipe what you need of it to `mojiscope -`")
