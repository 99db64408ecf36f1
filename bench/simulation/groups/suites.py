"""Suites of tasks: the interval of their average, the tasks' verdicts, and the gate."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, UNBOUNDED, Cell, Outcome, Report, Table, ask, covers, find, judged
from ..layout import Array

Sizes = Sequence[int]
Draw = Callable[[Generator, int], Array]  # the models' scores on so many items of one task

SUITES: dict[str, Sizes] = {
    "500 and 10 items": (500, 10),
    "8, 30, 164 and 500 items": (8, 30, 164, 500),
    "10 tasks of 10, one of 400": (*[10] * 10, 400),
    "15 tasks of 3": [3] * 15,
}
TOLERANCE = 0.03
RUNS = 4


def passes(both: float, won: float, lost: float, random: Generator, items: int) -> Array:
    """New, then old. Each argument is the chance that both pass, that new alone does, or old."""
    place = random.random(items)
    new = place < both + won
    old = (place < both) | ((both + won <= place) & (place < both + won + lost))
    return np.array([new, old], dtype=float)


def shares_of_runs(random: Generator, items: int) -> Array:
    """Items are mostly easy or hard, and both models pass 80% of runs."""
    return random.binomial(RUNS, random.beta(0.8, 0.2, items), (2, items)) / RUNS


def lognormal(random: Generator, items: int) -> Array:
    """Each model's mean is 1."""
    return random.lognormal(-0.5, 1, (2, items))


def three_equals(random: Generator, items: int) -> Array:
    return random.binomial(1, random.beta(2, 1, items), (3, items)).astype(float)


def compare(random: Generator, tasks: Sequence[Array], **flags: Any) -> Report:
    scores = np.concatenate(tasks, axis=1)
    table = {
        "task": np.repeat(np.arange(len(tasks)), [task.shape[1] for task in tasks]),
        "item": np.arange(scores.shape[1]),
    }
    table |= dict(zip(("new", "old", "third"), scores, strict=False))
    return ask(assay.compare, random, table, higher_is_better=True, rows="items", **flags)


def average(
    sizes: Sizes, draw: Draw, mean: float, difference: float, random: Generator, **flags: Any
) -> dict[str, Outcome]:
    report = compare(random, [draw(random, size) for size in sizes], **flags)
    return {
        "One model": covers(report, "models.0.mean", mean, default=True),
        "Difference": covers(report, "pairs.0.difference", difference, default=True),
    }


def flags_a_task(report: Report, key: str) -> bool:
    return any(pair[key] < 0.05 for task in find(report, "by_dataset") for pair in task["pairs"])


def null_suite(sizes: Sizes, draw: Draw, random: Generator) -> dict[str, Outcome]:
    report = compare(random, [draw(random, size) for size in sizes])
    return {
        "Adjusted": judged(report, flags_a_task(report, "p_adjusted"), SIZE, default=True),
        "Each task alone": judged(report, flags_a_task(report, "p")),
        "The average": judged(report, find(report, "pairs.0.p") < 0.05, SIZE, default=True),
    }


def gate(
    sizes: Sizes, draws: Sequence[Draw], wrong: str | None, random: Generator, **flags: Any
) -> dict[str, Outcome]:
    """`draws` serve the tasks in turn, and the last all the rest. `wrong` is a false outcome."""
    tasks = [draws[min(index, len(draws) - 1)](random, size) for index, size in enumerate(sizes)]
    report = compare(random, tasks, require_no_worse="new", tolerance=TOLERANCE, **flags)
    found = find(report, "gate.outcome")
    return {
        f"`{name}`": judged(
            report, found == name, SIZE if name == wrong else UNBOUNDED, default=name == wrong
        )
        for name in ("passed", "inconclusive", "failed")
    }


EQUAL = partial(passes, 0.6, 0.1, 0.1)
SCORES: dict[str, tuple[Draw, float, float, dict[str, Any]]] = {
    "70% against 70%": (EQUAL, 0.7, 0, {}),
    "95% against 85%, never worse": (partial(passes, 0.85, 0.1, 0), 0.95, 0.1, {}),
    "shares of 4 runs": (shares_of_runs, 0.8, 0, {"min": 0, "max": 1}),
    "lognormal": (lognormal, 1, 0, {}),
}
AT_TOLERANCE = partial(passes, 0.6, 0.05, 0.05 + TOLERANCE)
ONLY_LOSSES = partial(passes, 0.7, 0, TOLERANCE)
COLLAPSED = partial(passes, 0, 0, 0.65)
DENTED = partial(passes, 0.45, 0.05, 0.25)
BESIDE_LARGE = (40, 1000, 1000)
MANY = [150] * 10

TABLES = [
    Table(
        "Coverage of the average, in which tasks count alike.",
        [
            Cell(
                f"{suite}; {name}",
                partial(average, sizes, draw, mean, difference, **flags),
                quick=200 if (sizes[0], mean) == (8, 0.95) else 0,
            )
            for suite, sizes in SUITES.items()
            for name, (draw, mean, difference, flags) in SCORES.items()
        ],
        widths=True,
    ),
    Table(
        "No model is better on any task. How often some task is flagged, and the average.",
        [
            Cell("12 tasks of 100", partial(null_suite, [100] * 12, EQUAL), quick=200),
            Cell("12 tasks of 100, three models", partial(null_suite, [100] * 12, three_equals)),
            Cell("8 to 500 items", partial(null_suite, (8, 30, 164, 500), EQUAL)),
            Cell(
                "12 tasks of 30, shares of 4 runs", partial(null_suite, [30] * 12, shares_of_runs)
            ),
            Cell("12 tasks of 30, lognormal", partial(null_suite, [30] * 12, lognormal)),
        ],
    ),
    Table(
        "The outcome of `--require-no-worse` with a tolerance of 3 points. Bold is an error.",
        [
            Cell("10 tasks of 150, equal", partial(gate, MANY, [EQUAL], "failed")),
            Cell("4 tasks of 25, equal", partial(gate, [25] * 4, [EQUAL], "failed")),
            Cell("10 tasks of 150, all lose 3", partial(gate, MANY, [AT_TOLERANCE], "passed")),
            Cell(
                "4 tasks of 100, all lose 3 and win none",
                partial(gate, [100] * 4, [ONLY_LOSSES], "passed"),
            ),
            Cell(
                "40 items beside 2,000, all lose 3",
                partial(gate, BESIDE_LARGE, [AT_TOLERANCE], "passed"),
            ),
            Cell(
                "40 items beside 2,000 fall from 65% to 0, by items",
                partial(gate, BESIDE_LARGE, [COLLAPSED, EQUAL], "passed", average="items"),
                quick=100,
            ),
            Cell("10 tasks of 150, one loses 20", partial(gate, MANY, [DENTED, EQUAL], None)),
        ],
    ),
]
