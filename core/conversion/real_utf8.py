"""The UTF-8 in a file that is being read in a legacy encoding.

Legacy text is valid UTF-8 here and there by chance, so a valid field counts only if it is better text that way.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from mojiscope.charsets.decoders import decoder_for, is_latin
from mojiscope.charsets.table import Charset
from mojiscope.document.pages import Block, Span
from mojiscope.document.tally import is_worth_vectors
lazy from mojiscope.language.model import model
lazy from mojiscope.unicode.vector import utf8_run_starts

_FIELD_END = re.compile(rb'[\r\n\t,;"<>]')
# How far a field is followed either way. More text than this leaves no doubt.
_REACH = 96
_BATCH = 64

# The lead, in nats, that the UTF-8 reading of a field needs. Chance gets many tries in a file with legacy bytes,
# though few in the Latin pages, where a letter's byte seldom stands before a symbol's.
_LEAD_AMID_LATIN, _LEAD_AMID_OTHERS = 7.0, 15.0
# One or two letters of some other script are what chance mostly spells, and need this much more.
_CHANCE_LETTERS, _CHANCE_LEAD = 2, 15.0
_EVERYDAY = re.compile("[\0-\u024f\u2010-\u27bf\U0001f000-\U0001faff]*")
# Each character of a file that is valid from end to end is evidence too: legacy bytes seldom fall so.
_LEAD_PER_VALID_CHARACTER = 1.5


def real_utf8_in(block: Block, is_all_utf8: Callable[[], bool]) -> Iterator[Span]:
    """The file offsets of the fields that are plainly UTF-8."""
    data, charset = block.data, block.document.charset
    needed = _LEAD_AMID_LATIN if is_latin(charset) else _LEAD_AMID_OTHERS
    fields = _valid_fields(data, in_bulk=is_worth_vectors(block))
    seen: set[bytes] = set()
    while batch := list(islice(fields, _BATCH)):
        is_first = not seen
        fresh = {
            data[start:end]: (start, end) for start, end in reversed(batch) if data[start:end] not in seen
        }
        seen.update(fresh)
        leads = leads_as_utf8(list(fresh), charset) if fresh else []
        if is_first:
            evidence = sum(leads) + _LEAD_PER_VALID_CHARACTER * _non_ascii_count(b"".join(fresh).decode())
            if evidence > 0 and is_all_utf8():
                needed = float("-inf")
        spans = sorted(span for span, lead in zip(fresh.values(), leads, strict=True) if lead > needed)
        yield from ((block.start + start, block.start + end) for start, end in spans)


def is_valid(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def leads_as_utf8(fields: list[bytes], charset: Charset) -> list[float]:
    """How much better each is as UTF-8, in nats."""
    as_utf8 = [field.decode() for field in fields]
    costs = model().best_costs([*as_utf8, *map(decoder_for(charset).decode, fields)]).tolist()
    return [
        legacy_cost - utf8_cost - _CHANCE_LEAD * _looks_like_chance(text)
        for text, utf8_cost, legacy_cost in zip(as_utf8, costs, costs[len(fields) :], strict=False)
    ]


def _looks_like_chance(text: str) -> bool:
    return not _EVERYDAY.fullmatch(text) and _non_ascii_count(text) <= _CHANCE_LETTERS


def _non_ascii_count(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


@cache
def _valid_run() -> re.Pattern[bytes]:
    """A whole run of non-ASCII bytes in the shape of UTF-8. Leading with a class lets `re` skip ASCII quickly."""
    rest_of_character = rb"(?:(?<=[\xc2-\xdf])~|(?<=[\xe0-\xef])~~|(?<=[\xf0-\xf4])~~~)".replace(
        b"~", rb"[\x80-\xbf]"
    )
    return re.compile(
        rb"[\xc2-\xf4](?<![\x80-\xff].)%s(?:[\xc2-\xf4]%s)*+(?![\x80-\xff])"
        % (rest_of_character, rest_of_character)
    )


def valid_runs(data: bytes, *, in_bulk: bool) -> Iterator[re.Match[bytes]]:
    if not in_bulk:
        return _valid_run().finditer(data)
    return filter(None, (_valid_run().match(data, start) for start in utf8_run_starts(data)))


def _valid_fields(data: bytes, *, in_bulk: bool) -> Iterator[Span]:
    done = 0
    for run in valid_runs(data, in_bulk=in_bulk):
        if run.start() >= done:
            start, done = _field_around(data, run.start())
            if is_valid(data[start:done]):
                yield start, done


def _field_around(data: bytes, place: int) -> Span:
    before = _FIELD_END.split(data[max(place - _REACH, 0) : place])[-1]
    after = _FIELD_END.split(data[place : place + _REACH], maxsplit=1)[0]
    start, end = place - len(before), place + len(after)
    # Where the reach ends inside a character of UTF-8, that character is left out.
    while len(before) == _REACH and start < place and 0x80 <= data[start] < 0xC0:
        start += 1
    while len(after) == _REACH and place < end < len(data) and 0x80 <= data[end] < 0xC0:
        end -= 1
    return start, end
