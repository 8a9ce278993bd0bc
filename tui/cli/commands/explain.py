"""`mojiscope explain`: characters and bytes, step by step."""

from argparse import Namespace

from mojiscope.api.findings import findings_of
from mojiscope.charsets.aliases import Choice, resolve
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.diagnose.report import Report
from mojiscope.document import user_input
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.explain.facts import clusters, facts_of
from mojiscope.explain.steps import Section, explain_character, explain_fault
from mojiscope.rules.model import Severity
from mojiscope.tui.cli.console import print_json, say


def run(options: Namespace) -> int:
    choice = resolve(options.source) if options.source else None
    document = _document_of(options, choice)
    report = Report(document, Severity.ERROR, ignored=frozenset({Code.BINARY}))
    others = [choice.charset if choice else document.charset]
    block = document.block(range(document.page_count))
    # A BOM is no text in a file, but whoever types one here wants it explained.
    characters = [(0, "\ufeff", "\ufeff")] if document.reading.bom else []
    index = 0
    for cluster in clusters(block.text):
        valid = "".join(character for character in cluster if not is_mark(character))
        characters += [
            (block.span(n, n + 1)[0], c, valid) for n, c in enumerate(cluster, index) if not is_mark(c)
        ]
        index += len(cluster)
    entries = list(report.entries())
    if options.json:
        facts = [facts_of(character, cluster, others) for _, character, cluster in characters]
        print_json({"characters": facts, "findings": [finding.as_json() for finding in findings_of(report)]})
        return int(bool(entries))
    explained = [
        (offset, explain_character(character, cluster, others)) for offset, character, cluster in characters
    ]
    for entry in entries:
        offset = entry.finding.offset
        ahead = document.source.read(offset, offset + 4)
        explained.append((offset, explain_fault(entry.finding.code, entry.message, ahead, document.charset)))
    for number, (_, sections) in enumerate(sorted(explained, key=lambda item: item[0])):
        _print(sections, is_first=number == 0)
    return int(bool(entries))


def _document_of(options: Namespace, choice: Choice | None) -> Document:
    if bool(options.hex) == any(options.text):
        raise Problem("give one of TEXT, U+XXXX or --hex BYTES; see `mojiscope explain --help`")
    if options.hex:
        return Document(Source("bytes", user_input.parse_hex(" ".join(options.hex))), choice)
    text = " ".join(options.text)
    if user_input.looks_like_code_points(text):
        text = user_input.parse_code_points(text)
    # Bytes that the locale could not decode are explained as the faults they are.
    return Document(Source("text", text.encode(errors="surrogateescape")), Choice(UTF8))


def _print(sections: list[Section], is_first: bool) -> None:
    for number, section in enumerate(sections):
        if number or not is_first:
            say()
        say(("  " * bool(number) + section.title, "title"))
        for line in section.lines:
            say("    ", *line)
