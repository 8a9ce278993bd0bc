"""The converter's own output for a page, read back and lined up with the source."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.codes import Cause, EditCause
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.losses import cause_of_lacking, lacking_in
from mojiscope.document.pages import Block
from mojiscope.history.pieces import Edit


class Written(NamedTuple):
    """One unit of the output, and the source bytes that it comes from."""

    start: int
    end: int
    data: bytes
    text: str
    cause: EditCause | None = None  # why it differs from the source


def preview(converter: Converter, number: int) -> list[Written]:
    """The `data` of all pages, joined, is the file that is written."""
    document, decoder = converter.document, decoder_for(converter.target)
    page, data = document.page(number), converter.convert(range(number, number + 1)).data
    written = []
    if number == 0 and (converter.bom or document.reading.bom):
        cause = None if converter.bom and document.reading.bom else Cause.BOM
        written.append(Written(0, document.start, converter.bom, "\ufeff" if converter.bom else "", cause))
        data = data[len(converter.bom) :]
    state = converter.state_before(page)
    origins = _origins(converter, page)
    origin = next(origins, None)
    for start, end, text in decoder.units(data, decoder.decode(data, state=state), state):
        while origin and origin.text == "":
            written.append(origin)
            origin = next(origins, None)
        if origin and text:
            written.append(origin._replace(data=data[start:end], text=text))
            for _ in text:
                origin = next(origins, None)
        else:
            place = origin.start if origin else page.end
            written.append(Written(place, place, data[start:end], text))
    return written + [dropped for dropped in (origin, *origins) if dropped and dropped.text == ""]


def _origins(converter: Converter, page: Block) -> Iterator[Written]:
    """One item per code point of the output, and one with no text for whatever is dropped."""
    for piece in converter.pieces(page):
        if not isinstance(piece, Edit):
            for start, end, text in piece.units():
                yield from (Written(piece.start + start, piece.start + end, b"", one) for one in text)
            continue
        lacking, written = lacking_in(piece, converter), list[tuple[str, EditCause]]()
        for character in converter.final_text(piece):
            if character not in lacking:
                written.append((character, piece.cause))
            else:
                cause = (
                    piece.cause if piece.cause == Cause.INVALID else cause_of_lacking(character, converter)
                )
                written += ((one, cause) for one in converter.encoder.stand_in(character) or [""])
        # A long repair is spread over its span, so that the cursor can walk through it.
        length = piece.end - piece.start
        for number, (one, why) in enumerate(written or [("", piece.cause)]):
            start, end = (
                (length * n // len(written) for n in (number, number + 1))
                if 1 < len(written) <= length
                else (0, length)
            )
            yield Written(piece.start + start, piece.start + end, b"", one, why)
