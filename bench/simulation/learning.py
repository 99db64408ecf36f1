"""Data sets to train on, and the true scores of learners on them."""

import functools
import statistics
from dataclasses import dataclass

import assay
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .cell import ask, find

Columns = dict[str, NDArray[np.generic]]

TRAINING_SETS = 400
_TEST_ROWS = 1000


@dataclass(frozen=True)
class Classes:
    """Two classes, whose means are `shift` apart on each of three standard normal features."""

    rows: int
    shift: float
    share: float = 0.5  # of the positive class
    groups: int = 0  # if any, rows share their group's class, and half of its features' variance

    def draw(self, random: Generator, rows: int) -> Columns:
        size = self.rows // self.groups if self.groups else 1
        group = np.arange(rows) // size
        y = (random.random(rows) < self.share)[group]
        x = random.normal(size=(3, rows))
        if self.groups:
            x = (x + random.normal(size=(3, rows))[:, group]) / np.sqrt(2)
        columns: Columns = {f"x{i}": x[i] + self.shift * y for i in range(3)}
        return columns | ({"group": group} if self.groups else {}) | {"y": y.astype(int)}

    @property
    def flags(self) -> dict[str, str]:
        return {"problem": "classification"} | ({"group": "group"} if self.groups else {})


@dataclass(frozen=True)
class Line:
    """A target that is `slope` times the sum of three standard normal features, plus such noise."""

    rows: int
    slope: float

    def draw(self, random: Generator, rows: int) -> Columns:
        x = random.normal(size=(3, rows))
        columns: Columns = {f"x{i}": x[i] for i in range(3)}
        return columns | {"y": self.slope * x.sum(axis=0) + random.normal(size=rows)}

    @property
    def flags(self) -> dict[str, str]:
        return {"problem": "regression"}


Source = Classes | Line


@functools.cache
def true_scores(
    source: Source, learners: tuple[str, ...], metrics: tuple[str, ...], training_share: float
) -> dict[tuple[str, str], float]:
    """By learner and metric: the score on new rows, averaged over training sets of that size."""
    random = np.random.default_rng(0)
    rows = round(training_share * source.rows)
    scores: dict[tuple[str, str], list[float]] = {(a, b): [] for a in learners for b in metrics}
    for _ in range(TRAINING_SETS):
        training, test = source.draw(random, rows), source.draw(random, _TEST_ROWS)
        for columns in (training, test):
            columns.pop("group", None)
        for learner in learners:
            flags = {"test_data": test, "metric": metrics, "problem": source.flags["problem"]}
            report = ask(assay.run, random, training, learner, **flags)
            for metric in metrics:
                scores[learner, metric].append(find(report, f"results.0.metrics.{metric}.value"))
    return {
        key: statistics.fmean(value for value in values if value is not None)
        for key, values in scores.items()
    }
