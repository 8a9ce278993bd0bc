import csv
import gzip
import io
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mojiscope
from mojiscope.diagnose.planned_strings import as_planned
from mojiscope.diagnose.western import from_western
from tests import support
from tests.prose import FRENCH, MOJIBAKE, RUSSIAN, TREE, UNSURE

LEGACY = FRENCH.encode("cp1252")


def output_of(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return result.stdout + result.stderr


@pytest.mark.parametrize("name", ["a/french.txt", "a/mojibake.txt", "clean.txt", "wide.txt"])
def test_results_are_the_json_of_the_commands(folder, name):
    path = Path("in.txt")
    path.write_bytes(TREE[name])
    assert mojiscope.check(path).as_json() == support.json_of("check", path)
    assert mojiscope.detect(path).as_json() == support.json_of("detect", path)
    printed = support.json_of("mend", "--dry-run", path)
    assert json.loads(json.dumps(mojiscope.mend(path, dry_run=True).as_json())) == printed


def test_any_kind_of_source_gives_the_same(folder):
    (folder / "a").write_bytes(LEGACY)
    with open("a", "rb") as file, gzip.open(io.BytesIO(gzip.compress(LEGACY))) as packed:
        sources = LEGACY, bytearray(LEGACY), memoryview(LEGACY), Path("a"), file, packed
        assert {mojiscope.mend(source).data for source in sources} == {FRENCH.encode()}
        assert not file.closed
    assert mojiscope.mend(gzip.compress(LEGACY), unpack=True).data == FRENCH.encode()


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: mojiscope.convert(LEGACY, output="out"), "losses"),
        (lambda: mojiscope.convert(FRENCH.encode(), "latin1", output="out"), "refusal"),
        (lambda: mojiscope.mend(UNSURE, output="out"), "alternatives"),
        (lambda: mojiscope.open(LEGACY), "losses"),
    ],
)
def test_a_refusal_carries_the_report_and_writes_nothing(folder, call, field):
    with pytest.raises(mojiscope.Refused) as caught:
        call()
    report = pickle.loads(pickle.dumps(caught.value)).report
    assert getattr(report, field)
    assert (report.data, report.written, list(folder.iterdir())) == (b"", False, [])


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"to": "klingon"},
        {"invalid": "ignore"},
        {"fix": "all"},
        {"put": "x"},
        {"in_place": True},
    ],
)
def test_an_unknown_value_is_a_value_error(options):
    with pytest.raises(ValueError, match=r"\w"):
        mojiscope.convert(b"a", **options)


def test_mistaken_sources_and_keywords_are_named(folder):
    for source in ("a.txt", io.StringIO("a")):
        with pytest.raises(TypeError, match=r"Path|'rb'"):
            mojiscope.check(source)
    with pytest.raises(TypeError, match="errors"):
        mojiscope.convert(b"a", errors="replace")
    with pytest.raises(FileNotFoundError):
        mojiscope.check(Path("missing"))


def test_a_file_is_replaced_only_by_force(folder):
    assert mojiscope.mend(LEGACY, output="out").written
    with pytest.raises(mojiscope.Problem, match="already exists"):
        mojiscope.convert(b"other", output="out")
    mojiscope.convert(Path("out"), to="cp1252", in_place=True)
    assert Path("out").read_bytes() == LEGACY


def test_pandas_and_csv_read_a_mixed_file(folder):
    rows = [["id", "city"], *([str(n), f"{FRENCH}\rNîmes"] for n in range(30_000)), ["0", "São Paulo"]]
    lines = [f'{number},"{city}"\r\n' for number, city in rows]
    data = b"".join(line.encode("cp1252" if n % 3 == 1 else "utf-8") for n, line in enumerate(lines))
    (folder / "mixed.csv").write_bytes(b"\xef\xbb\xbf" + data)
    with mojiscope.open("mixed.csv", fallback="cp1252") as file:
        assert list(csv.reader(file)) == rows
    with mojiscope.open("mixed.csv", mend=True) as file:
        assert pd.read_csv(file)["city"].tolist() == [city for _, city in rows[1:]]
    column = pd.Series(["BesanÃ§on", "Zürich", None, "donâ€™t"])
    assert column.map(mojiscope.fix_text, na_action="ignore").dropna().tolist() == [
        "Besançon",
        "Zürich",
        "don’t",
    ]


def test_a_file_that_changes_under_a_stream_is_an_error(folder):
    (folder / "a").write_bytes(b"line\n" * 100_000)
    with mojiscope.open("a") as file:
        (folder / "a").write_bytes(b"\xff" * 600_000)
        with pytest.raises(mojiscope.Problem, match="while it was being read"):
            file.read()


