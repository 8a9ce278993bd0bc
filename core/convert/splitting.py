"""An edit, character by character: the unit that the audit counts and that a decision can single out."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code, EditCause
from mojiscope.document.pages import Block, Document
from mojiscope.history.model import History
from mojiscope.history.pieces import Edit, Piece

# These decode a stretch of text, and do not change one character into another.
REGION_CAUSES = (Code.UTF16_REGION, Code.ASCII_REGION)
_LONGEST_CHARACTER = 100  # bytes, after every misreading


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

    def edits(self, edit: Edit) -> list[Edit]:
        parts = self.parts(edit, self._document.between(edit.start, edit.end))
        return [edit._replace(start=edit.start + p.start, end=edit.start + p.end, text=p.text) for p in parts]


def _spans(edit: Edit, source: Block) -> list[tuple[int, int, str]]:
    whole = [(0, len(source.data), edit.text)]
    if edit.cause in (Cause.INVALID, Cause.PUT, Cause.LEFT):
        return whole
    if not edit.text:
        is_valid_text = isinstance(edit.cause, Code) and source.data and not source.replaced()[1]
        return [(start, end, "") for start, end, _ in source.units()] if is_valid_text else whole
    if len(edit.text) == 1:
        return whole
    each_byte = [(place + 1, source.data[place : place + 1]) for place in range(len(source.data))]
    if edit.cause in REGION_CAUSES:
        readers = (partial(_decoded, codec=codec) for codec in ("utf-16-le", "utf-16-be"))
        return max((list(_matched(each_byte, edit.text, read)) for read in readers), key=len)
    if edit.history:
        # A history is undone on UTF-8, whatever the file is read as.
        is_utf8 = source.document.charset is UTF8
        atoms = (
            each_byte
            if is_utf8
            else [(end, text.encode(errors="replace")) for _, end, text in source.units()]
        )
        return list(_matched(atoms, edit.text, partial(_undone, history=edit.history)))
    if edit.cause == Cause.FALLBACK and len(edit.text) == len(source.data):
        return [(place, place + 1, character) for place, character in enumerate(edit.text)]
    return whole


def _decoded(data: bytes, codec: str) -> str:
    return data.decode(codec, "ignore")


@lru_cache(maxsize=1 << 14)
def _undone(data: bytes, history: History) -> str:
    from mojiscope.history.undo import undo

    return undo(data, history)


def _matched(
    atoms: list[tuple[int, bytes]], text: str, read: Callable[[bytes], str]
) -> Iterator[tuple[int, int, str]]:
    """Each character with the fewest bytes that give it. `atoms` are where the bytes may be cut, and what they hold."""
    start, done, held = 0, 0, b""
    for end, data in atoms[:-1]:
        held += data
        if done + 1 == len(text) or len(held) > _LONGEST_CHARACTER:
            break
        if read(held) == text[done]:
            yield start, end, text[done]
            start, done, held = end, done + 1, b""
    yield start, atoms[-1][0], text[done:]
