"""`x`: repairs and loss policies. The preview follows every change."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import Family
from mojiscope.conversion.settings import Settings
from mojiscope.rules.model import Setting
from mojiscope.tui.model.remedies import next_remedies
from mojiscope.tui.model.switches import FALLBACK, Switch, switches, with_fallback
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, fit, in_lines
from mojiscope.tui.text.wording import stray_encodings
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.listings import Choices, Clicked
from mojiscope.tui.widgets.panes.desk import Desk

_LABEL, _VALUE = 34, 29


class Repairs(ListSheet[Switch]):
    heading = "Repairs and loss policies"
    needs_preview = True
    listing: Choices[Switch]
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("space,right,l", "step(1)"),
        letter("left,h", "step(-1)"),
        letter("e", "other_encoding"),
        letter("u", "undo"),
        letter("w", "review"),
        letter("x", "cancel"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.listing, self._about = Choices(), Canvas()
        session = self.session
        suggested = [
            one.value if one.setting is Setting.FIX else one.setting for one in next_remedies(session)
        ]
        self.listing.take(
            sorted(
                switches(),
                key=lambda one: (one.name not in suggested, not one.found(session), not one.is_on(session)),
            )
        )

    def body(self) -> Iterable[Widget]:
        return self.listing, self._about

    def _row(self, switch: Switch) -> Row:
        count, is_on = switch.found(self.session), switch.is_on(self.session)
        label: Row = fit(
            [(switch.label, "" if count or is_on else "dim")], min(_LABEL, self.app.size.width * 9 // 20)
        )
        value: Row = fit(
            [(f"‹ {switch.value(self.session)} ›", "good" if is_on else "" if count else "dim")], _VALUE
        )
        return [*label, *value, (f"{count:,} found" if count else "", "title")]

    def fill(self, width: int, room: int) -> None:
        self.listing.show(self._row, max(min(room // 2 - 1, len(self.listing.items)), 2))
        self._about.show(in_lines([(self.listing.items[self.listing.index].about, "dim")], width, 1))

    def note(self) -> Row:
        return [(f" {self.listing.index + 1} of {len(self.listing.items)} ", "dim")]

    def hints(self) -> list[Hint]:
        other = [Hint("e", "other encoding")] if self.listing.current is FALLBACK else []
        change = Hint("space", "change", "Space ←→")
        return [Hint("down", "move", "↑↓"), change, *other, Hint("u", "undo"), Hint("enter", "done")]

    def on_clicked(self, message: Clicked) -> None:
        message.prevent_default()
        self.host.guarded(lambda: self.action_step(1) if message.chooses else None)

    def action_step(self, step: int) -> None:
        settings = self.session.state.settings
        self.session.change(
            settings.with_plan(self.listing.items[self.listing.index].stepped(self.session, step))
        )

    def action_next_tab(self, step: int) -> None:
        self.action_move(step)

    def action_other_encoding(self) -> None:
        if self.listing.current is FALLBACK:
            self.open(_Fallback)

    def action_undo(self) -> None:
        self.session.set(self.session.state.undone())

    def action_review(self) -> None:
        self.close_for("review")


class _Fallback(CharsetList):
    heading = "Read stray bytes as"
    needs_preview = True

    def __init__(self, desk: Desk) -> None:
        current = stray_encodings(desk.session.state.settings.plan)
        super().__init__(desk, Choice(current[0]) if current else None)

    def leading(self) -> list[Option]:
        return [Option("off", None, "leave them to the policy for invalid bytes")]

    def options(self) -> list[Option]:
        usable = (Family.SINGLE_BYTE, Family.MULTI_BYTE)
        return [one for one in super().options() if not one.choice or one.choice.charset.family in usable]

    def settings_with(self, choice: Choice | None) -> Settings:
        return self.settings_before.with_plan(
            with_fallback(self.settings_before.plan, choice and choice.charset)
        )
