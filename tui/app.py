"""The wiring between Textual and the inspector: events in, frames out, at a pace that a slow link can carry."""

import asyncio
import signal
import time
from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import App, ComposeResult

from mojiscope.document.source import Source, Spool
from mojiscope.document.user_input import Place
from mojiscope.errors import Problem, describe_bug
from mojiscope.system.processes import ENDING_SIGNALS
from mojiscope.tui.inspector import Inspector
from mojiscope.tui.keyboard import CTRL_C_SIGNAL, KeyboardDriver
from mojiscope.tui.model import jobs, jumps
from mojiscope.tui.model.interruption import interrupt, interruptibly
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import State
from mojiscope.tui.widgets.canvas import Canvas

# A held key must not queue more frames than 1 Mbit/s can carry away.
_BYTES_PER_SECOND, _BURST_SECONDS = 110_000, 0.08
_BACKGROUND_DELAY, _WATCH_INTERVAL = 0.06, 1.0


class InspectorApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    TITLE = "mojiscope"

    def __init__(
        self,
        source: Source,
        state: State | None = None,
        *,
        ascii_only: bool = False,
        start_at: Place | None = None,
        spool: Spool | None = None,
        first_action: str | None = None,
    ) -> None:
        super().__init__(KeyboardDriver, ansi_color=True)
        self.theme = "ansi-dark"  # it has no colours of its own, so it suits a light terminal too
        self.session = Session(source, state or State(), partial(self.guarded, delay=_BACKGROUND_DELAY))
        self.inspector = Inspector(self.session, ascii_only, self.copy_to_clipboard, self.exit)
        self.canvas = Canvas(ascii_only)
        self.failure: str | None = None
        self._start_at, self._spool, self._first_action = start_at, spool, first_action
        self._next_frame: asyncio.TimerHandle | None = None
        self._link_free_at = 0.0
        self._is_leaving = False
        self._takes_pipe_at: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.set_interval(_WATCH_INTERVAL, self._watch_file)
        if self._spool:
            self.session.is_arriving = True
            asyncio.get_running_loop().add_reader(self._spool.pipe, self._pump, self._spool)
        elif self._start_at:
            self.guarded(partial(jumps.to_place, self.session, self._start_at))
        if self._first_action:
            self.guarded(partial(self.inspector.perform, self._first_action))
        self._draw()

    def on_unmount(self) -> None:
        jobs.stop_all()

    def hear_signals(self) -> None:
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, self._leave_at_once)
        signal.signal(CTRL_C_SIGNAL, self._leave_at_once)

    def _leave_at_once(self, number: int, frame: object) -> None:
        status = 0 if number == CTRL_C_SIGNAL else 128 + number
        if not self._loop or self._loop.is_closed():
            raise SystemExit(status)
        if not self._is_leaving:
            self._is_leaving = True
            self._loop.call_soon_threadsafe(partial(self.exit, return_code=status))
        interrupt()

    async def on_event(self, event: events.Event) -> None:
        # Input is handled here and at once, so that keys typed ahead reach the dialog that they were meant for.
        inspector = self.inspector
        if isinstance(event, events.Key):
            self.guarded(
                partial(
                    inspector.press, event.character if event.is_printable and event.character else event.key
                )
            )
        elif isinstance(event, events.Paste):
            self.guarded(partial(inspector.paste, event.text))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self.guarded(
                partial(
                    inspector.wheel, event.screen_x, 1 if isinstance(event, events.MouseScrollDown) else -1
                )
            )
        elif isinstance(event, events.MouseEvent):
            if event.button == 1 and isinstance(event, events.MouseDown | events.MouseMove):
                dragging = isinstance(event, events.MouseMove)
                self.guarded(partial(inspector.click, event.screen_x, event.screen_y, dragging=dragging))
        elif not isinstance(event, events.AppFocus | events.AppBlur):
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self.guarded(lambda: None)

    def guarded(self, action: Callable[[], object], delay: float = 0) -> None:
        """Run something that may change what is shown, then draw."""
        if self._is_leaving:
            return
        try:
            interruptibly(action)
        except Problem as problem:
            self.session.say(str(problem), "bad")
        except Exception as error:
            self._fail(error)
        loop = asyncio.get_running_loop()
        due = max(loop.time() + delay, self._link_free_at - _BURST_SECONDS)
        if not self._next_frame or due < self._next_frame.when() - 0.005:
            if self._next_frame:
                self._next_frame.cancel()
            self._next_frame = loop.call_at(due, self._draw)

    def _draw(self) -> None:
        self._next_frame = None
        if not (self._exit or self._is_leaving):
            interruptibly(self._show_frame)

    def _show_frame(self) -> None:
        inspector, layout = self.inspector, self.inspector.layout
        layout.width, layout.height = self.size
        try:
            try:
                frame = layout.frame(inspector.dialog)
            except Problem as problem:
                inspector.close()
                frame = layout.message(f"{problem}. R reloads, o opens another file, q quits.")
            cost = self.canvas.show(frame)
            self._link_free_at = max(self._link_free_at, time.monotonic()) + cost / _BYTES_PER_SECOND
            wants_trial = layout.shows_preview(inspector.dialog)
            self.call_after_refresh(self._start_background_work, wants_trial)
        except Exception as error:
            self._fail(error)

    def _start_background_work(self, wants_trial: bool) -> None:
        if not (self._exit or self._is_leaving):
            self.session.start_background_work(wants_trial)

    @property
    def is_settled(self) -> bool:
        """Whether the screen will stay as it is until the next key."""
        return not (self._next_frame or self.session.is_busy) and jobs.are_idle()

    def _fail(self, error: Exception) -> None:
        if change := self.session.source.change():
            # What was cached no longer fits the file: no bug, and a reload mends it.
            self.session.file_change = change
            self.canvas.show(self.inspector.layout.message(f"The file {change}. R reloads, q quits."))
        else:
            self._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and with them the file's content."""
        self.failure = describe_bug(self._exception) if self._exception else None
        self._close_messages_no_wait()

    def _watch_file(self) -> None:
        if (change := self.session.source.change()) != self.session.file_change:
            self.guarded(partial(setattr, self.session, "file_change", change))

    def _pump(self, spool: Spool) -> None:
        loop, more = asyncio.get_running_loop(), False
        try:
            more = spool.pump()
        except Problem as problem:
            self.session.say(str(problem), "bad")
        if not more:
            loop.remove_reader(spool.pipe)
            self._spool = None
        if not self._takes_pipe_at:
            # Each look at the spool restarts the scan, so they come less often as it grows.
            delay = 0.05 + min(self.session.source.size / 2e8, 5) + 0.25 * bool(self.session.source.size)
            self._takes_pipe_at = loop.call_later(delay, self.guarded, partial(self._take_from, spool))

    def _take_from(self, spool: Spool) -> None:
        self._takes_pipe_at, session = None, self.session
        if self.inspector.dialog:
            self._takes_pipe_at = asyncio.get_running_loop().call_later(
                0.3, self.guarded, partial(self._take_from, spool)
            )
        elif session.source.name == spool.name:
            session.is_arriving = self._spool is not None
            session.set(session.state, spool.so_far())
            if self._start_at and not session.is_arriving:
                jumps.to_place(session, self._start_at)
