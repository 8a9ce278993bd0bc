"""`:`: go to an offset or a line."""

from mojiscope.document.user_input import parse_place
from mojiscope.tui.model import jumps
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.prompt import Prompt


class GoTo(Prompt):
    title, label, verb = "Go to", ":", "go"
    modes = {"position": "An offset such as 8000 or 0x1F40, 50%, a line L120, or line and column L120:7."}  # noqa: RUF012

    def submit(self) -> None:
        jumps.to_place(self.session, parse_place(self.field.text))
        self.host.close()


def open_dialog(host: Host) -> Dialog:
    return GoTo(host)
