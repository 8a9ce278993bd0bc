"""What a conversion did and how to lose less, in words for the commands and the review alike."""

from mojiscope.charsets.encoder import Encoder, read_back
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import NEWLINES, Newline, OnInvalid, OnUnmappable
from mojiscope.conversion.run import Outcome
from mojiscope.rules.catalogue import FIXABLE
from mojiscope.rules.widening import other_code_page, wider_target
from mojiscope.unicode.characters import plural
from mojiscope.unicode.normalization import normalize
lazy from mojiscope.conversion.fitting import fitted
lazy from mojiscope.document.csv_positions import count_cells_with_other_line_ends

_DONE = {
    "replace": "replaced", "skip": "dropped", "escape": "escaped", "xml": "written as references",
    "translit": "transliterated",
}  # fmt: skip
_DECIDED = {
    Cause.LEFT: ("place", "left alone"),
    Cause.PUT: ("place", "given your text"),
    Cause.READ: ("character", "read in an encoding that you named"),
    Cause.SUBSTITUTED: ("character", "substituted"),
}


def changes_made(outcome: Outcome, plan: Plan, *, plan_is_ours: bool = False) -> list[str]:
    """A fix that the user asked for is mentioned even if it found nothing."""
    said = [
        f"{plural(outcome.edits[code], code + ' span')} fixed"
        for code in sorted(plan.fixes)
        if outcome.edits[code] or not plan_is_ours
    ]
    if plan.histories and outcome.edits[Code.MOJIBAKE] and Code.MOJIBAKE not in plan.fixes:
        said.append(f"{plural(outcome.edits[Code.MOJIBAKE], 'mojibake span')} fixed")
    if others := [history.saved_as.name for history in plan.histories if history.saved_as is not UTF8]:
        said.append(
            f"{plural(outcome.edits[Cause.FALLBACK], 'stray sequence')} read as {' or '.join(others)}"
        )
    elif plan.fallback:
        said.append(f"{plural(outcome.edits[Cause.FALLBACK], 'stray sequence')} read as {plan.fallback.name}")
    said += (
        f"{plural(outcome.edits[cause], noun)} {done}"
        for cause, (noun, done) in _DECIDED.items()
        if outcome.edits[cause]
    )
    if outcome.changed_cells:
        said.append(f"line ends changed inside {plural(outcome.changed_cells, 'quoted cell')}")
    if outcome.edits[Cause.DECLARATION]:
        said.append("charset label updated")
    if outcome.edits[Cause.INVALID] and plan.invalid != OnInvalid.STOP:
        said.append(f"{plural(outcome.edits[Cause.INVALID], 'invalid sequence')} {_DONE[plan.invalid]}")
    if outcome.edits[Cause.KEPT]:
        said.append(f"{plural(outcome.edits[Cause.KEPT], 'invalid sequence')} kept")
    if outcome.lost_total and plan.unmappable != OnUnmappable.STOP:
        said.append(f"{plural(outcome.lost_total, 'character')} {_DONE[plan.unmappable]}")
    return said


def still_there(outcome: Outcome) -> str:
    """What may be meant, and so was not changed."""
    return ", ".join(
        f"{count:,} {code}" + (f" (--fix {code})" if code in FIXABLE else "")
        for code, count in outcome.remaining.most_common()
    )


def completed(outcome: Outcome, converter: Converter) -> Outcome:
    """With the facts that only a summary needs."""
    plan = converter.plan
    if outcome.lost_total and plan.unmappable == OnUnmappable.STOP:
        outcome.lossless_options = _lossless_options(converter, outcome)
    if (
        plan.newline != Newline.KEEP
        and not outcome.is_refused
        and converter.document.source.content_name.lower().endswith(".csv")
    ):
        outcome.changed_cells = count_cells_with_other_line_ends(converter.document, NEWLINES[plan.newline])
    return outcome


def _lossless_options(converter: Converter, outcome: Outcome) -> list[str]:
    """Options under which none of the lost characters would be lost."""
    target, document, lost = converter.target, converter.document, outcome.lost
    first = next((loss.offset for loss in outcome.losses if loss.character), 0)
    if all(read_back(character, target) == character for character in lost):
        return ["--bom add"] if target.bom and not converter.bom else [f"-t {UTF8.name}"]
    options = []
    text, strict = document.page_at(first).decode("ignore"), Encoder(target, OnUnmappable.STOP)
    forms = {converter.plan.normalize or "": converter.shaper.shaped(text), "nfc": normalize("nfc", text)}
    forms["fit"] = fitted(text, strict)
    best = min(forms, key=lambda form: strict.encode(forms[form])[1].total())
    if best != (converter.plan.normalize or ""):
        options.append(f"--normalize {best}")
    wider = wider_target(target, lost, converter.read_back()) or other_code_page(
        target, lost, converter.read_back()
    )
    if wider:
        options.append(f"-t {wider.codec if wider.name == 'windows-31j' else wider.name}")
    return [*options, f"-t {UTF8.name}"]
