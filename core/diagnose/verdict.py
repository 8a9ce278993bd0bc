"""From a scan to a verdict. The planner is loaded only for a file that gives it cause."""

from collections.abc import Iterator
from itertools import islice

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import CHARSETS, UTF8, Family, supersets
from mojiscope.codes import Code
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.pages import Document, spread
from mojiscope.rules.catalogue import CODES, FAULTS
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Setting, Severity
from mojiscope.rules.raw_data import looks_like_data
from mojiscope.rules.surroundings import first_line
from mojiscope.scan.examine import SIEVE_SIZE, Examiner, describe, refusal
from mojiscope.scan.index import Index
from mojiscope.scan.queries import by_page
lazy from mojiscope.conversion.plan import Plan
lazy from mojiscope.diagnose.confidence import is_mere_guess
lazy from mojiscope.diagnose.framing import frames
lazy from mojiscope.diagnose.planner import Planned, Planner
lazy from mojiscope.diagnose.prices import Prices
lazy from mojiscope.diagnose.story import tell
lazy from mojiscope.document.csv_positions import delimiter_of
lazy from mojiscope.history.escapes import Unescaped, has_escapes
lazy from mojiscope.language.oddness import is_ordinary

# Of a large file: the pages with findings, those that the sieve suspects, and any.
_PAGES_OF_EACH_KIND = 96
_PAGES_TO_TRY = 256
NOT_TEXT = "This is most likely not text: it is full of control bytes."
_LONGEST_COLUMN_NAME = 24
# Findings that the planner may be able to explain.
_SIGNS = FAULTS | {
    Code.UTF16_REGION, Code.ASCII_REGION, Code.NUL, Code.STRAY_BOM, Code.DOUBLED_CR, Code.FOLDED_CHARACTER
}  # fmt: skip


def judge(examiner: Examiner, index: Index) -> Verdict:
    document, facts = examiner.document, examiner.facts
    if refused := refusal(document):
        sentence, remedy = describe(refused, facts)
        diagnosis = Diagnosis.NOT_TEXT if refused.code == Code.BINARY else Diagnosis.OTHER_ENCODING
        return Verdict(diagnosis, sentence, (remedy,) if remedy else ())
    pages = _telling_pages(index)
    has_signs = index.total.invalid or not _SIGNS.isdisjoint(index.counts) or _has_controls(document)
    verdict = None
    if has_signs or (Code.MOJIBAKE in examiner.codes and _looks_odd(index, pages)):
        verdict = _planned(examiner, index, pages)
    return verdict or _without_damage(examiner, index)


def unplaced_findings(verdict: Verdict) -> list[Finding]:
    """One for damage to the whole file, which no page may show."""
    is_wrapped = verdict.repair and verdict.repair.wrapping
    return [Finding(0, 1, Code.MOJIBAKE, Advice(verdict.sentence))] if is_wrapped else []


def _has_controls(document: Document) -> bool:
    """UTF-16 and ISO-2022 can pass for valid 8-bit text."""
    return document.charset is UTF8 and any(
        sign in document.head for sign in (b"\0", b"\x1b$", b"\x04", b"\x03")
    )


def _telling_pages(index: Index) -> list[int]:
    if index.document.size < SIEVE_SIZE:
        return list(range(index.document.page_count))
    found, suspects = list(index.pages_with(_SIGNS)), list(index.suspect_pages())
    kinds = (found, suspects, range(index.document.page_count))
    return sorted({pages[number] for pages in kinds for number in spread(len(pages), _PAGES_OF_EACH_KIND)})


def _looks_odd(index: Index, pages: list[int]) -> bool:
    document = index.document
    is_escaped = has_escapes(document)
    for page in map(document.page, pages if is_escaped or not index.is_ascii else ()):
        text = Unescaped(page.text.encode()).data.decode() if is_escaped else page.text
        if not text.isascii() and not is_ordinary(text):
            return True
    return False


def _planned(examiner: Examiner, index: Index, pages: list[int]) -> Verdict | None:
    document = examiner.document
    if is_data(examiner.facts):
        return Verdict(Diagnosis.NOT_TEXT, NOT_TEXT) if index.total.invalid or index.counts else None
    if widened := _by_a_superset(examiner, index):
        return widened
    verdict = tell(_unasked(document, pages), document)
    if document.reading.chosen and not document.reading.bom and (verdict or index.counts[Code.NUL]):
        return _against_the_choice(document, index, verdict) or verdict
    return verdict


