"""`?`: how the usual jobs are done, the keys, and what the colours mean."""

from typing import ClassVar

from textual.binding import BindingType

from mojiscope.tui.model.keys import GROUPS
from mojiscope.tui.screens.reading_sheet import ReadingSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, in_columns, wrap
from mojiscope.tui.text.styles import StyleName
from mojiscope.tui.view import Hint

# Keys stand between asterisks.
_JOBS = (
    ("Mend a file", "*m* takes the plan, *a* checks its changes, *w* writes a copy."),
    ("Keep one place", "*]* or */* goes to it, and *-* leaves it alone."),
    ("Fill in a letter", "*]* goes to the cut or lost one, and *=* types it."),
    ("Export", "*t* picks the target; in *a*, *=* gives each loss a substitute."),
)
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
    ("▁▃▆", "bad", "on the map: how many"),
)
_JOB_WIDTH, _KEY_WIDTH, _COLUMN = 18, 9, 38


def _labelled(label: str, style: StyleName, meaning: str) -> Row:
    return [(label, style), (" " * max(_KEY_WIDTH - len(label), 1) + meaning, "")]


class Help(ReadingSheet):
    heading = "Help"
    BINDINGS: ClassVar[list[BindingType]] = [letter("?", "cancel")]

    def rows(self, width: int) -> list[Row]:
        jobs: list[Row] = []
        for job, how in _JOBS:
            parts: Row = [(text, "key" if number % 2 else "") for number, text in enumerate(how.split("*"))]
            jobs += wrap([(f"{job:<{_JOB_WIDTH}}", "title"), *parts], width, min(_JOB_WIDTH, width // 2))
        blocks = {
            group: [_labelled(action.label, "key", action.meaning) for action in actions]
            for group, actions in GROUPS.items()
        }
        blocks["Colours"] = [_labelled(*entry) for entry in _LEGEND]
        order = ("Mend", "Find", "Move", "Convert", "Look", "Other", "Colours")
        return [
            *jobs,
            [],
            *in_columns([[[(name, "title")], *blocks[name], []] for name in order], width, _COLUMN),
        ]

    def hints(self) -> list[Hint]:
        return [*self.scroll_hints(), Hint("escape", "close")]


_DIFF_KEYS = (
    ("↑ ↓ [ ]", "previous and next difference"),
    ("PgUp PgDn", "a page of differences; g and G, the first and the last"),
    ("o", "turn to the other file; the keys below act on that one"),
    ("← →", "move its cursor"),
    ("e", "read it as another encoding"),
    ("i", "how the character at its cursor is encoded"),
    ("/ n N :", "search it, or go to an offset or line"),
    ("v y", "select and copy"),
    ("Tab z Z d", "next pane, zoom, plain view, and the radix"),
    ("q", "quit"),
)


class DiffHelp(Help):
    def rows(self, width: int) -> list[Row]:
        return [[(f"{keys:<11}", "key"), (meaning, "")] for keys, meaning in _DIFF_KEYS]
