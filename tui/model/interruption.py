"""Abandoning the screen's own work in hand when the program is told to end.

Only our own actions are cut short. Textual's loop never is, so it can still restore the terminal.
"""

from mojiscope.system.processes import are_signals_held


class Interrupted(BaseException):
    """Not an Exception, so that nothing on the way takes it for a failure."""


class _Interruptible:
    """Whoever enters this must catch Interrupted around it."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *error: object) -> None:
        self.depth = max(self.depth - 1, 0)


interruptible = _Interruptible()


def interrupt() -> None:
    """For a signal's handler."""
    if interruptible.depth and not are_signals_held():
        interruptible.depth = 0
        raise Interrupted
