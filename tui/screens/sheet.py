"""What dialogs share. Each is a sheet under the panes, which stay in view and follow it live."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from mojiscope.conversion.settings import Settings
from mojiscope.tui.model.state import after
from mojiscope.tui.text.rows import Row, indented, rule, tabs, wrap
from mojiscope.tui.view import View
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field
from mojiscope.tui.widgets.key_row import KeyRow
from mojiscope.tui.widgets.pane_area import PaneArea
from mojiscope.tui.widgets.panes import header
from mojiscope.tui.widgets.panes.desk import Desk

_MOST_PROBLEM_ROWS = 3
# The panes keep at least this many rows, in a window that is high enough to spare them.
_PANE_ROWS, _LOW_WINDOW = 4, 20


def key(keys: str, action: str) -> Binding:
    """It comes before a field's own use of the key."""
    return Binding(keys, action, show=False, priority=True)


def letter(keys: str, action: str) -> Binding:
    """It gives way to a field that has the focus."""
    return Binding(keys, action, show=False)


class Sheet(View, ModalScreen[None]):
    AUTO_FOCUS = "Field"
    DEFAULT_CSS = "Sheet:ansi { background: ansi_default; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "cancel"),
        key("enter", "confirm"),
        key("tab", "next_tab(1)"),
        key("shift+tab", "next_tab(-1)"),
    ]

    heading = ""
    needs_preview = False
    tab_names: tuple[str, ...] = ()
    field: Field | None = None

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.session, self.ascii_only = desk, desk.session, desk.ascii_only
        self.problem = ""
        self.tab = self.tab_names[0] if self.tab_names else ""
        self.settings_before = self.session.state.settings
        self._typed: str | None = None
        self._header, self._title, self._problem_rows = Canvas(), Canvas(), Canvas()
        self._panes = PaneArea(desk, self.host.attempt, self.host.guarded)

    def body(self) -> Iterable[Widget]:
        return ()

    def fill(self, width: int, room: int) -> None:
        """Bring the body up to date, in at most `room` rows."""

    def note(self) -> Row:
        """For the right end of the title row."""
        return tabs(self.tab_names, self.tab) if len(self.tab_names) > 1 else []

    def edited(self) -> None:
        """The field's text has changed."""

    def tab_changed(self) -> None:
        self.edited()

    def closing(self) -> None:
        """Stop any work that is the dialog's own."""

    @property
    def typed(self) -> str:
        return self.field.value if self.field else ""

    def compose(self) -> ComposeResult:
        self._typed = self.typed
        yield from (self._header, self._panes, self._title, *self.body(), self._problem_rows)
        yield KeyRow()

    def draw(self) -> None:
        width, height = self.app.size
        self._header.show(header.draw(self.session, width))
        self._panes.shows_preview = self.needs_preview or self.session.state.preview
        self._panes.outdate()
        problem = (
            wrap([(self.problem, "bad")], max(width - 2, 2))[:_MOST_PROBLEM_ROWS] if self.problem else []
        )
        self._problem_rows.show(indented(problem))
        taken = len(self._header.rows) + len(problem) + 2 + (_PANE_ROWS if height >= _LOW_WINDOW else 0)
        self.fill(max(width, 8), max(height - taken, 1))
        self._title.show([rule([(f" {self.heading} ", "focus")], width, self.note())])
        self.call_after_refresh(
            self.host.attempt, partial(self.session.start_background_work, self.needs_preview)
        )

    @property
    def is_busy(self) -> bool:
        return self.session.is_busy

    def before_action(self, action: str) -> None:
        self.problem = ""

    def complain(self, problem: str) -> None:
        """The dialog stays open, with what was typed."""
        if problem != self.problem:
            self.problem = problem
            self.host.redraw()

    def blames_the_file(self) -> bool:
        if change := self.session.source.change():
            self.session.file_change = change
            self.close()
        return bool(change)

    def paste(self, text: str) -> None:
        if self.field and self.field.has_focus:
            self.field.paste(text.strip("\r\n"))

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.typed != self._typed:
            self._typed, self.problem = self.typed, ""
            self.host.guarded(self.edited)

    def set_typed(self, text: str, *, selected: bool = False) -> None:
        """Without calling `edited`."""
        if self.field:
            self._typed = text
            self.field.fill(text, selected=selected)

    def action_next_tab(self, step: int) -> None:
        if self.tab_names:
            self.action_choose_tab(after(self.tab, self.tab_names, step))

    def action_choose_tab(self, name: str) -> None:
        self.tab = name
        self.tab_changed()

    def action_choose_pane(self, number: int) -> None:
        self.session.update(pane=number)

    def action_confirm(self) -> None:
        self.close()

    def action_cancel(self) -> None:
        self.close()

    def close(self) -> None:
        if self.is_active:
            self.closing()
            self.dismiss()

    def close_for(self, action: str) -> None:
        """Give way to an action of the screen beneath."""
        self.close()
        self.app.call_later(partial(self.app.run_action, action, self.app.screen))

    def open(self, sheet: Callable[[Desk], Sheet]) -> None:
        self.app.push_screen(sheet(self.desk))

    def try_out(self, settings: Settings) -> None:
        """The panes show them, but they are not yet a step that can be undone."""
        self.session.update(settings=settings)

    def keep(self, settings: Settings) -> None:
        self.session.set(self.session.state._replace(settings=self.settings_before).changed(settings))
        self.close()

    def give_up(self) -> None:
        self.session.update(settings=self.settings_before)
        self.close()
