"""Text that was decoded wrongly and saved again."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.document.pages import Block
from mojiscope.history.mojibake import describe_chain, find_spans
from mojiscope.rules.codes import Code
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting

_EXCERPT = 16


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    text = page.text
    for span in find_spans(text, lambda: facts.misreadings):
        start, end = page.span(span.start, span.end)
        yield Finding(
            start, end - start, Code.MOJIBAKE, Misread(text[span.start : span.end], span.chain), span.repaired
        )


def _excerpt(text: str) -> str:
    return f'"{text[:_EXCERPT]}{"…" * (len(text) > _EXCERPT)}"'


class Misread(NamedTuple):
    damaged: str
    chain: tuple[str, ...]

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        damaged, chain = self
        meant = "a byte order mark" if finding.repair == "\ufeff" else _excerpt(finding.repair or "")
        return Advice(
            f"{_excerpt(damaged)} was {meant}: {describe_chain(chain)}.", Remedy(Setting.FIX, Code.MOJIBAKE)
        )


RULE = Rule(find)
