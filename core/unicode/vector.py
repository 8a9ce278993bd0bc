"""Text and bytes as NumPy arrays, and a fast path: counting a block of UTF-8 without decoding it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Mask", "as_array", "continuations", "count_newlines", "count_utf8", "np"]

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

# The leads whose second byte has a narrower range, with the bounds of that range.
_NARROWED = ((0xE0, 0xA0, 0xBF), (0xED, 0x80, 0x9F), (0xF0, 0x90, 0xBF), (0xF4, 0x80, 0x8F))


def as_array(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8)


def code_points(text: str) -> NDArray[np.intp]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.intp)


class CharacterTable:
    """A function of one character, for whole arrays. It is asked about each character once, and never gives 0."""

    def __init__(self, function: Callable[[str], float], dtype: type[np.number[Any]]) -> None:
        self._function, self._values = function, np.zeros(0x110000, dtype)

    def of(self, codes: NDArray[np.intp]) -> NDArray[Any]:
        if (values := self._values.take(codes)).all():
            return values
        new = list(set(codes[values == 0].tolist()))
        self._values[new] = [self._function(chr(code)) for code in new]
        return self._values.take(codes)


def continuations(array: Bytes) -> Mask:
    return array.view(np.int8) < -64


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def has_repeated(data: bytes, byte: int) -> bool:
    """Whether the byte stands twice in a row."""
    is_byte = as_array(data) == byte
    return bool((is_byte[1:] & is_byte[:-1]).any())


def utf8_run_starts(data: bytes) -> list[int]:
    """The places, after ASCII or at the start, where three bytes could begin a run of UTF-8."""
    array = as_array(b" " + data + b"  ")
    is_continuation = continuations(array)
    starts = array[1:-2] >= 0xC2
    starts &= is_continuation[2:-1]
    if not starts.any():
        return []
    starts &= array[:-3] < 0x80
    starts &= is_continuation[3:] == (array[1:-2] >= 0xE0)
    places: list[int] = np.flatnonzero(starts).tolist()
    return places


def true_places(mask: Mask) -> NDArray[np.intp]:
    """As `np.flatnonzero`, which is slow on a sparse mask: here it sees only the groups of 8 that hold any."""
    packed = np.packbits(mask)
    groups = np.flatnonzero(packed != 0)
    bits = np.flatnonzero(np.unpackbits(packed.take(groups)).view(np.bool_))
    group_starts = groups.take(bits >> 3) << 3
    places_in_group = bits & 7
    return group_starts | places_in_group


def pairs_led_by(data: bytes, leads: Iterable[int]) -> NDArray[np.intp]:
    """In valid UTF-8: where a character of two or three bytes, with one of these first, has non-ASCII after it."""
    array = as_array(data)
    starts = np.zeros(len(data), np.bool_)
    for lead in leads:
        if lead >= 0xC2 and lead in data:
            length = 2 if lead < 0xE0 else 3
            starts[:-length] |= (array[:-length] == lead) & (array[length:] >= 0xC2)
    return true_places(starts)


def characters_at(data: bytes, places: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The code points and lengths of non-ASCII characters in valid UTF-8. One of four bytes counts as NUL."""
    lead, second, third = (as_array(data).take(places + at, mode="clip").astype(np.intp) for at in range(3))
    start = (lead & 0x1F) << 6 | second & 0x3F
    return np.where(lead < 0xE0, start, (start << 6 | third & 0x3F) * (lead < 0xF0)), 2 + (lead >= 0xE0)


def count_high_runs(data: bytes) -> int:
    """Of bytes beyond ASCII."""
    is_high = as_array(data) >= 0x80
    return count(is_high[:1]) + count(is_high[1:] > is_high[:-1])


