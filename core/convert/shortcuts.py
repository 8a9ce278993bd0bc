"""Fast paths of the converter. Each gives the very bytes of the plain path, or declines."""

import re
from collections import Counter

from mojiscope.core.charsets import UTF8, Charset
from mojiscope.core.convert.edits import FALLBACK, INVALID, in_place_of_invalid, with_newlines
from mojiscope.core.convert.fallback import is_latin
from mojiscope.core.convert.plan import NEWLINES, Plan
from mojiscope.core.decoders import decoder_for
from mojiscope.core.document import Block
from mojiscope.core.tally import tally

_ESCAPED_BYTE = re.compile("([\udc80-\udcff])")


def transcode(block: Block, target: Charset, plan: Plan) -> tuple[bytes, int] | None:
    """The output and its count of code points, where no text need be made."""
    if plan.fixes or plan.normalize or not (block.document.charset is target is UTF8):
        return None
    data, newline = block.data, NEWLINES[plan.newline].encode()
    counted = tally(block, lines=bool(newline))
    if counted.invalid:
        return None
    if newline and counted.newlines[plan.newline] < counted.line_ends:
        # With no lone CR, deleting every CR is quicker than looking for pairs.
        data = with_newlines(data if counted.cr else data.replace(b"\r", b""), b"\r", b"\n", newline)
    return data, counted.code_points


def mend_faults(block: Block, replaced: str, invalid: int, plan: Plan) -> tuple[str, Counter[str]] | None:
    """The text of a block with all its faults dealt with at once, and the count of those edits."""
    if not plan.fallback and plan.invalid != "escape":
        return replaced if plan.invalid == "replace" else block.decode("ignore"), Counter({INVALID: invalid})
    if block.document.charset is not UTF8 or (plan.fallback and not is_latin(plan.fallback)):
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
    return "".join(parts), Counter({FALLBACK if plan.fallback else INVALID: invalid})
