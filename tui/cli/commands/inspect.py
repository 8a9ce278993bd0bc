"""`mojiscope FILE`: start the inspector."""

import codecs
import gc
import locale
import os
import stat
import sys
import threading
from argparse import Namespace

from mojiscope.charsets.aliases import resolve
from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Bom, Newline
from mojiscope.convert.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source, Spool, open_source
from mojiscope.document.user_input import parse_place
from mojiscope.errors import Problem
from mojiscope.tui.model.state import State


def run(options: Namespace) -> int:
    target = None if options.target.lower() == "same" else resolve(options.target)
    settings = Settings(
        resolve(options.source) if options.source else None,
        Plan(target, Bom(options.bom) if options.bom else None, Newline(options.newline)),
    )
    start_at = parse_place(options.at) if options.at else None
    path = options.file if options.file is not None or os.isatty(0) else STDIN
    source = Source("no file", b"") if path in (None, STDIN) else open_source(path, pipes=False)
    _require_terminal()
    spool = None
    if path == STDIN:
        if os.isatty(0):
            raise Problem(
                "standard input is the terminal; pipe a file in, or run `mojiscope` for the scratchpad"
            )
        spool = None if _is_file_or_device(0) else Spool(STDIN, os.dup(0))
        source = spool.so_far() if spool else open_source(STDIN)
    settings.plan.validate(Document(source, settings.source))
    _require_threads()
    _take_keys_from_terminal()

    # Importing makes many objects and no garbage.
    gc.disable()
    from mojiscope.tui.app import InspectorApp

    app = InspectorApp(
        source,
        State(settings),
        ascii_only=options.ascii or not _locale_is_utf8(),
        start_at=start_at,
        spool=spool,
        first_action="open_file" if path is None else None,
    )
    gc.freeze()
    gc.enable()
    app.hear_signals()
    app.run()
    if app.failure:
        raise Problem(app.failure)
    return app.return_code or 0


def _is_file_or_device(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISREG(mode) or stat.S_ISCHR(mode)


def _require_terminal() -> None:
    if not (os.isatty(1) and os.isatty(2)) or os.environ.get("TERM", "dumb") in ("dumb", "unknown", ""):
        raise Problem(
            "the inspector needs a terminal (over SSH, use ssh -t); for a report, use `mojiscope check FILE`"
        )


def _require_threads() -> None:
    """Textual needs one for keys and one for output, and without them leaves the terminal raw."""
    release = threading.Event()
    threads = [threading.Thread(target=release.wait) for _ in range(2)]
    try:
        for thread in threads:
            thread.start()
    except RuntimeError:
        raise Problem(
            "the inspector cannot start its two threads; raise `ulimit -u`, or use `mojiscope check FILE`"
        ) from None
    finally:
        release.set()
    for thread in threads:
        thread.join()


def _take_keys_from_terminal() -> None:
    if not os.isatty(0):
        os.dup2(2, 0)


def _locale_is_utf8() -> bool:
    # In the C locale Python switches itself to UTF-8, which says nothing of the terminal.
    was_coerced = sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ and sys.version_info < (3, 15)
    return codecs.lookup(locale.getencoding()).name == "utf-8" and not was_coerced
