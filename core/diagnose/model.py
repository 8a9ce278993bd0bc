"""A verdict: what happened to a file, how sure that is, and the settings that undo it."""

from enum import Enum
from typing import NamedTuple

from mojiscope.charsets.table import Charset
from mojiscope.history.pieces import Edit
from mojiscope.history.repair import Repair
from mojiscope.rules.model import Remedy, Setting


class Diagnosis(Enum):
    CLEAN = "clean"
    BLEMISHED = "blemished"
    OTHER_ENCODING = "other-encoding"
    MIXED = "mixed"
    UTF16_APPENDED = "utf16-appended"
    MOJIBAKE = "mojibake"
    CUT_OFF = "cut-off"
    DAMAGED = "damaged"
    NOT_TEXT = "not-text"


class Step(NamedTuple):
    code: str
    sentence: str
    times: int  # the lines or places that it concerns


class Alternative(NamedTuple):
    """One way to read a file whose plan is unsure."""

    sentence: str
    sample: str
    remedies: tuple[Remedy, ...]


class RankedReading(NamedTuple):
    cost: float
    charset: Charset
    language: str


class Verdict(NamedTuple):
    diagnosis: Diagnosis
    sentence: str
    plan: tuple[Remedy, ...] = ()  # all that `mend` does unasked
    further: Remedy | None = None  # what only the user may decide, such as to mark a loss
    steps: tuple[Step, ...] = ()
    doubt: str | None = None  # why it is unsure
    alternatives: tuple[Alternative, ...] = ()  # the likeliest first
    doubtful: tuple[Edit, ...] = ()  # the first few of the changes that are not sure
    doubtful_count: int = 0
    repair: Repair | None = None
    is_from_sample: bool = False  # of a large file's pages
    readings: tuple[RankedReading, ...] = ()  # of the whole file, if the planner has ranked them

    @property
    def named_encoding(self) -> str | None:
        """That in which the plan reads the file, if it names one."""
        return next((remedy.value for remedy in self.plan if remedy.setting is Setting.SOURCE), None)

    @property
    def confidence(self) -> str:
        return "unsure" if self.doubt else "sure"
