"""The files under a folder, in order of name."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mojiscope.errors import Problem
from mojiscope.system.long_paths import open_descriptor

if TYPE_CHECKING:
    from mojiscope.tree.ignoring import Rules

_GIT = ".git"
_DRAFT = ".mojiscope-"


class Found(NamedTuple):
    path: str
    below: str  # from the folder that was walked, or the name of a file that was named
    is_named: bool = False
    is_link: bool = False


class _Entry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


class _Waiting(NamedTuple):
    below: str
    entry: _Entry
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
            from mojiscope.tree.ignoring import exclusions

            # A pattern may also spell a path as it is printed.
            prefix = os.path.join(os.path.normpath(top), "")
            globs = [glob.removeprefix("./") for glob in self._exclude]
            spelled = [
                f"/{glob[len(prefix) :]}" for glob in globs if glob.startswith(prefix) and glob != prefix
            ]
            excluded = exclusions(real, [*spelled, *globs])
        waiting = [_Waiting("", _Entry("", True, False), self._rules_above(real))]
        while waiting:
            below, entry, rules = waiting.pop()
            path, absolute = (os.path.join(folder, below) if below else folder for folder in (top, real))
            if below and self._is_left_out(absolute, entry, rules, excluded):
                self.ignored += 1
            elif not entry.is_folder:
                yield Found(path, below, is_link=entry.is_link)
            elif absolute != self._avoid or not below:
                entries = self._entries(path)
                rules = self._rules_within(absolute, entries, rules, is_top=not below)
                visited = (one for one in reversed(entries) if one.name != _GIT)
                waiting += (_Waiting(os.path.join(below, one.name), one, rules) for one in visited)

    def _is_left_out(
        self, path: str, entry: _Entry, rules: "list[Rules] | None", excluded: "Rules | None"
    ) -> bool:
        if excluded and excluded.verdict_on(path, entry.is_folder):
            return True
        if not rules:
            return False
        from mojiscope.tree.ignoring import is_ignored

        return is_ignored(rules, path, entry.is_folder)

    def _rules_above(self, top: str) -> "list[Rules] | None":
        root = top
        while not os.path.lexists(os.path.join(root, _GIT)):
            if root == (root := os.path.dirname(root)):
                return None
        if not self._follows_git:
            return None
        from mojiscope.tree.ignoring import rules_above

        return rules_above(top, root)

    def _rules_within(
        self, folder: str, entries: list[_Entry], outer: "list[Rules] | None", *, is_top: bool
    ) -> "list[Rules] | None":
        names = {entry.name for entry in entries} & {_GIT, ".gitignore"}
        if not (self._follows_git and names) or (outer is None and _GIT not in names):
            return outer
        from mojiscope.tree.ignoring import repository_rules, rules_in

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
                        _Entry(entry.name, entry.is_dir(follow_symlinks=False), entry.is_symlink())
                        for entry in entries
                        if entry.is_dir(follow_symlinks=False) or _is_file(entry)
                    )
            finally:
                os.close(descriptor)
        except OSError as error:
            self.problems.append(Problem(f"cannot read {folder}: {error.strerror}; check its permissions"))
            return []


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file() and not (entry.name.startswith(_DRAFT) and entry.name.endswith(".tmp"))
    except OSError:  # a link that leads nowhere
        return False
