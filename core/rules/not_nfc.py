"""Text that is not in Unicode's composed form."""

from collections.abc import Iterator

from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, finding_in
from mojiscope.unicode.characters import code_point
from mojiscope.unicode.normalization import changes, normalize


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for first, after, _ in changes("nfc", page.text):
        yield finding_in(page, first, after, "not-nfc")


def describe(finding: Finding, facts: Facts) -> Advice:
    stored, composed = (
        " ".join(map(code_point, text[:6])) for text in (finding.detail, normalize("nfc", finding.detail))
    )
    sentence = f"{stored} is {composed} in composed form; the two look alike but compare unequal."
    return Advice(sentence, Remedy("normalize", "nfc"))
