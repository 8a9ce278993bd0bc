"""Whether a superset can take an encoding's place for one text. Several also change a few characters."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.encoder import read_back
from mojiscope.charsets.table import CHARSETS, Charset, Family, supersets
from mojiscope.document.pages import Document
from mojiscope.rules.model import Remedy, Setting

# Advice is given at a key press, which leaves no time to read more.
_MOST_BYTES_TO_COMPARE = 32 << 20

_JIS_SYMBOLS = "〜‖−¢£¬"  # Windows has look-alikes in their places
_BIG5_SYMBOLS = "•､‾∼♁☉／＼¥¢£"
# The characters whose bytes some superset reads otherwise. A test tries every sequence.
_MAY_CHANGE = {
    "shift_jis": _JIS_SYMBOLS,
    "euc-jp": _JIS_SYMBOLS + "¦",
    "iso-2022-jp": _JIS_SYMBOLS,
    "gb2312": "・―",
    "gbk": "€",
    "gb18030": "\ue5e5",
    "cp950": "▓",
    "big5-hkscs": _BIG5_SYMBOLS,
}


@lru_cache(maxsize=4)  # each finding of a document asks again
def reads_the_same(document: Document, wider: Charset) -> bool:
    """Whether `wider` is sure to leave each of the document's valid characters as it is."""
    changed = [
        character
        for character in _MAY_CHANGE.get(document.charset.name, "")
        if decoder_for(wider).decode(document.decoder.encode(character)) != character
    ]
    if not changed:
        return True
    texts = (document.block(pages).text for pages in document.block_ranges())
    return document.size <= _MOST_BYTES_TO_COMPARE and not any(
        one in text for text in texts for one in changed
    )


def remedy_by(document: Document, wider: Charset) -> Remedy | None:
    """How to read the bytes that only `wider` defines, and change nothing else."""
    if reads_the_same(document, wider):
        return Remedy(Setting.SOURCE, wider.name)
    # A fallback reads those bytes alone, but knows nothing of shift states.
    return Remedy(Setting.FALLBACK, wider.name) if wider.family is Family.MULTI_BYTE else None


def wider_target(target: Charset, lost: Collection[str], texts: Iterable[str]) -> Charset | None:
    """A superset that holds the `lost` characters, and gives the same bytes as `target` for the others.

    `texts` is the text to be written, in pieces. It is read only if some superset holds those characters.
    """
    fitting = [wider for wider in supersets(target) if not lacking(lost, wider)]
    pieces, seen = iter(texts), set[str]()
    while fitting and (text := next(pieces, None)) is not None:
        new = set(text) - seen
        seen |= new
        fitting = [wider for wider in fitting if all(_written_alike(one, target, wider) for one in new)]
    return fitting[0] if fitting else None


def other_code_page(target: Charset, lost: Collection[str], texts: Iterable[str]) -> Charset | None:
    """For a single-byte target, another of Windows or ISO that holds every character. Some bytes will differ."""
    usual = (one for one in CHARSETS.values() if one.name.startswith(("windows-125", "iso-8859-")))
    fitting = [one for one in usual if target.family is Family.SINGLE_BYTE and not lacking(lost, one)]
    pieces = iter(texts)
    while fitting and (text := next(pieces, None)) is not None:
        characters = set(text)
        fitting = [one for one in fitting if not lacking(characters, one)]
    return fitting[0] if fitting else None


def lacking(characters: Iterable[str], charset: Charset) -> list[str]:
    return [character for character in characters if read_back(character, charset) != character]


def _written_alike(character: str, target: Charset, wider: Charset) -> bool:
    if read_back(character, target) != character:
        return True
    return read_back(character, wider) == character and (
        decoder_for(wider).encode(character) == decoder_for(target).encode(character)
    )
