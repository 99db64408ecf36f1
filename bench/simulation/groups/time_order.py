"""Rows in time order: the Diebold-Mariano test and the long-run interval.

In "AR 0.8" each normal value keeps 0.8 of the last. `paired-t` ignores the order, so its power
counts only on independent rows.
"""

import math
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import assay
import numpy as np
from numpy.random import Generator

from ..cell import Cell, Outcome, Table, ask, covers
from ..pairs import Values, by_test, finds, of_predictions, of_scores

Process = Callable[[Generator, int], Values]  # normal, with mean 0 and variance 1
BURN_IN = 100


def filtered(taps: Values, random: Generator, count: int) -> Values:
    shocks = random.normal(size=count + len(taps) - 1)
    return np.convolve(shocks, taps / np.linalg.norm(taps), "valid")


def autoregressive(rho: float) -> Process:
    return partial(filtered, rho ** np.arange(BURN_IN, dtype=float))


def noisy(random: Generator, count: int) -> Values:
    return (autoregressive(0.8)(random, count) + random.normal(size=count)) / math.sqrt(2)


INDEPENDENT = "independent"
PROCESSES: dict[str, Process] = {
    INDEPENDENT: autoregressive(0),
    **{f"AR {rho}": autoregressive(rho) for rho in (0.5, 0.8, 0.9)},
    "AR 0.8, half noise": noisy,
    "6 steps ahead": partial(filtered, np.ones(6)),
    "† AR 0.7, twice": partial(filtered, np.arange(1, BURN_IN) * 0.7 ** np.arange(BURN_IN - 1)),
    "† weekly echo": partial(filtered, np.kron(0.5 ** np.arange(8), [1, 0.4, 0, 0, 0, 0, 0])),
}


def mean_tests(process: str, count: int, gap: float, random: Generator) -> dict[str, Outcome]:
    scores = [gap + PROCESSES[process](random, count), np.zeros(count)]
    compare = of_scores(random, scores, time=np.arange(count))
    return by_test(compare, "diebold-mariano", ["paired-t"], gap)


def panel_tests(
    dates: int, series: int, rho: float, gap: float, random: Generator
) -> dict[str, Outcome]:
    """The series share half of their variance, if they persist at all."""
    shared, *own = (autoregressive(rho)(random, dates) for _ in range(series + 1))
    gaps = (np.array(own) + shared) / math.sqrt(2) if rho else np.array(own)
    times = np.tile(np.arange(dates), series)
    compare = of_scores(random, [gap + gaps.ravel(), np.zeros(len(times))], time=times)
    return by_test(compare, "diebold-mariano", ["paired-t"], gap)


def faint_drift(dates: int, random: Generator) -> dict[str, Outcome]:
    """Each date's 20 rows share an effect that persists, and is as large as their mean's noise."""
    gaps = random.normal(size=(20, dates)) + autoregressive(0.8)(random, dates) / math.sqrt(20)
    times = np.tile(np.arange(dates), 20)
    compare = of_scores(random, [gaps.ravel(), np.zeros(len(times))], time=times)
    return by_test(compare, "diebold-mariano", ["paired-t"], 0)


def forecasts(process: str, count: int, random: Generator) -> dict[str, Outcome]:
    actual, a, b = (PROCESSES[process](random, count) for _ in range(3))
    times = np.arange(count)
    compare = of_predictions(random, actual, "predicted", actual + a, actual + b, time=times)
    truth = {"mae": math.sqrt(2 / math.pi), "rmse": 1}
    data = {"actual": actual, "predicted": actual + a, "metric": list(truth)}
    report = ask(assay.score, random, **data, time=times)
    found = {"Difference in rmse": finds(compare(), null=True, default=True)}
    for name, value in truth.items():
        found[name] = covers(report, f"results.0.metrics.{name}", value, default=True)
    unordered = ask(assay.score, random, **data)
    return found | {"rmse, order unknown": covers(unordered, "results.0.metrics.rmse", 1)}


def classifiers(process: str, count: int, random: Generator) -> dict[str, Outcome]:
    actual = (PROCESSES[process](random, count) > 0.5).astype(int)
    margins = [1 + PROCESSES[process](random, count) for _ in range(2)]
    a, b = (np.where(actual, each, -each) for each in margins)
    given = {"threshold": 0, "time": np.arange(count)}
    compare = of_predictions(random, actual, "score", a, b, **given)
    right = NormalDist().cdf(1)
    truth = {"accuracy": right, "recall": right}
    report = ask(assay.score, random, actual=actual, score=a, metric=list(truth), **given)
    return {
        **{
            f"Difference in {name}": finds(compare(metric=name), null=True, default=True)
            for name in ("accuracy", "auc")
        },
        **{
            name: covers(report, f"results.0.metrics.{name}", value, default=True)
            for name, value in truth.items()
        },
    }


NULLS = [
    (INDEPENDENT, 50),
    ("AR 0.5", 50),
    ("AR 0.8", 20),
    ("AR 0.8", 50),
    ("AR 0.8", 150),
    ("AR 0.8", 500),
    ("AR 0.9", 100),
    ("AR 0.8, half noise", 50),
    ("AR 0.8, half noise", 200),
    ("6 steps ahead", 100),
    ("† AR 0.7, twice", 80),
    ("† weekly echo", 365),
]

TABLES = [
    Table(
        "False positives for a difference in means, and the coverage of its default interval.",
        [
            *(
                Cell(
                    f"{process}, {count} rows",
                    partial(mean_tests, process, count, 0),
                    quick=150 * (count == 150),
                )
                for process, count in NULLS
            ),
            Cell("† AR 0.7, 5 series on 60 dates", partial(panel_tests, 60, 5, 0.7, 0)),
            Cell("faint AR 0.8, 20 series on 12 dates", partial(faint_drift, 12)),
            Cell("faint AR 0.8, 20 series on 20 dates", partial(faint_drift, 20)),
            Cell("faint AR 0.8, 20 series on 40 dates", partial(faint_drift, 40)),
            Cell("† faint AR 0.8, 20 series on 70 dates", partial(faint_drift, 70)),
        ],
        heading="Differences",
    ),
    Table(
        "Power, where the difference is 2.8 of its true standard errors: 80% if those were known.",
        [
            *(
                Cell(
                    f"{process}, {count} rows, a gap",
                    partial(mean_tests, process, count, 2.8 * math.sqrt(inflation / count)),
                )
                for process, inflation, count in [
                    (INDEPENDENT, 1, 50),
                    (INDEPENDENT, 1, 150),
                    (INDEPENDENT, 1, 500),
                    ("AR 0.5", 3, 150),
                ]
            ),
            Cell(
                f"{INDEPENDENT}, 20 series on 12 dates, a gap",
                partial(panel_tests, 12, 20, 0, 2.8 / math.sqrt(240)),
            ),
        ],
        heading="Differences",
    ),
    Table(
        "Forecasts: false positives, and the coverage of one model's intervals.",
        [
            Cell(f"{process}, {count} forecasts", partial(forecasts, process, count))
            for process, count in [(INDEPENDENT, 200), ("AR 0.8", 50), ("AR 0.8", 300)]
        ],
        heading="Errors",
        widths=True,
    ),
    Table(
        "Classifiers, likewise.",
        [Cell("† AR 0.8, 200 cases", partial(classifiers, "AR 0.8", 200))],
        heading="Classes and scores",
    ),
]
