"""The bytes of a file that tell most about its encoding, and the best guesses from them alone."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.decoders.multi_byte import MultiByte
from mojiscope.charsets.decoders.resync import chunks_before
from mojiscope.charsets.table import CHARSETS, UTF8, Charset, Family, supersets
from mojiscope.document.labels import find_labels
from mojiscope.document.pages import Block, spread
from mojiscope.scan.index import Index

if TYPE_CHECKING:
    from mojiscope.diagnose.suggest.ranking import Ranked

_BUDGET = 32 << 10
_STRETCHES, _PAGES_PER_STRETCH = 8, 16
_LABEL_REACH = 3
FAR_BEHIND = 20  # nats
# No multi-byte encoding has a lower byte inside a character.
_MAY_BE_INSIDE = bytes(range(0x30, 0x100))


def _telling_pages(index: Index) -> Iterator[Block]:
    """Non-ASCII pages from all over the file, out of the stretches where the scan found something."""
    flagged = [stretch for stretch in index.stretches if stretch.page_bits]
    stretches = [stretch for stretch in flagged if stretch.tally.invalid] or flagged or index.stretches
    chosen = [stretches[number] for number in spread(len(stretches), _STRETCHES)]
    share = _PAGES_PER_STRETCH * _STRETCHES // len(chosen)
    for stretch in chosen:
        telling = [page for page in map(index.document.page, stretch.pages) if not page.data.isascii()]
        faulty = [page for page in telling if stretch.tally.invalid and page.replaced()[1]]
        taken = {faulty[n].start: faulty[n] for n in spread(len(faulty), share // 2)}
        taken |= {telling[n].start: telling[n] for n in spread(len(telling), share // 2)}
        yield from taken.values()


def _telling_lines(pages: Iterable[Block], budget: int, *, faulty_only: bool = False) -> bytes:
    lines: list[bytes] = []
    unbroken = None
    for page in pages:
        whole = _uncut(page)
        lines += whole.splitlines()
        if not unbroken and (whole.isascii() or 2 * len(whole) < len(page.data)):
            unbroken = page
    if unbroken:
        # It comes last, since the budget will cut it.
        lines += _unbroken_line(unbroken, budget).splitlines()[:1]
    lines = [line for line in lines if not line.isascii() and b"\0" not in line]
    if faulty_only:
        # Valid UTF-8 on the same line says nothing about the stray bytes.
        lines = [_without_utf8(line) for line in lines if re.search(MARKS, decoder_for(UTF8).decode(line))]
    size = sum(map(len, lines)) + 1
    sample = b"\n".join(lines[n] for n in spread(len(lines), max(2, len(lines) * budget // size)))
    # Only at the very end is a cut character forgiven, so nothing may follow a cut.
    return (sample + b"\n")[:budget]


def _uncut(page: Block) -> bytes:
    """A page without the characters that its seams, which suit one encoding only, may cut in another."""
    document, data = page.document, page.data
    if page.start > document.start and document.source.read(page.start - 1, page.start) in _MAY_BE_INSIDE:
        data = data.lstrip(_MAY_BE_INSIDE)
    return data.rstrip(_MAY_BE_INSIDE) if page.end < document.size else data


def _unbroken_line(page: Block, budget: int) -> bytes:
    """The page's longest run with no safe place to cut it, from where a character surely starts."""
    longest = max(re.finditer(rb"[\x80-\xff][\x30-\xff]*", page.data), key=lambda run: len(run[0]))
    document, first, start = page.document, page.start + longest.start(), page.document.start
    for chunk_start, chunk in chunks_before(document.source.read, first, document.start):
        if closed := len(chunk.rstrip(MultiByte.open_bytes)):
            start = chunk_start + closed
            break
    return document.source.read(start, start + budget)


def _without_utf8(line: bytes) -> bytes:
    """Drops each run of non-ASCII bytes that is valid UTF-8."""
    return re.sub(rb"[\x80-\xff]+", lambda run: run[0] * ("\ufffd" in run[0].decode(errors="replace")), line)


def sample_of(index: Index, budget: int = _BUDGET) -> bytes:
    document = index.document
    head = document.source.read(document.start, document.start + budget)
    # Line ends mean nothing in UTF-16, EBCDIC or ISO-2022.
    if (
        document.size <= budget
        or b"\0" in head
        or b"\x1b$" in head
        or (b"\n" not in head and b"\x40" in head)
    ):
        return head
    return _telling_lines(_telling_pages(index), budget)


@lru_cache(maxsize=1)  # the verdict and then the candidates ask about the same sample
def _rank_all(sample: bytes) -> "list[Ranked]":
    from mojiscope.diagnose.suggest.ranking import rank

    # Whatever is UCS-2 is UTF-16 as well.
    return rank(
        sample, [charset for charset in CHARSETS.values() if charset.is_utf or not charset.is_unicode]
    )


def ranked(index: Index) -> "list[Ranked]":
    """The readings that fit the sample, best first. A charset label settles a close call."""
    from mojiscope.diagnose.suggest.ranking import Ranked

    sample = sample_of(index)
    readings = _rank_all(sample)
    for label in find_labels(index.document)[:1]:
        charset = label.choice.charset
        text = decoder_for(charset).read_sample(sample)
        if charset.extends_ascii and text is not None and not re.search("[\x80-\x9f]", text):
            scores = sorted({reading.score for reading in readings}, reverse=True)
            own = next((reading for reading in readings if reading.charset == charset), None)
            # Western labels are often just a template's default.
            is_default = charset.name in ("iso-8859-1", "windows-1252")
            if not is_default or (own and own.score in scores[:_LABEL_REACH]):
                return [
                    own or Ranked(charset, scores[0] if scores else 0, None),
                    *(reading for reading in readings if reading is not own),
                ]
    return readings


def best_reading(index: Index) -> Charset | None:
    current, readings = index.document.charset, ranked(index)
    close = [reading.charset for reading in readings if reading.score >= readings[0].score - FAR_BEHIND]
    # Whoever chose an East Asian encoding most likely knows the language.
    wider = [] if current.is_single_byte else [charset for charset in supersets(current) if charset in close]
    others = [reading.charset for reading in readings[:3] if reading.charset != current]
    return next(iter(wider + others), None)


def best_fallback(index: Index) -> Charset | None:
    from mojiscope.diagnose.suggest.ranking import rank

    sample = _telling_lines(_telling_pages(index), _BUDGET, faulty_only=True)
    legacy = [c for c in CHARSETS.values() if c.family in (Family.SINGLE_BYTE, Family.MULTI_BYTE)]
    return next((reading.charset for reading in rank(sample, legacy)), None)
