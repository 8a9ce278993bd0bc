"""A page as pieces, each either untouched or edited, so that one step can work on the text of the step before."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.codes import EditCause
from mojiscope.document.pages import Block
from mojiscope.history.model import History

# In the text of an edit, a character that is gone.
LOST = "\udfff"
# Below this lead, in nats, over the next different text, a change is listed as doubtful.
DOUBTFUL = 2.5


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    cause: EditCause
    goes_on: bool = False  # from the page before, where it was counted
    history: History | None = None  # the one that it undoes
    margin: float = float("inf")  # how sure it is

    @property
    def is_doubtful(self) -> bool:
        return self.margin < DOUBTFUL

    def moved(self, distance: int) -> Edit:
        return Edit(self.start + distance, self.end + distance, *self[2:])


Piece = Edit | Block


class Mended(NamedTuple):
    pieces: list[Piece]  # they tile the page
    made: list[Edit]  # every edit that went into them, at its place in the source


def as_utf8(piece: Piece) -> bytes:
    """Invalid bytes stay invalid."""
    if isinstance(piece, Block) and piece.document.charset is UTF8:
        return piece.data
    return piece.text.encode(errors="surrogatepass")


def clipped(edits: Iterable[Edit], start: int, end: int) -> Iterator[Edit]:
    """The parts within a range. The text of an edit goes with the range that it starts in."""
    for edit in edits:
        if edit.start < start < edit.end:
            yield edit._replace(start=start, end=min(edit.end, end), text="", goes_on=True)
        elif start <= edit.start < end:
            yield edit if edit.end <= end else edit._replace(end=end)


def tiled(block: Block, edits: Iterable[Edit]) -> Iterator[Piece]:
    done = block.start
    for edit in edits:
        if edit.start > done:
            yield block.part(done, edit.start)
        yield edit
        done = edit.end
    if done < block.end:
        yield block.part(done, block.end)


def patched(mended: Mended, edits: Sequence[Edit]) -> Mended:
    """With more edits, whose offsets count the bytes of the pieces' text as UTF-8."""
    if not edits:
        return mended
    texts = list(map(as_utf8, mended.pieces))
    pieces, made, first = list[Piece](), list(mended.made), 0
    for piece, text, end in zip(mended.pieces, texts, accumulate(map(len, texts)), strict=True):
        start, after = end - len(text), first
        while after < len(edits) and edits[after].start < end:
            after += 1
        own = [edit.moved(-start) for edit in clipped(edits[first:after], start, end)]
        first = after - (after > first and edits[after - 1].end > end)
        if isinstance(piece, Block):
            own = _in_source(piece, text, own)
            pieces += tiled(piece, own)
            made += own
        else:
            pieces.append(
                piece._replace(text=applied(text, own).decode(errors="surrogatepass")) if own else piece
            )
            made += (edit._replace(start=piece.start, end=piece.end) for edit in own)
    return Mended(pieces, made)


def applied(data: bytes, edits: Iterable[Edit]) -> bytes:
    parts, done = [], 0
    for edit in edits:
        parts += [data[done : edit.start], edit.text.encode(errors="surrogatepass")]
        done = edit.end
    return b"".join([*parts, data[done:]])


def _in_source(block: Block, utf8: bytes, edits: list[Edit]) -> list[Edit]:
    if block.document.charset is UTF8:
        return [edit.moved(block.start) for edit in edits]
    placed, index, done = [], 0, 0
    for edit in edits:
        first = index + len(utf8[done : edit.start].decode(errors="surrogatepass"))
        index, done = first + len(utf8[edit.start : edit.end].decode(errors="surrogatepass")), edit.end
        start, end = block.span(first, index)
        placed.append(edit._replace(start=start, end=end))
    return placed
