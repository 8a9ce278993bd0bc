"""`m`, when the plan is unsure: choosing among the readings, with the preview showing each."""

from collections.abc import Iterable

from textual.widget import Widget

from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.model import Alternative, Verdict
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.text.rows import Row, fit, indented, wrap
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.listings import Choices
from mojiscope.tui.widgets.panes.desk import Desk

_SAMPLE_WIDTH = 24


class Readings(ListSheet[Alternative]):
    heading = "Which reading is right?"
    needs_preview = True
    listing: Choices[Alternative]

    def __init__(self, desk: Desk, verdict: Verdict) -> None:
        super().__init__(desk)
        self._doubt, self._why, self.listing = verdict.doubt, Canvas(), Choices()
        self.listing.take(verdict.alternatives)
        self.moved()

    def _settings(self) -> Settings:
        return self.session.with_plan_of(
            self.settings_before, self.listing.items[self.listing.index].remedies
        )

    def _row(self, alternative: Alternative) -> Row:
        return [*fit([(alternative.sample, "title")], _SAMPLE_WIDTH), (f" {alternative.sentence}", "")]

    def body(self) -> Iterable[Widget]:
        return self._why, self.listing

    def fill(self, width: int, room: int) -> None:
        self._why.show(indented(wrap([(f"Unsure: {self._doubt}.", "dim")], width - 2)[:2]))
        self.listing.show(self._row, min(len(self.listing.items), room - len(self._why.rows)))

    def hints(self) -> list[Hint]:
        return [Hint("down", "try", "↑↓"), Hint("enter", "keep"), Hint("escape", "go back")]

    def moved(self) -> None:
        self.try_out(self._settings())

    def action_confirm(self) -> None:
        self.keep(self._settings())
        self.session.update(preview=True)

    def action_cancel(self) -> None:
        self.give_up()
