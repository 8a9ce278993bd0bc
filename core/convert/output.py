"""The safe write: beside the destination, flushed, then renamed."""

import os
import signal
import stat
from contextlib import ExitStack, suppress
from functools import partial

from mojiscope.core.charsets import Charset
from mojiscope.core.convert.converter import Converter
from mojiscope.core.convert.run import MOST_LOSSES, Outcome, Progress, run
from mojiscope.core.errors import Problem
from mojiscope.core.source import Source

_FLUSH_STEP = 8 << 20


class Exists(Problem):
    """The destination is another file, which only the user may allow to be replaced."""


def proposed_name(source_name: str, target: Charset) -> str:
    """song.txt, written as UTF-8, is song-utf8.txt."""
    stem, suffix = os.path.splitext(os.path.basename(source_name))
    tag = "".join(filter(str.isalnum, target.name))
    return f"stdin-{tag}.txt" if source_name == "-" else f"{stem}-{tag}{suffix}"


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def is_source(status: os.stat_result, source: Source) -> bool:
    """By identity, since links and `..` give one file many names."""
    return source.status is not None and os.path.samestat(status, source.status)


def check_destination(path: str, source: Source, *, replace: bool) -> os.stat_result | None:
    """What is at `path` now, if a copy of `source` may be written there."""
    try:
        existing = os.stat(path)
    except FileNotFoundError:
        if path.endswith(os.sep) or not os.path.isdir(os.path.dirname(os.path.realpath(path))):
            raise Problem(f"cannot write {path}: its directory does not exist; create it first") from None
        return None
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}; choose another name") from None
    if is_source(existing, source):
        raise Problem(f"{path} is the source itself; choose another name, or use `convert --in-place`")
    if stat.S_ISDIR(existing.st_mode):
        raise Problem(f"{path} is a directory; name a file")
    if stat.S_ISREG(existing.st_mode) and not replace:
        raise Exists(f"{path} already exists; choose another name, or replace it with --force")
    return existing


def write_stream(
    converter: Converter, descriptor: int, progress: Progress | None = None, most_losses: int = MOST_LOSSES
) -> Outcome:
    """What goes to a pipe cannot be taken back, so a dry run comes first."""
    half = converter.document.size // 2
    outcome = run(converter, None, progress and (lambda done: progress(done // 2)), most_losses)
    if not outcome.is_refused:
        run(
            converter,
            partial(write_all, descriptor),
            progress and (lambda done: progress(half + done // 2)),
            0,
        )
    return outcome


def write_file(
    converter: Converter,
    path: str,
    *,
    replace: bool = False,
    in_place: bool = False,
    progress: Progress | None = None,
    most_losses: int = MOST_LOSSES,
) -> Outcome:
    source = converter.document.source
    existing = source.status if in_place else check_destination(path, source, replace=replace)
    try:
        if existing and not stat.S_ISREG(existing.st_mode):
            with open(path, "wb", 0) as stream:
                return write_stream(converter, stream.fileno(), progress, most_losses)
        with ExitStack() as cleanup:
            # A signal must not come between making the draft and arranging to remove it.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            try:
                draft = cleanup.enter_context(_Draft(os.path.realpath(path)))
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)

            def advance(done: int) -> None:
                draft.flush_behind()
                if progress:
                    progress(done)

            outcome = run(converter, draft.write, advance, most_losses)
            if not outcome.is_refused:
                if in_place:
                    draft.take_over_attributes()
                else:
                    draft.restrict_like(source.status, existing)
                draft.commit(source, replace=existing is not None)
            return outcome
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}; nothing was changed") from None


class _Draft:
    """A private file beside the destination, which is gone unless it is committed."""

    def __init__(self, destination: str) -> None:
        from tempfile import mkstemp

        self._destination, self._folder = destination, os.path.dirname(destination)
        self._descriptor, self._path = mkstemp(".tmp", ".mojiscope-", self._folder)
        self._flushed = 0

    def __enter__(self) -> "_Draft":
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)
        os.close(self._descriptor)

    def write(self, data: bytes) -> None:
        write_all(self._descriptor, data)

    def flush_behind(self) -> None:
        """Let the disk work while the workers do, so that the last flush, which cannot be cancelled, is short."""
        if os.fstat(self._descriptor).st_size >= self._flushed + _FLUSH_STEP:
            os.fsync(self._descriptor)
            self._flushed = os.fstat(self._descriptor).st_size

    def take_over_attributes(self) -> None:
        from shutil import copystat

        original, draft = os.stat(self._destination), os.fstat(self._descriptor)
        if (original.st_uid, original.st_gid) != (draft.st_uid, draft.st_gid):
            try:
                os.fchown(self._descriptor, original.st_uid, original.st_gid)
            except PermissionError:
                raise Problem(f"cannot keep the owner of {self._destination}; write a copy with -o") from None
        copystat(self._destination, self._path)
        os.utime(self._descriptor)

    def restrict_like(self, *others: os.stat_result | None) -> None:
        """No more open than the umask, the source and the file it replaces allow."""
        umask = os.umask(0o077)
        os.umask(umask)
        models = [status for status in others if status]
        mode = (0o777 if models else 0o666) & ~umask
        for model in models[:1]:
            with suppress(OSError):
                os.fchown(self._descriptor, -1, model.st_gid)
        for model in models:
            mode &= model.st_mode
            if model.st_gid != os.fstat(self._descriptor).st_gid:
                mode &= 0o707 | (mode & 0o007) << 3  # a different group gets only what everyone has
        os.fchmod(self._descriptor, mode | 0o600)

    def commit(self, source: Source, *, replace: bool) -> None:
        os.fsync(self._descriptor)
        source.require_unchanged()
        if not replace and os.path.lexists(self._destination):
            raise Exists(f"{self._destination} appeared during the conversion; replace it with --force")
        os.replace(self._path, self._destination)
        with suppress(OSError):  # not every file system can flush a directory
            folder = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
