"""The one widget. It sends the terminal only the parts of a frame that have changed."""

from functools import cache

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mojiscope.tui.text.rows import Row, width_of
from mojiscope.tui.text.styles import STYLES, Style, in_ascii, wants_colour

# A frame's line is the rows of the panes that lie side by side on it.
Frame = list[list[Row]]

# What a change of style or a cursor move costs on the wire, near enough.
_ESCAPE_BYTES = 10


@cache
def _rich_style(style: Style, coloured: bool) -> RichStyle | None:
    layers = [STYLES[name] for name in (style if isinstance(style, tuple) else [style])]
    words = " ".join(layer.in_colour if coloured else layer.without_colour for layer in layers)
    return RichStyle.parse(words) or None


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, ascii_only: bool) -> None:
        super().__init__()
        self._ascii_only, self._coloured = ascii_only, wants_colour()
        self.frame: Frame = []

    def show(self, frame: Frame) -> int:
        """Returns about how many bytes that sends."""
        before, self.frame, cost = self.frame, frame, 0
        for y, line in enumerate(frame):
            old = before[y] if y < len(before) else []
            x = 0
            if line != old:
                same_columns = [*map(width_of, line)] == [*map(width_of, old)]
                for number, row in enumerate(line):
                    if not same_columns or row != old[number]:
                        self.refresh(Region(x, y, width_of(row), 1))
                        cost += _ESCAPE_BYTES + sum(
                            len(text.encode()) + _ESCAPE_BYTES * bool(s) for text, s in row
                        )
                    x += width_of(row)
        return cost

    def render_lines(self, crop: Region) -> list[Strip]:
        # Not `render_line`: that route gives every segment a background, and so two escape sequences.
        return [self._strip(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def _strip(self, y: int) -> Strip:
        parts = (part for row in self.frame[y] for part in row) if y < len(self.frame) else ()
        return Strip(
            Segment(in_ascii(text) if self._ascii_only else text, _rich_style(style, self._coloured))
            for text, style in parts
        )
