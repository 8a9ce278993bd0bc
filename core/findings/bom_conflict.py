"""A BOM that contradicts the chosen encoding."""

from mojiscope.core.characters import hex_bytes
from mojiscope.core.document import Document
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy


def find_at_start(document: Document) -> Finding | None:
    marked = document.reading.conflict
    return Finding(0, len(marked.bom), "bom-conflict", detail=marked) if marked else None


def describe(finding: Finding, facts: Facts) -> Advice:
    marked = finding.detail
    sentence = f"The BOM {hex_bytes(marked.bom)} says {marked.name}, not {facts.document.charset.name}."
    return Advice(sentence, Remedy("source", marked.name))
