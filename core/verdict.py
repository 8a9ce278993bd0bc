"""One plain sentence on what a file most likely is, and the one setting that acts on it."""

import re
from enum import Enum
from itertools import islice
from typing import NamedTuple

from mojiscope.core.characters import plural, shown
from mojiscope.core.charsets import UTF8, Charset, Family
from mojiscope.core.decoders import decoder_for
from mojiscope.core.decoders.base import is_mark
from mojiscope.core.document import Document
from mojiscope.core.examine import Examiner, describe, refusal
from mojiscope.core.findings.binary import looks_like_data
from mojiscope.core.findings.catalogue import KINDS
from mojiscope.core.findings.model import Advice, Finding, Remedy, Severity
from mojiscope.core.index import Index
from mojiscope.core.listing import by_page

FAULTS = frozenset(code for code, kind in KINDS.items() if kind.module == "invalid")
_PAGES_TO_TRY = 256
_NON_ASCII = re.compile(rb"[\x80-\xff]+")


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


def advise(finding: Finding, examiner: Examiner, verdict: Verdict | None) -> Advice:
    """A finding's own words, and for a fault what the verdict adds to them."""
    advice = describe(finding, examiner.facts)
    if advice.remedy or not verdict or finding.code not in FAULTS:
        return advice
    if verdict.diagnosis is Diagnosis.UTF16_APPENDED:
        page = examiner.document.page(examiner.document.page_number(finding.offset))
        if any(region.start <= finding.offset < region.end for region in examiner.facts.utf16_regions(page)):
            return Advice(f"{advice.sentence} It lies in UTF-16 text.", verdict.advice.remedy)
    if not (suspect := verdict.suspect):
        return advice
    length = finding.length if suspect.is_single_byte else 4
    meant = decoder_for(suspect).decode(
        examiner.document.source.read(finding.offset, finding.offset + length)
    )
    if not suspect.extends_ascii or not meant or is_mark(meant[0]):
        return Advice(advice.sentence, verdict.advice.remedy if not suspect.extends_ascii else None)
    spelled = meant if suspect.is_single_byte and len(meant) > 1 and meant.isprintable() else shown(meant[0])
    return Advice(f"{advice.sentence} In {suspect.name} it is {spelled}.", verdict.advice.remedy)


def judge(examiner: Examiner, index: Index) -> Verdict:
    document, charset = examiner.document, examiner.document.charset
    if refused := refusal(document):
        diagnosis = Diagnosis.NOT_TEXT if refused.code == "binary" else Diagnosis.OTHER_ENCODING
        return Verdict(diagnosis, describe(refused, examiner.facts))
    if not (index.total.invalid or index.counts):
        return Verdict(Diagnosis.CLEAN, Advice(_all_is_well(document, index)))
    if looks_like_data(document):
        return Verdict(
            Diagnosis.NOT_TEXT, Advice("This is most likely not text: it is full of control bytes.")
        )
    if charset.extends_ascii and (verdict := _wide_text(examiner, index)):
        return verdict
    if charset is not UTF8 and not document.reading.bom and _is_really_utf8(document, index):
        sentence = f"This is most likely UTF-8, which reads as mojibake in {charset.name}."
        return Verdict(Diagnosis.OTHER_ENCODING, Advice(sentence, Remedy("source", UTF8.name)), UTF8)
    return _explain_faults(examiner, index) if index.total.invalid else _explain_warnings(examiner, index)


def _all_is_well(document: Document, index: Index) -> str:
    if not document.size:
        return "The file is empty."
    if document.charset is UTF8 and index.total.code_points == document.size:
        for name, shift in (("iso-2022-jp", b"\x1b$B"), ("iso-2022-kr", b"\x1b$)C")):
            if shift in document.head:
                return f"Plain ASCII, but with the shift sequences of {name}, which it most likely is."
        return "Plain ASCII, and so valid UTF-8."
    return f"Valid {document.charset.name} throughout."


def _first(examiner: Examiner, index: Index, codes: frozenset[str]) -> Finding | None:
    pages = islice(by_page(examiner, index, codes), _PAGES_TO_TRY)
    return next((found[0] for found in pages if found), None)


def _wide_text(examiner: Examiner, index: Index) -> Verdict | None:
    """UTF-16 or UTF-32 with no BOM, or UTF-16 appended to other text."""
    document = examiner.document
    if b"\0" in document.head and not document.reading.bom:
        from mojiscope.core.suggest.sample import wide_reading

        if wide := wide_reading(examiner.facts):
            advice = Advice(f"This is most likely {wide.name} with no BOM.", Remedy("source", wide.name))
            return Verdict(Diagnosis.OTHER_ENCODING, advice, wide)
    region = _first(examiner, index, frozenset({"utf16-region"})) if index.counts["utf16-region"] else None
    if region:
        name = region.detail.charset.name
        sentence = (
            f"This is {document.charset.name} with {name} text appended, from offset {region.offset:,}."
        )
        return Verdict(Diagnosis.UTF16_APPENDED, Advice(sentence, Remedy("fix", "utf16-region")))
    return None


