"""Starting a child process and sending its messages, for the workers and the screen's jobs alike."""

import os
import pickle
from collections.abc import Callable
from typing import BinaryIO


def fork(be_child: Callable[[], None]) -> int:
    """The id of a child that runs `be_child` and ends there, so that it never runs its parent's clean-up."""
    if pid := os.fork():
        return pid
    try:
        be_child()
    finally:
        os._exit(0)


def send(pipe: BinaryIO, message: object) -> None:
    """Pickled before any of it is written, so that a failure leaves no half message in the pipe."""
    pipe.write(pickle.dumps(message))
    pipe.flush()
