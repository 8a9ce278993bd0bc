import csv
import gzip
import io
import py_compile
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.diagnose.candidates import suggest
from mojiscope.document.csv_positions import CsvPosition, advance
from mojiscope.document.source import Source
from mojiscope.rules.model import Severity
from tests.support import convert, found, report, told

RUSSIAN = "Вчера мы долго гуляли по старому городу и пили чай.\n"


@pytest.mark.parametrize(
    "text",
    [
        "« Déjà l’été\xa0! » dit-elle\u202f: 5\xa0€",
        "می\u200cخواهم بروم \u200f(۱)",
        "क्\u200dष और क्\u200cष",
        "ภาษา\u200bไทย\u200b 2567\u200b ok",
        RUSSIAN + "Её ёлка, Він і вона",
        "👩\u200d👩\u200d👧 ❤️\u200d🔥 🏳️\u200d🌈 👋🏽 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "name \u2067שלום\u2069 and \u202bעולם\u202c",
        "BMW and MZ are makes; GIF89a is a format",
        "MZ motorcycles",
        "ID3 tags",
    ],
)
def test_ordinary_text_is_quiet(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pass\u200bword", [("zero-width", 4, 3)]),
        ("a\u200db \u200eC:", [("zero-width", 1, 3), ("zero-width", 6, 3)]),
        ("a\U000e0068\U000e0069", [("zero-width", 1, 8)]),
        (
            "a \u2066b\nc \u202ed\u202c",
            [("bidi-control", 2, 3), ("bidi-control", 9, 3), ("bidi-control", 13, 3)],
        ),
        ("a\0\0\0b", [("nul", 1, 3)]),
        ("\ufeff#!/bin/sh\r\n", [("script-header", 0, 3), ("script-header", 12, 1)]),
        ("âœ” done", [("mojibake", 0, 7)]),
        ("DOS AÃ‘OS", [("mojibake", 5, 5)]),
        ("itâ\x80\x99s", [("mojibake", 2, 6)]),
    ],
)
def test_warnings(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\nb\r\nc\n", [("mixed-newlines", 3, 2)]),
        ("a\x1b[0m\t\f", [("control", 1, 1)]),
        ("cafe\u0301", [("not-nfc", 3, 3)]),
        ("a\xadb", [("odd-space", 1, 2)]),
        ("pаypal 5 μm %sфайл", [("look-alike", 1, 2)]),
        ("мoлоко", [("look-alike", 2, 1)]),
    ],
)
def test_notes(text, expected):
    assert found(text) == []
    assert found(text, level=Severity.NOTE) == expected


def test_an_isolate_closed_on_the_next_page_of_its_line_is_quiet():
    assert found("word " * 815 + "\u2067" + "שלום " * 20 + "\u2069" + " word" * 2000) == []


APPENDED = [
    "tmp\r\n",
    "build/\nout\n",
    "Größe: 5 €\r\n",
    "Привет, мир\r\nпока\r\n",
    "上海的天气很好\r\n明天下雨\r\n",
    "こんにちは\r\n",
    "ok 🎵\r\n",
]


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", APPENDED)
def test_utf16_regions_have_exact_bounds(text, codec):
    for before in ("", "*.o\n", "café\n", "first line\r\nsecond\r\n"):
        for after in ("", "out\n", "ok\n", "more text follows here\n"):
            for bom in ("", "\ufeff") if before else ("",):
                wide = (bom + text).encode(codec)
                data = before.encode() + wide + after.encode()
                regions = [finding for finding in found(data) if finding[0] in ("utf16-region", "nul")]
                assert regions == [("utf16-region", len(before.encode()), len(wide))], data
                assert convert(data, fixes=["utf16-region"])[0].decode() == before + text + after


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("before", ["a\n", "ab\n", "no newline", "Log:", "1,"])
def test_a_long_utf16_region_is_one_finding(codec, before):
    text = "".join(random.Random(3).choices(APPENDED, k=40_000))
    data = before.encode() + f"start\n{text}".encode(codec)
    assert convert(data, fixes=["utf16-region"], newline="lf")[
        0
    ].decode() == f"{before}start\n{text}".replace("\r\n", "\n")


@pytest.mark.parametrize(
    "data",
    [
        b"abc\0\ndef\n",
        b"1,23\0\n",
        b"./a\0./bb\0./c\0",
        b"log\n\0\0\0\0next\n",
        b"a\n\0b\n",
        "café\0\n".encode(),
    ],
)
def test_stray_nuls_are_no_utf16(data):
    assert {code for code, _, _ in found(data)} == {"nul"}


