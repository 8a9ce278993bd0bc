"""Reasons to stop a write that loses nothing, because its reading of the source is plainly contradicted."""

import re
from functools import cached_property
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import CHARSETS, UTF8, Charset, Family
from mojiscope.codes import Cause, Code
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.policies import Newline
from mojiscope.document.pages import Block, Document
from mojiscope.document.tally import is_worth_vectors, tally
from mojiscope.history.pieces import Edit
from mojiscope.rules.model import Advice, Remedy, Setting
from mojiscope.unicode.characters import hex_bytes, named, shown
lazy from mojiscope.conversion.real_utf8 import real_utf8_in
lazy from mojiscope.rules import ascii_region
lazy from mojiscope.rules.utf16_region import wide_reading
lazy from mojiscope.unicode.vector import has_repeated

# The Windows page that is usually meant by each ISO page. It has punctuation where they have controls.
_WINDOWS_PAGES = {
    "iso-8859-1": 1252, "iso-8859-15": 1252, "iso-8859-2": 1250, "iso-8859-16": 1250, "iso-8859-5": 1251,
    "iso-8859-6": 1256, "iso-8859-7": 1253, "iso-8859-8": 1255, "iso-8859-9": 1254, "iso-8859-4": 1257,
    "iso-8859-13": 1257, "iso-8859-11": 874, "tis-620": 874, "iso-8859-3": 1252, "iso-8859-10": 1252,
    "iso-8859-14": 1252,
}  # fmt: skip
# Less UTF-16 than this, amid other text, may as well be a few letters with NULs between them.
_LEAST_REGION = 8
_EXCERPT = 40
# How mysqldump writes a BLOB, as far as its first byte beyond ASCII.
_BINARY_LITERAL = rb"(?s)_binary ?'(?:[^'\\\x80-\xff]|\\[\0-\x7f])*+\\?[\x80-\xff]"


class Objection(NamedTuple):
    sentence: str
    remedies: tuple[Remedy, ...] = ()
    offset: int = 0  # of the evidence
    can_insist: bool = True

    @classmethod
    def firm(cls, advice: Advice) -> Objection:
        """One that has an option of its own, or no way round it."""
        return cls(advice.sentence, (advice.remedy,) if advice.remedy else (), can_insist=False)

    def moved_to(self, offset: int) -> Objection:
        """For a document that is a part of something longer."""
        sentence = re.sub(rf"(?<=offset ){self.offset}\b", str(offset), self.sentence)
        return self._replace(sentence=sentence, offset=offset)

    @property
    def for_commands(self) -> str:
        options = " ".join(remedy.option for remedy in self.remedies)
        return f"{self.sentence.removesuffix('.')}: {options}" if options else self.sentence


