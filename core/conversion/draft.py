"""A private file beside the destination, which is gone unless it is committed."""

import errno
import os
import stat
from contextlib import suppress
lazy from tempfile import mkstemp

from mojiscope.system.descriptors import Descriptor

_FLUSH_STEP = 8 << 20
_SUFFIX = ".tmp"


def _prefix(pid: int) -> str:
    return f".mojiscope-{pid}-"


class Draft:
    def __init__(self, path: str) -> None:
        self.destination = os.path.realpath(path)
        self._folder = os.path.dirname(self.destination)
        _require_replaceable(self.destination)
        self.descriptor, self._path = mkstemp(_SUFFIX, _prefix(os.getpid()), self._folder)
        self.write = Descriptor(self.descriptor)
        self._flushed = 0

    def close(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)
        os.close(self.descriptor)

    def flush_behind(self) -> None:
        """Let the disk work while the workers do, so that the last flush, which cannot be cancelled, is short."""
        if os.fstat(self.descriptor).st_size >= self._flushed + _FLUSH_STEP:
            self.flush()

    def flush(self) -> None:
        os.fsync(self.descriptor)
        self._flushed = os.fstat(self.descriptor).st_size

    def commit(self) -> None:
        os.replace(self._path, self.destination)
        with suppress(OSError):  # not every file system can flush a directory
            folder = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _require_replaceable(destination: str) -> None:
    """In a sticky folder, such as /tmp, the rename over another's file would fail after all the work."""
    folder = os.stat(os.path.dirname(destination))
    is_guarded = folder.st_mode & stat.S_ISVTX and os.path.exists(destination)
    if is_guarded and os.geteuid() not in (0, folder.st_uid, os.stat(destination).st_uid):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def remove_drafts(pid: int, path: str) -> None:
    """What a killed process left on its way to writing `path`."""
    with suppress(OSError), os.scandir(os.path.dirname(os.path.realpath(path))) as entries:
        for entry in entries:
            if entry.name.startswith(_prefix(pid)) and entry.name.endswith(_SUFFIX):
                os.unlink(entry)
