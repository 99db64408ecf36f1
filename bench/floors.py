"""What this machine can do on two threads, and the least time that leaves for each workload."""

import math
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import measure
import numpy as np
from peers import THREADS
from threadpoolctl import threadpool_limits
from workloads import SCORE, Workload


@dataclass(frozen=True)
class Machine:
    """The seconds of an empty process, and rates a second."""

    start: float
    file_bytes: float
    memory_bytes: float
    multiply_adds: float
    random_bytes: float


def best_rate(amount: float, task: Callable[[int], object]) -> float:
    """How much a second is done when every thread does `amount` by running task(thread)."""
    with ThreadPoolExecutor(THREADS) as pool:
        times = timeit.repeat(lambda: list(pool.map(task, range(THREADS))), number=1, repeat=7)
    return THREADS * amount / min(times)


def reading_rate(path: Path) -> float:
    share = path.stat().st_size // THREADS

    def read_share(thread: int) -> None:
        block = bytearray(1 << 18)
        with path.open("rb", buffering=0) as file:
            file.seek(thread * share)
            for _ in range(0, share, len(block)):
                file.readinto(block)

    return best_rate(share, read_share)


@cache
def machine(fraction: float) -> Machine:
    words = np.ones((THREADS, 1 << 25), np.uint64)  # far larger than any processor's cache
    side, draws = 1500, 1 << 16
    square = np.ones((side, side), np.float32)

    def draw(thread: int) -> None:
        generator = np.random.SFC64(thread)
        for _ in range(100):
            generator.random_raw(draws)

    with threadpool_limits(1):
        return Machine(
            start=measure.seconds(measure.run_in_turn(["true"])[0]),
            file_bytes=reading_rate(SCORE.shrunk(fraction).data.path()),
            memory_bytes=best_rate(words[0].nbytes, lambda thread: words[thread].max()),
            multiply_adds=best_rate(side**3, lambda _: square @ square),
            random_bytes=best_rate(100 * draws * 8, draw),
        )


def least_work(workload: Workload, rates: Machine) -> tuple[str, float]:
    """The work that the plain method cannot avoid once the file is read, and its seconds."""
    rows, width = workload.data.rows, workload.data.width
    one_pass = 8 * rows * width / rates.memory_bytes
    all_pairs = rows * rows * width / rates.multiply_adds
    row_draws = 4 * rows / rates.random_bytes
    return {
        "score": ("write, move and read each score", 4 * one_pass),
        "bootstrap": ("32 random bits a row and resample", 2000 * row_draws),
        "delong": ("write, move and read each score", 4 * one_pass),
        "leaderboard": ("32 random bits an item and resample", 1000 * row_draws),
        "tree": ("read the training rows at log2(26) levels", 90 * math.log2(26) * one_pass),
        "bayes": ("a term for each cell and class", 2 * 26 * rows * width / rates.multiply_adds),
        "neighbours": ("every test-to-training distance", 0.9 * all_pairs),
        "loo-linear": ("X'X and the leverages", 2 * rows * width**2 / rates.multiply_adds),
        "loo-neighbours": ("every distance, once", all_pairs / 2),
    }[workload.name]
