"""An unchanged encoding keeps the source's bytes, and still gives the text that any other target would get."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.conversion.plan import Plan
from mojiscope.conversion.preview import preview
from mojiscope.errors import Problem
from mojiscope.rules.catalogue import FIXABLE
from tests.support import FAMILIES, any_file, convert, converter, document

SETTINGS = st.fixed_dictionaries(
    {
        "newline": st.sampled_from(["keep", "lf", "crlf", "cr"]),
        "invalid": st.sampled_from(["skip", "escape"]),
        "normalize": st.sampled_from([None, None, "nfc", "nfd"]),
        "fixes": st.sets(st.sampled_from(FIXABLE)),
    }
)


@given(any_file([*FAMILIES, "windows-1258", "x-mac-arabic"]), SETTINGS)
def test_the_same_encoding_gives_the_text_of_the_plain_path(file, settings):
    data, name = file
    same, plain = (convert(data, name, target, **settings)[0] for target in ("same", "utf-32le"))
    if same is not None and plain is not None:
        written = document(same, name)
        assert written.between(written.start, written.size).text == plain.decode("utf-32le").removeprefix(
            "\ufeff"
        )


def test_both_spellings_of_a_character_survive_edits_around_them():
    nec, ibm = b"\xee\xe0", b"\xfb\xfc"
    data = nec + b"\r\0\n" + ibm + b"\x81" + b"\n" + nec
    output = convert(data, "cp932", "same", fixes=["nul"], newline="lf", invalid="skip")[0]
    assert output == nec + b"\n" + ibm + b"\n" + nec


def test_dropped_bytes_do_not_leave_a_bom_in_front():
    output, outcome = convert(b"\x81\xff\xfe", "cp1252", "same", invalid="skip")
    assert output is None
    assert [(loss.kind, loss.offset) for loss in outcome.losses] == [("invalid", 0), ("changed", 1)]


@given(any_file(["utf-8", "windows-1252", "windows-31j", "gb18030"]), st.sampled_from(["keep", "lf", "crlf"]))
def test_kept_bytes_are_copied_and_only_line_ends_change(file, newline):
    data, name = file
    expected = data if newline == "keep" else data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    expected = expected.replace(b"\n", b"\r\n") if newline == "crlf" else expected
    output, outcome = convert(data, name, "same", invalid="keep", newline=newline)
    assert (output, outcome.loss_count) == (expected, 0)
    subject = converter(data, name, "same", invalid="keep", newline=newline)
    shown = (unit.data for number in range(subject.document.page_count) for unit in preview(subject, number))
    assert b"".join(shown) == expected


def test_bytes_are_kept_beside_other_repairs():
    assert convert(b"\xe9a\0\xed\xa0\xbd\xed\xb8\x80\xff", invalid="keep", fixes=["nul", "cesu-8"])[0] == (
        b"\xe9a" + "😀".encode() + b"\xff"
    )


def test_bytes_are_kept_only_where_that_is_safe():
    with pytest.raises(Problem, match="-t same"):
        convert(b"a", "cp1252", invalid="keep")
    with pytest.raises(Problem, match="line end"):
        convert(b"\xff\xfea\0\n", target="same", invalid="keep")
    assert convert("\ufeffa\r\n".encode("utf-16le"), invalid="keep", newline="lf")[0] == b"a\n"


@pytest.mark.parametrize("setting", ["invalid", "unmappable", "newline", "bom", "normalize", "declaration"])
def test_an_unknown_policy_is_an_error(setting):
    with pytest.raises(Problem, match="cannot be strict"):
        Plan(**{setting: "strict"}).validate(document(b""))


@pytest.mark.parametrize(
    ("newline", "target", "expected"),
    [
        ("lf", "utf-8", b"A\nB\nC\n"),
        ("crlf", "utf-8", b"A\r\nB\r\nC\r\n"),
        ("nel", "same", b"\xc1\x15\xc2\x15\xc3\x15"),
    ],
)
def test_the_line_end_of_ebcdic_converts(newline, target, expected):
    assert convert(b"\xc1\x15\xc2\x25\xc3\x0d\x15", "cp037", target, newline=newline)[0] == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_every_vietnamese_letter_fits_windows_1258(form):
    vowels = "aăâeêioôơuưy"
    letters = " ".join(
        vowel + tone for vowel in vowels + vowels.upper() for tone in "\u0300\u0301\u0303\u0309\u0323"
    )
    text = unicodedata.normalize(form, letters)
    output = convert(text.encode(), target="cp1258", normalize="fit")[0]
    assert unicodedata.normalize(form, output.decode("cp1258")) == text


@pytest.mark.parametrize(
    ("text", "target", "expected"), [("Å", "shift_jis", "\u212b"), ("e\u0301\u2126", "cp437", "é\u03a9")]
)
def test_fit_takes_any_equivalent_form(text, target, expected):
    assert convert(text.encode(), target=target, normalize="fit")[0].decode(target) == expected


def test_fit_takes_no_look_alike():
    assert convert("Łódź ﬁ".encode(), target="latin1", normalize="fit")[1].loss_count == 3
