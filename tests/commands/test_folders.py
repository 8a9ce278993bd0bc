import gzip
import json
import os
import shlex
import signal
import subprocess
import time

import pytest

from tests.prose import FRENCH, MENDED_TREE, PNG, RUSSIAN, TREE, UNSURE, contents, plant
from tests.support import COMMAND, mojiscope


@pytest.fixture
def tree(folder):
    plant(folder / "tree", TREE)
    return folder / "tree"


def walked(*words):
    return [json.loads(line)["path"] for line in mojiscope("check", "--json", *words).stdout.splitlines()]


def test_a_walk_leaves_out_what_git_does(folder):
    ignores = b"*.log\n!keep.log\nbuild/\n/top.txt\n\\#hash\ndocs/**/draft*\n[\n"
    names = [
        "a.log",
        "keep.log",
        "build/x.txt",
        "top.txt",
        "sub/top.txt",
        "#hash",
        "docs/a/b/draft1",
        "docs/final",
    ]
    names += ["sub/own.tmp", "own.tmp", "private.txt", "sub/build", "sub/again.log"]
    plant(
        folder,
        dict.fromkeys(names, b"x\n") | {".gitignore": ignores, "sub/.gitignore": b"*.tmp\r\n!again.log\r\n"},
    )
    subprocess.run(["git", "init", "-q"], check=True)
    (folder / ".git/info").mkdir(exist_ok=True)
    (folder / ".git/info/exclude").write_text("private.txt\n")
    listed = subprocess.run(
        ["git", "ls-files", "-o", "--exclude-standard"], capture_output=True, text=True, check=True
    )
    assert sorted(path[2:] for path in walked(".")) == sorted(listed.stdout.split("\n")[:-1])
    assert walked("docs") == ["docs/final"]
    assert len(walked(".", "--no-ignore")) == len(names) + 2
    assert walked("sub", "--exclude", "*.log", "--exclude", ".*") == ["sub/build", "sub/top.txt"]
    assert "sub/top.txt" not in walked("sub", "--exclude", "sub/top.txt")


def test_wide_and_ebcdic_text_is_not_binary(folder):
    texts = {
        "le": FRENCH.encode("utf-16-le"),
        "be": RUSSIAN.encode("utf-16-be"),
        "host": FRENCH.encode("cp037"),
    }
    plant(folder, texts | {"image": PNG, "crashed.log": b"start\n" * 9 + bytes(900) + b"again\n"})
    assert walked(".") == ["./be", "./crashed.log", "./host", "./le"]
    assert mojiscope("check", "image").returncode == 1


def test_a_review_writes_nothing_and_its_command_mends_the_unsure_file(tree):
    result = mojiscope("mend", "--dry-run", "tree")
    lines = result.stdout.decode().splitlines()
    assert (result.returncode, contents(tree)) == (1, TREE)
    assert [line.split()[:2] for line in lines if line.startswith(("sure", "unsure"))] == [
        ["sure", "tree/a/french.txt"], ["sure", "tree/a/mojibake.txt"], ["sure", "tree/b/russian.txt"],
        ["unsure", "tree/unsure.txt"], ["sure", "tree/wide.txt"],
    ]  # fmt: skip
    assert "6 files: 4 would be mended, 1 clean, 1 unsure and not written; 1 binary file left out" in lines
    command, _, sample = next(line for line in lines if line.startswith("        mojiscope")).partition(
        "  # "
    )
    assert mojiscope(*shlex.split(command)[1:]).returncode == 0
    assert (tree / "unsure.txt").read_text() == sample.strip('"') + "\n"


def test_in_place_touches_only_the_sure_files_and_only_once(tree):
    def identities():
        return {name: ((tree / name).stat().st_ino, (tree / name).stat().st_mtime_ns) for name in TREE}

    before = identities()
    assert mojiscope("mend", "--in-place", "tree").returncode == 1
    assert contents(tree) == MENDED_TREE | {"logo.png": PNG, "unsure.txt": UNSURE}
    after = identities()
    assert {name for name in TREE if before[name] == after[name]} == {"clean.txt", "logo.png", "unsure.txt"}
    mojiscope("mend", "--in-place", "tree")
    assert identities() == after