def _is_really_utf8(document: Document, index: Index) -> bool:
    from mojiscope.core.suggest.sample import sample_of

    sample = sample_of(index)
    text = sample.decode(errors="replace")[:-1]
    return not text.isascii() and "\ufffd" not in text


def _explain_faults(examiner: Examiner, index: Index) -> Verdict:
    document, charset, invalid = examiner.document, examiner.document.charset, index.total.invalid
    if invalid == 1 and _is_cut_off(examiner, index):
        sentence = (
            f"This is {charset.name}, cut off in mid-character; fetch it again, or drop the broken end."
        )
        return Verdict(Diagnosis.CUT_OFF, Advice(sentence, Remedy("invalid", "skip")))
    first = _first(examiner, index, FAULTS)
    if first and first.code == "cesu-8":
        sentence = "This is UTF-8 with surrogate pairs written as six bytes (CESU-8), as Java and Oracle do."
        return Verdict(Diagnosis.DAMAGED, Advice(sentence, Remedy("fix", "cesu-8")))
    from mojiscope.core.suggest.sample import best_fallback, best_reading

    if charset is UTF8 and (document.reading.bom or _holds_real_utf8(index)):
        if stray := best_fallback(index):
            sentence = (
                f"This is UTF-8 with stray bytes that are most likely {stray.name}; the rest is valid UTF-8."
            )
            return Verdict(Diagnosis.MIXED, Advice(sentence, Remedy("fallback", stray.name)), stray)
    elif not document.reading.bom and (other := best_reading(index)):
        sentence = f"This is not {charset.name}: it is most likely {other.name} throughout."
        return Verdict(Diagnosis.OTHER_ENCODING, Advice(sentence, Remedy("source", other.name)), other)
    sentence = f"This is damaged {charset.name}: no other encoding explains its {plural(invalid, 'invalid sequence')}."
    return Verdict(Diagnosis.DAMAGED, Advice(sentence, Remedy("invalid", "replace")))


def _surplus_bytes(index: Index) -> int:
    """Bytes beyond one per character or fault."""
    return index.scanned - index.document.start - index.total.code_points - index.total.invalid


def _is_cut_off(examiner: Examiner, index: Index) -> bool:
    document = examiner.document
    last = list(examiner.findings(document.page(document.page_number(document.size))))[-1:]
    if not (last and last[0].code == "truncated" and last[0].end == document.size):
        return False
    # A lone E9 after ASCII is far more likely é than the start of something longer.
    alone = document.charset is UTF8 and not (_surplus_bytes(index) or document.reading.bom)
    return not alone or document.source.read(last[0].offset, document.size) in (b"\xc2", b"\xc3")


def _holds_real_utf8(index: Index) -> bool:
    """Legacy text is valid UTF-8 here and there by chance. Is there more than chance gives?"""
    from mojiscope.core.suggest.sample import sample_of

    surplus = _surplus_bytes(index)
    if not surplus or surplus > 2 * index.total.invalid:
        return bool(surplus)
    start = index.document.start
    for stretch in index.stretches:
        if not stretch.tally.invalid and stretch.tally.code_points < stretch.end - start:
            return True
        start = stretch.end
    sample = sample_of(index, budget=256 << 10)
    broken = convincing = 0
    for run in _NON_ASCII.finditer(sample):
        text = run[0].decode(errors="replace")
        if "\ufffd" in text:
            broken += 1
            convincing += len(max(text.split("\ufffd"), key=len)) >= 8
        else:
            in_latin_word = any(sample[at : at + 1].islower() for at in (run.start() - 1, run.end()))
            everyday = all(
                c <= "\xff" or "\u2010" <= c <= "\u2192" or (c <= "\u017f" and in_latin_word) for c in text
            )
            long_runs = len(sample) < 4 * broken  # other scripts, where short valid runs are common
            convincing += (
                len(run[0]) >= 8 or text[0] > "\uffff" or (everyday and (in_latin_word or not long_runs))
            )
    return convincing > broken / 50


def _explain_warnings(examiner: Examiner, index: Index) -> Verdict:
    valid = f"This is valid {examiner.document.charset.name}"
    if index.counts["mojibake"] and (damaged := _first(examiner, index, frozenset({"mojibake"}))):
        from mojiscope.core.mojibake import describe_chain

        sentence = f"{valid}, but it holds mojibake: {describe_chain(damaged.detail[1])}."
        return Verdict(Diagnosis.MOJIBAKE, Advice(sentence, Remedy("fix", "mojibake")))
    code = min(index.counts, key=lambda code: (KINDS[code].severity is Severity.NOTE, -index.counts[code]))
    example = _first(examiner, index, frozenset({code}))
    remedy = describe(example, examiner.facts).remedy if example else None
    if remedy and remedy.setting == "source" and examiner.document.charset.family is Family.SINGLE_BYTE:
        return Verdict(
            Diagnosis.OTHER_ENCODING, Advice(f"{valid}, but it is most likely {remedy.value}.", remedy)
        )
    return Verdict(Diagnosis.BLEMISHED, Advice(f"{valid}, but it holds {KINDS[code].title}.", remedy))
