"""A line to type in and a list to choose from."""

from collections.abc import Callable

from rich.cells import cell_len

from mojiscope.tui.text.rows import Row, fit, keep_end
from mojiscope.tui.text.safe_text import visible
from mojiscope.tui.text.styles import Style


class Field:
    def __init__(self, text: str = "", *, selected: bool = False) -> None:
        """Typing replaces a `selected` text; an arrow key keeps it for editing."""
        self.text, self._caret, self._selected = text, len(text), selected and bool(text)

    def insert(self, text: str) -> None:
        if self._selected:
            self.text, self._caret, self._selected = "", 0, False
        self.text = self.text[: self._caret] + text + self.text[self._caret :]
        self._caret += len(text)

    def press(self, key: str) -> bool:
        """Whether the key was one of the field's."""
        caret, end = self._caret, len(self.text)
        word = self.text.rfind(" ", 0, max(caret - 1, 0)) + 1
        moves = {"left": caret - 1, "right": caret + 1, "home": 0, "ctrl+a": 0, "end": end, "ctrl+e": end}
        cuts = {"backspace": (caret - 1, caret), "delete": (caret, caret + 1), "ctrl+u": (0, caret),
                "ctrl+k": (caret, end), "ctrl+w": (word, caret)}  # fmt: skip
        if len(key) == 1:
            self.insert(key)
        elif key in moves:
            self._caret, self._selected = min(max(moves[key], 0), end), False
        elif key in cuts:
            start, stop = (0, end) if self._selected else cuts[key]
            self._caret, self._selected = max(start, 0), False
            self.text = self.text[: self._caret] + self.text[stop:]
        else:
            return False
        return True

    def draw(self, label: str, width: int) -> Row:
        text, caret = self.text, self._caret
        under = visible(text[caret : caret + 1] or " ")
        before = keep_end(text[max(caret - width, 0) : caret], width - cell_len(label + under) - 2)
        style: Style = "selected" if self._selected else ""
        return fit(
            [(f"{label} ", "key"), (before, style), (under, "cursor"), (text[caret + 1 : caret + width], "")],
            width,
        )


class Picker:
    """A highlight that moves over some rows, in a window that follows it."""

    def __init__(self) -> None:
        self.index = self.top = 0
        self._height = 1

    def press(self, key: str, count: int) -> bool:
        steps = {"up": -1, "down": 1, "pageup": -self._height, "pagedown": self._height}
        if key in steps:
            self.index = max(min(self.index + steps[key], count - 1), 0)
        return key in steps

    def click(self, row: int, count: int) -> bool:
        if hit := 0 <= row < self._height and self.top + row < count:
            self.index = self.top + row
        return hit

    def draw(self, count: int, row_of: Callable[[int], Row], width: int, height: int) -> list[Row]:
        self._height = height = max(height, 1)
        self.index = max(min(self.index, count - 1), 0)
        if not self.top <= self.index < self.top + height:
            self.top = self.index - height // 2
        self.top = max(min(self.top, count - height), 0)
        rows: list[Row] = []
        for number in range(self.top, min(self.top + height, count)):
            row = fit(row_of(number), width)
            rows.append([("".join(text for text, _ in row), "cursor")] if number == self.index else row)
        return rows + [[]] * (height - len(rows))


class Scroller:
    """A window on rows that are only read."""

    def __init__(self) -> None:
        self._top, self._height, self._count = 0, 1, 0

    def press(self, key: str) -> bool:
        page, whole = self._height - 1, self._count
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "pagedown": page, " ": page,
                 "home": -whole, "g": -whole, "end": whole, "G": whole}  # fmt: skip
        self._top = max(min(self._top + steps.get(key, 0), whole - self._height), 0)
        return key in steps

    def draw(self, rows: list[Row], height: int) -> list[Row]:
        self._height, self._count = height, len(rows)
        self.press("")
        return rows[self._top : self._top + height] + [[]] * (height - len(rows))

    def keys(self) -> list[tuple[str, str]]:
        below = self._count - self._top - self._height
        return (
            [("↑↓ Space", f"scroll ({below} more rows)" if below > 0 else "scroll")]
            if self._count > self._height
            else []
        )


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
