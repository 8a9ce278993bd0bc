"""Files whose parts are truly in different encodings, as their labels say. No one reading converts them rightly."""

import re
from functools import cached_property

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import UTF8, Charset
from mojiscope.document.compare import blocks_in, has_faults, is_ascii
from mojiscope.document.labels import labels_in
from mojiscope.document.labels.formats import Format
from mojiscope.document.labels.model import Label
from mojiscope.document.pages import Document


class Mixture:
    def __init__(self, document: Document, form: Format, fallback: Charset | None) -> None:
        self._document, self._form, self._fallback = document, form, fallback

    def misreading(self, label: Label) -> Charset | None:
        """The encoding that the label's part is wrongly read in.

        A reading that no label agrees with is the user's way to overrule them, and is not questioned.
        """
        if not (self._form.has_parts and label.text and label.fits):
            return None
        reading = self._reading_of(label)
        # Text that is valid Unicode is hardly ever anything else: its label is merely stale.
        if reading.is_unicode or not self._dissents(label, reading) or not self._is_reading_labelled:
            return None
        return reading

    def _reading_of(self, label: Label) -> Charset:
        if self._fallback and has_faults(self._document, label.covers):
            return self._fallback
        return self._document.charset

    def _dissents(self, label: Label, reading: Charset) -> bool:
        """Whether the part is good text by its label, and other text by the reading."""
        if label.names(reading):
            return False
        differs = False
        for block in blocks_in(self._document, label.covers):
            theirs = decoder_for(label.meaning).decode(block.data)
            if not theirs.isascii() and re.search(f"{MARKS}|[\x80-\x9f]", theirs):
                return False
            differs = differs or theirs != decoder_for(reading).decode(block.data, state=block.state)
        return differs

    @cached_property
    def _is_reading_labelled(self) -> bool:
        document = self._document
        for label in labels_in(document, self._form, document.size):
            if label.text and label.fits and not (reading := self._reading_of(label)).is_unicode:
                agrees = label.names(reading) or not (
                    is_ascii(document, label.covers)
                    or label.meaning is UTF8
                    or self._dissents(label, reading)
                )
                if agrees:
                    return True
        return False
