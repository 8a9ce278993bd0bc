"""Where the output of each source goes, and the mistakes that several sources make possible."""

import os
from argparse import Namespace
from contextlib import suppress
from functools import cached_property

from mojiscope.charsets.table import Charset
from mojiscope.conversion import output
from mojiscope.document.source import STDIN, Source, proposed_name
from mojiscope.errors import Problem
from mojiscope.unicode.safe_text import path_word


class Destinations:
    def __init__(self, options: Namespace) -> None:
        self.paths: list[str] = options.paths or [STDIN]
        self._output: str | None = None if options.output in ("-", "/dev/stdout") else options.output
        self._in_place, self._force = options.in_place, options.force
        self._written: set[str] = set()
        if self._output == "":
            raise Problem("-o needs a file or directory name")
        if self._in_place and STDIN in self.paths:
            raise Problem("--in-place needs a file, not standard input; use -o")
        names_a_file = self._output and (os.path.isfile(self._output) or not os.path.exists(self._output))
        if len(self.paths) > 1 and names_a_file:
            raise Problem(
                f"-o {self._output} must be an existing directory for several files; to join them, use >"
            )

    @property
    def is_one_stream(self) -> bool:
        """Whether the outputs follow one another on standard output or a device."""
        if self._in_place or not self._output:
            return not self._in_place
        return os.path.exists(self._output) and not (
            os.path.isfile(self._output) or os.path.isdir(self._output)
        )

    @property
    def words(self) -> list[str]:
        """As options."""
        where = ["--in-place"] if self._in_place else ["-o", path_word(self._output)] if self._output else []
        return [*where, "--force"] if self._force else where

    def of(self, source: Source, target: Charset) -> str | None:
        """None for standard output."""
        if self._in_place:
            if os.path.realpath(source.name) in self._written:
                raise Problem(f"{source.name} was named twice; it has been converted once")
            if not source.status:
                raise Problem(f"--in-place needs a regular file, and {source.name} is a pipe; use -o")
            return source.name
        destination = self._output
        if destination and os.path.isdir(destination):
            name = proposed_name(source, target)
            destination = name if destination == "." else os.path.join(destination, name)
            if os.path.realpath(destination) in self._written:
                raise Problem(
                    f"{source.name} would replace {destination}, just written; convert it on its own"
                )
        if destination and self._force and self._is_another_source(destination, source):
            raise Problem(f"{destination} is one of the sources; choose another directory, or use --in-place")
        return destination

    def note_written(self, destination: str) -> None:
        self._written.add(os.path.realpath(destination))

    def _is_another_source(self, destination: str, source: Source) -> bool:
        if not os.path.isfile(destination):
            return False
        status = os.stat(destination)
        return (status.st_dev, status.st_ino) in self._sources and not output.is_source(status, source)

    @cached_property
    def _sources(self) -> set[tuple[int, int]]:
        identities = set()
        for path in self.paths:
            with suppress(OSError):  # it is reported in its turn
                status = os.stat(path)
                identities.add((status.st_dev, status.st_ino))
        return identities
