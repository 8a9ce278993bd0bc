"""Reading a little beyond a page, so that a finding never depends on where the page ends."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mojiscope.document.pages import Block, Document
from mojiscope.rules.model import Finding
lazy from mojiscope.rules.facts import Facts

# How many characters away a neighbour may be: more than a sentence with its markup.
REACH = 256
_CHUNK = 4096  # a whole number of code units in every encoding


class Surroundings(NamedTuple):
    """A page's text, `text[start:end]`, amid that of its neighbours. The file's ends show as line ends."""

    text: str
    start: int
    end: int


def surroundings(page: Block, margin: int = REACH) -> Surroundings:
    """`page` may also be several pages."""
    document, before, after = page.document, "", ""
    first, last = document.page_number(page.start), document.page_number(page.end - 1)
    while len(before) < margin and first >= 0:
        first -= 1
        before = (document.page(first).text if first >= 0 else "\n") + before
    while len(after) < margin and last < document.page_count:
        last += 1
        after += document.page(last).text if last < document.page_count else "\n"
    before = before[-margin:]
    return Surroundings(before + page.text + after[:margin], len(before), len(before) + len(page.text))


def last_line(text: str) -> str:
    return text.rpartition("\n")[2].rpartition("\r")[2]


def first_line(text: str) -> str:
    return text.partition("\n")[0].partition("\r")[0]


def joined_across_pages(
    find: Callable[[Block, Facts], Iterable[Finding]],
) -> Callable[[Finding, Facts], Finding]:
    """`Rule.whole` for a rule whose part on each later page is that page's first finding."""

    def whole(finding: Finding, facts: Facts) -> Finding:
        document, page_end = facts.document, finding.end
        while finding.end == page_end < document.size:
            page = document.page_at(page_end)
            rest, page_end = next(iter(find(page, facts)), None), page.end
            if rest and rest.goes_on:
                finding = finding._replace(length=rest.end - finding.offset, repair=rest.repair)
        return finding

    return whole


class Repeats:
    """Finds where a run of one control character ends. The last run is remembered, as it may fill many pages."""

    def __init__(self, document: Document, character: str) -> None:
        self._read, self._unit = document.source.read, document.decoder.encode(character)
        self._known = range(0)

    def precedes(self, offset: int) -> bool:
        return self._read(offset - len(self._unit), offset) == self._unit

    def end_from(self, offset: int) -> int:
        end = offset
        while end not in self._known:
            data = self._read(end, end + _CHUNK)
            if data != self._unit * (_CHUNK // len(self._unit)):
                length = 0
                while data.startswith(self._unit, length):
                    length += len(self._unit)
                self._known = range(offset, end + length)
                return end + length
            end += _CHUNK
        self._known = range(min(offset, self._known.start), self._known.stop)
        return self._known.stop
