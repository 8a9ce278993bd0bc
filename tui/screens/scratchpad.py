"""`s`: type or paste something, and inspect it like a file."""

import re
from contextlib import suppress

from mojiscope.convert.plan import Plan
from mojiscope.convert.settings import Settings
from mojiscope.document import user_input
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.tui.model.state import State
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.prompt import Prompt
from mojiscope.tui.text.rows import Row

NAME = "scratchpad"
_LOOKS_LIKE_HEX = re.compile(
    r"(?i)\s*(?:0x|\\x|%[0-9a-f]{2}|(?=.*\d)[0-9a-f]{2}[ ,]+[0-9a-f]{2}[0-9a-f, ]*$)"
)


class Scratchpad(Prompt):
    title, label, verb = "Scratchpad", ">", "inspect"
    modes = {  # noqa: RUF012
        "auto": "Text, bytes (41,CE,A9  0xE9  \\xe9  %C3%A9) or code points (U+03A9).",
        "text": "Text, taken as UTF-8. Paste to include line ends.",
        "hex": "Bytes, such as 41,CE,A9 or 0xE9 or \\xe9 or %C3%A9.",
        "code points": "Code points, such as U+0041 U+03A9.",
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._before = self.session.state, self.session.source
        with suppress(Problem):  # what was left here last time may have been unfinished
            self.edited()

    def _taken_as(self) -> str:
        if self.mode != "auto":
            return self.mode
        text = self.field.text
        return (
            "code points"
            if user_input.looks_like_code_points(text)
            else "hex"
            if _LOOKS_LIKE_HEX.match(text)
            else "text"
        )

    def body(self, width: int, room: int) -> list[Row]:
        self.label = f"{self._taken_as()} >"
        return super().body(width, room)

    def edited(self) -> None:
        text, kind = self.field.text, self._taken_as()
        if kind == "text" or not text.strip():
            data = text.encode(errors="replace")
        else:
            data = (
                user_input.parse_hex(text) if kind == "hex" else user_input.parse_code_points(text).encode()
            )
        state, plan = self.session.state, self.session.state.settings.plan
        fresh = State(
            Settings(plan=Plan(plan.target, plan.bom, plan.newline)),
            pane=state.pane,
            radix=state.radix,
            preview=state.preview,
        )
        self.session.set(fresh, Source(NAME, data))

    def submit(self) -> None:
        self.edited()
        self.host.close()

    def cancel(self) -> None:
        self.session.set(*self._before)
        self.host.close()


def open_dialog(host: Host) -> Dialog:
    return Scratchpad(host)
