"""Drives a program in a real pty, and stamps its output as it arrives."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import threading
import time

import pyte

KEYS = {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "pagedown": "\x1b[6~",
        "enter": "\r", "tab": "\t", "escape": "\x1b", "ctrl+c": "\x03"}  # fmt: skip
# pyte would print the tails of these queries as text.
_QUERIES = re.compile(rb"\x1b\[[<>=][0-9;]*u|\x1b\[\?[0-9]+\$p")


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, bytes_per_second=None):
        """`command` is a list, or a line for the shell. `bytes_per_second` makes the link slow."""
        self.screen = pyte.Screen(*size)
        self._stream, self._rate = pyte.ByteStream(self.screen), bytes_per_second
        self.chunks, self._fed, self._open = [], 0, True
        self._master, self._slave = os.openpty()
        self.resize(*size)
        self._modes_before = termios.tcgetattr(self._slave)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, shell=isinstance(command, str), stdin=self._slave, stdout=self._slave, stderr=self._slave,
            env={"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8", **(env or {})},
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )  # fmt: skip
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.has_processes():
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._open = False
        self._reader.join()
        os.close(self._master)
        os.close(self._slave)

    def _read(self):
        arrival = 0
        while self._open:
            if select.select([self._master], [], [], 0.02)[0]:
                data = os.read(self._master, 1 << 16)
                # A slow link has deep buffers: the writer is not held up, but its bytes queue.
                arrival = max(arrival, time.perf_counter()) + (len(data) / self._rate if self._rate else 0)
                self.chunks.append((arrival, data))

    @property
    def raw(self):
        return b"".join(data for _, data in self.chunks[:])

    @property
    def text(self):
        while self._feed():
            pass
        return self._display()

    def _feed(self):
        if more := self._fed < len(self.chunks):
            self._stream.feed(_QUERIES.sub(b"", self.chunks[self._fed][1]))
            self._fed += 1
        return more

    def _display(self):
        buffer, screen = self.screen.buffer, self.screen
        return "\n".join(
            "".join(buffer[y][x].data for x in range(screen.columns)) for y in range(screen.lines)
        )

    def wait_for(self, text, timeout=30):
        """When the output that put `text` on the screen arrived."""
        deadline = time.perf_counter() + timeout
        while text not in self._display():
            while not self._feed():
                assert time.perf_counter() < deadline, f"no {text!r} in:\n{self._display()}"
                time.sleep(0.002)
        return self.chunks[self._fed - 1][0]

    def settle(self, quiet=0.25):
        count = -1
        while count != len(self.chunks):
            count = len(self.chunks)
            time.sleep(quiet)

    def send(self, keys):
        os.write(self._master, keys if isinstance(keys, bytes) else KEYS.get(keys, keys).encode())
        return time.perf_counter()

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def exit_status(self):
        status = self.process.wait(30)
        self.settle(0.05)
        return status

    def is_restored(self):
        left_screen = self.raw.rfind(b"\x1b[?1049l") > self.raw.rfind(b"\x1b[?1049h")
        return left_screen and termios.tcgetattr(self._slave) == self._modes_before

    def has_processes(self):
        try:
            os.killpg(self.process.pid, 0)
        except ProcessLookupError:
            return False
        return True
