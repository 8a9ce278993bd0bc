"""Stages that each change what those before them have left untouched, and the last of them: invalid bytes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from mojiscope.charsets.decoders.base import MARK_BASE, MARKS
from mojiscope.codes import Cause
from mojiscope.conversion.policies import OnInvalid
from mojiscope.document.pages import Block, Document
from mojiscope.errors import Problem
from mojiscope.history.pieces import Edit
from mojiscope.rules.invalid import invalid_spans

# A stage finds its edits in a block that the stages before it have left untouched.
Stage = Callable[[Block], Iterable[Edit]]


class Left(Block):
    """Text that the user leaves alone. Not even its line ends or its normal form change."""

    def __init__(self, document: Document, start: int, data: bytes, *, goes_on: bool) -> None:
        super().__init__(document, start, data)
        self._goes_on = goes_on

    def part(self, start: int, end: int) -> Left:
        data = super().part(start, end).data
        return Left(self.document, start, data, goes_on=self._goes_on or start > self.start)

    def as_edit(self) -> Edit:
        return Edit(self.start, self.end, self.text, Cause.LEFT, self._goes_on)


def apply_stages(block: Block, stages: Sequence[Stage]) -> Iterator[Edit | Block]:
    """Edits and untouched blocks, which together tile `block`."""
    if not stages:
        yield block
        return
    done = block.start
    for edit in stages[0](block):
        if edit.start > done:
            yield from apply_stages(block.part(done, edit.start), stages[1:])
        yield edit
        done = edit.end
    if done < block.end:
        yield from apply_stages(block.part(done, block.end), stages[1:])


def in_place_of_invalid(data: bytes, policy: OnInvalid) -> str:
    if policy == OnInvalid.ESCAPE:
        return "".join(f"\\x{byte:02X}" for byte in data)
    # Under `stop` nothing is written, and the fault is not to be counted again as unmappable.
    return "\ufffd" if policy == OnInvalid.REPLACE else ""


def invalid_edits(block: Block, policy: OnInvalid) -> Iterator[Edit]:
    return (invalid_edit(block, start, end, policy) for start, end in invalid_spans(block))


def invalid_edit(block: Block, start: int, end: int, policy: OnInvalid) -> Edit:
    if policy != OnInvalid.KEEP:
        data = block.data[start - block.start : end - block.start]
        return Edit(start, end, in_place_of_invalid(data, policy), Cause.INVALID)
    if block.document.decoder.code_unit > 1:
        raise Problem(
            f"the invalid {block.document.charset.name} at offset {start} may be part of a line end, "
            "so it cannot be kept; use --invalid replace, skip or escape"
        )
    # The mark holds its place in the text, until the source's bytes are put back.
    return Edit(start, end, chr(MARK_BASE + end - start), Cause.KEPT)


def before_kept_bytes(text: str) -> str:
    """The start of a text, as far as it is made of characters."""
    return re.split(MARKS, text[:1024], maxsplit=1)[0]
