"""The screen stays alive and can be left, whatever the file holds and whatever befalls its jobs."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.terminal import Terminal

# What a job does instead of its work. The file `go` lets a later one through.
KILLED_ONCE = """
def killed_once(real):
    def work(*arguments, **options):
        if not os.path.exists("go"):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments, **options)
    return work
"""
REFUSE = """
def refuse(error):
    def call(*arguments):
        raise error
    return call
"""
NO_FORK = REFUSE + "os.fork = refuse(BlockingIOError())\n"
NO_THREAD = (
    NO_FORK
    + """
from mojiscope.tui.model import jobs
jobs.threading = types.SimpleNamespace(Thread=lambda **options: types.SimpleNamespace(start=refuse(RuntimeError())))
"""
)
ENDLESS = """
def endless(*arguments):
    open("busy", "w").close()
    while True:
        pass
"""


@pytest.fixture
def opened(folder):
    def open_terminal(data, preparation="", **options):
        """`preparation` is run in the program's process before it starts."""
        Path("in.txt").write_bytes(data)
        code = f"import os, signal, types\n{preparation}\nfrom mojiscope.tui.cli import launch\nlaunch.main()"
        return Terminal([sys.executable, "-c", code, "in.txt"], **options)

    return open_terminal


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("preparation", [NO_FORK, NO_THREAD, "signal.signal(signal.SIGCHLD, signal.SIG_IGN)"])
def test_scanning_and_writing_need_no_cooperative_system(opened, preparation):
    with opened(b"text\n" * 1_000_000, preparation) as terminal:
        terminal.wait_for("no errors")
        terminal.send("tutf-16le\rw\r")
        terminal.wait_for("Wrote")
        terminal.send("q")
        assert terminal.exit_status() == 0 and terminal.is_restored()
    assert Path("in-utf16le.txt").read_text("utf-16-le") == "text\n" * 1_000_000


def test_without_any_thread_it_says_so(opened):
    with opened(
        b"a", REFUSE + "import threading\nthreading.Thread.start = refuse(RuntimeError())"
    ) as terminal:
        assert terminal.exit_status() == 2
        assert b"ulimit -u" in terminal.raw and b"\x1b[?1049h" not in terminal.raw


def test_a_killed_scan_is_reported_and_can_be_run_again(opened):
    preparation = KILLED_ONCE + "from mojiscope.scan import scanner\nscanner.scan = killed_once(scanner.scan)"
    with opened(b"ok\ncaf\xe9\n", preparation) as terminal:
        terminal.wait_for("was killed")
        terminal.send("]")
        terminal.wait_for("before it came that far")
        assert "scanning" not in terminal.text and "no errors" not in terminal.text
        Path("go").touch()
        terminal.send("R")
        terminal.wait_for("1 error")


def test_a_killed_write_is_reported_and_leaves_no_draft(opened):
    preparation = KILLED_ONCE + "os.fsync = killed_once(os.fsync)"
    with opened(b"text\n", preparation) as terminal:
        terminal.wait_for("no errors")
        terminal.send("w\r")
        terminal.wait_for("was killed")
        assert os.listdir() == ["in.txt"]
        Path("go").touch()
        terminal.send("\r")
        terminal.wait_for("Wrote")


def test_a_stopped_job_does_not_hold_up_leaving(opened):
    preparation = "os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGSTOP)"
    with opened(b"text\n", preparation) as terminal:
        terminal.wait_for("no errors")
        terminal.send("w\r")
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".mojiscope-*")))
        terminal.send("ctrl+c")
        assert terminal.exit_status() == 0 and not terminal.has_processes()
    assert os.listdir() == ["in.txt"]


IN_A_KEY = "from mojiscope.tui.screens.bench import Bench\nBench.action_preview = endless"
IN_A_FRAME = "from mojiscope.tui.widgets.panes.desk import Desk\nDesk._preview = endless"
IN_A_JOB = NO_THREAD + "from mojiscope.tui.model.dry_run import DryRun\nDryRun._try_plan = endless"


@pytest.mark.parametrize(
    ("where", "how", "status"),
    [(IN_A_KEY, "ctrl+c", 0), (IN_A_FRAME, "ctrl+c", 0), (IN_A_JOB, "ctrl+c", 0),
     (IN_A_KEY, "\x1b[99;5u", 0), (IN_A_KEY, signal.SIGINT, 130), (IN_A_FRAME, signal.SIGTERM, 143)],
)  # fmt: skip
def test_it_can_be_left_while_it_computes(opened, where, how, status):
    with opened(b"text\n", ENDLESS + where) as terminal:
        terminal.wait_for("no errors")
        terminal.send("ppp")
        wait_until(Path("busy").exists)
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.exit_status() == status
        assert terminal.is_restored() and not terminal.has_processes()
        assert b"Traceback" not in terminal.raw
