"""`w` in a folder: what becomes of each ticked file, and the write."""

import os
from collections import Counter
from collections.abc import Sequence

from textual.app import ComposeResult

from mojiscope.errors import Problem
from mojiscope.tui.model.folder import Entry, Folder
from mojiscope.tui.model.folder_writing import Batch
from mojiscope.tui.screens.file_table import DETAIL_ROWS, FileTable
from mojiscope.tui.text.rows import Row, apart, bar, keep_end, rule
from mojiscope.tui.text.styles import RESULT_STYLES
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.key_row import KeyRow
from mojiscope.tui.widgets.listings import Clicked, Column

# What needs a look comes first.
_RANKS = {"stopped": 0, "unsure": 1, "mended": 2, "clean": 3}


def _proposed_folder(paths: Sequence[str]) -> str:
    """Beside the one that is shown, and never one that exists."""
    is_one_folder = len(paths) == 1 and os.path.isdir(paths[0])
    stem = f"{os.path.abspath(paths[0])}-mended" if is_one_folder else "mended"
    names = (stem + (f"-{number}" if number > 1 else "") for number in range(1, 1000))
    return os.path.relpath(next((name for name in names if not os.path.lexists(name)), stem))


class FolderReview(FileTable):
    AUTO_FOCUS = "Field"

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder)
        self.field = Field(_proposed_folder(folder.request.paths))
        self._entries = folder.ticked
        self._batch = Batch(folder, self._entries, None)
        self._listed: tuple[Batch, int] | None = None

    def compose(self) -> ComposeResult:
        yield from (
            self.top,
            self.listing,
            self.details,
            Labelled("To folder", self.field),
            KeyRow(),
        )

    @property
    def _has_written(self) -> bool:
        return bool(self._batch.destination and not self._batch.problem)

    @property
    def _name_width(self) -> int:
        return max(self.app.size.width * 3 // 10, 12)

    def draw(self) -> None:
        batch, (width, height) = self._batch, self.app.size
        fates = batch.fates
        if self._listed != (batch, len(fates)):
            self._listed = batch, len(fates)
            self.listing.take(
                sorted(self._entries, key=lambda one: _RANKS[fates[one].result] if one in fates else 4)
            )
        self.field.disabled = self._has_written
        if not (self.field.disabled or self.field.has_focus):
            self.set_focus(self.field)
        self.top.show([apart([(f" {self._heading()}", "title")], self._progress(), width), self._totals()])
        columns = [Column("", 7), Column("File", self._name_width), Column("What happens")]
        self.listing.show(columns, self._cells_of, height - len(self.top.rows) - DETAIL_ROWS - 3)
        entry = self.listing.current
        fate = fates.get(entry) if entry else None
        about: Row = [(f"{fate.words} ", ""), (fate.sample, "dim")] if fate else []
        title = rule([(keep_end(entry.found.path, width - 4) if entry else "", "title")], width)
        self.show_details(title, [(str(batch.problem), "bad")] if batch.problem else about)

    def _heading(self) -> str:
        if not self._has_written:
            return "Review, then write"
        if self._batch.job.is_running:
            return "Writing"
        is_whole = len(self._batch.fates) == len(self._entries)
        return (
            "Done; the sources are unchanged"
            if is_whole
            else "Cancelled; a few more may be written, each whole"
        )

    def _progress(self) -> Row:
        is_running = self._batch.job.is_running
        return [*bar(len(self._batch.fates) / len(self._entries), 8), (" ", "")] if is_running else []

    def _totals(self) -> Row:
        counts = Counter[str](fate.result for fate in self._batch.fates.values())
        done = self._has_written
        words = {
            "mended": "mended" if done else "to mend",
            "clean": "copied" if done else "to copy as they are",
        }
        return [
            (f" {counts[result]:,} {words.get(result, f'{result}, not written')}  ", style)
            for result, style in RESULT_STYLES.items()
            if counts[result]
        ]

    def _cells_of(self, entry: Entry) -> Sequence[Row]:
        name: Row = [(self.name_of(entry, self._name_width), "")]
        if not (fate := self._batch.fates.get(entry)):
            return [], name, []
        label = "sure" if fate.result == "mended" and not self._has_written else fate.result
        return [(label, RESULT_STYLES[fate.result])], name, [(f"{fate.words} ", ""), (fate.sample, "dim")]

    def hints(self) -> list[Hint]:
        move = Hint("down", "move", "↑↓")
        if not self._has_written:
            return [Hint("enter", "write"), move, Hint("escape", "back")]
        return [move, Hint("escape", "cancel" if self._batch.job.is_running else "back")]

    def on_clicked(self, message: Clicked) -> None:
        self.host.redraw()

    def action_confirm(self) -> None:
        if self._has_written:
            if not self._batch.job.is_running:
                self.dismiss()
            return
        destination = os.path.expanduser(self.field.value)
        if not destination or "\0" in destination:
            raise Problem("Type a name for the new folder.")
        if os.path.lexists(destination) and not os.path.isdir(destination):
            raise Problem(f"{destination} is not a folder; choose another name.")
        self._batch.job.cancel()
        self._batch = Batch(self.folder, self._entries, destination)

    def action_cancel(self) -> None:
        is_writing = self._has_written and self._batch.job.is_running
        self._batch.job.cancel()
        if not is_writing:
            self.dismiss()
