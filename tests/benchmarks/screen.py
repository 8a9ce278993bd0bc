"""The inspector in a real pty: first paint, bytes sent, held keys, and keys during background work."""

import re
import statistics
import sys
import time
from pathlib import Path

from tests.benchmarks.texts import text
from tests.support import COMMAND, ROOT, damage
from tests.terminal import Terminal

_EMPTY_APP = """from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("ready")
Empty().run()"""
_DIALOGS = {"a": "Audit", "f": "Findings", "x": "Repairs", "t": "Write as", "e": "Read as",
            "w": "Review", "c": "Compare", "?": "Help", "/": "Search", ":": "Go to"}  # fmt: skip


def _row(work, figure):
    print(f"| {work} | {figure} |", flush=True)


def _first_paint(command, sign):
    with Terminal([*map(str, command)]) as terminal:
        return terminal.wait_for(sign) - terminal.started


def _opened(path, ready="offset 0", **options):
    terminal = Terminal([COMMAND, str(path)], **options)
    terminal.wait_for(ready, timeout=300)
    return terminal


def _bytes_per_key(terminal, key, presses=25):
    sent = []
    for _ in range(presses):
        terminal.settle(0.1)
        before = len(terminal.raw)
        terminal.send(key)
        terminal.settle(0.1)
        sent.append(len(terminal.raw) - before)
    return f"median {statistics.median(sent):,.0f}, most {max(sent):,}"


def _took(terminal, keys, sign):
    terminal.text  # noqa: B018 (catch up first)
    sent = terminal.send(keys)
    return (terminal.wait_for(sign, timeout=60) - sent) * 1000


def _timed(terminal, keys, sign):
    return f"{_took(terminal, keys, sign):,.0f} ms"


def _latency(terminal, key, sign, presses=15):
    """Milliseconds until each press shows."""
    times = []
    for number in range(1, presses + 1):
        times.append(_took(terminal, key, sign(number)))
        time.sleep(0.04)
    return f"median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"


def _peak_megabytes(terminal):
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{terminal.process.pid}/status").read_text())[1]) // 1024
    )


def screen(bench, hexabyte):
    print("\n| Screen, 80x24 | Measured |\n|---|---|")
    files, german = bench.files, text("German", "cp1252").encode()
    tiny, huge = files.folder / "tiny.txt", files.folder / "huge.txt"
    tiny.write_bytes(b"AB" + german[:1000])
    with huge.open("wb") as file:
        file.write(b"AB" + german)
        file.truncate(10**10)  # sparse
    paints = {
        "an empty Textual app": ([sys.executable, "-c", _EMPTY_APP], "ready"),
        "1 kB": ([COMMAND, tiny], "41 42"),
        "10 GB": ([COMMAND, huge], "41 42"),
        **({"hexabyte, 1 kB": ([hexabyte, tiny], "41 42")} if hexabyte else {}),
    }
    rounds = [[_first_paint(*paint) for paint in paints.values()] for _ in range(9)]
    for name, times in zip(paints, zip(*rounds, strict=True), strict=True):
        _row(f"First paint, {name}", f"{statistics.median(times) * 1000:.0f} ms")
    huge.unlink()
    for language in ("German", "Japanese"):
        _traffic(language, files.prose(language, 4))
    _stories(files, german)
    with _opened(ROOT / "docs" / "samples" / "orders.csv", "Press m") as terminal:
        _took(terminal, "m", "changes")
        _dialogs("idle", terminal, [*_DIALOGS])
    _bench(files, german)
    _under_load(files, german)


def _stories(files, german):
    for name, piece, sign in (
        ("windows-1252", german.decode().encode("cp1252"), "windows-1252"),
        ("mojibake", damage(text("Russian"), ["cp1252"]).encode(), "read as windows-1252 and"),
    ):
        for size in (0.02, 2048):
            path = files.repeated(
                "story.txt", piece[: piece.index(b"\n", 20_000) + 1] if size < 1 else piece, size
            )
            times = []
            for _ in range(5):
                with Terminal([COMMAND, str(path)]) as terminal:
                    painted = terminal.wait_for("offset 0")
                    times.append(terminal.wait_for(sign) - painted)
            _row(
                f"The story after first paint, {name}, {'20 kB' if size < 1 else '2 GiB'}",
                f"{statistics.median(times) * 1000:.0f} ms",
            )
            path.unlink()


def _dialogs(when, terminal, keys):
    times, sent = {}, []
    for key in keys * 2:
        terminal.settle(0.05) if when == "idle" else time.sleep(0.1)
        before = len(terminal.raw)
        times.setdefault(key, []).append(_took(terminal, key, _DIALOGS[key]))
        time.sleep(0.3)
        sent.append(len(terminal.raw) - before)
        _took(terminal, "\x1b[27u", "q quit")
    for name, some in zip(("the first time", "again"), zip(*times.values(), strict=True), strict=True):
        _row(
            f"Opening a dialog, {when}, {name}",
            f"median {statistics.median(some):.0f} ms, most {max(some):.0f} ms",
        )
    if when == "idle":
        _row("Bytes per dialog", f"median {statistics.median(sent):,.0f}, most {max(sent):,}")


