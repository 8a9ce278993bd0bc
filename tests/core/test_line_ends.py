"""Doubled CRs, the DOS end mark, and line ends inside CSV cells."""

import csv
import io
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.document.csv_positions import count_cells_with_other_line_ends
from mojiscope.document.seams import PAGE
from mojiscope.rules.model import Severity
from tests.support import FAMILIES, convert, document, found, report, spelled


def notes(data, name="a.csv"):
    return list(report(data, level=Severity.NOTE, name=name).entries())


@pytest.mark.parametrize("encoding", FAMILIES)
@pytest.mark.parametrize("count", [2, 3, 3 * PAGE])
def test_a_doubled_cr_is_one_finding_wherever_it_lies(encoding, count):
    unit = len(spelled("x", encoding))
    # The seam after the first page comes as late as it can: at about the end of the second.
    for length in (1, *range((2 * PAGE - 16) // unit - 4, (2 * PAGE - 16) // unit + 2)):
        data = spelled("x" * length + "\r" * count + "\n" + "y" * PAGE, encoding)
        assert found(data, encoding) == [("doubled-cr", length * unit, (count + 1) * unit)]
        assert convert(data, encoding, fixes=["doubled-cr"])[0].decode() == "x" * length + "\r\n" + "y" * PAGE


def test_crs_with_no_lf_are_blank_lines():
    assert found(b"a\r\rb" + b"\r" * (3 * PAGE) + b"c\r\n") == []


def test_a_doubled_cr_draws_no_advice_to_change_newlines():
    assert [entry.finding.code for entry in notes(b"a\r\r\nb\r\n", "a.txt")] == ["doubled-cr"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le"])
@pytest.mark.parametrize("count", [1, 100, 3 * PAGE])
def test_the_dos_end_mark(encoding, count):
    data, unit = ("a\x1ab\r\n" + "\x1a" * count).encode(encoding), len("x".encode(encoding))
    assert found(data, encoding) == []
    assert found(data, encoding, Severity.NOTE) == [
        ("control", unit, unit),
        ("dos-eof", 5 * unit, count * unit),
    ]
    assert convert(data, encoding, fixes=["dos-eof"])[0] == b"a\x1ab\r\n"


def test_the_dos_end_mark_is_named_with_its_remedy():
    assert re.search("DOS.*--fix dos-eof", notes(b"int x;\r\n\x1a", "a.c")[0].message)


def test_line_ends_in_quoted_cells_are_not_mixed_newlines():
    data = b'1,"p\nq"\r\n2,r\r\n'
    assert notes(data) == []
    assert notes(data * 20_000) == []
    assert [entry.finding.offset for entry in notes(data, "a.tsv")] == [4]
    (mixed,) = notes(data + b"3,s\n")
    assert mixed.finding.offset == 17
    assert "(1 LF, 2 CRLF)" in mixed.message
    assert "1 quoted cell" in mixed.message


@given(st.text(',""\n\rab', max_size=24), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(0, 24))
def test_changed_cells_are_counted_as_the_csv_module_reads_them(text, newline, shift):
    # The text starts just before the place where the file is first cut.
    text = "a,b\n" * (4 * PAGE - 6) + "c" * shift + "," + text + "x"
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    expected = sum(re.sub("\r\n?|\n", newline, cell) != cell for cell in cells[-30:])
    assert count_cells_with_other_line_ends(document(text.encode(), name="a.csv"), newline) == expected


def test_a_cell_over_many_blocks_counts_once():
    data = b'a,"' + b'\n"" ' * 100_000 + b'"\r\n'
    assert count_cells_with_other_line_ends(document(data, name="a.csv"), "\r\n") == 1
    assert count_cells_with_other_line_ends(document(data, name="a.txt"), "\r\n") == 0


def test_a_million_doubled_quotes_take_little_memory():
    checked = report(b'a,"' + b'""' * 10**6 + b'\xff"\n', name="a.csv")
    assert checked.verdict
    tracemalloc.start()
    cell = next(checked.entries()).cell
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cell == (1, 2)
    assert peak < 16 << 20


def test_a_quote_in_tsv_is_text():
    assert notes(b'a\tb\n"Hello\t2\nx\t\xe9\n', "a.tsv")[0].cell == (3, 2)
