"""How styles look, on the screen and in what the commands print.

Only the terminal's own 16 colours are used, so they suit its background.
"""

import os
from typing import Literal, NamedTuple

lazy from rich.cells import cell_len

StyleName = Literal[
    "", "dim", "label", "title", "key", "good", "caution", "bad", "focus", "blank", "lead", "continuation", "bom",
    "error", "warning", "note", "changed", "match", "selected", "cursor", "marker", "payload", "lit", "wrong",
]  # fmt: skip

# What became of a file in a folder.
RESULT_STYLES: dict[str, StyleName] = {"mended": "good", "clean": "", "unsure": "caution", "stopped": "bad"}


class Link(NamedTuple):
    """The style of something that can be clicked."""

    style: StyleName
    action: str  # in Textual's words


def pressing(key: str, style: StyleName = "key") -> Link:
    return Link(style, f"app.press({key!r})")


# One style, a second laid over a first, or a link.
Style = StyleName | tuple[StyleName, StyleName] | Link


class Appearance(NamedTuple):
    in_colour: str  # on the screen, in Rich's words
    without_colour: str
    in_console: str = ""  # as SGR parameters, since the commands cannot wait for Rich to load


STYLES: dict[StyleName, Appearance] = {
    "": Appearance("", ""),
    "dim": Appearance("dim", "dim"),
    "label": Appearance("dim", "dim", in_console="2"),
    "title": Appearance("bold", "bold", in_console="1"),
    "key": Appearance("bold cyan", "bold"),
    "good": Appearance("green", "", in_console="32"),
    "caution": Appearance("yellow", "italic"),
    "bad": Appearance("bold red", "bold"),
    "focus": Appearance("bold reverse cyan", "bold reverse"),
    # Bytes and characters
    "blank": Appearance("green", "dim"),
    "lead": Appearance("magenta", "bold"),
    "continuation": Appearance("cyan", ""),
    "bom": Appearance("bright_blue", "italic"),
    "error": Appearance("bold bright_white on red", "bold underline", in_console="1;31"),
    "warning": Appearance("black on yellow", "underline", in_console="1;33"),
    "note": Appearance("underline", "underline", in_console="36"),
    "changed": Appearance("black on green", "italic underline"),
    "match": Appearance("black on cyan", "bold italic"),
    "selected": Appearance("bright_white on blue", "reverse dim"),
    "cursor": Appearance("reverse", "reverse"),
    # The working
    "marker": Appearance("magenta", "dim", in_console="35"),
    "payload": Appearance("bold green", "bold", in_console="32"),
    "lit": Appearance("reverse", "reverse", in_console="7"),
    "wrong": Appearance("bold red", "bold underline", in_console="1;31"),
}

_ASCII_FORMS = str.maketrans("─━│┌┬┆‹›…·–×÷←→↑↓✗◆█▁▂▃▄▅▆▇", "-=|++:<>~--x/<>^vx@#.:+*%##")


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def in_ascii(text: str) -> str:
    """The same width in ASCII."""
    return "".join(c if c.isascii() else "?" * cell_len(c) for c in text.translate(_ASCII_FORMS))
