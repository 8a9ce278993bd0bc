"""From what the user has asked for to a converter, by way of the planner where that is needed."""

from importlib import import_module
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Declaration
from mojiscope.conversion.run import Progress
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.rules.facts import Facts
from mojiscope.scan.examine import refusal
from mojiscope.system.parallel import apart
lazy from mojiscope.diagnose.planner import Planner
lazy from mojiscope.diagnose.story import ALWAYS_FIXED, tell
lazy from mojiscope.diagnose.verdict import NOT_TEXT, is_data
lazy from mojiscope.history.repair import Repair

# Converting a larger file takes memory of its own, which is not to come on top of the planner's.
_LARGE = 2 << 20


def repair_for(document: Document, plan: Plan, progress: Progress = lambda done: None) -> Repair | None:
    if not plan.needs_planner or refusal(document):
        return None
    plan.validate(document)
    return Planner(document, plan, progress=progress).settle()


def converter_with(
    document: Document,
    plan: Plan,
    repair: Repair | None,
    *,
    nearsighted: bool = False,
    counts_remaining: bool = False,
) -> Converter:
    if repair and repair.opens_in:
        plan = plan._replace(target=plan.target or Choice(document.charset, bool(document.reading.bom)))
    facts = Facts(repair.reading_of(document) if repair else document, nearsighted=nearsighted, repair=repair)
    return Converter(facts, plan, counts_remaining=counts_remaining)


def converter_for(document: Document, plan: Plan, progress: Progress = lambda done: None) -> Converter:
    return converter_with(document, plan, repair_for(document, plan, progress))


class Mend(NamedTuple):
    verdict: Verdict
    converter: Converter  # for the likeliest plan, sure or not


def _load_fast_paths() -> None:
    """Once and on an idle core, and not by each worker of the conversion."""
    for module in ("conversion.remaining", "history.mender", "scan.prefilter"):
        import_module(f"mojiscope.{module}")


def plan_mend(source: Source, given: Settings, progress: Progress = lambda done: None) -> Mend:
    document, whole = (
        Document(source, given.source),
        Verdict(Diagnosis.CLEAN, "No encoding damage was found."),
    )
    given.plan.validate(document)
    if refusal(document):
        return Mend(whole, Converter(Facts(document), given.plan))
    if is_data(Facts(document)):
        return Mend(
            Verdict(Diagnosis.NOT_TEXT, NOT_TEXT, doubt=NOT_TEXT), converter_for(document, given.plan)
        )

    def diagnose(progress: Progress) -> tuple[Verdict, Repair, int]:
        planned = Planner(document, given.plan, progress=progress).diagnose()
        return tell(planned, document) or whole, planned.repair, planned.trial.lines_beyond_ascii

    verdict, found, lines_beyond_ascii = (
        apart(diagnose, progress, _load_fast_paths) if source.size >= _LARGE else diagnose(progress)
    )
    settings = given.with_remedies(verdict.plan)
    plan = settings.plan._replace(fixes=settings.plan.fixes.union(ALWAYS_FIXED))
    # ASCII is right under its label as it is.
    stays_ascii = (
        not (verdict.steps or lines_beyond_ascii) and plan.charset_for(document.charset).extends_ascii
    )
    follows = Declaration.KEEP if stays_ascii and document.charset.extends_ascii else Declaration.UPDATE
    plan = plan._replace(declaration=given.plan.declaration or follows)
    repair = found if plan.histories or settings.source == given.source else None
    return Mend(
        verdict, converter_with(Document(source, settings.source), plan, repair, counts_remaining=True)
    )
