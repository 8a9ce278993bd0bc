"""A dialog that asks for one line, in one of several modes."""

from abc import abstractmethod

from mojiscope.tui.model.state import after
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Field
from mojiscope.tui.text.rows import Row, tabs


class Prompt(Dialog):
    # Each mode, with an example of what it takes.
    modes: dict[str, str]
    label: str
    verb: str

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        text, self.mode = host.remembered.get(self.title, ("", next(iter(self.modes))))
        self.field = Field(text, selected=True)

    @abstractmethod
    def submit(self) -> None: ...

    def edited(self) -> None:
        """The text or the mode has changed."""

    def on_close(self) -> None:
        self.host.remembered[self.title] = self.field.text, self.mode

    def note(self) -> Row:
        return tabs(list(self.modes), self.mode) if len(self.modes) > 1 else []

    def body(self, width: int, room: int) -> list[Row]:
        hint: Row = [(self.modes[self.mode], "dim")]
        field = self.field.draw(self.label, width)
        return [field] if self.problem else [field, hint]

    def keys(self) -> list[tuple[str, str]]:
        return [
            ("Enter", self.verb),
            *([("Tab", "next mode")] if len(self.modes) > 1 else []),
            ("Esc", "cancel"),
        ]

    def press(self, key: str) -> None:
        if key == "enter":
            self.submit()
        elif key in ("tab", "shift+tab"):
            self.mode = after(self.mode, tuple(self.modes), 1 if key == "tab" else -1)
            self.edited()
        elif self.field.press(key):
            self.edited()

    def paste(self, text: str) -> None:
        self.field.insert(text)
        self.handle("end")
