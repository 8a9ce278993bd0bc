"""`w`: the review, and the write."""

import os
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.conversion import output
from mojiscope.conversion.audit import by_need
from mojiscope.conversion.changes import InContext
from mojiscope.conversion.decisions import AtPlace, Decision
from mojiscope.conversion.losses import describe_loss
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import Outcome
from mojiscope.diagnose.command_line import command_for
from mojiscope.document.growing import Growing
from mojiscope.document.source import proposed_name
from mojiscope.errors import Problem
from mojiscope.scan.census import Group
from mojiscope.tui.model.deciding import text_at
from mojiscope.tui.model.jobs import Progress
from mojiscope.tui.model.remedies import unmended
from mojiscope.tui.model.writing import Writing
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.screens.review_facts import Fact, outcome_facts, plan_facts
from mojiscope.tui.screens.sheet import key
from mojiscope.tui.text import changes, wording
from mojiscope.tui.text.rows import Row, bar, indented, wrap
from mojiscope.tui.text.styles import pressing
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.listings import Clicked, Column, Table
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.tui.widgets.scrolled import Scrolled
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import path_word

_LABEL, _LEAST_LISTED = 10, 4
# A kind of loss, or a decision.
Listed = Group[InContext] | Decision


class _Question(Enum):
    REPLACE = "That file exists. Replace it? "
    INSIST = "The copy will most likely be wrong. Write it all the same? "


