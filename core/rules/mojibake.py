"""Text that was decoded wrongly and saved again. Which histories a file has is the planner's to say."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.history.model import History
from mojiscope.history.pieces import LOST
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, Severity

_EXCERPT = 16


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for edit in facts.mender.mended(page.document.page_number(page.start)).made:
        if edit.cause is Code.MOJIBAKE and edit.history and edit.history.saved_as is UTF8:
            detail = Misread(edit.history, edit.is_doubtful)
            yield Finding(edit.start, edit.end - edit.start, Code.MOJIBAKE, detail, edit.text, edit.goes_on)


def _excerpt(text: str) -> str:
    return f'"{text[:_EXCERPT]}{"…" * (len(text) > _EXCERPT)}"'


class Misread(NamedTuple):
    history: History
    is_doubtful: bool

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        document, repair = facts.document, finding.repair or ""
        damaged = document.between(finding.offset, min(finding.end, finding.offset + 8 * _EXCERPT)).decode(
            "ignore"
        )
        meant = "a byte order mark" if repair == "\ufeff" else _excerpt(repair.replace(LOST, "\ufffd"))
        history = self.history._replace(saved_as=document.charset).in_words()
        sentence = f"{_excerpt(damaged)} {'may have been' if self.is_doubtful else 'was'} {meant}: {history}"
        if LOST in repair:
            return Advice(f"{sentence}; what was lost can only be marked.")
        return Advice(f"{sentence}.", Remedy(Setting.FIX, Code.MOJIBAKE))


def evades_sieve(block: Block, utf8: bytes, facts: Facts, level: Severity) -> bool:
    if b"\\" in utf8 and facts.has_escapes and b"\\u" in utf8:
        return True
    repair = facts.repair
    return bool(repair and repair.has_mojibake and not facts.mender.lines.is_untouched(utf8))


RULE = Rule(find, evades_sieve=evades_sieve)
