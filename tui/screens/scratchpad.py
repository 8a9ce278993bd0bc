"""`s`: type or paste something, and inspect it like a file."""

import re
from contextlib import suppress
from typing import ClassVar

from mojiscope.conversion.plan import Plan
from mojiscope.conversion.settings import Settings
from mojiscope.document import typed_escapes, user_input
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.tui.model.state import State
from mojiscope.tui.screens.prompt import Prompt
from mojiscope.tui.widgets.panes.desk import Desk

NAME = "scratchpad"
# Bytes that are still being typed count too.
_LOOKS_LIKE_HEX = re.compile(
    r"(?i)\s*(?:(?:0x|\\x|%)[0-9a-f]{1,2}[\s,;]*)+(?:0x?|\\x?|%)?$|\s*0x"
    r"|(?=.*\d)\s*[0-9a-f]{2}[ ,]+[0-9a-f]{2}[0-9a-f, ]*$"
)
_LOOKS_LIKE_CODE_POINTS = re.compile(r"(?i)\s*U\+(?:[0-9a-f\s,;]|U\+?)*$")


class Scratchpad(Prompt):
    heading, label, verb = "Scratchpad", ">", "inspect"
    modes: ClassVar[dict[str, str]] = {
        "auto": "Text with escapes (caf%C3%A9, \\u00e9, &eacute;), bytes (41,CE,A9) or U+03A9.",
        "text": "Text as it is, taken as UTF-8. Paste to include line ends.",
        "hex": "Bytes, such as 41,CE,A9 or 0xE9 or \\xe9 or %C3%A9.",
        "code points": "Code points, such as U+0041 U+03A9.",
    }

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._before = self.session.state, self.session.source
        with suppress(Problem):  # what was left here last time may have been unfinished
            self.edited()

    def _taken_as(self) -> str:
        if self.tab != "auto":
            return self.tab
        if _LOOKS_LIKE_CODE_POINTS.match(self.typed):
            return "code points"
        if _LOOKS_LIKE_HEX.match(self.typed):
            return "hex"
        return "escapes" if typed_escapes.has_escapes(self.typed) else "text"

    def fill(self, width: int, room: int) -> None:
        self._line.label.update(f"{self._taken_as()} >")
        super().fill(width, room)

    def _data(self) -> bytes:
        kind, text = self._taken_as(), self.typed
        if kind == "text" or not text.strip():
            return text.encode(errors="replace")
        if kind == "escapes":
            return typed_escapes.unescaped(text)
        return user_input.parse_hex(text) if kind == "hex" else user_input.parse_code_points(text).encode()

    def edited(self) -> None:
        state, plan = self.session.state, self.session.state.settings.plan
        fresh = State(
            Settings(plan=Plan(plan.target, plan.bom, plan.newline)),
            pane=state.pane,
            radix=state.radix,
            preview=state.preview,
        )
        self.session.set(fresh, Source(NAME, self._data()))

    def action_confirm(self) -> None:
        self.edited()
        self.close()

    def action_cancel(self) -> None:
        self.session.set(*self._before)
        self.close()
