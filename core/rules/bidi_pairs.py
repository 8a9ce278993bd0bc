"""Pairing bidirectional controls along a line, however many pages it fills."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from mojiscope.document.pages import Document
from mojiscope.rules.surroundings import first_line, last_line
from mojiscope.unicode.invisible import PAIRED_BIDI_CONTROLS

OVERRIDES, ISOLATES = "\u202d\u202e", "\u2066\u2067\u2068"
POP_EMBEDDING, POP_ISOLATE = "\u202c", "\u2069"
_CONTROL_OR_LINE_END = re.compile(f"[{PAIRED_BIDI_CONTROLS}\r\n]")
_DEEPEST = 125  # Unicode's limit; controls nested deeper do nothing


class Flaw(Enum):
    OVERRIDE = auto()
    ENDS_OVERRIDE = auto()
    LEFT_OPEN = auto()
    ENDS_NOTHING = auto()
    TOO_DEEP = auto()


class Control(NamedTuple):
    page: int
    place: int  # in the page's text
    character: str


def _follow(page: int, text: str, opened: list[Control], start: int = 0) -> Iterator[tuple[Control, Flaw]]:
    """The flaws that come to light in `text[start:]`. `opened` is kept up to date."""
    for match in _CONTROL_OR_LINE_END.finditer(text, start):
        if match[0] in "\r\n":
            while opened:
                if (left := opened.pop()).character not in OVERRIDES:
                    yield left, Flaw.LEFT_OPEN
        elif flaw := _take(control := Control(page, match.start(), match[0]), opened):
            yield control, flaw


def _take(control: Control, opened: list[Control]) -> Flaw | None:
    if control.character == POP_EMBEDDING:
        if not opened or opened[-1].character in ISOLATES:
            return Flaw.ENDS_NOTHING
        return Flaw.ENDS_OVERRIDE if opened.pop().character in OVERRIDES else None
    if control.character == POP_ISOLATE:
        isolates = [depth for depth, opener in enumerate(opened) if opener.character in ISOLATES]
        if not isolates:
            return Flaw.ENDS_NOTHING
        del opened[isolates[-1] :]
        return None
    if len(opened) == _DEEPEST:
        return Flaw.TOO_DEEP
    opened.append(control)
    return Flaw.OVERRIDE if control.character in OVERRIDES else None


class Pairing:
    """It remembers its place in a long line, so that pages asked for in order take one pass between them."""

    def __init__(self, document: Document, most_pages: int) -> None:
        """A line is followed for `most_pages` in each direction."""
        self._document, self._most_pages = document, most_pages
        self._next_page = 0
        self._open_at_next_page: list[Control] = []
        self._pages_followed = range(0)
        self._left_open: list[Control] = []

    def flaws(self, number: int, text: str) -> list[tuple[Control, Flaw]]:
        opened = self._open_before(number)
        found = list(_follow(number, text, opened))
        self._next_page, self._open_at_next_page = number + 1, opened
        if opened and opened[-1].page == number:
            found += [(control, Flaw.LEFT_OPEN) for control in self._never_closed(number, list(opened))]
        return [(control, flaw) for control, flaw in found if control.page == number]

    def _open_before(self, number: int) -> list[Control]:
        opened: list[Control] = []
        first = number
        while first > max(number - self._most_pages, 0) and first != self._next_page:
            text = self._document.page(first - 1).text
            if len(tail := last_line(text)) < len(text):
                list(_follow(first - 1, text, opened, len(text) - len(tail)))
                break
            first -= 1
        else:
            opened = list(self._open_at_next_page) if first == self._next_page else []
        for earlier in range(first, number):
            list(_follow(earlier, self._document.page(earlier).text, opened))
        return opened

    def _never_closed(self, number: int, opened: list[Control]) -> list[Control]:
        """The embeddings and isolates that are open at the end of this page's last line."""
        if number in self._pages_followed:
            return self._left_open
        last_page = self._document.page_count - 1
        for later in range(number + 1, number + 1 + self._most_pages):
            text = self._document.page(later).text if later <= last_page else "\n"
            list(_follow(later, line := first_line(text), opened))
            if len(line) < len(text):
                self._pages_followed = range(number, later)
                self._left_open = [control for control in opened if control.character not in OVERRIDES]
                return self._left_open
            if not any(control.page == number for control in opened):
                break
        return []
