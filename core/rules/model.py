"""What a finding is."""

from enum import IntEnum
from typing import Any, NamedTuple

from mojiscope.document.pages import Block


class Severity(IntEnum):
    ERROR = 0
    WARNING = 1
    NOTE = 2

    @property
    def label(self) -> str:
        return self.name.lower()


class Finding(NamedTuple):
    """One cause, at its bytes. It is worded only if it is shown."""

    offset: int
    length: int
    code: str
    repair: str | None = None  # the text that `--fix` puts in place of the span
    detail: Any = None  # whatever its own module needs to word it

    @property
    def end(self) -> int:
        return self.offset + self.length


class Remedy(NamedTuple):
    """One setting that mends something: an option of `convert`, or a key on the screen."""

    setting: str
    value: str

    @property
    def option(self) -> str:
        return f"-f {self.value}" if self.setting == "source" else f"--{self.setting} {self.value}"


class Advice(NamedTuple):
    sentence: str
    remedy: Remedy | None = None

    @property
    def for_commands(self) -> str:
        return f"{self.sentence.removesuffix('.')}: {self.remedy.option}" if self.remedy else self.sentence


def finding_in(page: Block, first: int, after: int, code: str, repair: str | None = None) -> Finding:
    """A finding on `page.text[first:after]`, with that text as its detail."""
    start, end = page.span(first, after)
    return Finding(start, end - start, code, repair, page.text[first:after])
