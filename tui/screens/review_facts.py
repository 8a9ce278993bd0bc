"""What the review says about a conversion, from its dry run."""

from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.summary import changes_made, still_there
from mojiscope.document.pages import Document
from mojiscope.tui.text import wording
from mojiscope.tui.text.rows import Row
from mojiscope.unicode.characters import plural

Fact = tuple[str, Row]


def plan_facts(document: Document, plan: Plan) -> list[Fact]:
    how = f" · {wording.bom_in_words(plan, document)} · {wording.newlines_in_words(plan)}"
    return [
        ("From", [(document.charset.name, "title"), (f" ({document.reading.reason})", "")]),
        ("To", [(plan.charset_for(document.charset).name, "title"), (how, "")]),
    ]


def outcome_facts(document: Document, plan: Plan, outcome: Outcome) -> list[Fact]:
    facts: list[Fact] = [("Stopped", [(outcome.objection.sentence, "bad")])] if outcome.objection else []
    if facts and not outcome.output_bytes:
        return facts
    sizes = f"{plural(document.size, 'byte')} ({plural(outcome.code_points, 'code point')})"
    facts.append(("Size", [(f"{sizes} → {plural(outcome.output_bytes, 'byte')}", "")]))
    if changes := changes_made(outcome, plan):
        facts.append(("Changes", [(", ".join(changes), "")]))
    if outcome.remaining:
        facts.append(("Remains", [(still_there(outcome), "warning")]))
    return [*facts, ("Losses", _loss_summary(outcome))]


def _loss_summary(outcome: Outcome) -> Row:
    if not outcome.loss_count:
        return [("none", "good")]
    row: Row = [(f"{outcome.loss_count:,}. ", "bad")]
    if not outcome.stopped_by_losses:
        return [*row, ("The policies that you set allow them.", "")]
    ways = filter(None, ["a to decide on each", wording.ways_to_lose_nothing(outcome.lossless_options)])
    return [*row, (f"They stop the write. Esc, then {', or '.join(ways)}.", "")]
