"""What `-`, `=` and `E` are about at the cursor, and how a decision is made or taken back."""

import re
from typing import NamedTuple

from mojiscope.codes import Cause, Code
from mojiscope.conversion.changes import Change
from mojiscope.conversion.decisions import Alike, AtPlace, Decision, Leave, Put, Substitute
from mojiscope.conversion.splitting import REGION_CAUSES, as_shown
from mojiscope.errors import Problem
from mojiscope.tui.model.session import Session

# Each is one word of the review's command, and must be read to be shown.
_LONGEST_SUBJECT = 4096
# A line's ends are sought this far from the cursor.
_LINE_REACH = 1 << 20
_CONTEXT = 40  # characters


class Subject(NamedTuple):
    """Some bytes of the source, with the text on either side."""

    start: int
    end: int
    change: Change | None = None  # what the plan does with just these
    left: str = ""
    right: str = ""


def decide(session: Session, decision: Decision) -> None:
    settings = session.state.settings
    session.change(settings.with_plan(settings.plan.with_decision(decision)))
    session.update(anchor=None)


def take_back(session: Session, decisions: list[Decision]) -> None:
    settings = session.state.settings
    session.change(settings.with_plan(settings.plan.without(decisions)))
    session.say("Your decision is taken back; u restores it.", "good")


def subject_here(session: Session) -> Subject:
    """The selection, else the change, the finding or the character at the cursor."""
    cell = session.cell
    if not cell:
        raise Problem("there is no text here")
    if selection := _selection(session):
        if len(selection) > _LONGEST_SUBJECT:
            raise Problem(
                f"the selection is over the limit of {_LONGEST_SUBJECT:,} bytes for this; select less"
            )
        return Subject(selection.start, selection.stop)
    if cell.start < session.document.start:
        raise Problem("this is the BOM; b decides about that")
    for put in _placed(session):
        if isinstance(put, Put) and put.start <= cell.start < put.end:
            was = as_shown(session.document.between(put.start, put.end))
            return Subject(put.start, put.end, Change(put.start, put.end, Cause.PUT, was, put.text))
    for change, left, right in (
        session.dry_run.preview.changes_at(session.state.cursor)[-1:] if session.dry_run.preview else ()
    ):
        return Subject(change.start, change.end, change, left, right)
    start, end = (cell.finding.offset, cell.finding.end) if cell.finding else (cell.start, cell.end)
    document = session.document
    before = document.between(document.page_at(start).start, start).decode("ignore")[-_CONTEXT:]
    after = document.between(end, document.page_at(end).end).decode("ignore")[:_CONTEXT]
    return Subject(start, end, None, re.split("[\r\n]", before)[-1], re.split("[\r\n]", after)[0])


def _selection(session: Session) -> range:
    """Widened to whole changes and findings, since part of one means nothing."""
    selection = session.selection
    if not selection:
        return selection
    spans = [(selection.start, selection.stop)]
    for offset in (selection.start, selection.stop - 1):
        changes = session.dry_run.preview.changes_at(offset) if session.dry_run.preview else []
        spans += ((found.change.start, found.change.end) for found in changes)
        if not changes and (cell := session.survey.pages.at(offset)) and cell.finding:
            spans.append((cell.finding.offset, cell.finding.end))
    return range(max(min(start for start, _ in spans), session.document.start), max(end for _, end in spans))


def line_here(session: Session) -> range:
    """The selection, else the cursor's line without its end."""
    if selection := _selection(session):
        return selection
    document, cursor = session.document, session.cell.start if session.cell else 0
    if not document.charset.extends_ascii:
        raise Problem(
            f"a line in another encoding has no sure ends in {document.charset.name}; select its bytes with v"
        )
    first = max(cursor - _LINE_REACH, document.start)
    before, after = document.source.read(first, cursor), document.source.read(cursor, cursor + _LINE_REACH)
    before = before.removesuffix(b"\r") if after[:1] == b"\n" else before
    start = first + max(before.rfind(b"\n"), before.rfind(b"\r")) + 1
    line = (document.source.read(start, cursor) + after).replace(b"\r", b"\n").partition(b"\n")[0]
    if not line:
        raise Problem("this line is empty")
    if len(line) >= _LINE_REACH:
        raise Problem("this line is over a megabyte long; select the part that you mean with v")
    return range(start, start + len(line))


def _placed(session: Session) -> list[AtPlace]:
    return [one for one in session.state.settings.plan.decisions if isinstance(one, AtPlace)]


