"""`f`: the findings, by kind. Only a window of them is ever held, so there may be millions."""

from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.diagnose.advice import advise
from mojiscope.rules.model import Finding, Severity
from mojiscope.scan.severity import codes_at, finding_severity, severity_of
from mojiscope.tui.model.jobs import Errand
from mojiscope.tui.model.state import after
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Picker
from mojiscope.tui.text.rows import Row, tabs, wrap

_LEVELS = {Severity.ERROR: "errors", Severity.WARNING: "+ warnings", Severity.NOTE: "+ notes"}
_MARGIN, _MOST_HELD, _DETAIL_ROWS = 60, 600, 3


class Findings(Dialog):
    title = "Findings"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._level, self._opened_at = self.session.state.level, self.session.state.cursor
        self._chosen_code: Code | None = None
        self._loading: Errand | None = None
        self._list_top = 0
        self._restart()

    def _restart(self, *, from_end: bool = False) -> None:
        self.on_close()
        self._held: list[Finding] = []
        self._rows: dict[tuple[int, Code], Row] = {}
        self._picker = Picker()
        # By `backwards`: whether there are no more findings that way.
        self._exhausted = {True: not from_end, False: from_end}
        self._load()

    def on_close(self) -> None:
        if self._loading:
            self._loading.cancel()

    @property
    def _codes(self) -> frozenset[Code]:
        return (
            frozenset({self._chosen_code})
            if self._chosen_code
            else codes_at(self._level, self.session.survey.examiner.facts)
        )

    def _load(self) -> None:
        """Fetch more where the highlight is near the edge of what is held."""
        if self._loading and self._loading.is_running:
            return
        for backwards, spare in ((False, len(self._held) - self._picker.index), (True, self._picker.index)):
            if spare < _MARGIN and not self._exhausted[backwards]:
                self._loading = self.session.start_errand(self._fetch(backwards))
                return

    def _fetch(self, backwards: bool) -> Iterator[bool]:
        held, picker, wanted = self._held, self._picker, 2 * _MARGIN
        edge = held[0 if backwards else -1].offset if held else self.session.source.size if backwards else -1
        for found in self.session.survey.hunt(edge, self._codes, backwards=backwards):
            if not isinstance(found, Finding):
                yield found
                continue
            if finding_severity(found) > self._level:
                yield False
                continue
            if wanted <= 0 and found.offset != edge:
                break
            moves = bool(backwards and held)
            held.insert(0 if backwards else len(held), found)
            picker.index, picker.top = picker.index + moves, picker.top + moves
            wanted, edge = wanted - 1, found.offset
        else:
            self._exhausted[backwards] = True
        if (surplus := len(held) - _MOST_HELD) > 0:
            self._exhausted[not backwards] = False
            self._rows.clear()
            if backwards:
                del held[-surplus:]
            else:
                del held[:surplus]
                picker.index, picker.top = picker.index - surplus, picker.top - surplus

    def _counts(self) -> dict[Code, int]:
        survey, counts = self.session.survey, self.session.survey.counts
        severities = {code: severity_of(code, survey.examiner.facts) for code in counts}
        codes = sorted(
            (code for code in severities if severities[code] <= self._level),
            key=lambda code: (severities[code], code),
        )
        return {code: counts[code] for code in codes}

    def note(self) -> Row:
        return tabs(list(_LEVELS.values()), _LEVELS[self._level])

    def _row(self, number: int) -> Row:
        finding, survey = self._held[number], self.session.survey
        key = finding.offset, finding.code
        if key not in self._rows or not survey.verdict:
            place = survey.place(finding.offset)
            where = f"{place.line}:{place.column}" if place else f"@{finding.offset}"
            is_error = severity_of(finding.code, survey.examiner.facts) is Severity.ERROR
            sentence = advise(finding, survey.examiner.facts, survey.verdict).sentence
            self._rows[key] = [
                (f"{where:>9} ", ""),
                (f"{finding.code} ", "bad" if is_error else "title"),
                (sentence, ""),
            ]
        return self._rows[key]

    def _in_full(self, width: int) -> list[Row]:
        if not self._held:
            return []
        offset = self._held[self._picker.index].offset
        cell = self.session.survey.table_cell(offset)
        where = f"offset {offset}" + (f", record {cell.record}, field {cell.field}: " if cell else ": ")
        return wrap([(where, "dim"), self._row(self._picker.index)[-1]], width)

    def body(self, width: int, room: int) -> list[Row]:
        survey, counts = self.session.survey, self._counts()
        survey.count_everything()
        more = "" if survey.index.counts_are_exact and survey.is_scanned else "+"
        chips: Row = []
        for code, count in ((None, sum(counts.values())), *counts.items()):
            chips += [
                (f"{code or 'all'}:{count:,}{more}", "cursor" if code == self._chosen_code else ""),
                ("  ", ""),
            ]
        groups = wrap(chips, width)[: room // 3]
        self._list_top = len(groups)
        rows = self._picker.draw(
            len(self._held), self._row, width, room * 7 // 10 - len(groups) - _DETAIL_ROWS
        )
        if not self._held:
            is_loading = self._loading and self._loading.is_running
            rows[0] = [("Looking…", "dim") if is_loading else ("None at this level.", "good")]
        return groups + rows + (self._in_full(width) + [[]] * _DETAIL_ROWS)[:_DETAIL_ROWS]

    def keys(self) -> list[tuple[str, str]]:
        return [("↑↓", "move"), ("←→", "kind"), ("Tab", "severity"), ("Enter", "go there"), ("Esc", "back")]

    def _follow(self) -> None:
        self._load()
        if self._held:
            self.session.update(cursor=self._held[self._picker.index].offset)

    def click(self, row: int) -> None:
        if self._picker.click(row - self._list_top, len(self._held)):
            self._follow()

    def cancel(self) -> None:
        self.session.update(cursor=self._opened_at)
        self.host.close()

    def press(self, key: str) -> None:
        key = {"j": "down", "k": "up", "h": "left", "l": "right", "g": "home", "G": "end"}.get(key, key)
        if key in ("tab", "shift+tab"):
            self._level, self._chosen_code = (
                after(self._level, tuple(Severity), 1 if key == "tab" else -1),
                None,
            )
            # Notes cost a second scan, so they are looked for only on request.
            self.session.update(level=max(self._level, self.session.state.level))
            self._restart()
        elif key in ("left", "right"):
            counts = (None, *self._counts())
            self._chosen_code = after(
                self._chosen_code if self._chosen_code in counts else None,
                counts,
                1 if key == "right" else -1,
            )
            self._restart()
        elif key in ("home", "end"):
            self._restart(from_end=key == "end")
        elif key in ("q", "f"):
            self.cancel()
            return
        elif not self._picker.press(key, len(self._held)) and key != "enter":
            return
        self._follow()
        if key == "enter":
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    return Findings(host)
