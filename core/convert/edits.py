"""The changes that a plan makes, each at its span of the source."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import AnyStr, NamedTuple

from mojiscope.core.document import Block
from mojiscope.core.findings.invalid import invalid_spans


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    cause: str  # a finding code that was fixed, or one of the names below
    goes_on: bool = False  # from the page before, where it was counted


INVALID, FALLBACK, LOSSY = "invalid", "fallback", "lossy"
NEWLINE, NORMALIZED, DECLARATION = "newline", "normalized", "declaration"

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


def in_place_of_invalid(data: bytes, policy: str) -> str:
    if policy == "escape":
        return "".join(f"\\x{byte:02X}" for byte in data)
    # Under `stop` nothing is written, and the fault is not to be counted again as unmappable.
    return "\ufffd" if policy == "replace" else ""


def invalid_edits(block: Block, policy: str) -> Iterator[Edit]:
    for start, end in invalid_spans(block):
        yield Edit(
            start,
            end,
            in_place_of_invalid(block.data[start - block.start : end - block.start], policy),
            INVALID,
        )


def normal_form_edits(block: Block, form: str) -> Iterator[Edit]:
    from mojiscope.core.normalization import changes

    return (
        Edit(*block.span(first, after), text, NORMALIZED) for first, after, text in changes(form, block.text)
    )


def newline_edits(block: Block, newline: str) -> Iterator[Edit]:
    for match in re.finditer("\r\n?|\n", block.text):
        if match[0] != newline:
            yield Edit(*block.span(*match.span()), newline, NEWLINE)


def with_newlines(content: AnyStr, cr: AnyStr, lf: AnyStr, newline: AnyStr) -> AnyStr:
    if cr in content:
        content = content.replace(cr + lf, lf).replace(cr, lf)
    return content if newline == lf else content.replace(lf, newline)
