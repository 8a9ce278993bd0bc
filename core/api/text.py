"""Mojibake undone in a string."""

import re
from functools import lru_cache

_LONGEST_CACHED = 1000


def fix_text(text: str) -> str:
    """With the mojibake undone of which `mend` would be sure, and nothing else changed."""
    if not isinstance(text, str):
        raise TypeError(f"fix_text takes a str, not {type(text).__name__}; for bytes, use mend")
    if text.isascii():
        return text
    return _remembered(text) if len(text) <= _LONGEST_CACHED else _fixed(text)


def _fixed(text: str) -> str:
    from mojiscope.diagnose.strings import without_mojibake

    # A lone surrogate is no part of any mojibake, and has no bytes to be weighed by.
    parts = re.split("([\ud800-\udfff]+)", text)
    parts[::2] = map(without_mojibake, parts[::2])
    return "".join(parts)


_remembered = lru_cache(maxsize=1 << 12)(_fixed)
