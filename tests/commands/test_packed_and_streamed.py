import bz2
import gzip
import json
import lzma
import os
import random
import select
import subprocess
from compression import zstd
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Newline, OnInvalid, OnUnmappable
from mojiscope.conversion.run import MOST_LOSSES, run
from mojiscope.conversion.streaming import convert_stream
from mojiscope.diagnose.preparation import converter_for
from mojiscope.document import packed
from mojiscope.document.batches import batches
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from tests.prose import FRENCH, contents
from tests.support import COMMAND, FAMILIES, document, files, json_of, mojiscope

LEGACY = FRENCH.encode("cp1252") * 3
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd.compress,
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_the_content_is_read_only_when_asked_for(folder, suffix):
    name, data = f"log.{suffix}", PACKERS[suffix](LEGACY[:100]) + PACKERS[suffix](LEGACY[100:])
    (folder / name).write_bytes(data)
    assert [finding["code"] for finding in json_of("check", name)["findings"]] == ["binary"]
    assert json_of("check", "-z", name)["findings"][0]["offset"] == FRENCH.index("ç")
    assert mojiscope("mend", "-z", input=data).stdout == FRENCH.encode() * 3
    for words in (["--in-place"], ["-o", name]):
        assert mojiscope("mend", "-z", "--force", *words, name).returncode == 2
    assert contents(folder) == {name: data}


@pytest.mark.parametrize("suffix", ["gz", "xz"])
def test_a_cut_archive_shows_what_it_has_and_is_written_only_on_insisting(folder, suffix):
    text = b"".join(b"%d\n" % random.Random(number).getrandbits(60) for number in range(20_000))
    (folder / "cut").write_bytes(PACKERS[suffix](text)[:-40_000])
    checked = mojiscope("check", "-z", "cut")
    assert (checked.returncode, b"cut short" in checked.stdout) == (1, True)
    refused = mojiscope("convert", "-z", "cut")
    assert (refused.returncode, refused.stdout, b"cut short" in refused.stderr) == (1, b"", True)
    kept = mojiscope("convert", "-z", "--insist", "cut").stdout
    assert len(kept) > len(text) // 2
    assert text.startswith(kept)


def test_content_past_the_limit_is_refused_before_it_is_all_out(monkeypatch):
    monkeypatch.setattr(packed, "SPOOL_LIMIT", 8 << 20)
    monkeypatch.setattr(packed, "_ENOUGH_TO_JUDGE", 1 << 20)
    steps = []
    with pytest.raises(Problem, match="over the limit"):
        packed.unpacked(Source("bomb", gzip.compress(bytes(1 << 20)) * 4000), steps.append)
    assert len(steps) * packed._CHUNK < 2 << 20


@given(
    st.data(),
    st.sampled_from(FAMILIES),
    st.sampled_from(["utf-8", "utf-16", "windows-1252"]),
    st.sampled_from(Newline),
)
def test_a_stream_in_any_pieces_gives_the_bytes_of_the_whole(data, name, target, newline):
    whole = data.draw(files(name))
    cuts = sorted({0, len(whole), *data.draw(st.lists(st.integers(0, len(whole)), max_size=9))})
    pieces = (whole[start:end] for start, end in pairwise(cuts))
    plan = Plan(resolve(target), None, Newline.LF if newline == Newline.NEL else newline)
    plan = plan._replace(invalid=OnInvalid.REPLACE, unmappable=OnUnmappable.REPLACE, insist=True)
    expected, streamed = [], []
    outcome = run(converter_for(document(whole, name), plan), expected.append)
    steps = list(
        convert_stream(batches("-", lambda: next(pieces, b""), resolve(name)), plan, streamed.append)
    )
    assert b"".join(streamed) == b"".join(expected)
    places = [(loss.offset, loss.position) for step in steps for loss in step.outcome.losses]
    assert places[:MOST_LOSSES] == [(loss.offset, loss.position) for loss in outcome.losses[:MOST_LOSSES]]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_bom_is_known_though_it_arrives_byte_by_byte(codec):
    pieces, streamed = (bytes([byte]) for byte in "\ufeffh\né\n".encode(codec)), []
    list(
        convert_stream(
            batches("-", lambda: next(pieces, b""), None), Plan(resolve("cp1252")), streamed.append
        )
    )
    assert b"".join(streamed) == b"h\n\xe9\n"


def test_an_objection_names_its_offset_in_the_stream():
    pieces = iter([b"plain\n" * 10, b"more\n" + "wide text here\n".encode("utf-16-le")])
    *_, last = convert_stream(batches("-", lambda: next(pieces, b""), None), Plan(), lambda data: None)
    assert "from offset 65 is utf-16le" in last.outcome.objection.sentence


def answer_to(process, line):
    process.stdin.write(line)
    assert select.select([process.stdout], [], [], 30)[0]
    return process.stdout.readline()


def start(*words):
    # A temporary file would have nowhere to go.
    code = "import tempfile; tempfile.tempdir = '/no/such'; from mojiscope.tui.cli.launch import main; main()"
    python = os.path.join(os.path.dirname(COMMAND), "python")
    return subprocess.Popen([python, "-c", code, *words], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_each_line_is_converted_as_it_arrives():
    with start("convert", "--stream", "-f", "cp1252") as process:
        assert answer_to(process, b"caf\xe9\nth") == "café\n".encode()
        assert answer_to(process, b"\xe9\n") == "thé\n".encode()
    assert process.returncode == 0


def test_each_line_is_checked_as_it_arrives():
    with start("check", "--stream", "--json") as process:
        assert json.loads(answer_to(process, b"ok\na\xffb\n"))["line"] == 2
        finding = json.loads(answer_to(process, b"ok\n\xc3\xa9\xff\n"))
        assert (finding["offset"], finding["line"], finding["column"]) == (12, 4, 2)
    assert process.returncode == 1


def test_at_a_loss_only_a_stream_lets_the_lines_before_it_out():
    data = b"one\ntwo\nthr\xffee\nfour\n"
    streamed, whole = mojiscope("convert", "--stream", input=data), mojiscope("convert", input=data)
    assert (streamed.returncode, streamed.stdout, b":3:4:" in streamed.stderr) == (1, b"one\ntwo\n", True)
    assert (whole.returncode, whole.stdout) == (1, b"")


@pytest.mark.parametrize(
    "words", ["--fix mojibake", "--declaration update", "--in-place", "-f declared", "--put 0+1=x"]
)
def test_what_needs_the_whole_file_is_refused_by_name(words):
    result = mojiscope("convert", "--stream", *words.split(), input=b"a\n")
    assert (result.returncode, result.stdout) == (2, b"")
    assert words.split()[0].encode() in result.stderr
