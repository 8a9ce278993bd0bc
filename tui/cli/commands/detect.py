"""`mojiscope detect`: ranked readings, with their evidence."""

from argparse import Namespace
from functools import partial

from mojiscope.api.findings import Detection, detection_of
from mojiscope.diagnose.candidates import suggest
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.tree.stories import story_of
from mojiscope.tree.walk import Found
from mojiscope.tui.cli.commands.files import Done, Files, has_folders
from mojiscope.tui.cli.console import print_json, say
from mojiscope.unicode.characters import plural

_MOST_TWINS = 4


def run(options: Namespace) -> int:
    totals = Files(options).run(partial(_detect, as_json=options.json))
    if has_folders(options) and not options.json:
        totals.print(plural(totals.stories.total(), "file"))
    return totals.status


def _detect(source: Source, found: Found, as_json: bool) -> Done:
    lists_candidates, document = as_json or found.is_named, Document(source)
    suggestions = suggest(source) if lists_candidates else suggest(source, most=1)
    detection = detection_of(suggestions, document)
    if as_json:
        print_json(detection.as_json())
    else:
        # In a walk each file gets one line.
        _print(detection if found.is_named else detection._replace(candidates=[]))
    codes = {step.code for step in suggestions.verdict.steps}
    return Done(int(bool(source.flaw)), story_of(suggestions.verdict, document), tuple(map(str, codes)))


def _print(detection: Detection) -> None:
    say((f"{detection.path}: {detection.verdict}", "title"), f". {detection.summary}")
    for number, candidate in enumerate(detection.candidates, 1):
        say(f"  {number}. ", (candidate.encoding, "good"), f": {candidate.reason}")
        say(("     reads    ", "label"), candidate.sample)
        if twins := candidate.same_text:
            more = f" and {len(twins) - _MOST_TWINS} more" if len(twins) > _MOST_TWINS else ""
            say(("     same as  ", "label"), ", ".join(twins[:_MOST_TWINS]) + more)
        if differs := candidate.differs_from_next:
            theirs = f"{detection.candidates[number].encoding} has {differs.there}"
            say(
                ("     differs  ", "label"),
                f"first at offset {differs.offset}: {differs.here}, where {theirs}",
            )
