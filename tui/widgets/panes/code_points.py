"""One character to a row, with its name."""

from mojiscope.tui.model.cells import Cell
from mojiscope.tui.text.pictures import in_column
from mojiscope.tui.text.rows import Row, fit
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.unicode.characters import hex_bytes, name_of

_LEAST_NAME = 8
# In a narrow pane "LATIN SMALL LETTER" would be all that shows of most names.
_SHORTER = (
    " LETTER",
    "LATIN ",
    " WITH",
    "CYRILLIC ",
    "GREEK ",
    "UNIFIED ",
    "CJK ",
    " SYLLABLE",
    "SMALL ",
    "CAPITAL ",
)


def _name_within(name: str, room: int) -> str:
    for word in _SHORTER:
        if len(name) > room:
            name = name.replace(word, "", 1)
    return name


class CodePoints(Pane[Cell]):
    def lay_out(self, page: int) -> list[Cell]:
        return self.pages.cells(page)

    def draw_line(self, line: Cell) -> Row:
        cell, look = line, self.look
        if cell.text:
            number, picture = (
                "+".join(map(look.code_point, cell.text)),
                in_column(cell.text[0], look.ascii_only),
            )
            name = "BYTE ORDER MARK" if cell.style == "bom" and not cell.start else name_of(cell.text[0])
        elif cell.data:
            number, picture = hex_bytes(cell.data), "✗ " if cell.finding and cell.style == "error" else "  "
            name = cell.finding.code if cell.finding and cell.style == "error" else "shift sequence"
        else:
            number, picture, name = "none", "✗ " if cell.mark == "error" else "  ", "dropped"
        head = f"{number:<6} {picture} " if len(number) != 7 else f"{number} {picture}"
        room = self.width - len(head)
        text = head + _name_within(name, room) if room >= _LEAST_NAME else head.rstrip()
        style = look.lit(cell.start, cell.end, cell.mark or cell.style)
        return fit([(text, style)], self.width, (" ", style if "cursor" in style else ""))

    def edge(self, offset: int, step: int) -> int:
        return self._shown[-1 if step > 0 else 0].start if self._shown else offset
