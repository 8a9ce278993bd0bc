"""`x`: repairs and loss policies. The preview follows every change."""

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import WINDOWS_1252, Family
from mojiscope.convert import plan as plans
from mojiscope.rules.catalogue import CODES, FIXABLE
from mojiscope.rules.codes import Code
from mojiscope.rules.model import Setting
from mojiscope.tui.model.state import Settings, after
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Picker, in_columns
from mojiscope.tui.text.rows import Row, fit

_POLICIES: dict[str, tuple[tuple[str | None, ...], str]] = {
    "invalid": (plans.INVALID_POLICIES, "Invalid bytes: stop, write U+FFFD, drop them, or write \\xE9."),
    "unmappable": (
        plans.UNMAPPABLE_POLICIES,
        "What the target lacks: stop, write ?, drop it, &#937; or \\u03a9.",
    ),
    "normalize": ((None, *plans.NORMAL_FORMS), "Compose (nfc) or decompose (nfd) letters and their accents."),
    "declaration": (
        (None, *plans.DECLARATION_MODES),
        "A charset label that would go stale: stop, update or keep it.",
    ),
}
_SETTINGS = ("fallback", *_POLICIES, *FIXABLE)


class Repairs(Dialog):
    title = "Repairs and loss policies"
    needs_preview = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._picker = Picker()
        if remedy := self.session.next_remedy():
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
                (f"{count:,} found" * bool(count), "title"),
            ]
        value = (plan.fallback and plan.fallback.name) if name == "fallback" else getattr(plan, name)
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
                _POLICIES[current][1]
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
            return settings.with_plan(fixes=settings.plan.fixes ^ {Code(name)})
        if name == "fallback":
            likely = (
                verdict.suspect
                if verdict and verdict.suspect and verdict.suspect.extends_ascii
                else WINDOWS_1252
            )
            return settings.with_plan(fallback=None if settings.plan.fallback else likely)
        return settings.with_plan(**{name: after(getattr(settings.plan, name), _POLICIES[name][0], step)})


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
        return self.before.with_plan(fallback=choice and choice.charset)


def open_dialog(host: Host) -> Dialog:
    return Repairs(host)
