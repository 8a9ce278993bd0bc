"""Where XML, HTML, CSS and JSP keep their labels."""

import re
from collections.abc import Iterator

from mojiscope.document.labels import TOP
from mojiscope.document.labels.formats import BY_NAME, Format, suffix_of
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.reader import NAME, Passage, Reader

# A page saved with its fonts and pictures inside can have a head this long.
_LONGEST_HEAD = 4 << 20
_INSIDE_TAG = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+"""
# All but the last are matched only so that a <meta> inside them is passed over.
_HTML_PIECES = (
    r"(?is)<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<%--.*?(?:--%>|\Z)|\{#\s[^\n]{0,500}?#}|`<[^`\n]{0,500}`"
    r"|\n```.*?(?:\n```|\Z)|<(script|style|textarea|title|xmp)\b(?![^<>]*/>).*?(?:</\1|\Z)"
    rf"|<(?P<tag>[a-z][^\s/<>]*+){_INSIDE_TAG}"
)
_ATTRIBUTE = r"""([^\s"'=/<>]++)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?"""
_VALUE, _CHARSET_PARAMETER = rf"""["']?\s*{NAME}""", rf"""(?is).*?\bcharset\s*=\s*["']?\s*{NAME}"""


def xml(reader: Reader, form: Format) -> Iterator[Label]:
    top = reader.top()
    if match := re.match(rf"""\s*<\?xml\s[^>]*?\bencoding\s*=\s*["'](?:{NAME}(?=["']))?""", top.text):
        if match["name"]:
            yield top.label(form, match)
    elif match := re.match(r"""\s*<\?xml\s+version\s*=\s*(["'])[\d.]+\1""", top.text):
        yield top.absent(form, match.end(), f" encoding={match[1]}{{}}{match[1]}")
    elif re.match(r"\s*<(?!\?xml\s|\?php|%)", top.text):
        yield top.absent(form, 0, '<?xml version="1.0" encoding="{}"?>\n')


def css(reader: Reader, form: Format) -> Iterator[Label]:
    top = reader.top()
    match = re.match(rf"""(?i)\s*@charset\s*["']{NAME}["']\s*;?""", top.text)
    if not match:
        yield top.absent(form, 0, '@charset "{}";\n')
    elif match[0] == f'@charset "{match["name"]}";':
        yield top.label(form, match)
    else:
        # Browsers take the rule in one spelling only, so a new name needs the whole rule written anew.
        start, end = top.block.span(*match.span())
        yield top.label(form, match)._replace(start=start, end=end, template='@charset "{}";')


def _attributes(text: str, start: int, end: int) -> dict[str, tuple[int, int]]:
    """The span of each attribute's value. The first of two with one name counts."""
    matches = re.compile(_ATTRIBUTE).finditer(text, start, end)
    return {match[1].lower(): match.span(2) for match in reversed(list(matches)) if match[2]}


def _label_in(top: Passage, form: Format, pattern: str, value: tuple[int, int] | None) -> list[Label]:
    match = value and re.compile(pattern).match(top.text, *value)
    return [top.label(form, match)] if match else []


def html(reader: Reader, form: Format) -> Iterator[Label]:
    document = reader.document
    if (
        document.size <= TOP
        and document.charset.extends_ascii
        and b"charset" not in document.source.read(0, TOP).lower()
    ):
        return
    top = reader.top(TOP)
    if re.search(r"(?i)<head[\s>]", top.text) and not re.search("(?i)</head|<body", top.text):
        top = reader.top(_LONGEST_HEAD)
    last = max((match.start() for match in re.finditer("(?i)charset", top.text)), default=-1)
    for piece in re.finditer(_HTML_PIECES, top.text):
        if piece.start() > last:
            break
        if (piece["tag"] or "").lower() == "meta":
            values = _attributes(top.text, piece.end("tag"), piece.end())
            header = top.text[slice(*values.get("http-equiv", (0, 0)))].strip("\"' ").lower()
            is_bare = values.keys() == {"content"}
            if "charset" in values:
                yield from _label_in(top, form, _VALUE, values["charset"])
            elif header == "content-type" or is_bare:
                pattern = (
                    _CHARSET_PARAMETER.replace(".*?", ".?text/html;.*?") if is_bare else _CHARSET_PARAMETER
                )
                yield from _label_in(top, form, pattern, values.get("content"))


def jsp(reader: Reader, form: Format) -> Iterator[Label]:
    """`pageEncoding` is the file's label, else `contentType`. The rest describe the response."""
    top = reader.top(TOP)
    own, response = list[Label](), list[Label]()
    directives = r"(?s)<%--.*?(?:--%>|\Z)|<(%@\s*|jsp:directive\.)(?:page|tag)\s[^>]*"
    for piece in re.finditer(directives, top.text):
        if piece[1]:
            values = _attributes(top.text, piece.end(1), piece.end())
            own += _label_in(top, form, _VALUE, values.get("pageencoding"))
            response += _label_in(top, form, _CHARSET_PARAMETER, values.get("contenttype"))
    if not (own or response):
        if suffix_of(reader.document) in ("", ".jsp") and not top.text.startswith("<?xml"):
            yield top.absent(form, 0, '<%@ page pageEncoding="{}" %>')
        yield from html(reader, BY_NAME["HTML"])
        return
    # A page that is sent in the encoding that it is stored in stays that way.
    stored = (own or response)[0].fits[:1]
    if not response or response[0].fits[:1] == stored:
        own += response + [meta for meta in html(reader, BY_NAME["HTML"]) if set(stored) & set(meta.fits)]
    yield from sorted(own, key=lambda label: label.start)
