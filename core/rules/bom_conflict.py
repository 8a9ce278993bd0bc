"""A BOM that contradicts the chosen encoding."""

from typing import NamedTuple

from mojiscope.charsets.table import Charset
from mojiscope.codes import Code
from mojiscope.document.pages import Document
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting
from mojiscope.unicode.characters import hex_bytes


def find_at_start(document: Document) -> Finding | None:
    marked = document.reading.conflict
    return Finding(0, len(marked.bom), Code.BOM_CONFLICT, ForeignBom(marked)) if marked else None


class ForeignBom(NamedTuple):
    marked: Charset

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        marked = self.marked
        sentence = f"The BOM {hex_bytes(marked.bom)} says {marked.name}, not {facts.document.charset.name}."
        return Advice(sentence, Remedy(Setting.SOURCE, marked.name))


RULE = Rule(find_at_start=find_at_start)
