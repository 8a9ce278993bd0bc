"""What is advised for the open file, and how much of that the settings already do."""

from mojiscope.codes import Code
from mojiscope.diagnose.advice import advise
from mojiscope.rules.catalogue import FIXABLE
from mojiscope.rules.model import Advice, Remedy, Setting
from mojiscope.tui.model.session import Session
from mojiscope.unicode.characters import plural


def cursor_advice(session: Session) -> Advice | None:
    cell, survey = session.cell, session.survey
    return advise(cell.finding, survey.examiner.facts, survey.verdict) if cell and cell.finding else None


def has_taken_plan(session: Session) -> bool:
    """Whether the verdict's plan is in force, or a reading of the user's choice in place of an unsure one."""
    verdict, settings = session.survey.verdict, session.state.settings
    if verdict and verdict.doubt:
        return bool(settings.plan.histories or settings.plan.fallback) or not verdict.alternatives
    return not verdict or all(map(settings.has, verdict.plan))


def unmended(session: Session) -> str | None:
    """Mojibake that the plan would copy as it is."""
    count = session.survey.index.counts[Code.MOJIBAKE]
    is_mended = session.state.settings.has(Remedy(Setting.FIX, Code.MOJIBAKE))
    verdict = session.survey.verdict
    is_unwrapped = verdict and verdict.repair and verdict.repair.wrapping and has_taken_plan(session)
    at_least = "" if session.survey.index.counts_are_exact else "at least "
    return at_least + plural(count, "mojibake span") if count and not (is_mended or is_unwrapped) else None


def takes(session: Session, remedy: Remedy) -> bool:
    """Whether `m` would see to it."""
    return session.state.settings.with_remedies(next_remedies(session)).has(remedy)


def next_remedies(session: Session) -> tuple[Remedy, ...]:
    """What `m` would do: the whole plan, and after that what remains."""
    verdict, advice = session.survey.verdict, cursor_advice(session)
    if verdict and not has_taken_plan(session):
        return verdict.plan
    remaining = [advice.remedy if advice else None, verdict.further if verdict else None]
    codes = (code for code in FIXABLE if session.survey.index.counts[code])
    remaining += (Remedy(Setting.FIX, code) for code in codes if not (verdict and verdict.doubt))
    return tuple(remedy for remedy in remaining if remedy and not session.state.settings.has(remedy))[:1]
