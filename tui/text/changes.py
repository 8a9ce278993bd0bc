"""Changes and decisions in the screen's words."""

import re

from mojiscope.codes import Cause, Code
from mojiscope.conversion.changes import Change, InContext
from mojiscope.conversion.decisions import Alike, Decision, Leave, Put, Read
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import OnInvalid, OnUnmappable
from mojiscope.conversion.splitting import REGION_CAUSES
from mojiscope.document.pages import Document
from mojiscope.rules.catalogue import CODES
from mojiscope.tui.text.pictures import in_text
from mojiscope.tui.text.rows import Row
from mojiscope.tui.text.styles import StyleName
from mojiscope.unicode.characters import name_of, named, plural
lazy from mojiscope.conversion import proposing

_LONGEST_PICTURED = 120
_REASONS = {
    Cause.NEWLINE: "line end",
    Cause.NORMALIZED: "normal form",
    Cause.DECLARATION: "charset label",
    Cause.BOM: "byte order mark",
    Cause.KEPT: "invalid, kept",
    Cause.LEFT: "left alone",
    Cause.PUT: "your text",
    Cause.READ: "your encoding",
    Cause.SUBSTITUTED: "your substitute",
}


def pictured(text: str, ascii_only: bool, style: StyleName = "") -> Row:
    """With what is invisible drawn, and each \\xE9 as the invalid byte that it stands for."""
    row: Row = []
    for number, part in enumerate(re.split(r"\\x([0-9A-F]{2})", text[:_LONGEST_PICTURED])):
        row.append((f"‹{part}›" if number % 2 else "".join(in_text(one, ascii_only) for one in part), style))
    return row


def _or_nothing(text: str, ascii_only: bool, style: StyleName) -> Row:
    if text == " ":
        return [("space", "dim")]
    return pictured(text, ascii_only, style) if text else [("nothing", "dim")]


def is_unsettled(change: Change, plan: Plan) -> bool:
    """Whether it stops the write."""
    return change.is_loss and plan.stops_at(not change.is_lacking, change.is_lacking)


def proposal_for(change: Change, plan: Plan, document: Document) -> str:
    return proposing.proposal_for(change.before, plan.charset_for(document.charset), document)


def before_and_after(change: Change, plan: Plan, document: Document, ascii_only: bool) -> Row:
    """Such as Ã© → é."""
    if change.cause in REGION_CAUSES and not change.before:
        return [("UTF-16 → text", "title")]
    row = _or_nothing(change.before, ascii_only, "title")
    if change.cause in (Cause.LEFT, Cause.KEPT):
        return [*row, (" stays", "dim")]
    if not is_unsettled(change, plan):
        return [*row, (" → ", "dim"), *_or_nothing(change.after, ascii_only, "title")]
    if change.is_lacking:
        return [
            *row,
            (" → ", "dim"),
            *_or_nothing(proposal_for(change, plan, document), ascii_only, "caution"),
        ]
    return [*row, (" → ", "dim"), ("✗", "bad")]


def reason_for(change: Change, plan: Plan, *, is_doubtful: bool) -> Row:
    if is_unsettled(change, plan):
        return [("lost; proposed" if change.is_lacking else "lost; invalid", "bad")]
    if change.is_loss:
        return [("lost; allowed", "caution")]
    words = _REASONS.get(change.cause, change.cause) if isinstance(change.cause, Cause) else change.cause
    if change.cause == Cause.FALLBACK:
        words = _encoding_of(change, plan)
    return [(f"unsure: {words.removeprefix('windows-')}", "caution")] if is_doubtful else [(words, "")]


def _encoding_of(change: Change, plan: Plan) -> str:
    charset = change.history.saved_as if change.history else plan.fallback
    return charset.name if charset else "a fallback"


def context_of(found: InContext, plan: Plan, ascii_only: bool) -> Row:
    """The mended words around it. What would be lost is shown as it is."""
    change = found.change
    is_as_it_was = change.is_loss and (is_unsettled(change, plan) or not change.after)
    middle = pictured(
        change.before if is_as_it_was else change.after, ascii_only, "bad" if change.is_loss else "good"
    )
    return [*pictured(found.left, ascii_only), *middle, *pictured(found.right, ascii_only)]


def sentence_about(change: Change, plan: Plan, document: Document, ascii_only: bool) -> Row:
    target = plan.charset_for(document.charset).name
    before = _or_nothing(change.before, ascii_only, "title")
    after = _or_nothing(change.after, ascii_only, "title")
    if change.is_lacking:
        row: Row = [*before, (f" ({named(change.before)}) is not in {target}", "")]
        if change.is_loss and plan.unmappable == OnUnmappable.STOP:
            proposal = _or_nothing(proposal_for(change, plan, document), ascii_only, "title")
            return [*row, ("; = offers ", ""), *proposal, (". ", "")]
        return [*row, (", and becomes ", ""), *after, (". ", "")]
    if change.cause == Cause.INVALID and plan.invalid == OnInvalid.STOP:
        return [*before, (" is invalid, or has lost a part, and stops the write; = types what it was. ", "")]
    if change.cause in (Cause.LEFT, Cause.KEPT):
        return [
            *before,
            (" is left alone. " if change.cause == Cause.LEFT else " is invalid, and kept. ", "good"),
        ]
    if change.cause in REGION_CAUSES:
        return [("Decoded in the output. ", "good")]
    name = f" ({name_of(change.after)})" if len(change.after) == 1 else ""
    verb = " becomes, unsurely, " if change.is_doubtful else " becomes "
    return [*before, (verb, "good"), *after, (f"{name}: {_why(change, plan, document)}. ", "")]


def _why(change: Change, plan: Plan, document: Document) -> str:
    if change.cause == Cause.FALLBACK:
        return f"read as {_encoding_of(change, plan)}"
    if change.history and change.history.is_mojibake:
        return change.history.in_words()
    if isinstance(change.cause, Code):
        return CODES[change.cause].title
    return _REASONS.get(change.cause, "the policy for invalid bytes")


def decision_in_words(decision: Decision, was: str, ascii_only: bool) -> Row:
    """`was` is the source's text at its place, if it has one."""
    if isinstance(decision, Read):
        return [(f"{plural(decision.length, 'byte')} read as {decision.charset.name}", "")]
    if isinstance(decision, Leave | Put):
        text = decision.text if isinstance(decision, Put) else None
    else:
        was, text = decision.before if isinstance(decision, Alike) else decision.character, decision.text
    row = _or_nothing(was, ascii_only, "title")
    if text is None:
        return [*row, (" is left alone", "")]
    return [*row, (" becomes ", ""), *_or_nothing(text, ascii_only, "title")]
