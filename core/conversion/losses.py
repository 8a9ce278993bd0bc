"""Where each loss is, and what it is."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.encoder import read_back
from mojiscope.charsets.table import Charset
from mojiscope.codes import Cause
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.decisions import Read
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import OnUnmappable
from mojiscope.document.pages import Block
from mojiscope.document.tally import Position
from mojiscope.history.pieces import Edit
from mojiscope.unicode.characters import has_glyph, hex_bytes, named, shown

LOSS_CAUSES = (Cause.INVALID, Cause.UNMAPPABLE, Cause.CHANGED)
_MOST_SPELLED = 16


class Loss(NamedTuple):
    kind: Cause  # INVALID, UNMAPPABLE or CHANGED
    offset: int
    data: bytes
    character: str | None = None
    position: Position = Position(0, 0)  # filled in once the lines are counted
    is_remains: bool = False  # of mojibake, and not invalid in itself


def kind_of(character: str, target: Charset) -> Cause:
    return Cause.UNMAPPABLE if read_back(character, target) is None else Cause.CHANGED


def lacking_in(edit: Edit, converter: Converter) -> list[str]:
    """The characters of an edit's text that the target cannot hold."""
    if edit.cause == Cause.LOSSY:
        return [edit.text]
    if edit.cause == Cause.KEPT:
        return []
    text = converter.final_text(edit)
    if edit.start == converter.document.start and converter.passes_for_bom(text):
        return [text[0]]
    return pattern.findall(text) if (pattern := converter.encoder.lossy_pattern(text)) else []


def cause_of_lacking(character: str, converter: Converter) -> Cause:
    return (
        Cause.SUBSTITUTED
        if character in converter.encoder.substitutes
        else kind_of(character, converter.target)
    )


def losses_on(page: Block, converter: Converter) -> Iterator[Loss]:
    for piece in converter.pieces(page):
        if isinstance(piece, Edit):
            data = page.data[piece.start - page.start : piece.end - page.start]
            if piece.cause == Cause.INVALID:
                yield Loss(Cause.INVALID, piece.start, data, is_remains=piece.history is not None)
            for character in lacking_in(piece, converter):
                if (cause := cause_of_lacking(character, converter)) != Cause.SUBSTITUTED:
                    yield Loss(cause, piece.start, data, character)


def describe_loss(loss: Loss, converter: Converter) -> str:
    reads = (one for one in converter.plan.decisions if isinstance(one, Read))
    source = next(
        (one.charset for one in reads if one.start <= loss.offset < one.end), converter.document.charset
    )
    what = _what_is_lost(loss, source, converter.target)
    if loss.character and converter.plan.unmappable == OnUnmappable.TRANSLIT:
        return f"{what}, and becomes '{converter.encoder.stand_in(loss.character)}'"
    return what


def _what_is_lost(loss: Loss, source: Charset, target: Charset) -> str:
    if loss.is_remains:
        return f"{hex_bytes(loss.data[:_MOST_SPELLED])} is what is left of damaged text that lost a character"
    if loss.character is None:
        return f"{hex_bytes(loss.data)} is not valid {source.name}"
    glyph = f"{loss.character} " if has_glyph(loss.character) else ""
    back = read_back(loss.character, target)
    if back is None:
        return f"{glyph}{named(loss.character)} is not in {target.name}"
    if back == loss.character:
        return f"{glyph}{named(loss.character)} at the start would read back as part of a BOM"
    becomes = shown(back) if len(back) == 1 and back != "\ufffd" else "a shift in the encoding"
    return f"{glyph}{named(loss.character)} would read back as {becomes}"


def grouped(losses: list[Loss]) -> list[list[Loss]]:
    """Repeats of one character, or of the same invalid bytes, together."""
    groups: dict[str | bytes, list[Loss]] = {}
    for loss in losses:
        groups.setdefault(loss.character or loss.data, []).append(loss)
    return list(groups.values())


def stopping_among(losses: list[Loss], plan: Plan) -> list[Loss]:
    return [one for one in losses if plan.stops_at(one.kind == Cause.INVALID, one.kind != Cause.INVALID)]