def _bench(files, german):
    misread = files.repeated("misread.txt", damage(german.decode(), ["cp1252"]).encode(), 32)
    with _opened(misread, "Press m") as terminal:
        _took(terminal, "m", " changes")
        _row("Audit of 32 MiB of mojibake: first rows", _timed(terminal, "a", "×"))
        started = time.perf_counter()
        _row("Key while it counts", f"{_took(terminal, '/', 'Filter'):.0f} ms")
        while "counting" in terminal.text:
            time.sleep(0.05)
        total = re.search(r"([\d,]+) (?:characters|changes;)", terminal.text)[1]
        _row(f"Its exact counts, {total} changes", f"{time.perf_counter() - started:.1f} s")
    left = files.repeated("left.txt", german, 256, end=b"a b\n")
    right = files.repeated("right.txt", german.replace(b"\n", b"\r\n"), 256, end=b"a\xc2\xa0b\n")
    with Terminal([COMMAND, "--diff", str(left), str(right)]) as terminal:
        first = terminal.wait_for("line end  ") - terminal.started
        last = terminal.wait_for("The same", timeout=300) - terminal.started
        _row("`--diff` of 256 MiB, LF against CRLF: first difference; all", f"{first:.2f} s; {last:.1f} s")


def _traffic(language, path):
    with _opened(path) as terminal:
        terminal.settle(2)
        for key in ("right", "down", "pagedown"):
            _row(f"Bytes per {key} key, {language}", _bytes_per_key(terminal, key))
        before = len(terminal.raw)
        time.sleep(2)
        _row(f"Bytes in 2 idle seconds, {language}", len(terminal.raw) - before)
    for key in ("down", "pagedown"):
        with _opened(path, bytes_per_second=125_000) as terminal:
            terminal.settle(2)
            for _ in range(90):
                time.sleep(1 / 30)
                released = terminal.send(key)
            terminal.settle(1)
            _row(
                f"Settling after {key} is held 3 s at 1 Mbit/s, {language}",
                f"{terminal.chunks[-1][0] - released:.2f} s",
            )


def _under_load(files, german):
    def cursor(number):
        return f"offset {number} "

    large = files.repeated("large.txt", german, 2048, end=b"caf\xe9 EXEUNT\n")
    with _opened(large, "scanning") as terminal:
        _row("Key during a scan of 2 GiB", _latency(terminal, "l", cursor, presses=8))
        terminal.send("]")
        _row(
            "Opening 2 GiB and reaching its last bad byte",
            f"{terminal.wait_for('truncated') - terminal.started:.2f} s",
        )
        terminal.wait_for("Press m")
        _took(terminal, "g", cursor(0))
        _row("Key when idle", _latency(terminal, "l", cursor))
        _row("Go to line 10,000: 8 keys", _timed(terminal, ":L10000\r", "line 10000,"))
        _took(terminal, "g", cursor(0))
        _row("Search to the end of 2 GiB", _timed(terminal, "/EXEUNT\r", "CAPITAL LETTER E"))
        _took(terminal, "g", cursor(0))
        _row("Switching encoding: 8 keys", _timed(terminal, "ecp1252\r", "read as windows-1252"))
        _took(terminal, "w\r", "Writing")
        _row("Esc during a write, until its file is gone", _timed(terminal, "escape", "Cancelled"))
        _row("Peak memory of the screen's process", f"{_peak_megabytes(terminal)} MB")
    with _opened(large, "Press m") as terminal:
        _took(terminal, "/no such words\r", "Searching")
        _row("Key during a search", _latency(terminal, "l", cursor))
    with _opened(large, "scanning") as terminal:
        _dialogs("during a scan of 2 GiB", terminal, [*_DIALOGS])
    large.unlink()
    with _opened(files.noise(2048), "scanning") as terminal:
        _row("Key during a scan of random bytes", _latency(terminal, "l", cursor))
    with _opened(files.repeated("errors.txt", b"caf\xe9 ok\n" * (1 << 17), 8), "Press m") as terminal:
        _row("Findings list with a million errors: first rows", _timed(terminal, "f", "×"))
    with _opened(files.repeated("line.txt", text("Chinese").replace("\n", "").encode(), 1024)) as terminal:
        terminal.wait_for("no errors", timeout=300)
        terminal.settle(2)
        _row("End of one 1 GiB line", _timed(terminal, "G", "─◆"))
