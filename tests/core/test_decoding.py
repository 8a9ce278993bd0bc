import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets import aliases
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import CHARSETS
from mojiscope.document.source import Source
from mojiscope.document.tally import Tally, tally
from mojiscope.errors import Problem
from mojiscope.rules.model import Severity
from tests.support import FAMILIES, STUDIED, any_file, convert, document, files, found, report


def units(block):
    return [(block.start + start, block.start + end, text) for start, end, text in block.units()]


CORRECTED = ["ucs-2be", "cp51932", "euc-jp-ms", "gbk", "big5", "big5-whatwg", "cp50221", "iso-2022-jp-ext"]


@pytest.mark.parametrize("name", FAMILIES + CORRECTED)
@given(st.data())
def test_units_tile_the_file_and_do_not_depend_on_where_decoding_starts(name, draws):
    data = draws.draw(files(name))
    doc = document(data, name)
    whole = doc.between(doc.start, doc.size)
    expected = units(whole)
    assert [start for start, _, _ in expected] + [len(data)] == [doc.start] + [end for _, end, _ in expected]
    assert "".join(text for _, _, text in expected) == whole.text
    # Each page from a fresh document, which has read nothing before it.
    pages = [document(data, name).page(number) for number in range(doc.page_count)]
    assert [unit for page in pages for unit in units(page)] == expected


@given(any_file(), st.integers(1, 4))
def test_counts_do_not_depend_on_block_size(file, size):
    doc, total = document(*file), Tally()
    for first in range(0, doc.page_count, size):
        total = total.then(tally(doc.block(range(first, first + size))))
    assert total == tally(doc.between(doc.start, doc.size))


@given(any_file(["utf-8", "utf-16le", "utf-16be", "utf-32le", "windows-1252"]))
def test_faults_are_the_codecs_own(file):
    data, name = file
    doc = document(data, name)
    text = "".join(doc.page(number).text for number in range(doc.page_count))
    assert re.sub(MARKS, "\ufffd", text) == data[doc.start :].decode(doc.charset.codec, "replace")


@given(any_file())
def test_errors_cover_exactly_the_invalid_bytes_at_their_line_and_column(file):
    checked = report(*file, level=Severity.ERROR)
    doc = checked.document
    whole = doc.between(doc.start, doc.size)
    marks = {whole.span(*mark.span()): mark.start() for mark in re.finditer(MARKS, whole.text)}
    entries = list(checked.entries())
    assert [at for e in entries for at in range(e.finding.offset, e.finding.end)] == [
        at for span in marks for at in range(*span)
    ]
    assert checked.index.total.invalid == len(marks)
    indexes = {start: index for (start, _), index in marks.items()}
    for entry in entries[:: len(entries) // 10 + 1]:
        lines = re.split("\r\n|\r|\n", whole.text[: indexes[entry.finding.offset]])
        assert entry.position == (len(lines), len(lines[-1]) + 1)
        assert entry.message


def test_no_letter_is_swallowed():
    assert found(STUDIED) == [("truncated", 0, 1), ("truncated", 5, 1)]
    assert document(STUDIED, "windows-1252").first_page.text == "étudiés par"


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (b"a\x81\x30\n", "gb18030", [("truncated", 1, 1)]),
        (b"\x82\n", "shift_jis", [("truncated", 0, 1)]),
        (b"\x87\x40", "shift_jis", [("undefined", 0, 1)]),
        (b"\xff", "euc-jp", [("undefined", 0, 1)]),
        (b"\x1b$B$\n$+\x1b(B", "iso-2022-jp", [("truncated", 3, 1)]),
        (b"\x1b[0m\x1b$B$+\x1b(B", "iso-2022-jp", [("undefined", 0, 1)]),
        (b"a\0\x00\xdca\0\x3c\xd8", "utf-16le", [("unpaired-surrogate", 2, 2), ("truncated", 6, 2)]),
        (
            b"\0\xd8\0\0\0\0\x11\0a",
            "utf-32le",
            [("surrogate", 0, 4), ("out-of-range", 4, 4), ("truncated", 8, 1)],
        ),
        (
            b"\xc0a\xf5\x80",
            "utf-8",
            [("invalid-byte", 0, 1), ("invalid-byte", 2, 1), ("unexpected-continuation", 3, 1)],
        ),
    ],
)
def test_error_codes(data, name, expected):
    assert found(data, name, Severity.ERROR) == expected


@pytest.mark.parametrize(
    ("data", "chosen", "name", "bom"),
    [
        (b"\xff\xfe\0\0a\0\0\0", None, "utf-32le", 4),
        (b"\xff\xfe\0\0a\0", None, "utf-16le", 2),
        (b"\xff\xfe\0\0a\0b\0", None, "utf-16le", 2),
        (b"\xff\xfe\0\0a\0\0\0", "utf-16le", "utf-16le", 2),
        (b"\xfe\xff\0a", "utf-16", "utf-16be", 2),
        (b"\xef\xbb\xbfa", "latin1", "iso-8859-1", 0),
    ],
)
def test_bom_rules(data, chosen, name, bom):
    doc = document(data, chosen)
    assert (doc.charset.name, doc.start) == (name, bom)


def test_utf16_without_a_bom_asks_for_the_byte_order():
    with pytest.raises(Problem, match="utf-16le or utf-16be"):
        document(b"a\0", "utf-16")


