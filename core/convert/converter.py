"""A plan applied to one block. The commands, the preview and the write all come through here."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial, reduce
from typing import NamedTuple

from mojiscope.core.charsets import Family
from mojiscope.core.convert import edits, shortcuts
from mojiscope.core.convert.edits import Edit, Stage, apply_stages, with_newlines
from mojiscope.core.convert.encoder import Encoder, substitute
from mojiscope.core.convert.fallback import fallback_edits
from mojiscope.core.convert.plan import NEWLINES, Plan
from mojiscope.core.convert.relabel import Relabelling
from mojiscope.core.decoders import decoder_for
from mojiscope.core.document import Block
from mojiscope.core.examine import Examiner
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice

Piece = Edit | Block


class Converted(NamedTuple):
    data: bytes
    code_points: int  # well-formed ones in the source
    edits: Counter[str]  # by cause
    lost: Counter[str]  # by character
    stale_label: Advice | None = None

    def then(self, later: "Converted") -> "Converted":
        return Converted(
            self.data + later.data,
            self.code_points + later.code_points,
            self.edits + later.edits,
            self.lost + later.lost,
            self.stale_label or later.stale_label,
        )


class Converter:
    def __init__(self, facts: Facts, plan: Plan) -> None:
        self.document, self.plan = facts.document, plan
        plan.validate(self.document)
        source = self.document.charset
        self.target = plan.charset_for(source)
        self.encoder = Encoder(self.target, plan.unmappable)
        self._examiner = Examiner(facts, plan.fixes)
        self._newline = NEWLINES[plan.newline]
        # Legacy encodings can have two spellings of one character, so only the source's bytes will do.
        self._copies_bytes = self.target == source and not source.is_unicode

    @cached_property
    def bom(self) -> bytes:
        had_bom = bool(self.document.reading.bom) or self._mends_own_bom
        return self.target.bom if self.plan.writes_bom(self.document.charset, had_bom) else b""

    @cached_property
    def _mends_own_bom(self) -> bool:
        """Whether the file starts with a BOM that became mojibake. Mended, that is metadata again."""
        first = self._examiner.parts(self.document.first_page)[:1] if "mojibake" in self.plan.fixes else []
        return any(f.offset == self.document.start and (f.repair or "").startswith("\ufeff") for f in first)

    @cached_property
    def preamble(self) -> bytes:
        is_new = self.document.size > self.document.start and not self._copies_bytes
        return self.bom + (decoder_for(self.target).header if is_new else b"")

    @cached_property
    def _labels(self) -> Relabelling:
        return Relabelling(self.document, self.target, bool(self.bom))

    def convert(self, pages: range) -> Converted:
        """The output for these pages, the preamble included if they are the first."""
        if len(pages) > 1 and self.target.family is Family.ISO2022 and not self._copies_bytes:
            # Shift sequences depend on where the text is cut, and the preview cuts it by the page.
            return reduce(Converted.then, (self.convert(range(number, number + 1)) for number in pages))
        block = self.document.block(pages)
        converted = self._in_bulk(block, pages) or self._by_pieces(block, pages)
        if pages.start == 0:
            converted = converted._replace(data=self.preamble + converted.data)
        if self.plan.declaration is None:
            converted = converted._replace(stale_label=self._labels.objection(block, converted.data))
        return converted

    def read_back(self) -> Iterator[str]:
        """The text of the whole output, block by block."""
        for pages in self.document.block_ranges():
            data = self.convert(pages).data.removeprefix(b"" if pages.start else self.bom)
            yield decoder_for(self.target).decode(
                data, "replace", self.state_before(self.document.page(pages.start))
            )

    def state_before(self, page: Block) -> bytes:
        """The shift state in which a page's output begins."""
        return page.state if self._copies_bytes else b""

    def _updates_label(self, block: Block) -> bool:
        return self.plan.declaration == "update" and any(self._labels.edits(block))

    def _in_bulk(self, block: Block, pages: range) -> Converted | None:
        """The same result as `_by_pieces`, for a block that needs no edit placed one by one."""
        if self._copies_bytes or self._updates_label(block):
            return None
        if pages.start and (direct := shortcuts.transcode(block, self.target, self.plan)):
            return Converted(*direct, Counter(), Counter())
        text, invalid = block.replaced()
        code_points, made = len(text) - invalid, Counter[str]()
        if self.plan.fixes:
            suspects = map(self.document.page, self._examiner.suspect_pages(block, pages, invalid))
            if any(map(self._examiner.parts, suspects)):
                return None
        if invalid:
            if not (mended := shortcuts.mend_faults(block, text, invalid, self.plan)):
                return None
            text, made = mended
        data, lost = self._encode(text, pages.start == 0)
        return Converted(data, code_points, made, lost)

    def _by_pieces(self, block: Block, pages: range) -> Converted:
        text, invalid = block.replaced()
        is_stateful = self.document.charset.family is Family.ISO2022
        is_plain = not (
            invalid or is_stateful or self.plan.fixes or self.plan.normalize or self._updates_label(block)
        )
        made = Counter[str]()

        def pieces() -> Iterator[Piece]:
            """One at a time, since a block full of faults has far more of them than it is wise to hold."""
            for part in [block] if is_plain else map(self.document.page, pages):
                for piece in apply_stages(part, self._stages):
                    if isinstance(piece, Edit) and not piece.goes_on:
                        made[piece.cause] += 1
                    yield piece

        if self._copies_bytes:
            data, lost = self._copy(pieces())
        else:
            data, lost = self._encode("".join([piece.text for piece in pieces()]), pages.start == 0)
        del made[edits.NEWLINE], made[edits.NORMALIZED]
        return Converted(data, len(text) - invalid, made, lost)

    @cached_property
    def _mending_stages(self) -> list[Stage]:
        stages: list[Stage] = [self._repairs] if self.plan.fixes else []
        if self.plan.declaration == "update":
            stages.append(self._labels.edits)
        if fallback := self.plan.fallback:
            stages.append(partial(fallback_edits, fallback=fallback))
        return [*stages, partial(edits.invalid_edits, policy=self.plan.invalid)]

    @cached_property
    def _normalizing_stages(self) -> list[Stage]:
        return [partial(edits.normal_form_edits, form=self.plan.normalize)] if self.plan.normalize else []

    @cached_property
    def _newline_stages(self) -> list[Stage]:
        return [partial(edits.newline_edits, newline=self._newline)] if self._newline else []

    @cached_property
    def _stages(self) -> list[Stage]:
        """Text that is encoded afresh is shaped whole. Copied bytes need each change placed."""
        if not self._copies_bytes:
            return self._mending_stages
        stateful = self.target.family is Family.ISO2022
        return self._mending_stages + self._normalizing_stages + (self._newline_stages if stateful else [])

    def pieces(self, page: Block) -> Iterator[Piece]:
        """Every change and loss on a page, at its place: what the preview marks and the loss list cites."""
        losses: list[Stage] = [] if self._copies_bytes else [self._leading_edit, self._lossy_edits]
        return apply_stages(
            page, self._mending_stages + self._normalizing_stages + losses + self._newline_stages
        )

    def _repairs(self, page: Block) -> Iterator[Edit]:
        done = 0
        for finding in self._examiner.parts(page):
            if finding.offset >= done and (text := finding.repair) is not None:
                if "stray-bom" in self.plan.fixes:
                    text = text.replace("\ufeff", "")
                elif finding.offset == self.document.start:
                    text = text.removeprefix("\ufeff")
                goes_on = finding.code == "utf16-region" and finding.offset > finding.detail.start
                yield Edit(finding.offset, finding.end, text, finding.code, goes_on)
                done = finding.end

    def _leading_edit(self, block: Block) -> Iterator[Edit]:
        if block.start == self.document.start and self.encoder.passes_for_bom(block.text, self.bom):
            yield Edit(*block.span(0, 1), block.text[0], edits.LOSSY)

    def _lossy_edits(self, block: Block) -> Iterator[Edit]:
        for match in (
            pattern.finditer(block.text) if (pattern := self.encoder.lossy_pattern(block.text)) else ()
        ):
            yield Edit(*block.span(*match.span()), match[0], edits.LOSSY)

    def shaped(self, text: str) -> str:
        """Text in the plan's normal form, with the plan's newlines."""
        if self.plan.normalize:
            from mojiscope.core.normalization import normalize

            text = normalize(self.plan.normalize, text)
        return with_newlines(text, "\r", "\n", self._newline) if self._newline else text

    def _encode(self, text: str, is_first: bool) -> tuple[bytes, Counter[str]]:
        text, leading = self.shaped(text), Counter[str]()
        while is_first and self.encoder.passes_for_bom(text, self.bom):
            leading[text[0]] += 1
            text = substitute(text[0], self.plan.unmappable) + text[1:]
        data, lost = self.encoder.encode(text)
        return data, lost + leading if leading else lost

    def _copy(self, pieces: Iterator[Piece]) -> tuple[bytes, Counter[str]]:
        decoder, seams = self.document.decoder, self.document.seams
        newline = decoder.encode(self._newline)
        output, lost = bytearray(), Counter[str]()
        for piece in pieces:
            if isinstance(piece, Block):
                shifts_kept = not newline or self.target.family is Family.ISO2022
                output += (
                    piece.data if shifts_kept else with_newlines(piece.data, seams.cr, seams.lf, newline)
                )
                continue
            data, piece_lost = self._encode(piece.text, is_first=False)
            # New text starts and ends in ASCII; the bytes around it may be in another shift state.
            reset = decoder.reset if seams.state_at(piece.start) else b""
            output += reset + data + seams.state_at(piece.end)
            lost += piece_lost
        return bytes(output), lost
