"""The repairs and policies that `x` offers, each in plain words."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple

from mojiscope.charsets.table import UTF8, WINDOWS_1252, Charset
from mojiscope.codes import Code
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Declaration, Normalize, OnInvalid, OnUnmappable
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.rules.catalogue import CODES, FIXABLE
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import after
from mojiscope.tui.text.wording import stray_encodings


class Switch(NamedTuple):
    name: str  # its option's, or the code that it fixes
    label: str
    about: str
    value: Callable[[Session], str]
    is_on: Callable[[Session], bool]
    stepped: Callable[[Session, int], Plan]
    found: Callable[[Session], int]  # how many places it bears on, as far as is known


def _plan(session: Session) -> Plan:
    return session.state.settings.plan


def _with_histories(plan: Plan, histories: list[History]) -> Plan:
    return plan._replace(histories=() if histories == [AS_IT_STANDS] else tuple(histories))


def with_fallback(plan: Plan, charset: Charset | None) -> Plan:
    """In place of whatever the stray bytes were read as."""
    others = [one for one in plan.histories if one.saved_as is UTF8 or one.is_mojibake]
    if charset and any(one.is_mojibake for one in others):
        return plan._replace(histories=(*others, History(charset)), fallback=None)
    return _with_histories(plan, others)._replace(fallback=charset)


def _next_fallback(session: Session, step: int) -> Plan:
    verdict = session.survey.verdict
    histories = verdict.repair.histories if verdict and verdict.repair else ()
    likely = next((one.saved_as for one in histories if not one.saved_as.is_unicode), WINDOWS_1252)
    return with_fallback(_plan(session), None if stray_encodings(_plan(session)) else likely)


FALLBACK = Switch(
    "fallback",
    "Stray legacy bytes",
    "Read the bytes that are invalid here in another encoding (--fallback).",
    lambda session: " or ".join(one.name for one in stray_encodings(_plan(session))) or "not read",
    lambda session: bool(stray_encodings(_plan(session))),
    _next_fallback,
    lambda session: session.survey.index.total.invalid * session.document.charset.extends_ascii,
)


def _policy[Value: StrEnum | None](
    name: str, label: str, about: str, words: dict[Value, str], found: Callable[[Session], int]
) -> Switch:
    """The first of `words` is the default."""

    def value(session: Session) -> Value:
        chosen: Value = getattr(_plan(session), name)
        return chosen

    def stepped(session: Session, step: int) -> Plan:
        change: dict[str, Any] = {name: after(value(session), tuple(words), step)}
        return _plan(session)._replace(**change)

    return Switch(
        name,
        label,
        f"{about} (--{name}).",
        lambda session: words[value(session)],
        lambda session: value(session) != next(iter(words)),
        stepped,
        found,
    )


_FIX_LABELS = {
    Code.MOJIBAKE: ("Mojibake, such as Ã©", "undone"),
    Code.CESU_8: ("Emoji written in two halves", "joined"),
    Code.FOLDED_CHARACTER: ("Characters split by a fold", "joined"),
    Code.UTF16_REGION: ("UTF-16 amid other text", "decoded"),
    Code.ASCII_REGION: ("8-bit text amid UTF-16", "decoded"),
    Code.STRAY_BOM: ("BOMs in mid-file", "removed"),
    Code.NUL: ("NUL characters", "removed"),
    Code.BIDI_CONTROL: ("Controls that reorder text", "removed"),
    Code.ZERO_WIDTH: ("Invisible characters", "removed"),
    Code.ODD_SPACE: ("No-break and other odd spaces", "made plain"),
    Code.DOUBLED_CR: ("Line ends with two CRs", "made CRLF"),
    Code.DOS_EOF: ("The DOS end-of-file mark", "removed"),
}


def _fix(code: Code) -> Switch:
    def is_on(session: Session) -> bool:
        plan = _plan(session)
        return code in plan.fixes or (
            code is Code.MOJIBAKE and any(one.is_mojibake for one in plan.histories)
        )

    def stepped(session: Session, step: int) -> Plan:
        plan = _plan(session)
        if not is_on(session):
            verdict = session.survey.verdict
            believed = verdict.repair.histories if verdict and verdict.repair and plan.histories else ()
            more = [one for one in believed if one.is_mojibake and code is Code.MOJIBAKE]
            return plan._replace(fixes=plan.fixes | {code}, histories=(*plan.histories, *more))
        kept = [one for one in plan.histories if not (code is Code.MOJIBAKE and one.is_mojibake)]
        return _with_histories(plan, kept)._replace(fixes=plan.fixes - {code})

    label, done = _FIX_LABELS[code]
    return Switch(
        code,
        label,
        f"Changes only {CODES[code].title} (--fix {code}).",
        lambda session: done if is_on(session) else "left",
        is_on,
        stepped,
        lambda session: session.survey.index.counts[code],
    )


def switches() -> list[Switch]:
    invalid = {
        OnInvalid.STOP: "stop the write",
        OnInvalid.REPLACE: "become \ufffd",
        OnInvalid.SKIP: "are dropped",
        OnInvalid.ESCAPE: "become \\xE9",
        OnInvalid.KEEP: "are kept",
    }
    unmappable = {
        OnUnmappable.STOP: "stop the write",
        OnUnmappable.REPLACE: "become ?",
        OnUnmappable.SKIP: "are dropped",
        OnUnmappable.XML: "become &#937;",
        OnUnmappable.ESCAPE: "become \\u03a9",
        OnUnmappable.TRANSLIT: "get the nearest spelling",
    }
    forms = {
        None: "stay as they are",
        Normalize.NFC: "are composed (NFC)",
        Normalize.NFD: "are decomposed (NFD)",
        Normalize.FIT: "fit the target",
    }
    labels = {None: "stops the write", Declaration.UPDATE: "is updated", Declaration.KEEP: "is kept"}
    return [
        FALLBACK,
        _policy(
            "invalid",
            "Invalid bytes",
            "What becomes of bytes that no repair explains",
            invalid,
            lambda session: session.survey.index.total.invalid,
        ),
        _policy(
            "unmappable",
            "Characters that the target lacks",
            "What becomes of those that have no substitute",
            unmappable,
            lambda session: session.dry_run.outcome.lost_total if session.dry_run.outcome else 0,
        ),
        *map(_fix, FIXABLE),
        _policy(
            "normalize",
            "Accents",
            "Whether a letter and its accent are one character",
            forms,
            lambda session: session.survey.index.counts[Code.NOT_NFC],
        ),
        _policy(
            "declaration",
            "A stale charset label",
            "For a label, such as HTML's, that would name the wrong encoding",
            labels,
            lambda session: session.survey.index.counts[Code.DECLARATION_MISMATCH],
        ),
    ]
