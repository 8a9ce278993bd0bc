"""A block without its long stretches of ASCII. Most Latin text shrinks to a seventh, and every later pass with it."""

from typing import NamedTuple

from numpy.typing import NDArray

from mojiscope.unicode.vector import as_array, count, np

_WORD = 8
# Every so many bytes are looked at first. If more than this share is beyond ASCII, too little would go.
_SAMPLE_STEP, _DENSE = 257, 0.06
_LEAST = 1 << 10


class Gist(NamedTuple):
    data: bytes  # at least the bytes beyond ASCII and their neighbours
    words: NDArray[np.intp] | None = None  # the numbers of the groups of 8 that it has; None if it has all

    def in_whole(self, offsets: list[int]) -> list[int]:
        if self.words is None or not offsets:
            return offsets
        numbers, places = np.divmod(offsets, _WORD)
        moved: list[int] = (self.words[numbers] * _WORD + places).tolist()
        return moved


_latest = b"", Gist(b"")


def gist_of(data: bytes) -> Gist:
    """Several passes ask about one block in turn, so the latest is remembered."""
    global _latest
    if (latest := _latest)[0] is not data:
        latest = _latest = data, _condensed(data)
    return latest[1]


def _condensed(data: bytes) -> Gist:
    array = as_array(data)
    sample = array[::_SAMPLE_STEP]
    if len(data) < _LEAST or count(sample >= 0x80) > _DENSE * len(sample):
        return Gist(data)
    # A byte of flags for each word. The last word may be short, and is always kept.
    flags = np.packbits(array >= 0x80)
    is_kept = flags != 0
    is_kept[1:] |= (flags[:-1] & 1).view(np.bool_)
    is_kept[:-1] |= flags[1:] >= 0x80
    is_kept[-1] = True
    words, last = np.flatnonzero(is_kept), len(flags) - 1
    whole_words = np.frombuffer(data, np.uint64, last).take(words[:-1])
    return Gist(whole_words.tobytes() + data[last * _WORD :], words)
