import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.diff.alignment import REACH, Aligner
from mojiscope.diff.characters import Way
from mojiscope.diff.own_reading import own_reading
from mojiscope.document.source import Source
from tests.support import document, mojiscope

LINES = [f"Zeile {number}: größer als {number * 7}\n" for number in range(6000)]
TEXT = "".join(LINES)


def compared(left, right, left_encoding=None, right_encoding=None):
    *_, comparison = Aligner(document(left, left_encoding), document(right, right_encoding)).steps()
    return comparison


def spans(comparison):
    return [(one.left.text, one.right.text) for one in comparison.listed]


def test_encoding_alone_is_no_difference_of_characters():
    assert not compared(TEXT.encode("cp1252"), TEXT.encode("utf-16"), "cp1252").counts


def test_line_ends_and_normal_forms_are_counted_apart():
    other = unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n").replace("Zeile 5000:", "Zeile\xa05000:")
    comparison = compared(TEXT.encode(), other.encode())
    assert comparison.counts == {Way.LINE_END: 6000, Way.NORMAL_FORM: 6000, Way.CHARACTERS: 1}
    [odd] = (one for one in comparison.listed if one.way is Way.CHARACTERS)
    assert other.encode()[odd.right.start : odd.right.end] == b"\xc2\xa0"
    assert odd.left.start == TEXT.encode().index(b" 5000:")


@given(st.lists(st.tuples(st.integers(0, 599), st.sampled_from(["drop", "add", "alter"])), max_size=5))
def test_the_differences_turn_one_file_into_the_other(changes):
    lines = LINES[:600]
    for number, change in changes:
        line = lines[number]
        lines[number] = {"drop": "", "add": f"ganz neu\n{line}", "alter": line.replace("ö", "о")}[change]
    left, right = "".join(LINES[:600]).encode(), "".join(lines).encode()
    rebuilt, done, comparison = b"", 0, compared(left, right)
    for _, ours, theirs in comparison.listed:
        rebuilt, done = rebuilt + left[done : ours.start] + right[theirs.start : theirs.end], ours.end
    assert rebuilt + left[done:] == right
    assert len(comparison.listed) <= 3 * len(changes)


def test_one_long_line_is_aligned_again_after_an_insertion():
    line = TEXT.replace("\n", ", ")
    assert spans(compared(line.encode(), line.replace("Zeile 9:", "Ze\u200bile 9:").encode())) == [
        ("", "\u200b")
    ]


def test_different_invalid_bytes_differ():
    assert compared(b"caf\xe9 \xe9\n", b"caf\xe8 \xe9\n").counts == {Way.CHARACTERS: 1}
    assert compared(b"\xe4\x80\n", b"\xf0\x9f\x80\n").counts == {Way.CHARACTERS: 1}


def test_a_longer_file_differs_once():
    [(_, left, right)] = compared(b"a\n", b"a\n" + TEXT.encode()).listed
    assert (left[:2], right[:2]) == ((2, 2), (2, 2 + len(TEXT.encode())))


def test_it_says_where_it_stops_aligning(folder):
    (folder / "a").write_text("same\n" + TEXT, "utf-8")
    (folder / "b").write_text("same\n" + "".join(f"#{'-' * (n % 9)}{n}!\n" for n in range(2 * REACH)))
    result = mojiscope("--diff", "a", "b")
    assert result.returncode == 1 and b"Aligning stops at a:2:1 and b:2:1" in result.stdout


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-8"])
def test_each_file_is_read_in_its_own_encoding(encoding):
    text = "plain\n" * 30_000 + "Die Knöpfe für größere Räume müssen geändert werden.\n" * 3
    reading = own_reading(Source("a", text.encode(encoding)), None)
    assert reading.document.block(range(reading.document.page_count)).text == text
    assert reading.is_detected == (encoding != "utf-8")


def test_the_report_gives_bytes_code_points_and_names(folder):
    (folder / "a").write_text("it's\n")
    (folder / "b").write_text("\ufeffit’s\n", "utf-8")
    result = mojiscope("--diff", "a", "b")
    assert result.returncode == 1 and "BOM: only in B" in result.stdout.decode()
    assert "b:1:3: E2 80 99  U+2019 RIGHT SINGLE QUOTATION MARK" in result.stdout.decode()
    assert mojiscope("--diff", "a", "a").returncode == 0


@pytest.mark.parametrize(
    "line",
    [
        "w001 " * 199 + "abcd\n",
        " ".join(f"w{n}é" for n in range(170)) + "\n",
        "a" * 999 + "é" + "b" * 99 + "\n",
    ],
)
def test_lines_that_are_long_in_only_one_file_still_align(line):
    comparison = compared(
        (line * 20).encode(), unicodedata.normalize("NFD", line * 20).replace("\n", "\r\n").encode()
    )
    assert comparison.counts == +Counter({Way.LINE_END: 20, Way.NORMAL_FORM: 20 * line.count("é")})


def test_a_long_passage_that_was_removed_is_one_difference():
    rows = [f"{n},name{n},{n * 7}\n".encode() for n in range(9000)]
    assert compared(b"".join(rows), b"".join(rows[:100] + rows[5100:])).counts.total() == 1


def test_one_changed_line_among_equal_ones_is_one_difference():
    assert spans(compared(b"0,0\n" * 3000, b"0,0\n" * 10 + b"1,0\n" + b"0,0\n" * 2989)) == [("0", "1")]
