"""What a conversion did and how to lose less, in words for the commands and the review alike."""

from mojiscope.core.characters import plural
from mojiscope.core.charsets import UTF8, supersets
from mojiscope.core.convert.converter import Converter
from mojiscope.core.convert.edits import DECLARATION, FALLBACK, INVALID
from mojiscope.core.convert.encoder import Encoder, read_back
from mojiscope.core.convert.plan import Plan
from mojiscope.core.convert.run import Outcome
from mojiscope.core.examine import Examiner, describe
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Remedy
from mojiscope.core.normalization import normalize
from mojiscope.core.reading import looks_like_utf8

_DONE = {"replace": "replaced", "skip": "dropped", "escape": "escaped", "xml": "written as references"}


def changes_made(outcome: Outcome, plan: Plan) -> list[str]:
    said = [f"{plural(outcome.edits[code], code + ' span')} fixed" for code in sorted(plan.fixes)]
    if plan.fallback:
        said.append(f"{plural(outcome.edits[FALLBACK], 'stray sequence')} read as {plan.fallback.name}")
    if outcome.edits[DECLARATION]:
        said.append("charset label updated")
    if outcome.edits[INVALID] and plan.invalid != "stop":
        said.append(f"{plural(outcome.edits[INVALID], 'invalid sequence')} {_DONE[plan.invalid]}")
    if outcome.lost_total and plan.unmappable != "stop":
        said.append(f"{plural(outcome.lost_total, 'character')} {_DONE[plan.unmappable]}")
    return said


def lossless_alternatives(converter: Converter, outcome: Outcome) -> list[str]:
    """Options under which none of the lost characters would be lost."""
    target, document, lost = converter.target, converter.document, outcome.lost
    first = next((loss.offset for loss in outcome.losses if loss.character), 0)
    if all(read_back(character, target) == character for character in lost):
        return ["--bom add"] if target.bom and not converter.bom else [f"-t {UTF8.name}"]
    options = []
    if converter.plan.normalize != "nfc":
        text = document.page_at(first).decode("ignore")
        strict = Encoder(target, "stop")
        if strict.encode(normalize("nfc", text))[1].total() < strict.encode(text)[1].total():
            options.append("--normalize nfc")
    wider = next((c for c in supersets(target) if all(read_back(one, c) == one for one in lost)), None)
    if wider:
        options.append(f"-t {wider.codec if wider.name == 'windows-31j' else wider.name}")
    return [*options, f"-t {UTF8.name}"]


def caution(converter: Converter) -> Advice | None:
    """For a conversion that is exact, but probably starts from the wrong encoding."""
    document = converter.document
    if document.charset.is_unicode and document.charset is not UTF8:
        examiner = Examiner(Facts(document), frozenset({"ascii-region"}))
        found = examiner.parts(document.page_at(document.size))
        return describe(found[0], examiner.facts) if found else None
    if document.charset is UTF8:
        if b"\0" not in document.head or converter.plan.fixes & {"nul", "utf16-region"}:
            return None
        return Advice("The source holds NULs, as UTF-16 with no BOM does; `mojiscope check` says more.")
    if not looks_like_utf8(document.head) or converter.target == document.charset:
        return None
    return Advice(
        "The source starts as valid UTF-8, so it may have been converted already.",
        Remedy("source", UTF8.name),
    )
