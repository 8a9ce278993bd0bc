"""Settings and verdicts, spelled as a command to paste."""

import os
from collections.abc import Sequence

from mojiscope.charsets.table import UTF8
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.growing import Growing
from mojiscope.document.packed import packing_of
from mojiscope.document.pages import Document
from mojiscope.document.source import Source, proposed_name
from mojiscope.rules.model import Setting
from mojiscope.unicode.safe_text import path_word, shell_word


def command_for(name: str, settings: Settings, output_words: Sequence[str], file: Source) -> str:
    source, options = settings.source, settings.plan.options()
    # A name that leaves the byte order to the BOM needs no saying.
    reading = ["-f", source.charset.name] if source and not source.leaves_order_open else []
    if name == "mend" and options[:2] == ["-t", "utf-8"]:
        del options[:2]
    words = ["mojiscope", name, *reading, *map(shell_word, options), *output_words]
    if isinstance(file, Growing):
        return " ".join(["head", "-c", str(file.size), path_word(file.name), "|", *words])
    return " ".join([*words, *_naming(file)])


def _naming(source: Source) -> list[str]:
    name = path_word(source.name)
    return ["-z", name] if source.packing else [name]


def with_command(verdict: Verdict, document: Document) -> str:
    """The story, ending with the one command that acts on it."""
    if (
        verdict.diagnosis is Diagnosis.NOT_TEXT
        and not document.source.packing
        and packing_of(document.source)
    ):
        return f"{verdict.sentence} To look inside: mojiscope check -z {path_word(document.source.name)}"
    has_way_on = verdict.alternatives if verdict.doubt else verdict.plan or verdict.further
    if verdict.diagnosis is Diagnosis.NOT_TEXT or not has_way_on:
        return verdict.sentence
    name, reading = document.source.name, document.reading
    words = ["mojiscope", "mend"]
    if reading.chosen and not any(remedy.setting is Setting.SOURCE for remedy in verdict.plan):
        words += ["-f", document.charset.name]
    # `mend` finds its own steps again; what came from a finding must be asked for.
    words += [
        remedy.option
        for remedy in verdict.plan
        if not verdict.steps
        or (remedy.setting is Setting.SOURCE and not (verdict.doubt or verdict.is_from_sample))
    ]
    words += [verdict.further.option] if verdict.further else []
    words += [
        "-o",
        path_word(os.path.join(os.path.dirname(name), proposed_name(document.source, UTF8))),
        *_naming(document.source),
    ]
    return f"{verdict.sentence} {'To see the readings' if verdict.doubt else 'To mend a copy'}: {' '.join(words)}"
