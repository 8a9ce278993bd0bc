"""What git ignores, and what the user excludes."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from mojiscope.errors import Problem


class Rules(NamedTuple):
    folder: str  # absolute, with a final slash
    patterns: GitIgnoreSpec

    def verdict_on(self, path: str, is_folder: bool) -> bool | None:
        """None if no pattern speaks of it."""
        return self.patterns.check_file(path[len(self.folder) :] + "/" * is_folder).include


def is_ignored(rules: Sequence[Rules], path: str, is_folder: bool) -> bool:
    """The last rules that speak of an absolute path decide."""
    verdicts = (one.verdict_on(path, is_folder) for one in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def exclusions(top: str, globs: Iterable[str]) -> Rules:
    try:
        return Rules(os.path.join(top, ""), GitIgnoreSpec.from_lines(globs))
    except ValueError as error:
        raise Problem(f"--exclude: {error}; write it as in .gitignore") from None


def rules_in(path: str, folder: str) -> list[Rules]:
    """Those of one file. As in git, a file that cannot be read and a line that is no pattern say nothing."""
    lines: list[str] = []
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        for line in file:
            with suppress(ValueError):
                GitIgnoreSpec.from_lines([line := line.rstrip("\n")])
                lines.append(line)
    return [Rules(os.path.join(folder, ""), GitIgnoreSpec.from_lines(lines))] if lines else []


def repository_rules(root: str) -> list[Rules]:
    """The user's own, then the repository's private ones."""
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    own = _ask_git(root, "config", "--path", "core.excludesFile") or os.path.join(settings, "git", "ignore")
    private = _ask_git(root, "rev-parse", "--git-path", "info/exclude") or os.path.join(
        ".git", "info", "exclude"
    )
    return rules_in(os.path.join(root, own), root) + rules_in(os.path.join(root, private), root)


def _ask_git(root: str, *words: str) -> str:
    with suppress(OSError):
        answer = subprocess.run(["git", "-C", root, *words], stdin=subprocess.DEVNULL, capture_output=True)
        return os.fsdecode(answer.stdout).rstrip("\n") if not answer.returncode else ""
    return ""


def rules_above(top: str, root: str) -> list[Rules]:
    """Those in force at a folder of a repository. None if it is itself ignored, and so was asked for by name."""
    rules, folder = repository_rules(root), root
    for name in os.path.relpath(top, root).split(os.sep) if top != root else ():
        rules += rules_in(os.path.join(folder, ".gitignore"), folder)
        folder = os.path.join(folder, name)
        if is_ignored(rules, folder, True):
            return []
    return rules
