"""A document as text for the finders: its two ends, or all of it through a sliding window."""

import re
from collections.abc import Iterator
from functools import cached_property

from mojiscope.charsets.table import Family
from mojiscope.document.labels.formats import Format, last_pages, with_plain_line_ends
from mojiscope.document.labels.model import Label
from mojiscope.document.pages import Block, Document, split
from mojiscope.document.seams import PAGE

NAME = r"(?P<name>[A-Za-z0-9][\w.:-]{1,39}+)"
# Few enough that placing a character in a multi-byte encoding stays cheap.
_WINDOW_PAGES = 16
# A match always has this many characters ahead of it to look at, and `_BEHIND` behind.
_AHEAD, _BEHIND = 16 << 10, 8


class Passage:
    """A block's text, with line ends that patterns can rely on."""

    def __init__(self, block: Block) -> None:
        self.block, self.text = block, with_plain_line_ends(block.text)
        if block.document.charset.family is Family.EBCDIC:
            self.text = self.text.replace("\x85", "\n")

    def offset(self, index: int) -> int:
        if index >= len(self.text):
            return self.block.end
        if len(self.text) == len(self.block.data):
            return self.block.start + index
        return self.block.span(index, index + 1)[0]

    def label(self, form: Format, match: re.Match[str]) -> Label:
        """The label in the group `name`, speaking for the whole file."""
        return Label(form, *self.block.span(*match.span("name")), match["name"], self._whole_file)

    def absent(self, form: Format, index: int, template: str) -> Label:
        """The place before `text[index]`, where `template` would add a label with the file's own line end."""
        line_end = re.search("\r\n?|\n", self.block.text)
        template = template.replace("\n", line_end[0] if line_end else "\n")
        offset = self.block.span(index - 1, index)[1] if index else self.block.start
        return Label(form, offset, offset, "", self._whole_file, template)

    @property
    def _whole_file(self) -> range:
        return range(self.block.document.start, self.block.document.size)


class Reader:
    """Goes forward through the text. The window is filled by fixed pages, so every scan finds the same."""

    def __init__(self, document: Document, stop: int) -> None:
        self.document = document
        pages = range(min(document.page_count, stop // PAGE + 1))
        self._coming = iter(split(pages, _WINDOW_PAGES))
        self._passages: list[tuple[int, Passage]] = []  # each with where it starts in the window
        self._window, self._at = "", 0

    def top(self, size: int = PAGE) -> Passage:
        return Passage(self.document.block(range(size // PAGE + 1)))

    @cached_property
    def bottom(self) -> Passage:
        return Passage(self.document.block(last_pages(self.document)))

    def _fill(self) -> None:
        while len(self._window) - self._at < _AHEAD and (pages := next(self._coming, None)):
            dropped = max(self._at - _BEHIND, 0)
            passage = Passage(self.document.block(pages))
            self._passages = [
                (start - dropped, kept)
                for start, kept in [*self._passages, (len(self._window), passage)]
                if start + len(kept.text) >= dropped
            ]
            self._window, self._at = self._window[dropped:] + passage.text, self._at - dropped

    @property
    def is_done(self) -> bool:
        self._fill()
        return self._at >= len(self._window)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over a match that starts here."""
        self._fill()
        if match := pattern.match(self._window, self._at):
            self._at = match.end()
        return match

    def skip(self, pattern: re.Pattern[str]) -> None:
        """Pass over any length of text. `pattern` repeats pieces that can be told whole when they are seen."""
        while (match := self.take(pattern)) and match.end() > match.start():
            pass

    def seek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over the next match, which must be short; else go to the end."""
        while not self.is_done:
            is_last = len(self._window) - self._at < _AHEAD
            sure = len(self._window) - (0 if is_last else _AHEAD - 1)
            match = pattern.search(self._window, self._at)
            if match and match.start() < sure:
                self._at = match.end()
                return match
            self._at = sure
        return None

    def offset(self, index: int | None = None) -> int:
        """The file offset of an index in the latest match's string, or of where the reader stands."""
        index = self._at if index is None else index
        for start, passage in reversed(self._passages):
            if start <= index:
                return passage.offset(index - start)
        return self.document.start

    def label(self, form: Format, match: re.Match[str]) -> Label:
        """The label in the latest match's group `name`, speaking for all that follows."""
        start, end = map(self.offset, match.span("name"))
        return Label(form, start, end, match["name"], range(end, self.document.size))


def each_until_the_next(labels: Iterator[Label]) -> Iterator[Label]:
    """The labels, each speaking only up to where the next takes over. One with no text just ends a part."""
    last = None
    for label in labels:
        if last and last.text:
            yield last._replace(covers=range(last.covers.start, label.covers.start))
        last = label
    if last and last.text:
        yield last
