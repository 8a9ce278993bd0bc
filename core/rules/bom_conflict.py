"""A BOM that contradicts the chosen encoding."""

from mojiscope.document.pages import Document
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy
from mojiscope.unicode.characters import hex_bytes


def find_at_start(document: Document) -> Finding | None:
    marked = document.reading.conflict
    return Finding(0, len(marked.bom), "bom-conflict", detail=marked) if marked else None


def describe(finding: Finding, facts: Facts) -> Advice:
    marked = finding.detail
    sentence = f"The BOM {hex_bytes(marked.bom)} says {marked.name}, not {facts.document.charset.name}."
    return Advice(sentence, Remedy("source", marked.name))
