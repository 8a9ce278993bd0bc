import json
import os
import random
import subprocess
import sys

import pytest

from mojiscope import __version__
from mojiscope.tui.cli.arguments import COMMANDS
from mojiscope.unicode.safe_text import shell_word
from tests.support import json_of, mojiscope

HOSTILE_NAME = os.fsdecode(b"\x1b]0;x\x07[b]\xe2\x80\xae\xff\n$(id).txt")
HOSTILE_TEXT = "\x1b[2J\x9b1m\u202e[/x] Ã©\x1b".encode() + b"\xe9\x1b[0m\n"


def test_version_and_help():
    assert mojiscope("--version").stdout.decode() == f"mojiscope {__version__}\n"
    for command in COMMANDS:
        assert b"example" in mojiscope(command, "--help").stdout


def test_a_directory_is_walked_without_git_and_binary_files(folder):
    files = {".git/x": b"\xff", "a/bad.txt": b"\xe9", "a/wide.txt": "text\n".encode("utf-16-le"), "good.txt": b"ok",
             "image.png": b"\x89PNG\r\n\x1a\n", "noise.bin": random.Random(1).randbytes(999)}  # fmt: skip
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    os.symlink(folder, "loop")
    os.mkfifo("fifo")
    result = mojiscope("check", "--json", ".")
    assert [json.loads(line)["path"] for line in result.stdout.splitlines()] == [
        "./a/bad.txt",
        "./a/wide.txt",
        "./good.txt",
    ]
    assert result.returncode == 1


def test_many_files_are_reported_in_order(folder):
    for number in range(300):
        (folder / f"{number:03}").write_bytes(b"\xff" if number % 100 == 7 else b"ok")
    lines = mojiscope("check", ".").stdout.decode().splitlines()
    assert [line.split(":")[0] for line in lines if ":1:1:" in line] == ["./007", "./107", "./207"]
    assert lines[-3] == "300 files checked, 3 with findings"
    assert lines[-1] == "files by code: invalid-byte 3"


def test_one_bad_file_does_not_stop_the_others(folder):
    (folder / "good").write_bytes(b"o\0k")
    for command in ("check", "convert -o .", "detect"):
        result = mojiscope(*command.split(), "missing", "/dev/zero", "good")
        assert result.returncode == 2
        assert b"good" in result.stdout + result.stderr
        assert b"missing" in result.stderr and b"/dev/zero" in result.stderr


def test_quiet_ignore_and_all_findings():
    quiet = mojiscope("check", "-q", input=b"a\0b")
    assert (quiet.returncode, quiet.stdout) == (1, b"")
    assert mojiscope("check", "--ignore", "nul", input=b"a\0b").returncode == 0
    assert len(json_of("check", "--max-findings", "0", input=b"\xff " * 3000)["findings"]) == 3000


@pytest.mark.parametrize(
    "words", ["check --level note", "detect", "convert -t ascii", "convert -f latin1 -o .", "check nothing"]
)
def test_content_and_names_stay_text(folder, words):
    (folder / HOSTILE_NAME).write_bytes(HOSTILE_TEXT)
    for extra in ([], ["--json"]):
        result = mojiscope(*words.split(), *extra, HOSTILE_NAME, HOSTILE_NAME + "x")
        printed = (result.stdout + result.stderr).decode()
        assert "$(id)" in printed
        assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", [HOSTILE_NAME, "it's a file", "naïve.txt", "a\\b"])
def test_shell_words_give_the_name_back(name):
    assert shell_word(name).isprintable()
    assert subprocess.check_output(["bash", "-c", f"printf %s {shell_word(name)}"]) == os.fsencode(name)


def test_an_ascii_locale_gets_escapes():
    result = mojiscope(
        "check", input=b"caf\xe9", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert result.stdout.isascii() and result.returncode == 1


def test_a_latin1_terminal_gets_no_utf8():
    code = "import locale; locale.getencoding = lambda: 'ISO-8859-1'; from mojiscope.tui.cli.launch import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", code, "check"], input=b"caf\xe9", capture_output=True, env={}
    )
    assert b"\xe9 in windows-1252" in result.stdout and b"\xe2\x80" not in result.stdout


def test_the_inspector_needs_a_terminal(folder):
    (folder / "a").write_bytes(b"a")
    result = mojiscope("a")
    assert result.returncode == 2 and b"mojiscope check" in result.stderr


def imported_by(code):
    listing = subprocess.check_output(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True
    )
    return {name.split(".")[0] for name in listing.splitlines()[-1].split()}


def test_the_core_and_the_commands_never_import_the_screen(folder):
    (folder / "a").write_bytes(b"caf\xe9")
    core = """import pkgutil, mojiscope as core
for module in pkgutil.walk_packages(core.__path__, "mojiscope."):
    if not module.name.startswith("mojiscope.tui."):
        __import__(module.name)"""
    assert not imported_by(core) & {"textual", "rich"}
    commands = """from mojiscope.tui.cli.main import run
for name in "check", "convert", "detect", "explain":
    run([name, "a"])"""
    assert "textual" not in imported_by(commands)