def leave_here(session: Session) -> None:
    """On a place that is already decided, this takes the decision back."""
    cell, converter = session.cell, session.dry_run.converter
    if selection := _selection(session):
        _leave(session, Leave(selection.start, len(selection)), "The selection is left alone.")
        return
    if not cell:
        raise Problem("there is no text here")
    cursor, finding = session.state.cursor, cell.finding
    first = finding.offset if finding else cell.start
    own = [one for one in _placed(session) if isinstance(one, Put | Leave) and _is_at(one, cursor, first)]
    if own:
        take_back(session, [*own])
        return
    if not converter:
        raise Problem("the repair is still being worked out; try again in a moment")
    preview = session.dry_run.preview
    changes = [found.change for found in preview.changes_at(cursor)] if preview else []
    edit = converter.decider.edit_at(cursor)
    if (
        changes
        and changes[0].cause == Cause.LEFT
        and edit
        and (earlier := _leaves_of(session, edit.start, edit.end))
    ):
        take_back(session, earlier)
    elif changes and changes[0].cause in (Cause.LEFT, Cause.SUBSTITUTED):
        _except_here(session, changes[0])
    elif changes and changes[0].is_loss:
        raise Problem(_why_not_left(changes[0]))
    elif edit or finding:
        _leave(session, Leave(edit.start if edit else first), "This place is left alone.")
    else:
        raise Problem("nothing changes here; ] goes to the next finding")


def _except_here(session: Session, change: Change) -> None:
    """At one place of a decision about all like it."""
    rules = [one for one in decisions_behind(session, change) if isinstance(one, Alike) and one.after]
    if rules and rules[0].after:
        decide(session, Put(change.start, change.end - change.start, rules[0].after))
        session.say("This one is mended after all; the others like it stay.", "good")
    else:
        leave_all(session, change)
        session.say("Your decision is taken back for all like it; u restores it.", "good")


def _is_at(decision: AtPlace, cursor: int, start_of_finding: int) -> bool:
    return decision.start <= cursor < decision.end or decision == Leave(start_of_finding)


def _leaves_of(session: Session, start: int, end: int) -> list[Decision]:
    return [one for one in _placed(session) if isinstance(one, Leave) and start <= one.start < end]


def _leave(session: Session, leave: Leave, done: str) -> None:
    decide(session, leave)
    session.say(f"{done} u takes that back.", "good")


def _why_not_left(loss: Change) -> str:
    if loss.is_lacking:
        return "the target lacks this character, so it cannot stay; = gives a substitute, t another target"
    return "these bytes are no text, so they cannot stay; = types what they were, x sets a policy"


def leave_all(session: Session, change: Change) -> None:
    """Or take back the decisions that made changes like this one."""
    if decisions := decisions_behind(session, change):
        take_back(session, decisions)
    elif change.is_loss:
        raise Problem(_why_not_left(change))
    else:
        decide(session, alike(change, None))
        session.say("All like it are left alone.", "good")


def alike(change: Change, text: str | None) -> Decision:
    """The decision about every change like this one."""
    if change.cause in (*REGION_CAUSES, Cause.BOM, Cause.DECLARATION):
        raise Problem(
            f"this is done everywhere or nowhere; {'b' if change.cause == Cause.BOM else 'x'} changes that"
        )
    if change.is_lacking and text is not None:
        return Substitute(change.before, text)
    if change.cause in (Cause.LEFT, Cause.PUT) or (change.cause == Code.MOJIBAKE and not change.after):
        return Alike(change.before, None, text)
    return Alike(change.before, "" if change.cause in (Cause.INVALID, Cause.KEPT) else change.after, text)


def decisions_behind(session: Session, change: Change) -> list[Decision]:
    """Those that make changes like this one."""
    text = change.after if change.cause == Cause.PUT else None
    found: list[Decision] = []
    for one in session.state.settings.plan.decisions:
        if isinstance(one, Substitute):
            is_behind = change.cause == Cause.SUBSTITUTED and one.character == change.before
        elif isinstance(one, Alike):
            is_behind = change.cause in (Cause.LEFT, Cause.PUT) and (one.before, one.text) == (
                change.before,
                text,
            )
        elif isinstance(one, Put):
            is_behind = one.text == text and text_at(session, one) == change.before
        else:
            is_behind = (
                isinstance(one, Leave)
                and change.cause == Cause.LEFT
                and text_at(session, one) == change.before
            )
        found += [one] if is_behind else []
    return found


def text_at(session: Session, decision: Decision) -> str:
    """The start of the source's text that a decision is about, if it is about one place."""
    span = decision if isinstance(decision, AtPlace) else None
    if isinstance(span, Leave) and session.dry_run.converter:
        span = session.dry_run.converter.decider.span_of(span) or span
    return (
        as_shown(session.document.between(span.start, min(span.end, span.start + 800)))[:200] if span else ""
    )
