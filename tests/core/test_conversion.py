import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.table import CHARSETS
from mojiscope.conversion.preview import preview
from mojiscope.rules.catalogue import FIXABLE
from mojiscope.rules.model import Severity
from tests.support import FAMILIES, any_file, convert, converter, document, found


def text_of(data, name):
    doc = document(data, name)
    return doc.between(doc.start, doc.size).text


@pytest.mark.parametrize(
    ("text", "target", "kind"),
    [
        ("¥", "shift_jis", "changed"),
        ("‾", "euc-jp", "changed"),
        ("\u301c", "cp932", "changed"),
        ("a\x1b(B", "iso-2022-jp", "changed"),
        ("\x0e", "iso-2022-kr", "changed"),
        ("똠", "euc-kr", "unmappable"),
        ("a\u0304", "big5-hkscs", "unmappable"),
        ("\ufeff\ufeffa", "utf-16le", "changed"),
        ("\ufffea", "utf-16be", "changed"),
        ("ï»¿a", "latin1", "changed"),
        ("\U000e0001", "latin1", "unmappable"),
    ],
)
def test_silent_changes_of_the_codecs_are_losses(text, target, kind):
    output, outcome = convert(text.encode(), target=target)
    assert output is None
    assert [loss.kind for loss in outcome.losses] == [kind]


@pytest.mark.parametrize(
    ("text", "target"), [("Ê\u0304", "big5-hkscs"), ("か\u309a", "shift_jis-2004"), ("か\0", "euc-jis-2004")]
)
def test_sequences_are_judged_whole(text, target):
    assert convert(text.encode(), target=target)[0].decode(CHARSETS[target].codec) == text
    assert convert(f"{text}🎵".encode(), target=target)[1].loss_count == 1


@given(any_file(broken=False), st.sampled_from(FAMILIES))
def test_output_reads_back_as_the_source_or_every_loss_is_listed(file, target):
    output, outcome = convert(*file, target)
    if output is None:
        assert len(outcome.losses[:1000]) == min(outcome.loss_count, 1000) > 0
    else:
        assert text_of(output, target) == text_of(*file)


@given(any_file(broken=False))
def test_an_unchanged_encoding_keeps_its_bytes(file):
    assert convert(*file, "same")[0] == file[0]


@given(
    any_file(),
    st.sampled_from(["lf", "crlf", "cr"]),
    st.sampled_from([None, "nfc", "nfd"]),
    st.sampled_from(["same", "utf-8"]),
)
def test_result_is_that_of_the_whole_text_at_once(file, newline, form, target):
    data, name = file
    expected = re.sub("[\udc01-\udc08]", lambda mark: "\\x" * (ord(mark[0]) & 15), text_of(data, name))
    expected = re.sub("\r\n|\r|\n", {"lf": "\n", "crlf": "\r\n", "cr": "\r"}[newline], expected)
    output, _ = convert(data, name, target, newline=newline, normalize=form, invalid="escape")
    if output is not None and not (form and "\\x" in expected):
        got = re.sub(r"\\x[0-9A-F]{2}", r"\\x", text_of(output, name if target == "same" else target))
        assert got == (unicodedata.normalize(form.upper(), expected) if form else expected)


SETTINGS = st.fixed_dictionaries(
    {
        "target": st.sampled_from(["same", "utf-8-sig", *FAMILIES]),
        "newline": st.sampled_from(["keep", "lf", "crlf"]),
        "invalid": st.sampled_from(["replace", "skip", "escape"]),
        "unmappable": st.sampled_from(["replace", "skip", "xml"]),
        "normalize": st.sampled_from([None, None, "nfc", "nfd"]),
        "fixes": st.sets(st.sampled_from(FIXABLE)),
    }
)


@given(any_file(), SETTINGS)
def test_what_is_previewed_is_what_is_written(file, settings):
    subject = converter(*file, **settings)
    shown = [unit for number in range(subject.document.page_count) for unit in preview(subject, number)]
    assert b"".join(unit.data for unit in shown) == convert(*file, **settings)[0]
    assert [unit.end for unit in shown] == sorted(unit.end for unit in shown)


def test_preview_marks_each_change_at_its_source():
    shown = preview(converter("é\r\nΩ".encode() + b"\xff", target="latin1", newline="lf"), 0)
    assert shown == [
        (0, 2, b"\xe9", "é", None),
        (2, 4, b"\n", "\n", "newline"),
        (4, 6, b"?", "?", "unmappable"),
        (6, 7, b"", "", "invalid"),
    ]


@given(any_file(["utf-8"]), st.sampled_from(FIXABLE))
def test_a_repair_changes_its_spans_and_no_other_byte(file, code):
    data = file[0]
    output, _ = convert(data, fixes=[code], invalid="escape")
    kept, done = [], 0
    for name, offset, length in found(data, level=Severity.NOTE):
        if name == code:
            kept.append(data[done:offset])
            done = offset + length
    pattern = "(?s:.*?)".join(
        re.escape(part.decode(errors="backslashreplace").lower()) for part in [*kept, data[done:]]
    )
    assert len(kept) > 50 or re.fullmatch(pattern, output.decode().lower())


@pytest.mark.parametrize(
    ("legacy", "text"),
    [
        ("shift_jis", "表示のテスト"),
        ("euc-jp", "文字化けです"),
        ("gbk", "一些中文"),
        ("cp1251", "Привіт, Він"),
        ("cp866", "равного права"),
        ("cp874", "กรุณาเลือก ขนาดไฟล์"),
        ("gbk", "目录 不存在"),
    ],
)
def test_fallback_reads_the_stray_lines(legacy, text):
    data = "日本 café\n".encode() + text.encode(legacy) + b" ok\n"
    assert convert(data, fallback=legacy)[0].decode() == f"日本 café\n{text} ok\n"


def test_bytes_that_the_fallback_lacks_are_still_losses():
    output, outcome = convert(b"\xe9 \x81", fallback="cp1252")
    assert output is None
    assert [(loss.kind, loss.offset) for loss in outcome.losses] == [("invalid", 2)]


def test_a_bom_that_became_mojibake_is_a_bom_again():
    assert convert("ï»¿id\n".encode(), fixes=["mojibake"])[0] == "\ufeffid\n".encode()
    assert convert("ï»¿id\n".encode(), fixes=["mojibake"], bom="remove")[0] == b"id\n"


def test_shift_sequences_do_not_depend_on_block_size():
    data = "語".encode() * 5000
    subject = converter(data, target="iso-2022-jp")
    pages = [unit.data for number in range(subject.document.page_count) for unit in preview(subject, number)]
    assert b"".join(pages) == convert(data, target="iso-2022-jp")[0]
    assert b"\x1b(B\x1b" not in b"".join(pages)  # an error to browsers


def test_a_rare_loss_is_listed_behind_a_flood_of_others():
    outcome = convert(("Ω\n" * 400_000 + "Ł").encode(), target="latin1")[1]
    assert (len(outcome.losses), outcome.losses[-1].position) == (1001, (400_001, 1))
