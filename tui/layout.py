"""The main screen, put together from its parts."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any

from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.rules.model import Advice, Setting
from mojiscope.tui.model.jobs import Progress
from mojiscope.tui.model.session import Session
from mojiscope.tui.screens.dialog import Dialog
from mojiscope.tui.text import wording
from mojiscope.tui.text.rows import Part, Row, apart, fit, hints, width_of, wrap
from mojiscope.tui.text.safe_text import size_in_words
from mojiscope.tui.widgets.canvas import Frame
from mojiscope.tui.widgets.panes import detail, header
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.tui.widgets.panes.byte_panes import SourceBytes, TargetBytes
from mojiscope.tui.widgets.panes.file_map import FileMap
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.tui.widgets.panes.trio import Trio
from mojiscope.unicode.characters import plural

LEAST_WIDTH, LEAST_HEIGHT = 48, 14
_LEAST_PANE_HEIGHT = 3
_HINTS = {"e": "read", "t": "target", "]": "next", "w": "write", "p": "preview", "f": "findings", "i": "explain",
          "/": "search", "x": "repairs", "u": "undo", "q": "quit"}  # fmt: skip


@lru_cache(maxsize=8)
def _matches(document: Document, page: int, query: object) -> tuple[list[int], list[int]]:
    from mojiscope.document.search import Query, matches_on

    assert isinstance(query, Query)
    spans = [
        span for number in range(max(page - 1, 0), page + 1) for span in matches_on(document, number, query)
    ]
    return [start for start, _ in spans], [end for _, end in spans]


class Layout:
    def __init__(self, session: Session, ascii_only: bool) -> None:
        self._session, self._ascii_only = session, ascii_only
        self.source, self.target = Trio(SourceBytes()), Trio(TargetBytes())
        self._map = FileMap()
        self.map_row = self.dialog_row = -1
        self.width, self.height = 80, 24

    def look(self) -> Look:
        session = self._session
        state, survey, cell = session.state, session.survey, session.cell
        total = survey.index.total
        last_line = (
            total.line_ends + 1
            if survey.index.is_complete
            else max(session.source.size // 16, total.line_ends, 1)
        )

        def is_match(start: int, end: int) -> bool:
            if not state.query:
                return False
            starts, ends = _matches(survey.document, survey.document.page_number(start), state.query)
            return (number := bisect_right(ends, start)) < len(starts) and starts[number] < end

        character = range(cell.start, cell.end) if cell else range(0)
        place = lru_cache(None)(survey.place)
        return Look(
            state.cursor,
            character,
            session.selection,
            is_match,
            place,
            state.radix,
            self._ascii_only,
            last_line,
        )

    def frame(self, dialog: Dialog | None) -> Frame:
        width, height = self.width, self.height
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            return self.message(
                f"The window is too small: mojiscope needs {LEAST_WIDTH}x{LEAST_HEIGHT}. q quits."
            )
        look, top = self.look(), header.draw(self._session.survey, width)
        self.map_row = self.dialog_row = -1
        if dialog:
            bottom = dialog.draw(width, height - len(top))
            self.dialog_row = height - len(bottom)
        else:
            top += self._banner(1 + (height >= 20) + (height >= 30))
            details = self._details(look)
            bottom = [self._map.draw(self._session.survey, look.cursor, width), *details, self._footer()]
            self.map_row = height - len(bottom)
        middle = self._panes(
            look, range(len(top), height - len(bottom)), shows_preview=self.shows_preview(dialog)
        )
        return [*([fit(row, width)] for row in top), *middle, *([fit(row, width)] for row in bottom)]

    def pane(self, number: int) -> Pane[Any]:
        """A source pane, ready for the state as it is now: keys can come faster than frames."""
        rows = self.source.rows or range(_LEAST_PANE_HEIGHT)
        self.source.prepare(self._session.survey.pages, self.look(), max(self.width, LEAST_WIDTH), rows)
        return self.source.panes[number]

    def message(self, text: str) -> Frame:
        rows = wrap([(text, "")], max(self.width, 1))
        return [[fit(row, self.width)] for row in rows + [[]] * (self.height - len(rows))]

    def shows_preview(self, dialog: Dialog | None) -> bool:
        return self._session.state.preview or bool(dialog and dialog.needs_preview)

    def _panes(self, look: Look, rows: range, shows_preview: bool) -> Frame:
        session = self._session
        self.source.rows = self.target.rows = range(0)
        if len(rows) < _LEAST_PANE_HEIGHT:
            return [[fit([], self.width)] for _ in rows]
        split = (
            (len(rows) + 1) // 2 if shows_preview and len(rows) >= 2 * _LEAST_PANE_HEIGHT - 1 else len(rows)
        )
        self.source.prepare(session.survey.pages, look, self.width, rows[:split])
        names = ("Bytes", "Code points", "Text")
        frame = self.source.draw(
            [
                [(f" {name} ", "focus") if n == session.state.pane else (name, "title")]
                for n, name in enumerate(names)
            ]
        )
        return frame + (self._preview(look, rows[split:]) if rows[split:] else [])

    def _preview(self, look: Look, rows: range) -> Frame:
        try:
            if not (pages := self._session.preview):
                trial = self._session.trial
                raise trial if isinstance(trial, Problem) else Problem("the repair is still being worked out")
            self.target.prepare(pages, look, self.width, rows)
            titles: list[Row] = [
                [("Preview: ", "title"), (pages.converter.target.name, "key")],
                *self._trial_titles(),
            ]
            return self.target.draw(titles)
        except Problem as problem:
            self.target.rows = range(0)
            lines = wrap([(f"No preview: {problem}", "bad")], self.width) + [[]] * len(rows)
            return [[fit(line, self.width)] for line in lines[: len(rows)]]

    def _trial_titles(self) -> list[Row]:
        trial, before = self._session.trial, size_in_words(self._session.source.size)
        if trial is None or isinstance(trial, Progress):
            done = trial.fraction if trial else 0
            return [[(f"{before} → ", ""), (f"{done:.0%}", "dim")], [("Text read back", "title")]]
        if isinstance(trial, Problem) or (trial.objection and not trial.output_bytes):
            return [[("refused; w says why", "bad")], [("Text read back", "title")]]
        losses: Part = (plural(trial.loss_count, "loss"), "bad") if trial.loss_count else ("no loss", "good")
        sizes = f"{before.removesuffix(' bytes')} → {size_in_words(trial.output_bytes)}"
        return [[(sizes, "")], [("Read back: " if len(losses[0]) < 12 else "", "title"), losses]]

    def _advice_row(self, advice: Advice) -> Row:
        session, remedy = self._session, advice.remedy
        row: Row = [(advice.sentence + " ", "")]
        if remedy and session.state.settings.has(remedy):
            return [*row, ("Mended in the output: ", "good"), ("w", "key"), (" writes it.", "")]
        if remedy:
            key = "m" if session.takes(remedy) else "e" if remedy.setting is Setting.SOURCE else "x"
            row += [(f"Press {key}", "key"), (f": {wording.remedy_in_words(remedy)}.", "")]
        return row

    def _verdict_row(self, verdict: Verdict) -> Row:
        """The key comes first, since a long story is cut short."""
        session = self._session
        story: Part = (verdict.sentence, "")
        if not session.has_taken_plan:
            return [
                ("Press m", "key"),
                (" to choose a reading. " if verdict.doubt else " to mend: ", ""),
                story,
            ]
        if (verdict.further and session.state.settings.has(verdict.further)) or (
            verdict.plan and not verdict.further
        ):
            is_chosen = verdict.doubt and verdict.alternatives
            if is_chosen or not verdict.doubt:
                told: Row = [] if is_chosen else [story]
                return [("Mended in the output; ", "good"), ("w", "key"), (" writes it. ", ""), *told]
        return self._advice_row(Advice(verdict.sentence, verdict.further))

    def _banner(self, room: int) -> list[Row]:
        session = self._session
        verdict = session.survey.verdict
        if session.file_change:
            row: Row = [
                (f"The file {session.file_change} since it was opened. ", "bad"),
                ("Press R", "key"),
                (" to reload.", ""),
            ]
        elif failure := session.survey.failure:
            row = [(f"The scan stopped: {failure}. ", "bad"), ("Press R", "key"), (" to scan again.", "")]
        elif session.is_arriving:
            row = [("Data is still arriving from the pipe.", "dim")]
        elif verdict and verdict.diagnosis is not Diagnosis.CLEAN:
            row = self._verdict_row(verdict)
        elif verdict and not session.source.size:
            row = [(verdict.sentence, "")]
        elif session.source.size > 1 << 20 and verdict and not session.survey.index.total.line_ends:
            row = [("The whole file is one line; it is wrapped for display.", "dim")]
        else:
            return []
        lines = wrap(row, self.width - 2)
        if len(lines) > room:
            lines[room - 1 :] = [[*lines[room - 1], ("…", "")]]
        return [[(" ", ""), *line] for line in lines]

    def _details(self, look: Look) -> list[Row]:
        session, cell = self._session, self._session.cell
        if cell and cell.finding and (advice := session.cursor_advice()):
            about = [(f" {cell.finding.code} ", cell.mark), (" ", ""), *self._advice_row(advice)]
        else:
            about = (
                detail.character_row(cell, look)
                if cell
                else [("Nothing to show. ", "dim"), *hints(("o", "open a file"), ("s", "scratchpad"))]
            )
        room = 3 if self.width < 100 and self.height >= 24 else 2
        notice = wrap([session.notice], self.width - 2)[:room] if session.notice else []
        lines = wrap(about, self.width - 2)
        if notice and len(lines) + len(notice) > room:
            lines = [fit(about, self.width - 2)]  # one row that shows it is cut short
        lines = (lines + [[]] * room)[: room - len(notice)] + notice
        return [
            [(" ", ""), *line]
            for line in (detail.place_row(session.survey, cell, look, self.width - 1), *lines)
        ]

    def _footer(self) -> Row:
        session = self._session
        plan = session.state.settings.plan
        words = [wording.bom_in_words(plan, session.document), wording.newlines_in_words(plan)]
        words += [plural(count, "repair")] if (count := wording.repair_count(plan)) else []
        left: Row = [
            (" write as ", "dim"),
            (plan.charset_for(session.document.charset).name, "key"),
            (f" · {' · '.join(words)} ", ""),
        ]
        # Once a conversion is in the making, the keys that finish it come first.
        is_converting = session.state.preview or bool(session.state.history)
        keys = [(key, _HINTS[key]) for key in ("wpuxet]fi/q" if is_converting else "et]wpfi/xq")]
        while keys and width_of(left + hints(*keys, ("?", "help"))) > self.width:
            keys.pop()
        return apart(left, hints(*keys, ("?", "help")), self.width)
