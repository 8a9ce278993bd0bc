"""Half of a UTF-16 pair among the escapes of a JSON or .properties file."""

import re
from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.history.escapes import ESCAPE
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Rule, Severity, finding_in
from mojiscope.rules.surroundings import surroundings

_ADVICE = Advice(
    "An escape for half of a UTF-16 pair, most likely where a string was cut; strict readers and databases reject it."
)
_ANY_HALF = re.compile(r"\\u[dD][89a-fA-F]")


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    if not (_ANY_HALF.search(page.text) or "\\" in page.text[-3:]):
        return
    text, start, end = surroundings(page)
    for escape in re.finditer(ESCAPE, text):
        if escape["lone"] and start <= escape.start() < end:
            yield finding_in(
                page, escape.start() - start, min(escape.end(), end) - start, Code.LONE_SURROGATE, _ADVICE
            )


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return facts.has_escapes and b"\\" in utf8 and (b"\\ud" in utf8 or b"\\uD" in utf8)


RULE = Rule(find, evades_sieve=evades_sieve)
