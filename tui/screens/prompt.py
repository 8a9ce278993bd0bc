"""A dialog that asks for one line, in one of several modes."""

from collections.abc import Iterable
from typing import ClassVar

from textual.widget import Widget

from mojiscope.tui.screens.sheet import Sheet
from mojiscope.tui.text.rows import in_lines
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.panes.desk import Desk


class Prompt(Sheet):
    # Each mode, with an example of what it takes.
    modes: ClassVar[dict[str, str]]
    label = verb = ""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.tab_names = tuple(self.modes)
        text, self.tab = desk.remembered.get(self.heading, ("", self.tab_names[0]))
        self.field = Field(text, selected=True)
        self._line, self._example = Labelled(self.label, self.field), Canvas()

    def example(self) -> str:
        return self.modes[self.tab]

    def body(self) -> Iterable[Widget]:
        return self._line, self._example

    def fill(self, width: int, room: int) -> None:
        self._example.show([] if self.problem else in_lines([(self.example(), "dim")], width, 1))

    def closing(self) -> None:
        self.desk.remembered[self.heading] = self.typed, self.tab

    def hints(self) -> list[Hint]:
        modes = [Hint("tab", "next mode")] if len(self.modes) > 1 else []
        return [Hint("enter", self.verb), *modes, Hint("escape", "cancel")]

    def paste(self, text: str) -> None:
        """Line ends and all, since they may be what is looked for."""
        if self.field:
            self.field.paste(text)
