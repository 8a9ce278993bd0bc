"""What the headless commands print: safe text, colour on a terminal, JSON and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO, TextIOWrapper
from typing import Any, TextIO

from mojiscope.system.descriptors import write_all
from mojiscope.tui.text.safe_text import visible
from mojiscope.tui.text.styles import STYLES, StyleName, wants_colour

_PATIENCE = 0.5

Part = str | tuple[str, StyleName]


class _Remarks(FileIO):
    """With nowhere to say that remarks cannot be made, the work and its status go on without them."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            write_all(self.fileno(), data)
        return len(data)


def prepare_streams() -> None:
    """A closed stream's number would go to the next file opened, and what is printed with it.

    Each gets a stand-in. Those for input and output are opened the wrong way round, so using them still fails.
    """
    for name, mode, flags in (
        ("stdin", "r", os.O_WRONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.open(os.devnull, flags), mode, closefd=False))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    remarks = _Remarks(2, "w", closefd=False)
    sys.stderr = TextIOWrapper(remarks, sys.stderr.encoding, "backslashreplace", write_through=True)


def say(*parts: Part, stream: TextIO | None = None) -> None:
    """One line. A part is text, or text and its style."""
    stream = stream or sys.stdout
    coloured = wants_colour() and os.environ.get("TERM") != "dumb" and stream.isatty()
    line = ""
    for part in parts:
        text = visible(part if isinstance(part, str) else part[0])
        codes = "" if isinstance(part, str) else STYLES[part[1]].in_console
        line += f"\x1b[{codes}m{text}\x1b[0m" if codes and coloured else text
    stream.write(line + "\n")


def remark(*parts: Part) -> None:
    sys.stdout.flush()
    say(*parts, stream=sys.stderr)


def complain(problem: object) -> None:
    with suppress(OSError):  # that may be the very problem
        sys.stdout.flush()
    say(("mojiscope: ", "error"), str(problem), stream=sys.stderr)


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
