"""Invisible characters, unless they are doing the job they exist for. Idle ones in a row are one finding."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules import invisible_jobs
from mojiscope.rules.catalogue import CODES, as_class
from mojiscope.rules.facts import Facts
from mojiscope.rules.invisible_jobs import EMOJI, EMOJI_SELECTOR, JOINER, Neighbours
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, finding_in
from mojiscope.rules.surroundings import REACH, joined_across_pages, surroundings
from mojiscope.unicode.characters import named
from mojiscope.unicode.invisible import DEFAULT_IGNORABLE

# Soft hyphens, BOMs and paired bidi controls have codes of their own. Here they are only looked past.
_JUDGED = CODES[Code.ZERO_WIDTH].triggers
_JUDGED_RUN = re.compile(f"[{as_class(_JUDGED)}]+")
# Typists do press a joiner's key a few times. In a longer run, only the first of each character can be at work.
_LONGEST_SLIP = 4
# Enough to judge the character before the page: the start of its run, and that run's neighbours.
_MARGIN = 2 * REACH + 1
_MOST_SPELLED = 60
# Data is hidden in selectors by letting the 256 of them stand for the 256 bytes.
_SELECTOR_BYTES = {
    chr(code): byte for byte, code in enumerate((*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)))
}


@cache
def _doubtful_runs() -> re.Pattern[str]:
    """Every run of invisible characters but the everyday ones, which Python would be slow to judge."""
    invisible = f"[{DEFAULT_IGNORABLE}]"
    everyday = [f"(?<=[{script}][{these}])" for these, script in invisible_jobs.SCRIPTS_SERVED.items()]
    everyday.append(f"(?<=[{EMOJI}]{EMOJI_SELECTOR})(?:{JOINER}(?=[{EMOJI}]))?")
    everyday.append(f"(?<=[{EMOJI}]{JOINER})(?=[{EMOJI}])")
    is_everyday = f"(?:{'|'.join(everyday)})(?!{invisible})"
    return re.compile(f"{invisible}(?<!{invisible}.)(?!{is_everyday}){invisible}*")


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    if not _doubtful_runs().search(page.text):
        return
    text, start, end = surroundings(page, _MARGIN)
    for run in _doubtful_runs().finditer(text):
        if run.end() > start and run.start() < end:
            for first, after in _idle_spans(run):
                if after > start and first < end:
                    detail = IdleRun(text[first : min(after, first + REACH)])
                    span = max(first, start) - start, min(after, end) - start
                    yield finding_in(page, *span, Code.ZERO_WIDTH, detail, "", goes_on=first < start)


def _idle_spans(run: re.Match[str]) -> Iterator[tuple[int, int]]:
    text, (start, end) = run.string, run.span()
    before = text[max(start - REACH, 0) : start]
    # What follows a very long run is out of reach. A Latin letter stands in, as it gives nothing a job.
    after = text[end : end + REACH] if end - start <= REACH else "x"
    working = invisible_jobs.flag_tags(before, run[0])
    # The run, with a space for each character at work.
    idle = " " * len(working)
    for character in run[0][len(working) : REACH]:
        may_work = character in _JUDGED and (end - start <= _LONGEST_SLIP or character not in working)
        if may_work and invisible_jobs.has_job(character, Neighbours(before, after, working)):
            working, idle = working + character, idle + " "
        else:
            idle += character
    for span in _JUDGED_RUN.finditer(idle + run[0][REACH:]):
        yield start + span.start(), start + span.end()


def _hidden_text(idle: str) -> str:
    """What tags or a run of selectors spell, in printable ASCII."""
    spelled = invisible_jobs.from_tags("".join(re.findall("[\U000e0020-\U000e007e]", idle)))
    data = bytes(_SELECTOR_BYTES[character] for character in idle if character in _SELECTOR_BYTES)
    if not spelled and len(set(data)) > 1:
        spelled = data.decode(errors="replace")
    if len(spelled) > _MOST_SPELLED:
        spelled = spelled[:_MOST_SPELLED] + "..."
    return ascii(spelled) if spelled else ""


class IdleRun(NamedTuple):
    opening: str  # how the whole run begins

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        idle = self.opening
        if hidden := _hidden_text(idle):
            sentence = f"Invisible characters here spell {hidden}, which programs can read and people cannot."
        elif len(idle) > 1:
            sentence = (
                f"A run of invisible characters, from {named(idle[0])}, does no job here; "
                "it breaks matching unseen."
            )
        else:
            sentence = f"{named(idle)} does no job here; probably pasted in, it breaks matching unseen."
        return Advice(sentence, Remedy(Setting.FIX, Code.ZERO_WIDTH))


RULE = Rule(find, whole=joined_across_pages(find))
