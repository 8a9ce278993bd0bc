"""The file at a glance: its size, its encoding and why, its line ends and its errors."""

from mojiscope.rules.model import Severity
from mojiscope.scan.severity import totals_by_severity
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.rows import Row, apart, bar, keep_end, width_of
from mojiscope.tui.text.safe_text import size_in_words
from mojiscope.unicode.characters import plural

_ONE_ROW = 132


def draw(survey: Survey, width: int) -> list[Row]:
    document, total = survey.document, survey.index.total
    reading: Row = [
        (" read as ", "dim"),
        (document.charset.name, "key"),
        (f" ({document.reading.reason})", ""),
    ]
    counts = [f"{kind.upper()} {count:,}" for kind, count in total.newlines.items() if count]
    newlines: Row = [("  ".join(counts) or ("no line ends" if survey.is_scanned else ""), ""), (" ", "")]
    size: Row = [(f"  {size_in_words(document.size)}  ", "")]
    status = _status(survey)
    rest = [*size, *reading, ("   ", ""), *newlines] if width >= _ONE_ROW else size
    name = "standard input" if document.source.name == "-" else document.source.name
    first: Row = [(" ", ""), (keep_end(name, max(width - width_of(rest + status) - 2, 12)), "title"), *rest]
    return [apart(first, status, width), *([] if width >= _ONE_ROW else [apart(reading, newlines, width)])]


def _status(survey: Survey) -> Row:
    index = survey.index
    totals = totals_by_severity(survey.counts, survey.examiner.facts, survey.examiner.level)
    more = "" if index.counts_are_exact else "+"
    row: Row = []
    for severity, count in totals.items():
        if severity is Severity.ERROR and more and index.total.invalid:
            row += [(f" {plural(index.total.invalid, 'error')} ", "error"), (" ", "")]
        elif count:
            row += [
                (f" {plural(count, severity.label).replace(' ', more + ' ')} ", severity.label),
                (" ", ""),
            ]
    if survey.failure:
        return [*row, ("scan stopped ", "bad")]
    if (progress := survey.progress) is not None:
        return [*row, ("scanning ", "dim"), *bar(progress, 8), (" ", "")]
    return row if totals[Severity.ERROR] else [("no errors ", "good"), *row]
