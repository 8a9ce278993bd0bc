"""`--normalize fit`: a character that the target lacks, in a canonically equivalent form that it has."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations

import regex

from mojiscope.charsets.encoder import Encoder, read_back
from mojiscope.charsets.table import Charset
from mojiscope.unicode.normalization import normalize

# A character with its marks, or a Hangul syllable spelled in letters.
_CLUSTER = regex.compile(r"[^\0-\x7f][\p{M}\u1160-\u11ff]*|[ -~]\p{M}+")
# Every subset of a letter's marks is tried, and no language stacks more than this.
_MOST_MARKS = 4
# Where Unicode keeps its second names for one character: the angstrom and ohm signs, compatibility ideographs.
_DUPLICATES = (range(0x0340, 0x0388), range(0x1F71, 0x2330), range(0xF900, 0xFB00))


def fitting_changes(text: str, encoder: Encoder) -> Iterator[tuple[int, int, str]]:
    if encoder.lossy_pattern(text):
        for cluster in _CLUSTER.finditer(text):
            if (form := _fitting(cluster[0], encoder)) != cluster[0]:
                yield *cluster.span(), form


def fitted(text: str, encoder: Encoder) -> str:
    if not encoder.lossy_pattern(text):
        return text
    return _CLUSTER.sub(lambda cluster: _fitting(cluster[0], encoder), text)


def _fitting(cluster: str, encoder: Encoder) -> str:
    return cluster if cluster in encoder.substitutes else _form_that_fits(cluster, encoder.charset)


@lru_cache(maxsize=1 << 14)
def _form_that_fits(cluster: str, target: Charset) -> str:
    """The cluster itself if it fits, or if no other form does."""
    forms = (form for form in _equivalents(cluster) if read_back(form, target) == form)
    return next(forms, cluster)


def _equivalents(cluster: str) -> Iterator[str]:
    """The most composed first: windows-1258 has no ệ, but it has ê and a dot below."""
    yield cluster
    composed, decomposed = normalize("nfc", cluster), normalize("nfd", cluster)
    yield composed
    yield from _duplicates().get(composed, ())
    base, marks = decomposed[0], decomposed[1:]
    for count in reversed(range(len(marks))) if len(marks) <= _MOST_MARKS else ():
        for taken in combinations(range(len(marks)), count):
            letter = normalize("nfc", base + "".join(marks[place] for place in taken))
            form = letter + "".join(mark for place, mark in enumerate(marks) if place not in taken)
            if normalize("nfd", form) == decomposed:
                yield form


@cache
def _duplicates() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for character in (chr(code) for codes in _DUPLICATES for code in codes):
        if (usual := normalize("nfc", character)) != character:
            found.setdefault(usual, []).append(character)
    return found
