"""Resampling one data set: the tests on its folds, and the intervals of `run`.

The truth is a learner's score on new rows, averaged over training sets of the size that the plan
trains on; for .632+, of all the rows. Where symmetry does not give it, it is taken from 400
training sets with 1,000 test rows each.
"""

import csv
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, Cell, Outcome, Report, Table, ask, covers, judged, rejects
from ..layout import Array
from ..learning import Classes, Line, Source, true_scores

Saved = list[dict[str, str]]

NEAREST, BAYES, TREE = "knn:k=1", "nb", "cart:depth=4"
NAMES = {
    NEAREST: "1-NN",
    BAYES: "naive Bayes",
    TREE: "tree",
    "knn": "5-NN",
    "linear": "line",
    "baseline": "mean",
}
REPEATED = "cv:repeats=10"
DIFFERENCE = "comparison.pairs.0.difference"


def run_and_save(
    random: Generator, data: Any, learners: Any, flag: str, **flags: Any
) -> tuple[Report, Saved]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.csv")
        report = ask(assay.run, random, data, learners, **flags, **{flag: path})
        with path.open() as file:
            return report, list(csv.DictReader(file))


def numbers(saved: Saved, column: str) -> Array:
    return np.array([float(row[column]) for row in saved])


def fold_table(saved: Saved, metric: str) -> dict[str, Array]:
    table = {column: numbers(saved, column) for column in ("repeat", "fold")}
    models = np.array([row["model"] != saved[0]["model"] for row in saved], dtype=float)
    return table | {"model": models, "score": numbers(saved, metric)}


def two_feature_sets(
    learner: str, shifts: tuple[float, float], random: Generator
) -> dict[str, Outcome]:
    """One learner on two data sets. They share their target, and so their splits."""
    y = random.integers(2, size=100)
    sets = {
        name: {f"x{i}": random.normal(shift * y) for i in range(3)} | {"y": y}
        for name, shift in zip("ab", shifts, strict=True)
    }

    def save(plan: str, flag: str) -> tuple[Report, Saved]:
        return run_and_save(random, sets, learner, flag, plan=plan, metric="accuracy")

    def scores(plan: str) -> Saved:
        return [row | {"model": row["dataset"]} for row in save(plan, "save_scores")[1]]

    def on_holdout() -> Report:
        saved = save("holdout", "save_predictions")[1]
        a, b = ([row for row in saved if row["dataset"] == name] for name in sets)
        predicted = {"a": numbers(a, "predicted"), "b": numbers(b, "predicted")}
        return ask(assay.compare, random, actual=numbers(a, "actual"), predicted=predicted)

    repeated, halves = (fold_table(scores(plan), "accuracy") for plan in (REPEATED, "5x2"))
    single = {name: column[repeated["repeat"] == 0] for name, column in repeated.items()}
    folds = [
        ("10: paired-t", single, "paired-t", False),
        ("10: corrected-t", single, "corrected-t", True),
        ("10x10: paired-t", repeated, "paired-t", False),
        ("10x10: corrected-t", repeated, "corrected-t", False),
        ("10x10: conservative-t", repeated, "conservative-t", True),
        ("10x10: corrected-welch", repeated, "corrected-welch", False),
        ("10x10: conservative-welch", repeated, "conservative-welch", True),
        ("5x2cv-t", halves, "5x2cv-t", False),
        ("5x2cv-f", halves, "5x2cv-f", False),
    ]
    judge = partial(rejects, path="pairs.0.p", null=shifts[0] == shifts[1])
    outcomes = {
        column: judge(ask(assay.compare, random, table, test=test), default=default)
        for column, table, test, default in folds
    }
    return outcomes | {"holdout: mcnemar-score": judge(on_holdout(), default=True)}


def two_learners(
    source: Source, learners: tuple[str, str], metric: str, random: Generator
) -> dict[str, Outcome]:
    """A t test rejects the true difference just when its interval misses it."""
    truths = true_scores(source, learners, (metric,), 0.9)
    is_null = isinstance(source, Classes) and source.shift == 0
    truth = 0 if is_null else truths[learners[0], metric] - truths[learners[1], metric]
    flags = {"plan": REPEATED, "metric": metric, "test": "split-half-t", **source.flags}
    data = source.draw(random, source.rows)
    report, saved = run_and_save(random, data, learners, "save_scores", **flags)
    table = fold_table([row for row in saved if row[metric]], metric)
    reports = {
        test: ask(assay.compare, random, table, test=test)
        for test in ("corrected-t", "conservative-t")
    }
    reports["split-half-t"] = report["comparison"] | {"notes": report["notes"]}
    outcomes = {}
    for test, each in reports.items():
        covered = covers(each, "pairs.0.difference", truth).hit
        missed = None if covered is None else not covered
        outcomes[test] = judged(each, missed, SIZE, default=test == "conservative-t")
    for test, each in () if is_null else reports.items():
        outcomes[f"Power: {test}"] = rejects(each, "pairs.0.p", null=False)
    return outcomes


