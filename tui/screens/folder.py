"""`mojiscope DIR`: a table of files."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input

from mojiscope.conversion.settings import Settings
from mojiscope.errors import Problem
from mojiscope.tui.model.folder import ORDERS, Entry, Folder
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import State, after
from mojiscope.tui.screens.bench import Bench
from mojiscope.tui.screens.file_table import DETAIL_ROWS, FileTable
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, apart, bar, keep_end, rule, width_of
from mojiscope.tui.text.styles import StyleName
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.key_row import KeyRow
from mojiscope.tui.widgets.listings import Clicked, Column
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import size_in_words
lazy from mojiscope.tui.screens.folder_review import FolderReview

_WIDE = 100
_HELP = (
    "Enter inspects a file, and Esc comes back with your decisions. Space ticks it, m ticks all that are sure to "
    "be mended, a ticks all shown, and w writes the ticked to another folder. s sorts, S reverses, / filters."
)


class FolderScreen(FileTable):
    LAST_HINTS = 2
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("space", "tick"),
        letter("a", "tick_all"),
        letter("m", "tick_mendable"),
        letter("s", "sort"),
        letter("S", "reverse"),
        letter("/", "filter"),
        letter("w", "review"),
        letter("?", "help"),
        letter("q", "quit"),
    ]

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder)
        self.field = Field(placeholder="words of a name, encoding, story or confidence; !word leaves out")
        self._line = Labelled("Filter", self.field)
        self._line.display = self._is_warned = False
        self._name_width = 0

    def compose(self) -> ComposeResult:
        yield from (self.top, self.listing, self._line, self.details, KeyRow())

    def _catch_up(self) -> None:
        """The highlight stays on its file, or at the top until it has been moved."""
        shown, current = self.folder.shown, self.listing.current
        if shown is not self.listing.items:
            self.listing.take(shown, shown.index(current) if self.listing.index and current in shown else 0)

    def before_action(self, action: str) -> None:
        super().before_action(action)
        self._is_warned &= action.startswith(("quit", "app.press"))
        self._catch_up()

    def draw(self) -> None:
        folder, (width, height) = self.folder, self.app.size
        self._catch_up()
        self.top.show([self._title(width), self._totals()])
        is_wide, arrow = width >= _WIDE, "↓" if folder.is_reversed else "↑"
        self._name_width = max((width - 50) * 2 // 5 if is_wide else width - 60, 12)
        widths = (self._name_width + 2, 8, 12, 14 if is_wide else 9, 11 if is_wide else 6)
        titles = ("  File", "Size", "Encoding", "Story", "Confidence" if is_wide else "Conf.")
        columns = [
            Column(title + arrow * (order == folder.order), size)
            for title, order, size in zip(titles, ORDERS, widths, strict=True)
        ]
        room = height - len(self.top.rows) - self._line.display - DETAIL_ROWS - 2
        self.listing.show([*columns, Column("Sample")], self._cells_of, room)
        self._draw_details(width)

    def _title(self, width: int) -> Row:
        folder = self.folder
        status: Row = [("scanning ", "dim"), *bar(folder.progress, 8)] if folder.progress is not None else []
        if ticked := folder.counts["ticked"]:
            status.insert(0, (f"{ticked:,} ticked ", "good"))
        name = keep_end(" ".join(folder.request.paths), width - width_of(status) - 4)
        return apart([(f" {name}", "title")], [*status, (" ", "")], width)

    def _totals(self) -> Row:
        counts = self.folder.counts
        row: Row = [(f" {plural(len(self.folder.entries), 'file')}", "")]
        kinds: dict[str, StyleName] = {
            "to mend": "caution",
            "unsure": "bad",
            "binary": "dim",
            "ignored": "dim",
        }
        for kind, style in kinds.items():
            row += [(f"   {counts[kind]:,} {kind}{' left out' * (kind == 'binary')}", style)] * bool(
                counts[kind]
            )
        return row + [(f"   {problem}", "bad") for problem in self.folder.problems[:1]]

    def _cells_of(self, entry: Entry) -> Sequence[Row]:
        outline = entry.as_set or entry.outline
        style: StyleName = "caution" if outline.is_mendable else "" if outline.story == "clean" else "bad"
        return (
            [("x " if entry.is_ticked else "  ", "good"), (self.name_of(entry, self._name_width), "")],
            [(size_in_words(outline.size).replace("bytes", "B").rjust(8), "")],
            [(outline.encoding, "")],
            [(outline.story, style)],
            [("yours", "good") if entry.session else (outline.confidence, style)],
            [(outline.sample, "")],
        )

    def _draw_details(self, width: int) -> None:
        if not (entry := self.listing.current):
            why = (
                "No file matches; Esc shows them all."
                if self.folder.entries
                else "There are no text files here."
            )
            self.show_details(rule([], width), [(why if self.folder.progress is None else "", "dim")])
            return
        place: Row = [(f" {self.listing.index + 1:,} of {len(self.listing.items):,} ", "dim")]
        title = rule([(keep_end(entry.found.path, width - width_of(place) - 4), "title")], width, place)
        outline = entry.as_set or entry.outline
        self.show_details(title, [(f"{outline.sentence} ", ""), (outline.sample, "dim")])

    def hints(self) -> list[Hint]:
        if self.field.has_focus:
            return [Hint("down", "move", "↑↓"), Hint("enter", "keep the filter"), Hint("escape", "show all")]
        meanings = {"enter": "open", "space": "tick", "m": "tick sure", "w": "write", "/": "filter"}
        meanings |= {"s": "sort", "a": "tick all", "q": "quit", "?": "help"}
        return [Hint(*pair) for pair in meanings.items()]

    def on_input_changed(self, event: Input.Changed) -> None:
        self.host.guarded(partial(self.folder.filter, self.field.value))

    def on_clicked(self, message: Clicked) -> None:
        self.notice = None
        self.host.guarded(self._inspect if message.chooses else lambda: None)

    def action_filter(self) -> None:
        self._line.display = True
        self.set_focus(self.field)

    def action_cancel(self) -> None:
        current = self.listing.current
        self.field.fill("")
        self.folder.filter("")
        self.listing.take(self.folder.shown, self.folder.shown.index(current) if current else 0)
        self._leave_filter()

    def _leave_filter(self) -> None:
        self._line.display = bool(self.field.value)
        self.set_focus(None)

    def action_confirm(self) -> None:
        self._leave_filter() if self.field.has_focus else self._inspect()

    def _inspect(self) -> None:
        if not (entry := self.listing.current):
            return
        folder, request = self.folder, self.folder.request
        if not (session := entry.session):
            source = request.open(entry.found)
            session = Session(source, State(Settings(request.choose(source), request.plan)), folder.guarded)
        bench = Bench(Desk(session, self.host.ascii_only), partial(self._come_back, entry, session))
        self.app.push_screen(bench)

    def _come_back(self, entry: Entry, session: Session) -> None:
        session.rest()
        is_decided = bool(session.state.history) and session.source.path == entry.found.path
        if is_decided and not entry.session:
            self.folder.tick([entry], True)
        entry.keep(session if is_decided else None)

    def action_tick(self) -> None:
        if entry := self.listing.current:
            self.folder.tick([entry], not entry.is_ticked)
            self.listing.move(1)

    def action_tick_all(self) -> None:
        shown = self.folder.shown
        self.folder.tick(shown, not all(entry.is_ticked for entry in shown))
        if self.folder.progress is not None:
            self.notice = "That is all so far; the scan goes on.", "caution"

    def action_tick_mendable(self) -> None:
        mendable = [entry for entry in self.folder.shown if entry.outline.is_mendable]
        self.folder.tick(mendable, True)
        so_far = "" if self.folder.progress is None else " so far; the scan goes on"
        self.notice = f"Ticked {plural(len(mendable), 'file')}{so_far}. w reviews them.", "good"

    def action_sort(self) -> None:
        self.folder.sort(after(self.folder.order, tuple(ORDERS)))
        self.listing.take(self.folder.shown, 0)

    def action_reverse(self) -> None:
        self.folder.sort(self.folder.order, is_reversed=not self.folder.is_reversed)
        self.listing.take(self.folder.shown, 0)

    def action_review(self) -> None:
        if not self.folder.counts["ticked"]:
            raise Problem("No file is ticked. Space ticks one, m those to mend, and a all that are shown.")
        self.app.push_screen(FolderReview(self.folder))

    def action_help(self) -> None:
        self.notice = _HELP, ""

    def action_quit(self) -> None:
        if (count := self.folder.unwritten_count) and not self._is_warned:
            self._is_warned = True
            raise Problem(
                f"Decisions in {plural(count, 'file')} are not written yet: w writes, q again quits."
            )
        self.app.exit()
