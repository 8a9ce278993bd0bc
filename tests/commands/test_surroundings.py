"""The commands with closed streams, early signals, deep trees, a real bash and the real pre-commit."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import COMMAND, ROOT, mojiscope
from tests.terminal import Terminal

PATH = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [("check -q good >&-", 0, ""), ("check -q bad >&-", 1, ""), ("check good <&- 2>&-", 0, ""),
     ("check missing 2>&-", 2, ""), ("check missing 2>/dev/full", 2, ""), ("convert bad 2>/dev/full", 1, ""),
     ("check good >&-", 2, "output failed"), ("check bad >/dev/full", 2, "No space"),
     ("check bad missing >/dev/full", 2, "No space"), ("check bad >/dev/full 2>&1", 2, ""),
     ("convert good >&-", 2, "Bad file"), ("convert good >/dev/full", 2, "No space"),
     ("--help >/dev/full", 2, "No space"), ("--version >&-", 2, "output failed"),
     ("check <&-", 2, "standard input"), ("good <&- >&-", 2, "needs a terminal")],
)  # fmt: skip
def test_closed_and_full_streams(folder, line, status, says):
    Path("good").write_text("é\n")
    Path("bad").write_bytes(b"\xe9\n")
    result = subprocess.run(f"{COMMAND} {line}", shell=True, capture_output=True, text=True)
    assert result.returncode == status
    assert says in result.stderr and bool(says) == bool(result.stderr)
    assert "Traceback" not in result.stderr and "internal" not in result.stderr


@pytest.mark.parametrize("streams", ["2>&-", "2>/dev/full", "<&- >&- 2>&-"])
@pytest.mark.parametrize("words", ["-o out good", "--json good >out"])
def test_remarks_that_cannot_be_made_spoil_nothing(folder, streams, words):
    Path("good").write_text("é\n")
    assert subprocess.run(f"{COMMAND} convert -t latin1 {streams} {words}", shell=True).returncode == 0
    assert Path("out").read_bytes() == b"\xe9\n"


@pytest.mark.parametrize("module", ["mojiscope.tui.cli.main", "argparse", "mojiscope.document.pages"])
def test_ctrl_c_during_start_up_is_quiet(module):
    code = f"""import os, runpy, sys
sys.addaudithook(lambda event, details: event == "import" and details[0] == {module!r} and os.kill(os.getpid(), 2))
runpy.run_path({COMMAND!r}, run_name="__main__")"""
    result = subprocess.run([sys.executable, "-c", code, "check"], input=b"", capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def test_a_large_file_is_converted_where_sigchld_is_ignored(folder):
    Path("in").write_text(text := "café\n" * 1_000_000)
    result = mojiscope(
        "convert", "-t", "latin1", "in", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    )
    assert (result.returncode, result.stdout == text.encode("latin-1")) == (0, True)


@pytest.mark.parametrize("name", ["d", "longer-than-a-path"])
def test_a_deep_tree_is_walked(folder, name):
    try:
        for _ in range(1100):
            os.mkdir(name)
            os.chdir(name)
        Path("bad").write_bytes(b"caf\xe9")
        result = mojiscope("check", name, cwd=folder)
        assert (result.returncode, result.stderr) == (1, b"")
        assert result.stdout.decode().startswith(f"{name}/" * 1100 + "bad:1:4:")
    finally:
        subprocess.run(["rm", "-r", name], cwd=folder, check=True)  # too deep for pytest's own cleaning


COMPLETIONS = {
    "ord": "orders.csv", "chec": "check", "check ord": "check orders.csv", "check a ord": "check a orders.csv",
    "check two": r"check two\ words.txt", "check su": "check sub/", "-f latin1 ord": "-f latin1 orders.csv",
    "convert -o ord": "convert -o orders.csv", "convert --in-place ord": "convert --in-place orders.csv",
    "convert --unm": "convert --unmappable", "convert -f koi8-r ord": "convert -f koi8-r orders.csv",
    "convert -t windows-87": "convert -t windows-874", "detect ord": "detect orders.csv",
}  # fmt: skip


def test_completion_in_bash(folder):
    for name in ("orders.csv", "two words.txt"):
        Path(name).touch()
    os.mkdir("sub")
    environment = {"PATH": PATH, "PS1": "ready> ", "HOME": str(folder), "INPUTRC": os.devnull}
    with Terminal(["bash", "--norc", "--noprofile"], env=environment) as bash:
        bash.wait_for("ready>")
        bash.send('eval "$(mojiscope completion bash)"; PS1="set""> "\r')
        bash.wait_for("set>")
        for typed, completed in COMPLETIONS.items():
            bash.send(f"\x15mojiscope {typed}\t")
            bash.wait_for(f"set> mojiscope {completed}")


@pytest.mark.parametrize(
    ("args", "files", "flagged"),
    [([], {"a.txt": b"ok", "letter.rtf": rb"{\rtf1 caf\'e9}"}, []),
     ([], {"a.txt": b"a\0b"}, ["a.txt"]),
     (["--ignore", "nul"], {"a.txt": b"a\0b"}, []),
     (["--ignore", "nul"], {"a.txt": b"a\0b", "nul": b"caf\xe9"}, ["nul"]),
     (["--level", "error", "--"], {"a.txt": b"caf\xe9"}, ["a.txt"]),
     ([], {"--help": b"ok", "--ignore=nul": b"ok", "a.txt": b"a\0b"}, ["a.txt"]),
     (["--level=error"], {"-": b"\xe9", "--": b"\xe9", "-q": b"\xe9"}, ["--", "-q", "./-"])],
)  # fmt: skip
def test_the_pre_commit_hook(folder, args, files, flagged):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    # The program under test stands in for the one that pre-commit would fetch and install.
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system", "args": args}]}]}
    Path(".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    for name, data in files.items():
        Path(name).write_bytes(data)
    environment = {"PATH": PATH, "HOME": str(folder)}
    subprocess.run("git init -q && git add .", shell=True, check=True, env=environment)
    result = subprocess.run(
        ["pre-commit", "run", "--all-files"], capture_output=True, text=True, env=environment
    )
    named = {line.split(":")[0] for line in result.stdout.splitlines() if ":1:" in line}
    assert (sorted(named), result.returncode) == (flagged, int(bool(flagged))), result.stdout
