"""`i`: how the character at the cursor is encoded, step by step."""

from typing import ClassVar

from textual.binding import BindingType

from mojiscope.errors import Problem
from mojiscope.explain.facts import clusters
from mojiscope.explain.steps import Section, explain_character, explain_fault
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.model.remedies import cursor_advice
from mojiscope.tui.model.state import TEXT
from mojiscope.tui.screens.reading_sheet import ReadingSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, in_columns, wrap
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.panes.desk import Desk

_COLUMN = 76
_CONTEXT = 96  # bytes either side, in which to find the character's cluster


class Explain(ReadingSheet):
    heading = "Step by step"
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("left,h", "across(-1)"),
        letter("right,l", "across(1)"),
        letter("i", "cancel"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        if not self.session.cell:
            raise Problem("there is no character to explain; s opens the scratchpad")

    def _sections(self, cell: Cell) -> list[Section]:
        session = self.session
        if cell.style == "error" and cell.finding and (advice := cursor_advice(session)):
            ahead = session.source.read(cell.start, cell.start + 4)
            return explain_fault(cell.finding.code, advice.sentence, ahead, session.document.charset)
        if not cell.text:
            return [
                Section(
                    "A shift sequence",
                    [[("It is no character: it changes how the bytes after it are read.", "")]],
                )
            ]
        source = session.document.charset
        others = [source, session.state.settings.plan.charset_for(source)]
        return [
            section
            for character in cell.text
            for section in explain_character(character, self._cluster(cell), others)
        ]

    def _cluster(self, cell: Cell) -> str:
        near = list(self.session.survey.pages.between(max(cell.start - _CONTEXT, 0), cell.end + _CONTEXT))
        texts = [other.text or ("\n" if other.style == "error" else "") for other in near]
        before = len("".join(texts[: near.index(cell)]))
        for cluster in clusters("".join(texts)):
            if (before := before - len(cluster)) < 0:
                return cluster
        return cell.text

    def rows(self, width: int) -> list[Row]:
        column = width // max(width // _COLUMN, 1)
        sections = self._sections(cell) if (cell := self.session.cell) else []
        blocks: list[list[Row]] = [
            [
                [(section.title, "title")],
                *(row for line in section.lines for row in wrap([("  ", ""), *line], column - 1, 4)),
                [],
            ]
            for section in sections
        ]
        return in_columns(blocks, width, _COLUMN)[:-1]

    def hints(self) -> list[Hint]:
        return [*self.scroll_hints(), Hint("right", "other character", "←→"), Hint("escape", "close")]

    def action_across(self, step: int) -> None:
        self.session.update(cursor=self.desk.pane(TEXT).across(self.session.state.cursor, step))
