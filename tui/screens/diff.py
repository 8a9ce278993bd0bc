"""Two files, one over the other, and the list of their differences."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from mojiscope.diff.alignment import Aligner, Comparison, Difference, Side
from mojiscope.diff.summary import aspects, described, why_it_stopped
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit, emit_now_and_then
from mojiscope.tui.model.keys import ACTIONS
from mojiscope.tui.model.session import Session
from mojiscope.tui.screens.navigator import Navigator
from mojiscope.tui.text.pictures import in_text
from mojiscope.tui.text.rows import Row, apart, in_lines, keep_end, rule, width_of
from mojiscope.tui.text.styles import pressing
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.key_row import KeyRow
from mojiscope.tui.widgets.listings import Clicked, Column, Table
from mojiscope.tui.widgets.pane_area import PaneArea
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import size_in_words

_LETTERS = "AB"
# These act on the cursor and panes of one file, as they do on the main screen.
_AS_USUAL = {
    "left", "right", "next_pane", "previous_pane", "zoom", "read_plainly", "radix", "explain", "read_as", "search",
    "next_match", "previous_match", "go_to", "select", "copy", "cancel", "quit", "help",
}  # fmt: skip


class Diff(Navigator):
    LAST_HINTS = 2
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j,]", "step(1)"),
        Binding("up,k,[", "step(-1)"),
        Binding("pagedown,space,ctrl+f", "page(1)"),
        Binding("pageup,ctrl+b", "page(-1)"),
        Binding("home,g", "end(-1)"),
        Binding("end,G", "end(1)"),
        Binding("o", "other_file"),
        *(Binding(",".join(action.keys), action.name) for action in ACTIONS if action.name in _AS_USUAL),
    ]

    def __init__(self, desks: Sequence[Desk], detected: Sequence[bool]) -> None:
        """`detected` says of each whether its encoding was found by its content."""
        super().__init__(desks[0])
        self._desks = desks
        self._detected = [
            desk.session.document if is_so else None for desk, is_so in zip(desks, detected, strict=True)
        ]
        self._inquiry: Inquiry[Comparison] = Inquiry(self.session.start_fallible_job)
        self._names = [Canvas() for _ in desks]
        self._areas = [PaneArea(desk, self.host.attempt, self.host.guarded) for desk in desks]
        self._summary, self._title, self._details = Canvas(), Canvas(), Canvas()
        self._table: Table[Difference] = Table()
        self._followed: Difference | None = None

    def compose(self) -> ComposeResult:
        yield self._summary
        for name, area in zip(self._names, self._areas, strict=True):
            yield from (name, area)
        yield from (self._title, self._table, self._details, KeyRow())

    def _compare(self, emit: Emit[Comparison]) -> None:
        emit_now_and_then(Aligner(*(desk.session.document for desk in self._desks)).steps(), emit)

    def _catch_up(self) -> Comparison:
        comparison = (
            self._inquiry.ask([desk.session.document for desk in self._desks], self._compare) or Comparison()
        )
        self._table.take(comparison.listed)
        if (current := self._table.current) and current != self._followed:
            self._followed = current
            for desk, side in zip(self._desks, (current.left, current.right), strict=True):
                desk.session.update(cursor=side.start, anchor=None)
        return comparison

    def is_ready_for(self, key: str) -> bool:
        is_small = all(desk.session.is_small for desk in self._desks)
        return key == "q" or not is_small or self._catch_up().is_finished or bool(self._inquiry.problem)

    def draw(self) -> None:
        comparison, (width, height) = self._catch_up(), self.app.size
        width = max(width, 8)
        self._summary.show(in_lines(self._in_sum(comparison), width, 2))
        for number, desk in enumerate(self._desks):
            shared = self.session.state
            desk.session.update(pane=shared.pane, zoom=shared.zoom, radix=shared.radix)
            self._names[number].show([self._name_row(number, width)])
            self._areas[number].outdate()
            self.call_after_refresh(self.host.attempt, partial(desk.session.start_background_work, False))
        self._title.show([rule([(" Differences ", "focus")], width, self._note(comparison))])
        text_width = max((width - 40) // 2, 4)
        columns = (
            Column("In A", 9),
            Column("In B", 9),
            Column("What", 11),
            Column("A has", text_width),
            Column("B has"),
        )
        self._table.show(columns, self._cells_of, max((height - 12) // 3 + 1, 2))
        self._details.show(self._detail_rows(comparison, width))

    def _in_sum(self, comparison: Comparison) -> Row:
        left, right = (desk.session.document for desk in self._desks)
        found = list(aspects(left, right, comparison))
        differing = [aspect for aspect in found if aspect.difference]
        row: Row = [("Differ: ", "bad")] if differing else []
        for aspect in differing:
            row += [
                (f"{aspect.name} ", "title"),
                (f"{aspect.difference}{'.' if aspect is differing[-1] else ';'} ", ""),
            ]
        if not comparison.is_finished:
            return [*row, (f"Comparing: {comparison.fraction:.0%}.", "dim")]
        if not differing and not comparison.stopped_at:
            return [("The two are the same in encoding, BOM, line ends and every character.", "good")]
        same = ", ".join(aspect.name for aspect in found if not aspect.difference)
        return (
            [*row, (f"The same{' so far' * bool(comparison.stopped_at)}: ", "good"), (f"{same}.", "")]
            if same
            else row
        )

    def _name_row(self, number: int, width: int) -> Row:
        desk = self._desks[number]
        document, is_current = desk.session.document, desk is self.desk
        reason = "detected" if document is self._detected[number] else document.reading.reason
        reading: Row = [
            (f"{size_in_words(document.size)}  ", ""),
            (document.charset.name, pressing("e") if is_current else "title"),
            (f" ({reason}) ", ""),
        ]
        name = keep_end(document.source.name, max(width - width_of(reading) - 6, 8))
        letter: Row = [(f" {_LETTERS[number]} ", "focus" if is_current else pressing("o", "title"))]
        return apart([*letter, (f" {name}", "title")], reading, width)

    def _note(self, comparison: Comparison) -> Row:
        total, listed = comparison.counts.total(), len(comparison.listed)
        if not listed:
            return []
        unlisted = f" listed; {plural(total, 'difference')} in all" if total > listed else ""
        return [(f" {self._table.index + 1:,} of {listed:,}{unlisted} ", "")]

    def _cells_of(self, difference: Difference) -> Sequence[Row]:
        sides = list(zip(self._desks, (difference.left, difference.right), strict=True))
        places: list[Row] = [[(_where(desk.session, side.start), "")] for desk, side in sides]
        return [*places, [(difference.way, "")], *(self._pictured(side) for _, side in sides)]

    def _pictured(self, side: Side) -> Row:
        if not side.text:
            return [("nothing", "dim")]
        if not side.text.strip(" "):
            return [("space" if side.text == " " else "spaces", "dim")]
        return [
            ("✗", "bad") if "\ud800" <= one <= "\udfff" else (in_text(one, self.host.ascii_only), "")
            for one in side.text
        ]

    def _detail_rows(self, comparison: Comparison, width: int) -> list[Row]:
        rows: list[Row] = []
        if current := self._table.current:
            for letter, desk, side in zip(_LETTERS, self._desks, (current.left, current.right), strict=True):
                rows += in_lines(
                    [(f"{letter} ", "key"), (described(side, desk.session.document), "")], width, 1
                )
        changed = next((desk.session for desk in self._desks if desk.session.source.change()), None)
        if problem := self._inquiry.problem or (
            changed and f"{changed.source.name} has changed; start again"
        ):
            return rows + in_lines([(str(problem), "bad")], width, 1)
        if self.session.notice:
            return rows + in_lines([self.session.notice], width, 1)
        if comparison.stopped_at:
            places = zip(_LETTERS, self._desks, comparison.stopped_at, strict=True)
            where = " and ".join(
                f"{_where(desk.session, offset)} in {letter}" for letter, desk, offset in places
            )
            return rows + in_lines([(why_it_stopped(where), "bad")], width, 2)
        return rows

    def blames_the_file(self) -> bool:
        return any(desk.session.source.change() for desk in self._desks)

    def hints(self) -> list[Hint]:
        this = _LETTERS[self._desks.index(self.desk)]
        return [
            Hint("down", "difference", "↑↓"),
            Hint("o", "other file"),
            Hint("e", f"read {this} as"),
            Hint("i", f"explain {this}"),
            Hint("z", "zoom"),
            Hint("q", "quit"),
            Hint("?", "help"),
        ]

    def action_step(self, step: int) -> None:
        self._catch_up()
        self._table.move(step)
        self._followed = None
        self._catch_up()

    def action_page(self, direction: int) -> None:
        self.action_step(direction * self._table.page)

    def action_end(self, direction: int) -> None:
        self.action_step(direction * len(self._catch_up().listed))

    def action_help(self) -> None:
        self.open("help", "DiffHelp")

    def action_other_file(self) -> None:
        self.desk = self._desks[self.desk is self._desks[0]]

    def on_clicked(self, message: Clicked) -> None:
        self.host.guarded(partial(self.action_step, 0))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for desk, area in zip(self._desks, self._areas, strict=True):
            if area.region.contains_point(event.screen_offset):
                self.desk = desk

    def on_mouse_scroll_down(self) -> None:
        self.host.guarded(partial(self.action_step, 1))

    def on_mouse_scroll_up(self) -> None:
        self.host.guarded(partial(self.action_step, -1))


def _where(session: Session, offset: int) -> str:
    position = session.survey.place(offset)
    return f"{position.line}:{position.column}" if position else f"@{offset}"
