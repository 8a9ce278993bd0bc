"""A plan applied to one block. The commands, the preview and the write all come through here."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial, reduce
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.encoder import Encoder
from mojiscope.charsets.table import UTF8, Family
from mojiscope.codes import Cause, EditCause
from mojiscope.conversion import edits, shortcuts, spellings
from mojiscope.conversion.decisions import Decision
from mojiscope.conversion.edits import Left, Stage, apply_stages
from mojiscope.conversion.fallback import fallback_edits
from mojiscope.conversion.mending import Mending
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import NEWLINES, Declaration, OnInvalid
from mojiscope.conversion.relabel import Relabelling, WrappedRelabelling
from mojiscope.conversion.shaping import Shaper
from mojiscope.conversion.spellings import ESCAPE
from mojiscope.document.pages import Block, split
from mojiscope.document.tally import tally
from mojiscope.history.pieces import Edit, Mended, Piece
from mojiscope.rules.facts import Facts
lazy from mojiscope.conversion.decider import Decider
lazy from mojiscope.conversion.proposing import proposal_for

_PARTS = 6


class Converted(NamedTuple):
    data: bytes
    code_points: int  # well-formed ones in the source
    edits: Counter[EditCause]  # by cause
    lost: Counter[str]  # by character

    def then(self, later: Converted) -> Converted:
        return Converted(
            self.data + later.data,
            self.code_points + later.code_points,
            self.edits + later.edits,
            self.lost + later.lost,
        )


class Converter:
    def __init__(self, facts: Facts, plan: Plan, *, counts_remaining: bool = False) -> None:
        """`facts` must hold a repair if the plan needs the planner."""
        self.counts_remaining = counts_remaining
        self.facts, self.document, self.plan = facts, facts.document, plan
        plan.validate(self.document)
        source = self.document.charset
        self.target = plan.charset_for(source)
        self.encoder = Encoder(self.target, plan.unmappable, plan.substitutes, cache(self.proposal_for))
        self.shaper = Shaper(plan, source, self.encoder)
        self._mending = Mending(facts, plan)
        # Unicode has one spelling for each character, so there only kept faults need the source's bytes.
        self._keeps_spellings = self.target == source and (
            not source.is_unicode or plan.invalid == OnInvalid.KEEP
        )

    @cached_property
    def decider(self) -> Decider:
        return Decider(self.document, self.plan, self._undecided, self.shaper.stages)

    @cached_property
    def _has_decisions(self) -> bool:
        """Besides substitutes, which are the encoder's."""
        return len(self.plan.decisions) > len(self.encoder.substitutes)

    def proposal_for(self, character: str) -> str:
        return proposal_for(character, self.target, self.document)

    def idle_decisions(self) -> list[Decision]:
        return self.decider.idle() if self._has_decisions else []

    def is_decided(self, start: int, end: int) -> bool:
        """Whether the user has said what some of these bytes are."""
        return self._has_decisions and self.decider.covers(start, end)

    @cached_property
    def bom(self) -> bytes:
        had_bom = bool(self.document.reading.bom) or self._mends_own_bom
        return self.target.bom if self.plan.writes_bom(self.document.charset, had_bom) else b""

    @cached_property
    def _mends_own_bom(self) -> bool:
        """Whether the file starts with a BOM that became mojibake. Mended, that is metadata again."""
        if not self._mending.mender or self.document.start or not _opens_with_bom(self._mending.page(0)):
            return False
        return _opens_with_bom(Decider(self.document, self.plan, self._mending.page, []).mended(0))

    @cached_property
    def preamble(self) -> bytes:
        is_new = self.document.size > self.document.start and not self._keeps_spellings
        return self.bom + (decoder_for(self.target).header if is_new else b"")

    @cached_property
    def labels(self) -> Relabelling:
        repair = self.facts.repair
        if repair and self._mending.mender and (repair.wrapping or repair.opens_in):
            return WrappedRelabelling(self.document, self._mending.page(0), self.target, bool(self.bom))
        return Relabelling(self.facts, self.target, bool(self.bom), self.plan.fallback)

    def convert(self, pages: range, block: Block | None = None) -> Converted:
        """The output for these pages, the preamble included if they are the first."""
        block = block or self.document.block(pages)
        converted = (
            self._decided_in_bulk(block, pages) if self._has_decisions else self._in_bulk(block, pages)
        )
        if not converted and len(pages) > 1 and self._depends_on_pages:
            return reduce(Converted.then, (self.convert(range(number, number + 1)) for number in pages))
        if not converted and len(pages) > 1 and self._mending.mender:
            # One page that needs its edits placed is no reason to place those of all.
            return reduce(Converted.then, map(self.convert, split(pages, -(-len(pages) // _PARTS))))
        converted = self._with_substitutes_counted(converted or self._by_pieces(block, pages))
        if self._shifts_again_at_once(converted.data, pages.stop):
            converted = converted._replace(data=converted.data.removesuffix(decoder_for(self.target).reset))
        return converted._replace(data=self.preamble + converted.data) if pages.start == 0 else converted

    def _with_substitutes_counted(self, converted: Converted) -> Converted:
        """A character that the user has given a substitute for is a change, and no loss."""
        for character in converted.lost.keys() & self.encoder.substitutes:
            converted.edits[Cause.SUBSTITUTED] += converted.lost.pop(character)
        return converted

    def _shifts_again_at_once(self, data: bytes, next_page: int) -> bool:
        """Browsers take two escape sequences in a row for an error, so one at a page's end may have to go."""
        reset = decoder_for(self.target).reset
        if not (reset.startswith(ESCAPE) and data.endswith(reset)) or self._keeps_spellings:
            return False
        pages = range(next_page, min(next_page + 1, self.document.page_count))
        return self._by_pieces(self.document.block(pages), pages).data.startswith(ESCAPE)

    @property
    def _depends_on_pages(self) -> bool:
        """Shift sequences and spellings depend on where the text is cut, and the preview cuts it by the page."""
        return self.target.family is Family.ISO2022 or self._keeps_spellings

    def read_back(self) -> Iterator[str]:
        """The text of the whole output, block by block."""
        for pages in self.document.block_ranges():
            data = self.convert(pages).data.removeprefix(b"" if pages.start else self.bom)
            yield decoder_for(self.target).decode(
                data, "replace", self.state_before(self.document.page(pages.start))
            )

    def state_before(self, page: Block) -> bytes:
        """The shift state in which a page's output begins."""
        return page.state if self._keeps_spellings else b""

    def may_change(self, pages: range) -> bool:
        """False if it is proven, without placing any edit, that these pages have neither a change nor a loss."""
        block = self.document.block(pages)
        if (self._has_decisions and self.decider.touches(pages)) or not self._mending.leaves_alone(
            block, pages
        ):
            return True
        converted = self._in_bulk(block, pages)
        if not converted or converted.edits or converted.lost:
            return True
        return bool(self.shaper.stages) and self.shaper.shaped(block.text) != block.text

    def _decided_in_bulk(self, block: Block, pages: range) -> Converted | None:
        if self.decider.touches(pages):
            return None
        if not self.decider.follows_every_change:
            return self._in_bulk(block, pages)
        is_plain = not self.shaper.stages and self._mending.leaves_alone(block, pages)
        converted = self._in_bulk(block, pages) if is_plain else None
        return converted if converted and not converted.edits else None

    def _in_bulk(self, block: Block, pages: range) -> Converted | None:
        """The same result as `_by_pieces`, for a block that needs no edit placed one by one."""
        if self.plan.declaration == Declaration.UPDATE and any(self.labels.edits(block)):
            return None
        if not self._mending.leaves_alone(block, pages):
            return self._mended_whole(block, pages)
        if pages.start and (direct := shortcuts.copy(block, self.target, self.plan)):
            data, counted = direct
            kept = Counter[EditCause]({Cause.KEPT: counted.invalid})
            return Converted(data, counted.code_points, +kept, Counter())
        if self._depends_on_pages and not shortcuts.has_one_spelling_each(self.target):
            return None
        text, invalid = block.replaced()
        code_points, made = len(text) - invalid, Counter[EditCause]()
        if invalid:
            if not (mended := shortcuts.mend_faults(block, text, invalid, self.plan)):
                return None
            text, made = mended
        text, leading = self._without_false_bom(self.shaper.shaped(text), pages)
        data, lost = self.encoder.encode(text)
        return Converted(data, code_points, made, lost + leading)

    def _mended_whole(self, block: Block, pages: range) -> Converted | None:
        if self._depends_on_pages or not pages.start or not (whole := self._mending.whole_block(block)):
            return None
        data, lost = whole.utf8, Counter[str]()
        if self.target is not UTF8 or self.shaper.stages or self.encoder.substitutes:
            data, lost = self.encoder.encode(self.shaper.shaped(data.decode()))
        return Converted(data, tally(block, lines=False).code_points, whole.edits, lost)

    def _by_pieces(self, block: Block, pages: range) -> Converted:
        made, parts, kept = Counter[EditCause](), list[tuple[bool, str]](), list[Piece]()
        for number in pages:
            # One page at a time, since a block full of faults has far more pieces than it is wise to hold.
            kept, page_edits = self.mended(number)
            made.update(edit.cause for edit in page_edits if not edit.goes_on)
            for kind, run in groupby(kept, type) if self._has_decisions else [(Block, kept)]:
                parts.append((kind is Left, "".join([piece.text for piece in run])))
        text, leading = self._without_false_bom(self._shaped(parts), pages)
        if not self._keeps_spellings:
            data, lost = self.encoder.encode(text)
        elif (copied := spellings.copied(block, text, NEWLINES[self.plan.newline])) is not None:
            data, lost = copied, Counter()
        else:
            data, lost = spellings.respelled(block, kept, text, self.encoder)
        source_text, invalid = block.replaced()
        return Converted(data, len(source_text) - invalid, made, lost + leading)

    def _shaped(self, parts: list[tuple[bool, str]]) -> str:
        """Each part says whether it is left alone."""
        runs = ((is_left, "".join(text for _, text in run)) for is_left, run in groupby(parts, itemgetter(0)))
        return "".join(text if is_left else self.shaper.shaped(text) for is_left, text in runs)

    def final_text(self, edit: Edit) -> str:
        """As the encoder gets it."""
        return edit.text if edit.cause in (Cause.LOSSY, Cause.LEFT) else self.shaper.shaped(edit.text)

    def _without_false_bom(self, text: str, pages: range) -> tuple[str, Counter[str]]:
        """The text as it is to be read back, and what it lost so as not to start like a BOM."""
        leading = Counter[str]()
        while pages.start == 0 and self.passes_for_bom(text):
            leading[text[0]] += 1
            text = self.encoder.stand_in(text[0]) + text[1:]
        return text, leading

    def passes_for_bom(self, text: str) -> bool:
        """Whether an output that starts with this text would be taken to start with a BOM that it lacks."""
        return self.encoder.passes_for_bom(edits.before_kept_bytes(text), self.bom)

    @cached_property
    def _last_stages(self) -> list[Stage]:
        """For what the mending has left untouched."""
        stages: list[Stage] = [self.labels.edits] if self.plan.declaration == Declaration.UPDATE else []
        if fallback := self.plan.fallback:
            stages.append(partial(fallback_edits, fallback=fallback))
        return [*stages, partial(edits.invalid_edits, policy=self.plan.invalid)]

    def mended(self, number: int) -> Mended:
        """A page's text before it is shaped, and the edits that made it."""
        mended = self.decider.mended(number) if self._has_decisions else self._undecided(number)
        first = mended.pieces[0] if number == 0 and self._mends_own_bom else None
        if isinstance(first, Edit):
            return mended._replace(
                pieces=[first._replace(text=first.text.removeprefix("\ufeff")), *mended.pieces[1:]]
            )
        return mended

    def _undecided(self, number: int) -> Mended:
        if number >= self.document.page_count:
            return Mended([], [])
        earlier, pieces = self._mending.page(number), list[Piece]()
        if number == 0 and self.plan.declaration == Declaration.UPDATE:
            earlier = self.labels.updated(earlier)
        made = list(earlier.made)
        for piece in earlier.pieces:
            if isinstance(piece, Block):
                parts = list(apply_stages(piece, self._last_stages))
                made += (part for part in parts if isinstance(part, Edit))
                pieces += parts
            else:
                pieces.append(piece)
        return Mended(pieces, made)

    def pieces(self, page: Block) -> Iterator[Piece]:
        """Every change and loss on a page, at its place: what the preview marks and the loss list cites."""
        is_only_page = page.start == self.document.start
        mended = (
            self.mended(self.document.page_number(page.start)).pieces if page.data or is_only_page else []
        )
        return self._with_losses(chain.from_iterable(map(self._shaped_pieces, mended)))

    def _shaped_pieces(self, piece: Piece) -> Iterable[Piece]:
        if isinstance(piece, Left):
            return [piece.as_edit()]
        return apply_stages(piece, self.shaper.stages) if isinstance(piece, Block) else [piece]

    def _with_losses(self, pieces: Iterator[Piece]) -> Iterator[Piece]:
        is_at_start = True
        for piece in pieces:
            if isinstance(piece, Edit):
                yield piece
            else:
                stages: list[Stage] = [] if self._keeps_spellings else [self._lossy_edits]
                yield from apply_stages(piece, [self._leading_edit, *stages] if is_at_start else stages)
            is_at_start = is_at_start and not piece.text

    def _leading_edit(self, block: Block) -> Iterator[Edit]:
        if self.document.page_number(block.start) == 0 and self.passes_for_bom(block.text):
            yield Edit(*block.span(0, 1), block.text[0], Cause.LOSSY)

    def _lossy_edits(self, block: Block) -> Iterator[Edit]:
        pattern = self.encoder.lossy_pattern(block.text)
        for match in pattern.finditer(block.text) if pattern else ():
            yield Edit(*block.span(*match.span()), match[0], Cause.LOSSY)


def _opens_with_bom(mended: Mended) -> bool:
    first = mended.pieces[0] if mended.pieces else None
    return isinstance(first, Edit) and first.cause != Cause.PUT and first.text.startswith("\ufeff")
