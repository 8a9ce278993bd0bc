import os
import resource
import signal
import stat
import subprocess
import time

import pytest

from mojiscope.core.convert.converter import Converter
from mojiscope.core.convert.output import write_file
from mojiscope.core.convert.plan import Plan
from mojiscope.core.document import Document
from mojiscope.core.errors import Problem
from mojiscope.core.findings.facts import Facts
from mojiscope.core.source import open_source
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
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_signal_damages_nothing(source, number, status):
    data = "une Ã©tude dÃ©jÃ\xa0 faite\n".encode() * 2_000_000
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
