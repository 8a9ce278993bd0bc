import pytest

from mojiscope.charsets.table import CHARSETS
from tests.support import convert


def objection(data, source=None, target="utf-8", **settings):
    found = convert(data, source, target, insist=False, **settings)[1].objection
    return found and [remedy.option for remedy in found.remedies]


@pytest.mark.parametrize(
    ("text", "legacy"),
    [("café", "latin1"), ("é", "cp1252"), ("да", "cp1251"), ("Привет", "koi8-r"), ("日本語", "cp932"),
     ("中文", "gbk"), ("한국어", "cp949"), ("it’s", "cp1250"), ("🎵", "cp437"), ("สวัสดี", "cp874")],
)  # fmt: skip
def test_utf8_is_not_read_as_a_legacy_encoding(text, legacy):
    assert objection(f"{text}\n".encode(), legacy) == ["-f utf-8"]


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    ("legacy", "row", "stray"),
    [
        ("windows-1252", "Köln,Zürich", "1,Orléans"),
        ("windows-1251", "Москва,Тверь", "Новгород"),
        ("ibm866", "рок,род,река", "Новгород"),
        ("gbk", "学校,专注,联通", "北京市海淀区"),
        ("windows-31j", "ﾃｽﾄ,山田", "東京都港区"),
    ],
)
def test_one_line_of_utf8_is_found_however_far_in(legacy, row, stray, is_large, monkeypatch):
    monkeypatch.setattr("mojiscope.document.tally.VECTOR_SIZE", 0 if is_large else 1 << 40)
    rows = f"{row}\n".encode(CHARSETS[legacy].codec) * 30_000
    assert objection(rows, legacy) is None
    assert objection(rows + f"{stray}\n".encode() + rows, legacy) == ["-f utf-8", f"--fallback {legacy}"]


def test_a_field_of_utf8_is_found_on_a_legacy_line():
    assert objection(b"K\xf6ln,Orl\xc3\xa9ans\n", "cp1252")


@pytest.mark.parametrize(
    ("text", "legacy"),
    [("NESTLÉ®", "cp1252"), ("«CAFÉ»", "cp1252"), ("CÓŻ", "cp1250"), ("её", "koi8-r"), ("рок", "cp866"),
     ("学校", "gbk"), ("专注", "gbk"), ("qu’à", "mac-roman"), ("ﾃｽ", "cp932")],
)  # fmt: skip
def test_legacy_text_that_is_valid_utf8_by_chance_passes(text, legacy):
    assert (
        objection(f"{text}\nÿ€я語\n".encode(legacy, "ignore") + b"\xe9\xe0\n", legacy, invalid="skip") is None
    )


def test_line_ends_may_change_under_any_8_bit_reading():
    assert convert("café\r\n".encode(), "latin1", "same", newline="lf", insist=False)[0] == "café\n".encode()


def test_utf8_that_a_repair_undoes_is_no_objection():
    data = "déjà payé à Orléans\n".encode()
    assert convert(data, "cp1252", fixes=["mojibake"], insist=False)[0] == data


@pytest.mark.parametrize("wide", ["utf-16le", "utf-16be", "utf-32le", "utf-32be"])
@pytest.mark.parametrize("source", [None, "latin1", "cp932"])
def test_wide_text_is_not_read_a_byte_at_a_time(wide, source):
    data = "one café\r\nдва\r\n".encode(wide)
    assert objection(data, source, "same", newline="lf", invalid="keep") == [f"-f {wide}"]


def test_appended_utf16_is_objected_to_unless_it_is_decoded():
    data = b"plain\n" * 100_000 + "appended\r\n".encode("utf-16le")
    assert objection(data, newline="lf") == ["--fix utf16-region"]
    assert objection(data, newline="lf", fixes=["utf16-region"]) is None


def test_8_bit_text_is_not_read_as_utf16():
    assert objection(b"first line\nsecond line.\n", "utf-16le") == ["-f utf-8"]


@pytest.mark.parametrize("data", [b"a\r\0\nb", b"name\0value\0other\0", b"end\n" + bytes(100)])
def test_nuls_alone_are_no_utf16(data):
    assert objection(data) is None


@pytest.mark.parametrize(
    ("chosen", "meant"), [("latin1", "1252"), ("iso-8859-15", "1252"), ("latin2", "1250"), ("latin5", "1254")]
)
def test_windows_punctuation_is_not_read_as_controls(chosen, meant):
    assert objection(b"\x93x\x94", chosen) == [f"-f windows-{meant}"]
    assert objection("é ".encode() + b"\x93x\x94", fallback=chosen) == [f"--fallback windows-{meant}"]


def test_controls_that_windows_lacks_too_and_those_inside_utf8_pass():
    assert objection(b"a\x81", "latin1") is None
    assert objection("“a” ".encode() + b"\xe9", fallback="latin1") is None


@pytest.mark.parametrize("name", ["utf-8", "utf-16le", "ibm037"])
@pytest.mark.parametrize("newline", ["lf", "crlf"])
def test_a_doubled_cr_does_not_become_a_blank_row(name, newline):
    data = "a,b\r\r\n".encode(name)
    assert objection(data, name, newline=newline) == ["--fix doubled-cr"]
    assert objection(data, name) is None


def test_insisting_still_says_what_was_set_aside():
    output, outcome = convert("café".encode(), "latin1")
    assert output == "cafÃ©".encode()
    assert "UTF-8 already" in outcome.overruled.sentence


def test_a_blob_in_a_dump_is_not_converted_as_text():
    assert objection(b"INSERT INTO t VALUES ('K\xf6ln',_binary 'a\\'\xff\xd8');\n", "cp1252") == []
    assert objection(b"INSERT INTO t VALUES (_binary 'a\\\\','K\xf6ln');\n", "cp1252") is None
