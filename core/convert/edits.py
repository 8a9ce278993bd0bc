"""The changes that a plan makes, each at its span of the source."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from mojiscope.charsets.decoders.base import MARK_BASE, MARKS
from mojiscope.convert.policies import OnInvalid
from mojiscope.document.pages import Block
from mojiscope.errors import Problem
from mojiscope.rules.codes import Code
from mojiscope.rules.invalid import invalid_spans


class Cause(StrEnum):
    """Why the output differs from the source, where it is not a fix."""

    INVALID = "invalid"
    KEPT = "kept"
    FALLBACK = "fallback"
    LOSSY = "lossy"
    NEWLINE = "newline"
    NORMALIZED = "normalized"
    DECLARATION = "declaration"
    BOM = "bom"
    # The two ways of being LOSSY: the target lacks the character, or reads it back as another.
    UNMAPPABLE = "unmappable"
    CHANGED = "changed"


EditCause = Cause | Code  # a code is that of the finding that was fixed


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    cause: EditCause
    goes_on: bool = False  # from the page before, where it was counted


# A stage finds its edits in a block that the stages before it have left untouched.
Stage = Callable[[Block], Iterable[Edit]]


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
    for start, end in invalid_spans(block):
        if policy != OnInvalid.KEEP:
            data = block.data[start - block.start : end - block.start]
            yield Edit(start, end, in_place_of_invalid(data, policy), Cause.INVALID)
        elif block.document.decoder.code_unit == 1:
            # The mark holds its place in the text, until the source's bytes are put back.
            yield Edit(start, end, chr(MARK_BASE + end - start), Cause.KEPT)
        else:
            raise Problem(
                f"the invalid {block.document.charset.name} at offset {start} may be part of a line end, "
                "so it cannot be kept; use --invalid replace, skip or escape"
            )


def before_kept_bytes(text: str) -> str:
    """The start of a text, as far as it is made of characters."""
    return re.split(MARKS, text[:1024], maxsplit=1)[0]
