"""`mojiscope --diff A B` on the screen."""

from collections.abc import Sequence

from mojiscope.charsets.aliases import Choice
from mojiscope.conversion.settings import Settings
from mojiscope.diff.own_reading import OwnReading
from mojiscope.tui.host import Host
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import TEXT, State
from mojiscope.tui.screens.diff import Diff
from mojiscope.tui.widgets.panes.desk import Desk


class DiffApp(Host):
    def __init__(self, readings: Sequence[OwnReading], *, ascii_only: bool = False) -> None:
        super().__init__(ascii_only)
        self._readings = readings

    def _desk_for(self, reading: OwnReading) -> Desk:
        document = reading.document
        state = State(Settings(Choice(document.charset) if document.reading.chosen else None), pane=TEXT)
        return Desk(Session(document.source, state, self.in_background), self.ascii_only)

    def get_default_screen(self) -> Diff:
        return Diff(
            [*map(self._desk_for, self._readings)], [reading.is_detected for reading in self._readings]
        )
