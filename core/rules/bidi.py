"""Bidirectional controls that make a line read otherwise than it is stored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.bidi_pairs import ISOLATES, POP_EMBEDDING, POP_ISOLATE, Flaw
from mojiscope.rules.facts import Facts
from mojiscope.rules.invisible_jobs import RIGHT_TO_LEFT, holds
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, finding_in
from mojiscope.rules.surroundings import REACH, first_line, last_line, surroundings
from mojiscope.unicode.characters import named

_RIGHT_TO_LEFT_OPENERS = "\u202b\u2067\u2068"
_MISLEADS = "so what you see may not be what a program reads"
_EFFECTS = {
    Flaw.OVERRIDE: f"forces the order of the text after it, {_MISLEADS}",
    Flaw.ENDS_OVERRIDE: "ends an override, and goes with it",
    Flaw.LEFT_OPEN: f"is left open on its line, {_MISLEADS}",
    Flaw.ENDS_NOTHING: "has nothing to close on its line; it breaks matching unseen",
    Flaw.TOO_DEEP: "is nested too deeply to have any effect",
}


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    flaws = facts.bidi_pairing.flaws(page.document.page_number(page.start), page.text)
    if not flaws:
        return
    text, start, _ = surroundings(page)
    for control, flaw in sorted(flaws, key=lambda found: found[0].place):
        place = start + control.place
        before, after = text[max(place - REACH, 0) : place], text[place + 1 : place + 1 + REACH]
        repair: str | None = ""
        # Right-to-left text that was wrapped has its opener on an earlier line.
        if flaw is Flaw.ENDS_NOTHING and holds(before + after, RIGHT_TO_LEFT):
            continue
        if flaw is Flaw.LEFT_OPEN and holds(last_line(before) + first_line(after), RIGHT_TO_LEFT):
            if control.character in _RIGHT_TO_LEFT_OPENERS and _hides_nothing(before, after):
                continue
            repair = None  # the text may need it, and only its writer knows where it should end
        detail = FlawedControl(control.character, flaw)
        yield finding_in(page, control.place, control.place + 1, Code.BIDI_CONTROL, detail, repair)


def _hides_nothing(before: str, after: str) -> bool:
    """Whether an open control only sets the direction of a whole line, or of a right-to-left rest of one."""
    rest = first_line(after)
    if not holds(rest, RIGHT_TO_LEFT):
        return False
    return not last_line(before).strip() or (len(rest) < len(after) and not re.search("[A-Za-z]", rest))


class FlawedControl(NamedTuple):
    character: str
    flaw: Flaw

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        character, flaw = self
        sentence = f"{named(character)} {_EFFECTS[flaw]}"
        if finding.repair is None:
            terminator = POP_ISOLATE if character in ISOLATES else POP_EMBEDDING
            return Advice(f"{sentence}; if the right-to-left text needs it, end it with {named(terminator)}.")
        return Advice(f"{sentence}.", Remedy(Setting.FIX, Code.BIDI_CONTROL))


RULE = Rule(find)
