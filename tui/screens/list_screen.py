"""A screen whose list or table is moved through by keys and the wheel."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType

from mojiscope.tui.screens.sheet import key, letter
from mojiscope.tui.view import View
from mojiscope.tui.widgets.listings import Listing


class ListScreen[Item](View):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "move(-1)"),
        key("down", "move(1)"),
        key("pageup", "page(-1)"),
        key("pagedown", "page(1)"),
        letter("k", "move(-1)"),
        letter("j", "move(1)"),
        letter("ctrl+b", "page(-1)"),
        letter("ctrl+f", "page(1)"),
        letter("home,g", "end(-1)"),
        letter("end,G", "end(1)"),
    ]

    listing: Listing[Item]

    def moved(self) -> None:
        """The user has moved the highlight."""

    def action_move(self, step: int) -> None:
        self.listing.move(step)
        self.moved()

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.listing.page)

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.listing.items))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.host.guarded(lambda: self.action_move(1))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.host.guarded(lambda: self.action_move(-1))
