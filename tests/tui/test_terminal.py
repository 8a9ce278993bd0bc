"""The inspector in a real pty."""

import os
import re
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.prose import RUSSIAN
from tests.support import COMMAND, SONG, STUDIED
from tests.terminal import Terminal

# Each word must be weighed between two encodings.
SLOW_TO_MEND = (RUSSIAN.encode("cp1251") + RUSSIAN.encode("koi8-r")) * 2000


@pytest.fixture
def opened(folder):
    def open_terminal(data, *words, name="in.txt", **options):
        Path(name).write_bytes(data)
        return Terminal([COMMAND, name, *words], **options)

    return open_terminal


def test_keys_typed_ahead_all_arrive(opened):
    with opened(SONG, name="song.txt") as terminal:
        terminal.wait_for("FF FE")
        terminal.send("tutf-16be\rbw\r")
        terminal.wait_for("Wrote")
    assert Path("song-utf16be.txt").read_bytes() == SONG.decode("utf-16-le").encode("utf-16-be")


def test_at_opens_at_a_position_from_check(opened):
    with opened(b"ok\n" * 1_000_000 + b"caf\xe9", "--at", "in.txt:1000001:4") as terminal:
        terminal.wait_for("line 1000001, column 4")


def test_a_pipe_is_shown_as_it_arrives_and_keys_come_from_the_terminal(folder):
    os.mkfifo("gate")
    with Terminal(
        f"(printf first; cat gate; printf 'caf\\351') | {COMMAND} -", env={"TMPDIR": str(folder)}
    ) as terminal:
        terminal.wait_for("66 69 72 73 74")
        terminal.wait_for("still arriving")
        assert os.listdir() == ["gate"]
        Path("gate").write_text("\n")
        terminal.wait_for("1 error")
        terminal.send("]")
        terminal.wait_for("line 2, column 4")
        terminal.send("q")
        assert terminal.exit_status() == 0


@pytest.mark.parametrize(
    ("words", "env", "says"),
    [("missing", {}, "No such file"), (". --at 0", {}, "one file"), ("a missing", {}, "No such file"),
     ("/dev/zero", {}, "device"), ("fifo", {}, "pipe"),
     ("a", {"TERM": "dumb"}, "check"), ("a --at x", {}, "not a position"), ("a -f utf-16", {}, "byte order")],
)  # fmt: skip
def test_bad_starts_get_one_line(folder, words, env, says):
    os.mkfifo("fifo")
    Path("a").write_text("a")
    with Terminal(f"{COMMAND} {words}", env=env) as terminal:
        assert terminal.exit_status() == 2
        assert says in terminal.raw.decode() and terminal.raw.count(b"\n") == 1


def test_a_folder_is_shown_and_a_file_in_it_inspected(folder):
    Path("notes.txt").write_bytes(b"caf\xc3\xa9\n")
    with Terminal([COMMAND, "."]) as terminal:
        terminal.wait_for("café")
        terminal.send("\r")
        terminal.wait_for("C3 A9")
        terminal.send("qq")
        assert terminal.exit_status() == 0 and terminal.is_restored() and not terminal.has_processes()


def test_no_file_offers_the_picker_and_the_scratchpad(folder):
    Path("notes.txt").write_text("a")
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("notes.txt")
        terminal.send("\r")
        terminal.send("\x1b[200~é\x1b[201~")
        terminal.wait_for("C3 A9")


@pytest.mark.parametrize(
    ("words", "env"), [(["--ascii"], {}), ([], {"LANG": "C"}), ([], {"LC_ALL": "POSIX"})]
)
def test_ascii_mode_sends_only_ascii_and_any_key_is_harmless(opened, words, env):
    with opened("語é\t".encode() + STUDIED, *words, name="é.txt", env=env) as terminal:
        terminal.wait_for("<E9>")
        for keys, sign in (
            (b"\xe9\xff i", "Step by step"),
            ("qc", "Compare"),
            ("q?", "Help"),
            ("qpw", "Review"),
        ):
            terminal.send(keys)
            terminal.wait_for(sign)
        assert terminal.raw.isascii()


def styles_sent(terminal):
    return {
        int(number or 0)
        for style in re.findall(rb"\x1b\[([0-9;]*)m", terminal.raw)
        for number in style.split(b";")
    }


@pytest.mark.parametrize("term", ["xterm", "linux", "tmux-256color"])
def test_only_the_terminals_own_colours_are_used(opened, term):
    with opened("é\n".encode() + STUDIED, env={"TERM": term, "COLORTERM": "truecolor"}) as terminal:
        terminal.wait_for("2 errors")
        assert 41 in styles_sent(terminal)
        assert not styles_sent(terminal) & {38, 48, 40, 47}


