"""Rows of styled text. Everything drawn on the screen passes through `fit`, and so through `visible`."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size

from mojiscope.tui.text.styles import Link, Style, pressing
from mojiscope.unicode.safe_text import visible

Part = tuple[str, Style]
Row = list[Part]


def width_of(row: Row) -> int:
    return sum(cell_len(visible(text)) for text, _ in row)


def fit(row: Row, width: int, fill: Part = (" ", ""), keep: str = "") -> Row:
    """Exactly `width` cells of safe text, with neighbours of one style joined."""
    fitted: Row = []
    for number, (text, style) in enumerate(row):
        text = visible(text, keep)
        size = cell_len(text)
        if size > width or (size == width and any(cell_len(later.strip()) for later, _ in row[number + 1 :])):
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
        for word in [text] if style == "key" or isinstance(style, Link) else re.findall("[^ ]+ *| +", text):
            for piece in (
                chop_cells(word, width - indent) if cell_len(word.rstrip()) > width - indent else [word]
            ):
                if used and used + cell_len(piece.rstrip()) > width:
                    # Punctuation stays with its word, though that has another style.
                    clings = piece[0] in ".,:;" and len(rows[-1]) > 2 and not rows[-1][-1][0].endswith(" ")
                    rows.append([(" " * indent, ""), *([rows[-1].pop()] if clings else [])])
                    used = width_of(rows[-1])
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


def key_for(key: str, meaning: str) -> Row:
    return [(key, pressing(key)), (f" {meaning}", "")]


def tabs(names: Iterable[str], current: str, action: str = "screen.choose_tab") -> Row:
    """A click runs `action` with the tab's name."""
    return [
        (f" {name} ", Link("cursor" if name == current else "dim", f"{action}({name!r})")) for name in names
    ]


def indented(rows: Iterable[Row]) -> list[Row]:
    return [[(" ", ""), *row] for row in rows]


def in_lines(row: Row, width: int, count: int) -> list[Row]:
    """Wrapped to exactly `count` rows within a margin. The last shows if there was more."""
    lines = wrap(row, width - 2)
    if len(lines) > count:
        lines[count - 1] = fit([*lines[count - 1], *lines[count]], width - 2)
    return indented((lines + [[]] * count)[:count])


def rule(title: Row, width: int, note: Row | None = None, corner: str = "─") -> Row:
    return apart([(f"{corner} ", "dim"), *title, (" ", "dim")], note or [], width, ("─", "dim"))


def in_columns(blocks: list[list[Row]], width: int, least_width: int) -> list[Row]:
    """Blocks of rows, in reading order, over as many columns as fit."""
    count = max(width // least_width, 1)
    share = sum(map(len, blocks)) / count
    columns: list[list[Row]] = [[]]
    for block in blocks:
        if columns[-1] and len(columns) < count and len(columns[-1]) + len(block) / 2 > share:
            columns.append([])
        columns[-1] += block
    height = max(map(len, columns))
    return [
        [part for column in columns for part in fit(column[y] if y < len(column) else [], width // count)]
        for y in range(height)
    ]


def bar(fraction: float, width: int = 20) -> Row:
    done = round(width * fraction)
    return [("━" * done, "good"), ("─" * (width - done), "dim"), (f" {fraction:.0%}", "")]
