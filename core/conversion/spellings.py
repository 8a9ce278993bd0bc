"""Keeping the source's own bytes when the encoding does not change.

Some encodings have two spellings of one character, and `--invalid keep` copies bytes that spell none. The text is
made as for any other target; only the choice of its bytes is made here.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, repeat

from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.encoder import Encoder, read_back
from mojiscope.charsets.table import Family
from mojiscope.codes import Cause
from mojiscope.conversion.shaping import with_newlines
from mojiscope.document.pages import Block
from mojiscope.history.pieces import Edit

ESCAPE = b"\x1b"


def copied(block: Block, text: str, newline: str) -> bytes | None:
    """The block's own bytes with other line ends, if that is all that `text` differs in."""
    decoder, seams, data = block.document.decoder, block.document.seams, block.data
    if newline:
        data = with_newlines(data, seams.cr, seams.lf, decoder.encode(newline))
    return data if decoder.decode(data, state=block.state) == text else None


def respelled(
    page: Block, pieces: Iterable[Edit | Block], text: str, encoder: Encoder
) -> tuple[bytes, Counter[str]]:
    """`text` encoded, with each character that the encoder would spell otherwise spelled as in the source."""
    decoder = page.document.decoder
    unusual = _unusual_spellings(page, pieces)
    # Shaping can make more of a character than the source had; those take its last spelling.
    supply = {character: chain(found, repeat(found[-1])) for character, found in unusual.items()}
    alternatives = "|".join(map(re.escape, sorted(unusual, key=len, reverse=True)))
    parts = re.split(f"({alternatives})", text) if unusual else [text]
    # New text starts and ends in ASCII; the pages around it may be in another shift state.
    output, lost = bytearray(decoder.reset if page.state else b""), Counter[str]()
    for number, part in enumerate(parts):
        if number % 2:
            output += next(supply[part])
        elif part:
            data, part_lost = encoder.encode(part)
            output += data
            lost.update(part_lost)
    if page.end < page.document.size:
        output += page.document.seams.state_at(page.end)
    if decoder.reset.startswith(ESCAPE):
        output = output.replace(decoder.reset + ESCAPE, ESCAPE)  # browsers reject two in a row
    return bytes(output), lost


def _unusual_spellings(page: Block, pieces: Iterable[Edit | Block]) -> dict[str, list[bytes]]:
    """For each character or kept fault that has one, the bytes of all its occurrences, in order."""
    document = page.document
    places: dict[str, list[tuple[int, int] | None]] = {}  # None for one that an edit brings
    for piece in pieces:
        if isinstance(piece, Block):
            for start, end, text in piece.units():
                places.setdefault(text, []).append((piece.start + start, piece.start + end))
        elif piece.cause == Cause.KEPT:
            places.setdefault(piece.text, []).append((piece.start, piece.end))
        else:
            for character in piece.text:
                places.setdefault(character, []).append(None)
    places.pop("", None)  # shift sequences
    unusual = {}
    for text, occurrences in places.items():
        if not (spans := [span for span in occurrences if span]):
            continue
        found = [page.data[start - page.start : end - page.start] for start, end in spans]
        can_write = not is_mark(text) and read_back(text, document.charset) == text
        if document.charset.family is Family.ISO2022:
            if can_write:
                continue
            states, reset = (document.seams.state_at(start) for start, _ in spans), document.decoder.reset
            found = [state + data + reset for state, data in zip(states, found, strict=True)]
        usual = document.decoder.encode(text) if can_write else found[0]
        if not can_write or set(found) != {usual}:
            in_order = iter(found)
            unusual[text] = [next(in_order) if span else usual for span in occurrences]
    return unusual