def test_no_color_still_shows_the_cursor_and_the_errors(opened):
    with opened(b"a" + STUDIED, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("61!E9")
        assert 7 in styles_sent(terminal)
        assert not {number for number in styles_sent(terminal) if number >= 30} - {39, 49}


def test_any_size_works_or_says_it_is_too_small(opened):
    with opened(STUDIED, size=(30, 8)) as terminal:
        terminal.wait_for("too small")
        for size in ((1, 1), (200, 60), (48, 14)):
            terminal.resize(*size)
            terminal.settle(0.1)
        terminal.wait_for("2 errors")


@pytest.mark.parametrize(
    ("how", "status"), [("ctrl+c", 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGQUIT, 131)]
)
def test_leaving_in_mid_write_restores_the_terminal_and_leaves_nothing(opened, how, status):
    with opened(SLOW_TO_MEND) as terminal:
        terminal.wait_for("Press m")
        terminal.send("mw\r")
        while len(os.listdir()) < 2:
            terminal.wait_for("Writing")
        terminal.send(how) if how == "ctrl+c" else terminal.process.send_signal(how)
        assert terminal.exit_status() == status
        assert terminal.is_restored() and not terminal.has_processes()
    assert os.listdir() == ["in.txt"]


def test_escape_cancels_a_write(opened):
    with opened(SLOW_TO_MEND) as terminal:
        terminal.wait_for("Press m")
        terminal.send("mw\r")
        terminal.wait_for("Writing")
        terminal.send("escape")
        terminal.wait_for("Cancelled")
        assert os.listdir() == ["in.txt"]
        terminal.send("q")
        assert terminal.exit_status() == 0 and terminal.is_restored()


def test_an_internal_error_prints_nothing_of_the_file(folder):
    Path("in.txt").write_text("secret")
    code = """from mojiscope.tui.screens.bench import Bench
from mojiscope.tui.cli import main as cli
Bench.action_left = lambda self: int(self.session.document.head)
cli.main()"""
    with Terminal([sys.executable, "-c", code, "in.txt"]) as terminal:
        terminal.wait_for("secret")
        terminal.send("h")
        assert terminal.exit_status() == 2 and terminal.is_restored()
        after = terminal.raw.rpartition(b"\x1b[?1049l")[2]
        assert b"internal error" in after and b"secret" not in after


def test_content_and_names_never_act_on_the_terminal(opened):
    name = os.fsdecode(b"\x1b]0;T\x07\xff\xe2\x80\xae[b].txt")
    with opened("\x1b]0;T\x07\x9b\u202e[/x]".encode() + b"\xff", name=name) as terminal:
        terminal.wait_for("[/x]")
        for keys, sign in (
            ("f", "Findings"),
            ("qc\t", "written as"),
            ("qvGyh", "Copied"),
            ("o", "Path"),
            ("[b\rw", "Command"),
        ):
            terminal.send(keys)
            terminal.wait_for(sign)
        text = terminal.raw.decode()
        assert not [bad for bad in ("\x1b]0;T", "\x9b", "\u202e") if bad in text]


def replace(path):
    Path("other").write_text("new\n")
    os.replace("other", path)


@pytest.mark.parametrize(
    ("change", "word"),
    [(lambda path: os.truncate(path, 10), "shrank"), (lambda path: os.truncate(path, 2_000_000), "grew"),
     (replace, "was replaced"), (os.unlink, "was deleted")],
)  # fmt: skip
def test_a_file_that_changes_while_open(opened, change, word):
    with opened(b"some text\n" * 100_000) as terminal:
        terminal.wait_for("no errors")
        change("in.txt")
        terminal.send("G")
        terminal.wait_for(word)
        terminal.send("kp/x\rR")
        terminal.wait_for("No such file" if word == "was deleted" else "Reloaded")
        time.sleep(0.1)
        assert terminal.process.poll() is None


@pytest.mark.parametrize("words", [["convert", "--fix", "mojibake"], ["mend"]])
def test_long_work_shows_a_bar_and_ctrl_c_ends_it(folder, words):
    size = Path("[slow]").write_bytes(
        "une Ã©tude dÃ©jÃ\xa0 faite\nune étude déjà faite\n".encode() * 1_000_000
    )
    with Terminal([COMMAND, *words, "-o", "out", "[slow]"]) as terminal:
        terminal.wait_for(f"/{size / 1e6:.1f} MB")
        assert "[slow]" in terminal.text
        terminal.send("ctrl+c")
        assert terminal.exit_status() == 130 and not terminal.has_processes()
    assert os.listdir() == ["[slow]"]


def test_commands_show_text_and_colour_on_a_terminal(folder):
    Path("a").write_bytes("é\x1b[2J\n".encode())
    with Terminal(f"{COMMAND} convert -t utf-16le a; {COMMAND} check --level note a") as terminal:
        terminal.exit_status()
        assert "é\\x1b[2J" in terminal.text and "-o FILE" in terminal.text and 36 in styles_sent(terminal)
    with Terminal(f"{COMMAND} check --level note a", env={"NO_COLOR": "1"}) as terminal:
        terminal.exit_status()
        assert b"control" in terminal.raw and b"\x1b" not in terminal.raw
