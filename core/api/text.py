"""Mojibake undone in a string."""

from mojiscope.diagnose.strings import without_mojibake


def fix_text(text: str) -> str:
    """With the mojibake undone that is beyond doubt, and nothing else changed."""
    if not isinstance(text, str):
        raise TypeError(f"fix_text takes a str, not {type(text).__name__}; for bytes, use mend")
    return text if text.isascii() else without_mojibake(text)
