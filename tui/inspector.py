"""Keys and clicks, turned into new states."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from mojiscope.document.source import open_source
from mojiscope.errors import Problem
from mojiscope.rules.model import Setting
from mojiscope.tui.layout import Layout
from mojiscope.tui.model import jumps
from mojiscope.tui.model.keys import BINDINGS
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import PANE_COUNT, RADIXES, after, with_next_bom, with_next_newline
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.widgets.panes import file_map
from mojiscope.tui.widgets.panes.base import Pane

_WHEEL_ROWS = 3
# A dialog works through its whole field on every key.
_MOST_PASTED = 50_000


class Inspector(Host):
    def __init__(
        self, session: Session, ascii_only: bool, copy: Callable[[str], None], leave: Callable[[], None]
    ) -> None:
        self.session, self.ascii_only, self.copy_to_clipboard, self._leave = session, ascii_only, copy, leave
        self.layout = Layout(session, ascii_only)
        self.dialog: Dialog | None = None
        self.remembered = {}
        self._column: int | None = None  # kept while the cursor goes up and down

    def press(self, key: str) -> None:
        """`key` is a printable character, or Textual's name for any other key."""
        if key == "ctrl+c":
            self._leave()
        elif self.dialog:
            self.dialog.handle(key)
        elif key in BINDINGS:
            self.perform(BINDINGS[key])

    def perform(self, name: str) -> None:
        self.session.notice = None
        if name not in ("up", "down", "page_up", "page_down"):
            self._column = None
        if name != "cancel":
            self.session.stop_pursuit()
        if action := getattr(self, f"do_{name}", None):
            action()
        else:
            self.dialog = import_module(f"mojiscope.tui.screens.{name}").open_dialog(self)

    def paste(self, text: str) -> None:
        if self.dialog and len(text) > _MOST_PASTED:
            self.dialog.problem = (
                f"Nothing pasted: the limit is {_MOST_PASTED:,} characters. Save it to a file, and open that."
            )
        elif self.dialog:
            self.dialog.paste(text)

    def click(self, x: int, y: int, *, dragging: bool = False) -> None:
        layout, session = self.layout, self.session
        if self.dialog:
            if not dragging:
                self.dialog.click(y - layout.dialog_row - 1)
            return
        session.notice, self._column = None, None
        if y == layout.map_row:
            session.update(cursor=file_map.offset_at(x, layout.width, session.source.size))
        for trio in (layout.source, layout.target):
            if y in trio.rows and (offset := trio.offset_at(x, y)) is not None:
                anchor = session.state.anchor
                if dragging and anchor is None and offset != session.state.cursor:
                    anchor = session.state.cursor
                session.update(cursor=offset, pane=trio.pane_at(x), anchor=anchor if dragging else None)

    def wheel(self, x: int, direction: int) -> None:
        if self.dialog:
            self.dialog.handle("down" if direction > 0 else "up")
        else:
            self._column = None
            self._move_rows(direction * _WHEEL_ROWS, self.layout.source.pane_at(x), scrolling=True)

    def _pane(self, number: int | None = None) -> Pane[Any]:
        return self.layout.pane(self.session.state.pane if number is None else number)

    def _move_rows(self, rows: int, number: int | None = None, *, scrolling: bool = False) -> None:
        pane, cursor = self._pane(number), self.session.state.cursor
        if self._column is None:
            self._column = pane.column(cursor)
        if scrolling:
            pane.scroll(rows)
        self.session.update(cursor=pane.down(cursor, rows, self._column))

    def do_left(self) -> None:
        self.session.update(cursor=self._pane().across(self.session.state.cursor, -1))

    def do_right(self) -> None:
        self.session.update(cursor=self._pane().across(self.session.state.cursor, 1))

    def do_up(self) -> None:
        self._move_rows(-1)

    def do_down(self) -> None:
        self._move_rows(1)

    def do_page_up(self) -> None:
        self._move_rows(-self._pane().height, scrolling=True)

    def do_page_down(self) -> None:
        self._move_rows(self._pane().height, scrolling=True)

    def do_row_start(self) -> None:
        self.session.update(cursor=self._pane().edge(self.session.state.cursor, -1))

    def do_row_end(self) -> None:
        self.session.update(cursor=self._pane().edge(self.session.state.cursor, 1))

    def do_file_start(self) -> None:
        self.session.update(cursor=0)

    def do_file_end(self) -> None:
        self.session.update(cursor=self.session.source.size)

    def do_next_pane(self) -> None:
        self.session.update(pane=(self.session.state.pane + 1) % PANE_COUNT)

    def do_previous_pane(self) -> None:
        self.session.update(pane=(self.session.state.pane - 1) % PANE_COUNT)

    def do_next_finding(self) -> None:
        jumps.to_finding(self.session, backwards=False)

    def do_previous_finding(self) -> None:
        jumps.to_finding(self.session, backwards=True)

    def do_next_match(self) -> None:
        jumps.to_match(self.session, backwards=False)

    def do_previous_match(self) -> None:
        jumps.to_match(self.session, backwards=True)

    def do_radix(self) -> None:
        self.session.update(radix=after(self.session.state.radix, RADIXES))

    def do_preview(self) -> None:
        self.session.update(preview=not self.session.state.preview)

    def do_bom(self) -> None:
        session, settings = self.session, self.session.state.settings
        target = settings.plan.charset_for(session.document.charset)
        if not target.bom:
            session.say(f"{target.name} has no BOM; t chooses another target.", "dim")
        session.change(with_next_bom(settings, bool(target.bom)))

    def do_newline(self) -> None:
        self.session.change(with_next_newline(self.session.state.settings))

    def do_mend(self) -> None:
        session = self.session
        verdict, remedies = session.survey.verdict, session.next_remedies()
        if verdict and verdict.doubt and not session.has_taken_plan:
            self.perform("readings")
        elif not remedies:
            waiting = "No remedy is suggested here" if verdict else "The scan has no suggestion yet"
            session.say(f"{waiting}; x lists every repair.", "dim")
        elif remedies[0].setting is Setting.SOURCE:
            session.take(remedies)
            session.say(f"Now read as {remedies[0].value}. w writes a converted copy; u undoes.", "good")
        else:
            session.take(remedies)
            session.update(preview=True)
            if session.cursor_advice() is None and session.survey.index.counts:
                jumps.to_finding(session, backwards=False)

    def do_undo(self) -> None:
        self.session.say("Undone." if self.session.state.history else "No change of settings to undo.", "dim")
        self.session.set(self.session.state.undone())

    def do_select(self) -> None:
        self.session.set(self.session.state.toggled_selection())

    def do_reload(self) -> None:
        session = self.session
        if path := session.source.path:
            session.set(session.state._replace(anchor=None), open_source(path, pipes=False))
        elif session.survey.failure:
            session.scan_again()
        else:
            raise Problem("only a file can be reloaded; o opens one")
        session.say("Reloaded.", "good")

    def do_cancel(self) -> None:
        state = self.session.state
        if self.session.stop_pursuit():
            self.session.say("Cancelled.", "dim")
        elif state.anchor is not None:
            self.session.update(anchor=None)
        elif state.query:
            self.session.update(query=None)
        else:
            self.session.update(preview=False)

    def do_quit(self) -> None:
        self._leave()
