"""`mojiscope detect`: ranked readings, with their evidence."""

from argparse import Namespace
from functools import partial

from mojiscope.diagnose.candidates import Candidate, suggest
from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source
from mojiscope.tui.cli.commands.files import for_each
from mojiscope.tui.cli.console import print_json, say
from mojiscope.tui.model.command_line import with_command

_MOST_TWINS = 4


def run(options: Namespace) -> int:
    return for_each(options.paths or [STDIN], partial(_detect, as_json=options.json))


def _detect(source: Source, as_json: bool) -> int:
    kind, verdict, candidates = suggest(source)
    summary = with_command(verdict, Document(source))
    if as_json:
        listed = [_as_json(candidate) for candidate in candidates]
        print_json(
            {
                "path": source.name,
                "verdict": kind,
                "confidence": verdict.confidence,
                "candidates": listed,
                "summary": summary,
            }
        )
        return 0
    say((f"{source.name}: {kind}", "title"), f". {summary}")
    for number, candidate in enumerate(candidates, 1):
        say(f"  {number}. ", (candidate.charset.name, "good"), f": {candidate.reason}")
        say(("     reads    ", "label"), candidate.sample)
        if twins := [charset.name for charset in candidate.same_text]:
            more = f" and {len(twins) - _MOST_TWINS} more" if len(twins) > _MOST_TWINS else ""
            say(("     same as  ", "label"), ", ".join(twins[:_MOST_TWINS]) + more)
        if differs := candidate.differs:
            theirs = f"{candidates[number].charset.name} has {differs.there}"
            say(
                ("     differs  ", "label"),
                f"first at offset {differs.offset}: {differs.here}, where {theirs}",
            )
    return 0


def _as_json(candidate: Candidate) -> dict[str, object]:
    return {
        "encoding": candidate.charset.name,
        "codec": candidate.charset.codec,
        "same_text": [charset.name for charset in candidate.same_text],
        "reason": candidate.reason,
        "sample": candidate.sample,
        "differs_from_next": candidate.differs._asdict() if candidate.differs else None,
    }
