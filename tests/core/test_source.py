"""A short read is not the end."""

import os
import threading
from pathlib import Path

import pytest

from mojiscope.document.source import Spool, open_source
from mojiscope.system.descriptors import write_all


def content(source):
    return source.read(0, source.size)


@pytest.mark.parametrize("size", [0, 999, 13_066, 65_536, 65_537, 300_000])
@pytest.mark.parametrize("stated_size", [None, 0, 4096])
def test_a_file_is_read_to_its_end_whatever_size_it_states(tmp_path, monkeypatch, size, stated_size):
    path, data = tmp_path / "in", bytes(number % 251 for number in range(size))
    path.write_bytes(data)
    pread, fstat = os.pread, os.fstat

    def misstated(descriptor):
        status = fstat(descriptor)
        if stated_size is None or not os.path.samestat(status, path.stat()):
            return status
        return os.stat_result((*status[:6], stated_size, *status[7:]))

    monkeypatch.setattr(os, "pread", lambda descriptor, length, at: pread(descriptor, min(length, 1000), at))
    monkeypatch.setattr(os, "fstat", misstated)
    assert content(open_source(str(path))) == data


@pytest.mark.parametrize("path", ["/proc/crypto", "/proc/kallsyms", "/sys/devices/system/cpu/possible"])
def test_the_kernels_files_are_read_whole(path):
    if not os.access(path, os.R_OK):
        pytest.skip(f"no {path} here")
    assert content(open_source(path)).count(b"\n") == Path(path).read_bytes().count(b"\n")


def test_a_non_blocking_pipe_carries_everything():
    data, (read_end, write_end) = b"text\n" * 500_000, os.pipe()
    os.set_blocking(read_end, False)
    os.set_blocking(write_end, False)

    def send():
        with open(write_end, "wb"):
            write_all(write_end, data)

    threading.Timer(0.02, send).start()
    with open(read_end, "rb"):
        assert content(Spool("-", read_end).whole()) == data
