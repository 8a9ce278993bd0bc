"""`:`: go to an offset or a line."""

from typing import ClassVar

from mojiscope.document.user_input import parse_place
from mojiscope.errors import Problem
from mojiscope.tui.model import jumps
from mojiscope.tui.screens.prompt import Prompt

_QUIT = ("q", "q!", "quit", "qa")


class GoTo(Prompt):
    heading, label, verb = "Go to", ":", "go"
    modes: ClassVar[dict[str, str]] = {
        "position": "An offset such as 8000 or 0x1F40, 50%, a line L120, line and column L120:7, or q."
    }

    def _reminder(self) -> str:
        """In vim and less a bare number is a line."""
        number = self.typed.strip()
        return f"{number} is a byte offset; for line {number}, type L{number}." if number.isdecimal() else ""

    def example(self) -> str:
        return self._reminder() or super().example()

    def action_confirm(self) -> None:
        if self.typed.strip() in _QUIT:
            self.app.exit() if self.typed.strip().endswith("!") else self.close_for("quit")
            return
        place = parse_place(self.typed)
        try:
            jumps.to_place(self.session, place, self._reminder())
        except Problem as problem:
            raise Problem(f"{problem}. {self._reminder()}".removesuffix(". ")) from None
        self.close()
