"""What the finders may need to know of the whole file, each part worked out when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

from mojiscope.core.document import Block, Document, spread

if TYPE_CHECKING:
    from mojiscope.core.utf16_regions import Region, Regions

_EVIDENCE_PAGES = 48
_NEAR, _NEAR_MARGIN = 64 << 10, 32 << 10


class Facts:
    def __init__(self, document: Document, *, nearsighted: bool = False) -> None:
        """`nearsighted` follows UTF-16 regions only so far from the page, for a screen that must not wait."""
        self.document, self._nearsighted = document, nearsighted
        self._regions: Regions | None = None

    @cached_property
    def is_script(self) -> bool:
        shebang = self.document.decoder.encode("#!")
        return self.document.head.startswith(shebang, self.document.start)

    @cached_property
    def misreadings(self) -> frozenset[str]:
        """The kinds of mojibake that pages from all over the file prove."""
        from mojiscope.core.mojibake import gather_evidence

        pages = map(self.document.page, spread(self.document.page_count, _EVIDENCE_PAGES))
        return gather_evidence("\n".join(page.text for page in pages))

    def utf16_regions(self, page: Block) -> "list[Region]":
        from mojiscope.core.utf16_regions import Regions

        bounds = self.document.start, self.document.size
        if self._nearsighted:
            near = page.start - page.start % _NEAR
            bounds = max(bounds[0], near - _NEAR_MARGIN), min(bounds[1], near + _NEAR + _NEAR_MARGIN)
        if not self._regions or self._regions.bounds != bounds:
            self._regions = Regions(self.document, *bounds)
        return self._regions.overlapping(page.start, page.end)
