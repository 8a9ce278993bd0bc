"""How styles look. Only the terminal's own 16 colours are used, so they suit its background."""

import os
from functools import cache

from rich.style import Style

# Each style in colour, and without.
_STYLES = {
    "dim": ("dim", "dim"),
    "label": ("dim", "dim"),
    "title": ("bold", "bold"),
    "key": ("bold cyan", "bold"),
    "good": ("green", ""),
    "bad": ("bold red", "bold"),
    "focus": ("bold reverse cyan", "bold reverse"),
    # Bytes and characters
    "blank": ("green", "dim"),
    "lead": ("magenta", "bold"),
    "continuation": ("cyan", ""),
    "bom": ("bright_blue", "italic"),
    "error": ("bold bright_white on red", "bold underline"),
    "warning": ("black on yellow", "underline"),
    "note": ("underline", "underline"),
    "changed": ("black on green", "italic underline"),
    "match": ("black on cyan", "bold italic"),
    "selected": ("bright_white on blue", "reverse dim"),
    "cursor": ("reverse", "reverse"),
    # The working
    "marker": ("magenta", "dim"),
    "payload": ("bold green", "bold"),
    "lit": ("reverse", "reverse"),
    "wrong": ("bold red", "bold underline"),
}

_ASCII_FORMS = str.maketrans("─━│┌┬┆‹›…·–×÷←→↑↓✗▲█▒", "-=|++:<>~--x/<>^vx^#=")


@cache
def style_of(names: str, coloured: bool) -> Style | None:
    return Style.parse(" ".join(_STYLES[name][not coloured] for name in names.split())) or None


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def in_ascii(text: str) -> str:
    """The same width in ASCII."""
    from rich.cells import cell_len

    return "".join(c if c.isascii() else "?" * cell_len(c) for c in text.translate(_ASCII_FORMS))
