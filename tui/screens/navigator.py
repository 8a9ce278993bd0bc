"""A screen on which the cursor is moved through a file. A dialog's module is loaded when it is first opened."""

from importlib import import_module

from mojiscope.tui.model import jumps
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import PANE_NAMES, RADIXES, TEXT, Zoom, after
from mojiscope.tui.view import View
from mojiscope.tui.widgets.panes.desk import Desk


class Navigator(View):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    @property
    def session(self) -> Session:
        return self.desk.session

    @property
    def is_busy(self) -> bool:
        return self.session.is_busy

    def before_action(self, action: str) -> None:
        self.session.notice = None
        if not action.startswith(("cancel", "app.press")):
            self.session.stop_pursuit()

    def complain(self, problem: str) -> None:
        if self.session.notice != (problem, "bad"):
            self.session.say(problem, "bad")
            self.host.redraw()

    def open(self, module: str, sheet: str) -> None:
        self.app.push_screen(getattr(import_module(f"{__package__}.{module}"), sheet)(self.desk))

    def _go_to(self, offset: int) -> None:
        self.session.update(cursor=offset)

    def _turn(self, pages: float) -> None:
        self.desk.move_rows(round(pages * self.desk.pane().height), scrolling=True)

    def action_left(self) -> None:
        self._go_to(self.desk.pane().across(self.session.state.cursor, -1))

    def action_right(self) -> None:
        self._go_to(self.desk.pane().across(self.session.state.cursor, 1))

    def action_up(self) -> None:
        self.desk.move_rows(-1)

    def action_down(self) -> None:
        self.desk.move_rows(1)

    def action_page_up(self) -> None:
        self._turn(-1)

    def action_page_down(self) -> None:
        self._turn(1)

    def action_half_page_up(self) -> None:
        self._turn(-0.5)

    def action_half_page_down(self) -> None:
        self._turn(0.5)

    def action_row_start(self) -> None:
        self._go_to(self.desk.pane().edge(self.session.state.cursor, -1))

    def action_row_end(self) -> None:
        self._go_to(self.desk.pane().edge(self.session.state.cursor, 1))

    def action_file_start(self) -> None:
        self._go_to(0)

    def action_file_end(self) -> None:
        self._go_to(self.session.source.size)

    def _focus_pane(self, number: int) -> None:
        zoom = self.session.state.zoom
        self.session.update(pane=number % len(PANE_NAMES), zoom=Zoom.PANE if zoom is Zoom.READING else zoom)

    def action_next_pane(self) -> None:
        self._focus_pane(self.session.state.pane + 1)

    def action_previous_pane(self) -> None:
        self._focus_pane(self.session.state.pane - 1)

    def action_choose_pane(self, number: int) -> None:
        """A second click on a title zooms."""
        self.action_zoom() if number == self.session.state.pane else self._focus_pane(number)

    def action_zoom(self) -> None:
        self.session.update(zoom=Zoom.PANE if self.session.state.zoom is Zoom.NONE else Zoom.NONE)

    def action_read_plainly(self) -> None:
        self.session.update(
            pane=TEXT, zoom=Zoom.NONE if self.session.state.zoom is Zoom.READING else Zoom.READING
        )

    def action_radix(self) -> None:
        self.session.update(radix=after(self.session.state.radix, RADIXES))

    def action_next_match(self) -> None:
        jumps.to_match(self.session, backwards=False)

    def action_previous_match(self) -> None:
        jumps.to_match(self.session, backwards=True)

    def action_select(self) -> None:
        self.session.set(self.session.state.toggled_selection())

    def action_search(self) -> None:
        self.open("search", "Search")

    def action_go_to(self) -> None:
        self.open("go_to", "GoTo")

    def action_read_as(self) -> None:
        self.open("read_as", "ReadAs")

    def action_explain(self) -> None:
        self.open("explain", "Explain")

    def action_copy(self) -> None:
        self.open("copy", "Copy")

    def action_cancel(self) -> None:
        session, state = self.session, self.session.state
        if session.stop_pursuit():
            session.say("Cancelled.", "dim")
        elif state.anchor is not None:
            session.update(anchor=None)
        elif state.query:
            session.update(query=None)
        elif state.zoom is not Zoom.NONE:
            session.update(zoom=Zoom.NONE)
        else:
            session.update(preview=False)

    def action_suspend(self) -> None:
        self.app.action_suspend_process()

    def action_quit(self) -> None:
        self.app.exit()
