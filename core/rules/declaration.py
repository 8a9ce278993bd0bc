"""A charset label that contradicts the bytes of its own file."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.table import UTF8, Charset
from mojiscope.codes import Code
from mojiscope.document.labels import labels_in
from mojiscope.document.labels.formats import formats_of
from mojiscope.document.pages import Document
from mojiscope.document.tally import Tally
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting
lazy from mojiscope.document.compare import has_faults, reads_differently
lazy from mojiscope.document.labels.model import Label


def find_after_scan(total: Tally, facts: Facts) -> Iterator[Finding]:
    """Labels that are wrong in the same way have one cause, and only the first is reported."""
    document = facts.document
    # ASCII contradicts only a label for UTF-16 and the like, which is XML's to carry.
    is_ascii = document.charset is UTF8 and total.code_points == document.size
    if is_ascii and not document.head.lstrip().startswith(b"<?xml"):
        return
    causes: set[tuple[str, Charset]] = set()
    places: set[int] = set()
    for form in formats_of(document):
        for label in labels_in(document, form, document.size):
            if not label.fits or (label.syntax, label.meaning) in causes or label.start in places:
                continue
            if label.text and not form.has_parts:
                places.add(label.start)
            if _is_contradicted(label, document, total):
                causes.add((label.syntax, label.meaning))
                length = label.end - label.start or document.decoder.code_unit
                yield Finding(label.start, length, Code.DECLARATION_MISMATCH, WrongLabel(label))


def _is_contradicted(label: Label, document: Document, total: Tally) -> bool:
    charset, bom = document.charset, bool(document.reading.bom)
    if not label.text and (not label.form.is_required or label.is_right_for(charset, bom)):
        return False
    if label.is_undecoded(document):
        return False
    is_faulty = total.invalid > 0 and has_faults(document, label.covers)
    if label.names(charset):
        return is_faulty
    if (bom and not label.form.has_parts) or label.meaning.extends_ascii != charset.extends_ascii:
        return True
    # With faults it is the reading that does not fit, and the verdict says so.
    return not is_faulty and reads_differently(document, label.covers, label.meaning)


class WrongLabel(NamedTuple):
    label: "Label"

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        label, charset = self.label, facts.document.charset
        if label.names(charset):
            return Advice(
                f"{label.claim}, but the file is not valid {charset.name}; "
                "mend its errors, or read it in its true encoding."
            )
        sentence = (
            f"{label.claim}, but the bytes are {charset.name}; "
            "a program that trusts the label will misread them."
        )
        return Advice(sentence, Remedy(Setting.DECLARATION, "update"))


RULE = Rule(find_after_scan=find_after_scan)