def test_in_place_follows_no_link_out_of_the_tree(tree, folder):
    plant(folder, {"outside/x.txt": TREE["a/french.txt"]})
    os.symlink("../outside/x.txt", "tree/link.txt")
    os.symlink("../outside", "tree/linked")
    assert b"1 link left out" in mojiscope("mend", "--in-place", "tree").stdout
    assert contents(folder / "outside") == {"x.txt": TREE["a/french.txt"]}


@pytest.mark.parametrize("mirror", ["out", "tree/out"])
def test_a_mirror_holds_the_sure_and_the_clean_files(tree, folder, mirror):
    mojiscope("mend", "-o", mirror, "tree")
    assert contents(folder / mirror) == MENDED_TREE
    again = mojiscope("mend", "-o", mirror, "tree")
    assert (again.returncode, again.stderr.count(b"already exists")) == (2, len(MENDED_TREE))
    assert b"5 more failed" in again.stdout
    assert contents(folder / mirror) == MENDED_TREE


def test_a_mirror_never_lands_on_its_sources(tree):
    plant(tree.parent, {"french.txt": b"another"})
    for words in (["-o", "tree", "tree"], ["-o", "out", "tree/a", "french.txt"], ["tree"]):
        assert mojiscope("mend", "--force", *words).returncode == 2
    assert contents(tree) == TREE


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_whole_files_and_can_be_run_again(folder, number):
    old, new = FRENCH.encode("cp1252") * 9, FRENCH.encode() * 9
    plant(folder, {f"{n:03}.txt": old for n in range(120)})
    process = subprocess.Popen(
        [COMMAND, "mend", "--in-place", "."], stdout=subprocess.DEVNULL, start_new_session=True
    )
    while (folder / "002.txt").read_bytes() == old:
        assert process.poll() is None
        time.sleep(0.002)
    os.killpg(process.pid, number)
    process.wait()
    after = contents(folder)
    assert len(after) == 120
    assert set(after.values()) == {old, new}
    assert mojiscope("mend", "--in-place", ".").returncode == 0
    assert set(contents(folder).values()) == {new}


def test_declared_goes_by_bom_then_label_then_editorconfig(folder):
    files = {
        ".editorconfig": b"root = true\n[*.properties]\ncharset = latin1\n",
        "a.properties": FRENCH.encode("latin-1"),
        "b.properties": FRENCH.encode("utf-16"),
        "c.py": f"# coding: koi8-r\n# {RUSSIAN}".encode("koi8-r"),
    }
    plant(folder, files)
    assert mojiscope("check", "-f", "declared", ".").returncode == 0
    plant(folder, {"d.txt": FRENCH.encode("latin-1")})
    lines = mojiscope("check", "-f", "declared", "--json", ".").stdout.splitlines()
    assert [(one["encoding"], one["valid"]) for one in map(json.loads, lines)][1:] == [
        ("iso-8859-1", True), ("utf-16le", True), ("koi8-r", True), ("utf-8", False)
    ]  # fmt: skip


def test_utf8_under_a_legacy_editorconfig_is_a_finding(folder):
    plant(
        folder,
        {".editorconfig": b"root = true\n[*.txt]\ncharset = latin1\n", "a.txt": "café crème\n".encode()},
    )
    result = mojiscope("check", "-f", "declared", ".")
    assert (result.returncode, b"./a.txt:1:1: declaration-mismatch" in result.stdout) == (1, True)


def test_a_log_and_its_archive_never_share_a_copy(folder):
    plant(folder, {"logs/app.log": b"new\n", "logs/app.log.gz": gzip.compress(b"old\n")})
    result = mojiscope("mend", "-z", "--force", "-o", "out", "logs")
    assert (result.returncode, b"same copy" in result.stderr, os.path.exists("out")) == (2, True, False)


def test_detect_ends_with_totals(tree):
    assert b"files by story: " in mojiscope("detect", "tree").stdout.splitlines()[-2]
