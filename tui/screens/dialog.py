"""What dialogs share. Each is a sheet under the panes, which stay in view and follow it live."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from mojiscope.errors import Problem
from mojiscope.tui.model.session import Session
from mojiscope.tui.text.rows import Row, hints, rule, wrap


class Host(ABC):
    """What a dialog may ask of the inspector."""

    session: Session
    ascii_only: bool
    dialog: "Dialog | None"
    copy_to_clipboard: Callable[[str], None]
    remembered: dict[str, tuple[str, str]]  # by dialog: what was typed last time, and in which mode

    @abstractmethod
    def perform(self, name: str) -> None: ...

    def close(self) -> None:
        if self.dialog:
            self.dialog.on_close()
        self.dialog = None


class Dialog(ABC):
    title: str
    needs_preview = False

    def __init__(self, host: Host) -> None:
        self.host, self.session = host, host.session
        self.problem = ""

    @abstractmethod
    def body(self, width: int, room: int) -> list[Row]:
        """At most `room` rows."""

    @abstractmethod
    def keys(self) -> list[tuple[str, str]]:
        """The hints for the last row."""

    @abstractmethod
    def press(self, key: str) -> None: ...

    def cancel(self) -> None:
        self.host.close()

    def on_close(self) -> None:  # noqa: B027 (most have nothing to stop)
        pass

    def paste(self, text: str) -> None:  # noqa: B027
        pass

    def click(self, row: int) -> None:  # noqa: B027
        pass

    def note(self) -> Row:
        """For the right end of the title row."""
        return []

    def handle(self, key: str) -> None:
        """A Problem is shown in the dialog, which stays open with what was typed."""
        self.problem = ""
        try:
            self.cancel() if key == "escape" else self.press(key)
        except Problem as problem:
            if self.host.dialog is not self:
                raise
            self.problem = str(problem)

    def draw(self, width: int, height: int) -> list[Row]:
        problem = wrap([(self.problem, "bad")], width - 2)[:3] if self.problem else []
        room = height - 2 - len(problem)
        rows = [*self.body(width - 2, room)[:room], *problem, hints(*self.keys())]
        return [
            rule([(f" {self.title} ", "focus")], width, self.note()),
            *([(" ", ""), *row] for row in rows),
        ]
