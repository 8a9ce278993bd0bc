"""Finding a character boundary in encodings whose bytes do not tell where characters start."""

from abc import abstractmethod
from collections.abc import Iterator

from mojiscope.charsets.decoders.base import Decoder, Read

_STRIDE = 1 << 18
_UNSETTLED = 8  # bytes before an offset, which `whole_length` may leave out


def chunks_before(read: Read, offset: int, floor: int) -> Iterator[tuple[int, bytes]]:
    """Ever larger chunks, walking back from `offset` to `floor`, each with its start."""
    size = 256
    while offset > floor:
        start = max(floor, offset - size)
        yield start, read(start, offset)
        offset, size = start, min(size * 8, _STRIDE)


def nearest_known(known: dict[int, bytes], offset: int) -> int:
    return max((place for place in known if place <= offset), default=0)


def remember(known: dict[int, bytes], offset: int, state: bytes) -> None:
    if len(known) >= 512:
        # Thin out evenly, so that every part of the file keeps a checkpoint.
        for place in sorted(known)[::2]:
            del known[place]
    known[offset] = state


class Resyncing(Decoder):
    # The bytes that may have more of the same character after them.
    open_bytes: bytes

    @abstractmethod
    def whole_length(self, data: bytes, state: bytes) -> int:
        """How much of `data` is made of units that no later byte can change."""

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        # A known boundary closer than that would be another answer than a fresh process gives.
        place = nearest_known(known, offset - _UNSETTLED)
        for start, chunk in chunks_before(read, offset, place):
            if closed := len(chunk.rstrip(self.open_bytes)):
                place = start + closed
                break
        while True:
            end = min(offset, place + _STRIDE)
            far = end - place > 4096
            place += self.whole_length(read(place, end), self.state_at(read, place, known))
            if far:
                remember(known, place, self.state_at(read, place, known))
            if end == offset:
                return place
