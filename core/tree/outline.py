"""A file in one row of a table: what it is, how sure that is, and a little of its text."""

from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.candidates import excerpt_in
from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.diagnose.report import Report
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.rules.facts import Facts
from mojiscope.tree.stories import encoding_of, story_of

_SAMPLE_PAGES = 16


class Outline(NamedTuple):
    size: int
    encoding: str
    story: str  # in a word or two
    sentence: str
    confidence: str
    sample: str
    needs_mending: bool

    @property
    def is_mendable(self) -> bool:
        return self.needs_mending and self.confidence == "sure"


def outline(source: Source, choice: Choice | None) -> Outline:
    document = Document(source, choice)
    verdict = Report(document, limit=1, lines=False).verdict
    settings = Settings(choice).with_remedies(verdict.plan)
    encoding = encoding_of(verdict, document)
    is_other = verdict.diagnosis is Diagnosis.OTHER_ENCODING
    return Outline(
        source.size,
        encoding,
        "not UTF-8" if story_of(verdict, document) == encoding or is_other else verdict.diagnosis.value,
        verdict.sentence,
        verdict.confidence,
        _sample(
            Document(source, settings.source),
            verdict if settings.plan.needs_planner or settings.plan.fallback else None,
        ),
        bool(verdict.plan) or encoding != "utf-8",
    )


def sample_as_read(document: Document) -> str:
    return excerpt_in(document.block(range(min(document.page_count, _SAMPLE_PAGES))).decode("replace"))


def _sample(document: Document, verdict: Verdict | None) -> str:
    """As it would be mended."""
    pages = range(min(document.page_count, _SAMPLE_PAGES))
    if not (verdict and verdict.repair):
        return sample_as_read(document)
    mender = Facts(verdict.repair.reading_of(document), repair=verdict.repair).mender
    text = ""
    for number in pages:
        text += "".join(piece.text for piece in mender.mended(number).pieces)
        if not text.isascii():
            break
    return excerpt_in(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
