"""`a`: the distinct changes and losses of the whole file, to be checked and decided on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from mojiscope.codes import Cause
from mojiscope.conversion.audit import by_need, places
from mojiscope.conversion.changes import InContext
from mojiscope.conversion.decisions import Leave, Put
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Newline, OnUnmappable
from mojiscope.errors import Problem
from mojiscope.scan.census import MOST_GROUPS, Census, Group
from mojiscope.tui.model import deciding
from mojiscope.tui.model.deciding import Subject
from mojiscope.tui.model.remedies import has_taken_plan
from mojiscope.tui.screens.grouped import Grouped
from mojiscope.tui.screens.replace import EVERYWHERE, HERE, Replace
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text import changes, wording
from mojiscope.tui.text.rows import Row, key_for
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.listings import Column
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import code_point, name_of, plural

_NARROW = 70


class Audit(Grouped[InContext]):
    heading = "Audit"
    needs_preview = True
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("-", "leave"),
        letter("=", "replace"),
        letter("s", "accept_proposals"),
        letter("m", "mend"),
        letter("u", "undo"),
        letter("w", "review"),
        letter("a", "cancel"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._listed_for = self.session.state.settings

    @property
    def _plan(self) -> Plan:
        return self.session.state.settings.plan

    def before_action(self, action: str) -> None:
        super().before_action(action)
        self.session.notice = None

    def closing(self) -> None:
        super().closing()
        self.session.dry_run.stop_audit()

    def census(self) -> Census[InContext] | None:
        if (settings := self.session.state.settings) != self._listed_for:
            # The place that was decided on has left its group, so the list goes on from there.
            self._listed_for, place = settings, self.place
            if self.places:
                self.list_places(self.group, start=place.offset if place else 0)
        return self.session.dry_run.audit()

    def ordered(self, groups: Iterable[Group[InContext]]) -> list[Group[InContext]]:
        return sorted(groups, key=by_need)

    def hunt(
        self, group: Group[InContext] | None, offset: int, backwards: bool
    ) -> Iterator[InContext | bool]:
        assert group
        while not (converter := self.session.dry_run.converter):
            yield True
        document, step = converter.document, -1 if backwards else 1
        pages = group.pages(document, document.page_number(offset), backwards=backwards)
        for found in places(converter, pages, lambda change: change.kind == group.key):
            yield from (place for place in found[::step] if (place.offset - offset) * step > 0)
            yield False

    def columns(self) -> Sequence[Column]:
        is_narrow = self.app.size.width < _NARROW
        second = Column("Where", 9) if self.places else Column("Times", len(f"×{self._most():,}".ljust(5)))
        why = Column("Why", 8 if is_narrow else 15)
        return Column("Change", 12 if is_narrow else 18), second, why, Column("In context")

    def _most(self) -> int:
        return max((group.count for group in self.groups), default=0)

    def _cells_of(self, place: InContext, second: Row, *, is_doubtful: bool) -> Sequence[Row]:
        plan, change = self._plan, place.change
        return (
            changes.before_and_after(change, plan, self.session.document, self.ascii_only),
            second,
            changes.reason_for(change, plan, is_doubtful=is_doubtful),
            changes.context_of(place, plan, self.ascii_only),
        )

    def group_cells(self, group: Group[InContext]) -> Sequence[Row]:
        return self._cells_of(group.first, [(f"×{group.count:,}", "")], is_doubtful=bool(group.doubtful))

    def place_cells(self, place: InContext) -> Sequence[Row]:
        return self._cells_of(place, [(self.where(place.offset), "")], is_doubtful=place.change.is_doubtful)

    def words_of(self, group: Group[InContext]) -> str:
        change, left, right = group.first
        why = changes.reason_for(change, self._plan, is_doubtful=bool(group.doubtful))[0][0]
        names = (
            f"{code_point(one)} {name_of(one)}" for one in (change.before, change.after) if len(one) == 1
        )
        words = [f"{left}{change.after}{right}", change.cause, why, "loss" * change.is_loss, *names]
        return f"{change.before} {change.after}\n{' '.join(words)}"

    def note(self) -> Row:
        census = self.counted
        if self.group:
            return [(f" {plural(self.group.count, 'place')} ", "")]
        if not census:
            return self.progress()
        groups = census.groups.values()
        losses = sum(group.count for group in groups if group.first.change.is_loss)
        left = sum(group.count for group in groups if group.first.change.cause in (Cause.LEFT, Cause.KEPT))
        changed, spans = (
            census.total - losses - left,
            outcome.change_count if (outcome := self.session.dry_run.outcome) else 0,
        )
        # A span of mojibake is one change elsewhere, and is listed here letter by letter.
        is_split = 0 < spans < changed and not (self._plan.normalize or self._plan.newline != Newline.KEEP)
        counts = [
            f"{plural(spans, 'change')} of {changed:,} characters" if is_split else plural(changed, "change")
        ]
        counts += [plural(losses, "loss")] if losses else []
        shown = f"{len(self.groups):,} of " if self.typed else ""
        more = "+" if census.ungrouped else ""
        return [*self.progress(), (f" {', '.join(counts)}; {shown}{len(groups):,}{more} distinct ", "")]

    def detail(self, place: InContext | None) -> Row:
        session, census, current = self.session, self.counted, self.listing.current
        row: Row = [session.notice, (" ", "")] if session.notice else []
        if place:
            row += changes.sentence_about(place.change, self._plan, session.document, self.ascii_only)
            if isinstance(current, Group) and 0 < current.doubtful < current.count:
                row.append((f"{current.doubtful:,} of them unsurely. ", "caution"))
            if place.change.is_loss and place.change.is_lacking and session.dry_run.outcome:
                ways = wording.ways_to_lose_nothing(session.dry_run.outcome.lossless_options)
                row.append((f"Or Esc, then {ways}. " if ways else "", "dim"))
        elif self.typed or self.places:
            row.append(("No more of these. " if self.places else "Nothing matches. ", "dim"))
        elif census and census.is_complete:
            row.append(("No character changes, and none is lost. ", "good"))
        if census and census.ungrouped:
            row.append(
                (f"{census.ungrouped:,} more are of kinds past the first {MOST_GROUPS:,}. ", "caution")
            )
        if not has_taken_plan(session):
            row = [("The plan is not taken yet; ", "caution"), *key_for("m", "takes it. "), *row]
        return row

    def hints(self) -> list[Hint]:
        if self.focused:
            return self.filter_hints()
        place, scope = self.place, "this" if self.places else "all"
        hints = [] if has_taken_plan(self.session) else [Hint("m", "mend")]
        if place and place.change.is_lacking:
            hints.append(Hint("=", "substitute"))
            hints += [Hint("s", "accept all")] if changes.is_unsettled(place.change, self._plan) else []
        elif place:
            hints.append(Hint("=", f"retype {scope}"))
        if place and not place.change.is_loss:
            is_decided = place.change.cause in (Cause.LEFT, Cause.PUT, Cause.SUBSTITUTED)
            hints.append(Hint("-", "take back" if is_decided else f"leave {scope}"))
        current = self.listing.current
        hints.append(
            Hint("enter", "places" if isinstance(current, Group) and current.count > 1 else "go there")
        )
        return [*hints, Hint("/", "filter"), Hint("w", "write"), Hint("u", "undo"), Hint("escape", "back")]

    def _current(self) -> InContext:
        if not (place := self.place):
            raise Problem("there is no change to decide on")
        return place

    def action_leave(self) -> None:
        change, session = self._current().change, self.session
        if not self.places:
            deciding.leave_all(session, change)
            return
        session.update(cursor=change.start, anchor=None)
        edit = session.dry_run.converter.decider.edit_at(change.start) if session.dry_run.converter else None
        is_part = edit and (edit.start, edit.end) != (change.start, change.end)
        if is_part and not change.is_loss and change.cause not in (Cause.LEFT, Cause.PUT, Cause.SUBSTITUTED):
            deciding.decide(session, Leave(change.start, change.end - change.start))
            session.say("This place is left alone.", "good")
        else:
            deciding.leave_here(session)

    def action_replace(self) -> None:
        change, left, right = self._current()
        subject = Subject(change.start, change.end, change, left, right)
        is_one_put = any(isinstance(one, Put) for one in deciding.decisions_behind(self.session, change))
        self.open(partial(Replace, subject=subject, scope=HERE if self.places or is_one_put else EVERYWHERE))

    def action_accept_proposals(self) -> None:
        settings = self.session.state.settings
        if not any(group.first.change.is_loss and group.first.change.is_lacking for group in self.groups):
            raise Problem("the target lacks no character, so nothing is proposed")
        self.session.change(settings.with_plan(settings.plan._replace(unmappable=OnUnmappable.TRANSLIT)))

    def action_mend(self) -> None:
        verdict = self.session.survey.verdict
        if verdict and not verdict.doubt and not has_taken_plan(self.session):
            self.session.take(verdict.plan)
        else:
            self.close_for("mend")

    def action_undo(self) -> None:
        self.session.set(self.session.state.undone())

    def action_review(self) -> None:
        self.close_for("review")
