"""`t`: the encoding to write."""

from mojiscope.charsets.aliases import Choice
from mojiscope.convert.settings import Settings
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.screens.dialog import Dialog, Host


class WriteAs(CharsetList):
    title = "Write as"
    needs_preview = True

    def leading(self) -> list[Option]:
        return [Option("same", None, "the source's encoding, with its bytes and BOM kept")]

    def settings_with(self, choice: Choice | None) -> Settings:
        return self.before.with_plan(self.before.plan._replace(target=choice))


def open_dialog(host: Host) -> Dialog:
    return WriteAs(host, host.session.state.settings.plan.target)
