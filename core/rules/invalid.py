"""Bytes that are not valid in the encoding, grouped by cause."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, MARKS, is_mark
from mojiscope.charsets.table import Charset, Family, supersets
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.history.rejoining import from_cesu
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting
from mojiscope.unicode import utf8_table
from mojiscope.unicode.characters import category, hex_bytes, name_of, named
lazy from mojiscope.rules.widening import reads_the_same, remedy_by

_MARK = re.compile(MARKS)
# Whole sequences that the table of well-formed UTF-8 rules out. A decoder sees each as several faults.
_ILL_FORMED = re.compile(
    rb"(?P<cesu_8>\xed[\xa0-\xaf]~\xed[\xb0-\xbf]~)"
    rb"|(?P<surrogate>\xed[\xa0-\xbf]~)"
    rb"|(?P<overlong>[\xc0\xc1]~|\xe0[\x80-\x9f]~|\xf0[\x80-\x8f]~~)"
    rb"|(?P<out_of_range>\xf4[\x90-\xbf]~~)".replace(b"~", rb"[\x80-\xbf]")
)


def invalid_spans(block: Block) -> Iterator[tuple[int, int]]:
    """Each invalid sequence: what a browser would show as one U+FFFD."""
    return (block.span(*mark.span()) for mark in _MARK.finditer(block.text))


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    covered, is_utf8 = 0, page.document.charset.family is Family.UTF8
    for start, end in invalid_spans(page):
        if start >= covered:
            finding = (
                _utf8_cause(page, start, end)
                if is_utf8
                else Finding(start, end - start, _code(page, start, end), Fault())
            )
            covered = finding.end
            yield finding


def _utf8_cause(page: Block, start: int, end: int) -> Finding:
    first = page.data[start - page.start]
    if first < 0xC0:
        return Finding(start, 1, Code.UNEXPECTED_CONTINUATION, Fault())
    if whole := _ILL_FORMED.match(page.data, start - page.start):
        code = Code[str(whole.lastgroup).upper()]
        return Finding(
            start, len(whole[0]), code, Fault(), from_cesu(whole[0]) if code == Code.CESU_8 else None
        )
    return Finding(
        start, end - start, Code.TRUNCATED if 0xC2 <= first <= 0xF4 else Code.INVALID_BYTE, Fault()
    )


def _code(page: Block, start: int, end: int) -> Code:
    charset, data = page.document.charset, page.data[start - page.start : end - page.start + 2]
    if charset.family is Family.UTF16:
        cut = end == page.document.size and (end - start != 2 or _unit_value(data, charset) < 0xDC00)
        return Code.TRUNCATED if cut else Code.UNPAIRED_SURROGATE
    if charset.family is Family.UTF32:
        if end - start < 4:
            return Code.TRUNCATED
        return Code.SURROGATE if _unit_value(data[:4], charset) <= 0xDFFF else Code.OUT_OF_RANGE
    if charset.is_single_byte:
        return Code.UNDEFINED
    following = page.document.source.read(end, end + 3)
    if charset.codec == "gb18030" and following[:1].isdigit():
        following = following[1:].lstrip(bytes(range(0x81, 0xFF)))
    cut_off = not following or following[0] < (0x21 if charset.family is Family.ISO2022 else 0x30)
    return Code.TRUNCATED if end - start == 1 and cut_off and _is_lead(data[:1], charset) else Code.UNDEFINED


def _unit_value(data: bytes, charset: Charset) -> int:
    return int.from_bytes(data, "little" if charset.codec.endswith("le") else "big")


def _is_lead(byte: bytes, charset: Charset) -> bool:
    if charset.family is Family.ISO2022:
        return b"!" <= byte <= b"~"
    decode = decoder_for(charset).decode
    return any(
        not is_mark(decode(byte + bytes([trail]))[0]) for trail in (0x40, 0x61, 0x9F, 0xA1, 0xA2, 0xB1, 0xFE)
    )


class Fault(NamedTuple):
    def advice(self, finding: Finding, facts: Facts) -> Advice:
        document = facts.document
        data = document.source.read(finding.offset, finding.end)
        if finding.repair:
            sentence = f"{hex_bytes(data)} is {named(finding.repair)} written as two surrogates, as Java and Oracle do."
            return Advice(sentence, Remedy(Setting.FIX, Code.CESU_8))
        if document.charset.family is Family.UTF8:
            return Advice(_utf8_sentence(finding, data, document))
        if not document.charset.is_single_byte and (advice := _superset_advice(finding, document)):
            return advice
        if document.charset.is_unicode:
            return Advice(_wide_sentence(finding, data, document))
        return _legacy_advice(finding, data, document)


def _found_next(finding: Finding, document: Document) -> str:
    following = document.source.read(finding.end, finding.end + document.decoder.code_unit)
    if not following:
        return "the file ends"
    character = document.decoder.decode(following) if following.isascii() else ""
    is_plain = character.isascii() and len(character) == 1
    return f"found {hex_bytes(following)}" + (f" ({_briefly(character)})" if is_plain else "")


def _briefly(character: str) -> str:
    return character if "!" <= character <= "~" else name_of(character)


def _utf8_sentence(finding: Finding, data: bytes, document: Document) -> str:
    spelled = hex_bytes(data)
    if finding.code == Code.UNEXPECTED_CONTINUATION:
        return f"{spelled} is a continuation byte with no lead byte before it."
    if finding.code == Code.INVALID_BYTE:
        return f"{spelled} never occurs in UTF-8; a character starts with 00–7F or C2–F4."
    if finding.code == Code.TRUNCATED:
        row = utf8_table.row_for_lead(data[0])
        expected = utf8_table.spell_range(row.ranges[len(data)])
        return (
            f"{spelled} starts a {len(row.ranges)}-byte character and needs {expected} next, "
            f"but {_found_next(finding, document)}."
        )
    value = utf8_table.payload(data)
    if finding.code == Code.OVERLONG:
        return f"{spelled} is an overlong form of U+{value:04X}, which UTF-8 writes in fewer bytes."
    return _no_scalar(spelled, value)


def _no_scalar(spelled: str, value: int) -> str:
    if value <= 0xDFFF:
        return f"{spelled} encodes U+{value:04X}, half of a UTF-16 surrogate pair and no character."
    return f"{spelled} encodes {value:X}, beyond the last code point, U+10FFFF."


def _wide_sentence(finding: Finding, data: bytes, document: Document) -> str:
    spelled, charset, unit = hex_bytes(data), document.charset, document.decoder.code_unit
    if len(data) < unit:
        return f"{spelled} is only part of a {unit}-byte unit: the file ends."
    value = _unit_value(data[:unit], charset)
    if charset.family is Family.UTF32:
        return _no_scalar(spelled, value)
    if not charset.is_utf:
        return f"{spelled} is the surrogate {value:04X}, and {charset.name} has no surrogate pairs."
    if value >= 0xDC00:
        return f"{spelled} is the low surrogate {value:04X}, with no high surrogate (D800–DBFF) before it."
    return f"{spelled} is high surrogate {value:04X} and needs DC00–DFFF next, but {_found_next(finding, document)}."


def _legacy_advice(finding: Finding, data: bytes, document: Document) -> Advice:
    charset = document.charset
    if finding.code == Code.TRUNCATED:
        return Advice(
            f"{hex_bytes(data)} starts a longer {charset.name} character, but {_found_next(finding, document)}."
        )
    following = document.source.read(finding.end, finding.end + 1)
    if charset.family is Family.MULTI_BYTE and len(data) == 1 and following and _is_lead(data, charset):
        return Advice(
            f"{hex_bytes(data)} followed by {hex_bytes(following)} is not defined in {charset.name}."
        )
    return Advice(f"{hex_bytes(data)} is not defined in {charset.name}.")


def _superset_advice(finding: Finding, document: Document) -> Advice | None:
    """For bytes that a wider encoding defines."""
    charset, state = document.charset, document.seams.state_at(finding.offset)
    ahead = document.source.read(finding.offset, finding.offset + LONGEST_SEQUENCE)
    second_best = None
    for wider in supersets(charset):
        _, length, text = decoder_for(wider).first_unit(ahead, state)
        # Private use is no meaning: nearly any two bytes are that in some superset.
        if is_mark(text) or (text and category(text[0]) == "Co"):
            continue
        sentence = (
            f"{hex_bytes(ahead[:length])} is undefined in {charset.name}; "
            f"in {wider.name} it is {text or 'a shift sequence'}"
        )
        remedy = remedy_by(document, wider)
        if reads_the_same(document, wider):
            return Advice(f"{sentence}.", remedy)
        caveat = "but that reads a few other characters differently"
        second_best = second_best or Advice(f"{sentence}, {caveat}.", remedy)
    return second_best


RULE = Rule(find)
