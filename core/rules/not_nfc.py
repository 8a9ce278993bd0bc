"""Text that is not in Unicode's composed form."""

from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Remedy, Rule, Setting, finding_in
from mojiscope.unicode.characters import code_point
from mojiscope.unicode.normalization import changes, normalize


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    for first, after, _ in changes("nfc", page.text):
        yield finding_in(page, first, after, Code.NOT_NFC, Uncomposed(page.text[first:after]))


class Uncomposed(NamedTuple):
    text: str

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        stored, composed = (
            " ".join(map(code_point, text[:6])) for text in (self.text, normalize("nfc", self.text))
        )
        sentence = f"{stored} is {composed} in composed form; the two look alike but compare unequal."
        return Advice(sentence, Remedy(Setting.NORMALIZE, "nfc"))


RULE = Rule(find)
