"""Search in the file's own encoding, on character boundaries."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

import unicodedata2

from mojiscope.charsets.table import UTF8
from mojiscope.document import user_input
from mojiscope.document.pages import Block, Document, Span
from mojiscope.errors import Problem
from mojiscope.system.parallel import ordered_map
from mojiscope.unicode.characters import CONTROL_NAMES

_LONGEST = 256
# Ideographs and Hangul syllables are left out: their names are only numbers and sounds.
_NAMED = (range(0x3400), range(0xA000, 0xAC00), range(0xFB00, 0x20000), range(0xE0000, 0xE01F0))
_GLANCE = 16  # pages
_ODD_CASES = {"i": "İı", "k": "\u212a", "s": "ſ"}
_NON_ASCII = re.compile("[^\0-\x7f]")


class Query(NamedTuple):
    pattern: re.Pattern[str] | None = None
    data: bytes = b""
    # The text as typed, for a quick look at whole blocks.
    literal: str = ""

    @property
    def odd_cases(self) -> list[bytes]:
        """Ignoring case, three ASCII letters also match letters beyond ASCII."""
        return [odd.encode() for letter, odds in _ODD_CASES.items() if letter in self.literal for odd in odds]


class Result(NamedTuple):
    span: Span | None
    wrapped: bool = False


def parse_query(text: str, mode: str = "text") -> Query:
    if len(text) > _LONGEST:
        raise Problem(f"a search is at most {_LONGEST} characters long")
    text = text.encode(errors="replace").decode()
    if mode == "non-ASCII" or not text:
        return Query(_NON_ASCII)
    if mode == "hex" or (mode == "text" and re.match(r"(?i)\\x[0-9a-f]{2}", text)):
        return Query(data=user_input.parse_hex(text))
    if user_input.looks_like_code_points(text):
        return _exactly(user_input.parse_code_points(text))
    if (braced := re.fullmatch(r"\\N\{(.*)\}", text)) or mode == "name":
        return _named(braced[1] if braced else text)
    if text != text.lower() or text == text.upper():
        return _exactly(text)
    return Query(re.compile(re.escape(text), re.IGNORECASE), literal=text)


def _exactly(text: str) -> Query:
    return Query(re.compile(re.escape(text)), literal=text)


def _named(typed_name: str) -> Query:
    """The character with this very name, else all whose names hold these words."""
    words = typed_name.upper().split()
    with suppress(KeyError, UnicodeError):
        return _exactly(unicodedata2.lookup(" ".join(words)))
    rarest = max(words, key=len, default="\n")
    names = ((c, CONTROL_NAMES.get(c) or unicodedata2.name(c, "")) for span in _NAMED for c in map(chr, span))
    if found := "".join(
        c for c, name in names if rarest in name and set(words) <= {*name.split(), *re.split("[ -]", name)}
    ):
        return Query(re.compile(f"[{re.escape(found)}]"))
    raise Problem(
        f"no character's name has the words '{typed_name}'; try one such as no-break space, or U+00A0"
    )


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
    if query.pattern is _NON_ASCII:
        return not block.decode("replace").isascii()
    any_case = query.pattern.flags & re.IGNORECASE
    if query.literal and document.charset.is_unicode and not any_case:
        return document.decoder.encode(query.literal) in block.data
    if query.literal.isascii() and any_case and document.charset is UTF8:
        return query.literal.encode() in block.data.lower() or any(
            odd in block.data for odd in query.odd_cases
        )
    return bool(query.pattern.search(block.decode("replace")))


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
