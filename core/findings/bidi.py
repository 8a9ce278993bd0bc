"""Bidirectional controls that make a line read otherwise than it is stored."""

import re
from collections.abc import Iterator

from mojiscope.core.characters import named
from mojiscope.core.document import Block
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy, finding_in

_OVERRIDES, _ISOLATES = "\u202d\u202e", "\u2066\u2067\u2068"
_POP_EMBEDDING, _POP_ISOLATE = "\u202c", "\u2069"
_LINE_WITH_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069][^\r\n]*")
_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_DEEPEST = 125  # Unicode's limit; controls nested deeper do nothing


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    text = page.text
    for line in _LINE_WITH_CONTROLS.finditer(text):
        rest = line[0] + (_next_page_of_line(page) if line.end() == len(text) else "")
        for place in sorted(_at_fault(rest)):
            if place < len(line[0]):
                yield finding_in(page, line.start() + place, line.start() + place + 1, "bidi-control", "")


def _next_page_of_line(page: Block) -> str:
    document = page.document
    following = document.page(document.page_number(page.start) + 1)
    return re.split("[\r\n]", following.text, maxsplit=1)[0]


def _at_fault(line: str) -> Iterator[int]:
    """Overrides, and whatever is left open."""
    opened: list[int] = []
    for match in _CONTROL.finditer(line):
        if match[0] == _POP_EMBEDDING:
            if opened and line[opened[-1]] not in _ISOLATES:
                opened.pop()
        elif match[0] == _POP_ISOLATE:
            isolates = [depth for depth, place in enumerate(opened) if line[place] in _ISOLATES]
            del opened[isolates[-1] if isolates else len(opened) :]
        else:
            if match[0] in _OVERRIDES or len(opened) == _DEEPEST:
                yield match.start()
            if len(opened) < _DEEPEST:
                opened.append(match.start())
    yield from (place for place in opened if line[place] not in _OVERRIDES)


def describe(finding: Finding, facts: Facts) -> Advice:
    effect = (
        "forces the order of the text after it"
        if finding.detail in _OVERRIDES
        else "is left open on its line"
    )
    sentence = f"{named(finding.detail)} {effect}, so what you see may not be what a program reads."
    return Advice(sentence, Remedy("fix", "bidi-control"))
