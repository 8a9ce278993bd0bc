"""The lines that a conversion changes, as a unified diff."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.splitting import as_shown

_LINE = re.compile("[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Hunk(NamedTuple):
    old_line: int
    old: list[str]  # each with its line end
    new_line: int
    new: list[str]


def hunks(converter: Converter) -> Iterator[Hunk]:
    """A line that is longer than a page comes in parts."""
    document, old_line, new_line = converter.document, 1, 1
    for number in range(document.page_count):
        page = document.page(number)
        data = converter.convert(range(number, number + 1), page).data.removeprefix(
            b"" if number else converter.bom
        )
        written = decoder_for(converter.target).decode(data, "replace", converter.state_before(page))
        old, new = _LINE.findall(as_shown(page)), _LINE.findall(written)
        for first, after, new_first, new_after in _changed_ranges(old, new):
            yield Hunk(old_line + first, old[first:after], new_line + new_first, new[new_first:new_after])
        old_line += sum(line[-1] in "\r\n" for line in old)
        new_line += sum(line[-1] in "\r\n" for line in new)


def _changed_ranges(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    if len(old) == len(new):
        for is_changed, run in groupby(range(len(old)), lambda number: old[number] != new[number]):
            numbers = list(run)
            if is_changed:
                yield numbers[0], numbers[-1] + 1, numbers[0], numbers[-1] + 1
    else:
        opcodes = SequenceMatcher(None, old, new).get_opcodes()
        yield from ((a, b, c, d) for tag, a, b, c, d in opcodes if tag != "equal")