@given(
    st.lists(
        st.sampled_from(
            [*FRENCH.split(), *RUSSIAN.split(), "\r\n", "\0", "\ufeff", "&amp;", "ﬁ", "\udc80", "“a”"]
        )
    )
)
def test_fix_text_leaves_good_text_alone(words):
    assert mojiscope.fix_text(text := " ".join(words)) == text


@given(
    st.lists(
        st.sampled_from([*FRENCH.split(), *RUSSIAN.split(), "Łódź", "東京", "don’t", "CAFÉ"]),
        min_size=2,
        max_size=5,
    ),
    st.lists(st.sampled_from(["latin-1", "cp1252", "cp1250", "mac-roman"]), min_size=1, max_size=2),
)
def test_the_quick_ways_of_fix_text_restore_all_that_the_planner_would(words, misreadings):
    text = " ".join(words)
    damaged = support.damage(text, misreadings)
    assert mojiscope.fix_text(damaged) in (text, as_planned(damaged))


@pytest.mark.parametrize(
    "text",
    [
        "weiß…",
        "Gruß“",
        "CAFÉ®",
        "IRMÃ’s",
        "PÅ\xa0tur",
        "Å\xa0gi",
        "máš…",
        "Úžice",
        "8 кГц",
        "ÅÄÖ",
        "Cœur",
        "A→B",
        "閾値",
        "2×½",
        "Ø±0.1",
        "5 Å²",
        "Rohr Ø¾ Zoll",
        "1.5Å±0.1",
        "prix à\xa0£5",
    ],
)
def test_fix_text_leaves_what_only_looks_misread(text):
    assert mojiscope.fix_text(text) == text


@pytest.mark.parametrize(
    ("text", "saved", "read"),
    [
        ("Nguyễn Thị Minh Khai", "utf-8", "cp1252"),
        ("Przed siebie, Wątki", "utf-8", "latin-1"),
        ("det är sant", "utf-8", "iso8859-15"),
        ("Старый город", "utf-8", "cp1251"),
        ("Старый город", "cp1251", "cp1252"),
        ("Старый город у реки", "koi8-r", "cp1251"),
        ("Wałęsa był prezydentem", "cp1250", "cp1252"),
        ("文字化け", "euc_jp", "latin-1"),
    ],
)
def test_fix_text_restores_short_values(text, saved, read):
    assert mojiscope.fix_text(text.encode(saved).decode(read)) == text


@pytest.mark.parametrize("text", ["北", "예", "%d 件", "в 10:00"])
def test_a_word_of_one_character_is_restored_without_the_planner(text):
    misread = text.encode().decode("cp1252")
    assert from_western(misread) == mojiscope.fix_text(misread) == text


def test_fix_text_changes_nothing_but_the_mojibake():
    assert mojiscope.fix_text(f"\ufeff{MOJIBAKE.decode()}\r\n\udc80\0") == f"\ufeff{FRENCH}\r\n\udc80\0"


def test_threads_get_their_own_answers():
    cases = [(FRENCH, "cp1252"), (RUSSIAN, "koi8-r"), (RUSSIAN, "cp1251"), (FRENCH, "utf-16")] * 6
    with ThreadPoolExecutor(8) as pool:
        mended = pool.map(lambda case: mojiscope.mend(case[0].encode(case[1]) * 50).data, cases)
    assert list(mended) == [text.encode() * 50 for text, _ in cases]


def test_a_program_is_left_as_it_was():
    code = """import os, signal, sys
before = dict(os.environ), signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE)
import mojiscope
assert [name for name in sys.modules if name.startswith("mojiscope")] == ["mojiscope"]
os.fork = None
data = "crème brûlée à côté\\n".encode() * 500_000
assert mojiscope.check(data).valid and mojiscope.detect(data).confidence == "sure"
assert mojiscope.mend(data[: 3 << 20].rpartition(b"\\n")[0]).unchanged and mojiscope.convert(data, to="utf-16").data
assert mojiscope.open(data).read() and mojiscope.fix_text("cafÃ© crÃ¨me") == "café crème"
assert before == (dict(os.environ), signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE))
assert not {"textual", "rich", "mojiscope.tui"} & sys.modules.keys()"""
    assert output_of(code) == ""


def test_every_public_name_is_there():
    assert all(getattr(mojiscope, name).__name__ == name for name in mojiscope.__all__)


def test_the_package_runs_as_a_module():
    result = subprocess.run(
        [sys.executable, "-m", "mojiscope", "mend"], input=LEGACY, capture_output=True, check=True
    )
    assert result.stdout == FRENCH.encode()
