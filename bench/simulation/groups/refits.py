"""The methods that train again to measure a variance: leave-one-out's, and nested-cv.

The truth is the score on new rows, averaged over training sets of all the rows, or for
`conservative-t` of nine tenths.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import assay
from numpy.random import Generator

from .. import callbacks
from ..cell import SIZE, Cell, Outcome, Report, Table, ask, covers, judged, rejects
from ..learning import Classes, Line, Source, true_scores
from .halves import Shifts, draw, on_each_half

NEAREST, BAYES, TREE = "knn:k=1", "nb", "cart:depth=4"
PAIR = "comparison.pairs.0"

# By column: the flags, and whether users get it unasked.
Methods = dict[str, tuple[dict[str, str], bool]]
NESTED: Methods = {
    "conservative-t": ({"plan": "cv:repeats=10"}, True),
    "nested-cv": ({"plan": "cv:folds=2", "test": "nested-cv"}, False),
}


def left_out_tests(old: str) -> Methods:
    return {"refit-t": ({"plan": "loo"}, True), "On rows": ({"plan": "loo", "test": old}, False)}


def truth_of(source: Source, learner: str, metric: str, share: float) -> float:
    if isinstance(source, Classes) and source.shift == 0 and source.share == 0.5:
        return 0.5
    return true_scores(source, (learner,), (metric,), share)[learner, metric]


def one_learner(source: Source, learner: str, metric: str, random: Generator) -> dict[str, Outcome]:
    data, truth = source.draw(random, source.rows), truth_of(source, learner, metric, 1)
    old = {"accuracy": "wilson", "auc": "adjusted-delong"}.get(metric, "adjusted-t")
    outcomes = {}
    for column, interval in (("refit-t", None), ("On rows", "cr2" if "group" in data else old)):
        flags = {"plan": "loo", "metric": metric, "interval": interval, **source.flags}
        report = ask(assay.run, random, data, learner, **flags)
        path = f"results.0.metrics.{metric}"
        outcomes[column] = covers(report, path, truth, default=interval is None)
    return outcomes


def misses_and_power(
    reports: dict[str, Report], truths: dict[str, float], methods: Methods
) -> dict[str, Outcome]:
    """A test rejects the true difference just when its interval misses it."""
    outcomes = {}
    for column, report in reports.items():
        covered = covers(report, f"{PAIR}.difference", truths[column]).hit
        missed = None if covered is None else not covered
        outcomes[column] = judged(report, missed, SIZE, default=methods[column][1])
    for column, report in reports.items():
        if truths[column] != 0:
            outcomes[f"Power: {column}"] = rejects(report, f"{PAIR}.p", null=False)
    return outcomes


@dataclass(frozen=True)
class TwoLearners:
    source: Source
    a: str
    b: str
    metric: str

    def __call__(self, methods: Methods, random: Generator) -> dict[str, Outcome]:
        data = self.source.draw(random, self.source.rows)
        shared: dict[str, Any] = {"metric": self.metric, **self.source.flags}
        reports, truths = {}, {}
        for column, (flags, _) in methods.items():
            reports[column] = ask(assay.run, random, data, [self.a, self.b], **flags, **shared)
            share = 0.9 if column == "conservative-t" else 1
            a, b = (truth_of(self.source, each, self.metric, share) for each in (self.a, self.b))
            truths[column] = a - b
        return misses_and_power(reports, truths, methods)


@dataclass(frozen=True)
class TwoFeatureSets:
    learner: str
    shifts: Shifts

    def __call__(self, methods: Methods, random: Generator) -> dict[str, Outcome]:
        data, is_null = draw(random, self.shifts, 100), self.shifts[0] == self.shifts[1]
        outcomes = {}
        for column, (flags, default) in methods.items():
            report = ask(callbacks.run, random, data, on_each_half(self.learner), **flags)
            outcomes[column if is_null else f"Power: {column}"] = rejects(
                report, f"{PAIR}.p", null=is_null, default=default and is_null
            )
        return outcomes


# By name: the trial, and the test that takes leave-one-out's rows as independent.
PAIRS: dict[str, tuple[TwoLearners | TwoFeatureSets, str]] = {
    "1-NN on two sets of features": (TwoFeatureSets("1-NN", (0.6, 0.6)), "mcnemar"),
    "1-NN on two sets, a gap": (TwoFeatureSets("1-NN", (0.95, 0.6)), "mcnemar"),
    "centroids on two sets, no signal": (TwoFeatureSets("nearest centroid", (0, 0)), "mcnemar"),
    "centroids on two sets, a gap": (TwoFeatureSets("nearest centroid", (0.95, 0.6)), "mcnemar"),
    "naive Bayes against the majority, no signal": (
        TwoLearners(Classes(60, 0), BAYES, "baseline", "accuracy"),
        "mcnemar",
    ),
    "line against mean, mse": (TwoLearners(Line(60, 0.4), "linear", "baseline", "mse"), "paired-t"),
    "naive Bayes against 1-NN, 24 groups": (
        TwoLearners(Classes(72, 1.0, groups=24), BAYES, NEAREST, "accuracy"),
        "cr2",
    ),
    "naive Bayes against tree, auc": (TwoLearners(Classes(60, 0.7), BAYES, TREE, "auc"), "delong"),
}


def learner_cell(name: str, source: Source, learner: str, metric: str, quick: int = 0) -> Cell:
    return Cell(f"{metric} of {name}", partial(one_learner, source, learner, metric), quick)


TABLES = [
    Table(
        "Coverage of leave-one-out's interval, beside that of its rows taken as one test set.",
        [
            learner_cell("naive Bayes, 100 rows, no signal", Classes(100, 0), BAYES, "accuracy"),
            learner_cell("1-NN, 100 rows, no signal", Classes(100, 0), NEAREST, "accuracy", 100),
            learner_cell("a pruned tree, 100 rows, no signal", Classes(100, 0), "cart", "accuracy"),
            learner_cell("the majority, 100 rows", Classes(100, 0), "baseline", "accuracy"),
            learner_cell("naive Bayes, 100 rows", Classes(100, 0.7), BAYES, "accuracy"),
            learner_cell("C4.5, 30 rows †", Classes(30, 1.0), "c45", "accuracy"),
            learner_cell("1-NN, 24 groups †", Classes(72, 1.0, groups=24), NEAREST, "accuracy"),
            learner_cell("a tree, 100 rows †", Classes(100, 0.7), TREE, "auc"),
            learner_cell("naive Bayes, 15% positive †", Classes(100, 0.7, 0.15), BAYES, "auc"),
            learner_cell("naive Bayes, 5% positive", Classes(150, 0.7, 0.05), BAYES, "auc"),
            learner_cell("logistic, 8% positive †", Classes(80, 0.5, 0.08), "logistic", "auc"),
            learner_cell("1R, 50 rows, 30% positive †", Classes(50, 0.4, 0.3), "1r", "accuracy"),
            learner_cell("a line, 100 rows †", Line(100, 0.6), "linear", "mse"),
            learner_cell("1-NN, 100 rows †", Line(100, 0.6), NEAREST, "mse"),
        ],
        widths=True,
    ),
    Table(
        "Two learners by leave-one-out: how often each test rejects their true difference, and "
        "then how often it rejects a difference of 0.",
        [
            Cell(f"loo: {name}", partial(trial, left_out_tests(old)))
            for name, (trial, old) in PAIRS.items()
        ],
    ),
    Table(
        "The same for `nested-cv`, beside the default on 10 x 10 folds.",
        [Cell(f"nested: {name}", partial(trial, NESTED)) for name, (trial, _) in PAIRS.items()],
    ),
]
