r"""The \uXXXX escapes of JSON and .properties files, which can hold mojibake as well as any other text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from mojiscope.document.pages import Document
from mojiscope.history.pieces import Edit

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".geojson", ".ipynb", ".properties")
_HIGH, _LOW = r"\\u[dD][89abAB][0-9a-fA-F]{2}", r"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
# A doubled backslash is matched too, so that what follows it is not taken for an escape.
ESCAPE = rf"\\\\|{_HIGH}{_LOW}|(?P<lone>{_HIGH}|{_LOW})|\\u(?!00[0-7])[0-9a-fA-F]{{4}}"
_OPENING = re.compile(r'\s*(?:\[\s*)*(?:\{\s*"|(?<=[\[\s])")')


def has_escapes(document: Document) -> bool:
    name = document.source.name.lower()
    return name.endswith(_SUFFIXES) or (name == "-" and bool(_OPENING.match(document.first_page.text[:256])))


def _character(escapes: bytes) -> str:
    return bytes.fromhex(escapes.replace(b"\\u", b"").decode()).decode("utf-16-be")


def _escaped(text: str, in_capitals: bool) -> str:
    def spelled(run: re.Match[str]) -> str:
        units = run[0].encode("utf-16-be").hex(" ", 2)
        return "".join(f"\\u{unit}" for unit in (units.upper() if in_capitals else units).split())

    # JSON cannot hold a bare quote or control, should a repair give one. The signs of a loss stay as they are.
    return re.sub("[^ !#-\\[\\]-~\ud800-\udfff]+", spelled, text)


class Unescaped:
    """UTF-8 with its escapes of non-ASCII characters spelled out."""

    def __init__(self, data: bytes) -> None:
        self._escaped = data
        # Where each escape ends here, and how much longer the source is from there on.
        self._ends, self._surpluses = [0], [0]
        self.data = re.sub(ESCAPE.encode(), self._spelled_out, data) if b"\\u" in data else data

    def _spelled_out(self, escape: re.Match[bytes]) -> bytes:
        if escape["lone"] or escape[0] == b"\\\\":
            return escape[0]
        character = _character(escape[0]).encode()
        self._surpluses.append(self._surpluses[-1] + len(escape[0]) - len(character))
        self._ends.append(escape.end() - self._surpluses[-1])
        return character

    def in_source(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """What was written as escapes is mended as escapes."""
        for edit in edits:
            start, end = (
                at + self._surpluses[bisect_right(self._ends, at) - 1] for at in (edit.start, edit.end)
            )
            text = edit.text
            if end - start != edit.end - edit.start:
                text = _escaped(text, bool(re.search(rb"\\u[0-9]{0,3}[A-F]", self._escaped[start:end])))
            yield edit._replace(start=start, end=end, text=text)