def _unasked(document: Document, pages: list[int]) -> Planned:
    """A guess that `mend` would offer is no ground for a warning."""
    planner = Planner(document, Plan(), pages)
    planned = planner.diagnose()
    return planner.diagnose(finds_mojibake=False) if is_mere_guess(planned) else planned


def _by_a_superset(examiner: Examiner, index: Index) -> Verdict | None:
    """For text in the encoding that the user named, with a few characters that only a wider one has."""
    document = examiner.document
    if not (index.total.invalid and supersets(document.charset)) or document.charset.is_single_byte:
        return None
    first = next(_findings(examiner, index, FAULTS), None)
    remedy = describe(first, examiner.facts).remedy if first else None
    if not remedy or remedy.setting not in (Setting.SOURCE, Setting.FALLBACK):
        return None
    wider = Document(document.source, Choice(CHARSETS[remedy.value]))
    if any(wider.block(pages).replaced()[1] for pages in wider.block_ranges()):
        return None
    sentence = f"This is {document.charset.name} with a few characters of {remedy.value}"
    if remedy.setting is Setting.SOURCE:
        return Verdict(Diagnosis.OTHER_ENCODING, f"{sentence}.", (remedy,))
    return Verdict(Diagnosis.MIXED, f"{sentence}, which reads some others differently.", (remedy,))


def is_data(facts: Facts) -> bool:
    """Full of control bytes, and not because it is UTF-16 in disguise."""
    if not looks_like_data(facts):
        return False
    return not any(frame.is_good_text for frame in frames(facts, Prices())[:1])


def _against_the_choice(document: Document, index: Index, own: Verdict | None) -> Verdict | None:
    """What the file is, if that is not what the user took it for."""
    charset, unchosen = document.charset, Document(document.source)
    planned = _unasked(unchosen, _telling_pages(index))
    verdict = tell(planned, unchosen)
    as_utf8 = Remedy(Setting.SOURCE, UTF8.name)
    if not verdict:
        if charset is UTF8 or not (planned.trial.lines_beyond_ascii or charset.family is Family.UTF16):
            return None
        sentence = f"This is most likely UTF-8, which reads wrongly as {charset.name}."
        return Verdict(Diagnosis.OTHER_ENCODING, sentence, (as_utf8,))
    source = next((remedy for remedy in verdict.plan if remedy.setting is Setting.SOURCE), None)
    if verdict.doubt or (source and source.value == charset.name) or not verdict.steps:
        return None
    if charset is UTF8:
        return verdict
    sentence = verdict.sentence.replace("not UTF-8", f"not {charset.name}")
    repair = own.repair if own else None
    return verdict._replace(
        sentence=sentence, plan=verdict.plan if source else (as_utf8, *verdict.plan), repair=repair
    )


def _without_damage(examiner: Examiner, index: Index) -> Verdict:
    if not index.counts:
        return Verdict(Diagnosis.CLEAN, _all_is_well(index))
    valid = f"This is valid {examiner.document.charset.name}"
    code = min(index.counts, key=lambda code: (CODES[code].severity is Severity.NOTE, -index.counts[code]))
    example = next(_findings(examiner, index, frozenset({code})), None)
    remedy = describe(example, examiner.facts).remedy if example else None
    if remedy and remedy.setting is Setting.SOURCE:
        return Verdict(Diagnosis.OTHER_ENCODING, f"{valid}, but it is most likely {remedy.value}.", (remedy,))
    return Verdict(Diagnosis.BLEMISHED, f"{valid}, but it holds {CODES[code].title}.", further=remedy)


def _findings(examiner: Examiner, index: Index, codes: frozenset[Code]) -> Iterator[Finding]:
    for found in islice(by_page(examiner, index, codes), _PAGES_TO_TRY):
        yield from found


def _all_is_well(index: Index) -> str:
    if not index.document.size:
        return "The file is empty."
    return (
        "Plain ASCII, and so valid UTF-8."
        if index.is_ascii
        else f"Valid {index.document.charset.name} throughout."
    )


def with_bom_mentioned(verdict: Verdict, document: Document) -> Verdict:
    """A leading BOM is no finding, but nothing shows it and it trips many programs."""
    if not document.reading.bom:
        return verdict
    return verdict._replace(sentence=f"{verdict.sentence} {_about_the_bom(document)}")


def _about_the_bom(document: Document) -> str:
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
