"""`i`: how the character at the cursor is encoded, step by step."""

from mojiscope.errors import Problem
from mojiscope.explain.facts import clusters
from mojiscope.explain.steps import Section, explain_character, explain_fault
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Scroller, in_columns
from mojiscope.tui.text.rows import Row, wrap

_COLUMN = 76
_CONTEXT = 96  # bytes either side, in which to find the character's cluster


class Explain(Dialog):
    title = "Step by step"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._scroller = Scroller()

    def _sections(self, cell: Cell) -> list[Section]:
        session = self.session
        if cell.style == "error" and cell.finding and (advice := session.cursor_advice()):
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

    def body(self, width: int, room: int) -> list[Row]:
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
        rows = in_columns(blocks, width, _COLUMN)[:-1]
        return self._scroller.draw(rows, room if len(rows) > room - 6 else len(rows))

    def keys(self) -> list[tuple[str, str]]:
        return [*self._scroller.keys(), ("←→", "other character"), ("Esc", "close")]

    def press(self, key: str) -> None:
        cell = self.session.cell
        if cell and key in ("left", "h", "right", "l"):
            if other := self.session.survey.pages.at(cell.start - 1 if key in ("left", "h") else cell.end):
                self.session.update(cursor=other.start)
        elif not self._scroller.press(key) and key in ("q", "i", "enter"):
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    if not host.session.cell:
        raise Problem("there is no character to explain; s opens the scratchpad")
    return Explain(host)
