"""Invisible characters, unless they are doing the job they exist for."""

import re
from collections.abc import Iterator

from mojiscope.core.characters import named
from mojiscope.core.document import Block
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Remedy, finding_in

# Thai, Lao, Tibetan, Myanmar, Khmer, Tai and Javanese mark word breaks invisibly.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u1950-\u1aaf\ua980-\uaadf"
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_MONGOLIAN = "\u1800-\u18af"
_JOINING = (
    f"{_RIGHT_TO_LEFT}\u0900-\u0dff{_UNSPACED}{_MONGOLIAN}\u1b00-\u1c4f\u2d30-\u2d7f\U00011000-\U00011fff"
)
_EMOJI = "\u2190-\u2bff\ufe0f\U0001f000-\U0001faff"
_TAGS = "\U000e0020-\U000e007f"

# Each character, with the neighbours that give it a job.
_JOBS = {
    "\u200b\u2060": _UNSPACED,
    "\u200c": _JOINING,
    "\u200d": _JOINING + _EMOJI,
    "\u200e\u200f": _RIGHT_TO_LEFT,
    "\u180e": _MONGOLIAN,
}
_IDLE = "|".join(f"(?<=[{these}])(?<![{beside}].)(?![{beside}])" for these, beside in _JOBS.items())
_SUSPECT = re.compile(
    f"[{''.join(_JOBS)}\u2061-\u2064\U000e0001{_TAGS}]"
    f"(?:{_IDLE}|(?<=[\u2061-\u2064\U000e0001])|(?<=[{_TAGS}])(?<![\U0001f3f4{_TAGS}].)[{_TAGS}]*)",
    re.DOTALL,
)
# These serve their script anywhere in its text, not only beside a letter.
_SERVES_THE_PAGE = {"\u200b": _UNSPACED, "\u200e": _RIGHT_TO_LEFT, "\u200f": _RIGHT_TO_LEFT}


def has_job_after(before: str, character: str) -> bool:
    """Whether the character before is enough to clear this one."""
    return not _SUSPECT.match(before + character, 1)


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    text = page.text
    served = {c for c, script in _SERVES_THE_PAGE.items() if c in text and re.search(f"[{script}]", text)}
    for match in _SUSPECT.finditer(text):
        if match[0] not in served:
            yield finding_in(page, *match.span(), "zero-width", "")


def describe(finding: Finding, facts: Facts) -> Advice:
    sentence = f"{named(finding.detail[0])} does no job here; probably pasted in, it breaks matching unseen."
    return Advice(sentence, Remedy("fix", "zero-width"))
