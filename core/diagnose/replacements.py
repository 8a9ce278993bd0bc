"""What a damaged or lost character may be given in its place, the likeliest first. These are offers, never applied."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.encoder import substitute
from mojiscope.charsets.table import CHARSETS, UTF8, Charset
from mojiscope.document.pages import Block
from mojiscope.rules.facts import Facts
from mojiscope.unicode.characters import category, has_glyph

# On either side, in which the same word is sought whole. Fewer where they must be mended first.
_NEARBY_PAGES, _MENDED_PAGES = 128, 24
_MOST_WORDS, _MOST_LETTERS = 3, 4
_USUAL_PAGES = ("windows-1252", "windows-1250", "ibm850", "macintosh")
_LATIN_LETTERS = [chr(code) for code in range(0xC0, 0x100) if chr(code).isalpha()]
# The start of a UTF-8 character that lacks its last byte, or more.
_CUT = re.compile(
    rb"(?P<nearly>[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})|[\xe0-\xf4][\x80-\xbf]?"
)


class Replacement(NamedTuple):
    text: str
    reason: str


def substitutes_for(character: str, target: Charset) -> list[Replacement]:
    from mojiscope.charsets.transliteration import transliterated

    return distinct(
        [
            Replacement(transliterated(character, target), f"the nearest spelling in {target.name}"),
            Replacement("?", "a question mark"),
            Replacement(substitute(character, "xml"), "a reference, for HTML or XML"),
            Replacement(substitute(character, "escape"), "an escape, for JSON or source code"),
            Replacement("", "nothing"),
        ]
    )


def replacements_for(source: Block, left: str, right: str, facts: Facts) -> list[Replacement]:
    """For some bytes between two texts."""
    believed = (
        [one.saved_as for one in facts.repair.histories if not one.saved_as.is_unicode]
        if facts.repair
        else []
    )
    readings = list(_readings(source, dict.fromkeys([*believed, *map(CHARSETS.__getitem__, _USUAL_PAGES)])))
    guesses = list(_guesses(source, left, right, facts))
    # Amid a word, a lone E9 is é far more often than it is the start of a Chinese character.
    is_cut_off = not right[:1].isalpha()
    ranked = [*guesses, *readings] if is_cut_off else [*readings, *guesses]
    last = [Replacement("\ufffd", "the mark of a lost character")] if readings or guesses else []
    return distinct([*ranked, *last, Replacement("", "nothing")])


def likely_readings(data: bytes) -> list[Charset]:
    """The encodings in which some bytes are valid, by how much like language they then are. One for each text."""
    from mojiscope.language.model import model

    readings: dict[str, Charset] = {}
    for charset in CHARSETS.values():
        text = decoder_for(charset).decode(data)
        if not any(map(is_mark, text)):
            readings.setdefault(text, charset)
    costs = model().best_costs(list(readings)).tolist()
    return [charset for _, charset in sorted(zip(costs, readings.values(), strict=True), key=itemgetter(0))]


def distinct(replacements: Iterable[Replacement]) -> list[Replacement]:
    firsts: dict[str, Replacement] = {}
    for replacement in replacements:
        firsts.setdefault(replacement.text, replacement)
    return list(firsts.values())


def _readings(source: Block, charsets: Iterable[Charset]) -> Iterator[Replacement]:
    is_control = len(source.text) == 1 and "\x80" <= source.text <= "\x9f"
    data = source.text.encode("latin-1") if is_control else source.data
    for charset in charsets if is_control or source.replaced()[1] else ():
        text = decoder_for(charset).decode(data)
        if not any(is_mark(one) or category(one) == "Cc" for one in text):
            yield Replacement(text, f"these bytes in {charset.name}")


def _text_around(offset: int, facts: Facts) -> str:
    """Mended, so that a damaged word is never offered."""
    document, here = facts.document, facts.document.page_number(offset)
    reach = _MENDED_PAGES if facts.repair else _NEARBY_PAGES
    pages = range(max(here - reach, 0), min(here + reach + 1, document.page_count))
    if not facts.repair:
        return document.block(pages).decode("replace")
    text = "".join(piece.text for number in pages for piece in facts.mender.mended(number).pieces)
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _guesses(source: Block, left: str, right: str, facts: Facts) -> Iterator[Replacement]:
    document = source.document
    cut = _CUT.fullmatch(source.data) if document.charset is UTF8 else None
    if not (cut or source.text in ("\ufffd", "?")):
        return
    from mojiscope.language.model import model

    nearby, start = _text_around(source.start, facts), source.data if cut else b""
    head, tail = re.split(r"\W", left)[-1], re.split(r"\W", right)[0]
    # A field's limit may have cut off more than the one character.
    gap = r"[^\0-\x7f]" + (r"\w*" if cut and not tail else "")
    found = (
        re.findall(rf"(?<!\w){re.escape(head)}({gap}){re.escape(tail)}(?!\w)", nearby) if head or tail else []
    )
    fitting = Counter(one for one in found if one.encode().startswith(start) and one != "\ufffd")
    for text, _ in fitting.most_common(_MOST_WORDS):
        yield Replacement(text, f"as in {head}{text}{tail} elsewhere in the file")
    pool = {*nearby, *_LATIN_LETTERS}
    if cut and cut["nearly"]:
        pool.update((start + bytes([byte])).decode(errors="ignore") for byte in range(0x80, 0xC0))
    pool.discard("\ufffd")
    letters = sorted(
        one for one in pool if one > "\x7f" and has_glyph(one) and one.encode().startswith(start)
    )
    costs = model().best_costs([left + letter + right for letter in letters]).tolist() if letters else []
    for _, letter in sorted(zip(costs, letters, strict=True))[:_MOST_LETTERS]:
        yield Replacement(
            letter, f"{'completes the character' if cut else 'would fit'}: {head}{letter}{tail}"
        )
