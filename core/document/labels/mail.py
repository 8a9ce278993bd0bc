"""The charset parameter of each part of a message, and of each message in an mbox."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mojiscope.charsets.table import ASCII
from mojiscope.document.compare import is_ascii
from mojiscope.document.labels.formats import Format
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.reader import NAME, Reader

_FOLDED = r".*(?:\n[ \t].*)*"
_HEADER = re.compile(
    rf"(?i)content-type[ \t]*:\s*(?P<type>[\w.+/-]+){_FOLDED}"
    r"|content-transfer-encoding[ \t]*:\s*(?P<transfer>[\w-]+)|(?!--)[!-9;-~]+[ \t]*:|[ \t]|From "
)
_OTHER_HEADERS = re.compile(r"(?i)(?:(?:(?!content-t|--)[!-9;-~]++:|[ \t]).*+\n)*+")
_PARAMETER = re.compile(r"""[;\s]([\w*-]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^\s;]+)""")
_CHARSET = re.compile(rf"""["']?(?:[\w-]*'[\w-]*')?{NAME}""")
_REST_OF_LINE, _LINE_END = re.compile(".*"), re.compile(r"\r?\n")
_DIVIDER = re.compile(
    r"(?<=\n)(?:--(?P<boundary>.{1,200}?)[ \t\r]*$|From .{0,1000}\n(?=[!-9;-~]+:))", re.MULTILINE
)
_PLAIN_LINES = re.compile(r"(?:(?<=\n)(?!--|From )(?=[\s\S]{5}).*+\n)*+")
_UNENCODED = ("7bit", "8bit", "binary")
_NOT_TEXT = (
    "image/",
    "audio/",
    "video/",
    "font/",
    "application/octet-stream",
    "application/pdf",
    "application/zip",
)
_RAW_ATTACHMENT = (
    "A MIME attachment is stored as raw bytes, which converting would change; convert the text parts alone"
)
# Mail programs give up long before this depth.
_DEEPEST = 100


@dataclass
class _Headers:
    type: str
    transfer: str = "7bit"
    boundary: str = ""
    label: Label | None = None


def _read_headers(reader: Reader, form: Format, default_type: str) -> _Headers:
    headers, has_type = _Headers(default_type), False
    while True:
        reader.skip(_OTHER_HEADERS)
        if not (match := reader.take(_HEADER)):
            reader.take(_LINE_END)
            return headers
        if match["transfer"]:
            headers.transfer = match["transfer"].lower()
        elif match["type"] and not has_type:
            has_type, headers.type = True, match["type"].lower()
            if headers.type.startswith("text/"):
                here = reader.offset(match.end("type"))
                headers.label = Label(form, here, here, "", range(0), "; charset={}")
            for parameter in _PARAMETER.finditer(match.string, match.end("type"), match.end()):
                if parameter[1].lower() == "boundary":
                    headers.boundary = parameter[2].strip('"')
                elif parameter[1].lower() in ("charset", "charset*"):
                    name = _CHARSET.match(match.string, *parameter.span(2))
                    headers.label = name and reader.label(form, name)
        reader.skip(_REST_OF_LINE)
        reader.take(_LINE_END)


def mime(reader: Reader, form: Format) -> Iterator[Label]:
    top = reader.top().text
    # Other files start with a Content-Type too, and may not take a parameter.
    is_mbox, is_mail = (
        top.startswith("From "),
        bool(re.search(r"(?im)^(?:from|received|mime-version)[: ]", top)),
    )
    attachment = form._replace(naming="not text", default=None, impasse=_RAW_ATTACHMENT)
    enclosing: list[_Headers] = []
    default_type = "text/plain"
    while not reader.is_done:
        headers = _read_headers(reader, form, default_type)
        default_type, is_plain = "text/plain", headers.transfer in _UNENCODED
        if headers.type in ("message/rfc822", "message/global") and is_plain:
            continue
        is_multipart = headers.type.startswith("multipart/")
        if is_multipart and len(enclosing) < _DEEPEST:
            enclosing.append(headers)
        start = reader.offset()
        body = range(start, _skip_body(reader, enclosing, is_mbox))
        if enclosing and enclosing[-1].type == "multipart/digest":
            default_type = "message/rfc822"
        if is_plain and not headers.label and headers.type.startswith(_NOT_TEXT):
            yield Label(attachment, start, start, "", body)
        elif headers.label and (headers.label.text or is_mail) and is_plain and not is_multipart:
            label = headers.label._replace(covers=body)
            # ASCII that is called ASCII, or by a name such as utf-7, passes through as base64 does.
            if (label.fits and label.meaning is not ASCII) or not is_ascii(reader.document, body):
                yield label


def _skip_body(reader: Reader, enclosing: list[_Headers], is_mbox: bool) -> int:
    """Go to the headers of the next part or message, leaving the multiparts that end. Gives the body's end."""
    end = None
    while True:
        reader.skip(_PLAIN_LINES)
        if not (match := reader.seek(_DIVIDER)):
            return reader.offset() if end is None else end
        boundaries, line = [part.boundary for part in enclosing], match["boundary"]
        if line is None and is_mbox:
            depth, opens = 0, True
        elif line in boundaries:
            depth, opens = boundaries.index(line) + 1, True
        elif line and line.endswith("--") and line[:-2] in boundaries:
            depth, opens = boundaries.index(line[:-2]), False
        else:
            continue
        end = reader.offset(match.start()) if end is None else end
        del enclosing[depth:]
        if opens:
            reader.take(_LINE_END)
            return end
