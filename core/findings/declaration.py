"""A charset label that contradicts the bytes of its own file."""

from collections.abc import Iterator

from mojiscope.core.compare import first_difference
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy
from mojiscope.core.index import Index
from mojiscope.core.labels import Label, find_labels


def find_after_scan(index: Index, facts: Facts) -> Iterator[Finding]:
    for label in find_labels(facts.document):
        if _is_contradicted(label, index):
            yield Finding(
                label.start,
                label.end - label.start,
                "declaration-mismatch",
                detail=(label, index.total.invalid),
            )


def _is_contradicted(label: Label, index: Index) -> bool:
    document, invalid = index.document, index.total.invalid
    labelled = label.meaning
    if label.names(document.charset):
        return invalid > 0
    if document.reading.bom or labelled.extends_ascii != document.charset.extends_ascii:
        return True
    if invalid:
        return False  # it is the reading that does not fit, and the verdict says so
    return first_difference(document, labelled) is not None


def describe(finding: Finding, facts: Facts) -> Advice:
    label, invalid = finding.detail
    says, charset = f"The {label.syntax} label says {label.text}", facts.document.charset
    if label.names(charset) and invalid:
        return Advice(
            f"{says}, but the file is not valid {charset.name}; mend its errors, or read it in its true encoding."
        )
    sentence = f"{says}, but the bytes are {charset.name}; a program that trusts the label will misread them."
    return Advice(sentence, Remedy("declaration", "update"))
