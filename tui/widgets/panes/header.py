"""The file at a glance: its size, its encoding and why, its line ends, its findings and what would be lost."""

from mojiscope.rules.model import Severity
from mojiscope.tui.model.session import Session
from mojiscope.tui.text.rows import Row, apart, bar, keep_end, width_of
from mojiscope.tui.text.styles import pressing
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import size_in_words

_ONE_ROW = 132
_LEAST_NAME = 12


def draw(session: Session, width: int) -> list[Row]:
    survey = session.survey
    document, total = survey.document, survey.index.total
    reading: Row = [
        (" read as ", "dim"),
        (document.charset.name, pressing("e")),
        (f" ({document.reading.reason})", ""),
    ]
    counts = [f"{kind.upper()} {count:,}" for kind, count in total.newlines.items() if count]
    newlines: Row = [("  ".join(counts) or ("no line ends" if survey.is_scanned else ""), ""), (" ", "")]
    packing = f" unpacked from {document.source.packing}" if document.source.packing else ""
    size: Row = [
        (f"  {size_in_words(document.size)}{packing}  ", ""),
        ("following  " * session.is_following, "good"),
    ]
    status = _status(session)
    rest = [*size, *reading, ("   ", ""), *newlines] if width >= _ONE_ROW else size
    name = "standard input" if document.source.name == "-" else document.source.name
    name = keep_end(name, max(width - width_of(rest + status) - 2, _LEAST_NAME))
    first = apart([(" ", ""), (name, "title"), *rest], status, width)
    return [first] if width >= _ONE_ROW else [first, apart(reading, newlines, width)]


def _status(session: Session) -> Row:
    survey, outcome = session.survey, session.dry_run.outcome
    losses, totals = outcome.loss_count if outcome else 0, survey.totals()
    row: Row = [(f" {plural(losses, 'loss')} ", pressing("a", "error")), (" ", "")] if losses else []
    for severity, (count, is_exact) in totals.items():
        words = plural(count, severity.label).replace(" ", " " if is_exact else "+ ")
        style = pressing("f", "dim" if severity is Severity.NOTE else severity.label)
        row += [(f" {words} ", style), (" ", "")] if count else []
    if survey.failure:
        return [*row, ("scan stopped ", "bad")]
    if (progress := survey.progress) is not None:
        return [*row, ("scanning ", "dim"), *bar(progress, 8), (" ", "")]
    return row if losses or totals[Severity.ERROR].number else [("no errors ", "good"), *row]
