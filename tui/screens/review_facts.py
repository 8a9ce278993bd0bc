"""What the review says about a conversion, from its dry run."""

from functools import cached_property

from mojiscope.convert.converter import Converter
from mojiscope.convert.losses import Loss, describe_loss, grouped
from mojiscope.convert.run import Outcome
from mojiscope.convert.summary import changes_made, still_there
from mojiscope.tui.text import wording
from mojiscope.tui.text.rows import Part, Row
from mojiscope.unicode.characters import plural

Fact = tuple[str, Row]

_WAYS = {
    "--normalize nfc": "x to normalize to nfc",
    "--normalize fit": "x to normalize to fit",
    "--bom add": "b to add a BOM",
}


def plan_facts(converter: Converter) -> list[Fact]:
    document, plan = converter.document, converter.plan
    how = f" · {wording.bom_in_words(plan, document)} · {wording.newlines_in_words(plan)}"
    return [
        ("From", [(document.charset.name, "title"), (f" ({document.reading.reason})", "")]),
        ("To", [(converter.target.name, "title"), (how, "")]),
    ]


class OutcomeFacts:
    def __init__(self, converter: Converter, outcome: Outcome) -> None:
        self._converter, self.outcome = converter, outcome

    @cached_property
    def facts(self) -> list[Fact]:
        converter, outcome = self._converter, self.outcome
        facts: list[Fact] = [("Stopped", [(outcome.objection.sentence, "bad")])] if outcome.objection else []
        if facts and not outcome.output_bytes:
            return facts
        sizes = f"{converter.document.size:,} → {plural(outcome.output_bytes, 'byte')}"
        facts.append(("Size", [(f"{sizes}, {plural(outcome.code_points, 'code point')}", "")]))
        if changes := changes_made(outcome, converter.plan):
            facts.append(("Changes", [(", ".join(changes), "")]))
        if outcome.remaining:
            facts.append(("Remains", [(still_there(outcome), "warning")]))
        return [*facts, ("Losses", self._loss_summary())]

    def _loss_summary(self) -> Row:
        outcome = self.outcome
        if not outcome.loss_count:
            return [("none", "good")]
        listed = f", {len(outcome.losses):,} listed" if len(outcome.losses) < outcome.loss_count else ""
        row: Row = [(f"{outcome.loss_count:,}{listed}. ", "bad")]
        if not outcome.stopped_by_losses:
            return [*row, ("The policies set with x allow them.", "")]
        ways = [_WAYS.get(option) or f"t for {option.split()[1]}" for option in outcome.lossless_options]
        return [
            *row,
            (f"They stop the write. Esc, then {', or '.join([*ways, 'x for repairs and policies'])}.", ""),
        ]

    @cached_property
    def losses(self) -> list[tuple[Loss, int]]:
        """The first of each kind with its count, and then the repeats with none."""
        groups, lost = grouped(self.outcome.losses), self.outcome.lost
        repeats = sorted((loss for group in groups for loss in group[1:]), key=lambda loss: loss.offset)
        firsts = [(group[0], max(lost[group[0].character or ""], len(group))) for group in groups]
        return firsts + [(loss, 0) for loss in repeats]

    def describe(self, loss: Loss) -> str:
        return describe_loss(loss, self._converter)

    def loss_row(self, number: int) -> Row:
        loss, count = self.losses[number]
        where = f"{loss.position.line}:{loss.position.column}"
        times: Part = (f"×{count:<4,} ", "title") if count else ("again ", "dim")
        return [(f"{where:>9} ", ""), times, (f"{loss.kind} ", "bad"), (self.describe(loss), "")]
