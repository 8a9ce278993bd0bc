import ctypes
import os
import resource
import signal
import socket
import stat
import subprocess
import sys
import time

import pytest

from mojiscope.conversion.converter import Converter
from mojiscope.conversion.output import write_file
from mojiscope.conversion.plan import Plan
from mojiscope.document.pages import Document
from mojiscope.document.source import open_source
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from tests.support import COMMAND, mojiscope


@pytest.fixture
def source(folder):
    (folder / "in.txt").write_bytes(b"caf\xe9\n")
    return folder / "in.txt"


def convert(*words, **options):
    return mojiscope("convert", "-f", "latin1", *words, **options)


def test_an_existing_file_needs_force(source, folder):
    (folder / "out").write_bytes(b"old")
    assert (
        convert("-o", "out", source).returncode == convert("-o", "out", "--dry-run", source).returncode == 2
    )
    assert (folder / "out").read_bytes() == b"old"
    assert convert("-o", "out", "--force", source).returncode == 0
    assert (folder / "out").read_text() == "café\n"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_source_is_known_under_any_name(source, link):
    link(source, "alias")
    assert convert("-o", "alias", "--force", source).returncode == 2
    with source.open("rb") as stdin:
        assert convert("-o", "alias", "--force", stdin=stdin).returncode == 2
    assert source.read_bytes() == b"caf\xe9\n"


def test_appending_to_the_source_is_refused(source):
    assert subprocess.run(f"{COMMAND} convert -f latin1 in.txt >> in.txt", shell=True).returncode == 2
    assert source.read_bytes() == b"caf\xe9\n"


def test_a_copy_is_no_more_readable_than_its_source(source):
    source.chmod(0o600)
    convert("-o", "out", source, umask=0)
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o600


def test_in_place_follows_a_symlink_and_keeps_mode_and_owner(source):
    source.chmod(0o751)
    owner = 1234 if os.geteuid() == 0 else os.geteuid()
    os.chown(source, owner, -1)
    os.symlink(source, "link")
    assert convert("--in-place", "link").returncode == 0
    assert os.path.islink("link")
    assert (source.read_text(), stat.S_IMODE(source.stat().st_mode), source.stat().st_uid) == (
        "café\n",
        0o751,
        owner,
    )


def test_in_place_splits_a_hard_link_only_by_force(source):
    os.link(source, "twin")
    refused = convert("--in-place", source)
    assert (refused.returncode, source.read_bytes()) == (1, b"caf\xe9\n")
    assert b"hard link" in refused.stderr
    assert b"hard link" in convert("--in-place", "--force", source).stderr
    assert source.read_text() == "café\n"


def test_a_file_named_twice_is_converted_once(source):
    convert("--in-place", source, "./in.txt")
    assert source.read_text() == "café\n"


def test_two_sources_never_share_a_destination(source, folder):
    for name in ("sub", "out"):
        (folder / name).mkdir()
    (folder / "sub/in.txt").write_bytes(b"other")
    assert convert("-o", "out", "--force", source, "sub/in.txt").returncode == 2
    assert (folder / "out/in-utf8.txt").read_text() == "café\n"


def test_a_failed_write_leaves_everything_as_it_was(source, folder):
    source.write_bytes(b"caf\xe9\n" * 1_000_000)
    (folder / "out").write_bytes(b"old")
    result = convert(
        "-o",
        "out",
        "--force",
        source,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20,) * 2),
    )
    assert result.returncode == 2
    assert b"nothing was changed" in result.stderr
    assert (sorted(os.listdir()), (folder / "out").read_bytes()) == (["in.txt", "out"], b"old")


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGQUIT, 131), (signal.SIGKILL, -9)],
)
def test_a_signal_damages_nothing(source, number, status):
    data = "une Ã©tude dÃ©jÃ\xa0 faite\n".encode() * 1_000_000
    source.write_bytes(data)
    process = subprocess.Popen(
        [COMMAND, "convert", "--fix", "mojibake", "--in-place", source], stderr=subprocess.PIPE
    )
    while len(os.listdir()) < 2 and process.poll() is None:
        time.sleep(0.002)
    process.send_signal(number)
    # The pipe closes only when every worker has gone too.
    assert process.communicate(timeout=30)[1] == b""
    assert (process.returncode, source.read_bytes() == data) == (status, True)
    assert number == signal.SIGKILL or os.listdir() == ["in.txt"]


