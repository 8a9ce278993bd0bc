"""`/`: search."""

from typing import ClassVar

from mojiscope.document.search import parse_query
from mojiscope.tui.model import jumps
from mojiscope.tui.screens.prompt import Prompt


class Search(Prompt):
    heading, label, verb = "Search", "/", "find"
    modes: ClassVar[dict[str, str]] = {
        "text": "Text (any case, unless it has capitals), U+00E9, \\xE9 or \\N{euro sign}.",
        "hex": "Bytes, such as C3 A9 or 0xE9 or %C3%A9.",
        "name": "A character's name or words from it, such as no-break space or omega.",
        "non-ASCII": "The next character that is not ASCII; just press Enter.",
    }

    def action_confirm(self) -> None:
        self.session.update(query=parse_query(self.typed, self.tab))
        self.close()
        jumps.to_match(self.session, backwards=False, from_here=True)
