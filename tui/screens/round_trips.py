"""Some text written in each of two encodings, and read back in each."""

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.encoder import Encoder
from mojiscope.charsets.table import UTF8, WINDOWS_1252
from mojiscope.tui.model.session import Session
from mojiscope.tui.text.pictures import marked_text
from mojiscope.tui.text.rows import Row, fit, wrap
from mojiscope.tui.widgets.panes.desk import Desk

_EXCERPT = 48


def _excerpt(session: Session) -> str:
    """The selection, or the cursor's line from a little before it."""
    cursor = session.state.cursor
    span = session.selection[: 4 * _EXCERPT] or range(
        max(cursor - _EXCERPT // 3, session.document.start), cursor + 4 * _EXCERPT
    )
    text = ""
    for cell in session.survey.pages.between(span.start, span.stop):
        if cell.text not in ("\r", "\n"):
            text += "\ufffd" if cell.style == "error" else cell.text
        elif cell.start >= cursor and text:
            break
        else:
            text = ""
    return text[:_EXCERPT]


def draw(desk: Desk, width: int) -> list[Row]:
    source = desk.session.document.charset
    target = desk.session.state.settings.plan.charset_for(source)
    pair = (source, target) if source != target else (WINDOWS_1252, UTF8)
    text, label_width = (
        _excerpt(desk.session),
        max(len("written as"), *(len(charset.name) for charset in pair)) + 2,
    )
    column = (width - label_width) // 2
    rows: list[Row] = [[("The text ", "dim"), *marked_text(text, desk.ascii_only)], []]
    rows.append(
        fit([("written as", "dim")], label_width)
        + [p for c in pair for p in fit([("read as ", "dim"), (c.name, "title")], column)]
    )
    for written in pair:
        data = Encoder(written, "replace").encode(text)[0]
        cells = []
        for read in pair:
            back = decoder_for(read).decode(data)
            verdict = ("the same", "good") if back == text else ("changed", "bad")
            drawn = marked_text(back, desk.ascii_only)
            cells.append([*[*wrap(drawn, column - 2), []][:2], [verdict], []])
        for y, (left, right) in enumerate(zip(*cells, strict=True)):
            rows.append(
                fit([(written.name if y == 0 else "", "title")], label_width) + fit(left, column) + right
            )
    return rows[:-1]
