"""A finding in words. Where the verdict explains a fault, the meaning comes first and the theory after it."""

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import CHARSETS
from mojiscope.codes import Cause, Code
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.history.pieces import LOST
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Setting
from mojiscope.scan.examine import describe
from mojiscope.unicode.characters import has_glyph, name_of

_LONGEST_MEANING = 12


def advise(finding: Finding, facts: Facts, verdict: Verdict | None) -> Advice:
    advice = describe(finding, facts)
    if verdict and verdict.doubt and (finding.code is Code.NUL or not verdict.alternatives):
        return Advice(advice.sentence)  # it may be part of a binary field
    if advice.remedy or not verdict or finding.code not in FAULTS:
        return advice
    source = next((remedy for remedy in verdict.plan if remedy.setting is Setting.SOURCE), None)
    if not facts.repair or facts.repair.opens_in:
        if source and (meant := _as_read_in(finding, facts, source.value)):
            return Advice(f"{_spelled(meant)} in {source.value}. {advice.sentence}", source)
        return Advice(advice.sentence, verdict.plan[0] if verdict.plan else verdict.further)
    made = facts.mender.mended(facts.document.page_number(finding.offset)).made
    edit = next(
        (edit for edit in made if edit.start <= finding.offset < edit.end and edit.cause != Cause.KEPT), None
    )
    if edit and edit.cause is Code.UTF16_REGION:
        return Advice(f"Part of UTF-16 text. {advice.sentence}", Remedy(Setting.FIX, Code.UTF16_REGION))
    if not (edit and edit.history) or LOST in edit.text:
        is_cut = verdict.diagnosis is Diagnosis.CUT_OFF or (
            finding.code is Code.TRUNCATED and not verdict.doubt
        )
        return Advice(f"{'A character cut short. ' * is_cut}{advice.sentence}", verdict.further)
    name = edit.history.saved_as.name
    meant = (
        edit.text if edit.history.is_mojibake else _character_at(edit.start, edit.end, finding, facts, name)
    )
    perhaps = "Perhaps " if verdict.doubt or edit.is_doubtful else ""
    remedy = source or Remedy(Setting.FALLBACK, name)
    return Advice(
        f"{perhaps}{_spelled(meant or edit.text)} in {name}. {advice.sentence}",
        None if edit.history.is_mojibake else remedy,
    )


def _as_read_in(finding: Finding, facts: Facts, name: str) -> str:
    charset = CHARSETS[name]
    if not charset.is_single_byte:
        return ""
    text = decoder_for(charset).decode(facts.document.source.read(finding.offset, finding.end))
    return "" if any(map(is_mark, text)) else text


def _character_at(start: int, end: int, finding: Finding, facts: Facts, name: str) -> str:
    """What the finding's bytes are part of, within a run of one encoding."""
    data, decoder = facts.document.source.read(start, end), decoder_for(CHARSETS[name])
    units = decoder.units(data, decoder.decode(data))
    text = "".join(
        text for first, after, text in units if start + first < finding.end and finding.offset < start + after
    )
    return "" if any(map(is_mark, text)) else text


def _spelled(text: str) -> str:
    if len(text) == 1 and not has_glyph(text):
        return name_of(text)
    return text[:_LONGEST_MEANING] + "…" * (len(text) > _LONGEST_MEANING)