def count_high_lines(data: bytes) -> int:
    """Of lines with a byte beyond ASCII."""
    array = as_array(data)
    is_end = array == 10
    if b"\r" in data:
        is_end |= array == 13
    ends, high = (int.from_bytes(np.packbits(mask).data) for mask in (is_end, array >= 0x80))
    top = 1 << -(-len(data) // 8) * 8
    ends |= top
    # Each line is a run of ones, and adding anything to it carries into the line end before it.
    within = ends ^ (2 * top - 1)
    return ((within + high) & ends).bit_count()


def bytes_between(data: bytes, least: int, most: int) -> bytes:
    array = as_array(data)
    return array.take(true_places(array - np.uint8(least) <= most - least)).tobytes()


def count_characters(data: bytes, characters: Iterable[str]) -> int:
    """How often any of some characters of two or three bytes stands in UTF-8."""
    array, total = as_array(data), 0
    for lead, group in groupby(sorted(character.encode() for character in characters), itemgetter(0)):
        if lead in data:
            wanted, places = list(group), true_places(array[:-1] == lead)
            found = array.take(places[:, None] + np.arange(len(wanted[0])), mode="clip")
            total += count(found.view(f"S{len(wanted[0])}") == np.array(wanted))
    return total


def count_newlines(data: bytes) -> tuple[int, int, int]:
    """LF, CRLF and CR."""
    array = as_array(data)
    is_lf = array == 10
    if b"\r" not in data:
        return count(is_lf), 0, 0
    is_cr = array == 13
    crlf = count(is_cr[:-1] & is_lf[1:])
    return count(is_lf) - crlf, crlf, count(is_cr) - crlf


def count_utf8(data: bytes) -> tuple[int, int]:
    """Well-formed code points, and invalid sequences."""
    array = as_array(data)
    highest = int(array.max())
    flags = bytearray(len(data))
    is_continuation = np.less(array.view(np.int8), -64, out=np.frombuffer(flags, np.bool_))
    if _is_well_formed(data, highest, flags):
        return len(data) - count(is_continuation), 0
    return _count_with_faults(data, highest, is_continuation)


def _is_well_formed(data: bytes, highest: int, continuation_flags: bytearray) -> bool:
    """The continuation bytes must be exactly those that the leads call for."""
    if highest > 0xF4 or 0xC0 in data or 0xC1 in data or continuation_flags[0]:
        return False
    array = as_array(data)
    called_for = array >= 0xC2
    for distance, least_lead in ((1, 0xE0), (2, 0xF0)):
        if highest >= least_lead:
            called_for[distance:] |= array[:-distance] >= least_lead
    if called_for[-1] or not continuation_flags.endswith(called_for[:-1].data):
        return False
    return not any(misfits.any() for misfits in _out_of_range(data, highest))


def _out_of_range(data: bytes, highest: int) -> Iterator[Mask]:
    """Leads before a byte that their row of the table rules out."""
    array = as_array(data)
    for lead, least, most in _NARROWED:
        if lead <= highest and lead in data:
            misfits = array[:-1] == lead
            misfits &= array[1:] < least if least > 0x80 else array[1:] > most
            yield misfits


def _count_with_faults(data: bytes, highest: int, is_continuation: Mask) -> tuple[int, int]:
    array = as_array(data)
    # A byte begins a sequence if it is a lead and the next byte is one that this lead allows.
    begins = array[:-1] >= 0xC2
    begins &= is_continuation[1:]
    if highest > 0xF4:
        begins &= array[:-1] <= 0xF4
    for misfits in _out_of_range(data, highest):
        begins &= ~misfits
    # Each continuation byte that a sequence takes in shortens the text by one.
    taken = whole = count(begins)
    for length, least_lead in ((3, 0xE0), (4, 0xF0)):
        if highest >= least_lead:
            begins &= array[: len(begins)] >= least_lead
            whole -= count(begins)
            begins = begins[:-1]
            begins &= is_continuation[length - 1 :]
            longer = count(begins)
            taken, whole = taken + longer, whole + longer
    whole += count(array < 0x80)
    return whole, len(data) - taken - whole
