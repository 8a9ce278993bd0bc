"""Which encoding a file is read in, and why: the BOM rules."""

from codecs import utf_32_le_decode
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import UTF8, UTF16BE, UTF16LE, UTF32BE, UTF32LE, Charset
from mojiscope.errors import Problem

HEAD = 4096


class Reading(NamedTuple):
    charset: Charset
    bom: bytes  # the BOM that is left out of the text
    chosen: bool  # by the user
    conflict: Charset | None = None  # what the BOM says, when it contradicts the choice

    @property
    def reason(self) -> str:
        if self.conflict:
            return f"chosen, against a {self.conflict.name} BOM"
        if self.chosen:
            return "chosen, with BOM" if self.bom else "chosen, no BOM"
        return "by its BOM" if self.bom else "default, no BOM"


def announced(head: bytes, size: int) -> Charset | None:
    """The encoding that a file's BOM announces."""
    # FF FE 00 00 is also a UTF-16LE BOM before a NUL.
    if head.startswith(b"\xff\xfe\0\0") and size % 4 == 0:
        try:
            utf_32_le_decode(head[:HEAD])
        except UnicodeDecodeError:
            return UTF16LE
        return UTF32LE
    return next(
        (charset for charset in (UTF8, UTF16LE, UTF16BE, UTF32BE) if head.startswith(charset.bom)), None
    )


def choose_reading(head: bytes, size: int, choice: Choice | None) -> Reading:
    marked = announced(head, size)
    if choice is None:
        return Reading(marked or UTF8, marked.bom if marked else b"", chosen=False)
    charset = choice.charset
    if choice.leaves_order_open:
        stem = charset.family.value
        if not marked and size:
            raise Problem(f"there is no BOM to give the byte order of {stem}: name {stem}le or {stem}be")
        if marked and marked.family is charset.family:
            charset = marked
    if charset.bom and head.startswith(charset.bom):
        return Reading(charset, charset.bom, chosen=True)
    return Reading(charset, b"", chosen=True, conflict=marked)
