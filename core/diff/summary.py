"""What differs between two files, in words for the screen and the command alike."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.diff.alignment import REACH, Comparison, Side
from mojiscope.diff.characters import Way
from mojiscope.document.pages import Document
from mojiscope.unicode.characters import hex_bytes, named, plural
from mojiscope.unicode.normalization import normalize

_LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
_MOST_BYTES, _MOST_NAMES = 8, 3


class Aspect(NamedTuple):
    name: str
    difference: str | None  # None where the two are the same


def aspects(left: Document, right: Document, comparison: Comparison) -> Iterator[Aspect]:
    encodings, boms = (
        (left.charset.name, right.charset.name),
        (bool(left.reading.bom), bool(right.reading.bom)),
    )
    yield Aspect("encoding", " / ".join(encodings) if encodings[0] != encodings[1] else None)
    yield Aspect("BOM", f"only in {'A' if boms[0] else 'B'}" if boms[0] != boms[1] else None)
    ends = (
        f"{_LINE_ENDS[a]} / {_LINE_ENDS[b]} ×{count:,}"
        for (a, b), count in comparison.line_ends.most_common()
    )
    yield Aspect("line ends", ", ".join(ends) or None)
    example = next((one for one in comparison.listed if one.way is Way.NORMAL_FORM), None)
    forms = example and f"{_form(example.left.text)} / {_form(example.right.text)}"
    yield Aspect("normal form", f"{forms} ×{comparison.counts[Way.NORMAL_FORM]:,}" if forms else None)
    count = comparison.counts[Way.CHARACTERS]
    yield Aspect("characters", plural(count, "place") if count else None)


def _form(text: str) -> str:
    return next((form.upper() for form in ("nfc", "nfd") if normalize(form, text) == text), "neither")


def why_it_stopped(where: str) -> str:
    return f"Aligning stops at {where}: the next {REACH:,} lines of each have nothing in common."


def described(side: Side, document: Document) -> str:
    """Its bytes, code points and names."""
    if side.start == side.end:
        return "nothing"
    data = hex_bytes(document.source.read(side.start, min(side.end, side.start + _MOST_BYTES)))
    more = f" … ({plural(side.end - side.start, 'byte')})" if side.end - side.start > _MOST_BYTES else ""
    names = [
        f"not valid {document.charset.name}" if "\ud800" <= character <= "\udfff" else named(character)
        for character in side.text[:_MOST_NAMES]
    ]
    return f"{data}{more}  {', '.join(names)}{', …' * (len(side.text) > _MOST_NAMES)}"
