"""Characters that look like a space, or like nothing, and are neither."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.catalogue import CODES, as_class
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity, finding_in
from mojiscope.rules.surroundings import REACH, surroundings
from mojiscope.unicode.characters import named

_SOFT_HYPHEN = "\xad"
_ODD = re.compile(f"[{as_class(CODES[Code.ODD_SPACE].triggers)}]")
_SPACES = as_class(CODES[Code.ODD_SPACE].triggers - {_SOFT_HYPHEN})
# YAML counts the dashes of a list as indentation.
_ODD_INDENT = re.compile(f"[\r\n][- \t{_SPACES}]{{0,{REACH - 1}}}[{_SPACES}]")


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    indents = yaml_indents(page) if facts.is_yaml else set()
    for match in _ODD.finditer(page.text):
        detail = OddSpace(match[0], match.start() in indents)
        finding = finding_in(
            page, *match.span(), Code.ODD_SPACE, detail, "" if match[0] == _SOFT_HYPHEN else " "
        )
        yield finding._replace(is_raised=facts.is_script or detail.indents_yaml)


def yaml_indents(block: Block) -> set[int]:
    """Where in the text of a page, or of several, an odd space is part of a line's indentation."""
    if block.text.isascii():
        return set()
    text, start, end = surroundings(block)
    return {
        space.start() - start
        for indent in _ODD_INDENT.finditer(text, 0, end)
        for space in _ODD.finditer(text, max(indent.start(), start), indent.end())
    }


class OddSpace(NamedTuple):
    character: str
    indents_yaml: bool

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        character, indents_yaml = self
        looks = "is mostly invisible" if character == _SOFT_HYPHEN else "looks like a space"
        if indents_yaml:
            effect = "YAML takes it as text, not as indentation"
        elif facts.is_script:
            effect = "the interpreter takes it as part of a word"
        else:
            effect = "programs treat it as a character"
        return Advice(f"{named(character)} {looks}, but {effect}.", Remedy(Setting.FIX, Code.ODD_SPACE))


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return level is Severity.NOTE or facts.is_script or bool(yaml_indents(block))


def count_raised(facts: Facts) -> int | None:
    return None if facts.is_script else facts.odd_indent_count


RULE = Rule(find, evades_sieve=evades_sieve, count_raised=count_raised)
