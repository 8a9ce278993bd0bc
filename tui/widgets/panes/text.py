"""The text as real lines, numbered and wrapped.

It is the rightmost pane, so a glyph of uncertain width shifts nothing.
"""

from typing import NamedTuple

from rich.cells import cell_len

from mojiscope.charsets.table import Family
from mojiscope.codes import Cause
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.text.pictures import accent_width, in_reading, in_text, is_accent
from mojiscope.tui.text.rows import Row
from mojiscope.tui.text.styles import StyleName
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.unicode.characters import hex_bytes

_MOST_ACCENTS = 4


class Glyph(NamedTuple):
    start: int
    end: int
    picture: str
    width: int
    style: StyleName


class TextLine(NamedTuple):
    start: int
    end: int
    cells: list[Cell]
    page_start: int
    line: int | None  # counted from the page's first; None where a line goes on


class Text(Pane[TextLine]):
    @property
    def gutter_width(self) -> int:
        return len(str(self.look.last_line)) + 1

    def _picture(self, cell: Cell) -> str:
        if self.look.is_plain and cell.text and not (cell.mark and cell.finding):
            return "".join(in_reading(character, self.look.ascii_only) for character in cell.text)
        if len(cell.text) == 1:
            return in_text(cell.text, self.look.ascii_only)
        if cell.text:
            return "".join(in_text(character, self.look.ascii_only) for character in cell.text)
        if cell.style == "error":
            return f"‹{hex_bytes(cell.data)}›"
        return (
            ""
            if cell.data
            else "‹lost›"
            if cell.mark == "error"
            else "‹no BOM›"
            if cell.cause is Cause.BOM
            else "‹cut›"
        )

    def _sits_on(self, cell: Cell, base: Cell) -> bool:
        return not (self.look.ascii_only or base.style or cell.style) and is_accent(cell.text[:1])

    def lay_out(self, page: int) -> list[TextLine]:
        cells, room = self.pages.cells(page), max(self.width - self.gutter_width, 1)
        page_start = self.pages.document.page_start(page)
        breaks = ("\n", "\r", "\x85") if self.pages.document.charset.family is Family.EBCDIC else ("\n", "\r")
        lines: list[TextLine] = []
        first = used = line = word = used_before_word = accents = 0
        starts_line = True

        def close(after: int) -> None:
            nonlocal first, starts_line
            number = line if starts_line else None
            lines.append(
                TextLine(cells[first].start, cells[after - 1].end, cells[first:after], page_start, number)
            )
            first, starts_line = after, False

        for index, cell in enumerate(cells):
            text = cell.text
            if " " <= text <= "~" and len(text) == 1:
                width = 1
            else:
                accents = accents + 1 if index > first and self._sits_on(cell, cells[index - 1]) else 0
                width = (
                    accent_width(text[0]) if accents % (_MOST_ACCENTS + 1) else cell_len(self._picture(cell))
                )
            if used + width > room and index > first:
                at_word = (
                    word > first and used_before_word > room // 3 and used - used_before_word + width <= room
                )
                used = used - used_before_word if at_word else 0
                close(word if at_word else index)
            used += width
            if text in (" ", ",", ";", "\t"):
                word, used_before_word = index + 1, used
            elif text in breaks and not (
                text == "\r" and index + 1 < len(cells) and cells[index + 1].text == "\n"
            ):
                close(index + 1)
                used, starts_line, line = 0, text != "\x85", line + (text != "\x85")
        if first < len(cells):
            close(len(cells))
        return lines

    def _glyphs(self, line: TextLine) -> list[Glyph]:
        glyphs: list[Glyph] = []
        accents = 0
        for index, cell in enumerate(line.cells):
            accents = accents + 1 if index and self._sits_on(cell, line.cells[index - 1]) else 0
            if accents % (_MOST_ACCENTS + 1):
                base = glyphs.pop()
                picture = base.picture + cell.text
                glyphs.append(
                    Glyph(base.start, cell.end, picture, cell_len(picture), cell.mark or base.style)
                )
            else:
                picture = self._picture(cell)
                style = cell.mark or (
                    "" if cell.text == " " or (self.look.is_plain and cell.text) else cell.style
                )
                glyphs.append(Glyph(cell.start, cell.end, picture, cell_len(picture), style))
        return glyphs

    def draw_line(self, line: TextLine) -> Row:
        label = ""
        if line.line is not None:
            page_place = self.look.place(line.page_start)
            if not page_place:
                label = "·"
            elif line.line or page_place.column == 1:
                label = str(page_place.line + line.line)
        row: Row = [(f"{label:>{self.gutter_width - 1}} ", "dim")]
        for glyph in self._glyphs(line):
            style = self.look.lit(glyph.start, glyph.end, glyph.style)
            is_hidden_cursor = style == "cursor" and self.look.is_plain and not glyph.width
            row.append((" " if is_hidden_cursor else glyph.picture, style))
        return row

    def offset_in(self, line: TextLine, x: int) -> int:
        x -= self.gutter_width
        for glyph in self._glyphs(line):
            if (x := x - glyph.width) < 0:
                return glyph.start
        return line.cells[-1].start

    def column_of(self, line: TextLine, offset: int) -> int:
        return self.gutter_width + sum(glyph.width for glyph in self._glyphs(line) if glyph.end <= offset)
