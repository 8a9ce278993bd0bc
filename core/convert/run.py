"""A whole file through the converter, on all cores."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from mojiscope.core.convert.converter import Converted, Converter
from mojiscope.core.convert.edits import INVALID
from mojiscope.core.convert.losses import Loss, losses_on
from mojiscope.core.document import BLOCK_PAGES, split
from mojiscope.core.examine import describe, refusal
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice
from mojiscope.core.parallel import Write, ordered_writes
from mojiscope.core.scan import position_finder

MOST_LOSSES = 1000
# Half the usual block, since escapes can make the output sixteen times its size.
_BLOCK_PAGES = BLOCK_PAGES // 2
# Beyond this many different lost characters, the rest are only counted.
_MOST_KINDS = 5000
# Past the limit on losses, the first place of this many different characters is still listed.
_MOST_FIRSTS = 200


class Outcome(NamedTuple):
    output_bytes: int
    code_points: int
    edits: Counter[str]  # by cause
    lost: Counter[str]  # by character
    lost_total: int
    losses: list[Loss]
    stopped_by_losses: bool
    objection: Advice | None  # a reason to stop other than a loss

    @property
    def loss_count(self) -> int:
        return self.edits[INVALID] + self.lost_total

    @property
    def is_refused(self) -> bool:
        return self.stopped_by_losses or self.objection is not None


Progress = Callable[[int], None]


def run(
    converter: Converter,
    write: Write | None = None,
    progress: Progress | None = None,
    most_losses: int = MOST_LOSSES,
) -> Outcome:
    """Convert everything. If the outcome is a refusal, whatever was written must be thrown away."""
    document, plan = converter.document, converter.plan
    if refused := refusal(document):
        return Outcome(0, 0, Counter(), Counter(), 0, [], False, describe(refused, Facts(document)))
    located, doomed, seen = 0, False, set[str]()

    def stops(invalid: int, lost: int) -> bool:
        return bool((invalid and plan.invalid == "stop") or (lost and plan.unmappable == "stop"))

    def work(pages: range) -> tuple[tuple[Converted, int, list[Loss]], bytes]:
        nonlocal located, doomed
        converted, losses = converter.convert(pages), list[Loss]()
        invalid, lost = converted.edits[INVALID], converted.lost.total()
        unseen = converted.lost.keys() - seen if len(seen) < _MOST_FIRSTS and most_losses else set()
        for page in map(document.page, pages) if invalid or lost else ():
            if located + len(losses) < most_losses and len(losses) < invalid + lost:
                losses += losses_on(page, converter)
            elif unseen and not unseen.isdisjoint(page.text):
                losses += (loss for loss in losses_on(page, converter) if loss.character in unseen)
            elif not unseen:
                break
            unseen.difference_update(loss.character for loss in losses)
        located += len(losses)
        seen.update(converted.lost)
        doomed = doomed or stops(invalid, lost) or bool(converted.stale_label)
        return (converted._replace(data=b""), len(converted.data), losses), b"" if doomed else converted.data

    size = code_points = lost_total = 0
    edits, lost, losses, objection = Counter[str](), Counter[str](), list[Loss](), None
    listed: set[str | None] = set()
    tasks = split(range(document.page_count), _BLOCK_PAGES)
    with closing(ordered_writes(work, tasks, write, worthwhile=16)) as results:
        for pages, (converted, length, found) in zip(tasks, results, strict=True):
            size, code_points = size + length, code_points + converted.code_points
            edits.update(converted.edits)
            lost_total += converted.lost.total()
            lost.update({c: n for c, n in converted.lost.items() if len(lost) < _MOST_KINDS or c in lost})
            for loss in found:
                is_new = loss.character and loss.character not in listed and len(listed) < _MOST_FIRSTS
                if len(losses) < most_losses or is_new:
                    losses.append(loss)
                    listed.add(loss.character)
            objection = objection or converted.stale_label
            if progress:
                progress(document.size * pages.stop // document.page_count)
    position = position_finder(document)
    losses = [loss._replace(position=position(loss.offset)) for loss in losses]
    document.source.require_unchanged()
    return Outcome(
        size, code_points, edits, lost, lost_total, losses, stops(edits[INVALID], lost_total), objection
    )
