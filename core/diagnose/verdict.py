"""One plain sentence on what a file most likely is, and the setting that acts on it."""

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple

from mojiscope.charsets.bom_rules import looks_like_utf8
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import CHARSETS, UTF8, Charset, supersets
from mojiscope.document.pages import Document
from mojiscope.rules.binary import control_count
from mojiscope.rules.catalogue import CODES, FAULTS
from mojiscope.rules.codes import Code
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Setting, Severity
from mojiscope.rules.raw_data import looks_like_data
from mojiscope.rules.surroundings import first_line
from mojiscope.scan.examine import Examiner, describe, refusal
from mojiscope.scan.index import Index
from mojiscope.scan.queries import by_page
from mojiscope.unicode.characters import plural, shown

_PAGES_TO_TRY, _FAULTS_TO_TRY = 256, 200
_LONGEST_COLUMN_NAME = 24
_SHIFTS = {b"\x1b$B": "iso-2022-jp", b"\x1b$@": "iso-2022-jp", b"\x1b$)C": "iso-2022-kr"}


class Diagnosis(Enum):
    CLEAN = "clean"
    BLEMISHED = "blemished"
    OTHER_ENCODING = "other-encoding"
    MIXED = "mixed"
    UTF16_APPENDED = "utf16-appended"
    MOJIBAKE = "mojibake"
    CUT_OFF = "cut-off"
    DAMAGED = "damaged"
    NOT_TEXT = "not-text"


class Verdict(NamedTuple):
    diagnosis: Diagnosis
    advice: Advice
    suspect: Charset | None = None  # what the invalid bytes most likely are

    @property
    def remedy_for_faults(self) -> Remedy | None:
        if self.diagnosis is Diagnosis.UTF16_APPENDED:
            return Remedy(Setting.FALLBACK, self.suspect.name) if self.suspect else None
        return self.advice.remedy


def advise(finding: Finding, examiner: Examiner, verdict: Verdict | None) -> Advice:
    """A finding's own words, and for a fault what the verdict adds to them."""
    advice = describe(finding, examiner.facts)
    if advice.remedy or not verdict or finding.code not in FAULTS:
        return advice
    if verdict.diagnosis is Diagnosis.UTF16_APPENDED and _is_in_utf16(finding, examiner.facts):
        return Advice(f"{advice.sentence} It lies in UTF-16 text.", verdict.advice.remedy)
    if not (suspect := verdict.suspect) or not suspect.extends_ascii:
        return Advice(advice.sentence, verdict.remedy_for_faults)
    length = finding.length if suspect.is_single_byte else 4
    meant = decoder_for(suspect).decode(
        examiner.document.source.read(finding.offset, finding.offset + length)
    )
    if not meant or is_mark(meant[0]):
        return Advice(advice.sentence, None if suspect.is_single_byte else verdict.remedy_for_faults)
    spelled = meant if suspect.is_single_byte and len(meant) > 1 and meant.isprintable() else shown(meant[0])
    return Advice(f"{advice.sentence} In {suspect.name} it is {spelled}.", verdict.remedy_for_faults)


def _is_in_utf16(finding: Finding, facts: Facts) -> bool:
    page = facts.document.page_at(finding.offset)
    return any(region.start <= finding.offset < region.end for region in facts.utf16_regions(page))


def judge(examiner: Examiner, index: Index) -> Verdict:
    document, charset = examiner.document, examiner.document.charset
    if refused := refusal(document):
        diagnosis = Diagnosis.NOT_TEXT if refused.code == Code.BINARY else Diagnosis.OTHER_ENCODING
        return Verdict(diagnosis, describe(refused, examiner.facts))
    if verdict := _in_disguise(examiner.facts, index):
        return verdict
    if not (index.total.invalid or index.counts):
        return Verdict(Diagnosis.CLEAN, Advice(_all_is_well(index)))
    if looks_like_data(examiner.facts):
        return Verdict(
            Diagnosis.NOT_TEXT, Advice("This is most likely not text: it is full of control bytes.")
        )
    if verdict := _appended(examiner, index):
        return verdict
    if charset is not UTF8 and not document.reading.bom and _is_really_utf8(index):
        return _other_encoding(f"This is most likely UTF-8, which reads wrongly as {charset.name}.", UTF8)
    return _explain_faults(examiner, index) if index.total.invalid else _explain_warnings(examiner, index)