class Objector:
    def __init__(self, converter: Converter) -> None:
        self._converter, self._document, self._plan = converter, converter.document, converter.plan
        self._source = self._document.charset
        # Changing only the line ends of 8-bit text is right whatever its other bytes mean.
        self._interprets = converter.target != self._source or bool(self._plan.fixes or self._plan.normalize)
        repair = converter.facts.repair
        self._decodes_regions = Code.UTF16_REGION in self._plan.fixes or bool(repair and repair.opens_in)

    def to(self, block: Block) -> Objection | None:
        return (
            self._flawed_packing()
            or self._unsure_repair()
            or self._wide_as_narrow(block)
            or self._narrow_as_wide(block)
            or self._binary_as_text(block)
            or self._utf8_as_legacy(block)
            or self._punctuation_as_controls(block)
            or self._blank_rows(block)
        )

    def _flawed_packing(self) -> Objection | None:
        return Objection(flaw) if (flaw := self._document.source.flaw) else None

    def _unsure_repair(self) -> Objection | None:
        repair = self._converter.facts.repair
        if not (repair and repair.doubt and Code.MOJIBAKE in self._plan.fixes):
            return None
        told = " and ".join(history.in_words() for history in repair.histories if history.is_mojibake)
        return Objection(
            f"Its mojibake may be {told}, but {repair.doubt}; `mojiscope mend` shows the readings."
        )

    def _wide_as_narrow(self, block: Block) -> Objection | None:
        document, facts, is_first = self._document, self._converter.facts, block.start == self._document.start
        may_be_wide = b"\0" in block.data or (is_first and b"\n" not in document.head)
        if not (self._source.extends_ascii and may_be_wide) or self._decodes_regions:
            return None
        damage = f"reading it as {self._source.name}, a byte at a time, would wreck it"
        if is_first and not document.reading.bom and (wide := wide_reading(facts)):
            return Objection(
                f"This is {wide.name} with no BOM; {damage}.", (Remedy(Setting.SOURCE, wide.name),)
            )
        for start, end, charset in facts.utf16_regions(block):
            if end - start >= _LEAST_REGION and not self._converter.is_decided(start, end):
                sentence = f"The text from offset {start} is {charset.name}; {damage}."
                return Objection(sentence, (Remedy(Setting.FIX, Code.UTF16_REGION),), start)
        return None

    def _narrow_as_wide(self, block: Block) -> Objection | None:
        if self._source.family is not Family.UTF16 or (
            self._converter.facts.repair and self._decodes_regions and self._converter.facts.repair.wrapping
        ):
            return None
        for region in ascii_region.find(block, self._converter.facts):
            sentence = (
                f"The text from offset {region.offset} is 8-bit, and reads as CJK in {self._source.name}."
            )
            is_all = region.offset == 0 and region.end == block.end
            remedy = Remedy(Setting.SOURCE, UTF8.name) if is_all else Remedy(Setting.FIX, Code.ASCII_REGION)
            return Objection(sentence, (remedy,), region.offset)
        return None

    def _binary_as_text(self, block: Block) -> Objection | None:
        if self._converter.target == self._source or not self._is_sql:
            return None
        if not (literal := re.search(_BINARY_LITERAL, block.data)):
            return None
        offset = block.start + literal.start()
        sentence = (
            f"The _binary value at offset {offset} is no text, and converting would change its bytes; "
            "dump the database again with --hex-blob."
        )
        return Objection(sentence, (), offset)

    @cached_property
    def _is_sql(self) -> bool:
        head = self._document.head
        return (
            self._document.source.content_name.lower().endswith(".sql")
            or b" dump " in head[:64]
            or b"INSERT " in head
        )

    def _utf8_as_legacy(self, block: Block) -> Objection | None:
        source = self._source
        if source.family not in (Family.SINGLE_BYTE, Family.MULTI_BYTE) or not self._interprets:
            return None
        if block.data.isascii() or source.name == "us-ascii":
            return None  # in ASCII every such byte is a loss already
        for start, end in real_utf8_in(block, lambda: self._is_all_utf8):
            if not (self._converter.is_decided(start, end) or self._is_mended(start, end)):
                return self._utf8_objection(self._document.between(start, end))
        return None

    def _is_mended(self, start: int, end: int) -> bool:
        pieces = self._converter.pieces(self._document.page_at(start)) if self._plan.needs_planner else ()
        return any(
            isinstance(piece, Edit)
            and piece.cause == Code.MOJIBAKE
            and piece.start < end
            and start < piece.end
            for piece in pieces
        )

    def _utf8_objection(self, evidence: Block) -> Objection:
        name, meant, misread = self._source.name, evidence.data.decode(), evidence.decode("replace")
        change = f'"{meant[:_EXCERPT]}" at offset {evidence.start} would become "{misread[:_EXCERPT]}"'
        as_utf8 = Remedy(Setting.SOURCE, UTF8.name)
        if self._is_all_utf8:
            return Objection(f"This is UTF-8 already, not {name}: {change}.", (as_utf8,), evidence.start)
        sentence = f"Part of this is UTF-8 already, not {name}: {change}."
        return Objection(sentence, (as_utf8, Remedy(Setting.FALLBACK, name)), evidence.start)

    @cached_property
    def _is_all_utf8(self) -> bool:
        document = Document(self._document.source)
        return not any(tally(document.block(pages), lines=False).invalid for pages in document.block_ranges())

    def _punctuation_as_controls(self, block: Block) -> Objection | None:
        if self._interprets and (found := _first_punctuation(block.data, self._source)):
            return _controls_objection(block.start, found, Setting.SOURCE)
        fallback = self._plan.fallback
        if not (fallback and _first_punctuation(block.data, fallback) and block.replaced()[1]):
            return None
        first, last = map(self._document.page_number, (block.start, block.end - 1))
        for page in map(self._document.page, range(first, last + 1)):
            for piece in self._converter.pieces(page):
                is_stray = isinstance(piece, Edit) and piece.cause == Cause.FALLBACK
                if is_stray and (
                    found := _first_punctuation(page.part(piece.start, piece.end).data, fallback)
                ):
                    return _controls_objection(piece.start, found, Setting.FALLBACK)
        return None

    def _blank_rows(self, block: Block) -> Objection | None:
        seams, document = self._document.seams, self._document
        if (
            self._plan.newline == Newline.KEEP
            or Code.DOUBLED_CR in self._plan.fixes
            or seams.cr not in block.data
        ):
            return None
        doubled = seams.cr * 2 + seams.lf
        data = block.data + document.source.read(block.end, block.end + len(doubled))
        if is_worth_vectors(block) and len(seams.cr) == 1 and not has_repeated(data, seams.cr[0]):
            return None
        at = data.find(doubled)
        while at > 0 and at % len(seams.cr):
            at = data.find(doubled, at + 1)
        if at < 0:
            return None
        sentence = f"The line end at offset {block.start + at} is CR CR LF, which would become a blank row."
        return Objection(sentence, (Remedy(Setting.FIX, Code.DOUBLED_CR),), block.start + at)


class _Punctuation(NamedTuple):
    place: int
    byte: bytes
    read_in: Charset
    meant_in: Charset


def _first_punctuation(data: bytes, charset: Charset) -> _Punctuation | None:
    if charset.name not in _WINDOWS_PAGES or data.isascii():
        return None
    windows = CHARSETS[f"windows-{_WINDOWS_PAGES[charset.name]}"]
    places = [
        place
        for byte in range(0x80, 0xA0)
        if (place := data.find(byte)) >= 0
        and decoder_for(windows).decode(bytes([byte]), "ignore") > "\x9f"
        and decoder_for(charset).decode(bytes([byte]), "ignore")
    ]
    return (
        _Punctuation(min(places), data[min(places) : min(places) + 1], charset, windows) if places else None
    )


def _controls_objection(start: int, found: _Punctuation, setting: Setting) -> Objection:
    offset, meant = start + found.place, decoder_for(found.meant_in).decode(found.byte)
    sentence = (
        f"Byte {hex_bytes(found.byte)} at offset {offset} is {shown(meant)} in {found.meant_in.name}, "
        f"but in {found.read_in.name} it is the control {named(found.byte.decode('latin-1'))}."
    )
    return Objection(sentence, (Remedy(setting, found.meant_in.name),), offset)
