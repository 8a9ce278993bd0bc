"""A fast path: the places in a block of valid UTF-8 where a warning could be. Most blocks have none.

It picks out the few characters that can matter, and judges each together with the one before it.
The joiners and selectors of emoji get a second look, with the character after them too.
Verdicts are remembered in hash tables, so Python sees each combination only once.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import ior
from typing import Any, NamedTuple

lazy from numpy.typing import NDArray

from mojiscope.codes import Code
from mojiscope.language.oddness import is_odd_pair
from mojiscope.rules import invisible_jobs
from mojiscope.rules.catalogue import CODES
from mojiscope.rules.model import Severity
from mojiscope.unicode.gist import gist_of
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE
from mojiscope.unicode.vector import Mask, as_array, continuations, np, true_places

type Places = NDArray[np.intp]
type Windows = NDArray[np.uint64]

_INVISIBLE = CODES[Code.ZERO_WIDTH].triggers
_TRIGGERS = frozenset().union(
    *(info.triggers for info in CODES.values() if info.severity is Severity.WARNING)
)
_HASH_FACTOR, _HASH_SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(48)
_FLAGS = [
    (invisible_jobs.BLACK_FLAG + invisible_jobs.as_tags(f"{code}\x7f")).encode()
    for code in invisible_jobs.COMMON_FLAGS
]
# Places this near to an end of the block have no whole window, and are judged one by one.
_HEAD, _TAIL = 4, 7
_MOST_ODD = 16
# How the Arabic letter mark, the Hangul filler and the controls of shorthand and music start.
# They share their leads with everyday letters or with emoji.
_RARE_STARTS = (b"\xd8\x9c", b"\xe3\x85", b"\xf0\x9b", b"\xf0\x9d")


def _pair_mask(flags: int) -> int:
    """Of 8 bytes with a character starting at the fifth, that one and any non-ASCII one before it."""
    is_continuation = f"{flags:08b}"
    before = 4 - len(is_continuation[:4].rstrip("1"))
    after = 3 - len(is_continuation[5:].lstrip("1"))
    kept = range(3 - before if before else 4, 5 + after)
    return int.from_bytes(bytes(0xFF * (place in kept) for place in range(8)), "little")


_PAIR_MASKS = np.array([_pair_mask(flags) for flags in range(256)], np.uint64)


def _halves(window: bytes) -> tuple[str, str]:
    """The character that ends with the fourth byte, and the one that starts at the fifth."""
    return window[:4].decode(errors="ignore")[-1:], window[4:].decode(errors="ignore")[:1]


def _is_trigger(window: bytes) -> bool:
    before, character = _halves(window)
    return not _has_job(before, character, "") if character in _INVISIBLE else character in _TRIGGERS


def _is_suspect(window: bytes) -> bool:
    before, character = _halves(window)
    is_odd = character not in _INVISIBLE and before > "\x7f" and is_odd_pair(before, character)
    return is_odd or _is_trigger(window)


def _is_suspect_between(character: str, window: bytes) -> bool:
    before, after = _halves(window)
    if (before, character) == (invisible_jobs.EMOJI_SELECTOR, invisible_jobs.JOINER):
        before = invisible_jobs.BLACK_FLAG  # a selector that follows no emoji is a suspect itself
    return not _has_job(before, character, after)


def _has_job(before: str, character: str, after: str) -> bool:
    """Beside another invisible character, it takes the whole run to tell."""
    if not before or invisible_jobs.holds(before + after, DEFAULT_IGNORABLE):
        return False
    return invisible_jobs.has_job(character, invisible_jobs.Neighbours(before, after))


class _Verdicts:
    def __init__(self, is_suspect: Callable[[bytes], bool]) -> None:
        self._is_suspect = is_suspect
        self._harmless, self._suspect = np.zeros((2, 1 << 16), np.uint64)

    def suspects(self, windows: Windows) -> Places:
        """The indexes of the windows that are not harmless."""
        slots = (windows * _HASH_FACTOR >> _HASH_SHIFT).view(np.int64)
        doubtful = np.flatnonzero(self._harmless.take(slots) != windows)
        windows, slots = windows[doubtful], slots[doubtful]
        is_new = self._suspect.take(slots) != windows
        for window, slot in dict(zip(windows[is_new].tolist(), slots[is_new].tolist(), strict=True)).items():
            if self._is_suspect(window.to_bytes(8, "little")):
                self._suspect[slot] = window
            else:
                self._harmless[slot] = window
        # One that has just lost its slot to another stays a suspect, which does no harm.
        return doubtful[self._harmless.take(slots) != windows]


_PAIRS, _TRIGGERING_PAIRS = _Verdicts(_is_suspect), _Verdicts(_is_trigger)
_TRIPLES = {
    character.encode(): _Verdicts(partial(_is_suspect_between, character))
    for character in (invisible_jobs.JOINER, invisible_jobs.EMOJI_SELECTOR)
}


def _could_matter(data: bytes, wants_odd: bool) -> Iterator[Mask]:
    """Where a trigger, or the second of an odd pair, may start: masks that omit the first and last byte.

    Each takes several passes over the block, so it is made only if its lead byte occurs.
    """
    array = as_array(data)
    here, following = array[1:-1], array[2:]
    highest = int(array.max(initial=0))

    def occurs(lead: int) -> bool:
        return lead <= highest and lead in data

    leads = [0xC2, 0xCD, 0xE2, 0xF3]
    if wants_odd and (rank := here - np.uint8(0xC3)).min(initial=0xFF) <= 0xD2 - 0xC3:
        yield _unusual_letters(data, np.less_equal(rank, 0xD2 - 0xC3, out=rank.view(np.bool_)))
    if occurs(0xEF) and occurs(0xE3):
        yield (here == 0xEF) & (following != 0xBC)  # but for the full-width punctuation of CJK text
    else:
        leads.append(0xEF)
    for lead in filter(occurs, leads):
        yield here == lead
    starts = [start for start in _RARE_STARTS if occurs(start[0]) and start[1] in data]
    # Vietnamese shares the lead E1, but its second bytes are all higher.
    if occurs(0xE1) and ((here == 0xE1) & (following <= 0xA0)).any():
        starts += [b"\xe1\x85", b"\xe1\xa0"]  # Hangul fillers, and Mongolian
        starts += [
            b"\xe1\x9e" for end in (b"\x9e\xb4", b"\x9e\xb5") if _holds_pair(data, end)
        ]  # Khmer vowels
    for start in starts:
        if _holds_pair(data, start):
            yield (here == start[0]) & (following == start[1])


def _unusual_letters(data: bytes, letters: Mask) -> Mask:
    """Letters count only straight after another non-ASCII character, and everyday ones not even there."""
    array = as_array(data)
    here, following = array[1:-1], array[2:]
    letters &= continuations(array[:-2])
    has_cyrillic, has_greek = 0xD0 in data, 0xCE in data
    if has_cyrillic or has_greek:
        # Shifted so that А to я share one lead, as do the everyday Greek letters.
        alphabet = here - (following < 0x90).view(np.uint8)
        if has_cyrillic:
            letters &= alphabet != 0xD0
        if has_greek:
            letters &= (alphabet != 0xCE) | (following == 0x80) | (following == 0xA9)  # but for π and Ω
    return letters


def _holds_pair(data: bytes, pair: bytes) -> bool:
    """As `pair in data`, which is slow where its bytes are common."""
    wanted = int.from_bytes(pair, "little")
    return any((np.frombuffer(data, "<u2", (len(data) - at) // 2, at) == wanted).any() for at in (0, 1))


def _gather(data: bytes, starts: Places, dtype: str) -> NDArray[Any]:
    """The bytes at each start, as one item."""
    items = np.ndarray((len(data) - np.dtype(dtype).itemsize + 1,), dtype, data, strides=(1,))
    gathered: NDArray[Any] = items[starts]
    return gathered


def _masks(windows: Windows) -> Windows:
    return _PAIR_MASKS.take(np.packbits(continuations(windows.view(np.uint8))))


def _without_flags(data: bytes, places: Places) -> Places:
    """The places, less the tags of the common flags."""
    length, tag_count = len(_FLAGS[0]), len(_FLAGS[0]) // 4 - 1
    tags = np.flatnonzero(as_array(data).take(places) == 0xF3)
    tags = tags[places[tags] + length - 4 <= len(data)]
    if not len(tags):
        return places
    firsts = tags[_gather(data, places[tags] - 4, "S4") == invisible_jobs.BLACK_FLAG.encode()]
    firsts = firsts[np.isin(_gather(data, places[firsts] - 4, f"S{length}"), _FLAGS)]
    in_flags = (firsts[:, None] + np.arange(tag_count)).ravel()
    return np.delete(places, in_flags[in_flags < len(places)])


def _without_emoji(data: bytes, places: Places, pairs: Windows) -> Places:
    """The places, less the joiners and selectors that the character after them clears."""
    is_kept = np.ones(len(places), np.bool_)
    for character, verdicts in _TRIPLES.items():
        these = np.flatnonzero(pairs >> np.uint64(32) == int.from_bytes(character, "little"))
        if not len(these):
            continue
        sides = np.empty((len(these), 2), "<u4")
        sides[:, 0] = _gather(data, places[these] - 4, "<u4")
        sides[:, 1] = _gather(data, places[these] + len(character), "<u4")
        windows = sides.view("<u8").ravel()
        windows &= _masks(windows) | np.uint64(0xFF << 24)  # a keycap starts with ASCII
        is_kept[these] = False
        is_kept[these[verdicts.suspects(windows)]] = True
    return places[is_kept]


class Suspects(NamedTuple):
    triggers: list[int] | None  # None if there are too many
    odd: list[int]  # a few of the places where two characters seldom stand side by side


def suspect_offsets(data: bytes, most: int, *, wants_odd: bool = True) -> Suspects:
    gist = gist_of(data)
    triggers, odd = _suspects_in(gist.data, most, wants_odd)
    # What follows a selector may be past the end.
    within = triggers and gist.in_whole([place for place in triggers if place < len(gist.data)])
    return Suspects(within, gist.in_whole(odd))


def _suspects_in(data: bytes, most: int, wants_odd: bool) -> Suspects:
    edges = {*range(_HEAD), *range(len(data) - _TAIL, len(data))}
    windows = {
        place: data[max(place - 4, 0) : place].rjust(4) + data[place : place + 4]
        for place in edges
        if 0 <= place < len(data) and data[place] >= 0xC0
    }
    found = [place for place, window in windows.items() if _is_trigger(window)]
    odd = [place for place, window in windows.items() if _is_suspect(window) and place not in found]
    masks = _could_matter(data, wants_odd)
    places = true_places(reduce(ior, masks, next(masks, np.zeros(0, np.bool_))))
    places += 1
    places = places[slice(*np.searchsorted(places, (_HEAD, len(data) - _TAIL)))]
    if 0xF3 in data:
        places = _without_flags(data, places)
    if len(places):
        pairs = _gather(data, places - 4, "<u8")
        pairs &= _masks(pairs)
        if len(suspects := (_PAIRS if wants_odd else _TRIGGERING_PAIRS).suspects(pairs)):
            places, pairs = places[suspects], pairs[suspects]
            triggers = _TRIGGERING_PAIRS.suspects(pairs)
            others = np.delete(places, triggers)
            odd += others[:: len(others) // _MOST_ODD + 1].tolist()
            found += _without_emoji(data, places[triggers], pairs[triggers])[: most + 1].tolist()
    # A joiner was cleared on trust in the selector before it, and may be on the next page.
    selector = invisible_jobs.EMOJI_SELECTOR.encode()
    joiners = [place + len(selector) for place in found if data.startswith(selector, place)]
    return Suspects(None if len(found) > most else found + joiners, odd)
