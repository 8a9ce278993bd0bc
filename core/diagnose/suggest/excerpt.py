"""Cuts a sample down to the few hundred bytes that tell its readings apart."""

import re

from mojiscope.charsets.table import Family

_SIZE = 384
_LIMIT = 3 * _SIZE
_ASCII = bytes(range(0x80))

# A non-ASCII word with the ASCII that leads up to it. The rest of an overlong run is skipped, so that
# the next piece starts after a byte below 0x30: no multi-byte encoding has those inside a character.
_AROUND_NON_ASCII = re.compile(rb"([^\n\x80-\xff]{0,16}+[\x80-\xff][^ \n]{0,47}+)[0-\xff]*+")
_EBCDIC_WORD = re.compile(rb"[^\x40]{1,24}")


def excerpt(sample: bytes, family: Family) -> bytes:
    if len(sample) <= _SIZE or family in (Family.UTF16, Family.UTF32):
        return sample[:_SIZE]
    if family is Family.EBCDIC:
        return _varied(_EBCDIC_WORD.findall(sample), separator=b"\x40", shared=b"") or sample[:_SIZE]
    if sample.isascii():
        start = max(sample.find(b"\x1b"), 0)  # ISO-2022 starts at its first escape
        return sample[start : start + _SIZE]
    return _varied(_AROUND_NON_ASCII.findall(sample), separator=b" ", shared=_ASCII)


def _varied(pieces: list[bytes], separator: bytes, shared: bytes) -> bytes:
    """Distinct pieces, first those with a new byte value: one rare byte may be all that differs."""
    seen = set(shared)
    telling, others = [], []
    for piece in dict.fromkeys(pieces):
        if seen.issuperset(piece):
            others.append(piece)
        else:
            telling.append(piece)
            seen.update(piece)
    size = max(_SIZE, len(separator.join(telling)))
    return separator.join(telling + others)[: min(size, _LIMIT)]
