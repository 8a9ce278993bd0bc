"""Running a command over many files, on all cores and in order, so that one bad file does not stop the others."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source, open_source
from mojiscope.errors import Problem
from mojiscope.tree.glance import Glance
from mojiscope.tree.sharing import small_files
from mojiscope.tree.text_or_not import is_binary
from mojiscope.tree.walk import Found, Walk
from mojiscope.tui.cli.console import Recording, complain, progress_bar, recorded, replay, say
from mojiscope.unicode.characters import plural
lazy from mojiscope.document.packed import unpacked


class Done(NamedTuple):
    status: int = 0
    story: str | None = None  # None if it was not looked at
    codes: tuple[str, ...] = ()
    left_out: str | None = None  # what it is, in that case
    result: str | None = None  # what was done with it


_BINARY = Done(left_out="binary file")


class Totals:
    def __init__(self) -> None:
        self.status = self.ignored = self.failed = 0
        self.stories, self.codes = Counter[str](), Counter[str]()
        self.left_out, self.results = Counter[str](), Counter[str]()

    def add(self, done: Done, count: int) -> None:
        self.status = max(self.status, done.status)
        self.failed += count * (done.status == 2)
        for counter, key in (
            (self.stories, done.story),
            (self.left_out, done.left_out),
            (self.results, done.result),
        ):
            if key:
                counter[key] += count
        for code in done.codes:
            self.codes[code] += count

    def print(self, opening: str) -> None:
        left = [plural(count, kind) for kind, count in sorted(self.left_out.items())]
        ignored = f"; {self.ignored:,} ignored or excluded" if self.ignored else ""
        opening += f"; {self.failed:,} more failed" if self.failed else ""
        say(opening + (f"; {' and '.join(left)} left out" if left else "") + ignored)
        for name, counter in (("story", self.stories), ("code", self.codes)):
            ranked = sorted(counter.items(), key=lambda item: (-item[1], item[0]))
            if ranked and counter.keys() != {"clean"}:
                say((f"files by {name}: ", "label"), ", ".join(f"{key} {count:,}" for key, count in ranked))


def opened(path: str, options: Namespace, *, pipes: bool = True) -> Source:
    source = open_source(path, pipes=pipes)
    if not options.unpack:
        return source
    with progress_bar(f"{path}, unpacking", source.size) as progress:
        return unpacked(source, progress)


def complain_about(path: str, problem: Problem) -> None:
    complain(problem if path in str(problem) else f"{path}: {problem}")


def has_folders(options: Namespace) -> bool:
    return any(path != STDIN and os.path.isdir(path) for path in options.paths)


class Files:
    """Those that the options name, and those in the folders that they name."""

    def __init__(self, options: Namespace, avoid: str | None = None) -> None:
        self._options, self.totals = options, Totals()
        walk = Walk(no_ignore=options.no_ignore, exclude=options.exclude, avoid=avoid)
        self.found = list(walk.files(options.paths or [STDIN]))
        self.are_several = len(options.paths) > 1 or has_folders(options)
        self.totals.ignored = walk.ignored
        for problem in walk.problems:
            complain(problem)
            self.totals.status = 2

    def run(self, handle: Callable[[Source, Found], Done], plain: Done | None = None) -> Totals:
        """`plain` is what `handle` silently gives for plain ASCII. What is said of a large file is not held back."""
        evident = {} if self._options.unpack else {Glance.CONTAINER: _BINARY, Glance.PLAIN: plain}
        silent = {kind: (done, Recording()) for kind, done in evident.items() if done}
        counts = Counter[Done]()
        with closing(
            small_files(lambda found: recorded(self._one, found, handle), self.found, silent)
        ) as answers:
            for found, answer in zip(self.found, answers, strict=True):
                done, recording = answer[0] if answer else (self._one(found, handle), [])
                if recording:
                    replay(recording)
                counts[done] += 1
        for done, count in counts.items():
            self.totals.add(done, count)
        return self.totals

    def _one(self, found: Found, handle: Callable[[Source, Found], Done]) -> Done:
        try:
            with closing(opened(found.path, self._options)) as source:
                if not found.is_named and is_binary(Document(source)):
                    return _BINARY
                return handle(source, found)
        except Problem as problem:
            complain_about(found.path, problem)
            return Done(2)
