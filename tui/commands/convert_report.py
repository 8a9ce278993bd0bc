"""What `convert` says about a conversion."""

from mojiscope.core.characters import code_point, hex_bytes, plural
from mojiscope.core.convert.converter import Converter
from mojiscope.core.convert.edits import INVALID
from mojiscope.core.convert.losses import Loss, describe_loss, grouped
from mojiscope.core.convert.run import Outcome
from mojiscope.core.convert.summary import caution, changes_made, lossless_alternatives
from mojiscope.tui.console import remark

_MOST_GROUPS, _MOST_PLACES = 40, 5


def as_json(
    converter: Converter, outcome: Outcome, destination: str | None, written: bool
) -> dict[str, object]:
    document = converter.document
    return {
        "path": document.source.name,
        "output": destination,
        "written": written,
        "from": document.charset.name,
        "to": converter.target.name,
        "input_bytes": document.size,
        "output_bytes": outcome.output_bytes,
        "code_points": outcome.code_points,
        "loss_count": outcome.loss_count,
        "losses": [_loss_as_json(loss) for loss in outcome.losses],
        "repairs": {cause: count for cause, count in outcome.edits.items() if cause != INVALID},
        "refusal": outcome.objection.for_commands if outcome.objection else None,
    }


def _loss_as_json(loss: Loss) -> dict[str, object]:
    character = {"code_point": code_point(loss.character)} if loss.character else {}
    return {
        "kind": loss.kind,
        "offset": loss.offset,
        **loss.position._asdict(),
        "bytes": hex_bytes(loss.data),
        **character,
    }


def summarise(converter: Converter, outcome: Outcome, destination: str | None, written: bool) -> None:
    document, plan = converter.document, converter.plan
    name = (f"{document.source.name}: ", "title")
    _list_losses(converter, outcome)
    if outcome.objection:
        keep = ", or --declaration keep to leave it" if outcome.output_bytes else ""
        remark(name, ("nothing written: ", "error"), outcome.objection.for_commands + keep)
    if outcome.stopped_by_losses:
        remark(name, ("nothing written: ", "error"), plural(outcome.loss_count, "loss"))
        for way_out in _ways_out(converter, outcome):
            remark("  ", way_out)
    if outcome.is_refused:
        return
    said = [
        f"{document.charset.name} to {converter.target.name}{' with BOM' * bool(converter.bom)}",
        f"{document.size:,} to {plural(outcome.output_bytes, 'byte')}",
        *([f"newlines {plan.newline.upper()}"] if plan.newline != "keep" else []),
        *changes_made(outcome, plan),
        *([] if outcome.loss_count else ["nothing lost"]),
    ]
    where = f" {destination}" if destination else " the output"
    remark(name, (f"{'wrote' if written else 'would write'}{where}", "good"), f": {', '.join(said)}")
    if warning := caution(converter):
        remark(name, ("warning: ", "warning"), warning.for_commands)


def _list_losses(converter: Converter, outcome: Outcome) -> None:
    document = converter.document
    groups = grouped(outcome.losses)
    all_listed = len(outcome.losses) == outcome.loss_count
    for first, *repeats in groups[:_MOST_GROUPS]:
        count = max(outcome.lost[first.character or ""], len(repeats) + 1)
        places = ", ".join(f"{loss.position.line}:{loss.position.column}" for loss in repeats[:_MOST_PLACES])
        at_least = "" if first.character or all_listed else "at least "
        times = f"; {at_least}{count:,} times" if count > 1 else ""
        also = f", also at {places}{' ...' * (count - 1 > _MOST_PLACES)}" if repeats else ""
        remark(
            (f"{document.source.name}:{first.position.line}:{first.position.column}: ", "title"),
            (first.kind, "error" if outcome.stopped_by_losses else "warning"),
            f" at offset {first.offset}: {describe_loss(first, document.charset, converter.target)}{times}{also}",
        )
    if len(groups) > _MOST_GROUPS or outcome.lost.keys() - {loss.character for loss in outcome.losses}:
        remark("  and more; --json --max-losses 0 lists every one")


def _ways_out(converter: Converter, outcome: Outcome) -> list[str]:
    plan, ways = converter.plan, []
    if outcome.edits[INVALID] and plan.invalid == "stop":
        from mojiscope.core.report import Report

        verdict, given = Report(converter.document, limit=1).verdict, " ".join(plan.options())
        if any(
            remedy and remedy.option not in given
            for remedy in (verdict.advice.remedy, verdict.remedy_for_faults)
        ):
            ways.append(verdict.advice.for_commands)
        ways.append("To go on despite invalid input: --invalid replace, skip or escape")
    if outcome.lost_total and plan.unmappable == "stop":
        alternatives = " or ".join(lossless_alternatives(converter, outcome))
        ways.append(f"To keep the characters that {converter.target.name} would lose: {alternatives}")
        ways.append("To go on without them: --unmappable replace, skip, xml or escape")
    return ways