def docx():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "diagnosis", "words"),
    [
        (b"plain\n", "clean", "ASCII"),
        (RUSSIAN.encode("cp1251") * 3, "other-encoding", "-f windows-1251"),
        ("今天天气很好，我们一起去公园散步，然后回家吃饭。\n".encode("gbk") * 3, "other-encoding", "-f gb"),
        (b"caf\xe9", "other-encoding", "-f windows-1252"),
        ("café\n".encode() + b"d\xe9j\xe0 vu, tr\xe8s t\xf4t\n" * 5, "mixed", "--history utf-8,windows-1252"),
        (RUSSIAN.encode() + RUSSIAN.encode("cp1251") * 5, "mixed", "--history utf-8,windows-1251"),
        ("hello\r\n".encode("utf-16-be"), "other-encoding", "-f utf-16be"),
        ("hello\r\n".encode("utf-32-le"), "other-encoding", "-f utf-32le"),
        (b"a\n" + "hello\r\n".encode("utf-16-le"), "utf16-appended", "--fix utf16-region"),
        ("les Ã©tudes".encode(), "mojibake", "read as windows-1252"),
        ("café 語".encode()[:-1], "cut-off", "1 character is cut off"),
        ("1,日本語\n2,日本語".encode()[:-1] + b"\n3,x\n", "cut-off", "byte limit"),
        (RUSSIAN.encode("cp1251") * 500 + RUSSIAN.encode(), "mixed", "--history utf-8,windows-1251"),
        (b"1,K\xc3\n2,it\xe2\x80,x\n", "cut-off", "byte limit"),
        (
            b"start\r\n" + "l’option ενεργή 設定\r\n".encode("utf-16-le"),
            "utf16-appended",
            "--fix utf16-region",
        ),
        (
            b"Gr\xf6\xdfe ok\r\n" + "gelöscht\r\n".encode("utf-16-le"),
            "utf16-appended",
            "windows-1252",
        ),
        (b"1\x01Jos\xe9\x01Paris\x0112\n" * 30, "other-encoding", "-f windows-1252"),
        (
            b"caf\xe9 cr\xe8me d\xe9j\xe0\n" * 50_000 + "said ”ok\n".encode(),
            "mixed",
            "windows-1252",
        ),
        ("first\r\n".encode("utf-16") + b"appended by cmd\r\n", "mixed", "offset 16"),
        ("Привет".encode("utf-16-le"), "other-encoding", "-f utf-16le"),
        ("日本語".encode("iso2022_jp"), "other-encoding", "-f iso-2022-jp"),
        (b"a\xed\xa0\xbd b\xc0\x80", "damaged", "--invalid replace"),
        (random.Random(4).randbytes(5000), "not-text", "not text"),
        (gzip.compress(b"a"), "not-text", "gzip"),
        (docx(), "not-text", "docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdicts(data, diagnosis, words):
    verdict = report(data).verdict
    assert verdict.diagnosis.value == diagnosis
    assert words in told(verdict)


def test_utf8_read_as_ansi_is_told_to_read_it_as_utf8():
    assert "-f utf-8" in told(report("déjà vu\n", "cp1252").verdict)


def test_every_suggestion_reads_the_whole_file():
    # The last byte rules out windows-1252, far from anything a sample would hold.
    data = "Le café était déjà fermé.\n".encode("cp1252") * 20_000 + b"\x81"
    candidates = suggest(Source("test", data)).candidates
    texts = [data.decode(candidate.charset.codec) for candidate in candidates]
    assert len(set(texts)) == len(texts) > 1
    assert all(
        data.decode(twin.codec) == text
        for c, text in zip(candidates, texts, strict=True)
        for twin in c.same_text
    )
    assert texts[0][: candidates[0].differs.offset] == texts[1][: candidates[0].differs.offset]


def test_a_subset_and_its_superset_that_differ_are_both_shown():
    names = [
        c.charset.name
        for c in suggest(Source("test", "今日は九時〜五時まで働きます。".encode("shift_jis"))).candidates
    ]
    assert {"shift_jis", "windows-31j"} <= set(names)


@given(st.text(',;"\n\rab', max_size=30), st.integers(0, 30))
def test_csv_tracking_agrees_with_the_csv_module_wherever_it_is_cut(text, cut):
    rows = list(csv.reader(io.StringIO(text + "x", newline="")))
    whole = advance("", text, ",")
    assert whole[:2] == (len(rows), len(rows[-1]))
    if not text[:cut].endswith("\r"):
        first = advance("", text[:cut], ",")
        assert CsvPosition().then(first).then(advance(first.state, text[cut:], ",")) == whole


@pytest.mark.parametrize(
    ("name", "data", "cell"),
    [
        ("a.csv", b"Report, 2026\na;b;c\n1,5;2,5;x\n1;2;\xff\n", (4, 3)),
        ("A.CSV", b'sep=;\na,b;"c;d\n\xff"\n', (2, 2)),
        ("a.tsv", b'a\tb\n5" disk\t\xff\n', (2, 2)),
        ("a.csv", b"a,b\n" + b'1,"two\nlines"\n' * 400_000 + b"1,\xff", (400_002, 2)),
    ],
    ids=["title and decimal commas", "sep line", "inch mark", "many stretches"],
)
def test_record_and_field(name, data, cell):
    assert next(report(data, name=name).entries()).cell[:2] == cell


def test_compiled_python_and_numpy_arrays_are_not_text(tmp_path):
    (tmp_path / "a.py").write_text(f'"""{"A long docstring. " * 300}"""')
    np.save(tmp_path / "a.npy", np.array(["abc"]))
    for path in (Path(py_compile.compile(str(tmp_path / "a.py"))), tmp_path / "a.npy"):
        assert [code for code, _, _ in found(path.read_bytes())] == ["binary"]
