"""Signals and child processes, as the workers, the safe write and the front ends all need them."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The ways of asking a program to end. Each leaves time to clean up.
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGXCPU)


@contextmanager
def signals_held() -> Iterator[None]:
    """For making something and arranging its removal, with no signal in between."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def are_signals_held() -> bool:
    """With threads, Python may run a handler even so, since another thread took the signal."""
    return signal.SIGTERM in signal.pthread_sigmask(signal.SIG_BLOCK, ())


# Where SIGCHLD is ignored, a child that ends is gone at once and its id is free for a stranger.
def signal_child(pid: int, number: int) -> None:
    with suppress(ChildProcessError, ProcessLookupError):
        if os.waitpid(pid, os.WNOHANG)[0] == 0:
            os.kill(pid, number)


def reap(pid: int) -> None:
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
