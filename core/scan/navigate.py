"""From a typed place to a byte offset."""

import re

from mojiscope.document.tally import Position
from mojiscope.document.user_input import Place
from mojiscope.errors import Problem
from mojiscope.scan.index import Index


def offset_of(place: Place, index: Index) -> int | None:
    """None while the scan has not come far enough. A column past the line's end gives that end."""
    document = index.document
    last = max(document.size - 1, 0)
    if place.percent is not None:
        return int(last * place.percent / 100)
    if place.offset is not None:
        if place.offset > last:
            raise Problem(f"the last offset is {last:,} (0x{last:X})")
        return place.offset
    goal = Position(place.line or 1, place.column)
    if (start := index.offset_before(goal)) is None:
        return None
    lines = index.total.line_ends + bool(index.total.tail)
    if index.is_complete and goal.line > max(lines, 1):
        raise Problem(f"the last line is {max(lines, 1):,}")
    number = document.page_number(start)
    while number + 1 < document.page_count and index.position(document.page_start(number + 1)) <= goal:
        number += 1
    page = document.page(number)
    line, column = index.position(page.start)
    lines_here = list(re.finditer("[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", page.text))
    if not 0 <= goal.line - line < len(lines_here):
        return last
    found = lines_here[goal.line - line]
    first = min(found.start() + goal.column - (column if goal.line == line else 1), found.end() - 1)
    return page.span(first, first + 1)[0]
