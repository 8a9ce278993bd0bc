"""Readings of a file, each verified against all of it."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import ASCII, UTF8, Charset, supersets
from mojiscope.diagnose.suggest.sample import FAR_BEHIND, ranked
from mojiscope.diagnose.verdict import Diagnosis, judge
from mojiscope.document.compare import Difference, first_difference
from mojiscope.document.labels import find_labels
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.codes import Code
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice
from mojiscope.scan.examine import Examiner
from mojiscope.scan.index import Index
from mojiscope.scan.scanner import build_index
from mojiscope.system.parallel import ordered_map

_MOST_CANDIDATES = 5
# Multi-byte readings take a pass over the file each.
_MOST_TRIES = 12
_SAMPLE_LENGTH = 60


class Candidate(NamedTuple):
    charset: Charset
    same_text: list[Charset]
    reason: str
    sample: str
    differs: Difference | None = None  # from the next candidate


class Suggestions(NamedTuple):
    verdict: str  # certain, likely, mixed or binary
    advice: Advice
    candidates: list[Candidate]


def suggest(source: Source) -> Suggestions:
    document = Document(source)
    examiner = Examiner(Facts(document), FAULTS | {Code.UTF16_REGION, Code.ASCII_REGION, Code.NUL})
    index = build_index(examiner, budget=100, lines=False)
    verdict = judge(examiner, index)
    if verdict.diagnosis is Diagnosis.NOT_TEXT:
        return Suggestions("binary", verdict.advice, [])
    is_in_doubt = verdict.diagnosis is Diagnosis.OTHER_ENCODING
    candidates = _Verifier(index, verdict.suspect).candidates() if is_in_doubt else []
    if candidates and candidates[0].charset not in (UTF8, ASCII):
        return Suggestions("likely", Advice(f"Most likely {candidates[0].charset.name}."), candidates)
    if index.total.invalid or verdict.diagnosis in (
        Diagnosis.UTF16_APPENDED,
        Diagnosis.MIXED,
        Diagnosis.OTHER_ENCODING,
    ):
        no_fit = Advice("No one encoding reads the whole file.")
        return Suggestions(
            "mixed", no_fit if verdict.diagnosis is Diagnosis.OTHER_ENCODING else verdict.advice, []
        )
    if document.reading.bom:
        candidate = Candidate(
            document.charset, [], "its BOM says so, and all of it is valid", _excerpt(document)
        )
    elif index.is_ascii:
        candidate = Candidate(
            ASCII, [UTF8], "every byte is ASCII, which most encodings read alike", _excerpt(document)
        )
    else:
        candidate = Candidate(
            UTF8, [], "all of it is valid UTF-8, with multi-byte characters", _excerpt(document)
        )
    return Suggestions("certain", Advice(f"This is {candidate.charset.name}."), [candidate])


def _excerpt(document: Document) -> str:
    """The first words that are not ASCII, within the first megabytes."""
    blocks = (document.block(pages).decode("replace") for pages in document.block_ranges()[:64])
    text = next((text for text in blocks if not text.isascii()), None) or document.first_page.decode(
        "replace"
    )
    first = next((at for at, character in enumerate(text) if character > "\x7f"), 0)
    start = max(first - _SAMPLE_LENGTH // 3, text.rfind("\n", 0, first) + 1)
    return " ".join(text[start : start + _SAMPLE_LENGTH].split())


class _Verifier:
    def __init__(self, index: Index, favourite: Charset | None) -> None:
        self._index, self._source, self._favourite = index, index.document.source, favourite

    def candidates(self) -> list[Candidate]:
        found: list[Candidate] = []
        tries = 0
        for charset, fit in self._in_order():
            room = len(found) < _MOST_CANDIDATES or self._is_kin(charset, found[0].charset)
            if not charset.is_single_byte:
                tries += 1
                if not room or tries > _MOST_TRIES:
                    continue
            if not self._is_valid(charset):
                continue
            if twin := next((c for c in found if self._read_alike(c.charset, charset)), None):
                twin.same_text.append(charset)
            elif room:
                found.append(Candidate(charset, [], self._reason(charset, fit), _excerpt(self._as(charset))))
        for number, following in enumerate(found[1:]):
            differs = first_difference(self._as(found[number].charset), following.charset)
            found[number] = found[number]._replace(differs=differs)
        return found

    def _in_order(self) -> Iterator[tuple[Charset, str]]:
        """Each encoding to try, with what its statistics say."""
        readings = ranked(self._index)
        fits = {self._favourite: "its bytes have that shape"} if self._favourite else {}
        for reading in readings:
            if reading.score < readings[0].score - FAR_BEHIND:
                fits[reading.charset] = "but its letters are far less likely"
            else:
                fits[reading.charset] = f"its letters fit {reading.language or 'real text'}"
        return iter(fits.items())

    @staticmethod
    def _is_kin(one: Charset, other: Charset) -> bool:
        return one in supersets(other) or other in supersets(one)

    def _as(self, charset: Charset) -> Document:
        return Document(self._source, Choice(charset))

    @cached_property
    def _bytes_present(self) -> bytes:
        """One pass settles every single-byte encoding."""
        document, seen = self._index.document, bytearray()

        def census(pages: range) -> bytes:
            for block in map(document.block, document.block_ranges(pages)):
                seen.extend(set(block.data.translate(None, seen)))
            return bytes(seen)

        return bytes(set().union(*ordered_map(census, document.stretch_ranges())))

    def _is_valid(self, charset: Charset) -> bool:
        if charset.is_single_byte:
            return "\ufffd" not in decoder_for(charset).decode(self._bytes_present, "replace")
        document = self._as(charset)
        faults = ordered_map(
            lambda pages: document.block(pages).replaced()[1], document.block_ranges(), worthwhile=16
        )
        with closing(faults):
            return not any(faults)

    def _read_alike(self, one: Charset, other: Charset) -> bool:
        if one.is_single_byte and other.is_single_byte:
            return decoder_for(one).decode(self._bytes_present) == decoder_for(other).decode(
                self._bytes_present
            )
        return first_difference(self._as(one), other) is None

    def _reason(self, charset: Charset, fit: str) -> str:
        labels = [label for label in find_labels(self._index.document) if label.names(charset)]
        return "; ".join(
            [*(f"its {label.syntax} label says so" for label in labels[:1]), "valid throughout", fit]
        )
