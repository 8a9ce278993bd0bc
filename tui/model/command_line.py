"""Settings, spelled as a command to paste."""

from collections.abc import Sequence

from mojiscope.tui.model.state import Settings
from mojiscope.tui.text.safe_text import path_word


def convert_command(settings: Settings, output_words: Sequence[str], path: str) -> str:
    source = settings.source
    # A name that leaves the byte order to the BOM needs no saying.
    reading = ["-f", source.charset.name] if source and not source.leaves_order_open else []
    return " ".join(
        ["mojiscope", "convert", *reading, *settings.plan.options(), *output_words, path_word(path)]
    )
