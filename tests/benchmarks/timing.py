"""Whole processes, timed in turn with their peers."""

import filecmp
import os
import statistics
import subprocess
import sys
from typing import NamedTuple

from tests.support import COMMAND

# Forked from this small process, a command's peak memory is its own and not the benchmark's.
_METER = """import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - start, used.ru_maxrss / 1024,
      os.waitstatus_to_exitcode(status), file=open(sys.argv[1], "w"))"""


class Timing(NamedTuple):
    seconds: float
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

    def row(self, work, words, peers, status=0, runs=None):
        return self.compare(work, [COMMAND, *words], peers, status, runs)

    def compare(self, work, command, peers, status=0, runs=None):
        """A `status` of None allows findings or none."""
        ours, *others = self.race([command, *peers.values()], runs)
        assert ours.status in ((0, 1) if status is None else (status,)), f"{work}: exit {ours.status}"
        name, best = min(zip(peers, others, strict=True), key=lambda peer: peer[1].seconds)
        cost = f"{ours.seconds:.2f} | {ours.megabytes:.0f}"
        print(
            f"| {work} | {cost} | {name} {best.seconds:.2f} | {best.seconds / ours.seconds:.2f}× |",
            flush=True,
        )
        return others

    def require_same_outputs(self):
        assert filecmp.cmp(self.ours, self.theirs, shallow=False)


def heading():
    print("\n| Work | Seconds | MB | Best peer, seconds | Speed |\n|---|--:|--:|--:|--:|")


def python(code, *arguments):
    return [sys.executable, "-c", f"import sys; {code}", *arguments]
