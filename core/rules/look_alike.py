"""A Latin, Cyrillic or Greek letter inside a word of another of these scripts, where it passes unseen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Rule, finding_in
from mojiscope.unicode.characters import named

_LETTERS = {
    "Latin": "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f",
    "Cyrillic": "\u0400-\u0481\u048a-\u052f",
    "Greek": "\u0386\u0388-\u03ce",
}
# Only letters with a twin in another script: the μ of "μm" deceives nobody.
_TWINS = set("ABCEHIJKMNOPSTXYZaceijopsxy" "АВЕКМНОРСТХЅІЈаеорсухѕіјһԁԛԝ" "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧον")  # fmt: skip
_LATIN, _CYRILLIC, _GREEK = _LETTERS.values()
_MEETING = re.compile(
    f"[{_CYRILLIC}{_GREEK}](?:(?<=[{_LATIN}].)|(?=[{_LATIN}])|(?<=[{_GREEK}][{_CYRILLIC}])|(?<=[{_CYRILLIC}][{_GREEK}]))"
)
# A letter after % or \ belongs to a format or escape, not to the word that follows.
_WORD = re.compile(f"(?<![%\\\\])[{''.join(_LETTERS.values())}]+")
_SCRIPTS = {script: re.compile(f"[{letters}]") for script, letters in _LETTERS.items()}


def find(page: Block, facts: Facts) -> Iterator[Finding]:
    text, covered = page.text, 0
    for meeting in _MEETING.finditer(text):
        if meeting.start() >= covered:
            for word in _WORD.finditer(text, max(covered, text.rfind(" ", 0, meeting.start()))):
                covered = word.end()
                if covered > meeting.start():
                    yield from _strangers(page, word)
                    break


def _strangers(page: Block, word: re.Match[str]) -> Iterator[Finding]:
    letters = {script: pattern.findall(word[0]) for script, pattern in _SCRIPTS.items()}
    # The word belongs to the script of its unmistakable letters.
    script = max(letters, key=lambda name: (not _TWINS.issuperset(letters[name]), len(letters[name])))
    strangers = set(word[0]).difference(letters[script])
    if strangers <= _TWINS:
        for index, letter in enumerate(word[0], word.start()):
            if letter in strangers:
                yield finding_in(page, index, index + 1, Code.LOOK_ALIKE, Stranger(letter, script))


class Stranger(NamedTuple):
    letter: str
    script: str  # that of the word

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        letter, script = self
        return Advice(
            f"{named(letter)} stands in a {script} word, by a slip of the keyboard or to deceive; retype it."
        )


RULE = Rule(find)
