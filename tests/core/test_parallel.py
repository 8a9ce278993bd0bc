"""Forked workers give what one process would, whatever the sink and the system."""

import errno
import os
import random
import signal

import pytest

from mojiscope.conversion.run import run
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Severity
from mojiscope.scan.examine import Examiner
from mojiscope.scan.scanner import build_index
from mojiscope.system import parallel
from mojiscope.system.descriptors import Descriptor
from tests.support import converter, document


@pytest.fixture(scope="module")
def large():
    rng = random.Random(2)
    lines = [b"plain text\r\n", "café 語\n".encode(), b"caf\xe9\n", "Ã©tÃ©\n".encode()]
    return b"".join(rng.choices(lines, weights=(3000, 3000, 1, 1), k=600_000))


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 3)


def test_workers_give_the_results_of_one_process(large, monkeypatch, tmp_path):
    def results(cores):
        monkeypatch.setattr(parallel, "core_count", lambda: cores)
        facts = Facts(document(large))
        index = build_index(Examiner.at_level(facts, Severity.WARNING))
        with open(tmp_path / "out", "wb", 0) as out:
            outcome = run(
                converter(large, target="latin1", invalid="escape", unmappable="xml", newline="lf"),
                Descriptor(out.fileno()),
            )
        return index.stretches, outcome, (tmp_path / "out").read_bytes()

    alone = results(1)
    assert len(alone[0]) > 2
    assert results(3) == alone


def test_a_workers_problem_reaches_the_caller_and_leaves_no_process():
    def work(task):
        if task == 5:
            raise Problem("five")
        return os.getpid(), b""

    workers = set()
    with pytest.raises(Problem, match="five"):
        workers.update(parallel.ordered_writes(work, range(20), lambda data: None))
    assert len(workers) == 3
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_uneven_tasks_go_to_whichever_worker_is_free_and_come_back_in_order():
    read_end, write_end = os.pipe()

    def work(task):
        if task == 0:
            os.read(read_end, 1)  # until the last is done
        elif task == 29:
            os.write(write_end, b".")
        return task, os.getpid()

    tasks, workers = zip(*parallel.ordered_map(work, range(30), is_on_files=True), strict=True)
    os.close(read_end)
    os.close(write_end)
    assert tasks == tuple(range(30))
    assert workers.count(workers[0]) == 1


def test_any_sink_gets_every_byte():
    text, chunks = "café crème\n" * 500_000, []
    outcome = run(converter(text.encode(), target="utf-16le"), chunks.append)
    assert b"".join(chunks) == text.encode("utf-16-le")
    assert outcome.output_bytes == 2 * len(text)


def numbered(task):
    return os.getpid(), b"%d," % task


NUMBERS = b"".join(b"%d," % task for task in range(20))


def writers_of_numbers(path):
    with open(path, "wb") as out:
        writers = set(parallel.ordered_writes(numbered, range(20), Descriptor(out.fileno())))
    assert path.read_bytes() == NUMBERS
    return writers


def test_workers_write_to_a_descriptor_themselves(tmp_path, monkeypatch):
    def sign(descriptor, data):
        os.write(descriptor, b"%d " % os.getpid())

    monkeypatch.setattr("mojiscope.system.descriptors.write_all", sign)
    with open(tmp_path / "out", "wb") as out:
        workers = list(parallel.ordered_writes(numbered, range(20), Descriptor(out.fileno())))
    assert [*map(int, (tmp_path / "out").read_bytes().split())] == workers
    assert os.getpid() not in workers


@pytest.mark.parametrize("call", ["fork", "pipe"])
@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_one_process_does_it_all_when_the_system_runs_out(tmp_path, monkeypatch, call, allowed):
    real, permits = getattr(os, call), [True] * allowed

    def rationed():
        if not permits:
            raise OSError(errno.EAGAIN, "no more")
        permits.pop()
        return real()

    monkeypatch.setattr(os, call, rationed)
    descriptors = len(os.listdir("/dev/fd"))
    assert writers_of_numbers(tmp_path / "out") == {os.getpid()}
    assert len(os.listdir("/dev/fd")) == descriptors


def test_workers_run_where_sigchld_is_ignored(tmp_path):
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert len(writers_of_numbers(tmp_path / "out")) == 3
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_a_killed_worker_is_a_problem():
    def work(task):
        if task == 7:
            os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(Problem, match="killed"):
        list(parallel.ordered_map(work, range(20)))
