"""A character that a vCard or iCalendar writer split, when it folded a long line by counting bytes."""

from collections.abc import Iterator

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.history.rejoining import folded_edits
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting

_ADVICE = Advice(
    "One character, split where a long line was folded; it is whole only to readers that unfold before they decode.",
    Remedy(Setting.FIX, Code.FOLDED_CHARACTER),
)


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for edit in folded_edits(page):
        yield Finding(
            edit.start, edit.end - edit.start, Code.FOLDED_CHARACTER, _ADVICE, edit.text, edit.goes_on
        )


RULE = Rule(find)
