"""The lines under the panes: where the cursor is, and what is there."""

from mojiscope.tui.model.cells import Cell
from mojiscope.tui.model.survey import Survey
from mojiscope.tui.text.pictures import in_column
from mojiscope.tui.text.rows import Row, width_of
from mojiscope.tui.widgets.panes.look import Look
from mojiscope.unicode.characters import name_of, plural

_MOST_BYTES = 8


def place_row(survey: Survey, cell: Cell | None, look: Look, width: int) -> Row:
    if not cell:
        return [("offset 0", "")]
    row: Row = [("offset ", "dim"), (f"{look.cursor}", "title"), (f" (0x{look.cursor:X})  ", "dim")]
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


def character_row(cell: Cell, look: Look) -> Row:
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
