"""Which history explains a file most cheaply: propose and weigh on a sample, try it on the file, and look again."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import is_latin
from mojiscope.charsets.table import UTF8, Family
from mojiscope.codes import Code
from mojiscope.conversion.plan import NEAR_MOJIBAKE, Plan
from mojiscope.conversion.real_utf8 import is_valid
from mojiscope.diagnose.framing import Frame, frames
from mojiscope.diagnose.model import RankedReading
from mojiscope.diagnose.prices import Prices, Scope
from mojiscope.diagnose.sample import sample_of
from mojiscope.diagnose.trial import Trial, try_out
from mojiscope.document.labels import find_labels
from mojiscope.document.pages import Document, spread
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.repair import Repair
from mojiscope.rules import ascii_region
from mojiscope.rules.facts import MENDER_STEPS, Facts
lazy from mojiscope.diagnose.choice import Choice as Selection
lazy from mojiscope.diagnose.confidence import doubt_about_mojibake
lazy from mojiscope.diagnose.evident import evident_misreading, evident_reading, has_other_history
lazy from mojiscope.diagnose.labelled import deciding_label
lazy from mojiscope.diagnose.search import explain, seem_enough

# The search is bounded: so many pages and lines at first, so many more lines after each trial, and so many trials.
FIRST_PAGES, _FIRST_LINES, _FURTHER_LINES, _MOST_TRIALS = 64, 40, 16, 4
_FEW_PAGES = 8


class Planned(NamedTuple):
    document: Document  # as the repair reads it
    repair: Repair
    trial: Trial
    selection: "Selection | None"  # None if nothing needed weighing, or the label decided
    frames: list[Frame]
    is_whole: bool  # whether the trial saw every page
    is_settled: bool  # by the user
    readings: tuple[RankedReading, ...] = ()  # if the whole file is evidently in the first of these


class Planner:
    """`plan` holds what the user has settled. `pages` are those to try the repair on; without them, all."""

    def __init__(
        self,
        document: Document,
        plan: Plan,
        pages: Sequence[int] | None = None,
        progress: Callable[[int], None] = lambda done: None,
    ) -> None:
        self._progress = progress
        self._given, self._plan, self._pages = document, plan, pages
        self._opening: Trial | None = None  # of the first pages as they stand

    def diagnose(self, *, finds_mojibake: bool = True) -> Planned:
        """All that is wrong with the file."""
        found = frames(Facts(self._given), self._prices)
        document, repair = self._given, Repair()
        if found and found[0].wrapping:
            repair = Repair(wrapping=found[0].wrapping.measured(document))
        elif found:
            document = Document(document.source, Choice(found[0].charset))
        document, repair = _with_narrow_text(document, repair)
        finds_readings = document.charset is UTF8 and not (self._given.reading.chosen or repair.wrapping)
        finds_readings = finds_readings and not self._plan.fallback
        is_open = finds_readings and not (found or self._plan.histories or document.reading.bom)
        planned = (self._evidently(document) if is_open else None) or self._search(
            document, repair, MENDER_STEPS, finds_readings=finds_readings, finds_mojibake=finds_mojibake
        )._replace(frames=found)
        return self._by_label(planned) if is_open and planned.selection else planned

    def _by_label(self, planned: Planned) -> Planned:
        document, pages = planned.document, self._all_pages(planned.document)
        if not (history := deciding_label(planned, pages, self._prices)):
            return planned
        repair = self._calibrated(document, planned.repair, MENDER_STEPS, (history,))
        trial = self._try(document, repair, MENDER_STEPS, pages)
        return planned._replace(repair=repair, trial=trial, selection=None, readings=())

    def settle(self) -> Repair:
        """All that the plan asks for, and nothing else."""
        plan, document, repair = self._plan, self._given, Repair()
        if Code.UTF16_REGION in plan.fixes:
            wrappings = [
                frame.wrapping for frame in frames(Facts(document), self._prices)[:1] if frame.wrapping
            ]
            repair = Repair(wrapping=wrappings[0].measured(document)) if wrappings else repair
        if Code.ASCII_REGION in plan.fixes:
            document, repair = _with_narrow_text(document, repair)
        if plan.fixes & {Code.UTF16_REGION, Code.ASCII_REGION} and not repair.wrapping:
            repair = repair._replace(long_regions=Facts(document, repair=repair).long_regions())
        steps = plan.fixes & MENDER_STEPS | {Code.MOJIBAKE}
        if not plan.histories and (Code.MOJIBAKE in plan.fixes or plan.fixes & NEAR_MOJIBAKE):
            planned = self._search(document, repair, steps, finds_readings=False)
            return planned.repair._replace(doubt=doubt_about_mojibake(planned))
        return self._calibrated(document, repair, steps, self._required(document))

    @cached_property
    def _prices(self) -> Prices:
        return prices_for(self._given)._replace(expects_mojibake=Code.MOJIBAKE in self._plan.fixes)

    def _required(self, document: Document, *, any_fallback: bool = False) -> tuple[History, ...]:
        plan = self._plan
        if plan.histories:
            return plan.histories
        # A Latin fallback reads the invalid bytes and no others, which needs no weighing.
        if plan.fallback and document.charset is UTF8 and (any_fallback or not is_latin(plan.fallback)):
            return AS_IT_STANDS, History(plan.fallback)
        return ()

    def _first_pages(self, document: Document) -> list[int]:
        return spread(document.page_count, FIRST_PAGES)

    def _all_pages(self, document: Document) -> Sequence[int]:
        if self._pages is None:
            return range(document.page_count)
        return sorted({*self._first_pages(document), *self._pages})

    def _try(self, document: Document, repair: Repair, steps: frozenset[Code], pages: Sequence[int]) -> Trial:
        return try_out(Facts(document, repair=repair).mender_for(steps), pages, self._progress)

    def _opened(self, document: Document, repair: Repair, steps: frozenset[Code]) -> Trial:
        """The first pages as they stand."""
        if not self._opening:
            mender = Facts(document, repair=repair._replace(histories=(AS_IT_STANDS,))).mender_for(steps)
            if document.page_count > FIRST_PAGES:
                self._opening = try_out(mender, spread(document.page_count, _FEW_PAGES), wants_ordinary=True)
            # Where most lines are odd, a few pages have all the leads that are wanted.
            if not self._opening or sum(lead.is_odd for lead in self._opening.leads) < _FIRST_LINES:
                self._opening = try_out(
                    mender, self._first_pages(document), self._progress, wants_ordinary=True
                )
        return self._opening

    def _evidently(self, document: Document) -> Planned | None:
        """Most damaged files are wholly in one legacy encoding, which takes far less to show than to search for."""
        data = document.joined(self._first_pages(document))
        if b"\0" in data or is_valid(data):
            return None
        if not (evident := evident_reading(data, self._prices)):
            return None
        repair, pages = Repair(evident.choice.best.histories), self._all_pages(document)
        trial = self._try(document, repair, MENDER_STEPS, pages)
        if trial.unexplained or trial.cuts or trial.kept_lines or trial.codes.keys() & MENDER_STEPS:
            return None
        if has_other_history(trial.leads, evident, self._prices):
            return None
        is_whole = len(pages) == document.page_count
        return Planned(document, repair, trial, evident.choice, [], is_whole, False, evident.readings)

    def _evidently_misread(
        self, document: Document, repair: Repair, trial: Trial, scope: Scope
    ) -> tuple[list[bytes], Selection] | None:
        """A long file that is everyday mojibake all through. What that leaves odd is looked at afterwards."""
        if document.page_count <= _FEW_PAGES or document.charset is not UTF8:
            return None
        if (
            not _is_all_utf8(repair, trial, scope)
            or trial.codes
            or not any(one.is_odd for one in trial.leads)
        ):
            return None
        return evident_misreading(document.joined(self._first_pages(document)), trial.leads, scope.prices)

    def _search(
        self,
        document: Document,
        repair: Repair,
        steps: frozenset[Code],
        *,
        finds_readings: bool,
        finds_mojibake: bool = True,
    ) -> Planned:
        first, pages = self._first_pages(document), self._all_pages(document)
        trial = self._opened(document, repair, steps)
        required = self._required(document, any_fallback=steps == MENDER_STEPS)
        is_settled = bool(self._plan.histories)
        if finds_readings and (document.reading.bom or trial.codes[Code.UTF16_REGION]):
            required = required or (AS_IT_STANDS,)  # some of the text is known to need no other reading
        scope = Scope(
            self._prices,
            required,
            finds_readings and not is_settled,
            finds_mojibake and not is_settled,
            document.charset,
        )
        lines, selection = self._evidently_misread(document, repair, trial, scope) or (list[bytes](), None)
        # Someone who asks for a repair has a reason, so then even ordinary text is weighed.
        is_eager, is_tried = self._pages is None, len(first) == len(pages)
        if selection:
            repair = self._calibrated(document, repair, steps, selection.best.histories)
            trial, is_tried = self._try(document, repair, steps, pages), True
        for _ in range(_MOST_TRIALS):
            leads = [lead for lead in trial.leads if lead.data not in lines and (lead.is_odd or not lines)]
            if any(lead.is_odd or is_eager for lead in leads):
                further = sample_of(leads, _FURTHER_LINES if lines else _FIRST_LINES)
                lines += further
                priced = scope._replace(prices=self._prices_for(trial, len(lines)))
                may_be_brief = document.page_count > _FEW_PAGES if selection else not is_eager
                if not (
                    may_be_brief
                    and _is_all_utf8(repair, trial, scope)
                    and seem_enough(repair.histories, further, priced)
                ):
                    selection = explain(lines, priced)
            chosen = selection.best.histories if selection else repair.histories
            histories = tuple(dict.fromkeys((*chosen, *scope.required))) if selection else required or chosen
            if scope.finds_readings and _leaves_utf8(repair, trial) and histories == repair.histories:
                histories = (*histories, AS_IT_STANDS)
                scope = scope._replace(required=(*scope.required, AS_IT_STANDS))
            if set(histories) != set(repair.histories):
                repair = self._calibrated(document, repair, steps, histories)
            elif is_tried:
                break
            trial, is_tried = self._try(document, repair, steps, pages), True
        return Planned(document, repair, trial, selection, [], len(pages) == document.page_count, is_settled)

    def _prices_for(self, trial: Trial, sampled: int) -> Prices:
        beyond_ascii = max(trial.lines_beyond_ascii, 1)
        return self._prices._replace(
            rare_line=log(max(beyond_ascii / sampled, 1)) / 2,
            lone_word=2 * log(max(trial.lines / beyond_ascii, 1)),
        )

    def _calibrated(
        self, document: Document, repair: Repair, steps: frozenset[Code], histories: Sequence[History]
    ) -> Repair:
        """With how common each history is. That depends on them and the file alone, so naming them repeats a repair."""
        ordered = tuple(sorted(histories, key=lambda history: history.spelling)) or (AS_IT_STANDS,)
        even = repair._replace(histories=ordered, line_costs=(0.0,) * len(ordered), language_costs=())
        if len(ordered) == 1:
            return even
        if not (lines := sample_of(self._opened(document, repair, steps).leads, _FIRST_LINES)):
            return even._replace(
                histories=tuple(sorted(ordered, key=lambda history: history != AS_IT_STANDS))
            )
        best = explain(lines, Scope(Prices(), ordered, finds_readings=False, finds_mojibake=False)).best
        return even._replace(
            histories=best.histories, line_costs=best.line_costs, language_costs=best.language_costs
        )


def _is_all_utf8(repair: Repair, trial: Trial, scope: Scope) -> bool:
    """Whether nothing but more mojibake could be left to find."""
    is_sound = all(history.saved_as is UTF8 for history in repair.histories) and not (
        trial.unexplained or trial.cuts
    )
    return is_sound and scope.finds_mojibake and not (scope.required or trial.lost or trial.doubt_count)


def _leaves_utf8(repair: Repair, trial: Trial) -> bool:
    """Whether a file that was taken to be in one legacy encoding has lines that only UTF-8 can read."""
    return bool(trial.kept_lines) and all(history.saved_as is not UTF8 for history in repair.histories)


def prices_for(document: Document) -> Prices:
    labels = find_labels(document)[:1] if not document.reading.chosen else []
    return Prices(frozenset(label.choice.charset for label in labels) - {UTF8})


def _with_narrow_text(document: Document, repair: Repair) -> tuple[Document, Repair]:
    if document.charset.family is not Family.UTF16 or not document.charset.is_utf or repair.wrapping:
        return document, repair
    facts = Facts(document)
    if any(
        any(ascii_region.find(document.block(pages), facts)) for pages in reversed(document.block_ranges())
    ):
        repair = repair._replace(opens_in=document.charset)
    return repair.reading_of(document), repair
