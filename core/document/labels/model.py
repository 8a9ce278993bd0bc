"""What a label is."""

from typing import NamedTuple

from mojiscope.charsets.aliases import Choice, find
from mojiscope.charsets.table import Charset, Family
from mojiscope.document.compare import is_ascii
from mojiscope.document.labels.formats import Format
from mojiscope.document.labels.namings import NAMINGS, readings
from mojiscope.document.pages import Document

# Other consumers look for ASCII bytes, and so cannot even find a label in UTF-16 or EBCDIC.
_READ_WIDE_TEXT = ("XML", "HTML", "CSS", "JSP", "Emacs", "vim")


class Label(NamedTuple):
    """An encoding's name at its bytes. An absent label has no text, and stands where it would be added."""

    form: Format
    start: int
    end: int
    text: str
    covers: range  # the bytes that it speaks for
    template: str = "{}"  # what replaces its bytes, around the new name
    is_resumed: bool = False  # met before, and in force again after another label's part

    @property
    def syntax(self) -> str:
        return self.form.name

    @property
    def fits(self) -> tuple[Charset, ...]:
        """The encodings that the label is right for, its meaning first. Empty for a name that we do not know."""
        if self.text:
            return readings(self.form.naming, self.text)
        return (self.form.default,) if self.form.default else ()

    @property
    def meaning(self) -> Charset:
        """What the format's consumer reads the bytes as."""
        return self.fits[0]

    @property
    def choice(self) -> Choice:
        """What the label's author most likely meant."""
        named = find(self.text)
        return named if named and named.charset in self.fits else Choice(self.meaning)

    @property
    def is_well_spelled(self) -> bool:
        return not self.text or NAMINGS[self.form.naming].accepts(self.text)

    @property
    def claim(self) -> str:
        """The start of a sentence."""
        if not self.is_well_spelled:
            return f"The {self.syntax} label says {self.text}, a name that its readers do not know"
        if self.text:
            return f"The {self.syntax} label says {self.text}"
        return f"With no label, {self.syntax} is read as {self.meaning.name}"

    @property
    def reach(self) -> range:
        """The label and what it speaks for."""
        return self.covers if self.is_resumed else range(min(self.start, self.covers.start), self.covers.stop)

    def names(self, charset: Charset) -> bool:
        return charset in self.fits

    def is_undecoded(self, document: Document) -> bool:
        """Whether it speaks for ISO-2022 that is being read as ASCII, and so passes through as base64 does."""
        is_shifted = bool(self.fits) and self.meaning.family is Family.ISO2022
        return (
            is_shifted and document.charset.family is not Family.ISO2022 and is_ascii(document, self.covers)
        )

    def is_right_for(self, charset: Charset, bom: bool) -> bool:
        """Like `names`, for a file whose BOM, or lack of one, has a say too."""
        if bom and not self.text and self.spelling_for(charset, bom):
            bom_is_enough = self.syntax == "CSS" or (self.syntax == "XML" and charset.family is Family.UTF16)
            return bom_is_enough or self.names(charset)
        return self.names(charset) and (charset.extends_ascii or bool(self.spelling_for(charset, bom)))

    def spelling_for(self, charset: Charset, bom: bool) -> str | None:
        """None if the consumer cannot be told of this encoding."""
        if not charset.extends_ascii and self.form.name not in _READ_WIDE_TEXT:
            return None
        return NAMINGS[self.form.naming].spell(charset, bom)
