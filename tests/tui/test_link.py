"""What crosses the link, in a real pty."""

import json
import os
import signal
import sys
import time
from pathlib import Path

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style

from mojiscope.tui.wire import BYTES_PER_SECOND, Wire
from tests.support import COMMAND, ROOT
from tests.terminal import Terminal

MOVE, PAGE = 2000, 8000
SAMPLE = (ROOT / "docs" / "samples" / "orders.csv").read_bytes() * 40


@pytest.fixture
def terminal(folder):
    Path("in.csv").write_bytes(SAMPLE)
    with Terminal([COMMAND, "in.csv"]) as terminal:
        terminal.wait_for("120 warnings")
        terminal.settle()
        yield terminal


def cost(terminal, keys, sign=None):
    before = len(terminal.raw)
    terminal.send(keys)
    while len(terminal.raw) == before:
        time.sleep(0.005)
    if sign:
        terminal.wait_for(sign)
    terminal.settle(0.12)
    return len(terminal.raw) - before


def test_a_move_and_a_page_stay_within_their_bytes_and_idling_sends_none(terminal):
    assert cost(terminal, "right") < 500
    assert max(cost(terminal, "down") for _ in range(16)) <= MOVE
    assert max(cost(terminal, key) for key in ("pagedown", "G", "z", "z")) <= PAGE
    for keys in ("", "/", "\x1b\x10"):
        terminal.send(keys)
        terminal.settle(0.4)
        before = len(terminal.raw)
        terminal.send("\x1b[<35;20;10M")  # the mouse passes over
        time.sleep(1.1)
        assert len(terminal.raw) == before


def test_a_dialog_stays_within_its_bytes(terminal):
    cost(terminal, "m", "changes")
    signs = {
        "a": "distinct",
        "f": "×",
        "x": "Repairs",
        "t": "holds every",
        "w": "Losses",
        "?": "Help",
        "c": "none",
    }
    for key, sign in signs.items():
        assert cost(terminal, key, sign) <= PAGE, key
        assert key not in "xc?" or cost(terminal, "down") <= MOVE, key
        assert cost(terminal, "escape", "write as utf-8") <= PAGE, key


def test_escape_and_the_next_key_in_one_packet_are_two_keys(terminal):
    for keys, sign in (
        ("w", "Review"),
        ("\x1bf", "Findings"),
        ("\x1b:", "Go to"),
        ("\x1b?", "Help"),
        ("\x1b\x1bx", "Repairs"),
    ):
        terminal.send(keys)
        terminal.wait_for(sign)


def test_a_whole_job_can_be_typed_before_the_screen_is_up(folder):
    Path("in.txt").write_text("AndrÃ© et HÃ©lÃ¨ne\nsees Ã© instead\n", "utf-8")
    with Terminal([COMMAND, "in.txt"]) as terminal:
        terminal.wait_for("41 6E")
        terminal.send("mG[-\x10newline\rw\x15out\r")
        terminal.wait_for("Wrote out")
    assert Path("out").read_text("utf-8") == "André et Hélène\nsees Ã© instead\n"


def test_pasted_controls_never_reach_the_terminal(terminal):
    for keys, sign in (("/", "Search"), ("\x1b\x10", "Commands"), ("\x1b=", "become"), ("\x1bf/", "Filter")):
        terminal.send(keys)
        terminal.wait_for(sign)
        terminal.send("\x1b[200~[/x]\x9b\u202e\x07\x0eend\x1b[201~")
        terminal.wait_for("end")
        terminal.settle(0.05)
    assert not set(terminal.raw.decode()) & set("\x9b\u202e\x07\x0e")


def test_ctrl_z_gives_the_terminal_back_and_fg_draws_afresh(terminal):
    terminal.send("\x1a")
    assert os.WIFSTOPPED(os.waitpid(terminal.process.pid, os.WUNTRACED)[1])
    terminal.settle(0.1)
    assert terminal.is_restored() and "120 warnings" in terminal.text
    terminal.screen.reset()
    terminal.process.send_signal(signal.SIGCONT)
    terminal.wait_for("120 warnings")
    terminal.send("?")
    terminal.wait_for("Help")


def test_the_first_paint_waits_for_no_dialog_converter_or_numpy(folder):
    """Imports are what it costs. The time itself is in the benchmarks."""
    code = """import json, os, sys
from mojiscope.tui import wire
from mojiscope.tui.cli import launch
def send(*_):
    json.dump(list(sys.modules), open("loaded", "w"))
    os._exit(0)
wire.Wire.send = send
launch.main()"""
    Path("in.csv").write_bytes(SAMPLE)
    with Terminal([sys.executable, "-c", code, "in.csv"]) as terminal:
        terminal.exit_status()
    loaded = set(json.loads(Path("loaded").read_text()))
    late = {"numpy", "regex", "anyascii", "mojiscope.conversion.converter", "mojiscope.diagnose.planner"}
    assert not loaded & {*late, "textual.widgets._data_table"}
    assert {name.split(".")[-1] for name in loaded if ".screens." in name} == {"bench", "navigator"}


def test_frames_wait_for_a_slow_link():
    wire, now, sent = Wire(False), 0.0, 0
    for number in range(200):
        now += wire.delay(now)
        sent += len(wire.send([[Segment(f"{number:03}" * 26)]] * 24, now))
    assert 0.9 < now / (sent / BYTES_PER_SECOND) < 1


def test_a_held_key_skips_frames_on_a_slow_link(folder):
    Path("in.csv").write_bytes(SAMPLE * 9)
    code = """from mojiscope.tui import wire
from mojiscope.tui.cli import launch
wire.BYTES_PER_SECOND = 3000
launch.main()"""
    with Terminal([sys.executable, "-c", code, "in.csv"]) as terminal:
        terminal.wait_for("Press m")
        before = len(terminal.raw)
        for _ in range(30):
            terminal.send("pagedown")
            time.sleep(0.03)
        terminal.send("G")
        terminal.wait_for(f"offset {len(SAMPLE) * 9 - 1} ")
        assert len(terminal.raw) - before < 3 * PAGE


_segments = st.builds(
    Segment,
    st.text("ab語 │", max_size=4),
    st.sampled_from([None, Style(bold=True), Style(color="red")]),
    st.none(),
)


@given(st.lists(st.lists(st.lists(_segments, max_size=6), min_size=2, max_size=2), min_size=2, max_size=4))
def test_the_changes_add_up_to_the_last_frame(frames):
    def shown(some_frames):
        screen, wire = pyte.Screen(50, 2), Wire(False)
        for frame in some_frames:
            pyte.Stream(screen).feed(wire.send([Segment.adjust_line_length(line, 50) for line in frame], 0))
        return [[screen.buffer[y][x] for x in range(50)] for y in range(2)]

    assert shown(frames) == shown(frames[-1:])
