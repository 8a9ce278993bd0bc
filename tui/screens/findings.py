"""`f`: the findings, with those that are alike together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, cast

from textual.binding import BindingType

from mojiscope.codes import Code
from mojiscope.diagnose.finding_groups import Likeness, Worded, group_findings, likeness, worded
from mojiscope.rules.model import Finding, Severity
from mojiscope.scan.census import Census, Group
from mojiscope.scan.examine import Examiner
from mojiscope.scan.severity import codes_at, finding_severity
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit, emit_now_and_then
from mojiscope.tui.model.state import after
from mojiscope.tui.screens.grouped import Grouped
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, indented, wrap
from mojiscope.tui.text.styles import Link
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.listings import Column
from mojiscope.tui.widgets.panes.desk import Desk
from mojiscope.unicode.characters import hex_bytes

_LEVELS = {"errors": Severity.ERROR, "+ warnings": Severity.WARNING, "+ notes": Severity.NOTE}
_MOST_KIND_ROWS = 2


def _likeness(group: Group[Worded]) -> Likeness:
    return cast(Likeness, group.key)


class Findings(Grouped[Worded]):
    heading = "Findings"
    tab_names = tuple(_LEVELS)
    BINDINGS: ClassVar[list[BindingType]] = [
        letter("left,h", "next_kind(-1)"),
        letter("right,l", "next_kind(1)"),
        letter("o", "in_order"),
        letter("f", "cancel"),
        letter("-", "decide('leave')"),
        letter("=", "decide('replace')"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._opened_at = self.session.state.cursor
        self._kind: Code | None = None
        self._inquiry: Inquiry[Census[Worded]] = Inquiry(self.session.start_fallible_job)
        present = [severity for severity, total in self.session.survey.totals().items() if total.number]
        has_only_notes = present == [Severity.NOTE]
        self.tab = self.tab_names[Severity.NOTE if has_only_notes else self.session.state.level]
        self.tab_changed()

    @property
    def _level(self) -> Severity:
        return _LEVELS[self.tab]

    def closing(self) -> None:
        super().closing()
        self._inquiry.drop()

    def census(self) -> Census[Worded] | None:
        survey = self.session.survey

        def work(emit: Emit[Census[Worded]]) -> None:
            examiner = survey.farsighted_examiner(survey.examiner.level)
            if survey.refusal:
                examiner = Examiner(examiner.facts, frozenset())
            emit_now_and_then(group_findings(examiner, survey.index.whole_file, survey.verdict), emit)

        census = self._inquiry.ask((survey, survey.verdict is None, len(survey.index.whole_file)), work)
        if self._inquiry.problem:
            raise self._inquiry.problem
        return census

    def is_ready_for(self, key: str) -> bool:
        return (key == "escape" or self.session.knows_the_story) and super().is_ready_for(key)

    def _at_level(self, groups: Iterable[Group[Worded]]) -> list[Group[Worded]]:
        return [group for group in groups if _likeness(group).severity <= self._level]

    def ordered(self, groups: Iterable[Group[Worded]]) -> list[Group[Worded]]:
        wanted = (group for group in self._at_level(groups) if self._kind in (None, _likeness(group).code))
        return sorted(wanted, key=lambda group: (_likeness(group).severity, group.count, group.first.offset))

    def _counts(self) -> dict[Code, int]:
        counts = Counter[Code]()
        groups = self._at_level(self.counted.groups.values() if self.counted else ())
        for group in sorted(groups, key=lambda group: _likeness(group)[1::-1]):
            counts[_likeness(group).code] += group.count
        return counts

    def hunt(self, group: Group[Worded] | None, offset: int, backwards: bool) -> Iterator[Worded | bool]:
        survey = self.session.survey
        codes = frozenset({self._kind}) if self._kind else codes_at(self._level, survey.examiner.facts)
        for found in (
            self._like(group, offset, backwards) if group else survey.hunt(offset, codes, backwards=backwards)
        ):
            if isinstance(found, bool):
                yield found
            elif finding_severity(found) <= self._level:
                yield worded(found, survey.examiner, survey.verdict)
                yield False

    def _like(self, group: Group[Worded], offset: int, backwards: bool) -> Iterator[Finding | bool]:
        survey, step = self.session.survey, -1 if backwards else 1
        document, data = survey.document, _likeness(group).data
        for number in group.pages(document, document.page_number(offset), backwards=backwards):
            page = document.page(number)
            found = [one for one in survey.index.whole_file if document.page_number(one.offset) == number]
            found += survey.examiner.findings(page) if data in page.data else ()
            for finding in sorted(found, key=lambda finding: finding.offset)[::step]:
                if (finding.offset - offset) * step > 0 and likeness(finding, page) == group.key:
                    yield finding
            yield False

    def columns(self) -> Sequence[Column]:
        most = max((group.count for group in self.groups), default=0)
        first = Column("Where", 9) if self.places else Column("Times", max(len(f"×{most:,}"), 5))
        return first, Column("Meaning")

    def _meaning(self, place: Worded) -> Row:
        severity = finding_severity(place.finding)
        sign: Row = [
            ("✗ ", "bad")
            if severity is Severity.ERROR
            else ("! " if severity < Severity.NOTE else "· ", "caution")
        ]
        return [*sign, (place.sentence, "")]

    def group_cells(self, group: Group[Worded]) -> Sequence[Row]:
        return [(f"×{group.count:,}", "")], self._meaning(group.first)

    def place_cells(self, place: Worded) -> Sequence[Row]:
        return [(self.where(place.offset), "")], self._meaning(place)

    def words_of(self, group: Group[Worded]) -> str:
        code, severity, data = _likeness(group)
        return f"{code} {severity.label} {hex_bytes(data)} {group.first.sentence}"

    def detail(self, place: Worded | None) -> Row:
        if not place:
            is_looking = self.places.is_loading if self.places else bool(self.progress())
            return [
                ("Looking…", "dim")
                if is_looking
                else ("Nothing matches." if self.typed else "None at this level.", "good")
            ]
        cell = self.session.survey.table_cell(place.offset)
        where = self.where(place.offset) + (f", record {cell.record}, field {cell.field}" if cell else "")
        return [(f"{where} ", "dim"), (f"{place.finding.code} ", "title"), (place.sentence, "")]

    def fill(self, width: int, room: int) -> None:
        self._catch_up()
        counts, census = self._counts(), self.counted
        more = "" if census and census.is_complete and not census.ungrouped else "+"
        chips: Row = []
        for code, count in ((None, sum(counts.values())), *counts.items()):
            link = Link("cursor" if code == self._kind else "", f"screen.choose_kind({str(code or '')!r})")
            chips += [(f"{code or 'all'}:{count:,}{more}", link), ("  ", "")]
        self.top.show(indented(wrap(chips, width - 2)[:_MOST_KIND_ROWS]))
        super().fill(width, room)

    def note(self) -> Row:
        return [*self.progress(), *super().note()]

    def hints(self) -> list[Hint]:
        if self.focused:
            return self.filter_hints()
        current = self.listing.current
        return [
            Hint("enter", "places" if isinstance(current, Group) and current.count > 1 else "go there"),
            Hint("/", "filter"),
            Hint("right", "kind", "←→"),
            Hint("tab", "severity"),
            Hint("o", "grouped" if self.places and not self.group else "file order"),
            Hint("escape", "back"),
        ]

    def _narrowed(self) -> None:
        is_in_order = self.places and not self.group
        self.list_groups()
        self.edited()
        if is_in_order:
            self.list_places(None)

    def tab_changed(self) -> None:
        # Notes cost a second scan, so they are looked for only on request.
        self.session.update(level=max(self._level, self.session.state.level))
        self._kind = None
        self._narrowed()

    def action_next_kind(self, step: int) -> None:
        kinds = (None, *self._counts())
        self.action_choose_kind(after(self._kind if self._kind in kinds else None, kinds, step) or "")

    def action_choose_kind(self, code: str) -> None:
        self._kind = Code(code) if code else None
        self._narrowed()

    def action_in_order(self) -> None:
        self.list_groups() if self.places and not self.group else self.list_places(None)

    def action_decide(self, action: str) -> None:
        self.close_for(action)

    def leave(self) -> None:
        self.session.update(cursor=self._opened_at)
        self.close()
