"""What a rule is, and what it finds."""

from collections.abc import Callable, Iterable
from enum import IntEnum, StrEnum
from typing import Literal, NamedTuple, Protocol

from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.document.tally import Tally
lazy from mojiscope.rules.facts import Facts

SeverityWord = Literal["error", "warning", "note"]
_SEVERITY_WORDS: tuple[SeverityWord, ...] = ("error", "warning", "note")


class Severity(IntEnum):
    ERROR = 0
    WARNING = 1
    NOTE = 2

    @property
    def label(self) -> SeverityWord:
        return _SEVERITY_WORDS[self]


class Detail(Protocol):
    """What a rule remembers of a finding in order to word it. It crosses processes, so it must pickle."""

    def advice(self, finding: Finding, facts: Facts) -> Advice: ...


class Finding(NamedTuple):
    """One cause, at its bytes. It is worded only if it is shown."""

    offset: int
    length: int
    code: Code
    detail: Detail
    repair: str | None = None  # the text that `--fix` puts in place of the span
    goes_on: bool = False  # it is the rest of a finding that starts on an earlier page
    is_raised: bool = False  # it is a warning here, though its code is a note

    @property
    def end(self) -> int:
        return self.offset + self.length


class Setting(StrEnum):
    """What a remedy can change. All but the first are the names of options."""

    SOURCE = "source"
    FALLBACK = "fallback"
    HISTORY = "history"
    FIX = "fix"
    INVALID = "invalid"
    NEWLINE = "newline"
    BOM = "bom"
    DECLARATION = "declaration"
    NORMALIZE = "normalize"


class Remedy(NamedTuple):
    """One setting that mends something: an option of `convert`, or a key on the screen."""

    setting: Setting
    value: str

    @property
    def option(self) -> str:
        return f"-f {self.value}" if self.setting is Setting.SOURCE else f"--{self.setting} {self.value}"


class Advice(NamedTuple):
    sentence: str
    remedy: Remedy | None = None

    @property
    def for_commands(self) -> str:
        return f"{self.sentence.removesuffix('.')}: {self.remedy.option}" if self.remedy else self.sentence

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        """Words that never vary serve as a finding's detail."""
        return self


class Rule(NamedTuple):
    """The hooks of one module, which names them `RULE`. The catalogue says when each is called."""

    # The findings of a page in order, each cut to the part that lies on it.
    find: "Callable[[Block, Facts], Iterable[Finding]]" = lambda page, facts: ()
    # A finding that makes the file no text in this encoding at all.
    find_at_start: Callable[[Document], Finding | None] = lambda document: None
    # Findings that only the whole file can show.
    find_after_scan: "Callable[[Tally, Facts], Iterable[Finding]]" = lambda total, facts: ()
    # A finding that reaches the end of its page, together with its parts on later pages.
    whole: "Callable[[Finding, Facts], Finding]" = lambda finding, facts: finding
    # Whether a block, also given as UTF-8, may hold a finding of this level that the sieve cannot see.
    evades_sieve: "Callable[[Block, bytes, Facts, Severity], bool]" = lambda block, utf8, facts, level: False
    # How many of the file's findings are raised to warnings. None if all are.
    count_raised: "Callable[[Facts], int | None]" = lambda facts: None


def finding_in(
    page: Block,
    first: int,
    after: int,
    code: Code,
    detail: Detail,
    repair: str | None = None,
    *,
    goes_on: bool = False,
) -> Finding:
    """A finding on `page.text[first:after]`."""
    start, end = page.span(first, after)
    return Finding(start, end - start, code, detail, repair, goes_on)
