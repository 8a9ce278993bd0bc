"""What the headless commands print: safe text, colour on a terminal, JSON and progress."""

import locale
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from io import FileIO, TextIOBase, TextIOWrapper
from typing import Any, TextIO, cast
lazy import json
lazy from json import dumps

lazy from rich.console import Console
lazy from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from mojiscope.system.descriptors import write_all
from mojiscope.tui.text.styles import STYLES, StyleName, wants_colour
from mojiscope.unicode.safe_text import visible

_PATIENCE = 0.5
_C_LOCALE = "ANSI_X3.4-1968"

Part = str | tuple[str, StyleName]
# Texts, each with whether it is for standard error.
Recording = list[tuple[bool, str]]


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
    # Python writes UTF-8 in any locale, and a Latin-1 terminal would take some of those bytes for controls.
    is_chosen = "PYTHONIOENCODING" in os.environ or "PYTHONUTF8" in os.environ
    encoding = sys.stderr.encoding if is_chosen or locale.getencoding() == _C_LOCALE else locale.getencoding()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    remarks = _Remarks(2, "w", closefd=False)
    sys.stderr = TextIOWrapper(remarks, encoding, "backslashreplace", write_through=True)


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
    print(json.dumps(value), file=stream)


def print_json_with(
    fields: dict[str, object], name: str, items: Iterable[object], stream: TextIO | None = None
) -> None:
    """With a list in the field of that name, written piece by piece, since it may have millions of items."""
    stream, names = stream or sys.stdout, list(fields)
    place = names.index(name)
    before, after = ({key: fields[key] for key in part} for part in (names[:place], names[place + 1 :]))
    stream.write(f'{dumps(before)[:-1]}, "{name}": [')
    for number, item in enumerate(items):
        stream.write(", " * bool(number) + dumps(item))
    stream.write(f"], {dumps(after)[1:]}\n")


class _Recorder(TextIOBase):
    def __init__(self, is_error: bool, is_terminal: bool, recording: Recording) -> None:
        self._is_error, self._is_terminal, self._recording = is_error, is_terminal, recording

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, text: str) -> int:
        self._recording.append((self._is_error, text))
        return len(text)


@cache
def _are_terminals() -> tuple[bool, bool]:
    return os.isatty(1), os.isatty(2)


def recorded[Result](work: Callable[..., Result], *arguments: object) -> tuple[Result, Recording]:
    """What it prints is held back, to be replayed in its turn."""
    recording: Recording = []
    output, errors = (
        _Recorder(bool(n), is_terminal, recording) for n, is_terminal in enumerate(_are_terminals())
    )
    with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
        return work(*arguments), recording


def replay(recording: Recording) -> None:
    for is_error, text in recording:
        if is_error:
            sys.stdout.flush()
        (sys.stderr if is_error else sys.stdout).write(text)


@contextmanager
def progress_bar(name: str, total: int, *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, once the work has gone on long enough to be worth one."""
    started, show = time.monotonic(), None
    wanted = wanted and sys.stderr.isatty() and not isinstance(sys.stderr, _Recorder)

    def advance(done: int) -> None:
        nonlocal show
        if wanted and not show and time.monotonic() - started > _PATIENCE:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            show = stack.enter_context(bar), bar.add_task(visible(name), total=total)
        if show:
            show[0].update(show[1], completed=done)

    with ExitStack() as stack:
        yield advance
