"""Who may use a written file: the same people as before, or for a copy no more than may use its source."""

import os
import stat
import struct
from contextlib import suppress
from typing import NamedTuple

from mojiscope.errors import Problem

# Linux keeps a file's ACL in this attribute: a version, then a tag, permissions and an id for each entry.
_ACL = "system.posix_acl_access"
_ACL_HEADER_SIZE, _ACL_ENTRY = 4, "<HHI"
_NAMED_USER, _OWNING_GROUP, _NAMED_GROUP = 2, 4, 8


class Access(NamedTuple):
    status: os.stat_result
    acl: bytes | None

    @classmethod
    def of(cls, file: str | int) -> Access:
        return cls(os.stat(file), os.getxattr(file, _ACL) if _ACL in _attribute_names(file) else None)

    def plain_mode(self, group_id: int) -> int:
        """The widest mode that lets nobody new use a file that has this group and no ACL."""
        mode = self.status.st_mode
        group = mask = mode >> 3 & 0o7  # with an ACL, these bits only cap its entries
        others = mode & 0o7
        for tag, allowed, _ in struct.iter_unpack(_ACL_ENTRY, (self.acl or b"")[_ACL_HEADER_SIZE:]):
            # An entry can shut someone out, who without it would count among the group or the others.
            if tag in (_NAMED_USER, _OWNING_GROUP):
                group &= allowed
            if tag in (_NAMED_USER, _NAMED_GROUP):
                others &= allowed & mask
        if group_id != self.status.st_gid:
            group = others = group & others
        return mode & 0o700 | group << 3 | others


def restrict(draft: int, models: list[Access]) -> None:
    """No more open than the umask and each of the models allow."""
    umask = os.umask(0o077)
    os.umask(umask)
    mode = (0o777 if models else 0o666) & ~umask
    if models:
        _set_acl(draft, None)
        with suppress(OSError):
            os.fchown(draft, -1, models[0].status.st_gid)
    for model in models:
        mode &= model.plain_mode(os.fstat(draft).st_gid)
    _try_mode(draft, mode | 0o600)


def keep_owner(draft: int, path: str) -> None:
    original, status = os.stat(path), os.fstat(draft)
    if (original.st_uid, original.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.fchown(draft, original.st_uid, original.st_gid)
        except OSError:
            raise Problem(f"cannot keep the owner of {path}; write a copy with -o") from None


def take_over(draft: int, path: str) -> None:
    """The owner, mode, ACL and other attributes of the file at `path`."""
    keep_owner(draft, path)
    original = Access.of(path)
    for name in _attribute_names(path) - {_ACL}:
        with suppress(OSError):  # some are the system's to set
            os.setxattr(draft, name, os.getxattr(path, name))
    _set_acl(draft, original.acl)
    _try_mode(draft, stat.S_IMODE(original.status.st_mode))
    if os.fstat(draft).st_mode & ~original.status.st_mode & 0o077:
        raise Problem(f"cannot keep {path} as private as it is; write a copy elsewhere with -o")


def _try_mode(draft: int, mode: int) -> None:
    # FAT and SMB refuse, with various errors, and give files the mode of the mount.
    with suppress(OSError):
        os.fchmod(draft, mode)


def _set_acl(draft: int, acl: bytes | None) -> None:
    """A new file starts with its folder's default ACL, whose entries wake when the mode is widened."""
    if acl:
        os.setxattr(draft, _ACL, acl)
    elif _ACL in _attribute_names(draft):
        os.removexattr(draft, _ACL)


def _attribute_names(file: str | int) -> set[str]:
    if hasattr(os, "listxattr"):
        with suppress(OSError):  # a file system without them
            return set(os.listxattr(file))
    return set()
