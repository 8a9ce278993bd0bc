r"""What a format writes between or in place of a text's characters, and which can hold mojibake as well as any text.

These are the \uXXXX escapes of JSON and .properties files, and the folds of vCard and iCalendar.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from mojiscope.document.pages import Document
from mojiscope.document.source import ESCAPING_SUFFIXES
from mojiscope.history.pieces import Edit

_HIGH, _LOW = r"\\u[dD][89abAB][0-9a-fA-F]{2}", r"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
# A doubled backslash is matched too, so that what follows it is not taken for an escape.
ESCAPE = rf"\\\\|{_HIGH}{_LOW}|(?P<lone>{_HIGH}|{_LOW})|\\u(?!00[0-7])[0-9a-fA-F]{{4}}"
_AFTER_MISREAD_BYTE = re.compile(rb"(?<=[\xc2\xc3\xc5\xc6\xcb][\x80-\xbf])|(?<=\xe2[\x80-\x84][\x80-\xbf])")
_FOLD = rb"\r?\n[ \t]"
# Before a character that a Western page makes of a continuation byte.
_SPLITTING_FOLD = re.compile(rb"(?<=[\x80-\xbf])%s(?=[\xc2\xc5\xc6\xcb\xe2][\x80-\xbf])" % _FOLD)
_OPENING = re.compile(r'\s*(?:\[\s*)*(?:\{\s*"|(?<=[\[\s])")')


def has_escapes(document: Document) -> bool:
    name = document.source.content_name.lower()
    return name.endswith(ESCAPING_SUFFIXES) or (
        name == "-" and bool(_OPENING.match(document.first_page.text[:256]))
    )


def may_have_escapes(data: bytes) -> bool:
    return b"\\" in data and (not data.isascii() or b"\\u" in data)


def _character(escapes: bytes) -> str:
    return bytes.fromhex(escapes.replace(b"\\u", b"").decode()).decode("utf-16-be")


def _escaped(text: str, source: bytes) -> str:
    """In the manner of the source. JSON cannot hold a bare quote or control, should a repair give one."""

    def spelled(run: re.Match[str]) -> str:
        units = run[0].encode("utf-16-be").hex(" ", 2)
        in_capitals = re.search(rb"\\u[0-9]{0,3}[A-F]", source)
        return "".join(f"\\u{unit}" for unit in (units.upper() if in_capitals else units).split())

    kept = "\ud800-\udfff" if b"\\u" in source else "\x80-\U0010ffff"  # the signs of a loss stay as they are
    return re.sub(f"[^ !#-\\[\\]-~{kept}]+", spelled, text)


class Unescaped:
    """UTF-8 with its escapes of non-ASCII characters spelled out or, if `is_folded`, with split ones joined."""

    def __init__(self, data: bytes, *, is_folded: bool = False) -> None:
        self._escaped, self._is_folded = data, is_folded
        # Where each escape ends here, and how much longer the source is from there on.
        self._ends, self._surpluses = [0], [0]
        self._last_end = -1  # of an escape for a character, in the source
        if is_folded:
            self.data = _SPLITTING_FOLD.sub(lambda fold: self._shortened(fold, b""), data)
        else:
            self.data = re.sub(ESCAPE.encode(), self._spelled_out, data) if may_have_escapes(data) else data

    def _spelled_out(self, escape: re.Match[bytes]) -> bytes:
        if escape["lone"]:
            return escape[0]
        if escape[0] != b"\\\\":
            self._last_end = escape.end()
            return self._shortened(escape, _character(escape[0]).encode())
        # In Shift_JIS and Big5 a backslash can be the second byte of a character.
        may_be_half = escape.start() == self._last_end or _AFTER_MISREAD_BYTE.match(
            self._escaped, escape.start()
        )
        return self._shortened(escape, b"\\") if may_be_half else escape[0]

    def _shortened(self, source: re.Match[bytes], meaning: bytes) -> bytes:
        self._surpluses.append(self._surpluses[-1] + len(source[0]) - len(meaning))
        self._ends.append(source.end() - self._surpluses[-1])
        return meaning

    def in_source(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """What was written as escapes is mended as escapes, and what was split is completed before the fold."""
        for edit in edits:
            start, end = (
                at + self._surpluses[bisect_right(self._ends, at) - 1] for at in (edit.start, edit.end)
            )
            text, source = edit.text, self._escaped[start:end]
            if self._is_folded:
                text += b"".join(re.findall(_FOLD, source)).decode()
            elif len(source) != edit.end - edit.start:
                text = _escaped(text, source)
            yield edit._replace(start=start, end=end, text=text)
