"""The rows over the panes: the file's story, and the key that acts on it."""

from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import OnInvalid
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.rules.model import Advice, Setting
from mojiscope.tui.model.remedies import has_taken_plan, takes, unmended
from mojiscope.tui.model.session import Session
from mojiscope.tui.text import wording
from mojiscope.tui.text.rows import Part, Row, in_lines, key_for, wrap
from mojiscope.tui.text.styles import pressing
from mojiscope.unicode.characters import plural

_LONG_LINE = 1 << 20


def draw(session: Session, width: int, most_rows: int) -> list[Row]:
    row = _row(session)
    return in_lines(row, width, min(len(wrap(row, width - 2)), most_rows)) if row else []


def press(key: str) -> Part:
    return f"Press {key}", pressing(key)


def advice_row(session: Session, advice: Advice) -> Row:
    remedy = advice.remedy
    row: Row = [(advice.sentence + " ", "")]
    if remedy and remedy.setting is Setting.INVALID:
        is_marked = session.state.settings.has(remedy)
        return [
            *row,
            *key_for("=", "types what it was; "),
            (f"{'it is now marked' if is_marked else 'm marks it'} as lost.", ""),
        ]
    if remedy and session.state.settings.has(remedy):
        return [*row, ("Mended in the output: ", "good"), *key_for("w", "writes it.")]
    if remedy:
        key = "m" if takes(session, remedy) else "e" if remedy.setting is Setting.SOURCE else "x"
        row += [press(key), (f": {wording.remedy_in_words(remedy)}.", "")]
    return row


def _row(session: Session) -> Row:
    verdict, outcome, plan = session.survey.verdict, session.dry_run.outcome, session.state.settings.plan
    if session.file_change:
        return [
            (f"The file {session.file_change} since it was opened. ", "bad"),
            press("R"),
            (" to reload, F to follow it." if session.file_change == "grew" else " to reload.", ""),
        ]
    if failure := session.survey.failure:
        return [(f"The scan stopped: {failure}. ", "bad"), press("R"), (" to scan again.", "")]
    if session.is_arriving:
        return [("Data is still arriving from the pipe.", "dim")]
    if session.is_packed:
        return [press("m"), (" to unpack this file and inspect its content.", "")]
    if flaw := session.source.flaw:
        return [(f"{flaw} ", "bad"), *(_verdict_row(session, verdict) if verdict and verdict.plan else [])]
    if outcome and outcome.lost_total and plan.stops_at(0, outcome.lost_total) and has_taken_plan(session):
        lacks = f"{plan.charset_for(session.document.charset).name} lacks {plural(len(outcome.lost), 'character')}. "
        wider = wording.ways_to_lose_nothing(outcome.lossless_options)
        return [(lacks, "bad"), press("a"), (f" to give substitutes{f', or {wider}' if wider else ''}.", "")]
    if verdict and verdict.diagnosis is not Diagnosis.CLEAN:
        return _verdict_row(session, verdict)
    if not verdict and (story := session.survey.first_impression):
        return [("At its start: ", "dim"), (story, "")]
    if verdict and not session.source.size:
        return [(verdict.sentence, "")]
    if session.source.size > _LONG_LINE and verdict and not session.survey.index.total.line_ends:
        return [("The whole file is one line; it is wrapped for display.", "dim")]
    return []


def _verdict_row(session: Session, verdict: Verdict) -> Row:
    """The key comes first, since a long story is cut short."""
    settings = session.state.settings
    story: Part = verdict.sentence, ""
    is_ours = not verdict.doubt and settings.with_remedies(verdict.plan) == settings
    if (own := wording.readings_in_words(settings.plan)) and not is_ours:
        ours: Row = (
            [] if has_taken_plan(session) else [(" ", ""), press("m"), (" for the suggested plan.", "")]
        )
        return [("Your choice: ", "good"), (f"{own}. ", ""), *key_for("w", "writes it."), *ours]
    outcome, is_cut = session.dry_run.outcome, verdict.further and verdict.further.setting is Setting.INVALID
    is_settled = settings.plan.decisions and outcome and not (outcome.loss_count or unmended(session))
    if is_settled and (is_cut or (not has_taken_plan(session) and session.survey.index.total.invalid)):
        return [
            ("Nothing is lost now; ", "good"),
            *key_for("a", "lists the changes, "),
            *key_for("w", "writes it."),
        ]
    if not has_taken_plan(session):
        return [press("m"), (" to choose a reading. " if verdict.doubt else " to mend: ", ""), story]
    if is_cut:
        return [*_about_losses(settings.plan), story]
    is_whole = settings.has(verdict.further) if verdict.further else bool(verdict.plan)
    if is_whole and not verdict.doubt:
        return [
            ("Mended in the output; ", "good"),
            *key_for("a", "lists the changes, "),
            *key_for("w", "writes it. "),
            story,
        ]
    return advice_row(session, Advice(verdict.sentence, verdict.further))


def _about_losses(plan: Plan) -> Row:
    if plan.invalid != OnInvalid.STOP:
        return [("What is lost is marked or dropped; ", "caution"), *key_for("=", "can still type it. ")]
    typing = [*key_for("]", "goes there, "), *key_for("=", "types it, ")]
    return [("Something is lost: ", "bad"), *typing, *key_for("m", "marks it. ")]
