"""The safe write: beside the destination, flushed, then renamed."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from mojiscope.conversion import permissions
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.draft import Draft
from mojiscope.conversion.objections import Objection
from mojiscope.conversion.permissions import Access
from mojiscope.conversion.run import MOST_LOSSES, Outcome, Progress, run
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.system.descriptors import Descriptor
from mojiscope.system.processes import signals_held


class Exists(Problem):
    """The destination is another file, which only the user may allow to be replaced."""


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


def require_free(path: str, source: Source, *, replace: bool) -> None:
    """As `check_destination`, for a path whose folder may be yet to be made."""
    if os.path.lexists(path):
        check_destination(path, source, replace=replace)


def write_stream(
    converter: Converter, descriptor: int, progress: Progress | None = None, most_losses: int = MOST_LOSSES
) -> Outcome:
    """What goes to a pipe cannot be taken back, so a dry run comes first."""
    half = converter.document.size // 2
    outcome = run(converter, None, progress and (lambda done: progress(done // 2)), most_losses)
    if not outcome.is_refused:
        run(converter, Descriptor(descriptor), progress and (lambda done: progress(half + done // 2)), 0)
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
    """In place, a file that would not change is left alone, even where it could not have been replaced."""
    source = converter.document.source
    existing = source.status if in_place else check_destination(path, source, replace=replace)
    with _failures_explained(path), ExitStack() as cleanup:
        if existing and not stat.S_ISREG(existing.st_mode):
            with open(path, "wb", 0) as stream:
                return write_stream(converter, stream.fileno(), progress, most_losses)

        def advance(done: int) -> None:
            draft.flush_behind()
            if progress:
                progress(done)

        try:
            draft = _start_draft(path, cleanup)
            if in_place:
                permissions.keep_owner(draft.descriptor, draft.destination)
        except OSError, Problem:
            if in_place and (outcome := run(converter, None, progress, most_losses)).is_unchanged:
                return outcome
            raise
        outcome = run(converter, draft.write, advance, most_losses)
        if outcome.is_refused or (in_place and outcome.is_unchanged):
            return outcome
        _set_permissions(draft, source, in_place=in_place, replacing=existing is not None)
        draft.flush()
        source.require_unchanged()
        if not existing and os.path.lexists(draft.destination):
            raise Exists(f"{draft.destination} appeared during the conversion; replace it with --force")
        draft.commit()
        return outcome


def write_or_rehearse(
    converter: Converter,
    path: str,
    *,
    replace: bool,
    in_place: bool,
    dry_run: bool,
    progress: Progress | None = None,
    most_losses: int = MOST_LOSSES,
) -> Outcome:
    """A dry run ends as the real one would. A file with several names is replaced only if `replace` allows it."""
    source = converter.document.source
    links = source.status.st_nlink if source.status and in_place else 1
    if in_place and source.packing:
        raise Problem(f"{source.name} is packed, and is never written over; use -o")
    if dry_run or (links > 1 and not replace):
        outcome = run(converter, None, progress, most_losses)
        is_left_alone = in_place and outcome.is_unchanged
        if links > 1 and not (replace or is_left_alone or outcome.is_refused):
            others = f"It has {links} hard links, and the others would keep the old bytes"
            outcome.objection = Objection(f"{others}; use --force to split the hard link.", can_insist=False)
        elif dry_run and not is_left_alone:
            _rehearse(path, source, replace=replace, in_place=in_place)
        return outcome
    return write_file(
        converter, path, replace=replace, in_place=in_place, progress=progress, most_losses=most_losses
    )


def _rehearse(path: str, source: Source, *, replace: bool, in_place: bool) -> None:
    """Raise what `write_file` would for the place itself, and leave nothing behind."""
    existing = source.status if in_place else check_destination(path, source, replace=replace)
    with _failures_explained(path), ExitStack() as cleanup:
        if not existing or stat.S_ISREG(existing.st_mode):
            draft = _start_draft(path, cleanup)
            _set_permissions(draft, source, in_place=in_place, replacing=existing is not None)
        # The rest are not opened: that would end a FIFO for its reader, and can act on a device.
        elif not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        elif stat.S_ISSOCK(existing.st_mode):
            raise OSError(errno.ENXIO, os.strerror(errno.ENXIO))


@contextmanager
def _failures_explained(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_denied = isinstance(error, PermissionError)
        step = "check its folder's permissions" if is_denied else "choose another place"
        raise Problem(f"cannot write {path}: {error.strerror}; nothing was changed; {step}") from None


def _start_draft(path: str, cleanup: ExitStack) -> Draft:
    with signals_held():
        draft = Draft(path)
        cleanup.callback(draft.close)
    return draft


def _set_permissions(draft: Draft, source: Source, *, in_place: bool, replacing: bool) -> None:
    if in_place:
        permissions.take_over(draft.descriptor, draft.destination)
        return
    models = [] if source.descriptor is None else [Access.of(source.descriptor)]
    if replacing and os.path.exists(draft.destination):
        models.append(Access.of(draft.destination))
    permissions.restrict(draft.descriptor, models)
