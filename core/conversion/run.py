"""A whole file through the converter, on all cores."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code, EditCause
from mojiscope.conversion.converter import Converted, Converter
from mojiscope.conversion.decisions import Decision
from mojiscope.conversion.losses import Loss, losses_on
from mojiscope.conversion.objections import Objection, Objector
from mojiscope.conversion.policies import OnInvalid
from mojiscope.document.pages import BLOCK_PAGES, split
from mojiscope.scan.examine import describe, refusal
from mojiscope.scan.scanner import position_finder
from mojiscope.system.parallel import Write, ordered_writes
lazy from mojiscope.conversion.remaining import remaining_in

MOST_LOSSES = 1000
# Half the usual block, since escapes can make the output sixteen times its size.
_BLOCK_PAGES = BLOCK_PAGES // 2
# Beyond this many different lost characters, the rest are only counted.
_MOST_KINDS = 5000
# Past the limit on losses, the first place of this many different characters is still listed.
_MOST_FIRSTS = 200

Progress = Callable[[int], None]


@dataclass
class Outcome:
    output_bytes: int = 0
    code_points: int = 0
    edits: Counter[EditCause] = field(default_factory=Counter)  # by cause
    lost: Counter[str] = field(default_factory=Counter)  # by character
    lost_total: int = 0
    losses: list[Loss] = field(default_factory=list)
    lossy_blocks: list[range] = field(default_factory=list)  # the pages among which characters are lost
    stopped_by_losses: bool = False
    objection: Objection | None = None  # a reason to stop other than a loss
    overruled: Objection | None = None  # one that `--insist` set aside
    is_unchanged: bool = False  # the output is the source's very bytes
    remaining: Counter[Code] = field(default_factory=Counter)  # if the converter counts them
    # These two may take another pass, and are filled in by `summary.completed`.
    lossless_options: list[str] = field(default_factory=list)
    changed_cells: int = 0
    idle_decisions: list[Decision] = field(default_factory=list)  # the screen's dry run looks for them

    @property
    def loss_count(self) -> int:
        return self.edits[Cause.INVALID] + self.lost_total

    @property
    def change_count(self) -> int:
        """Of repairs and decisions, without line ends and normal forms."""
        unchanged = (Cause.INVALID, Cause.KEPT, Cause.LEFT)
        return sum(count for cause, count in self.edits.items() if cause not in unchanged)

    @property
    def is_refused(self) -> bool:
        return self.stopped_by_losses or self.objection is not None


class _BlockReport(NamedTuple):
    """What a worker says of a block. Its bytes go to the output, and not into this."""

    converted: Converted
    size: int
    losses: list[Loss]
    is_unchanged: bool
    misreading: Objection | None
    stale_label: Objection | None
    remaining: Counter[Code]


class _Worker:
    """Each process has its own copy, which remembers only what saves it work."""

    def __init__(self, converter: Converter, most_losses: int) -> None:
        self._converter, self._objector, self._most_losses = converter, Objector(converter), most_losses
        self._located, self._seen = 0, set[str]()
        self._has_objected = self._is_doomed = False

    def __call__(self, pages: range) -> tuple[_BlockReport, bytes]:
        converter, plan = self._converter, self._converter.plan
        block = converter.document.block(pages)
        misreading = None if self._has_objected else self._objector.to(block)
        self._has_objected |= misreading is not None
        converted = converter.convert(pages, block)
        label = converter.labels.objection(block, converted.data) if plan.declaration is None else None
        is_stopped = plan.stops_at(converted.edits[Cause.INVALID], converted.lost.total())
        self._is_doomed |= is_stopped or bool(label) or bool(misreading and not plan.insist)
        source_bytes = block.data if pages.start else converter.document.reading.bom + block.data
        report = _BlockReport(
            converted._replace(data=b""),
            len(converted.data),
            self._locate(converted, pages),
            converted.data == source_bytes,
            misreading,
            Objection.firm(label) if label else None,
            self._remaining(converted.data, pages),
        )
        if pages.start and (converter.counts_remaining or plan.fixes):
            # Mended text is examined as a document of its own. Those hold few objects but many bytes, in cycles.
            gc.collect(1)
        return report, b"" if self._is_doomed else converted.data

    def _remaining(self, data: bytes, pages: range) -> Counter[Code]:
        converter = self._converter
        if not converter.counts_remaining or self._is_doomed:
            return Counter()
        return remaining_in(
            data if pages.start else data[len(converter.bom) :], converter.target, converter.document
        )

    def _locate(self, converted: Converted, pages: range) -> list[Loss]:
        count, losses = converted.edits[Cause.INVALID] + converted.lost.total(), list[Loss]()
        wants_firsts = self._most_losses and len(self._seen) < _MOST_FIRSTS
        unseen = converted.lost.keys() - self._seen if wants_firsts else set()
        for page in map(self._converter.document.page, pages) if count else ():
            if self._located + len(losses) < self._most_losses and len(losses) < count:
                losses += losses_on(page, self._converter)
            elif unseen and not unseen.isdisjoint(page.text):
                losses += (loss for loss in losses_on(page, self._converter) if loss.character in unseen)
            elif not unseen:
                break
            unseen.difference_update(loss.character for loss in losses)
        self._located += len(losses)
        self._seen.update(converted.lost)
        return losses


def run(
    converter: Converter,
    write: Write | None = None,
    progress: Progress | None = None,
    most_losses: int = MOST_LOSSES,
) -> Outcome:
    """Convert everything. If the outcome is a refusal, whatever was written must be thrown away."""
    document, plan = converter.document, converter.plan
    if refused := refusal(document):
        return Outcome(objection=Objection.firm(describe(refused, converter.facts)))
    most_losses = min(most_losses, MOST_LOSSES)  # `every_loss` finds more, without holding them
    outcome, listed = Outcome(is_unchanged=True), set[str | None]()
    tasks = _tasks(converter)
    with closing(ordered_writes(_Worker(converter, most_losses), tasks, write, worthwhile=16)) as reports:
        for pages, report in zip(tasks, reports, strict=True):
            if report.misreading and not plan.insist:
                return Outcome(objection=report.misreading)  # counts in a wrong reading would mislead
            _add(outcome, report)
            outcome.lossy_blocks += [pages] if report.converted.lost else []
            for loss in report.losses:
                is_new = loss.character and loss.character not in listed and len(listed) < _MOST_FIRSTS
                if len(outcome.losses) < most_losses or is_new:
                    outcome.losses.append(loss)
                    listed.add(loss.character)
            if progress:
                progress(document.size * pages.stop // document.page_count)
    position = position_finder(document)
    outcome.losses = [loss._replace(position=position(loss.offset)) for loss in outcome.losses]
    outcome.stopped_by_losses = plan.stops_at(outcome.edits[Cause.INVALID], outcome.lost_total)
    document.source.require_unchanged()
    return outcome


def _tasks(converter: Converter) -> list[range]:
    # Examining the output takes as much memory again, but UTF-8 needs no escapes.
    is_compact = converter.target is UTF8 and converter.plan.invalid != OnInvalid.ESCAPE
    size = BLOCK_PAGES if is_compact else _BLOCK_PAGES // (1 + converter.counts_remaining)
    return split(range(converter.document.page_count), size)


def _add(outcome: Outcome, report: _BlockReport) -> None:
    converted, lost = report.converted, outcome.lost
    outcome.output_bytes += report.size
    outcome.code_points += converted.code_points
    outcome.edits.update(converted.edits)
    outcome.lost_total += converted.lost.total()
    lost.update({c: count for c, count in converted.lost.items() if len(lost) < _MOST_KINDS or c in lost})
    outcome.remaining.update(report.remaining)
    outcome.is_unchanged &= report.is_unchanged
    outcome.objection = outcome.objection or report.stale_label
    outcome.overruled = outcome.overruled or report.misreading


def every_loss(converter: Converter, outcome: Outcome, most: int) -> Iterator[Loss]:
    """The first `most` losses, then the first place of other characters. Only a page's worth is held."""
    if most <= MOST_LOSSES or outcome.loss_count <= MOST_LOSSES:
        yield from outcome.losses
        return
    position, listed = position_finder(converter.document), set[str | None]()
    for loss in islice(_all_losses(converter), most):
        listed.add(loss.character)
        yield loss._replace(position=position(loss.offset))
    yield from (loss for loss in outcome.losses[MOST_LOSSES:] if loss.character not in listed)


def _all_losses(converter: Converter) -> Iterator[Loss]:
    for pages in _tasks(converter):
        converted = converter.convert(pages)
        for number in pages if converted.lost or converted.edits[Cause.INVALID] else ():
            yield from losses_on(converter.document.page(number), converter)
