"""Orders the encodings that a sample may be in, the likeliest first."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

import chardet

from mojiscope.core.charsets import Charset


class Ranked(NamedTuple):
    charset: Charset
    score: float
    language: str | None


def rank(sample: bytes, candidates: Sequence[Charset]) -> list[Ranked]:
    """The candidates that read the sample as text, best first."""
    import ebcdic  # noqa: F401

    def read(codec: str) -> str | None:
        try:
            return codecs.getincrementaldecoder(codec)().decode(sample)
        except (UnicodeError, LookupError):
            return None

    scores: dict[str | None, float] = {}
    for guess in chardet.detect_all(sample, ignore_threshold=True, compat_names=False):
        if guess["encoding"]:
            scores.setdefault(read(guess["encoding"]), guess["confidence"])
    scores.pop(None, None)
    ranked = [Ranked(each, scores[text], None) for each in candidates if (text := read(each.codec)) in scores]
    return sorted(ranked, key=lambda each: -each.score)
