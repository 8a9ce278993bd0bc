"""What a conversion leaves wrong with a label, and which name puts it right."""

from functools import cached_property
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import ASCII, UTF8, Charset
from mojiscope.document.compare import blocks_in, is_ascii
from mojiscope.document.labels import TOP, labels_in
from mojiscope.document.labels.formats import Format, formats_of
from mojiscope.document.labels.mixture import Mixture
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.namings import relatives
from mojiscope.document.pages import Document


class Trouble(NamedTuple):
    label: Label
    new_name: str = ""
    dead_end: str = ""  # why no new name would help, and what would
    is_in_source: bool = False  # the label's part is misread before anything is written


class Judge:
    def __init__(
        self, document: Document, form: Format, target: Charset, writes_bom: bool, fallback: Charset | None
    ) -> None:
        self.document, self.form = document, form
        self._target, self._writes_bom = target, writes_bom
        self._is_recoded = target != document.charset or fallback is not None
        self._mixture = Mixture(document, form, fallback)

    def trouble_with(self, label: Label) -> Trouble | None:
        document, target = self.document, self._target
        if self.form.is_editors and label.start in self._script_labels:
            return None
        if target.extends_ascii and label.is_undecoded(document):
            return None
        if self._is_recoded and (reading := self._mixture.misreading(label)):
            return Trouble(label, dead_end=_in_several_encodings(label, reading), is_in_source=True)
        is_known = bool(label.fits) and label.is_well_spelled
        if label.is_right_for(target, self._writes_bom) and is_known:
            return None
        if not self._is_recoded and (not label.fits or (not is_known and label.names(target))):
            return None
        new_name = label.spelling_for(target, self._writes_bom)
        # ASCII needs no label added, and gives no cause to touch one that is unknown or cannot be put right.
        if not (new_name and label.text and label.fits) and self._stays_ascii(label):
            return None
        if new_name := new_name or self._relatives_name(label):
            return Trouble(label, new_name)
        return Trouble(label, dead_end=self._no_name(label))

    @cached_property
    def _script_labels(self) -> set[int]:
        """Where Python or Ruby reads a label. An editor that reads the same one has no say in it."""
        scripts = [form for form in formats_of(self.document) if form.is_required]
        return {label.start for form in scripts for label in labels_in(self.document, form, TOP)}

    def _stays_ascii(self, label: Label) -> bool:
        if not self._target.extends_ascii or (label.fits and not label.meaning.extends_ascii):
            return False
        return (self._target is ASCII and not label.text) or is_ascii(self.document, label.covers)

    def _relatives_name(self, label: Label) -> str | None:
        for relative in relatives(self._target):
            name = label.spelling_for(relative, bom=False)
            if name and self._reads_the_same(label._replace(text=name)):
                return name
        return None

    def _reads_the_same(self, label: Label) -> bool:
        ours, theirs = decoder_for(self._target), decoder_for(label.meaning)
        try:
            blocks = blocks_in(self.document, label.covers)
            return all(theirs.decode(ours.encode(block.text)) == block.text for block in blocks)
        except UnicodeEncodeError:
            return False

    def _no_name(self, label: Label) -> str:
        name = self._target.name
        if label.form.impasse:
            return label.form.impasse
        if not self._writes_bom and label.spelling_for(self._target, bom=True):
            return f"{label.syntax} can be read as {name} only with a BOM; use --bom add"
        return f"No {label.syntax} label can say {name} here; write another encoding, such as utf-8"


def _in_several_encodings(label: Label, reading: Charset) -> str:
    way_out = "convert the parts one by one"
    if label.meaning is UTF8:
        way_out = f"read it with -f utf-8 --fallback {reading.name}"
    return (
        f"The {label.syntax} labels show a file in several encodings: the part at byte {label.covers.start:,} "
        f"is {label.text}, and would be garbled if read as {reading.name}; {way_out}"
    )
