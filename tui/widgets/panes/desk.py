"""One open file as it lies on the screen: its panes and how far each is scrolled. Every screen draws the same desk."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any

from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.tui.model.jobs import Progress
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import PANE_NAMES, Zoom
from mojiscope.tui.text.rows import Part, Row, fit, in_lines
from mojiscope.tui.text.styles import Link, pressing
from mojiscope.tui.widgets.panes.base import Pane
from mojiscope.tui.widgets.panes.byte_panes import SourceBytes, TargetBytes
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.tui.widgets.panes.trio import Trio
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import size_in_words
lazy from mojiscope.document.search import Query, matches_on

LEAST_WIDTH, LEAST_HEIGHT = 48, 14
LEAST_PANE_HEIGHT = 3


@lru_cache(maxsize=8)
def _matches(document: Document, page: int, query: Query) -> tuple[list[int], list[int]]:
    spans = [
        span for number in range(max(page - 1, 0), page + 1) for span in matches_on(document, number, query)
    ]
    return [start for start, _ in spans], [end for _, end in spans]


class Desk:
    def __init__(self, session: Session, ascii_only: bool) -> None:
        self.session, self.ascii_only = session, ascii_only
        self.source, self.target = Trio(SourceBytes()), Trio(TargetBytes())
        self.remembered: dict[
            str, tuple[str, str]
        ] = {}  # by dialog: what was typed last time, and in which mode
        self._width = LEAST_WIDTH
        self._column: int | None = None  # kept while the cursor goes up and down
        self._column_is_for: tuple[int, Pane[Any]] | None = None

    def look(self) -> Look:
        session = self.session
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
        place, is_plain = lru_cache(None)(survey.place), state.zoom is Zoom.READING
        return Look(
            state.cursor,
            character,
            session.selection,
            is_match,
            place,
            state.radix,
            self.ascii_only,
            last_line,
            is_plain,
        )

    def pane(self, number: int | None = None) -> Pane[Any]:
        """A source pane, ready for the state as it is now: keys can come faster than frames."""
        session, rows = self.session, self.source.rows or range(LEAST_PANE_HEIGHT)
        self.source.prepare(session.survey.pages, self.look(), session.state, self._width, rows)
        return self.source.panes[session.state.pane if number is None else number]

    def move_rows(self, rows: int, number: int | None = None, *, scrolling: bool = False) -> None:
        pane, cursor = self.pane(number), self.session.state.cursor
        if self._column is None or self._column_is_for != (cursor, pane):
            self._column = pane.column(cursor)
        if scrolling:
            pane.scroll(rows)
        self.session.update(cursor=pane.down(cursor, rows, self._column))
        self._column_is_for = self.session.state.cursor, pane

    def point_at(self, x: int, y: int, *, dragging: bool) -> None:
        state = self.session.state
        for trio in (self.source, self.target):
            if y in trio.rows and (offset := trio.offset_at(x, y)) is not None:
                anchor = state.cursor if state.anchor is None and offset != state.cursor else state.anchor
                self.session.update(cursor=offset, pane=trio.pane_at(x), anchor=anchor if dragging else None)

    def draw(self, width: int, height: int, *, shows_preview: bool) -> list[Row]:
        session, rows, self._width = self.session, range(height), max(width, LEAST_WIDTH)
        self.source.rows = self.target.rows = range(0)
        if height < LEAST_PANE_HEIGHT or width < LEAST_WIDTH:
            return []
        look = self.look()
        if not shows_preview:
            return self._source(look, rows)
        # With room for only one of the two, a dialog that asks for the preview gets that.
        split = (height + 1) // 2 if height >= 2 * LEAST_PANE_HEIGHT else 0
        if not (split or session.dry_run.preview):
            return self._source(look, rows)
        return (self._source(look, rows[:split]) if split else []) + self._preview(look, rows[split:])

    def _source(self, look: Look, rows: range) -> list[Row]:
        state = self.session.state
        self.source.prepare(self.session.survey.pages, look, state, self._width, rows)
        names = [*PANE_NAMES[:-1], "Text, plain"] if look.is_plain else PANE_NAMES
        titles: list[Row] = []
        for number, name in enumerate(names):
            text, action = f" {name} " if number == state.pane else name, f"screen.choose_pane({number})"
            titles.append([(text, Link("focus" if number == state.pane else "title", action))])
        return self.source.draw(titles)

    def _preview(self, look: Look, rows: range) -> list[Row]:
        try:
            if not (pages := self.session.dry_run.preview):
                trial = self.session.dry_run.trial
                raise trial if isinstance(trial, Problem) else Problem("the repair is still being worked out")
            self.target.prepare(pages, look, self.session.state, self._width, rows)
            target: Row = [("Preview: ", "title"), (pages.converter.target.name, pressing("t"))]
            return self.target.draw([target, *self._trial_titles()])
        except Problem as problem:
            self.target.rows = range(0)
            is_undoable = bool(self.session.state.history) and self.session.dry_run.knows_the_plan
            lines = in_lines(
                [(f"No preview: {problem}{'. u undoes the last step.' * is_undoable}", "bad")],
                self._width,
                len(rows),
            )
            return [fit(line, self._width) for line in lines]

    def _trial_titles(self) -> list[Row]:
        trial, before = self.session.dry_run.trial, size_in_words(self.session.source.size)
        if trial is None or isinstance(trial, Progress):
            return [
                [("Read back", "title")],
                [(f"{before} → ", ""), (f"{trial.fraction if trial else 0:.0%}", "dim")],
            ]
        if isinstance(trial, Problem) or (trial.objection and not trial.output_bytes):
            return [[("Read back", "title")], [("refused; w says why", pressing("w", "bad"))]]
        count = trial.loss_count
        losses: Part = (plural(count, "loss"), pressing("a", "bad")) if count else ("no loss", "good")
        sizes = f"{before.removesuffix(' bytes')} → {size_in_words(trial.output_bytes)}"
        return [[("Read back", "title")], [losses, (f"  {sizes}", "")]]
