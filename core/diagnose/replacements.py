"""What a damaged or lost character may be given in its place, the likeliest first. These are offers, never applied."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.encoder import substitute
from mojiscope.charsets.table import CHARSETS, UTF8, Charset, Family
from mojiscope.conversion.proposing import proposal_for
from mojiscope.document.pages import Block, Document
from mojiscope.rules.facts import Facts
from mojiscope.unicode.characters import category, has_glyph
lazy from mojiscope.language.model import model

# On either side, in which the same word is sought whole. Fewer where they must be mended first.
_NEARBY_PAGES, _MENDED_PAGES = 128, 24
_MOST_WORDS, _MOST_LETTERS = 3, 4
_USUAL_PAGES = ("windows-1252", "windows-1250", "ibm850", "macintosh")
_LATIN_LETTERS = [chr(code) for code in range(0xC0, 0x100) if chr(code).isalpha()]
_FAMILIAR = 3.0  # nats, for a letter that the file has elsewhere
# The start of a UTF-8 character.
_CUT = re.compile(rb"[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2}")


class Replacement(NamedTuple):
    text: str
    reason: str


def substitutes_for(character: str, target: Charset, document: Document) -> list[Replacement]:
    return distinct(
        [
            Replacement(proposal_for(character, target, document), f"the nearest spelling in {target.name}"),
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
    is_cut_off = not right[:1].isalpha() or source.document.charset is not UTF8
    ranked = [*guesses, *readings] if is_cut_off else [*readings, *guesses]
    last = [Replacement("\ufffd", "the mark of a lost character")] if readings or guesses else []
    return distinct([*ranked, *last, Replacement("", "nothing")])


def likely_readings(data: bytes) -> list[Charset]:
    """The encodings in which some bytes are valid, by how much like language they then are. One for each text."""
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


def _is_cut(source: Block) -> bool:
    charset = source.document.charset
    if charset is UTF8:
        return bool(_CUT.fullmatch(source.data))
    return charset.family is Family.MULTI_BYTE and bool(source.replaced()[1]) and bool(_completions(source))


def _completions(source: Block) -> set[str]:
    """The characters that one more byte would make."""
    texts = (source.document.decoder.decode(source.data + bytes([byte])) for byte in range(0x100))
    return {text for text in texts if len(text) == 1 and not is_mark(text)}


def _guesses(source: Block, left: str, right: str, facts: Facts) -> Iterator[Replacement]:
    is_cut = _is_cut(source)
    if not (is_cut or source.text in ("\ufffd", "?")):
        return
    nearby, completions = _text_around(source.start, facts), _completions(source) if is_cut else set()

    def fits(character: str) -> bool:
        if character == "\ufffd" or character.isascii() or not has_glyph(character):
            return False
        return not is_cut or character in completions or character.encode().startswith(source.data)

    head, tail = re.split(r"\W", left)[-1], re.split(r"\W", right)[0]
    # A field's limit may have cut off more than the one character.
    gap = r"[^\0-\x7f]" + (r"\w*" if is_cut and not tail else "")
    pattern = rf"(?<!\w){re.escape(head)}({gap}){re.escape(tail)}(?!\w)"
    found = Counter(one for one in re.findall(pattern, nearby) if fits(one[0])) if head or tail else Counter()
    for text, _ in found.most_common(_MOST_WORDS):
        yield Replacement(text, f"as in {head}{text}{tail} elsewhere in the file")
    present = set(nearby)
    letters = sorted(filter(fits, {*present, *_LATIN_LETTERS, *completions}))
    costs = model().best_costs([left + letter + right for letter in letters]).tolist() if letters else []
    ranked = sorted(
        (cost - _FAMILIAR * (one in present), one) for cost, one in zip(costs, letters, strict=True)
    )
    for _, letter in ranked[:_MOST_LETTERS]:
        yield Replacement(
            letter, f"{'completes the character' if is_cut else 'would fit'}: {head}{letter}{tail}"
        )
