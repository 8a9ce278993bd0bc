"""`m`, when the plan is unsure: choosing among the readings, with the preview showing each."""

from mojiscope.convert.settings import Settings
from mojiscope.diagnose.model import Alternative
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Picker
from mojiscope.tui.text.rows import Row, fit, wrap

_SAMPLE_WIDTH = 24


class Readings(Dialog):
    title = "Which reading is right?"
    needs_preview = True

    def __init__(self, host: Host, alternatives: tuple[Alternative, ...], doubt: str) -> None:
        super().__init__(host)
        self._alternatives, self._doubt = alternatives, doubt
        self._before, self._picker = self.session.state.settings, Picker()
        self._try()

    def _settings(self) -> Settings:
        return self._before.with_remedies(self._alternatives[self._picker.index].remedies)

    def _try(self) -> None:
        self.session.update(settings=self._settings())

    def _row(self, number: int) -> Row:
        alternative = self._alternatives[number]
        return [*fit([(alternative.sample, "title")], _SAMPLE_WIDTH), (f" {alternative.sentence}", "")]

    def body(self, width: int, room: int) -> list[Row]:
        count = len(self._alternatives)
        why = wrap([(f"Unsure: {self._doubt}.", "dim")], width)[:2]
        return why + self._picker.draw(count, self._row, width, count)

    def keys(self) -> list[tuple[str, str]]:
        return [("↑↓", "try"), ("Enter", "keep"), ("Esc", "go back")]

    def press(self, key: str) -> None:
        if key == "enter":
            state = self.session.state._replace(settings=self._before, preview=True)
            self.session.set(state.changed(self._settings()))
            self.host.close()
        elif self._picker.press({"j": "down", "k": "up"}.get(key, key), len(self._alternatives)):
            self._try()

    def cancel(self) -> None:
        self.session.update(settings=self._before)
        self.host.close()


def open_dialog(host: Host) -> Dialog:
    verdict = host.session.survey.verdict
    assert verdict and verdict.doubt
    return Readings(host, verdict.alternatives, verdict.doubt)
