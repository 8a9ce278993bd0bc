"""What the main screens and the dialogs share."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen

from mojiscope.tui.model.keys import label_of

# The footer's margin, and what it puts between and after a key and its meaning.
_MARGIN, _GAPS = 1, 3


class Hint(NamedTuple):
    """A key in the footer. A click on it presses the key."""

    key: str
    meaning: str
    label: str = ""  # where it stands for several keys


class Services(Protocol):
    """The part of the app that screens use."""

    ascii_only: bool

    def attempt(self, action: Callable[[], object]) -> None: ...
    def guarded(self, action: Callable[[], object]) -> None: ...
    def redraw(self) -> None: ...


class View(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    LAST_HINTS = 1  # so many are shown however narrow the screen is
    DEFAULT_CSS = "View { overflow: hidden; }"

    def __init__(self) -> None:
        super().__init__()
        self._hints: list[Hint] = []

    @property
    def host(self) -> Services:
        return cast(Services, self.app)

    def draw(self) -> None:
        """Bring the widgets up to date."""

    def hints(self) -> list[Hint]:
        """The most needed first, and the way out last."""
        return []

    def complain(self, problem: str) -> None:
        """Show why something could not be done."""

    def blames_the_file(self) -> bool:
        """After an unexpected error: whether the file has changed under what was cached. That is then shown."""
        return False

    def before_action(self, action: str) -> None:
        """A chance to clear what the last key said."""

    def is_ready_for(self, key: str) -> bool:
        """False while a key that was typed ahead should wait for work that is nearly done."""
        return True

    @property
    def is_busy(self) -> bool:
        return False

    def paste(self, text: str) -> None:
        """Only a field takes it."""

    def show(self) -> None:
        self.draw()
        if (hints := self._fitting(self.hints())) != self._hints:
            self._hints = hints
            self.refresh_bindings()

    def on_mount(self) -> None:
        self.host.attempt(self.show)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # nothing has changed them, and it would hold up each dialog
        self.host.redraw()

    def _fitting(self, hints: list[Hint]) -> list[Hint]:
        labelled = [hint._replace(label=hint.label or label_of(hint.key)) for hint in hints]
        room = self.app.size.width - _MARGIN + _GAPS - 1
        kept = self.LAST_HINTS
        while (
            len(labelled) > kept and sum(len(hint.label + hint.meaning) + _GAPS for hint in labelled) > room
        ):
            del labelled[-1 - kept]
        return labelled

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer shows. Every key always works, but only those that matter now are worth the room."""
        shown = (Binding(hint.key, hint.key, hint.meaning, key_display=hint.label) for hint in self._hints)
        return {binding.key: ActiveBinding(self, binding, True) for binding in Binding.make_bindings(shown)}
