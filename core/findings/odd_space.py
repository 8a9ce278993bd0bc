"""Characters that look like a space, or like nothing, and are neither."""

import re
from collections.abc import Iterator

from mojiscope.core.characters import named
from mojiscope.core.document import Block
from mojiscope.core.findings.catalogue import KINDS
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy, finding_in

_SOFT_HYPHEN = "\xad"
_ODD = re.compile(f"[{''.join(KINDS['odd-space'].triggers)}]")


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for match in _ODD.finditer(page.text):
        yield finding_in(page, *match.span(), "odd-space", "" if match[0] == _SOFT_HYPHEN else " ")


def describe(finding: Finding, facts: Facts) -> Advice:
    looks = "is mostly invisible" if finding.detail == _SOFT_HYPHEN else "looks like a space"
    effect = (
        "the interpreter takes it as part of a word"
        if facts.is_script
        else "programs treat it as a character"
    )
    return Advice(f"{named(finding.detail)} {looks}, but {effect}.", Remedy("fix", "odd-space"))
