"""Abandoning the screen's own work in hand when the program is told to end.

Only our own actions are cut short. Textual's code never is, so it can still restore the terminal.
"""

from collections.abc import Callable

from mojiscope.system.processes import are_signals_held

_depth = 0


class _Interrupted(BaseException):
    """Not an Exception, so that nothing on the way takes it for a failure."""


def interruptibly(action: Callable[[], object]) -> None:
    global _depth
    outer = _depth
    try:
        try:
            _depth = outer + 1
            action()
        finally:
            _depth = outer
    except _Interrupted:
        _depth = outer
        if outer:
            raise


def interrupt() -> None:
    """For a signal's handler."""
    global _depth
    if _depth and not are_signals_held():
        _depth = 0
        raise _Interrupted
