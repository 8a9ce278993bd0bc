"""Textual's terminal driver, made to survive any key and to hear Ctrl+C at once."""

import codecs
import signal
import threading
from functools import partial

from textual import events
from textual.drivers import linux_driver
from textual.message import Message

# How the thread that reads keys interrupts the one that computes.
CTRL_C_SIGNAL = signal.SIGUSR1

# The driver decodes the keyboard strictly, and would die on one Latin-1 key press.
vars(linux_driver)["getincrementaldecoder"] = lambda encoding: partial(
    codecs.getincrementaldecoder(encoding), "replace"
)


class KeyboardDriver(linux_driver.LinuxDriver):
    def process_message(self, message: Message) -> None:
        # In the queue it would wait for the work in hand, and for every key typed before it.
        if isinstance(message, events.Key) and message.key == "ctrl+c":
            signal.pthread_kill(threading.main_thread().ident or 0, CTRL_C_SIGNAL)
        else:
            super().process_message(message)
