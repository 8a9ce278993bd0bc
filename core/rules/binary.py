"""Containers and compressed formats, told by their first bytes."""

import re
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.document.pages import Document
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Rule

_UNPACK, _EXPORT, _NONE = "unpack it first", "export it as plain text first", "it has no text encoding"
_BY_US = "unpack it first, with -z"

# Signatures that no text starts with.
_SURE = {
    b"\x1f\x8b\x08": ("gzip data", _BY_US),
    b"PK\x03\x04": ("a zip archive", _UNPACK),
    b"PK\x05\x06": ("an empty zip archive", _NONE),
    b"\xfd7zXZ\0": ("xz data", _BY_US),
    b"\x28\xb5\x2f\xfd": ("zstd data", _BY_US),
    b"\x04\x22\x4d\x18": ("lz4 data", _UNPACK),
    b"7z\xbc\xaf\x27\x1c": ("a 7z archive", _UNPACK),
    b"Rar!\x1a\x07": ("a RAR archive", _UNPACK),
    **{b"BZh%d1AY&SY" % level: ("bzip2 data", _BY_US) for level in range(1, 10)},
    b"%PDF-1.": ("a PDF document", _EXPORT),
    b"%PDF-2.": ("a PDF document", _EXPORT),
    b"{\\rtf1": ("an RTF document", _EXPORT),
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": ("an Office document (doc, xls, msg)", _EXPORT),
    b"SQLite format 3\0": ("an SQLite database", _EXPORT),
    b"PAR1\x15": ("a Parquet table", _EXPORT),
    b"PGDMP\x01": ("a PostgreSQL custom-format dump", "turn it into SQL with pg_restore first"),
    b"\x89PNG\r\n\x1a\n": ("a PNG image", _NONE),
    b"\x7fELF": ("an ELF program", _NONE),
    b"\xcf\xfa\xed\xfe": ("a Mach-O program", _NONE),
    b"\xca\xfe\xba\xbe\0": ("a Java class or Mach-O program", _NONE),
    b"\0asm\x01": ("a WebAssembly module", _NONE),
    b"\x93NUMPY": ("a NumPy array", _EXPORT),
    b"\xde\x12\x04\x95": ("a compiled gettext catalogue", "turn it into text with msgunfmt first"),
    **{b"TZif%c\0\0\0" % version: ("time zone data", _NONE) for version in b"\x00234"},
    b"SIMPLE  =                    T": ("a FITS image", _NONE),
    b"!<arch>\n": ("an ar archive", _UNPACK),
    b"\x1a\x45\xdf\xa3": ("a Matroska video", _NONE),
}

# Text can start like these too, so they count only with binary fields after them.
_DOUBTFUL = {
    (0, b"\xff\xd8\xff"): "a JPEG image",
    (0, b"GIF87a"): "a GIF image",
    (0, b"GIF89a"): "a GIF image",
    (0, b"II*\0"): "a TIFF image",
    (0, b"MM\0*"): "a TIFF image",
    (0, b"BM"): "a BMP image",
    (0, b"MZ"): "a Windows program",
    (0, b"RIFF"): "a RIFF file (WAV, AVI, WebP)",
    (0, b"OggS"): "an Ogg stream",
    (0, b"fLaC"): "FLAC audio",
    (0, b"ID3"): "MP3 audio",
    (0, b"wOF"): "a web font",
    (0, b"\x1a\x01"): "a compiled terminfo entry",
    (0, b"\x1e\x02"): "a compiled terminfo entry",
    (4, b"ftyp"): "an MP4 or HEIF file",
}
# The number of the version, then flags.
_BYTECODE = re.compile(rb"(?s).[\x0c-\x0f]\r\n[\0\x01\x03]\0\0\0")
_OPENINGS = (*_SURE, *(magic for _, magic in _DOUBTFUL))
_ZIP_CONTENTS = {
    b"word/": "docx",
    b"xl/": "xlsx",
    b"ppt/": "pptx",
    b"opendocument": "OpenDocument",
    b"epub+zip": "EPUB",
}
CONTROLS = bytes([*range(8), *range(0x0E, 0x1A), *range(0x1C, 0x20)])


def control_count(data: bytes) -> int:
    return len(data) - len(data.translate(None, CONTROLS))


def container_in(head: bytes) -> tuple[int, Container] | None:
    """With the length of what shows it."""
    if not (head.startswith(_OPENINGS) or b"\0" in head):
        return None
    if _BYTECODE.match(head):
        return 4, Container("compiled Python", _NONE)
    for magic, (name, step) in _SURE.items():
        if head.startswith(magic):
            return len(magic), Container(name, step)
    if head.startswith(b"ustar", 257) and b"\0\0" in head[:257]:
        return 1, Container("a tar archive", _UNPACK)
    for (offset, magic), name in _DOUBTFUL.items():
        if head.startswith(magic, offset) and control_count(head[:16]) >= 2 - (len(magic) > 2):
            if len(magic) == 2 and b"\0\0" not in head[:64]:
                continue
            return offset + len(magic), Container(name, _NONE)
    return None


def find_at_start(document: Document) -> Finding | None:
    head = document.head
    if not (found := container_in(head)):
        return None
    length, container = found
    if head.startswith(b"PK\x03\x04"):
        names = head + document.source.read(document.size - len(head), document.size)
        if inside := next((kind for path, kind in _ZIP_CONTENTS.items() if path in names), None):
            container = Container(f"a zip container ({inside})", _EXPORT)
        else:
            container = container._replace(name=f"{container.name} (or a docx or xlsx document)")
    return Finding(0, length, Code.BINARY, container)


class Container(NamedTuple):
    name: str
    next_step: str

    def advice(self, finding: Finding, facts: Facts) -> Advice:
        name, step = self
        return Advice(f"This is {name}, not plain text; {step}.")


RULE = Rule(find_at_start=find_at_start)
