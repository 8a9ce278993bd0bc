import json
import os
import shlex
from pathlib import Path

import pytest

from tests.support import COMMAND, json_of, mojiscope
from tests.terminal import Terminal


def test_nothing_is_sent_until_every_file_has_passed(folder):
    for name, data in (("a", b"a\n"), ("bad", b"\xff"), ("b", "\ufeffb\n".encode())):
        Path(name).write_bytes(data)
    for words, status in ((["a", "bad", "b"], 1), (["a", "missing"], 2)):
        result = mojiscope("convert", *words)
        assert (result.returncode, result.stdout) == (status, b"")
    assert mojiscope("convert", "a", "-", "b", input=b"piped\n").stdout == b"a\npiped\nb\n"


@pytest.mark.parametrize(
    ("data", "words", "expected"),
    [
        ("café\n".encode(), "-f latin1", "café\n"),
        (b"K\xf6ln\n" + "crème brûlée\n".encode(), "-f cp1252", "Köln\ncrème brûlée\n"),
        (b"\x93x\x94", "-f latin1", "“x”"),
        ("one\r\ntwo\r\n".encode("utf-16le"), "--newline lf", "one\ntwo\n"),
        (b"a\r\r\nb\r\r\n", "--newline lf", "a\nb\n"),
    ],
)
def test_an_objection_gives_the_right_command(folder, data, words, expected):
    Path("my file").write_bytes(data)
    refused = mojiscope("convert", *words.split(), "--in-place", "--force", "-q", "--json", "my file")
    assert (refused.returncode, Path("my file").read_bytes()) == (1, data)
    assert json.loads(refused.stdout)["refusal"]
    command = refused.stderr.decode().partition("Instead: ")[2].splitlines()[0]
    assert mojiscope(*shlex.split(command)[1:]).returncode == 0
    assert Path("my file").read_bytes() == expected.encode()


def test_a_file_with_nothing_to_change_is_left_alone(folder):
    Path("a").write_bytes(b"done\n")
    os.link("a", "twin")
    before = os.stat("a")
    report = json_of("convert", "--newline", "lf", "--in-place", "a")
    assert (report["unchanged"], report["written"]) == (True, False)
    assert (os.stat("a").st_ino, os.stat("a").st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("name", ["/dev/tty", "/dev/fd/1", "/dev/stderr"])
def test_a_terminal_gets_safe_text_under_any_name(folder, name):
    Path("a").write_bytes(b"x\x1b]0;title\x07y\n")
    with Terminal([COMMAND, "convert", "-o", name, "a"]) as terminal:
        assert terminal.exit_status() == 0
        assert b"x\\x1b]0;title\\x07y" in terminal.raw


@pytest.mark.parametrize("most", [0, 5, 1500])
def test_losses_are_listed_up_to_the_limit(most):
    data = ("aΩ " * 2000 + "Ł").encode()
    losses = json_of("convert", "-t", "latin1", "--dry-run", "--max-losses", most, input=data)["losses"]
    assert [loss["column"] for loss in losses] == [*range(2, 3 * (most or 2000), 3), 6001]


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbfa\r\n", b"caf\xe9\r\n", "\ufeffé\r\n".encode("utf-16le"), "é\r\nb\n".encode()]
)
def test_the_documented_line_does_what_dos2unix_does(folder, data):
    Path("a").write_bytes(data)
    mojiscope("convert", "--newline", "lf", "--bom", "remove", "--invalid", "keep", "--in-place", "a")
    text = data.decode("utf-16").encode() if data.startswith(b"\xff") else data.removeprefix(b"\xef\xbb\xbf")
    assert Path("a").read_bytes() == text.replace(b"\r\n", b"\n")


def test_the_summary_counts_the_cells_whose_line_ends_change(folder):
    Path("a.csv").write_bytes(b'1,"p\nq"\r\n2,r\r\n')
    assert b"inside 1 quoted cell" in mojiscope("convert", "--newline", "crlf", "a.csv").stderr


def test_a_superset_is_advised_only_if_it_reads_the_rest_the_same():
    data = "東京〜大阪の".encode("shift_jis") + "髙橋さんです".encode("cp932")
    advice = mojiscope("convert", "-f", "shift_jis", input=data).stderr
    assert b"--fallback windows-31j" in advice
    assert b"-f windows-31j" not in advice
