"""Whether a file is made of 8-bit lines at all, or is UTF-16, UTF-32, ISO-2022 or EBCDIC from top to end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import CHARSETS, UTF8, UTF16BE, UTF16LE, Charset, Family
from mojiscope.codes import Code
from mojiscope.diagnose.prices import Prices, misreading_rarity
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.wrappings import Wrapping
from mojiscope.rules.binary import control_count
from mojiscope.rules.facts import Facts
from mojiscope.rules.utf16_region import wide_reading
lazy from mojiscope.language.model import model

_SHIFTS = {
    b"\x1b$B": "iso-2022-jp",
    b"\x1b$@": "iso-2022-jp",
    b"\x1b(I": "iso-2022-jp",
    b"\x1b$)C": "iso-2022-kr",
}
_WIDER_SHIFTS = {"iso-2022-jp": ("cp50221", "iso-2022-jp-ext")}
_REACH, _WEIGHED = 256 << 10, 1024
_FILTERED = {UTF16LE: b"\r\n\0", UTF16BE: b"\0\r\n"}
_MISREAD_BOMS = tuple(
    charset.bom.decode(page).encode() for charset in _FILTERED for page in ("cp1252", "cp1251", "cp1250")
)
# 8-bit text in one of these costs about what it costs in its true encoding.
_EVERYDAY = (
    "utf-8 windows-1252 windows-1251 windows-1250 koi8-r windows-1253 windows-1255 windows-1256 windows-874"
)
_EVERYDAY += " gbk windows-31j euc-jp cp949 cp950"
# In nats: the price of supposing any of these, of a fault, of a wrapping, and of UTF-16 among 8-bit text.
_NOT_8_BIT, _FAULT, _WRAPPED, _IN_REGIONS = 8.0, 15.0, 6.0, 11.0
# Random bytes cost ln 256, or 5.5 nats, at the very best.
_GOOD_BYTE = 5.0
_MOST_RIVALS = 3
_ASCII_WORDS, _MORE_THAN_CHANCE = re.compile(rb'[ =>](?<=[a-z]{4}.)[a-z"<]{3}'), 3


class Frame(NamedTuple):
    charset: Charset
    wrapping: Wrapping | None = None
    cost: float = 0
    sample: str = ""
    is_good_text: bool = True


def frames(facts: Facts, prices: Prices) -> list[Frame]:
    """The likeliest, then those that would give another text. Empty if the file is as it is being read."""
    document, head = facts.document, facts.document.head
    if document.charset is not UTF8:
        return list(_filtered(facts))
    if shifted := list(_shifted(facts)):
        return shifted
    has_controls = control_count(head) > 0
    is_faulty = "\ufffd" in head.decode(errors="replace")[:-1]
    candidates = [*_wrapped(facts, is_faulty)] if has_controls or head.startswith(_MISREAD_BOMS) else []
    if not (document.reading.bom or document.reading.chosen):
        if has_controls and (wide := wide_reading(facts)) and not candidates:
            return [Frame(wide)]
        if has_controls and (wide := wide_reading(facts)):
            candidates.append(Frame(wide))
        elif (has_controls or is_faulty) and _may_be_one_wide_line(head):
            candidates += [Frame(UTF16LE), Frame(UTF16BE)] if document.size % 2 == 0 else []
        if is_faulty and head.count(b"\x40") >= head.count(b" ") and b"\r\n" not in head:
            candidates += [Frame(charset) for charset in CHARSETS.values() if charset.family is Family.EBCDIC]
    return _ranked(facts, candidates, prices) if candidates else []


def _may_be_one_wide_line(head: bytes) -> bool:
    """UTF-16 with no ASCII in it spells an LF or a few ASCII words only by chance."""
    if b"\0" in head or b"\n" in head.rstrip(b"\n")[-80:]:
        return False
    return len(set(_ASCII_WORDS.findall(head))) < _MORE_THAN_CHANCE


def _shifted(facts: Facts) -> Iterator[Frame]:
    document = facts.document
    start = document.source.read(0, _REACH)
    for shift, name in (
        _SHIFTS.items() if b"\x1b" in start and start.isascii() and not document.reading.chosen else ()
    ):
        if shift in start:
            charsets = [CHARSETS[each] for each in (name, *_WIDER_SHIFTS.get(name, ()))]
            yield Frame(
                min(
                    charsets,
                    key=lambda charset: decoder_for(charset).decode(start, "replace").count("\ufffd"),
                )
            )
            return


def _is_filtered(data: bytes, charset: Charset) -> bool:
    """UTF-16 has a NUL in each line end, where the filter has put a CR. Not one LF may have escaped it."""
    return _FILTERED[charset] in data and data.count(b"\n") == data.count(b"\r\n")


def _lacks_crs(data: bytes, charset: Charset) -> bool:
    """The first line end is then one byte early, and each has a NUL too many."""
    lf = "\n".encode(charset.codec)
    return (
        b"\r" not in data
        and lf in data
        and data.find(lf) % 2 == 1
        and data.count(lf) == data.count(b"\0" + lf)
    )


def _filtered(facts: Facts) -> Iterator[Frame]:
    charset = facts.document.charset
    start = facts.document.source.read(0, _REACH) if charset in _FILTERED else b""
    if start and _is_filtered(start, charset):
        yield Frame(charset, Wrapping(charset, is_filtered=True))
    elif start and _lacks_crs(start, charset):
        yield Frame(charset, Wrapping(charset, lacks_crs=True))


def _wrapped(facts: Facts, is_faulty: bool) -> Iterator[Frame]:
    document = facts.document
    start = document.source.read(document.start, _REACH)
    text = start.decode(errors="ignore")
    pages: dict[bytes, Charset | None] = {start: None}
    singles = (
        []
        if is_faulty or start.isascii()
        else [c for c in CHARSETS.values() if c.family is Family.SINGLE_BYTE]
    )
    for page in sorted(singles, key=misreading_rarity):
        if (data := misreader_for(page).bytes_of(text)) is not None:
            pages.setdefault(data, page)
    for charset in _FILTERED:
        is_filtered = _is_filtered(start, charset)
        if _lacks_crs(start, charset):
            yield Frame(charset, Wrapping(charset, lacks_crs=True))
        for read_as in pages.values():
            if read_as or is_filtered:
                yield Frame(charset, Wrapping(charset, read_as, is_filtered))


def _ranked(facts: Facts, candidates: list[Frame], prices: Prices) -> list[Frame]:
    document = facts.document
    data = document.source.read(document.start, document.start + _WEIGHED)
    narrow = [Frame(CHARSETS[name]) for name in _EVERYDAY.split()]
    texts = [_text(frame, data) for frame in (*candidates, *narrow)] + [_in_regions(data)]
    texts = [text[:-1] for text in texts] if len(data) == _WEIGHED else texts
    costs = [_price(frame, prices) for frame in (*candidates, *narrow)] + [_IN_REGIONS]
    faults = [_FAULT * len(re.findall(MARKS, text)) for text in texts]
    totals = (model().best_costs(texts) + costs + faults).tolist()
    as_8_bit = min(totals[len(candidates) :])
    distinct: dict[str, Frame] = {}
    for total, text, frame in sorted(zip(totals, texts, candidates, strict=False), key=lambda row: row[0]):
        if total < as_8_bit:
            is_good_text = total < _GOOD_BYTE * len(data)
            distinct.setdefault(text, frame._replace(cost=total, sample=text, is_good_text=is_good_text))
    return list(distinct.values())[: 1 + _MOST_RIVALS]


def _text(frame: Frame, data: bytes) -> str:
    unwrapped = frame.wrapping.unwrapped(data) if frame.wrapping else data
    text = decoder_for(frame.charset).decode(unwrapped).removeprefix("\ufeff")
    return text.replace("\x85", "\n") if frame.charset.family is Family.EBCDIC else text


def _in_regions(data: bytes) -> str:
    """The start of the file as UTF-8 with some UTF-16 in it."""
    opening = Facts(Document(Source("", data), Choice(UTF8)))
    if b"\0" not in data:
        return opening.document.first_page.text
    return "".join(
        piece.text for piece in opening.mender_for(frozenset({Code.UTF16_REGION})).joined(0).pieces
    )


def _price(frame: Frame, prices: Prices) -> float:
    price = prices.of_encoding(frame.charset) + _NOT_8_BIT * (not frame.charset.extends_ascii)
    if frame.wrapping:
        price += _WRAPPED + (misreading_rarity(frame.wrapping.read_as) if frame.wrapping.read_as else 0)
    return price
