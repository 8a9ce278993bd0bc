"""The charset labels that XML, HTML, CSS and Python files carry."""

import codecs
import re
from typing import NamedTuple

from mojiscope.core import names
from mojiscope.core.charsets import ASCII, LATIN1, WINDOWS_1252, Charset
from mojiscope.core.document import Document
from mojiscope.core.names import Choice

_NAME = r"([A-Za-z0-9][\w.:-]{1,39})"
_SYNTAX = {
    "XML": rf"""\A\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']{_NAME}""",
    "CSS": rf"""\A@charset\s+["']{_NAME}""",
    "Python": r"\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([\w.-]{2,40})",
    # Comments and scripts are matched first, so that a label inside one is passed over.
    "HTML": rf"""(?is)<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<meta\s[^<>]*?\bcharset\s*=\s*["']?\s*{_NAME}""",
}
# Styles and scripts can push a <meta> far down.
_HTML_PAGES = 64
_OPENERS = {"XML": "<", "CSS": "@", "Python": "#", "HTML": "<"}


class Label(NamedTuple):
    syntax: str
    start: int
    end: int
    text: str
    choice: Choice

    def names(self, charset: Charset) -> bool:
        if self.choice.leaves_order_open:
            return self.choice.charset.family is charset.family
        return charset in (self.choice.charset, self.meaning)

    @property
    def meaning(self) -> Charset:
        """Browsers take Latin-1 and ASCII to mean windows-1252."""
        return (
            WINDOWS_1252
            if self.syntax == "HTML" and self.choice.charset in (ASCII, LATIN1)
            else self.choice.charset
        )

    def spelling_for(self, charset: Charset, bom: bool) -> str:
        if bom and not charset.extends_ascii:
            return charset.family.value
        if self.syntax == "Python":
            try:
                codecs.lookup(charset.name)
            except LookupError:
                return charset.codec
        return charset.name


def find_labels(document: Document) -> list[Label]:
    """The labels near the top that name an encoding we know."""
    opener = document.first_page.text.lstrip()[:1]
    page = document.block(range(_HTML_PAGES)) if opener == "<" else document.first_page
    return [
        Label(syntax, *page.span(*match.span(1)), match[1], choice)
        for syntax, pattern in _SYNTAX.items()
        if opener == _OPENERS[syntax] and ("coding" in page.text or "charset" in page.text.lower())
        for match in re.finditer(pattern, page.text)
        if match[1] and (choice := names.find(match[1]))
    ]
