"""What the finders may need to know of the whole file, each part worked out when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

from mojiscope.document.pages import Block, Document, spread
from mojiscope.document.seams import PAGE
from mojiscope.rules.surroundings import Repeats

if TYPE_CHECKING:
    from mojiscope.history.utf16_regions import Region, Regions
    from mojiscope.rules.bidi_pairs import Pairing

END_MARK = "\x1a"
_EVIDENCE_PAGES = 48
_NEAR, _NEAR_MARGIN = 64 << 10, 32 << 10
# The screen searches this many blocks between two keys without a pause that anyone would notice.
_NEAR_BLOCKS = 8


class Facts:
    def __init__(self, document: Document, *, nearsighted: bool = False) -> None:
        """`nearsighted` follows UTF-16 regions and long lines only so far, for a screen that must not wait."""
        self.document, self.is_nearsighted = document, nearsighted
        self._regions: Regions | None = None

    @cached_property
    def is_script(self) -> bool:
        shebang = self.document.decoder.encode("#!")
        return self.document.head.startswith(shebang, self.document.start)

    @cached_property
    def is_yaml(self) -> bool:
        return self.document.source.name.lower().endswith((".yml", ".yaml"))

    @cached_property
    def odd_indent_count(self) -> int:
        """How many odd spaces stand in the indentation of a YAML file."""
        from mojiscope.rules.odd_space import yaml_indents

        blocks = self.document.block_ranges()[: _NEAR_BLOCKS if self.is_nearsighted else None]
        return sum(len(yaml_indents(self.document.block(pages))) for pages in blocks)

    @cached_property
    def carriage_returns(self) -> Repeats:
        return Repeats(self.document, "\r")

    @cached_property
    def end_marks(self) -> Repeats:
        return Repeats(self.document, END_MARK)

    @cached_property
    def bidi_pairing(self) -> "Pairing":
        from mojiscope.rules.bidi_pairs import Pairing

        return Pairing(self.document, _NEAR // PAGE if self.is_nearsighted else self.document.page_count)

    @cached_property
    def misreadings(self) -> frozenset[str]:
        """The kinds of mojibake that pages from all over the file prove."""
        from mojiscope.history.mojibake import gather_evidence

        pages = map(self.document.page, spread(self.document.page_count, _EVIDENCE_PAGES))
        return gather_evidence("\n".join(page.text for page in pages))

    def utf16_regions(self, page: Block) -> "list[Region]":
        from mojiscope.history.utf16_regions import Regions

        bounds = self.document.start, self.document.size
        if self.is_nearsighted:
            near = page.start - page.start % _NEAR
            bounds = max(bounds[0], near - _NEAR_MARGIN), min(bounds[1], near + _NEAR + _NEAR_MARGIN)
        if not self._regions or self._regions.bounds != bounds:
            self._regions = Regions(self.document, *bounds)
        return self._regions.overlapping(page.start, page.end)