# By column: the plan, and the share of the rows that the true score is trained on.
PLANS = {
    "10-fold": ("cv", 0.9),
    "10x10": (REPEATED, 0.9),
    "Holdout": ("holdout", 2 / 3),
    "25 holdouts": ("holdout:repeats=25", 2 / 3),
    ".632+": ("bootstrap:repeats=50", 1),
}


def one_learner(source: Source, learner: str, metric: str, random: Generator) -> dict[str, Outcome]:
    data = source.draw(random, source.rows)
    outcomes = {}
    for column, (plan, share) in PLANS.items():
        report = ask(assay.run, random, data, learner, plan=plan, metric=metric, **source.flags)
        truth = true_scores(source, (learner,), (metric,), share)[learner, metric]
        outcomes[column] = covers(report, f"results.0.metrics.{metric}", truth, default=True)
    return outcomes


def feature_cell(learner: str, shifts: tuple[float, float], words: str = "") -> Cell:
    return Cell(f"{NAMES[learner]}{words}", partial(two_feature_sets, learner, shifts))


def pair_cell(source: Source, a: str, b: str, metric: str, words: str) -> Cell:
    name = f"{NAMES[a]} against {NAMES[b]}, {metric}, {source.rows} rows{words}"
    return Cell(name, partial(two_learners, source, (a, b), metric))


def learner_cell(
    source: Source, learner: str, metric: str, words: str = "", quick: int = 0
) -> Cell:
    name = f"{metric} of {NAMES[learner]}{words}"
    return Cell(name, partial(one_learner, source, learner, metric), quick)


TABLES = [
    Table(
        "False positives. One learner is given two equally informative sets of three features, on "
        "100 rows. Columns name the plan and the test.",
        [
            *(feature_cell(learner, (0.6, 0.6)) for learner in (NEAREST, BAYES)),
            feature_cell(BAYES, (0, 0), ", no signal"),
        ],
        heading="Learner",
    ),
    Table(
        "Power, where one set of features is better by about 10 points of accuracy.",
        [feature_cell(learner, (0.95, 0.6), ", a gap") for learner in (NEAREST, BAYES)],
        heading="Learner",
    ),
    Table(
        "Two learners on 10 x 10 folds: how often each test rejects their true difference, and "
        "then how often it rejects a difference of 0.",
        [
            pair_cell(Classes(60, 0), BAYES, NEAREST, "accuracy", ", no signal"),
            pair_cell(Classes(100, 0.7), BAYES, NEAREST, "accuracy", ""),
            pair_cell(Classes(60, 0.7), BAYES, TREE, "auc", ""),
            pair_cell(Classes(80, 0.7, share=0.2), BAYES, NEAREST, "accuracy", ", 20% positive"),
            pair_cell(Classes(72, 1.0, groups=24), BAYES, NEAREST, "accuracy", " in 24 groups"),
            pair_cell(Classes(40, 0.5), TREE, NEAREST, "accuracy", " †"),
            pair_cell(Line(60, 0.6), "linear", "knn", "mse", ""),
            pair_cell(Line(60, 0.4), "linear", "baseline", "mse", ""),
        ],
    ),
    Table(
        "Coverage of the default interval of `run`, on 100 rows.",
        [
            learner_cell(Classes(100, 0.7), BAYES, "accuracy"),
            learner_cell(Classes(100, 0), BAYES, "accuracy", ", no signal"),
            learner_cell(Classes(100, 2.4), BAYES, "accuracy", ", near 98%"),
            learner_cell(Classes(100, 0.7), NEAREST, "accuracy"),
            learner_cell(Classes(100, 0.7), TREE, "auc"),
            learner_cell(Classes(100, 0.7, share=0.15), BAYES, "auc", ", 15% positive"),
            learner_cell(Classes(100, 2.4), BAYES, "auc", ", near 0.998"),
            learner_cell(Line(100, 0.6), "linear", "mse", quick=150),
            learner_cell(Line(100, 0), "linear", "mse", ", no signal"),
            learner_cell(Line(100, 0.6), NEAREST, "mse"),
        ],
        widths=True,
    ),
]
