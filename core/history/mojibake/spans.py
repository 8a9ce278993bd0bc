"""Deciding, line by line, which candidates are mojibake."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from mojiscope.history.mojibake.anchors import find_anchor
from mojiscope.history.mojibake.candidates import CONTEXT, Candidate, find_candidates
from mojiscope.history.mojibake.misreadings import MISREADINGS

Evidence = Callable[[], frozenset[str]]

_PROOF = 2  # the gain at which a candidate needs no support
_LONGEST_CACHED = 80
_LONGEST_CHAIN = 5
_SAMPLE_LINES = 100
_SAMPLE_REACH = 200


class Span(NamedTuple):
    start: int
    end: int
    repaired: str
    chain: tuple[str, ...]  # misreadings, in the order they happened


_cached_candidates = lru_cache(maxsize=1 << 14)(find_candidates)


@cache
def _non_ascii_run() -> re.Pattern[str]:
    return re.compile(r"[^\0-\x7f][^\0-\x7f]*")


class _Line:
    """The candidates of one line, and what they say together."""

    def __init__(self, line: str, evidence: Evidence) -> None:
        self._evidence = evidence
        self._runs: list[tuple[int, int, tuple[Candidate, ...]]] = []
        # Characters that each misreading can account for, and those of them that need no support.
        self._explained = dict.fromkeys(MISREADINGS, 0)
        self.proven = dict.fromkeys(MISREADINGS, 0)
        self._non_ascii = 0
        padded = " " * CONTEXT + line + " " * CONTEXT
        for match in _non_ascii_run().finditer(line):
            start, end = match.span()
            self._non_ascii += end - start
            find = _cached_candidates if end - start <= _LONGEST_CACHED else find_candidates
            candidates = find(padded[start : end + 2 * CONTEXT])
            self._runs.append((start, end - start, candidates))
            for first, last, _, misreadings, gain in candidates:
                for misreading in misreadings:
                    self._explained[misreading] += last - first
                    if gain >= _PROOF:
                        self.proven[misreading] += last - first
        self._best_proof = max(self.proven.values())

    def _reach(self, candidate: Candidate) -> int:
        return max(map(self._explained.__getitem__, candidate.misreadings))

    def _in_evidence(self, candidate: Candidate) -> bool:
        return not self._evidence().isdisjoint(candidate.misreadings)

    def _accepts(self, candidate: Candidate, run_length: int) -> bool:
        proof = max(map(self.proven.__getitem__, candidate.misreadings))
        if proof < self._best_proof and candidate.end - candidate.start < run_length:
            return False  # the remains of lossy damage often spell something in another misreading
        if candidate.gain >= _PROOF:
            return True
        # Where the line also has correct non-ASCII text, the candidate may be more of it.
        explains_line = self._reach(candidate) == self._non_ascii
        if proof:
            return candidate.gain >= (-1 if explains_line else 1)
        return candidate.gain >= (0 if explains_line else 1) and self._in_evidence(candidate)

    def _rank(self, candidate: Candidate) -> tuple[int, int, int]:
        return candidate.start - candidate.end, -self._reach(candidate), candidate.start

    def _choose(self, candidates: tuple[Candidate, ...], run_length: int) -> list[Candidate]:
        if len(candidates) == 1:
            return [candidates[0]] if self._accepts(candidates[0], run_length) else []
        taken: set[int] = set()
        chosen = []
        for _, group in groupby(sorted(candidates, key=self._rank), self._rank):
            best, *others = group
            extent = range(best.start, best.end)
            if taken.isdisjoint(extent) and self._accepts(best, run_length):
                # One stretch can have two good repairs (ibm437 and ibm850 are alike); the file may tell.
                rivals = [other for other in others if other.gain >= max(best.gain - 1, _PROOF)]
                chosen.append(next(filter(self._in_evidence, [best, *rivals]), best) if rivals else best)
                taken.update(extent)
        return sorted(chosen)

    def spans(self) -> Iterator[Span]:
        for offset, length, candidates in self._runs:
            for start, end, repaired, names, _ in self._choose(candidates, length):
                if names[:2] == ("windows-1252", "iso-8859-1"):
                    names = (names[0], *names[2:])
                name = max(names, key=self._explained.__getitem__)
                yield Span(offset + start, offset + end, repaired, (name,))


def _with_earlier_damage(line: str, spans: list[Span], layers: int) -> list[Span]:
    """Lengthen the chain of each span whose whole repair is itself mojibake."""
    pieces, extents = [], []
    position = length = 0
    for span in spans:
        pieces += [line[position : span.start], span.repaired]
        start = length + span.start - position
        position, length = span.end, start + len(span.repaired)
        extents.append((start, length))
    mended = "".join(pieces) + line[position:]
    if find_anchor(mended) < 0:
        return spans
    # A program that misread the text once may well have done so before.
    repeated = frozenset(span.chain[0] for span in spans)
    earlier = {(span.start, span.end): span for span in _line_spans(mended, lambda: repeated, layers)}
    return [
        Span(span.start, span.end, inner.repaired, inner.chain + span.chain) if inner else span
        for span, inner in zip(spans, map(earlier.get, extents), strict=True)
    ]


def _line_spans(line: str, evidence: Evidence, layers: int) -> list[Span]:
    spans = list(_Line(line, evidence).spans())
    return _with_earlier_damage(line, spans, layers - 1) if spans and layers > 1 else spans


def _line_around(text: str, index: int, lowest: int, highest: int) -> tuple[int, int]:
    end = text.find("\n", index, highest)
    return max(lowest, text.rfind("\n", lowest, index) + 1), highest if end < 0 else end


def find_spans(text: str, evidence: Evidence) -> Iterator[Span]:
    """The mojibake in `text`, in order. `evidence` is called only to settle a doubtful span."""
    end = 0
    while (anchor := find_anchor(text, end)) >= 0:
        start, end = _line_around(text, anchor, end, len(text))
        for span in _line_spans(text[start:end], evidence, _LONGEST_CHAIN):
            yield Span(start + span.start, start + span.end, span.repaired, span.chain)


def gather_evidence(text: str) -> frozenset[str]:
    """The misreadings that a sample of a file proves."""
    proofs: list[list[str]] = []
    position = 0
    for count in range(_SAMPLE_LINES):
        if (anchor := find_anchor(text, position)) < 0:
            break
        start, end = _line_around(text, anchor, max(0, anchor - _SAMPLE_REACH), anchor + _SAMPLE_REACH)
        proven = _Line(text[start:end], frozenset).proven
        if best := max(proven.values()):
            proofs.append([name for name in MISREADINGS if proven[name] == best])
        # Neighbouring lines at first, for small files; then ever further apart, to cross a large one.
        position = end + count * count * len(text) // _SAMPLE_LINES**3 * 3
    # A line that fits several misreadings proves no new one if a plainer line has proved one of them.
    found: set[str] = set()
    for names in sorted(proofs, key=len):
        if found.isdisjoint(names):
            found.add(names[0])
    return frozenset(found)
