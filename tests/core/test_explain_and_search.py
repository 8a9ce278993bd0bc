import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.table import UTF8
from mojiscope.document import user_input
from mojiscope.document.search import Result, parse_query, search
from mojiscope.errors import Problem
from mojiscope.explain.steps import explain_character, explain_fault
from mojiscope.scan.navigate import offset_of
from mojiscope.unicode import utf8_table
from tests.support import any_file, document, report


def words(sections):
    return "\n".join("".join(text for text, _ in line) for section in sections for line in section.lines)


def test_the_arithmetic_holds_for_every_scalar_value():
    checked = 0
    for row in utf8_table.ROWS:
        for value in range(row.first, row.last + 1):
            data = chr(value).encode()
            assert row.bytes_of(value) == data
            assert row.value_of(data) == value
            checked += 1
    assert checked == 1_112_064


@pytest.mark.parametrize(
    ("character", "working"),
    [
        (
            "é",
            ["11101001", "110xxxxx 10xxxxxx", "11000011 10101001", "Latin-1 Supplement", "NFD U+0065 U+0301"],
        ),
        ("Ω", ["128 + (206-194)×64 + (169-128)", "= 937", "Greek script"]),
        ("語", ["4096 + 7×4096 + 42×64 + 30 = 35486", "width 2"]),
        ("𐎄", ["D800 DF84 is 65536 + 0×1024 + 900 = 66436", "900 ÷ 64 = 14, remainder 4", "00 D8 84 DF"]),
    ],
)
def test_working(character, working):
    text = words(explain_character(character, character, []))
    assert [step for step in working if step not in text] == []


def test_a_careless_decoder():
    text = words(explain_fault("truncated", "", b"\xe9tu", UTF8))
    assert "U+9D35" in text and '"étu"' in text and "it starts 01, not 10" in text


@given(st.binary(min_size=1, max_size=5))
def test_any_fault_can_be_explained(data):
    for entry in report(b"x" + data).entries():
        if entry.severity == 0:
            assert len(explain_fault(entry.finding.code, "", data[entry.finding.offset - 1 :], UTF8)) >= 3


@pytest.mark.parametrize(
    "text", ["41,CE,A9", "0x41 0xce 0xA9", r"\x41\xce\xa9", "%41%CE%A9", "41cea9", "[0x41, 0xce, 0xa9]"]
)
def test_hex_as_people_paste_it(text):
    assert user_input.parse_hex(text) == b"A\xce\xa9"


@pytest.mark.parametrize(
    "parse", [user_input.parse_hex, user_input.parse_place, user_input.parse_code_points, parse_query]
)
@given(st.text() | st.text("0123456789abcdefxLlUuN+%\\{}:, ._²٣"))
def test_parsers_raise_nothing_but_a_problem(parse, text):
    with suppress(Problem):
        assert parse(text)


@pytest.mark.parametrize(
    ("place", "offset"), [("0x4", 4), ("100%", 8), ("L2", 5), ("l1:3", 3), ("a.txt:2:2:", 6), ("L1:99", 4)]
)
def test_places(place, offset):
    assert offset_of(user_input.parse_place(place), report("aéb\ncd\r\n").index) == offset


@given(any_file(), st.data())
def test_going_to_a_position_finds_its_character(file, draws):
    index = report(*file).index
    whole = index.document.between(index.document.start, index.document.size)
    offset = whole.span(at := draws.draw(st.integers(0, len(whole.text) - 1)), at + 1)[0]
    line, column = index.position(offset)
    assert offset_of(user_input.Place(line=line, column=column), index) == offset


def find(data, encoding, text, offset=-1, mode="text", **options):
    *_, result = search(document(data, encoding), parse_query(text, mode), offset, **options)
    return result


def test_search_keeps_to_character_boundaries():
    assert find("表\\".encode("shift_jis"), "shift_jis", "\\").span == (2, 3)
    assert find("䄀\u2000A".encode("utf-16-le"), "utf-16le", "A").span == (4, 6)


def test_search_modes():
    data = "Été été €".encode()
    assert find(data, None, "été").span == (0, 5)
    assert find(data, None, "Été", 0) == Result((0, 5), wrapped=True)
    assert (
        find(data, None, "euro sign", mode="name")
        == find(data, None, "U+20AC")
        == find(data, None, "E2 82 AC", mode="hex")
    )
    assert find(data, None, "", 0).span == (3, 5)
    assert find(data, None, "small e with acute", mode="name").span == (3, 5)
    assert find("İZMİR".encode(), None, "izmir").span == (0, 7)
    assert find(data, None, "hiver") == Result(None)


@given(any_file(), st.sampled_from(["語", "x y", "ok ", "\r\nl", "xxa"]), st.integers(0, 9000), st.booleans())
def test_search_finds_the_nearest_match(file, needle, offset, backwards):
    doc = document(*file)
    whole = doc.between(doc.start, doc.size)
    starts = [
        whole.span(*match.span())[0] for match in re.finditer(re.escape(needle), whole.text, re.IGNORECASE)
    ]
    order = (
        [s for s in starts[::-1] if s < offset] + starts[::-1]
        if backwards
        else [s for s in starts if s > offset] + starts
    )
    span = find(*file, needle, offset, backwards=backwards).span
    assert (span and span[0]) == (order[0] if order else None)
