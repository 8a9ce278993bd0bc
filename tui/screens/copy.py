"""`y`: copy the selection, or the character at the cursor."""

from mojiscope.charsets.encoder import substitute
from mojiscope.convert.edits import in_place_of_invalid
from mojiscope.convert.policies import OnInvalid
from mojiscope.errors import Problem
from mojiscope.tui.model.cells import Cell
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Picker
from mojiscope.tui.text.rows import Row
from mojiscope.unicode.characters import hex_bytes, plural

# Terminals drop longer OSC 52 sequences without a word.
MOST_BYTES = 16 << 10
_SHOWN = 200


def _escaped(cell: Cell) -> str:
    if cell.style == "error":
        return in_place_of_invalid(cell.data, OnInvalid.ESCAPE)
    return "".join(
        ascii(c)[1:-1] if (c.isascii() and c.isprintable()) or c in "\t\r\n" else substitute(c, "escape")
        for c in cell.text
    )


class Copy(Dialog):
    title = "Copy"

    def __init__(self, host: Host, cells: list[Cell]) -> None:
        super().__init__(host)
        self._picker = Picker()
        has_faults = any(cell.style == "error" for cell in cells)
        self._forms = [
            ("text", None if has_faults else "".join(cell.text for cell in cells)),
            ("hex", hex_bytes(b"".join(cell.data for cell in cells))),
            ("escapes", "".join(map(_escaped, cells))),
        ]
        self._picker.index = int(has_faults)

    def body(self, width: int, room: int) -> list[Row]:
        def row_of(number: int) -> Row:
            name, text = self._forms[number]
            return [
                (f"{name[0]} ", "key"),
                (f"{name:<9}", "title"),
                (text[:_SHOWN], "") if text is not None else ("invalid bytes are no text", "dim"),
            ]

        return self._picker.draw(len(self._forms), row_of, width, len(self._forms))

    def keys(self) -> list[tuple[str, str]]:
        return [("t", "text"), ("h", "hex"), ("e", "escapes"), ("Enter", "the lit one"), ("Esc", "cancel")]

    def click(self, row: int) -> None:
        if self._picker.click(row, len(self._forms)):
            self.handle("enter")

    def press(self, key: str) -> None:
        if key in ("t", "h", "e"):
            self._picker.index = "the".index(key)
        elif key not in ("enter", "y"):
            self._picker.press(key, len(self._forms))
            return
        name, text = self._forms[self._picker.index]
        if text is None:
            raise Problem("invalid bytes would be lost as text; copy hex or escapes")
        self.host.copy_to_clipboard(text)
        self.session.update(anchor=None)
        self.session.say(f"Copied as {name}, {plural(len(text), 'character')}: {text[:_SHOWN]}", "good")
        self.host.close()


def open_dialog(host: Host) -> Dialog:
    session = host.session
    span = session.selection or range(session.state.cursor, session.state.cursor + 1)
    if len(span) > MOST_BYTES:
        raise Problem(f"the selection is over the clipboard's limit of {MOST_BYTES:,} bytes; select less")
    if not (cells := list(session.survey.pages.between(span.start, span.stop))):
        raise Problem("there is nothing to copy")
    return Copy(host, cells)
