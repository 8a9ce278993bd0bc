"""What the finders may need to know of the whole file, each part worked out when first asked for."""

from functools import cached_property
lazy from collections.abc import Iterator

from mojiscope.charsets.table import UTF16BE, UTF16LE, Charset, Family
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.document.seams import PAGE
from mojiscope.rules.surroundings import Repeats
lazy from mojiscope.history.escapes import has_escapes
lazy from mojiscope.history.mender import Mender
lazy from mojiscope.history.repair import Repair
lazy from mojiscope.history.utf16_regions import Region, Regions
lazy from mojiscope.rules.bidi_pairs import Pairing
lazy from mojiscope.rules.odd_space import yaml_indents

END_MARK = "\x1a"
# The codes that a Mender fixes, before the other rules see the text.
MENDER_STEPS = frozenset(
    {Code.UTF16_REGION, Code.ASCII_REGION, Code.CESU_8, Code.FOLDED_CHARACTER, Code.MOJIBAKE}
)
_NEAR, _NEAR_MARGIN = 64 << 10, 32 << 10
# The screen searches this many blocks between two keys without a pause that anyone would notice.
_NEAR_BLOCKS = 8


class Facts:
    def __init__(
        self, document: Document, *, nearsighted: bool = False, repair: Repair | None = None
    ) -> None:
        """`nearsighted` follows UTF-16 regions and long lines only so far, for a screen that must not wait.

        `repair` is what the planner believes of the file. Without one, no mojibake is found.
        """
        self.document, self.is_nearsighted, self.repair = document, nearsighted, repair
        self._regions: Regions | None = None

    @cached_property
    def has_escapes(self) -> bool:
        return has_escapes(self.document)

    @cached_property
    def is_script(self) -> bool:
        shebang = self.document.decoder.encode("#!")
        return self.document.head.startswith(shebang, self.document.start)

    @cached_property
    def is_yaml(self) -> bool:
        return self.document.source.content_name.lower().endswith((".yml", ".yaml"))

    @cached_property
    def odd_indent_count(self) -> int:
        """How many odd spaces stand in the indentation of a YAML file."""
        blocks = self.document.block_ranges()[: _NEAR_BLOCKS if self.is_nearsighted else None]
        return sum(len(yaml_indents(self.document.block(pages))) for pages in blocks)

    @cached_property
    def carriage_returns(self) -> Repeats:
        return Repeats(self.document, "\r")

    @cached_property
    def end_marks(self) -> Repeats:
        return Repeats(self.document, END_MARK)

    @cached_property
    def bidi_pairing(self) -> Pairing:
        return Pairing(self.document, _NEAR // PAGE if self.is_nearsighted else self.document.page_count)

    def mender_for(self, steps: frozenset[Code]) -> Mender:
        return Mender(self.document, self.repair or Repair(), steps, self.utf16_regions)

    @cached_property
    def mender(self) -> Mender:
        """For the whole repair."""
        return self.mender_for(MENDER_STEPS)

    def utf16_regions(self, page: Block) -> list[Region]:
        bounds = self.document.start, self.document.size
        if self.is_nearsighted:
            near = page.start - page.start % _NEAR
            bounds = max(bounds[0], near - _NEAR_MARGIN), min(bounds[1], near + _NEAR + _NEAR_MARGIN)
        return self._regions_within(*bounds).overlapping(page.start, page.end)

    def _regions_within(self, start: int, stop: int) -> Regions:
        if not self._regions or self._regions.bounds != (start, stop):
            self._regions = Regions(self.document, start, stop, self._opening_at(start))
        return self._regions

    def _opening_at(self, offset: int) -> Region | Charset | None:
        for region in self.repair.long_regions if self.repair else ():
            if region.start < offset < region.end:
                return region
        if self.document.charset.family is Family.UTF16:
            return UTF16LE if self.document.charset.name.endswith("le") else UTF16BE
        return self.repair.opens_in if self.repair and not offset else None

    def all_regions(self) -> Iterator[Region]:
        """Of UTF-16, followed from the top as far as they are asked for."""
        document, last = self.document, None
        for start in range(0, document.size, _NEAR):
            for region in self._regions_within(document.start, document.size).overlapping(
                start, start + _NEAR
            ):
                if region != last:
                    yield (last := region)

    def long_regions(self) -> tuple[Region, ...]:
        """Those in which a nearsighted look may begin."""
        return tuple(
            region
            for region in self.all_regions()
            if (region.start + _NEAR_MARGIN) // _NEAR != (region.end + _NEAR_MARGIN) // _NEAR
        )
