"""Text to bytes, with every character that would not read back accounted for."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache

from mojiscope.charsets.bom_rules import announced
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark, unmarked
from mojiscope.charsets.table import Charset, Family
from mojiscope.errors import Problem
from mojiscope.unicode.characters import category

# CPython spells syllables that EUC-KR lacks with these bytes and three letters, which nothing else reads back.
_EUC_KR_MAKE_UP = b"\xa4\xd4"
# A pattern of more characters than this is too large to keep.
_MOST_IN_A_CACHED_PATTERN = 5000


@lru_cache(maxsize=1 << 14)
def read_back(text: str, charset: Charset) -> str | None:
    """What a few characters become on the way through an encoding. None if they have no bytes in it."""
    decoder = decoder_for(charset)
    try:
        data = decoder.encode(text)
    except UnicodeEncodeError:
        return None
    marked = decoder.decode(data)
    if charset.name == "euc-kr" and data.startswith(_EUC_KR_MAKE_UP) and marked != text:
        return None
    # In ISO-2022 an ESC does have a byte, though it does not read back.
    if charset.family is not Family.ISO2022 and any(map(is_mark, marked)):
        return None
    return unmarked(marked, "replace")


def substitute(character: str, policy: str) -> str:
    code = ord(character)
    if policy == "xml":
        return f"&#{code};"
    if policy == "escape":
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
    return "" if policy == "skip" else "?"


class Encoder:
    def __init__(
        self,
        charset: Charset,
        policy: str,
        substitutes: Mapping[str, str] | None = None,
        propose: Callable[[str], str] = lambda character: "?",
    ) -> None:
        """`substitutes` are the user's own, and come before the policy. `propose` serves the policy translit."""
        self.charset, self._policy, self.substitutes, self._propose = (
            charset,
            policy,
            substitutes or {},
            propose,
        )
        self._decoder = decoder_for(charset)

    def stand_in(self, character: str) -> str:
        """What is written for a character that would be lost."""
        if (text := self.substitutes.get(character)) is not None:
            if read_back(text, self.charset) != text:
                raise Problem(
                    f"{self.charset.name} lacks '{text}' too; give another substitute for {character}"
                )
            return text
        return self._propose(character) if self._policy == "translit" else substitute(character, self._policy)

    def encode(self, text: str) -> tuple[bytes, Counter[str]]:
        """The bytes, and the characters that the policy had to stand in for."""
        if (data := self._exactly(text)) is not None:
            return data, Counter()
        parts = pattern.split(text) if (pattern := self.lossy_pattern(text)) else [text]
        lost = Counter(parts[1::2])
        stand_ins = {character: self.stand_in(character) for character in lost}
        parts[1::2] = map(stand_ins.__getitem__, parts[1::2])
        if (data := self._exactly("".join(parts))) is None:
            raise Problem(
                f"{self.charset.name} cannot hold this text even with --unmappable {self._policy}; "
                "choose another policy or encoding"
            )
        return data, lost

    def lossy_pattern(self, text: str) -> re.Pattern[str] | None:
        """Matches each character of `text` that would be lost."""
        if self.charset.is_utf:
            return None
        present = sorted(set(text))
        lossy = [character for character in present if read_back(character, self.charset) != character]
        if not lossy:
            return None
        # Some encodings have an accent only as part of a pair, such as Ê with a macron in Big5-HKSCS.
        accents = "".join(c for c in lossy if category(c) == "Mn") if self._has_pairs else ""
        accented = set(re.findall(f"(?=(.[{accents}]))", text)) if accents else set()
        pairs = [pair for pair in sorted(accented) if read_back(pair, self.charset) == pair]
        pattern = re.compile(
            f"([{re.escape(''.join(lossy))}]){''.join(f'(?<!{re.escape(pair)})' for pair in pairs)}"
        )
        if len(lossy) > _MOST_IN_A_CACHED_PATTERN:
            re.purge()  # each block has its own, and `re` would keep 512 of them
        return pattern

    @property
    def _has_pairs(self) -> bool:
        return self.charset.codec.endswith(("2004", "hkscs"))

    def passes_for_bom(self, text: str, bom: bytes) -> bool:
        """Whether a file that starts with this text would be taken to start with a BOM that it lacks."""
        try:
            head = bom + self._decoder.encode(text[:1024])
        except UnicodeEncodeError:
            head = bom + self.encode(text[:1024])[0]
        marked = announced(head, len(head))
        return (marked.bom if marked else b"") != bom

    def _exactly(self, text: str) -> bytes | None:
        try:
            data = self._decoder.encode(text)
        except UnicodeEncodeError:
            return None
        # The tests prove, code point by code point, that these always read back.
        if self.charset.is_utf or self.charset.is_single_byte:
            return data
        return data if self._decoder.decode(data) == text else None
