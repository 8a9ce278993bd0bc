"""Where Textual meets the terminal. Every use of its private parts is in this file."""

import asyncio
import codecs
import signal
import threading
from collections.abc import Iterable
from functools import partial

import textual.screen
from rich.console import RenderableType
from textual import events
from textual._compositor import Compositor
from textual._context import active_app, visible_screen_stack
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers import linux_driver
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip

from mojiscope.errors import describe_bug
from mojiscope.tui.wire import Wire

# How the thread that reads keys interrupts the one that computes.
CTRL_C_SIGNAL = signal.SIGUSR1
_ESCAPE = "\x1b"


class _Parser(XTermParser):
    """Esc and the key after it often arrive in one packet. Nothing is bound to Alt, so they are always two keys."""

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        is_pair = len(sequence) == 2 and sequence[0] == _ESCAPE and sequence[1] not in "[O"
        if is_pair or alt:
            yield events.Key("escape", _ESCAPE)
        yield from super()._sequence_to_key_events(sequence[1] if is_pair else sequence)


class _Compositor(Compositor):
    def render_update(
        self, full: bool = False, screen_stack: list[Screen[object]] | None = None, simplify: bool = False
    ) -> RenderableType | None:
        """The wire renders each frame that it sends, so this need only tell that there is one."""
        if full or active_app.get().is_headless:
            return super().render_update(full, screen_stack, simplify)
        has_changed, self._dirty_regions = bool(self._dirty_regions), set()
        return "" if has_changed else None


vars(textual.screen)["Compositor"] = _Compositor
vars(linux_driver)["XTermParser"] = _Parser
# The driver decodes the keyboard strictly, and would die on one Latin-1 key press.
vars(linux_driver)["getincrementaldecoder"] = lambda encoding: partial(
    codecs.getincrementaldecoder(encoding), "replace"
)


class _Driver(linux_driver.LinuxDriver):
    def process_message(self, message: Message) -> None:
        # In the queue it would wait for the work in hand, and for every key typed before it.
        if isinstance(message, events.Key) and message.key == "ctrl+c":
            signal.pthread_kill(threading.main_thread().ident or 0, CTRL_C_SIGNAL)
        else:
            super().process_message(message)


class TerminalApp(App[None], inherit_bindings=False):
    """An app whose frames go out through the wire."""

    def __init__(self, ascii_only: bool) -> None:
        super().__init__(_Driver, ansi_color=True)
        self.theme = "ansi-dark"  # it has no colours of its own, so it suits a light terminal too
        self.animation_level = "none"
        self.failure: str | None = None
        self.wire = Wire(ascii_only)
        self._next_send: asyncio.TimerHandle | None = None

    @property
    def has_exited(self) -> bool:
        return self._exit

    def frame(self) -> list[Strip]:
        """All that is on the screen."""
        visible_screen_stack.set(self._background_screens)
        return self.screen._compositor.render_strips()

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if renderable is not None:
            self.send_frame()
        self.post_display_hook()

    def send_frame(self) -> None:
        if not (self._next_send or self.is_headless):
            loop = asyncio.get_running_loop()
            self._next_send = loop.call_later(self.wire.delay(loop.time()), self._send)

    def _send(self) -> None:
        self._next_send = None
        # A screen that is not laid out yet will ask again.
        if self._exit or not (
            self._driver and self.screen_stack and self.screen._compositor.size == self.size
        ):
            return
        try:
            changes = self.wire.send(self.frame(), asyncio.get_running_loop().time())
        except Exception as error:
            self.fail(error)
            return
        if changes:
            x, y = self.size.clamp_offset(self.cursor_position)  # where an input method shows its text
            self._begin_update()
            self._driver.write(f"{changes}\x1b[{y + 1};{x + 1}H")
            self._end_update()
            self._driver.flush()

    def _set_pointer_shape(self, shape: str) -> None:
        """Few terminals know the sequence for this, and some ring their bell at it."""

    def fail(self, error: Exception) -> None:
        self._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and with them the file's content."""
        self.failure = describe_bug(self._exception) if self._exception else None
        self._close_messages_no_wait()
