"""Holds mojiscope to public test files: python -m tests.accuracy.corpora DIRECTORY

The directory has uchardet's test files (with a manifest.tsv of path and codec), dos2unix's, WHATWG's
encodings.json and encoding_rs's tests/test_data, in folders named uchardet, dos2unix, whatwg and encoding_rs.
"""

import csv
import json
import sys
from pathlib import Path

from mojiscope.charsets import aliases
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.encoder import Encoder
from mojiscope.charsets.table import CHARSETS
from mojiscope.diagnose.candidates import suggest
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from tests.support import convert, found

# Input, settings, expected output. Left out: where dos2unix keeps lone CRs or NULs apart, or has its own tables.
DOS2UNIX = [
    *((source, {"newline": "lf"}, "unix.txt") for source in ("dos.txt", "mac.txt")),
    ("unix.txt", {"newline": "crlf"}, "dos.txt"),
    ("unix.txt", {"newline": "cr"}, "mac.txt"),
    ("noeol_dos.txt", {"newline": "lf"}, "noeol_unix.txt"),
    ("noeol_unix.txt", {"newline": "cr"}, "noeol_mac.txt"),
    ("dos_bin.txt", {"newline": "lf"}, "unix_bin.txt"),
    ("dos_bom.txt", {"newline": "lf"}, "unix_bom.txt"),
    ("dos_bom.txt", {"newline": "lf", "bom": "remove"}, "unix.txt"),
    ("unix.txt", {"newline": "crlf", "bom": "add"}, "dos_bom.txt"),
    *((source, {"newline": "lf"}, "utf8unix.txt") for source in ("utf16le.txt", "utf16be.txt")),
    ("utf16le.txt", {"bom": "keep"}, "utf8dos.txt"),
    ("utf16len.txt", {"source": "utf-16le"}, "utf8dosn.txt"),
    ("utf16ben.txt", {"source": "utf-16be", "newline": "lf", "bom": "add"}, "utf8unxb.txt"),
    ("utf16.txt", {"target": "same", "newline": "lf"}, "utf16u.txt"),
    ("utf16u.txt", {"target": "same", "newline": "cr"}, "utf16m.txt"),
    ("utf16le.txt", {"target": "gb18030", "newline": "lf"}, "gb18030u.txt"),
    ("invalhig.txt", {}, None),
    ("invallow.txt", {}, None),
]


# The name of each set of files, with our name for what browsers do.
BROWSERS = {
    "big5": "big5-whatwg",
    "euc_kr": "cp949",
    "gb18030": "gb18030-whatwg",
    "iso_2022_jp": "cp50221",
    "jis0208": "cp51932",
    "jis0212": "cp51932",
    "shift_jis": "windows-31j",
}


def uchardet(folder):
    for row in csv.DictReader((folder / "manifest.tsv").open(), delimiter="\t"):
        data, codec, path = (folder / row["path"]).read_bytes(), row["encoding"], row["path"]
        text, utf8 = data.decode(codec), convert(data, codec, declaration="keep")[0]
        yield "reads correctly", path, utf8 == text.encode()
        back = convert(
            utf8,
            "utf-8",
            "utf-16be" if path.endswith("16.be") else "utf-32be" if path.endswith("32.be") else codec,
            bom="add" if codec in ("utf-16", "utf-32") else None,
            declaration="keep",
        )[0]
        yield "converts back to the same bytes", path, back == data
        yield "raises no warning", path, not found(data, codec)
        first = suggest(Source(path, data)).candidates[:1]
        yield (
            "first suggestion is right",
            path,
            [decoder_for(c.charset).decode(data).removeprefix("\ufeff") for c in first] == [text],
        )


def dos2unix(folder):
    for source, settings, expected in DOS2UNIX:
        output = convert((folder / source).read_bytes(), **settings)[0]
        yield (
            "agrees with dos2unix",
            f"{source} {settings}",
            output == (expected and (folder / expected).read_bytes()),
        )


def whatwg(folder):
    for group in json.loads((folder / "encodings.json").read_text()):
        for label in (label for encoding in group["encodings"] for label in encoding["labels"]):
            try:
                yield "WHATWG label resolves", label, bool(aliases.resolve(label))
            except Problem as problem:
                yield (
                    "WHATWG label is refused as unsupported or ambiguous",
                    label,
                    "not among the supported" in str(problem) or "ambiguous" in str(problem),
                )


def paired_lines(folder, stem):
    files = (folder / f"{stem}.txt", folder / f"{stem}_ref.txt")
    return zip(*(path.read_bytes().split(b"\n")[4:-1] for path in files), strict=True)


def encoding_rs(folder):
    for stem, name in BROWSERS.items():
        decoder, encoder = decoder_for(CHARSETS[name]), Encoder(CHARSETS[name], "skip")
        for data, text in paired_lines(folder, f"{stem}_in"):
            yield (
                "reads as browsers do",
                f"{name} {data.hex()}",
                decoder.decode(data, "replace") == text.decode(),
            )
        for utf8, data in paired_lines(folder, f"{stem}_out") if stem != "jis0212" else ():
            text, item = utf8.decode(), f"{name} {utf8.decode()}"
            output, lost = encoder.encode(text)
            if decoder.decode(data) == text:
                yield "writes as browsers do", item, output == data
            else:
                yield (
                    "is kept or reported where browsers change it",
                    item,
                    bool(lost) or decoder.decode(output) == text,
                )


if __name__ == "__main__":
    tallies = {}
    for part in (uchardet, dos2unix, whatwg, encoding_rs):
        for question, item, holds in part(Path(sys.argv[1], part.__name__)):
            tallies.setdefault(question, []).append(holds)
            if not holds:
                print(f"NO  {question}: {item}")
    for question, answers in tallies.items():
        print(f"{sum(answers)} of {len(answers)}  {question}")
    sys.exit(not all(map(all, tallies.values())))
