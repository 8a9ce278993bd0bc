"""`?`: the keys, and what the colours mean."""

from mojiscope.tui.model.keys import GROUPS
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Scroller, in_columns
from mojiscope.tui.text.rows import Row
from mojiscope.tui.text.styles import StyleName

_LEGEND: tuple[tuple[str, StyleName, str], ...] = (
    ("41", "", "ASCII"),
    ("0A", "blank", "whitespace or control"),
    ("C3", "lead", "lead byte"),
    ("A9", "continuation", "continuation byte"),
    ("EF", "bom", "BOM or shift sequence"),
    ("!B0", "error", "error, or loss"),
    ("00", "warning", "warning"),
    ("C2", "changed", "changed in the preview"),
    ("←0010", "dim", "from this source offset"),
)


class Help(Dialog):
    title = "Help"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._scroller = Scroller()

    def body(self, width: int, room: int) -> list[Row]:
        blocks: dict[str, list[Row]] = {
            group: [[(f"{action.label:<9}", "key"), (action.meaning, "")] for action in actions]
            for group, actions in GROUPS.items()
        }
        blocks["Colours"] = [
            [(sample, style), (" " * (9 - len(sample)) + meaning, "")] for sample, style, meaning in _LEGEND
        ]
        order = ("Find", "Convert", "Move", "Understand", "Other", "Colours")
        return self._scroller.draw(
            in_columns([[[(name, "title")], *blocks[name], []] for name in order], width, 39), room
        )

    def keys(self) -> list[tuple[str, str]]:
        return [*self._scroller.keys(), ("Esc", "close"), ("mouse", "click, drag, wheel")]

    def press(self, key: str) -> None:
        if not self._scroller.press(key) and key in ("q", "?", "enter"):
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    return Help(host)
