"""A fast path: the places in a block of valid UTF-8 where a warning could be. Most blocks have none.

It picks out the few characters that can matter, and judges each together with the one before it.
Pairs already found harmless are remembered in a hash table, so Python sees each only once.
"""

from mojiscope.core.findings.catalogue import KINDS
from mojiscope.core.findings.model import Severity
from mojiscope.core.findings.zero_width import has_job_after
from mojiscope.core.mojibake.anchors import is_anchor
from mojiscope.core.vector import Mask, as_array, continuations, np

_TRIGGERS = frozenset().union(
    *(kind.triggers for kind in KINDS.values() if kind.severity is Severity.WARNING)
)
_HASH_FACTOR, _HASH_SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(48)
_harmless = np.zeros(1 << 16, np.uint64)


def _pair_mask(flags: int) -> int:
    """Of 8 bytes with a character starting at the fifth, that one and any non-ASCII one before it."""
    is_continuation = f"{flags:08b}"
    before = 4 - len(is_continuation[:4].rstrip("1"))
    after = 3 - len(is_continuation[5:].lstrip("1"))
    kept = range(3 - before if before else 4, 5 + after)
    return int.from_bytes(bytes(0xFF * (place in kept) for place in range(8)), "little")


_PAIR_MASKS = np.array([_pair_mask(flags) for flags in range(256)], np.uint64)


def _is_suspect(window: bytes) -> bool:
    before, character = window[:4].decode(errors="ignore")[-1:], window[4:].decode(errors="ignore")[0]
    if character in KINDS["zero-width"].triggers:
        return not has_job_after(before or " ", character)
    return character in _TRIGGERS or (before > "\x7f" and is_anchor(before, character))


def _could_matter(data: bytes) -> Mask:
    """For each byte from the second to the last but one: does a trigger or the end of an anchor start here?"""
    array = as_array(data)
    here, following = array[1:-1], array[2:]
    # Letters count only straight after another non-ASCII character.
    mask = here - np.uint8(0xC3) <= 0xD2 - 0xC3
    mask &= continuations(array[:-2])
    if 0xD0 in data or 0xCE in data:
        # Shifted so that А to я share one lead, as do the everyday Greek letters.
        alphabet = here - (following < 0x90).view(np.uint8)
        if 0xD0 in data:
            mask &= alphabet != 0xD0
        if 0xCE in data:
            mask &= (alphabet != 0xCE) | (following == 0x80) | (following == 0xA9)  # but for π and Ω
    for lead in (0xC2, 0xE2, 0xF3):
        if lead in data:
            mask |= here == lead
    if 0xE1 in data:
        mask |= (here == 0xE1) & (following == 0xA0)
    if 0xEF in data:
        mask |= (here == 0xEF) & (following | 4 == 0xBF)
    return mask


def suspect_offsets(data: bytes, most: int) -> list[int] | None:
    """None if there are more than `most`."""
    places = np.flatnonzero(_could_matter(data))
    places += 1
    inner = places[slice(*np.searchsorted(places, (4, len(data) - 3)))]
    edges = [place for place in {0, 1, 2, 3, *range(len(data) - 3, len(data))} if 0 <= place < len(data)]
    found = [
        p
        for p in edges
        if data[p] >= 0xC0 and _is_suspect(data[max(p - 4, 0) : p].rjust(4) + data[p : p + 4])
    ]
    if not len(inner):
        return found
    windows = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))[inner - 4]
    windows &= _PAIR_MASKS.take(np.packbits(continuations(windows.view(np.uint8))))
    slots = (windows * _HASH_FACTOR >> _HASH_SHIFT).view(np.int64)
    unknown = np.flatnonzero(_harmless.take(slots) != windows)
    verdicts: dict[int, bool] = {}
    for place, pair, slot in zip(
        *(column[unknown].tolist() for column in (inner, windows, slots)), strict=True
    ):
        if pair not in verdicts:
            verdicts[pair] = _is_suspect(pair.to_bytes(8, "little"))
            if not verdicts[pair]:
                _harmless[slot] = pair
        if verdicts[pair]:
            found.append(place)
            if len(found) > most:
                return None
    return found
