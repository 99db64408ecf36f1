"""A metric in two cohorts, and the rows that `power` plans for an AUC. Scores are normal."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any, NamedTuple

import assay
import numpy as np
from numpy.random import Generator

from ..cell import ALPHA, Bounds, Cell, Outcome, Report, Table, ask, covers, find, judged, rejects
from .power import PROMISED

NORMAL = NormalDist()
NEAR: Bounds = (0.35, 1)  # a width that is right on average is met about half of the time


class Cohort(NamedTuple):
    rows: int
    prevalence: float
    auc: float
    spread: float = 1  # of the positives' scores

    @property
    def shift(self) -> float:
        return NORMAL.inv_cdf(self.auc) * math.hypot(1, self.spread)

    def draw(self, random: Generator) -> dict[str, Any]:
        actual = random.binomial(1, self.prevalence, self.rows)
        score = random.normal(actual * self.shift, np.where(actual, self.spread, 1))
        return {"actual": actual, "score": score}

    def truth(self, metric: str) -> float:
        """F1 is that of a threshold of 1."""
        found = self.prevalence * NORMAL.cdf((self.shift - 1) / self.spread)
        alarms = (1 - self.prevalence) * NORMAL.cdf(-1)
        return self.auc if metric == "auc" else 2 * found / (found + alarms + self.prevalence)


def compare_apart(random: Generator, data: dict[str, Any], **flags: Any) -> Report:
    return ask(assay.compare, random, data, unpaired=True, **flags)


def two_cohorts(a: Cohort, b: Cohort, metric: str, random: Generator) -> dict[str, Outcome]:
    data = {"a": a.draw(random), "b": b.draw(random)}
    truth = a.truth(metric) - b.truth(metric)
    report = compare_apart(random, data, metric=metric, threshold=1 if metric == "f1" else None)
    plain = compare_apart(random, data, metric=metric, test="delong") if metric == "auc" else None
    return {
        "Covers": covers(report, "pairs.0.difference", truth, default=True),
        "Rejects": rejects(report, "pairs.0.p", null=truth == 0, default=True),
        "`delong` rejects": judged(report, None)
        if plain is None
        else rejects(plain, "pairs.0.p", null=truth == 0),
    }


@dataclass(frozen=True)
class Study:
    auc: float
    prevalence: float
    difference: float | None = None
    correlation: float | None = None  # None for two cohorts
    width: float | None = None
    pilot: int = 0  # rows, of which 30% are positive

    def draw(self, random: Generator, rows: int, prevalence: float) -> dict[str, Any]:
        first = Cohort(rows, prevalence, self.auc)
        tables = {"a": first.draw(random)}
        if self.difference is not None:
            second = first._replace(auc=self.auc + self.difference)
            tables["b"] = second._replace(rows=rows + 1).draw(random)
        if self.correlation is not None:
            actual, score = tables["a"].values()
            shared = self.correlation * (score - actual * first.shift)
            own = random.normal(actual * second.shift, math.sqrt(1 - self.correlation**2))
            tables["b"] = {"actual": actual, "score": shared + own}
        return tables

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        unpaired = self.width is None and self.correlation is None
        flags = {"difference": self.difference, "width": self.width, "unpaired": unpaired}
        if self.pilot:
            pilot = self.draw(random, self.pilot, 0.3)
            plan = ask(assay.power, random, pilot, prevalence=self.prevalence, **flags)
        else:
            given = {"auc": self.auc, "correlation": self.correlation}
            plan = ask(assay.power, random, prevalence=self.prevalence, **given, **flags)
        data = self.draw(random, find(plan, "items_needed"), self.prevalence)
        if self.width is None:
            p = find(ask(assay.compare, random, data, metric="auc", unpaired=unpaired), "pairs.0.p")
            return {"Delivers": judged(plan, p is not None and p < ALPHA, PROMISED, default=True)}
        report = ask(assay.score, random, data["a"], metric="auc")
        width = covers(report, "results.0.metrics.auc", self.auc).width
        outcome = judged(plan, width <= self.width, NEAR, default=True)
        return {"Delivers": outcome._replace(width=width)}


def pair(name: str, a: Cohort, b: Cohort, metric: str = "auc", quick: int = 0) -> Cell:
    return Cell(name, partial(two_cohorts, a, b, metric), quick)


TABLES = [
    Table(
        "The unpaired test of two cohorts.",
        [
            pair(
                "Equal AUCs, 200 and 300 rows, 30% positive",
                Cohort(200, 0.3, 0.75),
                Cohort(300, 0.3, 0.75),
            ),
            pair(
                "Equal AUCs of 0.9, 15 and 300 positives",
                Cohort(150, 0.1, 0.9),
                Cohort(1000, 0.3, 0.9),
                quick=200,
            ),
            pair(
                "Equal AUCs, 15 widely spread positives and 300",
                Cohort(300, 0.05, 0.85, 2),
                Cohort(1000, 0.3, 0.85),
            ),
            pair(
                "AUCs of 0.75 and 0.85, 300 rows each",
                Cohort(300, 0.3, 0.75),
                Cohort(301, 0.3, 0.85),
            ),
            pair(
                "Equal F1, 100 and 600 rows, 20% positive",
                Cohort(100, 0.2, 0.85),
                Cohort(600, 0.2, 0.85),
                "f1",
            ),
        ],
    ),
    Table(
        "How often the default test finds the difference on the rows planned for 80% power.",
        [
            Cell("Plan: 0.75 + 0.05, correlation 0.7, 20% positive", Study(0.75, 0.2, 0.05, 0.7)),
            Cell("Plan: 0.7 + 0.15, correlation 0.5, 10% positive", Study(0.7, 0.1, 0.15, 0.5)),
            Cell("Plan: 0.9 + 0.05, correlation 0.8, half positive", Study(0.9, 0.5, 0.05, 0.8)),
            Cell("Plan: 0.7 + 0.1, unpaired, 30% positive", Study(0.7, 0.3, 0.1)),
            Cell("Plan: 0.8 + 0.15, unpaired, 10% positive", Study(0.8, 0.1, 0.15)),
            Cell(
                "Plan: 0.75 + 0.07, pilot of 150, 10% positive",
                Study(0.75, 0.1, 0.07, 0.7, pilot=150),
            ),
            Cell("Plan: 0.7 + 0.1, unpaired pilots of 100", Study(0.7, 0.3, 0.1, pilot=100)),
        ],
    ),
    Table(
        "How often the default interval is no wider than planned, with its median width.",
        [
            Cell("Width 0.1: AUC 0.8, 10% positive", Study(0.8, 0.1, width=0.1)),
            Cell("Width 0.2: AUC 0.7, half positive", Study(0.7, 0.5, width=0.2)),
            Cell("Width 0.1: AUC 0.95, 20% positive", Study(0.95, 0.2, width=0.1)),
            Cell("Width 0.25: AUC 0.85, 5% positive", Study(0.85, 0.05, width=0.25)),
            Cell("Width 0.1: AUC 0.8, pilot of 200", Study(0.8, 0.1, width=0.1, pilot=200)),
        ],
        widths=True,
    ),
]
