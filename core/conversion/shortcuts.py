"""Fast paths of the converter. Each gives the very bytes of the plain path, or declines."""

import re
from collections import Counter
from functools import cache

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import UTF8, Charset, Family
from mojiscope.codes import Cause, EditCause
from mojiscope.conversion.edits import in_place_of_invalid
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import NEWLINES, OnInvalid
from mojiscope.conversion.shaping import with_newlines
from mojiscope.document.pages import Block
from mojiscope.document.tally import Tally, tally

_ESCAPED_BYTE = re.compile("([\udc80-\udcff])")


def copy(block: Block, target: Charset, plan: Plan) -> tuple[bytes, Tally] | None:
    """For a block with nothing to mend: the output and its counts, where at most the bytes of line ends change."""
    has_plain_line_ends = target.family in (Family.UTF8, Family.SINGLE_BYTE, Family.MULTI_BYTE)
    if plan.normalize or block.document.charset != target or not has_plain_line_ends:
        return None
    data, newline = block.data, NEWLINES[plan.newline].encode()
    counted = tally(block, lines=bool(newline))
    if counted.invalid and (plan.invalid != OnInvalid.KEEP or plan.fallback):
        return None
    if newline and counted.newlines[plan.newline] < counted.line_ends:
        # With no lone CR, deleting every CR is quicker than looking for pairs.
        data = with_newlines(data if counted.cr else data.replace(b"\r", b""), b"\r", b"\n", newline)
    return data, counted


@cache
def has_one_spelling_each(charset: Charset) -> bool:
    """Whether valid text always encodes back to the bytes that it came from."""
    if not charset.is_single_byte:
        return charset.is_unicode
    characters = decoder_for(charset).decode(bytes(range(256)), "ignore")
    return len(set(characters)) == len(characters)


def mend_faults(
    block: Block, replaced: str, invalid: int, plan: Plan
) -> tuple[str, Counter[EditCause]] | None:
    """The text of a block with all its faults dealt with at once, and the count of those edits."""
    if plan.invalid == OnInvalid.KEEP:
        return None
    if not plan.fallback and plan.invalid != OnInvalid.ESCAPE:
        return replaced if plan.invalid == OnInvalid.REPLACE else block.decode("ignore"), Counter(
            {Cause.INVALID: invalid}
        )
    if block.document.charset is not UTF8 or (plan.fallback and not plan.fallback.is_single_byte):
        return None
    parts = _ESCAPED_BYTE.split(block.data.decode("utf-8", "surrogateescape"))
    meanings = {}
    for escaped in set(parts[1::2]):
        byte = escaped.encode("utf-8", "surrogateescape")
        if not plan.fallback:
            meanings[escaped] = in_place_of_invalid(byte, plan.invalid)
        elif not meanings.setdefault(escaped, decoder_for(plan.fallback).decode(byte, "ignore")):
            return None
    parts[1::2] = map(meanings.__getitem__, parts[1::2])
    return "".join(parts), Counter({Cause.FALLBACK if plan.fallback else Cause.INVALID: invalid})
