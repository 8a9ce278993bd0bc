"""The sieve may pass too many pages, but never too few."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.document.seams import PAGE
from mojiscope.rules.catalogue import CODES
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Severity
from mojiscope.scan.examine import Examiner
from mojiscope.scan.prefilter import suspect_offsets
from tests.invisible_samples import EMOJI, mixtures
from tests.support import any_file, damage, document


def pages_found_and_passed(doc, codes=None):
    facts, pages = Facts(doc), range(doc.page_count)
    examiner = Examiner(facts, codes) if codes else Examiner.at_level(facts, Severity.WARNING)
    block = doc.block(pages)
    with_findings = {number for number in pages if examiner.parts(doc.page(number))}
    return with_findings, set(examiner.suspect_pages(block, pages, block.replaced()[1]))


@given(any_file())
def test_the_sieve_passes_every_page_that_has_a_finding(fast_paths, file):
    found, passed = pages_found_and_passed(document(*file))
    assert found <= passed


@given(st.lists(mixtures, min_size=20, max_size=20), st.integers(0, 60))
def test_and_every_page_with_an_idle_invisible_character(fast_paths, texts, shift):
    # With no letter to cut before, the seams fall anywhere in the mixtures.
    data = b"".join(text.replace("\n", "").replace(" ", "").encode().ljust(PAGE, b".") for text in texts)
    found, passed = pages_found_and_passed(document(b"." * (PAGE + 16 - shift) + data + b"." * PAGE))
    assert found <= passed


def test_the_sieve_knows_every_trigger_and_everyday_mojibake():
    triggers = [
        c for info in CODES.values() if info.severity is Severity.WARNING for c in info.triggers if c != "\0"
    ]
    pages = ["cp1252", "latin1", "cp1250", "cp1251", "koi8-r", "cp437", "cp850", "macintosh"]
    garbage = [damage(word, [page]) for word in ("café", "it’s", "Дорога", "日本語") for page in pages]
    for suspect in triggers + garbage:
        for text in (suspect, f"пример δοκιμή 語の {suspect} and more", f"plain {suspect} and more"):
            assert suspect_offsets(text.encode(), 10) != ([], []), suspect


def test_the_sieve_clears_ordinary_text():
    text = f"«\xa0L’été\xa0», её ёж, Він πάντα “語，” می\u200cشود 葛\U000e0100 Việt {EMOJI} and so on\n" * 3
    assert suspect_offsets(text.encode(), 10) == ([], [])


@pytest.mark.parametrize("vector_size", [0, 1 << 40])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16be", "ibm037"])
@pytest.mark.parametrize(
    ("name", "end", "codes"),
    [("a", "\r\r\n", None), ("a.yml", "\xa0b: 1\r\n", None), ("a", "\x1a", frozenset({"dos-eof"}))],
)
def test_findings_that_need_no_sieve(fast_paths, monkeypatch, vector_size, encoding, name, end, codes):
    monkeypatch.setattr("mojiscope.document.tally.VECTOR_SIZE", vector_size)
    clean = "a: b\xa0c\r\n" * 2000 if name == "a.yml" else "a: b\r\n" * 2000
    assert pages_found_and_passed(document(clean.encode(encoding), encoding, name), codes) == (set(), set())
    found, passed = pages_found_and_passed(document((clean + end).encode(encoding), encoding, name), codes)
    assert found
    assert found <= passed


def test_a_block_inside_a_run_of_crs_is_passed(fast_paths):
    doc = document(b"a" + b"\r" * (3 * PAGE) + b"\n")
    examiner = Examiner(Facts(doc), frozenset({"doubled-cr"}))
    assert list(examiner.suspect_pages(doc.page(1), range(1, 2), 0)) == [1]
