"""What stops the kernel from running a #! line."""

import re
from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity, finding_in
from mojiscope.rules.occasions import opens_script

_AT_BOM = Advice(
    "A BOM before #! hides it from the kernel, so the script will not start.", Remedy(Setting.BOM, "remove")
)
_AT_CR = Advice(
    "The CR becomes part of the interpreter's name, so the script fails with 'bad interpreter'.",
    Remedy(Setting.NEWLINE, "lf"),
)


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    if bom := page.document.reading.bom:
        yield Finding(0, len(bom), Code.SCRIPT_HEADER, _AT_BOM)
    if line := re.match("[^\r\n]*\r", page.text):
        yield finding_in(page, line.end() - 1, line.end(), Code.SCRIPT_HEADER, _AT_CR)


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return opens_script(block, facts)


RULE = Rule(find, evades_sieve=evades_sieve)
