"""The tests for repeated folds, where one learner is given each half of six features.

Each of 150 rows has one of two equally likely classes and six standard normal features, and `run`
compares accuracy on 10 x 10 folds. With signal, the classes' means are 0.6 apart on every feature;
for a gap, 0.95 on the first three. The learners are callbacks, in bench/simulation/learners.c, and
do not scale the features.
"""

import csv
import tempfile
from functools import partial
from pathlib import Path

import assay
from numpy.random import Generator

from .. import callbacks
from ..callbacks import FEATURES, Learner
from ..cell import Cell, Outcome, Table, ask, rejects
from ..learning import Columns
from .folds import REPEATED, fold_table

Shifts = tuple[float, float]  # between the classes' means, on each feature of either half

ROWS = 150
FUNCTIONS = {"1-NN": "nearest_neighbour", "nearest centroid": "nearest_centroid"}


def draw(random: Generator, shifts: Shifts, rows: int) -> Columns:
    y = random.integers(2, size=rows)
    columns: Columns = {
        f"x{i}": random.normal(shifts[i // FEATURES] * y) for i in range(2 * FEATURES)
    }
    return columns | {"y": y}


def on_each_half(learner: str) -> dict[str, Learner]:
    return {"a": Learner(FUNCTIONS[learner], 0), "b": Learner(FUNCTIONS[learner], FEATURES)}


def three_tests(learner: str, shifts: Shifts, random: Generator) -> dict[str, Outcome]:
    data, learners = draw(random, shifts, ROWS), on_each_half(learner)
    flags = {"plan": REPEATED, "metric": "accuracy", "test": "split-half-t"}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        run = ask(callbacks.run, random, data, learners, save_scores=path, **flags)
        with path.open() as file:
            table = fold_table(list(csv.DictReader(file)), "accuracy")
    judge = partial(rejects, null=shifts[0] == shifts[1])
    outcomes = {
        test: judge(ask(assay.compare, random, table, test=test), "pairs.0.p", default=default)
        for test, default in (("corrected-t", False), ("conservative-t", True))
    }
    return outcomes | {"split-half-t": judge(run, "comparison.pairs.0.p")}


def cell(learner: str, shifts: Shifts, words: str = "", quick: int = 0) -> Cell:
    return Cell(f"{learner}{words}", partial(three_tests, learner, shifts), quick)


TABLES = [
    Table(
        "False positives, where the halves are equally informative.",
        [
            cell("1-NN", (0.6, 0.6), ", signal"),
            cell("1-NN", (0, 0), ", no signal"),
            cell("nearest centroid", (0.6, 0.6), ", signal", quick=30),
            cell("nearest centroid", (0, 0), ", no signal"),
        ],
        heading="Learner",
    ),
    Table(
        "Power, where one half is better by about 10 points of accuracy.",
        [cell(learner, (0.95, 0.6), ", a gap") for learner in FUNCTIONS],
        heading="Learner",
        ratio=("split-half-t", "corrected-t"),
    ),
]
