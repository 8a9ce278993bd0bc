"""8-bit text appended to a UTF-16 file, where it reads as CJK and raises no error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.table import UTF8, Family
from mojiscope.document.pages import Block
from mojiscope.history import surprise
from mojiscope.rules.codes import Code
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Rule, Severity

# An LF with no NUL on either side, after some ASCII.
_LINE_END = re.compile(rb"\n(?<=[\t -~]{4}[\r -~]\n)(?!\0)")
_MARGIN = 12.0


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    data, charset, done = page.data, page.document.charset, 0
    for line_end in _LINE_END.finditer(data):
        if line_end.start() < done:
            continue
        start = data.rfind(b"\0", 0, line_end.start()) + 1
        start += start % 2
        done = end if (end := data.find(b"\0", line_end.end())) >= 0 else len(data)
        text = data[start : data.rfind(b"\n", start, done) + 1 if end >= 0 else None]
        if surprise.narrow(text, UTF8) + _MARGIN < surprise.wide(text, charset):
            yield Finding(page.start + start, len(text), Code.ASCII_REGION, NarrowText())


class NarrowText(NamedTuple):
    def advice(self, finding: Finding, facts: Facts) -> Advice:
        return Advice(
            f"8-bit text, most likely appended with >>, which reads as CJK in {facts.document.charset.name}; "
            f"split the file at offset {finding.offset} and convert each part."
        )


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    return facts.document.charset.family is Family.UTF16 and bool(_LINE_END.search(block.data))


RULE = Rule(find, evades_sieve=evades_sieve)
