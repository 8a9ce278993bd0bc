"""The content of a gzip, bzip2, xz or zstd file, held in a private file with no name."""

import io
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from mojiscope.document.source import SPOOL_LIMIT, Source, Spool
from mojiscope.errors import Problem

_CHUNK = 1 << 16
# Once this much has come out, the rest is judged by it, so that what is far too large is refused in seconds.
_ENOUGH_TO_JUDGE, _MARGIN = 512 << 20, 2


class Packing(NamedTuple):
    name: str
    module: str
    suffixes: tuple[str, ...]


_PACKINGS = {
    b"\x1f\x8b\x08": Packing("gzip", "gzip", (".gz",)),
    b"\xfd7zXZ\0": Packing("xz", "lzma", (".xz",)),
    b"\x28\xb5\x2f\xfd": Packing("zstd", "compression.zstd", (".zst", ".zstd")),
    **{b"BZh%d%s" % (level, start): Packing("bzip2", "bz2", (".bz2",))
       for level in range(1, 10) for start in (b"1AY&SY", b"\x17rE8P\x90")},
}  # fmt: skip


def without_packing_suffix(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return stem if any(suffix.lower() in packing.suffixes for packing in _PACKINGS.values()) else name


def packing_of(source: Source) -> Packing | None:
    head = source.read(0, 10)
    return next((packing for magic, packing in _PACKINGS.items() if head.startswith(magic)), None)


class _Reader(io.RawIOBase):
    def __init__(self, source: Source) -> None:
        self._source, self.position = source, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(self.position, self.position + len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class Unpacked(Source):
    """It has the packed file's name and identity, so that it is never taken for a place to write."""

    def __init__(self, packed: Source, content: Source, packing: Packing, flaw: str | None) -> None:
        super().__init__(packed.name, b"")
        self._packed, self._content = packed, content
        self.size, self.packing, self.flaw = content.size, packing.name, flaw
        self.path, self.status, self.descriptor = packed.path, packed.status, packed.descriptor
        self.content_name = without_packing_suffix(packed.content_name)

    def read(self, start: int, end: int) -> bytes:
        return self._content.read(start, end)

    def change(self) -> str | None:
        return self._packed.change()

    def close(self) -> None:
        self._packed.close()
        self._content.close()


def unpack_into(
    spool: Spool, source: Source, packing: Packing, progress: Callable[[int], None]
) -> str | None:
    """Returns what is wrong with the packed data, if anything. All that came before it is kept."""
    reader, size = _Reader(source), 0
    content = import_module(packing.module).open(reader)
    while True:
        try:
            chunk = content.read1(_CHUNK)
        except Problem:
            raise
        except EOFError:
            return f"The {packing.name} data is cut short; this is only its first {size:,} bytes."
        except Exception:  # each library has errors of its own
            return f"The {packing.name} data is damaged; {size:,} bytes came out, and they may be wrong."
        if not chunk:
            return None
        size += len(chunk)
        expected = size * source.size // reader.position if size > _ENOUGH_TO_JUDGE else 0
        if size > SPOOL_LIMIT or expected > _MARGIN * SPOOL_LIMIT:
            raise Problem(
                f"{source.name} unpacks to about {max(size, expected) >> 30:,} GiB, over the limit of "
                f"{SPOOL_LIMIT >> 30} GiB; unpack it into a pipe, and use --stream"
            )
        spool.add(chunk)
        progress(reader.position)


def unpacked(source: Source, progress: Callable[[int], None] = lambda done: None) -> Source:
    """Any other file is returned as it is."""
    if not (packing := packing_of(source)):
        return source
    spool = Spool(source.name)
    try:
        flaw = unpack_into(spool, source, packing, progress)
    except BaseException:
        spool.close()
        source.close()
        raise
    return Unpacked(source, spool.so_far(), packing, flaw)
