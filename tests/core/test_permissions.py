"""A written file has no reader that its source lacks."""

import errno
import os
import stat
import struct
import sys
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.conversion.converter import Converter
from mojiscope.conversion.output import write_file
from mojiscope.conversion.permissions import Access
from mojiscope.conversion.plan import Plan
from mojiscope.document.pages import Document
from mojiscope.document.source import open_source
from mojiscope.rules.facts import Facts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux's ACLs")
ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"


def acl(*, user=None, group=0, named_group=None, mask=4, others=0):
    entries = [
        (1, 6, -1),
        (2, user, 1234),
        (4, group, -1),
        (8, named_group, 1234),
        (16, mask, -1),
        (32, others, -1),
    ]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *e) for e in entries if e[1] is not None)


@pytest.fixture
def source(folder):
    Path("in").write_bytes(b"line\n")
    os.chmod("in", 0o640)
    umask = os.umask(0o022)
    yield "in"
    os.umask(umask)


def written(path):
    """The mode and ACL of `in`, converted to `path`."""
    converter = Converter(Facts(Document(open_source("in"))), Plan(newline="crlf"))
    write_file(converter, path, replace=True, in_place=path == "in")
    assert Path(path).read_bytes() == b"line\r\n"
    return stat.S_IMODE(os.stat(path).st_mode), os.getxattr(path, ACL) if ACL in os.listxattr(path) else None


@pytest.mark.parametrize("path", ["in", "copy"])
def test_a_folders_default_acl_adds_no_reader(source, path):
    os.setxattr(".", DEFAULT_ACL, acl(user=4))
    assert written(path) == (0o640, None)


def test_in_place_keeps_the_acl_and_other_attributes(source):
    os.setxattr(".", DEFAULT_ACL, acl(named_group=4))
    os.setxattr(source, ACL, acl(user=4))
    os.setxattr(source, "user.origin", b"scanner")
    assert written(source) == (0o640, acl(user=4))
    assert os.getxattr(source, "user.origin") == b"scanner"


@pytest.mark.parametrize("model", ["in", "copy"])
@pytest.mark.parametrize(
    ("entries", "mode"),
    [({"user": 4}, 0o600), ({"user": 4, "group": 4}, 0o640), ({"user": 0, "group": 4, "others": 4}, 0o600)],
)
def test_a_copy_is_no_more_readable_than_an_acl_allows(source, model, entries, mode):
    Path("copy").touch()
    os.chmod(source, 0o644)
    os.setxattr(model, ACL, acl(**entries))
    assert written("copy") == (mode, None)


BITS = st.integers(0, 7)


@given(st.none() | BITS, BITS, st.none() | BITS, BITS, BITS, st.booleans())
def test_the_plain_mode_grants_nobody_more(user, group, named_group, mask, others, same_group):
    entries = acl(user=user, group=group, named_group=named_group, mask=mask, others=others)
    status = SimpleNamespace(st_mode=0o600 | mask << 3 | others, st_gid=1)
    mode = Access(status, entries).plain_mode(1 if same_group else 2)
    for is_named, in_group, in_named_group, in_new_group in product((False, True), repeat=4):
        # The access check of acl(5).
        groups = [group] * in_group + [named_group] * (in_named_group and named_group is not None)
        matches = [user] if is_named and user is not None else groups
        before = [bits & mask for bits in matches] or [others]
        after = mode >> 3 & 7 if (in_group if same_group else in_new_group) else mode & 7
        assert any(not after & ~bits for bits in before)


@pytest.mark.parametrize("path", ["in", "copy"])
@pytest.mark.parametrize("number", [errno.EPERM, errno.ENOTSUP])
def test_a_file_system_without_modes_is_written_to(source, monkeypatch, path, number):
    def refuse(*arguments, **options):
        raise OSError(number, os.strerror(number))

    for call in ("chmod", "fchmod", "fchown", "utime", "listxattr", "setxattr"):
        monkeypatch.setattr(os, call, refuse)
    converter = Converter(Facts(Document(open_source(source))), Plan(newline="crlf"))
    write_file(converter, path, in_place=path == source)
    assert Path(path).read_bytes() == b"line\r\n"
