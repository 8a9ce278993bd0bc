"""Unicode normalisation, and the places where it changes a text."""

import re
from collections.abc import Iterator

import unicodedata2

# Nothing composes with a later ASCII character, so each such run normalises on its own.
_RUN = re.compile("[\0-\x7f]?[^\0-\x7f]+")


def normalize(form: str, text: str) -> str:
    return text if text.isascii() else str(unicodedata2.normalize(form.upper(), text))


def changes(form: str, text: str) -> Iterator[tuple[int, int, str]]:
    """The smallest spans that change, each with what it becomes."""
    if normalize(form, text) == text:
        return
    for run in _RUN.finditer(text):
        if normalize(form, run[0]) != run[0]:
            first = run.start()
            for after in range(first + 1, run.end() + 1):
                if after == run.end() or _stands_apart(form, text, first, after):
                    if (changed := normalize(form, text[first:after])) != text[first:after]:
                        yield first, after, changed
                    first = after


def _stands_apart(form: str, text: str, first: int, index: int) -> bool:
    character = text[index]
    if unicodedata2.combining(normalize("nfd", character)[0]):
        return False
    before = text[first:index]
    return normalize(form, before + character) == normalize(form, before) + normalize(form, character)
