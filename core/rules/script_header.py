"""What stops the kernel from running a #! line."""

import re
from collections.abc import Iterator

from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, finding_in


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    if bom := page.document.reading.bom:
        yield Finding(0, len(bom), "script-header")
    if line := re.match("[^\r\n]*\r", page.text):
        yield finding_in(page, line.end() - 1, line.end(), "script-header")


def describe(finding: Finding, facts: Facts) -> Advice:
    if finding.offset == 0:
        return Advice(
            "A BOM before #! hides it from the kernel, so the script will not start.", Remedy("bom", "remove")
        )
    sentence = "The CR becomes part of the interpreter's name, so the script fails with 'bad interpreter'."
    return Advice(sentence, Remedy("newline", "lf"))
