"""What every screen can rely on: keys arrive one by one, a Problem becomes a message, and leaving is prompt."""

import asyncio
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.message_pump import MessagePump
from textual.widget import Widget
from textual.widgets import Input

from mojiscope.errors import Problem
from mojiscope.system.processes import ENDING_SIGNALS
from mojiscope.tui.model import jobs
from mojiscope.tui.model.interruption import Interrupted, interrupt, interruptible
from mojiscope.tui.terminal import CTRL_C_SIGNAL, TerminalApp
from mojiscope.tui.view import View

_BACKGROUND_DELAY = 0.06
# Seconds for which a key waits until its screen is ready for it, and for a widget to take its turn.
_PATIENCE, _TURN = 5.0, 0.5


class Host(TerminalApp, inherit_bindings=False):
    TITLE = "mojiscope"
    ENABLE_COMMAND_PALETTE = False  # only the main screen has one
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(self, ascii_only: bool) -> None:
        super().__init__(ascii_only)
        self.ascii_only = ascii_only
        self._inputs = asyncio.Queue[events.Event]()
        self._inputs_waiting = 0
        self._next_show: asyncio.TimerHandle | None = None
        self._is_leaving = False

    def on_mount(self) -> None:
        self._delivery = asyncio.create_task(self._deliver_inputs())
        self.app_resume_signal.subscribe(self, self._draw_afresh)

    def on_unmount(self) -> None:
        self._is_leaving = True
        self._delivery.cancel()
        jobs.stop_all()

    def on_resize(self) -> None:
        self._draw_afresh(self)

    def _draw_afresh(self, _: object) -> None:
        self.wire.forget()
        self.send_frame()
        self.redraw()

    @property
    def view(self) -> View | None:
        """The topmost of our own screens."""
        return next((screen for screen in reversed(self.screen_stack) if isinstance(screen, View)), None)

    @property
    def is_settled(self) -> bool:
        """Whether the screen will stay as it is until the next key."""
        view = self.view
        return bool(
            view and not (view.is_busy or self._inputs_waiting or self._next_show) and jobs.are_idle()
        )

    async def on_event(self, event: events.Event) -> None:
        is_hover = isinstance(event, events.MouseMove) and not event.button
        if is_hover or isinstance(event, events.AppFocus | events.AppBlur):
            return  # nothing is sent for these
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._inputs_waiting += 1
            self._inputs.put_nowait(event)
        else:
            await super().on_event(event)

    async def _deliver_inputs(self) -> None:
        """Each has its whole effect before the next is looked at, so keys typed ahead reach their dialog."""
        try:
            while True:
                event = await self._inputs.get()
                # Text for a field needs no waiting: it changes nothing about where the next key goes.
                is_text = (
                    isinstance(event, events.Key) and event.is_printable and isinstance(self.focused, Input)
                )
                if not is_text:
                    await self._until_handled()
                if isinstance(event, events.Key) and not is_text:
                    await self._until_ready_for(
                        event.character if event.is_printable and event.character else event.key
                    )
                if isinstance(event, events.Paste) and isinstance(screen := self.screen, View):
                    self.guarded(partial(screen.paste, event.text))
                else:
                    await super().on_event(event)
                if not is_text or self._inputs.empty():
                    await self._until_handled()
                self._inputs_waiting -= 1
        except Exception as error:
            if not (self._is_leaving or self.has_exited):
                self.fail(error)

    async def _until_ready_for(self, key: str) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while isinstance(self.screen, View) and not self.screen.is_ready_for(key):
                    await asyncio.sleep(0.005)
                # The palette's search, which may not have started yet.
                while not all(worker.is_finished for worker in self.workers):
                    await asyncio.sleep(0.005)

    async def _until_handled(self) -> None:
        """A message bubbles from the focused widget to the app, and may open a screen or send another."""
        seen: list[MessagePump] = []
        while (path := self._bubbling_path()) != seen or any(node.message_queue_size for node in path):
            for node in (seen := path):
                turn = asyncio.Event()
                if node.call_later(turn.set):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(turn.wait(), _TURN)
                else:
                    await asyncio.sleep(0.001)  # it is closing, and needs the loop for that

    def _bubbling_path(self) -> list[MessagePump]:
        # In the palette, Enter goes from the field to the list, and on from there.
        aside = [] if isinstance(self.screen, View) else self.screen.walk_children(Widget, reverse=True)
        return [*aside, *(self.focused or self.screen).ancestors_with_self]

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        if self._is_leaving:
            return True
        if view := self.view:
            view.before_action(action if isinstance(action, str) else action[1])
        try:
            with interruptible:
                return await super().run_action(action, default_namespace, namespaces)
        except (Exception, Interrupted) as error:
            self._recover(error)
            return True
        finally:
            self.redraw()

    def action_press(self, key: str) -> None:
        """For whatever is drawn as a key, and clicked."""
        self.simulate_key(key)

    def attempt(self, action: Callable[[], object]) -> None:
        """Run some of our own code, which a Problem or Ctrl+C may cut short."""
        try:
            with interruptible:
                if not self._is_leaving:
                    action()
        except (Exception, Interrupted) as error:
            self._recover(error)

    def guarded(self, action: Callable[[], object], delay: float = 0) -> None:
        """Run something that may change what is shown, then show it."""
        self.attempt(action)
        self.redraw(delay)

    def in_background(self, action: Callable[[], object]) -> None:
        """For what jobs report, which may be far more often than anyone can read."""
        self.guarded(action, _BACKGROUND_DELAY)

    def _recover(self, error: BaseException) -> None:
        view = self.view
        if isinstance(error, Problem) and view:
            view.complain(str(error))
        elif isinstance(error, Exception) and not (view and view.blames_the_file()):
            self.fail(error)

    def redraw(self, delay: float = 0) -> None:
        loop = asyncio.get_running_loop()
        # Of keys that came together, only the last needs a frame.
        due = loop.time() + (delay if self._inputs.empty() else max(delay, _BACKGROUND_DELAY))
        if not self._next_show or due < self._next_show.when():
            if self._next_show:
                self._next_show.cancel()
            self._next_show = loop.call_at(due, self._show)

    def _show(self) -> None:
        self._next_show = None
        if not self.has_exited and (view := self.view) and view.is_mounted:
            self.attempt(view.show)

    def hear_signals(self) -> None:
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, self._leave_at_once)
        signal.signal(CTRL_C_SIGNAL, self._leave_at_once)

    def _leave_at_once(self, number: int, frame: object) -> None:
        status = 0 if number == CTRL_C_SIGNAL else 128 + number
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            raise SystemExit(status) from None
        if not self._is_leaving:
            self._is_leaving = True
            loop.call_soon_threadsafe(partial(self.exit, return_code=status))
        interrupt()
