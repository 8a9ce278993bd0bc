"""Textual's input, made safe for any text."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Input, Label

from mojiscope.errors import Problem
from mojiscope.tui.text.pictures import in_text
from mojiscope.unicode.safe_text import is_drawable

# A dialog works through its whole field on every key.
_MOST_PASTED = 50_000


class _Pictures(Highlighter):
    """One picture for each character that a terminal would act on, so that the caret's place stays right."""

    def __init__(self, field: Input) -> None:
        self._field = field

    def highlight(self, text: Text) -> None:
        text.plain = "".join(map(_picture, self._field.value))


def _picture(character: str) -> str:
    if is_drawable(character):
        return character
    return picture if len(picture := in_text(character)) == 1 else "·"


class Field(Input):
    DEFAULT_CSS = """
    Field.-textual-compact { width: 1fr; }
    Field.-textual-compact:ansi > .input--cursor { background: ansi_default; color: ansi_default; text-style: reverse; }
    Field.-textual-compact:ansi > .input--selection { background: ansi_default; color: ansi_cyan; text-style: reverse; }
    Field.-textual-compact:disabled { opacity: 1; }
    """

    def __init__(self, value: str = "", placeholder: str = "", *, selected: bool = False) -> None:
        """Typing replaces a `selected` text; an arrow key keeps it for editing."""
        super().__init__(value, placeholder, compact=True, select_on_focus=selected)
        self.highlighter, self.cursor_blink = _Pictures(self), False

    def paste(self, text: str) -> None:
        if len(text) > _MOST_PASTED:
            raise Problem(
                f"Nothing pasted: the limit is {_MOST_PASTED:,} characters. Save it to a file, and open that."
            )
        self.replace(text, *self.selection)

    def fill(self, text: str, *, selected: bool = False) -> None:
        self.value = text
        self.select_all() if selected else self.action_end()


class Labelled(HorizontalGroup):
    DEFAULT_CSS = """
    Labelled { height: 1; padding: 0 1; }
    Labelled > Label { color: ansi_cyan; text-style: bold; margin-right: 1; }
    """

    def __init__(self, label: str, field: Field) -> None:
        super().__init__()
        self.label, self._field = Label(label, markup=False), field

    def compose(self) -> ComposeResult:
        yield self.label
        yield self._field
