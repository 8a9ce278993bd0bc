"""`x`: repairs and loss policies. The preview follows every change."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import WINDOWS_1252, Family
from mojiscope.codes import Code
from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Declaration, Normalize, OnInvalid, OnUnmappable
from mojiscope.convert.settings import Settings
from mojiscope.rules.catalogue import CODES, FIXABLE
from mojiscope.rules.model import Setting
from mojiscope.tui.model.state import after
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Picker, in_columns
from mojiscope.tui.text.rows import Row, fit


class _Policy(NamedTuple):
    about: str
    value_in: Callable[[Plan], StrEnum | None]
    stepped: Callable[[Plan, int], Plan]


_POLICIES = {
    "invalid": _Policy(
        "Invalid bytes: stop, write U+FFFD, drop them, or write \\xE9.",
        lambda plan: plan.invalid,
        lambda plan, step: plan._replace(invalid=after(plan.invalid, tuple(OnInvalid), step)),
    ),
    "unmappable": _Policy(
        "What the target lacks: stop, write ?, drop it, &#937; or \\u03a9.",
        lambda plan: plan.unmappable,
        lambda plan, step: plan._replace(unmappable=after(plan.unmappable, tuple(OnUnmappable), step)),
    ),
    "normalize": _Policy(
        "Compose (nfc) or decompose (nfd) letters and their accents.",
        lambda plan: plan.normalize,
        lambda plan, step: plan._replace(normalize=after(plan.normalize, (None, *Normalize), step)),
    ),
    "declaration": _Policy(
        "A charset label that would go stale: stop, update or keep it.",
        lambda plan: plan.declaration,
        lambda plan, step: plan._replace(declaration=after(plan.declaration, (None, *Declaration), step)),
    ),
}
_SETTINGS = ("fallback", *_POLICIES, *FIXABLE)


class Repairs(Dialog):
    title = "Repairs and loss policies"
    needs_preview = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._picker = Picker()
        for remedy in self.session.next_remedies()[:1]:
            name = remedy.value if remedy.setting is Setting.FIX else remedy.setting
            self._picker.index = _SETTINGS.index(name) if name in _SETTINGS else 0

    def keys(self) -> list[tuple[str, str]]:
        other = [("e", "other encoding")] if self._picker.index == 0 else []
        return [("↑↓", "move"), ("Space ←→", "change"), *other, ("u", "undo"), ("Enter", "done")]

    def _row(self, name: str) -> Row:
        plan = self.session.state.settings.plan
        if name in FIXABLE:
            count, is_on = self.session.survey.index.counts[Code(name)], name in plan.fixes
            return [
                (f"[{'x' if is_on else ' '}] fix {name:<14}", "good" if is_on else ""),
                (f"{count:,} found" if count else "", "title"),
            ]
        value = (
            (plan.fallback and plan.fallback.name) if name == "fallback" else _POLICIES[name].value_in(plan)
        )
        idle = "stop" if name == "declaration" else "off"
        return [(f"{name:<13}", ""), (f"‹ {value or idle} ›", "dim" if value in (None, "stop") else "good")]

    def body(self, width: int, room: int) -> list[Row]:
        current = _SETTINGS[self._picker.index]
        rows = self._picker.draw(
            len(_SETTINGS), lambda n: self._row(_SETTINGS[n]), 36, len(_SETTINGS) if width >= 76 else 5
        )
        rows = in_columns([[row] for row in rows], min(width, 84), 38) if width >= 76 else rows
        if current in FIXABLE:
            about = f"Change only the spans found as {current}: {CODES[Code(current)].title}."
        else:
            about = (
                _POLICIES[current].about
                if current in _POLICIES
                else "Read the stray legacy bytes in this encoding."
            )
        return [*rows, fit([(about, "dim")], width)]

    def press(self, key: str) -> None:
        name = _SETTINGS[self._picker.index]
        if key in (" ", "left", "right", "h", "l"):
            self.session.change(self._stepped(name, -1 if key in ("left", "h") else 1))
        elif key == "e" and name == "fallback":
            fallback = self.session.state.settings.plan.fallback
            self.host.dialog = _Fallback(self.host, fallback and Choice(fallback))
        elif key == "u":
            self.session.set(self.session.state.undone())
        elif key in ("enter", "x", "q", "w"):
            self.host.close()
            if key == "w":
                self.host.perform("review")
        else:
            self._picker.press({"j": "down", "k": "up", "tab": "down"}.get(key, key), len(_SETTINGS))

    def _stepped(self, name: str, step: int) -> Settings:
        settings, verdict = self.session.state.settings, self.session.survey.verdict
        if name in FIXABLE:
            return settings.with_plan(settings.plan._replace(fixes=settings.plan.fixes ^ {Code(name)}))
        if name == "fallback":
            histories = verdict.repair.histories if verdict and verdict.repair else ()
            likely = next((one.saved_as for one in histories if not one.saved_as.is_unicode), WINDOWS_1252)
            return settings.with_plan(
                settings.plan._replace(fallback=None if settings.plan.fallback else likely)
            )
        return settings.with_plan(_POLICIES[name].stepped(settings.plan, step))


class _Fallback(CharsetList):
    title = "Read invalid bytes as"
    needs_preview = True

    def leading(self) -> list[Option]:
        return [Option("off", None, "leave them to the policy for invalid bytes")]

    def items(self) -> list[Option]:
        usable = (Family.SINGLE_BYTE, Family.MULTI_BYTE)
        return [
            option
            for option in super().items()
            if not option.choice or option.choice.charset.family in usable
        ]

    def settings_with(self, choice: Choice | None) -> Settings:
        return self.before.with_plan(self.before.plan._replace(fallback=choice and choice.charset))


def open_dialog(host: Host) -> Dialog:
    return Repairs(host)
