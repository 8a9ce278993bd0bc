"""Deciding, line by line, which candidates are mojibake."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from mojiscope.core.mojibake.anchors import find_anchor
from mojiscope.core.mojibake.candidates import CONTEXT, Candidate, find_candidates
from mojiscope.core.mojibake.misreadings import MISREADINGS, damage

Evidence = Callable[[], frozenset[str]]

_PROOF = 2  # the gain at which a candidate needs no support
_LONGEST_CACHED = 80
_SAMPLE_LINES = 300
_SAMPLE_REACH = 200
_SAMPLE_STRIDE = 2048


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

    def __init__(self, line: str) -> None:
        self.runs: list[tuple[int, tuple[Candidate, ...]]] = []
        self.unexplained = dict.fromkeys(MISREADINGS, 0)
        self.proven: set[str] = set()
        covered = dict.fromkeys(MISREADINGS, 0)
        gains = dict.fromkeys(MISREADINGS, 0)
        padded = " " * CONTEXT + line + " " * CONTEXT
        total = 0
        for match in _non_ascii_run().finditer(line):
            start, end = match.span()
            total += end - start
            find = _cached_candidates if end - start <= _LONGEST_CACHED else find_candidates
            candidates = find(padded[start : end + 2 * CONTEXT])
            self.runs.append((start, candidates))
            for candidate in candidates:
                for misreading in candidate.misreadings:
                    covered[misreading] += candidate.end - candidate.start
                    gains[misreading] += candidate.gain
        self.whole = {name for name in MISREADINGS if covered[name] == total}
        self.covered = covered
        self.proven = {name for name in self.whole if gains[name] >= _PROOF + 1}
        for _, candidates in self.runs:
            if candidates and candidates[0].gain >= _PROOF:
                self.proven.update(candidates[0].misreadings)

    def accepts(self, candidate: Candidate, evidence: Evidence) -> bool:
        if candidate.gain >= _PROOF:
            return True
        names = candidate.misreadings
        whole = not self.whole.isdisjoint(names)
        if not self.proven.isdisjoint(names):
            return candidate.gain >= (-1 if whole else 1)
        return candidate.gain >= (0 if whole else 1) and not evidence().isdisjoint(names)

    def spans(self, evidence: Evidence) -> Iterator[Span]:
        for offset, candidates in self.runs:
            taken: set[int] = set()
            chosen = []
            for candidate in candidates:
                extent = range(candidate.start, candidate.end)
                if taken.isdisjoint(extent) and self.accepts(candidate, evidence):
                    taken.update(extent)
                    chosen.append(candidate)
            for start, end, repaired, names, _ in sorted(chosen):
                name = names[0] if names[0] == "windows-1252" else max(names, key=self.covered.__getitem__)
                yield Span(offset + start, offset + end, repaired, (name,))


def _anchored_lines(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (anchor := find_anchor(text, end)) >= 0:
        start = text.rfind("\n", end, anchor) + 1
        end = text.find("\n", anchor)
        end = len(text) if end < 0 else end
        yield start, end


def find_spans(text: str, evidence: Evidence) -> Iterator[Span]:
    """The mojibake in `text`, in order. `evidence` is called only to settle a doubtful span."""
    for start, end in _anchored_lines(text):
        for span in _Line(text[start:end]).spans(evidence):
            repaired, chain = span.repaired, span.chain
            while (inner := list(find_spans(repaired, frozenset))) and damage(
                inner[0].repaired, inner[0].chain
            ) == repaired:
                repaired, chain = inner[0].repaired, inner[0].chain + chain
            yield Span(start + span.start, start + span.end, repaired, chain)


def gather_evidence(text: str) -> frozenset[str]:
    """The misreadings that a sample of a file proves."""
    return frozenset(name for span in find_spans(text[:16384], frozenset) for name in span.chain)
