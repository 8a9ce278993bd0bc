"""A source as a text stream, converted a block at a time."""

import io
from typing import Any, TextIO

from mojiscope.api.running import prepared, report_of
from mojiscope.api.sources import Given, opened
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import MOST_LOSSES, run
from mojiscope.document.declared import Chooser
from mojiscope.system.parallel import forking


class _Converted(io.RawIOBase):
    def __init__(self, converter: Converter) -> None:
        self._converter, self.name = converter, converter.document.source.name
        self._blocks, self._ready = iter(converter.document.block_ranges()), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready and (pages := next(self._blocks, None)):
            self._ready = memoryview(self._converter.convert(pages).data)
            # What was checked is what is read, or a loss could slip through.
            self._converter.document.source.require_unchanged()
        count = min(len(buffer), len(self._ready))
        buffer[:count], self._ready = self._ready[:count], self._ready[count:]
        return count

    def close(self) -> None:
        self._converter.document.source.close()
        super().close()


def text_stream(
    given: Given, choose: Chooser, plan: Plan, name: str | None, *, unpack: bool, mends: bool
) -> TextIO:
    source = opened(given, name, unpack=unpack)
    try:
        with forking(False):
            job = prepared(source, choose(source), plan, mends=mends)
            report_of(job, job.stop or run(job.converter), None, MOST_LOSSES, written=False)
    except BaseException:
        source.close()
        raise
    return io.TextIOWrapper(io.BufferedReader(_Converted(job.converter)), "utf-8", newline="")
