"""The files of a folder as a table: scanned in the background, then sorted, filtered and ticked."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from mojiscope.conversion.plan import Plan
from mojiscope.document.declared import Chooser
from mojiscope.document.packed import unpacked
from mojiscope.document.pages import Document
from mojiscope.document.source import Source, open_source
from mojiscope.errors import Problem
from mojiscope.tree.outline import Outline, outline, sample_as_read
from mojiscope.tree.sharing import each_file
from mojiscope.tree.text_or_not import is_binary
from mojiscope.tree.walk import Found, Walk
from mojiscope.tui.model.jobs import Emit, Job
lazy from mojiscope.tui.model.session import Guard, Session

_INTERVAL = 0.25


class Request(NamedTuple):
    """What the command line has asked for."""

    paths: Sequence[str]
    walk: Walk
    choose: Chooser
    plan: Plan = Plan()
    unpacks: bool = False

    def open(self, found: Found) -> Source:
        source = open_source(found.path, pipes=False)
        return unpacked(source) if self.unpacks else source


@dataclass(eq=False, slots=True)
class Entry:
    number: int  # in the walk
    found: Found
    outline: Outline
    words: str  # what a filter looks at
    is_ticked: bool = False
    session: "Session | None" = None  # kept for the decisions made in it
    as_set: Outline | None = None  # by those

    def keep(self, session: Session | None) -> None:
        self.session, self.as_set = session, None
        if session:
            document, plan = session.document, session.state.settings.plan
            # What a repair makes of the text is for the review to show.
            is_plain = not (plan.needs_planner or plan.fallback or plan.decisions)
            self.as_set = self.outline._replace(
                encoding=document.charset.name,
                sentence="Your settings take the place of the plan; w shows what they give.",
                sample=sample_as_read(document) if is_plain else "",
            )


ORDERS: dict[str, Callable[[Entry], Any]] = {
    "file": attrgetter("number"),
    "size": attrgetter("outline.size"),
    "encoding": attrgetter("outline.encoding"),
    "story": lambda entry: (not entry.outline.needs_mending, entry.outline.story),
    "confidence": lambda entry: entry.outline.confidence == "sure",
}


class _Walked(NamedTuple):
    found: int
    ignored: int
    problems: list[Problem]


# A file's number, and its outline unless it is binary.
_Seen = tuple[int, Found, Outline | None]


def in_batches[Item](items: Iterator[Item]) -> Iterator[list[Item]]:
    """The first at once, and then a few times a second."""
    batch, due = list[Item](), 0.0
    for item in items:
        batch.append(item)
        if time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + _INTERVAL
    yield batch


class Folder:
    def __init__(self, request: Request, guarded: Guard) -> None:
        self.request, self.guarded = request, guarded
        self.entries: list[Entry] = []
        self.shown: list[Entry] = []
        self.counts = Counter[str]()
        self.problems: list[Problem] = []
        self.order, self.is_reversed = "file", False
        self._filter: list[str] = []
        self._job: Job | None = None

    def start(self) -> None:
        self._job = Job(self._scan, lambda message: self.guarded(lambda: self._receive(message)), self._ended)

    def _ended(self) -> None:
        self.guarded(lambda: None)

    @property
    def progress(self) -> float | None:
        """None once the scan is over."""
        if self._job and not self._job.is_running:
            return None
        return (len(self.entries) + self.counts["binary"]) / max(self.counts["found"], 1)

    def _scan(self, emit: Emit[_Walked | list[_Seen]]) -> None:
        walk = self.request.walk
        files = list(dict.fromkeys(walk.files(self.request.paths)))
        emit(_Walked(len(files), walk.ignored, walk.problems))
        with closing(each_file(self._look_at, files)) as outlines:
            for batch in in_batches((number, files[number], seen) for number, seen in outlines):
                emit(batch)

    def _look_at(self, found: Found) -> Outline | None:
        try:
            with closing(self.request.open(found)) as source:
                if not found.is_named and is_binary(Document(source)):
                    return None
                return outline(source, self.request.choose(source))
        except Problem as problem:
            return Outline(0, "", "failed", str(problem), "", "", False)

    def _receive(self, message: _Walked | list[_Seen] | Problem) -> None:
        if isinstance(message, Problem):
            self.problems.append(message)
        elif isinstance(message, _Walked):
            self.counts.update(found=message.found, ignored=message.ignored)
            self.problems += message.problems
        else:
            new = [
                Entry(
                    number,
                    found,
                    seen,
                    f"{found.below} {seen.encoding} {seen.story} {seen.confidence}".lower(),
                )
                for number, found, seen in message
                if seen
            ]
            self.entries += new
            self.counts["binary"] += len(message) - len(new)
            self.counts["unsure"] += sum(entry.outline.confidence == "unsure" for entry in new)
            self.counts["to mend"] += sum(entry.outline.is_mendable for entry in new)
            self._show(self.shown + self._matching(new))

    def _matching(self, entries: list[Entry]) -> list[Entry]:
        for word in self._filter:
            is_wanted, word = not word.startswith("!"), word.removeprefix("!")
            entries = [entry for entry in entries if not word or (word in entry.words) == is_wanted]
        return entries

    def _show(self, entries: list[Entry]) -> None:
        entries = sorted(entries, key=ORDERS["file"])
        if self.order != "file" or self.is_reversed:
            entries.sort(key=ORDERS[self.order], reverse=self.is_reversed)
        self.shown = entries

    def filter(self, text: str) -> None:
        """Every word must be there, but one that starts with ! must not."""
        self._filter = text.lower().split()
        self._show(self._matching(self.entries))

    def sort(self, order: str, *, is_reversed: bool = False) -> None:
        self.order, self.is_reversed = order, is_reversed
        self._show(self.shown)

    def tick(self, entries: Sequence[Entry], is_ticked: bool) -> None:
        for entry in entries:
            self.counts["ticked"] += is_ticked - entry.is_ticked
            entry.is_ticked = is_ticked

    @property
    def ticked(self) -> list[Entry]:
        return sorted((entry for entry in self.entries if entry.is_ticked), key=ORDERS["file"])

    @property
    def unwritten_count(self) -> int:
        """Of files with decisions that were made by hand."""
        return sum(bool(entry.session and entry.session.unwritten_count) for entry in self.entries)
