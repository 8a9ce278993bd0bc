"""`=`: type what something becomes, or pick one of the likely candidates. The preview follows."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from textual.widget import Widget

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.encoder import read_back
from mojiscope.codes import Cause
from mojiscope.conversion.decisions import Decision, Put
from mojiscope.conversion.settings import Settings
from mojiscope.conversion.splitting import as_shown
from mojiscope.diagnose.replacements import Replacement, distinct, replacements_for, substitutes_for
from mojiscope.document import user_input
from mojiscope.errors import Problem
from mojiscope.history.pieces import LOST
from mojiscope.tui.model.deciding import Subject, alike
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.text.changes import pictured
from mojiscope.tui.text.rows import Row, apart, fit
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.listings import Choices
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import code_point, named
from mojiscope.unicode.safe_text import visible

HERE, EVERYWHERE = "only here", "all like it"
_BYTE_SIGNS = ("\\x", "0x", "%")
_MOST_ROWS, _MOST_NAMED, _ROOM_FOR_FORMS = 5, 2, 70


class Replace(ListSheet[Replacement]):
    heading = "What does it become?"
    needs_preview = True
    listing: Choices[Replacement]

    def __init__(self, desk: Desk, subject: Subject, scope: str | None = None) -> None:
        super().__init__(desk)
        self._subject, change, document = subject, subject.change, self.session.document
        self._target = self.settings_before.plan.charset_for(document.charset)
        self._source = document.between(subject.start, subject.end)
        self._lacking = change.before if change and change.is_lacking else None
        self._scopes: dict[str, Callable[[str], Decision]] = {
            HERE: partial(Put, subject.start, subject.end - subject.start)
        }
        try:
            if change and (change.cause != Cause.PUT or scope == EVERYWHERE):
                alike(change, "")
                self._scopes[EVERYWHERE] = partial(alike, change)
        except Problem:
            if scope == EVERYWHERE:
                raise
        self.tab_names, self.tab = tuple(self._scopes), scope or (EVERYWHERE if self._lacking else HERE)
        self._offers: Inquiry[list[Replacement]] = Inquiry(self.session.start_fallible_job)
        self._is_untouched = True
        self.field, self.listing, self._meaning = Field(selected=True), Choices(), Canvas()
        was = "".join(
            text for text, _ in fit(pictured(self._lacking or as_shown(self._source), self.ascii_only), 24)
        )
        self._line = Labelled(f"{was.strip() or 'space'} →", self.field)

    def closing(self) -> None:
        self._offers.drop()

    def is_ready_for(self, key: str) -> bool:
        return key not in ("enter", "down") or not self._is_untouched

    def _planned(self) -> list[Replacement]:
        """What the plan writes here, or would."""
        change, cell = self._subject.change, self.session.cell
        if change:
            is_written = change.cause not in (Cause.LEFT, Cause.KEPT) and not change.is_loss
            return [Replacement(change.after, "as it is written now")] if is_written else []
        finding = cell.finding if cell else None
        if finding and finding.repair and (finding.offset, finding.end) == self._subject[:2]:
            return [Replacement(finding.repair.replace(LOST, "\ufffd"), "its repair")]
        return []

    def _find_offers(self, emit: Emit[list[Replacement]]) -> None:
        (*_, left, right), session, planned = self._subject, self.session, self._planned()
        if self._lacking:
            emit(distinct([*planned, *substitutes_for(self._lacking, self._target, session.document)]))
            return
        others = replacements_for(self._source, left, right, session.survey.examiner.facts)
        as_it_is = [] if self._source.replaced()[1] else [Replacement(self._source.text, "as it stands")]
        emit(distinct([*planned, *others[:-1], *as_it_is, *others[-1:]]))

    def _text(self) -> str:
        """Bytes are those of the target, or else of the source."""
        typed = self.typed
        if user_input.looks_like_code_points(typed):
            return user_input.parse_code_points(typed)
        if typed.startswith(_BYTE_SIGNS) and typed not in _BYTE_SIGNS:
            data = user_input.parse_hex(typed)
            texts = (
                decoder_for(charset).decode(data) for charset in (self._target, self.session.document.charset)
            )
            if (text := next((text for text in texts if not any(map(is_mark, text))), None)) is None:
                raise Problem(
                    f"these bytes are not valid {self._target.name}; type the character itself, or U+00F6"
                )
            return text
        return typed

    def _settings(self) -> Settings:
        text = self._text()
        if self._lacking and read_back(text, self._target) != text:
            raise Problem(f"{self._target.name} lacks that too; type something that it has")
        return self.settings_before.with_plan(
            self.settings_before.plan.with_decision(self._scopes[self.tab](text))
        )

    def body(self) -> Iterable[Widget]:
        return self._line, self._meaning, self.listing

    def _row(self, offer: Replacement) -> Row:
        text: Row = pictured(offer.text, self.ascii_only, "title")
        return [*fit(text, 12), (f" {offer.reason}", "dim")]

    def _meaning_row(self) -> Row:
        try:
            text = self._text()
        except Problem as problem:
            return [(str(problem), "dim")]
        if not text:
            return [("Nothing: it is dropped.", "dim")]
        return [(", ".join(map(named, text[:_MOST_NAMED])) + ", …" * (len(text) > _MOST_NAMED), "dim")]

    def fill(self, width: int, room: int) -> None:
        if (offers := self._offers.ask(None, self._find_offers)) and not self.listing.items:
            self.listing.take(offers)
            if self._is_untouched:
                self.moved()
        forms: Row = [("  text, U+00F6 or \\xC3\\xB6 ", "dim")] if width >= _ROOM_FOR_FORMS else []
        self._meaning.show([apart([(" ", ""), *self._meaning_row()], forms, width)])
        self.listing.show(self._row, min(_MOST_ROWS, room - 2))

    def hints(self) -> list[Hint]:
        scope = (
            [Hint("tab", next(name for name in self.tab_names if name != self.tab))]
            if self.tab_names[1:]
            else []
        )
        return [Hint("enter", "keep"), Hint("down", "candidates", "↑↓"), *scope, Hint("escape", "cancel")]

    def moved(self) -> None:
        if offer := self.listing.current:
            text = offer.text
            is_literal = visible(text) == text and not text.upper().startswith(("U+", "\\X", "0X", "%"))
            self.set_typed(text if is_literal else " ".join(map(code_point, text)), selected=True)
            self.edited()

    def edited(self) -> None:
        self._is_untouched = False
        with suppress(Problem):  # it may be only half typed
            self.try_out(self._settings())

    def tab_changed(self) -> None:
        if not self._is_untouched:
            self.edited()

    def action_confirm(self) -> None:
        self.keep(self._settings())
        self.session.update(anchor=None, preview=True)

    def action_cancel(self) -> None:
        self.give_up()
