"""Rows of styled text. Everything drawn on the screen passes through `fit`, and so through `glyphs`."""

import re

from rich.cells import cell_len, chop_cells, set_cell_size

from mojiscope.tui.text.safe_text import visible
from mojiscope.tui.text.styles import Style

Part = tuple[str, Style]
Row = list[Part]


def width_of(row: Row) -> int:
    return sum(cell_len(visible(text)) for text, _ in row)


def fit(row: Row, width: int, fill: Part = (" ", "")) -> Row:
    """Exactly `width` cells of safe text, with neighbours of one style joined."""
    fitted: Row = []
    for text, style in row:
        text = visible(text)
        if (size := cell_len(text)) > width:
            text, size = set_cell_size(text, width - 1) + "…" if width else "", width
        if fitted and fitted[-1][1] == style:
            fitted[-1] = fitted[-1][0] + text, style
        elif text:
            fitted.append((text, style))
        width -= size
    return [*fitted, (fill[0] * width, fill[1])] if width else fitted


def apart(left: Row, right: Row, width: int, fill: Part = (" ", "")) -> Row:
    """One part at each end. The left one gives way."""
    return fit(left, max(width - width_of(right), 0), fill) + right


def wrap(row: Row, width: int, indent: int = 0) -> list[Row]:
    rows: list[Row] = [[]]
    used = 0
    for text, style in fit(row, width_of(row)):
        for word in [text] if style == "key" else re.findall("[^ ]+ *| +", text):
            for piece in (
                chop_cells(word, width - indent) if cell_len(word.rstrip()) > width - indent else [word]
            ):
                if used and used + cell_len(piece.rstrip()) > width:
                    rows.append([(" " * indent, "")])
                    used = indent
                if used + cell_len(piece) > width:
                    piece = piece.rstrip()
                rows[-1].append((piece, style))
                used += max(cell_len(piece), 1)
    return rows


def keep_end(text: str, width: int) -> str:
    """For paths, whose end says most."""
    text = visible(text)
    if cell_len(text) <= width:
        return text
    return "…" + set_cell_size(text[::-1], max(width - 1, 0))[::-1].lstrip(" ")


def hints(*pairs: tuple[str, str]) -> Row:
    return [part for key, meaning in pairs for part in ((key, "key"), (f" {meaning}  ", "dim"))]


def tabs(names: "list[str] | tuple[str, ...]", current: str) -> Row:
    return [(f" {name} ", "cursor" if name == current else "dim") for name in names]


def rule(title: Row, width: int, note: Row | None = None, corner: str = "─") -> Row:
    return apart([(f"{corner} ", "dim"), *title, (" ", "dim")], note or [], width, ("─", "dim"))


def bar(fraction: float, width: int = 20) -> Row:
    done = round(width * fraction)
    return [("━" * done, "good"), ("─" * (width - done), "dim"), (f" {fraction:.0%}", "")]
