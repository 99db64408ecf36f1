"""Running a process, and taking its time and peak memory."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from peers import THREADS
from workloads import Workload

ASSAY = os.environ.get("ASSAY", "build/assay")
THREAD_SETTINGS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"]
ENVIRONMENT = os.environ | dict.fromkeys([*THREAD_SETTINGS, "RAYON_NUM_THREADS"], str(THREADS))
MOST_RUNS = 5
ENOUGH_SECONDS = 2.5


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes


def run_once(command: Sequence[str]) -> Run:
    # GNU time reads the peak, since a child of this process would inherit this process's peak.
    with tempfile.TemporaryFile() as output:
        timed = ["/usr/bin/time", "--format=%M", *command]
        start = time.perf_counter()
        process = subprocess.run(timed, stdout=output, stderr=subprocess.PIPE, env=ENVIRONMENT)
        seconds = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{process.stderr.decode()}")
        output.seek(0)
        return Run(seconds, int(process.stderr.split()[-1]) * 1024 / 1e6, output.read())


def run_in_turn(*commands: Sequence[str]) -> list[list[Run]]:
    """Alternates the commands, so that a passing load on the machine falls on all of them."""
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(MOST_RUNS):
        for command, so_far in zip(commands, runs, strict=True):
            if sum(run.seconds for run in so_far) < ENOUGH_SECONDS:
                so_far.append(run_once(command))
    return runs


def seconds(runs: list[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def megabytes(runs: list[Run]) -> float:
    return max(run.megabytes for run in runs)


def assay_command(workload: Workload, threads: int = THREADS, output: str = "json") -> list[str]:
    name, *flags = workload.command.split()
    flags += ["--threads", str(threads), "--format", output]
    return [ASSAY, name, str(workload.data.path()), *flags]


def assay_answer(workload: Workload, runs: list[Run]) -> float:
    return workload.answer(json.loads(runs[0].output))


def peer_command(peer: str, workload: Workload) -> list[str]:
    script = Path(__file__).with_name("peers.py")
    return [sys.executable, str(script), peer, str(workload.data.path())]


def peer_answer(runs: list[Run]) -> float:
    return float(runs[0].output.split()[0])


def seconds_after_start(runs: list[Run]) -> float:
    return statistics.median(float(run.output.split()[1]) for run in runs)
