"""The readings of a file, ranked, and each verified against all of it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import ASCII, CHARSETS, UTF8, Charset, Family, supersets
from mojiscope.codes import Code
from mojiscope.diagnose.model import Diagnosis, RankedReading, Verdict
from mojiscope.diagnose.verdict import judge
from mojiscope.document.compare import Difference, first_difference, reads_alike
from mojiscope.document.labels import find_labels
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.history.undo import is_flawless
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Setting
from mojiscope.scan.examine import Examiner
from mojiscope.scan.index import Index
from mojiscope.scan.scanner import build_index
from mojiscope.system.parallel import ordered_map
lazy from mojiscope.diagnose.readings import ranked_readings

_MOST_CANDIDATES = 5
_SAMPLE_LENGTH = 60
_BEYOND_ASCII = re.compile("[^\0-\x7f]")
_FAR_BEHIND = 20  # nats
_CODES = FAULTS | {Code.UTF16_REGION, Code.ASCII_REGION, Code.NUL, Code.MOJIBAKE}


class Candidate(NamedTuple):
    charset: Charset
    same_text: list[Charset]
    reason: str
    sample: str
    differs: Difference | None = None  # from the next candidate


class Suggestions(NamedTuple):
    kind: str  # certain, likely, mixed or binary
    verdict: Verdict
    candidates: list[Candidate]


def suggest(source: Source, most: int = _MOST_CANDIDATES) -> Suggestions:
    document = Document(source)
    examiner = Examiner(Facts(document), _CODES)
    # Faults are cause enough to ask the planner, and need not be told apart.
    is_faulty = document.block(document.block_ranges()[0]).replaced()[1] > 0
    index = build_index(examiner, budget=0 if is_faulty else 100, lines=False)
    verdict = judge(examiner, index)
    if verdict.diagnosis is Diagnosis.NOT_TEXT:
        return Suggestions("binary", verdict, [])
    favourite = next(
        (CHARSETS[remedy.value] for remedy in verdict.plan if remedy.setting is Setting.SOURCE), None
    )
    is_in_doubt = bool(verdict.doubt and index.total.invalid and not document.reading.bom)
    if (verdict.diagnosis is Diagnosis.OTHER_ENCODING or is_in_doubt) and (
        candidates := _Verifier(index, favourite, verdict.readings).candidates(most)
    ):
        return Suggestions("likely", verdict, candidates)
    is_wrapped = verdict.repair and verdict.repair.wrapping and not verdict.repair.wrapping.read_as
    if (
        index.total.invalid
        or is_wrapped
        or verdict.diagnosis in (Diagnosis.UTF16_APPENDED, Diagnosis.MIXED, Diagnosis.OTHER_ENCODING)
    ):
        return Suggestions("mixed", verdict, [])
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
    if not verdict.steps:
        verdict = Verdict(Diagnosis.CLEAN, f"This is {candidate.charset.name}.")
    return Suggestions("certain", verdict, [candidate])


def _excerpt(document: Document) -> str:
    """The first words that are not ASCII, within the first megabytes."""
    blocks = (
        pages
        for pages in document.block_ranges()[:64]
        if not document.block(pages).decode("replace").isascii()
    )
    texts = (
        document.page(number).decode("replace") for pages in chain([range(1)], blocks) for number in pages
    )
    return excerpt_in(
        next((text for text in texts if not text.isascii()), None) or document.first_page.decode("replace")
    )


def excerpt_in(text: str, length: int = _SAMPLE_LENGTH) -> str:
    first = found.start() if (found := _BEYOND_ASCII.search(text)) else 0
    start = max(first - length // 3, text.rfind("\n", 0, first) + 1)
    return " ".join(text[start : start + length].split())


@cache
def _kin(charset: Charset) -> list[Charset]:
    """Those that could give the same text. A multi-byte one takes a pass over the file, so few are tried."""
    others = [other for other in CHARSETS.values() if other != charset and other.family is charset.family]
    if charset.is_single_byte:
        return others
    is_legacy = charset.family in (Family.MULTI_BYTE, Family.ISO2022)
    return [
        other
        for other in others
        if is_legacy and (charset in supersets(other) or other in supersets(charset))
    ]


class _Verifier:
    def __init__(self, index: Index, favourite: Charset | None, readings: Sequence[RankedReading]) -> None:
        self._readings = readings
        self._as = cache(lambda charset: Document(self._source, Choice(charset)))
        # What a single-byte page makes of the bytes that the file has.
        self._characters = cache(lambda charset: decoder_for(charset).decode(self._bytes_present))
        self._index, self._source, self._favourite = index, index.document.source, favourite

    def candidates(self, most: int) -> list[Candidate]:
        found: list[Candidate] = []
        for charset, fit in self._in_order():
            if len(found) == most:
                break
            if not self._is_valid(charset):
                if charset == self._favourite:
                    return []  # another reading that happens to be valid would only be garbage
            elif not any(charset in (one.charset, *one.same_text) for one in found):
                twins = self._twins(charset)
                found.append(
                    Candidate(charset, twins, self._reason(charset, fit), _excerpt(self._as(charset)))
                )
        for number, following in enumerate(found[1:]):
            differs = first_difference(self._as(found[number].charset), following.charset)
            found[number] = found[number]._replace(differs=differs)
        return found

    def _in_order(self) -> Iterator[tuple[Charset, str]]:
        """Each encoding to try, with what the model says of it."""
        readings = self._readings or ranked_readings(self._index, self._favourite)
        fits = {self._favourite: "its bytes have that shape"} if self._favourite else {}
        if self._favourite and self._favourite.family is Family.MULTI_BYTE:
            subsets = [other for other in CHARSETS.values() if self._favourite in supersets(other)]
            fits |= dict.fromkeys(
                subsets[:1], f"a subset of {self._favourite.name} that reads some symbols otherwise"
            )
        for reading in readings:
            if reading.cost > readings[0].cost + _FAR_BEHIND and reading.charset != self._favourite:
                fits[reading.charset] = "but its letters are far less likely"
            else:
                fits[reading.charset] = f"its letters fit {reading.language or 'real text'}"
        return iter(fits.items())

    def _twins(self, charset: Charset) -> list[Charset]:
        if not charset.is_single_byte:
            return [other for other in _kin(charset) if reads_alike(self._as(charset), other)]
        own = self._characters(charset)
        return [other for other in _kin(charset) if self._characters(other) == own]

    @cached_property
    def _bytes_present(self) -> bytes:
        """One pass settles every single-byte encoding."""
        document, seen = self._index.document, bytearray()

        def census(pages: range) -> bytes:
            for block in map(document.block, document.block_ranges(pages)):
                rest = block.data.translate(None, seen)
                while rest:  # the first few hundred hold most kinds
                    seen.extend(set(rest[:256]))
                    rest = rest.translate(None, seen)
            return bytes(seen)

        return bytes(set().union(*ordered_map(census, document.stretch_ranges())))

    def _is_valid(self, charset: Charset) -> bool:
        if charset.is_single_byte:
            return is_flawless(self._characters(charset))
        document = self._as(charset)
        if document.decoder.read_sample(document.first_page.data) is None:
            return False
        faults = ordered_map(
            lambda pages: document.block(pages).replaced()[1], document.block_ranges(), worthwhile=16
        )
        with closing(faults):
            return not any(faults)

    def _reason(self, charset: Charset, fit: str) -> str:
        labels = [label for label in find_labels(self._index.document) if label.names(charset)]
        return "; ".join(
            [*(f"its {label.syntax} label says so" for label in labels[:1]), "valid throughout", fit]
        )