@pytest.mark.parametrize("name", ["utf-8", "utf-16le", "windows-31j", "gb18030", "iso-2022-jp"])
def test_a_far_page_reads_nothing_far_before_it(name, monkeypatch):
    doc = document(("日本語 text\n" * 100_000).encode(CHARSETS[name].codec), name)
    starts, read = [], Source.read
    monkeypatch.setattr(
        doc.seams, "_read", lambda start, end: starts.append(start) or read(doc.source, start, end)
    )
    assert "日本語" in doc.page(200).text
    assert min(starts) > 199 * 4096


@pytest.mark.parametrize("name", ["iso-2022-jp-ext", "iso-2022-kr"])
@given(st.data())
def test_the_state_at_any_offset_is_that_of_the_last_whole_shift(name, draws):
    shifts = st.sampled_from([b"\x1b$B", b"\x1b(B", b"\x1b$(D", b"\x0e", b"\x0f", b"\n", b"\x1b"])
    gaps = st.sampled_from([0, 1, 4090, 4093, 4094, 4095, 8190]).map(lambda length: b"0" * length)
    data = b"".join(draws.draw(st.lists(shifts | gaps, max_size=12)))
    doc = document(data, name)
    near_seams = st.builds(
        lambda page, step: max(page * 4096 + step, 0), st.integers(0, 5), st.integers(-5, 5)
    )
    for offset in draws.draw(st.lists(near_seams, max_size=8)):
        changes = doc.decoder.state_changes(data[:offset])
        assert doc.seams.state_at(offset) == (changes[-1][1] if changes else b"")


def test_the_states_of_a_page_are_found_once(monkeypatch):
    doc = document(b"hello world\n" * 11_000, "iso-2022-jp")
    sizes, read = [], doc.source.read
    monkeypatch.setattr(doc.seams, "_read", lambda start, end: sizes.append(end - start) or read(start, end))
    assert {doc.seams.state_at(offset) for offset in range(0, doc.size, 12)} == {b""}
    assert sum(sizes) < 4 * doc.size


@pytest.mark.parametrize(
    ("data", "name"),
    [(b"\x1b$B" + b'$"' * 300_000, "iso-2022-jp"), (b"a" + b"\xa4\xa2" * 300_000, "euc-jp")],
    ids=["iso-2022-jp", "euc-jp"],
)
def test_seams_in_an_unbroken_run_do_not_depend_on_the_order_of_asking(data, name):
    forwards, backwards = document(data, name), document(data, name)
    numbers = range(forwards.page_count)
    starts = [forwards.page_start(number) for number in numbers]
    assert starts[::-1] == [backwards.page_start(number) for number in numbers[::-1]]
    assert all(start % 2 for start in starts[1:])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("UTF8MB4", "utf-8"),
        ("WIN1252", "windows-1252"),
        ("UCS2LE", "ucs-2le"),
        ("csUTF16LE", "utf-16le"),
        ("csGBK", "gbk"),
        ("csIBM01140", "ibm01140"),
        ("CCSID00858", "ibm00858"),
        ("28595", "iso-8859-5"),
        ("windows-28603", "iso-8859-13"),
        ("20277", "ibm277"),
        ("51932", "cp51932"),
        ("eucjpms", "euc-jp-ms"),
        ("EUC_JP", "euc-jp"),
        ("iso2022_jp_ext", "iso-2022-jp-ext"),
        ("WE8ISO8859P1", "iso-8859-1"),
        ("CL8MSWIN1251", "windows-1251"),
        ("WE8EBCDIC37", "ibm037"),
        ("AL16UTF16", "utf-16be"),
        ("Latin-9", "iso-8859-15"),
        ("ansi", "windows-1252"),
        ("latin1", "iso-8859-1"),
        ("ISO_8859-1:1987", "iso-8859-1"),
        ("SJIS", "shift_jis"),
        ("cp932", "windows-31j"),
        ("IBM-037", "ibm037"),
        ("cp1047", "ibm1047"),
        ("MacRoman", "macintosh"),
        ("65001", "utf-8"),
    ],
)
def test_names_as_people_type_them(typed, name):
    assert aliases.resolve(typed).charset.name == name


def test_every_name_and_codec_resolves_to_itself():
    for charset in CHARSETS.values():
        assert aliases.resolve(charset.name.upper()).charset == charset
        assert aliases.resolve(charset.codec).charset.codec == charset.codec
        assert {aliases.resolve(label).charset for label in aliases.labels_of(charset)} == {charset}


def test_ucs4_is_big_endian_with_no_bom_as_in_iconv():
    assert convert(b"a", target="ucs-4")[0] == b"\0\0\0a"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [("UNICODE", "utf-8"), ("ucs-2", "ucs-2be"), ("SQL_ASCII", "detect"), ("JA16SJIS", "windows-31j")],
)
def test_an_ambiguous_name_asks(typed, answer):
    with pytest.raises(Problem, match=f"ambiguous.*{answer}"):
        aliases.resolve(typed)


@pytest.mark.parametrize("typed", ["csUTF7", "65000", "EUC_TW", "dec8"])
def test_an_unsupported_name_is_not_called_unknown(typed):
    with pytest.raises(Problem, match="not among the supported"):
        aliases.resolve(typed)


def test_unknown_name_gets_the_nearest():
    with pytest.raises(Problem, match="windows-1252"):
        aliases.resolve("windws-1252")
