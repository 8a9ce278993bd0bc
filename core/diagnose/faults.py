"""What the invalid bytes of a file have in common: were they cut short, or do they sit among real UTF-8?"""

import re
from collections.abc import Iterable

from mojiscope.charsets.table import UTF8
from mojiscope.diagnose.suggest.sample import sample_of
from mojiscope.document.pages import Document
from mojiscope.rules.codes import Code
from mojiscope.rules.model import Finding
from mojiscope.scan.index import Index
from mojiscope.unicode.characters import name_of

_NON_ASCII = re.compile(rb"[\x80-\xff]+")
# A dash or curly quote, or an accented letter inside a word: legacy text all but never comes to these.
_SURELY_UTF8 = (
    re.compile(rb"\xe2\x80[\x93\x94\x98-\x9e\xa6]"),
    re.compile(rb"\xc3(?<=[a-z]\xc3)[\x9f-\xbd](?![\x80-\xff])"),
)
_STRETCHES_TO_SEARCH = 16
_AFTER_A_LETTER = "\xa0»«…’”“®™°–—šžœŠŽ±¶¼¾¹³¿".encode("cp1252")


def are_cuts(faults: Iterable[Finding], document: Document) -> bool:
    """Whether each is the start of a character whose end was cut off, by a byte limit or the file's end."""
    return all(fault.code == Code.TRUNCATED and _is_cut(fault, document) for fault in faults)


def _is_cut(fault: Finding, document: Document) -> bool:
    read = document.source.read
    if document.charset is not UTF8:
        return fault.end == document.size
    data, following = read(fault.offset, fault.end), read(fault.end, fault.end + 1)
    if not following.isascii() or following.isalpha():
        return False
    before = read(fault.offset - 12, fault.offset).decode(errors="replace")[-2:]
    if before[-1:] > "\x7f":
        return "\ufffd" not in before
    if len(data) > 1:
        return not following or data.startswith((b"\xe2", b"\xf0")) or data[1] not in _AFTER_A_LETTER
    # After ASCII, a lone E9 is far more likely é. These would be Â, Ã, Ä, Å, Ð, Ñ or â ending a lower-case word.
    return data in b"\xc2\xc3\xc4\xc5\xd0\xd1\xe2" and not (before.isalpha() and before.isupper())


def holds_real_utf8(index: Index) -> bool:
    """Legacy text is valid UTF-8 here and there by chance. Is there more than chance gives?"""
    document, start, with_surplus = index.document, index.document.start, []
    for stretch in index.stretches:
        # Bytes beyond one per character or fault. A fault has at most two.
        if extra := stretch.end - start - stretch.tally.code_points - stretch.tally.invalid:
            if extra > 2 * stretch.tally.invalid:
                return True
            with_surplus.append(stretch)
        start = stretch.end
    for stretch in with_surplus[:_STRETCHES_TO_SEARCH] if index.total.invalid < document.size // 4 else ():
        data = document.block(stretch.pages).data
        if any(pattern.search(data) for pattern in _SURELY_UTF8):
            return True
    sample = sample_of(index, budget=256 << 10) if with_surplus else b""
    return any(map(_is_real_line, sample.splitlines())) or _has_convincing_runs(sample)


def _is_real_line(line: bytes) -> bool:
    """Valid throughout, with several letters that chance would not have drawn from one script."""
    text = line.decode(errors="replace")
    if "\ufffd" in text:
        return False
    letters = [character for character in text if character > "\x7f" and character.isalpha()]
    scripts = {"East Asian" if letter >= "\u3040" else name_of(letter).split()[0] for letter in letters}
    return len(letters) >= (3 if scripts == {"East Asian"} else 4) and len(scripts) == 1


def _has_convincing_runs(sample: bytes) -> bool:
    broken = convincing = 0
    for run in _NON_ASCII.finditer(sample):
        text = run[0].decode(errors="replace")
        if "\ufffd" in text:
            broken += 1
            convincing += len(max(text.split("\ufffd"), key=len)) >= 8
        else:
            in_latin_word = any(sample[at : at + 1].islower() for at in (run.start() - 1, run.end()))
            everyday = all(
                c <= "\xff" or "\u2010" <= c <= "\u2192" or (c <= "\u017f" and in_latin_word) for c in text
            )
            long_runs = len(sample) < 4 * broken  # other scripts, where short valid runs are common
            convincing += (
                len(run[0]) >= 8 or text[0] > "\uffff" or (everyday and (in_latin_word or not long_runs))
            )
    return convincing > broken / 50