def with_bom_mentioned(verdict: Verdict, document: Document) -> Verdict:
    """A leading BOM is no finding, but nothing shows it and it trips many programs."""
    if not document.reading.bom:
        return verdict
    own, bom = verdict.advice.sentence, _about_the_bom(document)
    # A remedy is printed last, and must follow the sentence that it belongs to.
    sentence = f"{bom} {own}" if verdict.advice.remedy else f"{own} {bom}"
    return verdict._replace(advice=Advice(sentence, verdict.advice.remedy))


def _about_the_bom(document: Document) -> str:
    from mojiscope.document.csv_positions import delimiter_of

    start = "The file starts with a BOM"
    if document.charset is not UTF8:
        return f"{start}."
    effect = "takes it as text"
    if delimiter := delimiter_of(document):
        name = first_line(document.first_page.decode("replace")).partition(delimiter)[0]
        name = name[:_LONGEST_COLUMN_NAME] + "..." * (len(name) > _LONGEST_COLUMN_NAME)
        start += ", which tells Excel that it is UTF-8"
        effect = f"reads the first column's name as {chr(0xFEFF) + name!r}"
    return f"{start}; a program that expects none {effect} (--bom remove drops it)."


def _other_encoding(sentence: str, charset: Charset) -> Verdict:
    return Verdict(Diagnosis.OTHER_ENCODING, Advice(sentence, Remedy(Setting.SOURCE, charset.name)), charset)


def _all_is_well(index: Index) -> str:
    if not index.document.size:
        return "The file is empty."
    return (
        "Plain ASCII, and so valid UTF-8."
        if index.is_ascii
        else f"Valid {index.document.charset.name} throughout."
    )


def _in_disguise(facts: Facts, index: Index) -> Verdict | None:
    """Encodings that can pass for valid 8-bit text."""
    document = facts.document
    if document.reading.bom or not document.charset.extends_ascii:
        return None
    for shift, name in _SHIFTS.items() if index.is_ascii else ():
        if shift in document.head:
            return _other_encoding(f"This is most likely {name}: it has its shift sequences.", CHARSETS[name])
    if control_count(document.head):
        from mojiscope.rules.utf16_region import wide_reading

        if wide := wide_reading(facts):
            return _other_encoding(f"This is most likely {wide.name} with no BOM.", wide)
    return None


def _findings(examiner: Examiner, index: Index, codes: frozenset[Code]) -> Iterator[Finding]:
    return (finding for found in islice(by_page(examiner, index, codes), _PAGES_TO_TRY) for finding in found)


def _first(examiner: Examiner, index: Index, code: Code) -> Finding | None:
    return next(_findings(examiner, index, frozenset({code})), None) if index.counts[code] else None


def _appended(examiner: Examiner, index: Index) -> Verdict | None:
    name = examiner.document.charset.name
    if region := _first(examiner, index, Code.ASCII_REGION):
        sentence = f"This is {name} with 8-bit text appended; split the file at offset {region.offset}."
        return Verdict(Diagnosis.MIXED, Advice(sentence))
    if not (region := _first(examiner, index, Code.UTF16_REGION)):
        return None
    from mojiscope.rules.utf16_region import region_of

    sentence, stray = (
        f"This is {name} with {region_of(region).charset.name} text appended at offset {region.offset}",
        None,
    )
    faults = islice(_findings(examiner, index, FAULTS), _FAULTS_TO_TRY)
    if not all(_is_in_utf16(fault, examiner.facts) for fault in faults):
        from mojiscope.diagnose.suggest.sample import best_fallback

        if stray := best_fallback(index):
            sentence += f", and stray bytes that --fallback {stray.name} most likely mends"
    return Verdict(
        Diagnosis.UTF16_APPENDED, Advice(f"{sentence}.", Remedy(Setting.FIX, Code.UTF16_REGION)), stray
    )


