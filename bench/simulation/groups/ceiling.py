"""The ceiling check: its verdicts, and the intervals of the bound and the gap."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import assay
import numpy as np
from numpy.random import Generator

from ..cell import COVERAGE, SIZE, Cell, Outcome, Table, covers, find, judged
from ..layout import Array, ask_about_scores, unequal_clusters


@dataclass(frozen=True)
class Benchmark:
    """`verdict` is what the rules give for the true abilities, on endless tasks."""

    name: str
    verdict: str
    gap: float
    abilities: Callable[[Generator, int], Array]  # by model and task
    noise: float | None = None  # of a run's score; None for passes and failures
    chance: float | None = None
    clusters: int = 0  # of tasks, on each of which a model has luck of its own


def constant(*levels: float) -> Callable[[Generator, int], Array]:
    return lambda _, tasks: np.repeat(np.array(levels)[:, None], tasks, axis=1)


def shared_difficulty(random: Generator, tasks: int) -> Array:
    return np.tile(random.beta(2, 2, tasks), (4, 1))


def specialities(random: Generator, tasks: int) -> Array:
    suits_first = random.random(tasks) < 0.5
    return np.where([suits_first, ~suits_first], 0.9, 0.3)


FLOOR = Benchmark("4 guess at 25%", "floor", 0, constant(*[0.25] * 4), chance=0.25)
CEILING = Benchmark("4 pass 98%", "ceiling", 0, constant(*[0.98] * 4))
EQUAL = Benchmark("4 equal", "ceiling-suspected", 0, shared_difficulty)
NOISY = Benchmark("4 equal, noisy numbers", "ceiling-suspected", 0, shared_difficulty, noise=0.15)
CLUSTERED = Benchmark(
    "2 equal, numbers, 10 unequal clusters",
    "ceiling-suspected",
    0.02 / math.sqrt(math.pi),
    lambda random, tasks: shared_difficulty(random, tasks)[:2],
    noise=0.02,
    clusters=10,
)
SPECIALISTS = Benchmark("2 specialists", "none", 0.3, specialities)
APART = Benchmark("70% against 55%", "none", 0.075, constant(0.7, 0.55))


def verdict_trial(
    benchmark: Benchmark, tasks: int, runs: int, random: Generator
) -> dict[str, Outcome]:
    abilities = benchmark.abilities(random, tasks)[..., None].repeat(runs, axis=2)
    clusters = None
    if benchmark.clusters:
        clusters = unequal_clusters(tasks, benchmark.clusters)
        abilities += random.normal(0, 0.02, (len(abilities), benchmark.clusters, 1))[:, clusters]
    if benchmark.noise is None:
        scores: Array = random.binomial(1, abilities)
    else:
        scores = random.normal(abilities, benchmark.noise)
    report = ask_about_scores(assay.ceiling, random, scores, clusters, chance=benchmark.chance)
    verdict, certain = find(report, "verdict"), find(report, "certain")
    is_wrong = verdict not in (benchmark.verdict, "unclear")
    outcomes = {
        "Right": judged(report, verdict == benchmark.verdict),
        "`unclear`": judged(report, verdict == "unclear"),
        "`certain`": judged(report, certain),
        "`certain` but wrong": judged(report, certain and is_wrong, SIZE, default=True),
    }
    if runs > 1:
        holds = find(report, "cross_fitted_gap.low") <= benchmark.gap <= find(report, "gap.high")
        outcomes["True gap held"] = judged(report, holds, COVERAGE, default=True)
    return outcomes


def verdict_cell(benchmark: Benchmark, tasks: int, runs: int = 1, quick: int = 0) -> Cell:
    repeats = f" × {runs} runs" if runs > 1 else ""
    name = f"`{benchmark.verdict}`: {benchmark.name}, {tasks} tasks{repeats}"
    return Cell(name, partial(verdict_trial, benchmark, tasks, runs), quick)


@dataclass(frozen=True)
class EqualModels:
    """Independent scores, whose mean and expected greatest are known."""

    name: str
    models: int
    draw: Callable[[Generator, tuple[int, int]], Array]
    mean: float
    bound: float


def passes(rate: float, models: int) -> EqualModels:
    def draw(random: Generator, shape: tuple[int, int]) -> Array:
        return random.binomial(1, rate, shape)

    return EqualModels(f"{rate:.0%} passed", models, draw, rate, 1 - (1 - rate) ** models)


NORMAL = EqualModels("Normal", 2, Generator.standard_normal, 0, 1 / math.sqrt(math.pi))
LOG_NORMAL = EqualModels(
    "Log-normal",
    2,
    lambda random, shape: random.lognormal(size=shape),
    math.exp(0.5),
    math.exp(0.5) * (1 + math.erf(0.5)),
)


def interval_trial(
    equal: EqualModels, tasks: int, cluster_count: int, random: Generator
) -> dict[str, Outcome]:
    scores, clusters = equal.draw(random, (equal.models, tasks)), None
    if cluster_count:  # a cluster's ease moves the bound, but neither its expectation nor the gap
        clusters = unequal_clusters(tasks, cluster_count)
        scores += random.normal(0, 0.5, cluster_count)[clusters]
    report = ask_about_scores(assay.ceiling, random, scores, clusters)
    return {
        "`leaders.mean`": covers(report, "leaders.mean", equal.mean, default=True),
        "`bound`": covers(report, "bound", equal.bound, default=True),
        "`gap`": covers(report, "gap", equal.bound - equal.mean, default=True),
    }


def interval_cell(equal: EqualModels, tasks: int, clusters: int = 0, quick: int = 0) -> Cell:
    grouping = f" in {clusters} unequal clusters" if clusters else ""
    name = f"{equal.name}, {equal.models} models, {tasks} tasks{grouping}"
    return Cell(name, partial(interval_trial, equal, tasks, clusters), quick)


TABLES = [
    Table(
        "Verdicts. Scores are passes and failures unless they are called numbers.",
        [
            verdict_cell(FLOOR, 20),
            verdict_cell(FLOOR, 200),
            verdict_cell(FLOOR, 200, runs=4),
            verdict_cell(CEILING, 20),
            verdict_cell(EQUAL, 100),
            verdict_cell(EQUAL, 20, runs=4, quick=150),
            verdict_cell(EQUAL, 100, runs=4),
            verdict_cell(NOISY, 50),
            verdict_cell(NOISY, 50, runs=4),
            verdict_cell(CLUSTERED, 100),
            verdict_cell(SPECIALISTS, 20),
            verdict_cell(SPECIALISTS, 20, runs=4),
            verdict_cell(SPECIALISTS, 100, runs=4),
            verdict_cell(APART, 20),
            verdict_cell(APART, 200),
        ],
        heading="Truth: models, tasks",
        warnings=("luck",),
    ),
    Table(
        "Coverage with equal models. The true bound is that of endless tasks, luck included.",
        [
            interval_cell(NORMAL, 10, quick=200),
            interval_cell(NORMAL, 100, clusters=8),
            interval_cell(LOG_NORMAL, 8),
            interval_cell(LOG_NORMAL, 16),
            interval_cell(LOG_NORMAL, 100),
            interval_cell(passes(0.93, 2), 100),
            interval_cell(passes(0.3, 10), 100),
        ],
        heading="Scores",
        warnings=("weak-interval",),
    ),
]
