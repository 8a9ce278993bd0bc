"""The rows under the panes: where the cursor is, what is there, and how the file would be written."""

from mojiscope.codes import Cause, Code
from mojiscope.rules.catalogue import FAULTS
from mojiscope.scan.examine import describe
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.model.remedies import cursor_advice
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text import wording
from mojiscope.tui.text.pictures import in_column
from mojiscope.tui.text.rows import Row, in_lines, indented, key_for, width_of, wrap
from mojiscope.tui.text.styles import pressing
from mojiscope.tui.widgets.panes.banner import advice_row
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.unicode.characters import name_of, plural
lazy from mojiscope.tui.text.changes import sentence_about

_MOST_BYTES = 8
# Of these, the change alone does not say what is wrong.
_WORTH_TELLING = FAULTS | {Code.UTF16_REGION, Code.ASCII_REGION}
_ROWS = 3  # under the place


def draw(session: Session, look: Look, width: int) -> list[Row]:
    """A notice takes the place of the plan until the next key."""
    cell = session.cell
    last: Row = [session.notice] if session.notice else _plan_row(session)
    count = min(len(wrap(last, width - 2)), _ROWS - 1) if session.notice else 1
    return [
        *indented([_place_row(session.survey, cell, look, width - 1)]),
        *in_lines(_about(session, cell, look), width, _ROWS - count),
        *in_lines(last, width, count),
    ]


def _place_row(survey: Survey, cell: Cell | None, look: Look, width: int) -> Row:
    if not cell:
        return [("offset 0", "")]
    row: Row = [
        ("offset ", "dim"),
        (f"{look.cursor}", pressing(":", "title")),
        (f" (0x{look.cursor:X})  ", "dim"),
    ]
    place = survey.place(cell.start)
    row.append(
        (f"line {place.line}, column {place.column}  ", "") if place else ("line not counted yet  ", "dim")
    )
    if table := survey.table_cell(cell.start) if cell.finding else None:
        row.append((f"record {table.record}, field {table.field}  ", ""))
    if look.selection:
        return [*row, (f" {plural(len(look.selection), 'byte')} selected ", "selected")]
    row.append((" ".join(look.byte(byte).strip() for byte in cell.data[:_MOST_BYTES]), "title"))
    if width_of(row) > width:
        row[2] = "  ", ""  # the offset in hexadecimal is the least needed
    bits: Row = [(" = " + " ".join(f"{byte:08b}" for byte in cell.data), "dim")]
    return row + bits if look.radix != 2 and width_of(row + bits) <= width else row


def _about(session: Session, cell: Cell | None, look: Look) -> Row:
    """What the plan does here comes before what might be done."""
    if not cell:
        return [
            ("Nothing to show. ", "dim"),
            *key_for("o", "opens a file, "),
            *key_for("s", "the scratchpad."),
        ]
    finding, changes = cell.finding, session.dry_run.changes_here()
    badge: Row = [(f" {finding.code} ", cell.mark), (" ", "")] if finding else []
    if changes and not (finding and changes[0].cause == Cause.INVALID):
        plan, facts = session.state.settings.plan, session.survey.examiner.facts
        told = [
            part
            for change in changes
            for part in sentence_about(change, plan, session.document, look.ascii_only)
        ]
        cause: Row = (
            [(describe(finding, facts).sentence, "dim")] if finding and finding.code in _WORTH_TELLING else []
        )
        return badge + told + cause
    if finding and session.is_left_alone(finding.offset):
        return [
            *badge,
            ("Left alone, whatever is mended. ", "good"),
            (describe(finding, session.survey.examiner.facts).sentence, ""),
        ]
    if advice := cursor_advice(session):
        return badge + advice_row(session, advice)
    return _character_row(cell, look)


def _character_row(cell: Cell, look: Look) -> Row:
    if not cell.text:
        return [("A shift sequence: it changes how the bytes after it are read.", "")]
    if cell.style == "bom":
        return [
            ("U+FEFF ", "title"),
            ("BYTE ORDER MARK: it names the encoding, and is not part of the text.", ""),
        ]
    row: Row = []
    for character in cell.text:
        row += [
            (f"{look.code_point(character).strip()} ", "title"),
            (f"{in_column(character, look.ascii_only)} {name_of(character)}  ", ""),
        ]
    return row


def _plan_row(session: Session) -> Row:
    plan, document, outcome = session.state.settings.plan, session.document, session.dry_run.outcome
    parts = [(wording.bom_in_words(plan, document), "b"), (wording.newlines_in_words(plan), "r")]
    if outcome and outcome.change_count:
        parts.append((plural(outcome.change_count, "change"), "a"))
    if plan.decisions:
        parts.append((plural(len(plan.decisions), "decision"), "w"))
    row: Row = [("write as ", "dim"), (plan.charset_for(document.charset).name, pressing("t"))]
    for words, key in parts:
        row += [(" · ", "dim"), (words, pressing(key, ""))]
    return row
