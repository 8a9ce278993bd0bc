"""Starting a screen: what it needs of the terminal, and how it ends."""

import codecs
import gc
import locale
import os
import threading
from argparse import Namespace

from mojiscope.errors import Problem
lazy from mojiscope.tui.host import Host


def prepare_terminal() -> None:
    """Call this before the app is imported, and `run_app` after."""
    require_terminal()
    _require_threads()
    _take_keys_from_terminal()
    gc.disable()  # importing makes many objects and no garbage


def run_app(app: Host) -> int:
    gc.freeze()
    gc.enable()
    app.hear_signals()
    app.run()
    if app.failure:
        raise Problem(app.failure)
    return app.return_code or 0


def wants_ascii(options: Namespace) -> bool:
    return options.ascii or not _locale_is_utf8()


def require_terminal() -> None:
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
    # In the C locale Python sets LC_CTYPE itself, which says nothing of the terminal.
    was_coerced = os.environ.get("LC_CTYPE") == "C.UTF-8" and "utf" not in os.environ.get("LANG", "").lower()
    return codecs.lookup(locale.getencoding()).name == "utf-8" and not was_coerced
