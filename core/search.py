"""Search in the file's own encoding, on character boundaries."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import unicodedata2

from mojiscope.core import typed
from mojiscope.core.characters import CONTROL_NAMES
from mojiscope.core.document import Block, Document
from mojiscope.core.errors import Problem
from mojiscope.core.parallel import ordered_map

_LONGEST = 256
_GLANCE = 16  # pages
Span = tuple[int, int]


class Query(NamedTuple):
    pattern: re.Pattern[str] | None = None
    data: bytes = b""
    # Exact text, or its lower case, for a quick look at whole blocks.
    literal: str = ""


class Result(NamedTuple):
    span: Span | None
    wrapped: bool = False


def parse_query(text: str, mode: str = "text") -> Query:
    if len(text) > _LONGEST:
        raise Problem(f"a search is at most {_LONGEST} characters long")
    if mode == "non-ASCII" or not text:
        return Query(re.compile("[^\0-\x7f]"))
    if mode == "hex" or (mode == "text" and re.match(r"(?i)\\x[0-9a-f]{2}", text)):
        return Query(data=typed.parse_hex(text))
    if typed.looks_like_code_points(text):
        return _exactly(typed.parse_code_points(text))
    if (braced := re.fullmatch(r"\\N\{(.*)\}", text)) or mode == "name":
        return _exactly(_character_named(braced[1] if braced else text))
    if text != text.lower() or text == text.upper():
        return _exactly(text)
    return Query(re.compile(re.escape(text), re.IGNORECASE))


def _exactly(text: str) -> Query:
    return Query(re.compile(re.escape(text)), literal=text)


def _character_named(typed_name: str) -> str:
    name = " ".join(typed_name.upper().split())
    try:
        return next((c for c, known in CONTROL_NAMES.items() if known == name), None) or str(
            unicodedata2.lookup(name)
        )
    except (KeyError, UnicodeError):
        raise Problem(
            f"no character is named '{typed_name}'; give the whole name, such as no-break space"
        ) from None


def _with_overlap(document: Document, pages: range) -> Block:
    """A match that starts on these pages may run on; no query is as long as a page's reach."""
    end = min(document.page_start(pages.stop) + 4 * _LONGEST, document.size)
    return document.block(range(pages.start, document.page_number(end) + 1))


def matches_on(document: Document, number: int, query: Query) -> Iterator[Span]:
    """The matches that start on one page."""
    block, end = _with_overlap(document, range(number, number + 1)), document.page_start(number + 1)
    if query.pattern:
        spans = (block.span(*match.span()) for match in query.pattern.finditer(block.text))
    else:
        start = block.start if number else 0  # bytes can be found in the BOM too
        found = re.finditer(re.escape(query.data), document.source.read(start, block.end))
        spans = ((start + match.start(), start + match.end()) for match in found)
    for span in spans:
        if span[0] >= end:
            return
        yield span


def _may_match(document: Document, pages: range, query: Query) -> bool:
    block = _with_overlap(document, pages)
    if not query.pattern:
        return query.data in block.data or pages.start == 0
    text = block.decode("replace")
    if query.literal:
        return query.literal in text
    return bool(query.pattern.search(text)) if query.pattern.flags & re.IGNORECASE else not text.isascii()


def _first_match(
    document: Document, query: Query, pages: range, beyond: int | None, step: int
) -> Span | None:
    if _may_match(document, pages, query):
        for number in pages[::step]:
            for span in list(matches_on(document, number, query))[::step]:
                if beyond is None or (span[0] - beyond) * step > 0:
                    return span
    return None


def search(
    document: Document, query: Query, offset: int, *, backwards: bool = False
) -> Iterator[float | Result]:
    """The next match after `offset`, or the last before it, wrapping around. Yields progress, then the result."""
    step, here = -1 if backwards else 1, document.page_number(offset)
    ahead, behind = (range(here, document.page_count), range(here + 1))[::step]
    laps = (ahead, offset), (behind, None)
    tasks = [(pages, beyond) for lap, beyond in laps for pages in document.block_ranges(lap)[::step]]
    with closing(
        ordered_map(lambda task: _first_match(document, query, *task, step), tasks, worthwhile=16)
    ) as found:
        for number, span in enumerate(found):
            if span:
                yield Result(span, wrapped=tasks[number][1] is None)
                return
            yield number / len(tasks)
    yield Result(None)


def search_nearby(document: Document, query: Query, offset: int, *, backwards: bool = False) -> Result | None:
    """The result of `search`, if it takes only a glance."""
    if document.page_count <= _GLANCE:
        return next(
            found
            for found in search(document, query, offset, backwards=backwards)
            if isinstance(found, Result)
        )
    here = document.page_number(offset)
    pages = (
        range(max(here - 1, 0), here + 1) if backwards else range(here, min(here + 2, document.page_count))
    )
    span = _first_match(document, query, pages, offset, -1 if backwards else 1)
    return Result(span) if span else None
