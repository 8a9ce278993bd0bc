"""A file that is being appended to, such as a log, up to its last whole line."""

import os
from typing import IO

from mojiscope.charsets.aliases import Choice
from mojiscope.document.pages import Document
from mojiscope.document.seams import after_last
from mojiscope.document.source import FileSource, Source
from mojiscope.system.long_paths import status_of

# How far back a line's end is sought, and how much is compared to be sure that the file has only grown.
_REACH, _WITNESS = 1 << 16, 256


class Growing(Source):
    """What is appended later is no change to it."""

    def __init__(self, file: Source, choice: Choice | None) -> None:
        assert file.descriptor is not None
        super().__init__(file.name, b"")
        self._file: IO[bytes] = (
            file._file if isinstance(file, Growing) else open(os.dup(file.descriptor), "rb", 0)  # noqa: SIM115
        )
        self._now = FileSource(file.name, self._file, file.path)
        self.path, self.status, self.descriptor = self._now.path, self._now.status, self._now.descriptor
        self.line_end = Document(self._now, choice).seams.lf
        self.size = _whole_lines(self._now, self.line_end)
        self.unfinished = self._now.size - self.size  # bytes of a last line
        self._tail = self.read(self.size - _WITNESS, self.size)

    def read(self, start: int, end: int) -> bytes:
        return self._now.read(start, min(end, self.size))

    def _on_disk(self) -> bytes:
        return os.pread(self._now.descriptor or 0, len(self._tail), self.size - len(self._tail))

    def change(self) -> str | None:
        return None if self._on_disk() == self._tail else "was emptied or written over"

    def has_grown(self) -> bool:
        return os.fstat(self._now.descriptor or 0).st_size > self._now.size

    def is_replaced(self) -> bool:
        """By another file of its name, as when a log is rotated. Until that appears, it is not."""
        try:
            return bool(self.path and self.status and not os.path.samestat(self.status, status_of(self.path)))
        except OSError:
            return False

    def close(self) -> None:
        self._now.close()


def _whole_lines(source: Source, lf: bytes) -> int:
    """Their size. A line too long to find the start of counts as whole."""
    start = max(source.size - _REACH, 0) // len(lf) * len(lf)
    data = source.read(start, source.size)
    if end := after_last(lf, data, len(data)):
        return start + end
    return source.size if start else 0
