"""What is believed of a file's damage: all that is needed to mend any one page of it."""

from typing import NamedTuple

from mojiscope.charsets.bom_rules import Reading
from mojiscope.charsets.table import UTF8, Charset
from mojiscope.document.pages import Document
from mojiscope.history.model import AS_IT_STANDS, History
lazy from mojiscope.history.utf16_regions import Region
lazy from mojiscope.history.wrappings import Wrapping


class Repair(NamedTuple):
    histories: tuple[History, ...] = (AS_IT_STANDS,)
    line_costs: tuple[float, ...] = (0.0,)  # what a line pays for taking each
    language_costs: tuple[float, ...] = ()  # and for being in each language
    wrapping: "Wrapping | None" = None
    opens_in: Charset | None = None  # the UTF-16 that a file starts in, if it goes on in 8-bit text
    # The regions of UTF-16 that are too long for the screen to find the start of.
    long_regions: "tuple[Region, ...]" = ()
    doubt: str | None = None  # why it should not be applied unless the user insists

    @property
    def has_mojibake(self) -> bool:
        return any(history.is_mojibake for history in self.histories)

    def reading_of(self, document: Document) -> Document:
        """UTF-16 with 8-bit text in it is mended as 8-bit text with UTF-16 in it."""
        return Document(document.source, Reading(UTF8, b"", chosen=False)) if self.opens_in else document