def test_a_source_that_changes_is_an_error(source):
    source.write_bytes(b"text\n" * 1000)
    converter = Converter(Facts(Document(open_source("in.txt"))), Plan())
    with pytest.raises(Problem, match="grew"):
        write_file(converter, "out", progress=lambda done: source.write_bytes(b"text\n" * 1001))
    assert os.listdir() == ["in.txt"]


def test_devices_and_fifos_are_written_not_replaced(source):
    assert convert("-o", os.devnull, source).returncode == 0
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)
    os.mkfifo("fifo")
    reader = subprocess.Popen(["cat", "fifo"], stdout=subprocess.PIPE)
    assert convert("-o", "fifo", source).returncode == 0
    assert reader.communicate(timeout=30)[0] == "café\n".encode()


@pytest.mark.parametrize("words", ["convert -f latin1", "check --max-findings 0"])
def test_head_ends_it_quietly(source, words):
    source.write_bytes((b"caf\xe9" + b" " * 500 + b"\n") * 10_000)
    result = subprocess.run(f"{COMMAND} {words} in.txt | head -c 3", shell=True, capture_output=True)
    assert (len(result.stdout), result.stderr) == (3, b"")


def test_a_file_that_appears_during_the_write_is_kept(source, folder):
    converter = Converter(Facts(Document(open_source("in.txt"))), Plan(invalid="skip"))
    with pytest.raises(Problem, match="appeared"):
        write_file(converter, "out", progress=lambda done: (folder / "out").write_bytes(b"theirs"))
    assert (sorted(os.listdir()), (folder / "out").read_bytes()) == (["in.txt", "out"], b"theirs")


def bound_by_permissions():
    """Root gives up CAP_CHOWN and CAP_DAC_OVERRIDE for the program that it is about to run."""
    drop_capability = 24
    for capability in (0, 1) if os.geteuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0) == 0


REHEARSAL = """import sys
from mojiscope.conversion.output import _rehearse
from mojiscope.errors import Problem
from mojiscope.document.source import open_source
path, source = sys.argv[1:]
try:
    _rehearse(path, open_source(source), replace=False, in_place=path == source)
except Problem as problem:
    print(f"mojiscope: {source}: {problem}", file=sys.stderr)"""


@pytest.mark.parametrize(
    ("path", "fails"),
    [("new", False), ("in.txt", False), (os.devnull, False), ("locked/new", True), ("locked/in.txt", True),
     ("locked/fifo", True), ("socket", True), ("missing/new", True), ("old", True), ("x" * 300, True)],
)  # fmt: skip
def test_a_rehearsal_ends_as_the_write_does_and_leaves_nothing(source, folder, path, fails):
    os.mkdir("locked")
    for name in ("locked/in.txt", "old"):
        (folder / name).write_bytes(b"caf\xe9\n")
    os.mkfifo("locked/fifo", 0o400)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("socket")
    os.chmod("locked", 0o555)
    before, in_place = sorted(folder.rglob("*")), path.endswith("in.txt")
    rehearsed = subprocess.run(
        [sys.executable, "-c", REHEARSAL, path, path if in_place else "in.txt"],
        capture_output=True, check=True, preexec_fn=bound_by_permissions,
    )  # fmt: skip
    assert sorted(folder.rglob("*")) == before
    words = ["--in-place", path] if in_place else ["-o", path, "in.txt"]
    real = convert("-q", *words, preexec_fn=bound_by_permissions)
    assert (real.returncode, bool(rehearsed.stderr)) == (2 * fails, fails)
    assert real.stderr.rpartition(b"in.txt: ")[2] == rehearsed.stderr.rpartition(b"in.txt: ")[2]


@pytest.mark.parametrize("mode", [0o755, 0o555])
def test_in_place_leaves_alone_a_file_that_would_not_change(source, folder, mode):
    source.write_bytes(b"plain\n")
    os.utime(source, (1, 1))
    inode = source.stat().st_ino
    folder.chmod(mode)
    assert convert("--in-place", source, preexec_fn=bound_by_permissions).returncode == 0
    assert (source.stat().st_ino, source.stat().st_mtime, os.listdir()) == (inode, 1, ["in.txt"])
