"""The main screen."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from mojiscope.document.source import open_source
from mojiscope.errors import Problem
from mojiscope.rules.model import Setting
from mojiscope.tui.model import jumps
from mojiscope.tui.model.keys import ACTIONS, BINDINGS
from mojiscope.tui.model.remedies import cursor_advice, has_taken_plan, next_remedies
from mojiscope.tui.model.state import Zoom, with_next_bom, with_next_newline
from mojiscope.tui.screens.navigator import Navigator
from mojiscope.tui.text.rows import Row, in_lines
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.key_row import KeyRow
from mojiscope.tui.widgets.pane_area import PaneArea, is_too_small
from mojiscope.tui.widgets.panes import banner, detail, file_map, header
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import plural
lazy from mojiscope.tui.model.deciding import leave_here, subject_here
lazy from mojiscope.tui.model.following import Following
lazy from mojiscope.tui.model.unpacking import unpack
lazy from mojiscope.tui.screens.palette import Palette
lazy from mojiscope.tui.screens.readings import Readings
lazy from mojiscope.tui.screens.replace import Replace

_WATCH_INTERVAL = 0.25
# Typed ahead, these wait for the file's story, and the last two for the plan that they decide against.
_NEED_STORY, _NEED_PLAN = {"mend", "repairs", "review", "leave", "replace"}, {"leave", "replace"}
_HINTS = {
    "m": "mend", "a": "audit", "-": "leave", "=": "retype", "E": "own encoding", "y": "copy", "]": "next",
    "w": "write", "t": "target", "e": "read as", "u": "undo", "f": "findings", "z": "zoom", "Z": "plain view",
    "/": "search",
    "i": "explain", "p": "preview", "x": "repairs",
}  # fmt: skip
_LOADING_DELAY, _LOADING_STEP = 0.5, 0.04
_LOADED_AHEAD = (
    *(f"textual.widgets.{name}" for name in ("data_table", "option_list", "input")),
    *(f"mojiscope.{name}" for name in ("conversion.converter", "conversion.audit", "diagnose.preparation")),
    *(
        f"{__package__}.{name}"
        for name in ["sheet", "grouped", "audit", "findings", "review", "repairs", "read_as", "write_as"]
    ),
)


class Bench(Navigator):
    LAST_HINTS = 2
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(",".join(action.keys), action.name, action.meaning, show=False) for action in ACTIONS
    ]

    def __init__(self, desk: Desk, on_leaving: Callable[[], None] | None = None) -> None:
        """With `on_leaving` it lies over another screen, to which Esc and q go back."""
        super().__init__(desk)
        self._on_leaving = on_leaving
        self._following: Following | None = None
        self._top, self._map_row, self._details = Canvas(), Canvas(), Canvas()
        self._panes = PaneArea(desk, self.host.attempt, self.host.guarded)
        self._map = file_map.FileMap()
        self._warned_of: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self._top, self._panes, self._map_row, self._details)
        yield KeyRow()

    def on_mount(self) -> None:
        self.set_interval(_WATCH_INTERVAL, self._watch_file)
        # One at a time, and only once the story has had its turn.
        for number, module in enumerate(_LOADED_AHEAD):
            self.set_timer(_LOADING_DELAY + number * _LOADING_STEP, partial(import_module, module))

    def _watch_file(self) -> None:
        session, following = self.session, self._following
        if following and session.is_following:
            # Under a dialog the file stands still.
            if self.is_active and following.has_news():
                self.host.guarded(following.catch_up)
        elif (change := session.source.change()) != session.file_change:
            self.host.guarded(partial(setattr, session, "file_change", change))

    def draw(self) -> None:
        session, (width, height) = self.session, self.app.size
        self._panes.shows_preview = session.state.preview
        self._panes.outdate()
        if is_too_small(width, height):
            for canvas in (self._top, self._map_row, self._details):
                canvas.show([])
            return
        self._top.show(
            header.draw(session, width) + banner.draw(session, width, 1 + (height >= 20) + (height >= 30))
        )
        try:
            self._map_row.show([self._map.draw(session.survey, session.state.cursor, width)])
            self._details.show(detail.draw(session, self.desk.look(), width))
        except Problem as problem:
            self._show_failure([(f"{problem}. R reloads, o opens another file, q quits.", "bad")])
        # After the frame, so that none of this delays one.
        self.call_after_refresh(self.host.attempt, partial(session.start_background_work, False))

    def _show_failure(self, row: Row) -> None:
        self._details.show(in_lines(row, self.app.size.width, max(len(self._details.rows), 2)))

    def blames_the_file(self) -> bool:
        """What was cached no longer fits it: no bug, and a reload mends that."""
        if change := self.session.source.change():
            self.session.file_change = change
            self._show_failure([(f"The file {change}. R reloads, q quits.", "bad")])
        return bool(change)

    def hints(self) -> list[Hint]:
        """What can be done with the selection or at the cursor comes first, then what the file needs."""
        session, keys = self.session, ""
        try:
            cell, changes = session.cell, session.dry_run.changes_here()
        except Problem:
            return [Hint("R", "reload"), Hint("q", "quit")]
        if session.selection:
            keys += "y=-E"
        if session.state.zoom is not Zoom.NONE:
            keys += "zZ"
        if session.is_following or session.file_change == "grew":
            keys += "F"
        if not has_taken_plan(session) or session.is_packed:
            keys += "m"
        if changes or (cell and cell.finding):
            keys += "=" if changes and changes[-1].is_loss else "-="
        keys += "aw]utzxpefi/" if session.is_converting or session.state.history else "]ftezwa/ipx"
        meanings = _HINTS | {"F": "stop following" if session.is_following else "follow"}
        meanings |= {"m": "unpack"} if session.is_packed else {}
        way_out = Hint("escape", "back") if self._on_leaving else Hint("q", "quit")
        return [*(Hint(key, meanings[key]) for key in dict.fromkeys(keys)), way_out, Hint("?", "help")]

    def is_ready_for(self, key: str) -> bool:
        session, action = self.session, BINDINGS.get(key)
        if action in ("cancel", "quit") or not session.is_small:
            return True
        has_plan = action not in _NEED_PLAN or session.dry_run.knows_the_plan
        return has_plan and not session.is_busy and (action not in _NEED_STORY or session.knows_the_story)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and event.screen_y == self._map_row.region.y and self._map_row.rows:
            offset = file_map.offset_at(event.screen_x, self.size.width, self.session.source.size)
            self.host.guarded(partial(self.session.update, cursor=offset))

    def action_next_finding(self) -> None:
        jumps.to_finding(self.session, backwards=False)

    def action_previous_finding(self) -> None:
        jumps.to_finding(self.session, backwards=True)

    def action_preview(self) -> None:
        self.session.update(preview=not self.session.state.preview)

    def action_bom(self) -> None:
        session, settings = self.session, self.session.state.settings
        target = settings.plan.charset_for(session.document.charset)
        if not target.bom:
            session.say(f"{target.name} has no BOM; t chooses another target.", "dim")
        session.change(with_next_bom(settings, bool(target.bom)))

    def action_newline(self) -> None:
        self.session.change(with_next_newline(self.session.state.settings))

    def action_mend(self) -> None:
        session = self.session
        verdict, remedies = session.survey.verdict, next_remedies(session)
        if session.is_packed:
            unpack(session)
        elif not verdict:
            session.pursuit = session.start_errand(self._mend_once_known())
        elif verdict.doubt and not has_taken_plan(session):
            self.app.push_screen(Readings(self.desk, verdict))
        elif not remedies:
            session.say("No remedy is suggested here; x lists every repair.", "dim")
        elif remedies[0].setting is Setting.SOURCE:
            session.take(remedies)
            session.say(f"Now read as {remedies[0].value}. w writes a converted copy; u undoes.", "good")
        else:
            session.take(remedies)
            session.update(preview=True)
            if cursor_advice(session) is None and session.survey.index.counts:
                jumps.to_finding(session, backwards=False)

    def _mend_once_known(self) -> Iterator[bool]:
        while not self.session.survey.verdict:
            self.session.say("It will be mended once the scan has its story; any key cancels.", "dim")
            yield self.session.survey.wait()
        self.session.notice = None
        self.action_mend()

    def before_action(self, action: str) -> None:
        super().before_action(action)
        if action != self._warned_of and not action.startswith("app.press"):
            self._warned_of = None

    def _may_discard(self, action: str, key: str) -> bool:
        """Work done by hand is not lost on one key."""
        count = self.session.unwritten_count
        if count and self._warned_of != action:
            self._warned_of = action
            self.session.say(
                f"{plural(count, 'decision')} not written yet: w writes a copy, {key} again goes on.", "bad"
            )
            return False
        return True

    def action_quit(self) -> None:
        if self._on_leaving:
            self._stop_following()
            self._on_leaving()
            self.dismiss()
        elif self._may_discard("quit", "q"):
            super().action_quit()

    def action_cancel(self) -> None:
        session, state = self.session, self.session.state
        is_pursuing = session.pursuit and session.pursuit.is_running
        if self._on_leaving and not (is_pursuing or session.selection or state.zoom is not Zoom.NONE):
            self.action_quit()
        else:
            super().action_cancel()

    def action_follow(self) -> None:
        if self.session.is_following:
            self._stop_following()
            self.session.say("No longer following. F goes on; R shows an unfinished last line too.", "dim")
        else:
            self._following = Following(self.session)
            self.session.say("Following. The cursor stays at the end until you move it; G goes back.", "good")

    def _stop_following(self) -> None:
        if self._following:
            self._following.stop()

    def action_leave(self) -> None:
        leave_here(self.session)

    def action_replace(self) -> None:
        self.app.push_screen(Replace(self.desk, subject_here(self.session)))

    def action_undo(self) -> None:
        self.session.say("Undone." if self.session.state.history else "There is nothing to undo.", "dim")
        self.session.set(self.session.state.undone())

    def action_reload(self) -> None:
        session = self.session
        if (path := session.source.path) and session.source.packing:
            cursor = session.state.cursor
            session.reload(open_source(path, pipes=False))
            unpack(session, cursor)
        elif path:
            dropped = session.reload(open_source(path, pipes=False))
            session.say(
                f"Reloaded.{' Decisions about places were dropped, since it has changed.' * dropped}", "good"
            )
        elif session.survey.failure:
            session.scan_again()
            session.say("Reloaded.", "good")
        else:
            raise Problem("only a file can be reloaded; o opens one")

    def action_palette(self) -> None:
        self.app.push_screen(Palette())

    def action_audit(self) -> None:
        self.open("audit", "Audit")

    def action_findings(self) -> None:
        self.open("findings", "Findings")

    def action_read_line_as(self) -> None:
        self.open("read_line_as", "ReadLineAs")

    def action_repairs(self) -> None:
        self.open("repairs", "Repairs")

    def action_write_as(self) -> None:
        self.open("write_as", "WriteAs")

    def action_review(self) -> None:
        self.open("review", "Review")

    def action_compare(self) -> None:
        self.open("compare", "Compare")

    def action_open_file(self) -> None:
        if self._may_discard("open_file", "o"):
            self.open("open_file", "OpenFile")

    def action_scratchpad(self) -> None:
        if self._may_discard("scratchpad", "s"):
            self.open("scratchpad", "Scratchpad")

    def action_help(self) -> None:
        self.open("help", "Help")