class Review(ListSheet[Listed]):
    heading = "Review, then write"
    needs_preview = True
    listing: Table[Listed]
    field: Field
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+y", "copy_command"),
        key("ctrl+g", "overrule"),
        key("y,Y", "answer(True)"),
        key("n,N", "answer(False)"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        source, plan = self.session.source, self.session.state.settings.plan
        plan.validate(self.session.document)
        name = proposed_name(source, plan.charset_for(self.session.document.charset))
        self.field, self.listing = (
            Field(os.path.join(os.path.dirname(source.path or ""), name)),
            Table(show_header=False),
        )
        self._facts, self._line, self._status = (
            Scrolled(),
            Labelled(f"{'File':<{_LABEL - 1}}", self.field),
            Canvas(),
        )
        self._question: _Question | None = None
        self._insists = self._has_copied = False
        self._writing: Writing | None = None
        self._refusal: Outcome | None = None  # from the write itself

    @property
    def _path(self) -> str:
        return os.path.expanduser(self.typed)

    @property
    def _outcome(self) -> Outcome | None:
        return self._refusal or self.session.dry_run.outcome

    @property
    def _plan(self) -> Plan:
        """Insisting is for this write only, so that the next review objects again."""
        plan = self.session.state.settings.plan._replace(insist=self._insists)
        outcome = self.session.dry_run.outcome
        return plan.without(outcome.idle_decisions) if outcome else plan

    def command(self) -> str:
        output_words = ["-o", path_word(self._path), *["--force"] * (self._question is _Question.REPLACE)]
        settings = self.session.state.settings._replace(plan=self._plan)
        return command_for("convert", settings, output_words, self.session.source)

    def closing(self) -> None:
        self.session.dry_run.stop_audit()

    def is_ready_for(self, key: str) -> bool:
        session = self.session
        if self._writing:
            return key == "escape" or not session.is_small
        is_tried = session.dry_run.trial is not None and not isinstance(session.dry_run.trial, Progress)
        return key not in ("ctrl+y", "ctrl+g") or is_tried or not session.is_small

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer":
            return self._question is not None
        return not self._writing or action == "cancel"

    def body(self) -> Iterable[Widget]:
        return self._facts, self.listing, self._line, self._status

    def _all_facts(self) -> list[Fact]:
        session, plan, trial = self.session, self._plan, self.session.dry_run.trial
        facts = plan_facts(session.document, plan)
        if session.is_arriving:
            facts.append(("Caution", [("The pipe is still open: only what has come is written.", "warning")]))
        if isinstance(source := session.source, Growing):
            rest = f", without the {plural(source.unfinished, 'byte')} after it" if source.unfinished else ""
            caution = f"The file may grow on: it is written up to its last whole line{rest}."
            facts.append(("Caution", [(caution, "warning")]))
        if left := unmended(session):
            facts.append(
                ("Caution", [(f"The copy will still hold {left}. Esc, then m mends it.", "warning")])
            )
        if self._outcome:
            facts += outcome_facts(session.document, plan, self._outcome)
        elif isinstance(trial, Problem):
            facts.append(("Stopped", [(str(trial), "bad")]))
        else:
            done = trial.fraction if isinstance(trial, Progress) else 0
            facts.append(("Size", [("checking the whole file ", "dim"), *bar(done)]))
        is_from_file = session.source.path or session.source.name == "-"
        return [*facts, ("Command", [(self.command(), "")])] if is_from_file else facts

    def _listed(self) -> list[Listed]:
        outcome = self.session.dry_run.outcome
        census = self.session.dry_run.audit() if outcome and outcome.loss_count else None
        losses = [group for group in census.groups.values() if group.first.change.is_loss] if census else []
        losses.sort(key=by_need)
        is_stopped = outcome and outcome.stopped_by_losses
        return [*losses, *self._plan.decisions] if is_stopped else [*self._plan.decisions, *losses]

    def _cells_of(self, item: Listed) -> Sequence[Row]:
        session, plan = self.session, self.session.state.settings.plan
        offset = _offset_of(item)
        position = None if offset is None else session.survey.place(offset)
        where = (
            f"{position.line}:{position.column}"
            if position
            else "everywhere"
            if offset is None
            else f"@{offset}"
        )
        if not isinstance(item, Group):
            words = changes.decision_in_words(item, text_at(session, item), self.ascii_only)
            return [("Decided", "dim")], [(where, "")], words
        words = changes.sentence_about(item.first.change, plan, session.document, self.ascii_only)
        return [("Lost", "bad")], [(where, "")], [(f"×{item.count:,} ", "title"), *words]

    def _status_rows(self) -> list[Row]:
        if self._writing:
            return [[(f"{'Writing':<{_LABEL}}", "dim"), *bar(self._writing.fraction)]]
        if self._question:
            return [[(self._question.value, "bad"), ("y", pressing("y")), (" or ", ""), ("n", pressing("n"))]]
        return [[("The command is copied.", "good")]] if self._has_copied else []

    def fill(self, width: int, room: int) -> None:
        self._status.show(indented(self._status_rows()))
        facts = [
            line
            for label, row in self._all_facts()
            for line in wrap([(f"{label:<{_LABEL}}", "dim"), *row], width - 2, min(_LABEL, width // 2))
        ]
        self.listing.take(self._listed())
        room -= 1 + len(self._status.rows)
        height = min(
            len(self.listing.items),
            max(room - len(facts), min(_LEAST_LISTED, room // 3)),
            max(room // 3, _LEAST_LISTED),
        )
        self.listing.display = height > 0
        self.listing.show([Column("", _LABEL - 2), Column("", 10), Column("")], self._cells_of, height)
        self._facts.show(indented(facts), room - height)

    def note(self) -> Row:
        count = len(self.listing.items)
        return [(f" {self.listing.index + 1} of {count:,} ", "dim")] if count > self.listing.page else []

    def hints(self) -> list[Hint]:
        outcome, close = self._outcome, Hint("escape", "close")
        if self._writing:
            return [Hint("escape", "cancel, leaving nothing behind")]
        if self._question:
            return [Hint("y", "yes"), Hint("n", "no")]
        if outcome and outcome.objection:
            remedies = [
                Hint("enter", wording.remedy_in_words(one)) for one in outcome.objection.remedies[-1:]
            ]
            return [*remedies, *([Hint("ctrl+g", "go ahead")] if outcome.objection.can_insist else []), close]
        if isinstance(self.session.dry_run.trial, Problem):
            return [
                Hint("escape", "close; then R reloads, F follows") if self.session.source.change() else close
            ]
        visit = [Hint("down", "visit", "↑↓")] if self.listing.items else []
        visit += [Hint("pagedown", "more")] if self._facts.overflows else []
        if outcome and outcome.stopped_by_losses:
            return [*visit, Hint("enter", "go to the loss"), close]
        return [Hint("enter", "write"), *visit, Hint("ctrl+y", "copy command"), Hint("escape", "cancel")]

    def moved(self) -> None:
        if (item := self.listing.current) and (offset := _offset_of(item)) is not None:
            self.session.update(cursor=offset)

    def on_clicked(self, message: Clicked) -> None:
        """A click on a row never writes."""
        message.prevent_default()
        self.host.guarded(self.moved)

    def action_page(self, direction: int) -> None:
        self._facts.scroll_pages(direction) if self._facts.overflows else super().action_page(direction)

    def action_copy_command(self) -> None:
        self.app.copy_to_clipboard(self.command())
        self._has_copied = True

    def _ask(self, question: _Question | None) -> None:
        self._question, self._has_copied = question, False
        self.field.disabled = bool(question or self._writing)
        self.set_focus(None if self.field.disabled else self.field)

    def action_overrule(self) -> None:
        if (outcome := self._outcome) and outcome.objection and outcome.objection.can_insist:
            self._ask(_Question.INSIST)

    def action_answer(self, is_yes: bool) -> None:
        question = self._question
        self._insists = is_yes and (self._insists or question is _Question.INSIST)
        self._ask(None)
        if is_yes:
            self._write(replace=question is _Question.REPLACE)

    def action_confirm(self) -> None:
        if self._question:
            self.action_answer(False)
        elif (outcome := self._outcome) and outcome.is_refused:
            self._stop(outcome)
        else:
            self._write(replace=False)

    def action_cancel(self) -> None:
        if self._writing:
            self._writing.cancel()
        elif self._question:
            self.action_answer(False)
        else:
            self.close()

    def _stop(self, outcome: Outcome) -> None:
        """In place of the write: take the remedy on offer, or go to the loss."""
        session = self.session
        if objection := outcome.objection:
            if objection.remedies:
                session.change(session.state.settings.with_remedies(objection.remedies))
                self._refusal = None
        elif outcome.losses:
            item = self.listing.current
            offset = item.first.offset if isinstance(item, Group) else outcome.losses[0].offset
            loss = next((loss for loss in outcome.losses if loss.offset == offset), None)
            converter = session.dry_run.converter if loss else None
            what = f": {describe_loss(loss, converter)}" if loss and converter else ""
            session.update(cursor=offset, preview=True)
            session.say(f"Nothing written{what}. = types what it becomes; a lists every loss.", "bad")
            self.close()

    def _write(self, *, replace: bool) -> None:
        try:
            self._writing = Writing(self.session, self._plan, self._path, self._ended, replace=replace)
        except output.Exists:
            self._ask(_Question.REPLACE)
        else:
            self._ask(None)

    def _ended(self, stop: Outcome | Problem | None) -> None:
        self._writing, self._insists = None, False
        if stop is None:
            self.close()
            return
        self._ask(None)
        if isinstance(stop, Problem):
            raise stop
        self._refusal = stop
        if not stop.objection:
            self._stop(stop)


def _offset_of(item: Listed) -> int | None:
    if isinstance(item, Group):
        return item.first.offset
    return item.start if isinstance(item, AtPlace) else None
