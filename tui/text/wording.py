"""Plans and remedies in the screen's words."""

from mojiscope.convert.plan import Plan
from mojiscope.document.pages import Document
from mojiscope.rules.model import Remedy

_REMEDIES = {
    "source": "reads it as {}",
    "fallback": "reads those bytes as {}",
    "invalid": "sets invalid bytes to {}",
    "newline": "writes {} line ends",
    "bom": "removes the BOM",
    "declaration": "updates the label",
    "normalize": "composes it",
    "fix": "mends it",
}


def remedy_in_words(remedy: Remedy) -> str:
    return _REMEDIES[remedy.setting].format(
        remedy.value.upper() if remedy.setting == "newline" else remedy.value
    )


def bom_in_words(plan: Plan, document: Document) -> str:
    had = bool(document.reading.bom)
    if plan.writes_bom(document.charset, had):
        return "BOM kept" if had and plan.bom != "add" else "BOM added"
    return "BOM removed" if plan.bom == "remove" else "no BOM to keep" if plan.bom == "keep" else "no BOM"


def newlines_in_words(plan: Plan) -> str:
    return "newlines kept" if plan.newline == "keep" else f"newlines {plan.newline.upper()}"


def repair_count(plan: Plan) -> int:
    """How many of the settings behind `x` are in force."""
    policies = (
        plan.invalid != "stop",
        plan.unmappable != "stop",
        plan.declaration,
        plan.normalize,
        plan.fallback,
    )
    return len(plan.fixes) + sum(map(bool, policies))
