"""`mojiscope --diff A B`: two files by code point, on the screen or, with no terminal, as a report."""

import os
from argparse import Namespace
from collections import deque

from mojiscope.diff.alignment import Aligner, Comparison
from mojiscope.diff.own_reading import OwnReading, own_reading
from mojiscope.diff.summary import aspects, described, why_it_stopped
from mojiscope.document.declared import chooser_for
from mojiscope.document.source import STDIN
from mojiscope.errors import Problem
from mojiscope.scan.scanner import position_finder
from mojiscope.tui.cli.commands.files import opened
from mojiscope.tui.cli.console import progress_bar, say
from mojiscope.tui.cli.screen import prepare_terminal, run_app, wants_ascii
lazy from mojiscope.tui.diff_app import DiffApp

_MOST_PRINTED = 100


def run(options: Namespace) -> int:
    if options.files:
        raise Problem("--diff compares two files; give just those, as in mojiscope --diff old.txt new.txt")
    if options.diff == [STDIN, STDIN]:
        raise Problem("only one of the two can be standard input; name a file for the other")
    names = (options.source or "").split(",")
    if len(names) > 2:
        raise Problem(
            "-f takes one encoding for both files, or two with a comma between, as in -f utf-8,cp1252"
        )
    choosers = [chooser_for(name) for name in (names[0], names[-1])]
    sources = [opened(path, options) for path in options.diff]
    readings = [own_reading(source, choose(source)) for source, choose in zip(sources, choosers, strict=True)]
    if not os.isatty(1):
        return _report(*readings)
    prepare_terminal()
    return run_app(DiffApp(readings, ascii_only=wants_ascii(options)))


def _compared(left: OwnReading, right: OwnReading) -> Comparison:
    aligner, source = Aligner(left.document, right.document), left.document.source
    with progress_bar(source.name, source.size) as progress:
        deque((progress(int(step.fraction * source.size)) for step in aligner.steps()), maxlen=0)
    return aligner.comparison


def _report(left: OwnReading, right: OwnReading) -> int:
    comparison, documents = _compared(left, right), (left.document, right.document)
    positions = [position_finder(document) for document in documents]

    def where(number: int, offset: int) -> str:
        line, column = positions[number](offset)
        return f"{documents[number].source.name}:{line}:{column}"

    for letter, reading in zip("AB", (left, right), strict=True):
        say(
            f"{letter}: {reading.document.source.name}, read as {reading.document.charset.name} ({reading.reason})"
        )
    found = list(aspects(*documents, comparison))
    for aspect in found:
        say(f"{aspect.name}: {aspect.difference or 'the same'}")
    for way, *sides in comparison.listed[:_MOST_PRINTED]:
        say(f"@@ {way}")
        for number, side in enumerate(sides):
            say(f"{where(number, side.start)}: {described(side, documents[number])}")
    if (unlisted := comparison.counts.total() - len(comparison.listed[:_MOST_PRINTED])) > 0:
        say(f"and {unlisted:,} more")
    if stopped_at := comparison.stopped_at:
        say(why_it_stopped(f"{where(0, stopped_at[0])} and {where(1, stopped_at[1])}"))
    for document in documents:
        document.source.require_unchanged()
    return int(bool(comparison.stopped_at) or any(aspect.difference for aspect in found))
