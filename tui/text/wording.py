"""Plans and remedies in the screen's words."""

from mojiscope.charsets.table import UTF8, Charset
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Newline
from mojiscope.document.pages import Document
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
_WAYS = {
    "--normalize nfc": "x to compose accents",
    "--normalize fit": "x to fit accents to the target",
    "--bom add": "b to add a BOM",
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


def readings_in_words(plan: Plan) -> str:
    """The other encodings and the misreadings that a plan undoes."""
    strays = [charset.name for charset in stray_encodings(plan)]
    said = [f"stray bytes are read as {' or '.join(strays)}"] if strays else []
    said += (f"undoing {history.in_words()}" for history in plan.histories if history.is_mojibake)
    return "; ".join(said)


def stray_encodings(plan: Plan) -> list[Charset]:
    saved = [one.saved_as for one in plan.histories if one.saved_as is not UTF8 and not one.is_mojibake]
    return saved or ([plan.fallback] if plan.fallback else [])


def ways_to_lose_nothing(options: list[str]) -> str:
    """The screen's keys for the options of `convert`."""
    targets = [option.split()[1] for option in options if option.startswith("-t ")]
    ways = [_WAYS[option] for option in options if option in _WAYS]
    ways += (
        [f"t for {' or '.join(targets)}, which hold{'s' * (len(targets) == 1)} them all"] if targets else []
    )
    return ", or ".join(ways)
