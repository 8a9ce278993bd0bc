"""The CHARSET parameter of each property of a vCard."""

import re
from collections.abc import Iterator

from mojiscope.charsets.table import ASCII
from mojiscope.document.compare import is_ascii
from mojiscope.document.labels.formats import Format
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.reader import NAME, Reader

# Lines of ASCII with no parameter that matters, and with no continuation, are passed over in bulk.
_PLAIN_LINES = re.compile(r"(?i)(?:(?!version:|.*?(?:charset|quoted))[\t\r -~]*+\n(?=\S))*+")
_PROPERTY = re.compile(
    r"""(?i)version:[ \t]*(?P<version>\d)|[\w.-]+(?P<parameters>(?:"[^"\n]*"|\n[ \t]|[^:\n])*+):"""
)
_CHARSET = re.compile(rf'(?i)"[^"]*"|;\s*charset\s*=\s*"?{NAME}')
_ENCODED = re.compile(r"(?i)[;=]\s*(?:(?P<quoted>quoted-printable)|base64|(?<==)b)\s*(?:;|$)")
_VALUE = re.compile(r"(?:[^\n]++|\n(?=[ \t]))*+")
_QUOTED_VALUE = re.compile(r"(?:[^\n]++|(?<==)\n|(?<==\r)\n|\n(?=[ \t]))*+")
_LINE_END = re.compile("\n")


def properties(reader: Reader, form: Format) -> Iterator[Label]:
    by_version = {"2": form._replace(default=ASCII), "4": form._replace(naming="UTF-8 only")}
    version = form
    while not reader.is_done:
        reader.skip(_PLAIN_LINES)
        match, label, value = reader.take(_PROPERTY), None, _VALUE
        if match and match["version"]:
            version = by_version.get(match["version"], form)
        elif match and (encoded := _ENCODED.search(match["parameters"])):
            value = _QUOTED_VALUE if encoded["quoted"] else _VALUE
        elif match:
            start, end = map(reader.offset, match.span("parameters"))
            found = _CHARSET.finditer(match.string, *match.span("parameters"))
            named = next((parameter for parameter in found if parameter["name"]), None)
            label = (
                reader.label(version, named)
                if named
                else Label(version, end, end, "", range(0), ";CHARSET={}")
            )
        reader.skip(value)
        if label:
            label = label._replace(covers=range(start, reader.offset()))
            if label.text or not is_ascii(reader.document, label.covers):
                yield label
        reader.take(_LINE_END)
