"""The files under a folder, in order of name."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mojiscope.errors import Problem
from mojiscope.system.long_paths import open_descriptor
lazy from mojiscope.tree.ignoring import (
    Rules,
    exclusions,
    is_ignored,
    repository_rules,
    rules_above,
    rules_in,
)

_GIT = ".git"
_DRAFT = ".mojiscope-"


class Found(NamedTuple):
    path: str
    below: str  # from the folder that was walked, or the name of a file that was named
    is_named: bool = False
    is_link: bool = False


# A name, and whether it is a folder's and a link's.
_Entry = tuple[str, bool, bool]


class _Visit(NamedTuple):
    """A folder whose entries are being gone through."""

    below: str  # empty, or with a final slash
    entries: Iterator[_Entry]
    rules: "list[Rules] | None"  # git's; None outside a repository


class Walk:
    def __init__(
        self, *, no_ignore: bool = False, exclude: Sequence[str] = (), avoid: str | None = None
    ) -> None:
        """`avoid` is a folder that is being written."""
        self._follows_git, self._exclude = not no_ignore, exclude
        self._avoid = avoid and os.path.realpath(avoid)
        self.ignored = 0  # files and folders
        self.problems: list[Problem] = []

    def files(self, paths: Sequence[str]) -> Iterator[Found]:
        """Folders are walked. Anything else is passed on, to be opened."""
        for path in paths:
            if path != "-" and os.path.isdir(path):
                yield from self._under(path)
            else:
                yield Found(path, os.path.basename(path), is_named=True)

    def _under(self, top: str) -> Iterator[Found]:
        real, excluded = os.path.realpath(top), None
        if self._exclude:
            # A pattern may also spell a path as it is printed.
            prefix = os.path.join(os.path.normpath(top), "")
            globs = [glob.removeprefix("./") for glob in self._exclude]
            spelled = [
                f"/{glob[len(prefix) :]}" for glob in globs if glob.startswith(prefix) and glob != prefix
            ]
            excluded = exclusions(real, [*spelled, *globs])
        top, real = os.path.join(top, ""), os.path.join(real, "")
        visits = [self._visit(top, real, "", self._rules_above(os.path.dirname(real)))]
        while visits:
            folder, entries, rules = visits[-1]
            for name, is_folder, is_link in entries:
                below = folder + name
                if (rules or excluded) and _is_left_out(real + below, is_folder, rules, excluded):
                    self.ignored += 1
                elif not is_folder:
                    yield Found(top + below, below, False, is_link)
                elif real + below != self._avoid:
                    visits.append(self._visit(top, real, f"{below}/", rules))
                    break
            else:
                visits.pop()

    def _visit(self, top: str, real: str, below: str, outer: list[Rules] | None) -> _Visit:
        entries = self._entries(os.path.dirname(top + below) or top)
        rules = self._rules_within(os.path.dirname(real + below), entries, outer, is_top=not below)
        return _Visit(below, (entry for entry in entries if entry[0] != _GIT), rules)

    def _rules_above(self, top: str) -> list[Rules] | None:
        root = top
        while not os.path.lexists(os.path.join(root, _GIT)):
            if root == (root := os.path.dirname(root)):
                return None
        if not self._follows_git:
            return None
        return rules_above(top, root)

    def _rules_within(
        self, folder: str, entries: list[_Entry], outer: list[Rules] | None, *, is_top: bool
    ) -> list[Rules] | None:
        names = {name for name, _, _ in entries} & {_GIT, ".gitignore"}
        if not (self._follows_git and names) or (outer is None and _GIT not in names):
            return outer
        # A repository within another has only its own rules.
        inherited = repository_rules(folder) if _GIT in names and not is_top else outer or []
        return inherited + rules_in(os.path.join(folder, ".gitignore"), folder)

    def _entries(self, folder: str) -> list[_Entry]:
        """Files, links to files, and folders."""
        try:
            descriptor = open_descriptor(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                with os.scandir(descriptor) as entries:
                    return sorted(
                        (entry.name, is_folder, entry.is_symlink())
                        for entry in entries
                        if (is_folder := entry.is_dir(follow_symlinks=False)) or _is_file(entry)
                    )
            finally:
                os.close(descriptor)
        except OSError as error:
            self.problems.append(Problem(f"cannot read {folder}: {error.strerror}; check its permissions"))
            return []


def _is_left_out(path: str, is_folder: bool, rules: list[Rules] | None, excluded: Rules | None) -> bool:
    return bool(excluded and excluded.verdict_on(path, is_folder)) or is_ignored(rules or (), path, is_folder)


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file() and not (entry.name.startswith(_DRAFT) and entry.name.endswith(".tmp"))
    except OSError:  # a link that leads nowhere
        return False
