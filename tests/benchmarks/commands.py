"""Whole commands, timed beside their peers on the same files. Outputs must agree."""

import filecmp
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from typing import NamedTuple

from tests.benchmarks.texts import SCRIPTS, text
from tests.support import COMMAND

# Forked from this small process, a command's peak memory is its own and not the benchmark's.
_METER = """import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024,
      os.waitstatus_to_exitcode(status), file=open(sys.argv[1], "w"))"""


class Timing(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    status: float


class Bench:
    def __init__(self, files, runs):
        self.files, self.runs = files, runs
        self.ours, self.theirs, self._meter = (
            files.folder / name for name in ("ours.out", "theirs.out", "meter")
        )

    def _once(self, command):
        words = ["sh", "-c", command] if isinstance(command, str) else [*map(str, command)]
        for output in (self.ours, self.theirs):
            if str(output) in " ".join(words):
                output.unlink(missing_ok=True)
        os.sync()
        for path in filter(os.path.isfile, " ".join(words[1:]).split()[:20]):
            subprocess.run(["cat", path], stdout=subprocess.DEVNULL)  # every run starts from a warm cache
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run([sys.executable, "-S", "-c", _METER, self._meter, *words], check=True, **quiet)
        return Timing(*map(float, self._meter.read_text().split()))

    def race(self, commands, runs=None):
        """The median of each, taking turns so that noise hits all alike."""
        rounds = [[self._once(command) for command in commands] for _ in range(runs or self.runs)]
        return [
            Timing(*map(statistics.median, zip(*timings, strict=True)))
            for timings in zip(*rounds, strict=True)
        ]

    def row(self, work, words, peers, target, status=0, runs=None):
        return self.compare(work, [COMMAND, *words], peers, target, status, runs)

    def compare(self, work, command, peers, target, status=0, runs=None):
        """A `status` of None allows findings or none."""
        ours, *others = self.race([command, *peers.values()], runs)
        assert ours.status in ((0, 1) if status is None else (status,)), f"{work}: exit {ours.status}"
        name, best = min(zip(peers, others, strict=True), key=lambda peer: peer[1].seconds)
        ratio = best.seconds / ours.seconds
        goal = f"{target:.2f}× {'met' if ratio >= target else 'missed'}" if target else ""
        cost = f"{ours.seconds:.3f} | {ours.cpu:.2f} | {ours.megabytes:.0f}"
        print(f"| {work} | {cost} | {name} {best.seconds:.3f} | {ratio:.2f}× | {goal} |", flush=True)
        return others


def heading():
    print(
        "\n| Work | Seconds | CPU s | MB | Best peer, seconds | Speed | Target |\n|---|--:|--:|--:|--:|--:|---|"
    )


def check(bench):
    heading()
    for script in SCRIPTS:
        path = bench.files.prose(script, 1024)
        for level, target in (("error", 2), ("warning", 1.5)):
            (peer,) = bench.row(
                f"check --level {level}, {script}",
                ["check", "--level", level, path],
                {"isutf8": ["isutf8", path]},
                target,
            )
            assert peer.status == 0
        if script in ("ascii", "latin"):
            words = ["check", "--level", "error", "--json", path]
            bench.row("… errors, with --json and its line counts", words, {"isutf8": ["isutf8", path]}, 2)
        bench.files.clear()
    for name, path in (
        ("windows-1252", bench.files.prose("latin", 256, "cp1252")),
        ("random bytes", bench.files.noise(256)),
    ):
        peer = {"iconv -c": ["iconv", "-c", "-f", "utf-8", "-t", "utf-8", "-o", os.devnull, path]}
        bench.row(f"check, {name}", ["check", path], peer, 1, status=1)
        counted = json.loads(subprocess.run([COMMAND, "check", "--json", path], capture_output=True).stdout)
        data = path.read_bytes()
        assert counted["invalid_sequences"] == len(data.decode(errors="replace")) - len(
            data.decode(errors="ignore")
        )


def convert(bench):
    heading()
    wide = [
        (script, *pair)
        for script in ("latin", "cjk")
        for pair in (("utf-8", "utf-16le"), ("utf-16le", "utf-8"))
    ]
    for script, source, target in (
        *wide,
        ("latin", "cp1252", "utf-8"),
        ("latin", "utf-8", "cp1252"),
        ("cjk", "cp932", "utf-8"),
    ):
        path = bench.files.prose(script, 256, source)
        peers = {
            name: f"{name} -f {source} -t {target} -o {bench.theirs} {path}" for name in ("uconv", "iconv")
        }
        words = ["convert", "-f", source, "-t", target, "-o", bench.ours, path]
        bench.row(f"{source} → {target}, {script}", words, peers, 2)
        bench.row(
            "… the peer followed by sync",
            words,
            {name: f"{line} && sync {bench.theirs}" for name, line in peers.items()},
            2,
        )
        assert filecmp.cmp(bench.ours, bench.theirs, shallow=False)
        bench.files.clear()
    path = bench.files.prose("latin", 256, newline="\r\n")
    bench.row(
        "CRLF → LF",
        ["convert", "--newline", "lf", "-o", bench.ours, path],
        {"dos2unix": ["dos2unix", "-n", path, bench.theirs]},
        5,
    )
    assert filecmp.cmp(bench.ours, bench.theirs, shallow=False)


def small(bench):
    heading()
    folder, rng = bench.files.folder / "many", random.Random(bench.files.seed)
    folder.mkdir()
    lines = {
        script: text(script, bench.files.seed).splitlines(keepends=True) for script in ("ascii", "latin")
    }
    for number in range(10_000):
        (folder / f"{number}.txt").write_text(
            "".join(rng.choices(lines["ascii" if number % 2 else "latin"], k=30)), "utf-8"
        )
    python = {"bare Python": [sys.executable, "-c", "pass"]}
    bench.row("check, one 2 kB ASCII file", ["check", folder / "1.txt"], python, 1 / 3, runs=21)
    bench.row("check, one 2 kB Latin file", ["check", folder / "0.txt"], python, 1 / 3, runs=21)
    bench.row("check, 10,000 such files", ["check", folder], {"isutf8": ["isutf8", *folder.iterdir()]}, 0)
    shutil.rmtree(folder)


def growth(bench):
    """Work that has no peer, at two sizes: the time should grow no faster than the file."""
    print("\n| Work | 16 MiB, seconds | 160 MiB, seconds | MB |\n|---|--:|--:|--:|")
    latin, files = text("latin", bench.files.seed), bench.files
    lines = latin.splitlines(keepends=True)

    def every(step, damage):
        return b"".join(
            damage(line) if number % step == 0 else line.encode() for number, line in enumerate(lines)
        )

    write = f"-o {bench.ours} FILE"
    fixes = {
        "mojibake": lambda line: line.encode().decode("latin-1").encode(),
        "utf16-region": lambda line: line.encode("utf-16-le"),
        "cesu-8": lambda line: b"\xed\xa0\xbd\xed\xb8\x80" + line.encode(),
        "nul,stray-bom,zero-width,bidi-control,odd-space": lambda line: (
            f"\ufeffa\0b\u200b\u202e{line}".encode()
        ),
    }
    works = [
        ("detect, windows-1252", "detect FILE", latin.encode("cp1252")),
        ("detect, cp932", "detect FILE", text("cjk", files.seed).encode("cp932")),
        ("check --level note", "check --level note FILE", text("cyrillic", files.seed).encode()),
        ("check, from a pipe", "check - < <(cat FILE)", latin.encode()),
        ("check, one enormous line", "check FILE", text("cjk", files.seed).replace("\n", "").encode()),
        ("convert, pipe to pipe", "convert -t utf-16le < <(cat FILE) | cat", latin.encode()),
        (
            "--fallback, every other line",
            f"convert --fallback cp1252 {write}",
            every(2, lambda line: line.encode("cp1252")),
        ),
        ("--unmappable xml", f"convert -t ascii --unmappable xml {write}", latin.encode()),
        ("--normalize nfd", f"convert --normalize nfd {write}", latin.encode()),
        *(
            (f"--fix {codes}, 1 line in 100", f"convert --fix {codes} {write}", every(100, damage))
            for codes, damage in fixes.items()
        ),
        ("--fix mojibake, every line", f"convert --fix mojibake {write}", every(1, fixes["mojibake"])),
        ("mend, clean", f"mend {write}", latin.encode()),
        ("mend, windows-1252", f"mend {write}", latin.encode("cp1252")),
        ("mend, mojibake in 1 line in 100", f"mend {write}", every(100, fixes["mojibake"])),
    ]
    for work, line, piece in works:
        paths = [files.repeated(f"growth-{size}", piece, size) for size in (16, 160)]
        usual, large = bench.race(
            [["bash", "-c", f"{COMMAND} {line.replace('FILE', str(path))}"] for path in paths], runs=1
        )
        assert large.status == 0, work
        print(f"| {work} | {usual.seconds:.2f} | {large.seconds:.2f} | {large.megabytes:.0f} |", flush=True)
        files.clear()
