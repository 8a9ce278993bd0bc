"""What the headless commands print: safe text, colour on a terminal, JSON and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from mojiscope.tui.glyphs import visible

_COLOURS = {
    "error": "1;31", "wrong": "1;31", "warning": "1;33", "note": "36", "good": "32", "title": "1", "lit": "7",
    "label": "2", "marker": "35", "payload": "32",
}  # fmt: skip
_PATIENCE = 0.5

Part = str | tuple[str, str]


def say(*parts: Part, stream: TextIO | None = None) -> None:
    """One line. A part is text, or text and its role."""
    stream = stream or sys.stdout
    coloured = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and stream.isatty()
    line = ""
    for part in parts:
        text, role = (part, "") if isinstance(part, str) else part
        line += f"\x1b[{_COLOURS[role]}m{visible(text)}\x1b[0m" if role and coloured else visible(text)
    stream.write(line + "\n")


def remark(*parts: Part) -> None:
    sys.stdout.flush()
    say(*parts, stream=sys.stderr)


def complain(problem: object) -> None:
    remark(("mojiscope: ", "error"), str(problem))


def print_json(value: object, stream: TextIO | None = None) -> None:
    import json

    print(json.dumps(value), file=stream)


@contextmanager
def progress_bar(name: str, total: int, *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, once the work has gone on long enough to be worth one."""
    started, show = time.monotonic(), None
    wanted = wanted and sys.stderr.isatty()

    def advance(done: int) -> None:
        nonlocal show
        if wanted and not show and time.monotonic() - started > _PATIENCE:
            from rich.console import Console
            from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            show = stack.enter_context(bar), bar.add_task(visible(name), total=total)
        if show:
            show[0].update(show[1], completed=done)

    with ExitStack() as stack:
        yield advance
