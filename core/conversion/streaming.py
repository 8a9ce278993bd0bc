"""A conversion line by line, with no temporary file. At a loss the whole lines before it are out."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.decisions import AtPlace
from mojiscope.conversion.losses import Loss, stopping_among
from mojiscope.conversion.objections import Objection
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Declaration
from mojiscope.conversion.run import Outcome, run
from mojiscope.document.batches import Batch
from mojiscope.document.labels.formats import formats_of
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts

# Labels are sought in this much of the stream's start.
_HEAD = 16 << 10
_WHOLE_FILE_FIXES = {Code.DOS_EOF, Code.FOLDED_CHARACTER, Code.BIDI_CONTROL}


class Step(NamedTuple):
    """What became of one batch, with places as they are in the stream."""

    converter: Converter
    outcome: Outcome
    input_bytes: int


def require_streamable(plan: Plan) -> None:
    needs = [f"--fix {code}" for code in sorted(plan.fixes) if _needs_whole_file(code)]
    needs += ["--history"] if plan.histories else []
    needs += (
        [f"--fallback {plan.fallback.name}"]
        if plan.fallback and Plan(fallback=plan.fallback).needs_planner
        else []
    )
    needs += ["--declaration update"] if plan.declaration == Declaration.UPDATE else []
    needs += (one.option[0] for one in plan.decisions if isinstance(one, AtPlace))
    if needs:
        raise Problem(
            f"{needs[0]} needs the whole file, so it cannot go with --stream; leave one of them out"
        )


def _needs_whole_file(code: Code) -> bool:
    return code in _WHOLE_FILE_FIXES or Plan(fixes=frozenset({code})).needs_planner


def convert_stream(batches: Iterable[Batch], plan: Plan, write: Callable[[bytes], None]) -> Iterator[Step]:
    """It ends with the first step that is refused."""
    head: Document | None = None
    for batch in batches:
        converter, outcome, output = _converted(batch, plan, head)
        if outcome.is_refused:
            _write_lines_before(_first_obstacle(outcome, plan), batch, plan, head, write)
        else:
            write(output)
        outcome.losses = [_in_stream(loss, batch) for loss in outcome.losses]
        if objection := outcome.objection:
            outcome.objection = objection.moved_to(batch.offset_of(objection.offset))
        yield Step(converter, outcome, batch.document.size - batch.lead)
        if outcome.is_refused:
            return
        head = _extended(head, batch) if not head or head.size < _HEAD else head


def _converted(batch: Batch, plan: Plan, head: Document | None) -> tuple[Converter, Outcome, bytes]:
    document = batch.document
    own = plan._replace(bom=Bom.REMOVE, declaration=Declaration.KEEP) if batch.lead else plan
    converter, parts = Converter(Facts(document), own), list[bytes]()
    outcome = run(converter, parts.append)
    output = b"".join(parts)
    if batch.lead and not outcome.is_refused:
        line_end = Document(Source(document.source.name, document.seams.lf), document.reading)
        output = output[len(Converter(Facts(line_end), own).convert(range(1)).data) :]
        outcome.output_bytes, outcome.code_points = len(output), outcome.code_points - 1
    if head and plan.declaration is None and not outcome.objection and formats_of(head):
        outcome.objection = _stale_label(head, batch, plan)
    return converter, outcome, output


def _extended(head: Document | None, batch: Batch) -> Document:
    source = batch.document.source
    data = (head.source.read(0, head.size) if head else b"") + source.read(batch.lead, batch.lead + _HEAD)
    whole = Document(Source(source.name, data), (head or batch.document).reading)
    return whole if len(data) < _HEAD else Batch(whole, 0, 0, batch.before).up_to(len(data)).document


def _stale_label(head: Document, batch: Batch, plan: Plan) -> Objection | None:
    """A label at the start of the stream speaks for these lines too."""
    source = batch.document.source
    data = head.source.read(0, head.size) + source.read(batch.lead, source.size)
    objection = run(
        Converter(Facts(Document(Source(source.name, data), head.reading)), plan._replace(insist=True))
    ).objection
    return objection and objection._replace(
        remedies=(), sentence=f"{objection.sentence} Use --declaration keep, or leave out --stream."
    )


def _first_obstacle(outcome: Outcome, plan: Plan) -> int:
    if outcome.objection:
        return outcome.objection.offset
    return next((loss.offset for loss in stopping_among(outcome.losses, plan)), 0)


def _write_lines_before(
    offset: int, batch: Batch, plan: Plan, head: Document | None, write: Callable[[bytes], None]
) -> None:
    earlier = batch.up_to(offset)
    if earlier.document.size > earlier.lead:
        _, outcome, output = _converted(earlier, plan, head)
        if not outcome.is_refused:
            write(output)
        elif (obstacle := _first_obstacle(outcome, plan)) < offset:
            _write_lines_before(obstacle, earlier, plan, head, write)


def _in_stream(loss: Loss, batch: Batch) -> Loss:
    return loss._replace(offset=batch.offset_of(loss.offset), position=batch.position_of(loss.position))