def _is_really_utf8(index: Index) -> bool:
    from mojiscope.diagnose.suggest.sample import sample_of

    return looks_like_utf8(sample_of(index))


def _explain_faults(examiner: Examiner, index: Index) -> Verdict:
    from mojiscope.diagnose.faults import are_cuts

    document, charset = examiner.document, examiner.document.charset
    faults = list(islice(_findings(examiner, index, FAULTS), _FAULTS_TO_TRY))
    if faults and are_cuts(faults, document):
        cause = (
            "at its end; fetch it again"
            if faults[0].end == document.size
            else "most likely by a field's byte limit"
        )
        sentence = (
            f"This is {charset.name}, cut off in mid-character {cause}. The lost part can only be marked."
        )
        return Verdict(Diagnosis.CUT_OFF, Advice(sentence, Remedy(Setting.INVALID, "replace")))
    if faults and faults[0].code == Code.CESU_8:
        sentence = "This is UTF-8 with surrogate pairs written as six bytes (CESU-8), as Java and Oracle do."
        return Verdict(Diagnosis.DAMAGED, Advice(sentence, Remedy(Setting.FIX, Code.CESU_8)))
    # Whole ill-formed sequences come from a careless UTF-8 writer, not from another encoding.
    is_careless = bool(faults) and all(
        f.code in (Code.OVERLONG, Code.SURROGATE, Code.OUT_OF_RANGE) for f in faults
    )
    if verdict := None if is_careless else _in_legacy_bytes(index):
        return verdict
    count = plural(index.total.invalid, "invalid sequence")
    sentence = f"This is damaged {charset.name}: no other encoding explains its {count}."
    return Verdict(Diagnosis.DAMAGED, Advice(sentence, Remedy(Setting.INVALID, "replace")))


def _in_legacy_bytes(index: Index) -> Verdict | None:
    from mojiscope.diagnose.faults import holds_real_utf8
    from mojiscope.diagnose.suggest.sample import best_fallback, best_reading
    from mojiscope.rules.widening import reads_the_same, remedy_by

    document, charset = index.document, index.document.charset
    if charset is UTF8 and (document.reading.bom or holds_real_utf8(index)):
        if stray := best_fallback(index):
            sentence = f"This is valid UTF-8 but for stray bytes that are most likely {stray.name}."
            return Verdict(Diagnosis.MIXED, Advice(sentence, Remedy(Setting.FALLBACK, stray.name)), stray)
    elif not document.reading.bom and (other := best_reading(index)):
        if other in supersets(charset) and not reads_the_same(document, other):
            sentence = (
                f"This is {charset.name} with a few characters of {other.name}, "
                "which reads some of the others differently."
            )
            return Verdict(Diagnosis.MIXED, Advice(sentence, remedy_by(document, other)), other)
        return _other_encoding(f"This is most likely {other.name} throughout, not {charset.name}.", other)
    return None


def _explain_warnings(examiner: Examiner, index: Index) -> Verdict:
    valid = f"This is valid {examiner.document.charset.name}"
    if damaged := _first(examiner, index, Code.MOJIBAKE):
        from mojiscope.history.mojibake import describe_chain
        from mojiscope.rules.mojibake import Misread

        assert isinstance(damaged.detail, Misread)
        sentence = f"{valid}, but it holds mojibake: {describe_chain(damaged.detail.chain)}."
        return Verdict(Diagnosis.MOJIBAKE, Advice(sentence, Remedy(Setting.FIX, Code.MOJIBAKE)))
    code = min(index.counts, key=lambda code: (CODES[code].severity is Severity.NOTE, -index.counts[code]))
    example = _first(examiner, index, code)
    remedy = describe(example, examiner.facts).remedy if example else None
    if remedy and remedy.setting is Setting.SOURCE:
        return _other_encoding(f"{valid}, but it is most likely {remedy.value}.", CHARSETS[remedy.value])
    return Verdict(Diagnosis.BLEMISHED, Advice(f"{valid}, but it holds {CODES[code].title}.", remedy))
