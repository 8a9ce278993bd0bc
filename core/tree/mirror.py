"""A file's place in a copy of its tree."""

import os
import stat
from collections.abc import Iterable

from mojiscope.document.packed import without_packing_suffix
from mojiscope.errors import Problem
from mojiscope.tree.walk import Found


def mirrored(found: Found, destination: str) -> str:
    return os.path.join(destination, found.below)


def make_folders_for(found: Found, destination: str) -> None:
    """Each is no more open than the one that it mirrors."""
    names = found.below.split(os.sep)[:-1]
    source = found.path.removesuffix(found.below) or "."
    try:
        for name in ["", *names]:
            source, destination = os.path.join(source, name), os.path.join(destination, name)
            os.makedirs(destination, stat.S_IMODE(os.stat(source).st_mode) | stat.S_IRWXU, exist_ok=True)
    except OSError as error:
        raise Problem(f"cannot create {destination}: {error.strerror}; choose another folder") from None


def require_distinct(
    files: Iterable[Found], destination: str, tree: Iterable[Found], *, unpacks: bool
) -> None:
    """That no two files have one place in the mirror, and that none would land on a file of the tree."""
    firsts, sources = dict[str, str](), {os.path.realpath(found.path) for found in tree}
    for found in files:
        path = mirrored(found, destination)
        for place in {*map(os.path.realpath, (path, without_packing_suffix(path) if unpacks else path))}:
            if place in sources:
                raise Problem(
                    f"the copy of {found.path} would replace a source; choose another folder, or use `mend --in-place`"
                )
            if firsts.setdefault(place, found.path) != found.path:
                raise Problem(
                    f"{firsts[place]} and {found.path} would have the same copy; leave one of them out"
                )
