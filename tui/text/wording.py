"""Plans and remedies in the screen's words."""

from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Bom, Newline, OnInvalid, OnUnmappable
from mojiscope.document.pages import Document
from mojiscope.history.model import AS_IT_STANDS
from mojiscope.rules.model import Remedy, Setting

_REMEDIES = {
    Setting.SOURCE: "reads it as {}",
    Setting.FALLBACK: "reads those bytes as {}",
    Setting.HISTORY: "undoes it",
    Setting.INVALID: "sets invalid bytes to {}",
    Setting.NEWLINE: "writes {} line ends",
    Setting.BOM: "removes the BOM",
    Setting.DECLARATION: "updates the label",
    Setting.NORMALIZE: "composes it",
    Setting.FIX: "mends it",
}


def remedy_in_words(remedy: Remedy) -> str:
    return _REMEDIES[remedy.setting].format(
        remedy.value.upper() if remedy.setting is Setting.NEWLINE else remedy.value
    )


def bom_in_words(plan: Plan, document: Document) -> str:
    had = bool(document.reading.bom)
    if plan.writes_bom(document.charset, had):
        return "BOM kept" if had and plan.bom != Bom.ADD else "BOM added"
    return "BOM removed" if plan.bom == Bom.REMOVE else "no BOM to keep" if plan.bom == Bom.KEEP else "no BOM"


def newlines_in_words(plan: Plan) -> str:
    return "newlines kept" if plan.newline == Newline.KEEP else f"newlines {plan.newline.upper()}"


def repair_count(plan: Plan) -> int:
    """How many of the settings behind `x` are in force."""
    policies = (
        plan.invalid != OnInvalid.STOP,
        plan.unmappable != OnUnmappable.STOP,
        plan.declaration,
        plan.normalize,
        plan.fallback,
    )
    return (
        len(plan.fixes)
        + sum(history != AS_IT_STANDS for history in plan.histories)
        + sum(map(bool, policies))
    )
