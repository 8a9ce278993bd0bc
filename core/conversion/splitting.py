"""An edit, character by character: the unit that the audit counts and that a decision can single out."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple
lazy from difflib import SequenceMatcher

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code, EditCause
from mojiscope.document.pages import Block, Document
from mojiscope.history.model import History
from mojiscope.history.pieces import LOST, Edit, Piece, as_utf8
lazy from mojiscope.history.undo import is_flawless, undo

# These decode a stretch of text, and do not change one character into another.
REGION_CAUSES = (Code.UTF16_REGION, Code.ASCII_REGION)
_LONGEST_CHARACTER = 100  # bytes, after every misreading
_UTF16 = ("utf-16-le", "utf-16-be")
# A character, as it is or as JSON escapes it.
_TOKEN = re.compile(r"(?s)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|\\u[0-9a-fA-F]{4}|.")
# Where some bytes end, and what they hold.
_Atom = tuple[int, bytes]


class _Span(NamedTuple):
    start: int
    end: int
    text: str


class Part(NamedTuple):
    start: int  # from the edit's own
    end: int
    before: str  # as the source reads
    text: str


def as_shown(block: Block) -> str:
    """Its text, with \\xE9 for each invalid byte."""
    if not block.replaced()[1]:
        return block.text
    return "".join(
        "".join(f"\\x{byte:02X}" for byte in block.data[start:end]) if is_mark(text) else text
        for start, end, text in block.units()
    )


def is_rest(piece: Piece) -> bool:
    """Whether it may be the end of an edit whose text went with the page before."""
    return isinstance(piece, Edit) and piece.goes_on and not piece.text


def joined(last: Piece, following: Piece) -> Edit | None:
    """The edit that a seam has cut into these two pieces, if there is one."""
    if isinstance(last, Edit) and last.text and is_rest(following):
        return last._replace(end=following.end)
    return None


class Splitter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: dict[tuple[bytes, bytes, str, EditCause], list[Part]] = {}

    def parts(self, edit: Edit, around: Block) -> list[Part]:
        """They tile the edit. Whatever cannot be told apart stays together."""
        source = around.part(edit.start, edit.end)
        key = source.data, source.state, edit.text, edit.cause
        if key not in self._known:
            if len(self._known) > 1 << 14:
                self._known.clear()
            self._known[key] = [
                Part(start, end, as_shown(source.part(edit.start + start, edit.start + end)), text)
                for start, end, text in _spans(edit, source)
            ]
        return self._known[key]


def split(edit: Edit, source: Block) -> list[Edit]:
    spans = _spans(edit, source)
    return [
        edit._replace(start=edit.start + start, end=edit.start + end, text=text) for start, end, text in spans
    ]


def _spans(edit: Edit, source: Block) -> list[_Span]:
    data, whole = source.data, [_Span(0, len(source.data), edit.text)]
    if edit.cause in (Cause.INVALID, Cause.PUT, Cause.LEFT, Cause.READ) or len(data) < 2:
        return whole
    if edit.history:
        is_escaped = b"\\u" in as_utf8(source)
        atoms = _escaped_atoms(source) if is_escaped else _atoms(source)
        written = _TOKEN.findall(edit.text) if is_escaped else list(edit.text)
        return _aligned(list(_characters(atoms, partial(_undone, history=edit.history))), written)
    if not edit.text:
        is_valid_text = isinstance(edit.cause, Code) and not source.replaced()[1]
        return [_Span(start, end, "") for start, end, _ in source.units()] if is_valid_text else whole
    if edit.cause in REGION_CAUSES:
        units = [(end, data[end - 2 : end]) for end in range(2, len(data) + 1, 2)]
        codec = next((one for one in _UTF16 if data.decode(one, "ignore")[:8] == edit.text[:8]), None)
        if codec and not len(data) % 2:
            return _aligned(list(_characters(units, partial(_decoded, codec=codec))), list(edit.text))
    if edit.cause == Cause.FALLBACK and len(edit.text) == len(data):
        return [_Span(place, place + 1, character) for place, character in enumerate(edit.text)]
    return whole


def _atoms(source: Block) -> list[_Atom]:
    """A history is undone on UTF-8, whatever the file is read as."""
    if source.document.charset is UTF8:
        return [(place + 1, source.data[place : place + 1]) for place in range(len(source.data))]
    return [(end, text.encode(errors="replace")) for _, end, text in source.units()]


def _escaped_atoms(source: Block) -> list[_Atom]:
    tokens = _TOKEN.finditer(source.text)
    return [
        (source.span(*token.span())[1] - source.start, _meaning(token[0]).encode(errors="replace"))
        for token in tokens
    ]


def _meaning(token: str) -> str:
    return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be", "replace") if len(token) > 1 else token


def _decoded(data: bytes, codec: str) -> str:
    return data.decode(codec, "ignore")


@lru_cache(maxsize=1 << 14)
def _undone(data: bytes, history: History) -> str:
    """Nothing, unless they give whole characters."""
    return text if is_flawless(text := undo(data, history)) else ""


def _characters(atoms: list[_Atom], read: Callable[[bytes], str]) -> Iterator[_Span]:
    """Each with the fewest bytes that give it. Bytes that give none come as LOST."""
    first = start = 0
    while first < len(atoms):
        held, after, text = b"", first + 1, LOST
        for number in range(first, min(first + _LONGEST_CHARACTER, len(atoms))):
            held += atoms[number][1]
            if found := read(held):
                after, text = number + 1, found
                break
        yield _Span(start, atoms[after - 1][0], text)
        first, start = after, atoms[after - 1][0]


def _aligned(characters: list[_Span], written: list[str]) -> list[_Span]:
    """The text that is written, shared out among the source's characters. Later fixes may have changed some."""
    found, meant = [one.text for one in characters], list(map(_meaning, written))
    if found == meant:
        return [one._replace(text=text) for one, text in zip(characters, written, strict=True)]
    spans, carried = list[_Span](), ""
    for tag, first, after, our_first, our_after in SequenceMatcher(
        None, found, meant, autojunk=False
    ).get_opcodes():
        texts = written[our_first:our_after]
        if first == after:
            carried = "".join(texts)
        elif tag == "equal":
            spans += (
                one._replace(text=text) for one, text in zip(characters[first:after], texts, strict=True)
            )
        else:
            spans.append(_Span(characters[first].start, characters[after - 1].end, "".join(texts)))
        if carried and spans:
            # Text with no bytes of its own goes with its neighbour, before or after.
            place = -1 if first == after else 0
            own = spans[place].text
            spans[place], carried = spans[place]._replace(text=own + carried if place else carried + own), ""
    return _with_remains_joined(spans)


def _with_remains_joined(spans: list[_Span]) -> list[_Span]:
    """All that is left of a lost character belongs to it."""
    joined_spans: list[_Span] = []
    for span in spans:
        last = joined_spans[-1] if joined_spans else None
        if last and {last.text, span.text} == {LOST, ""}:
            joined_spans[-1] = _Span(last.start, span.end, LOST)
        else:
            joined_spans.append(span)
    return joined_spans
