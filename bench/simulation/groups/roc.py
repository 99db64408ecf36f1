"""The choice of a model and threshold. Scores are unit normal, and higher for positives.

Unless they are noise, the classes' means are one to two standard deviations apart.
"""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import assay
from numpy.random import Generator
from scipy.optimize import brentq

from ..cell import (
    COVERAGE,
    SIZE,
    UNBOUNDED,
    Cell,
    Outcome,
    Report,
    Table,
    ask,
    covers,
    find,
    judged,
)


def covers_threshold(report: Report, truth: float) -> Outcome:
    """An open end is null."""
    interval = find(report, "optimal.threshold_interval")
    low = -math.inf if interval["low"] is None else interval["low"]
    high = math.inf if interval["high"] is None else interval["high"]
    holds = low <= truth <= high if math.isfinite(low) or math.isfinite(high) else None
    return judged(report, holds, COVERAGE, default=True)


def rates(threshold: float, separation: float) -> tuple[float, float]:
    return NormalDist().cdf(-threshold), NormalDist().cdf(separation - threshold)


@dataclass(frozen=True)
class Choice:
    rows: int
    separations: tuple[float, ...]  # between the classes' mean scores, for each model
    prevalence: float
    cost_fn: float = 1
    max_fpr: float | None = None
    min_precision: float | None = None
    top: float | None = None
    cost_spread: float = (
        0  # a miss costs a lognormal amount, with this deviation and mean `cost_fn`
    )

    @property
    def limits(self) -> dict[str, float]:
        given = {"max_fpr": self.max_fpr, "min_precision": self.min_precision, "top": self.top}
        return {name: value for name, value in given.items() if value is not None}

    def figures(self, fpr: float, tpr: float) -> dict[str, float]:
        found, alarms = self.prevalence * tpr, (1 - self.prevalence) * fpr
        return {
            "cost": (self.prevalence - found) * self.cost_fn + alarms,
            "fpr": fpr,
            "tpr": tpr,
            "precision": found / (found + alarms) if found else math.nan,
            "flagged": found + alarms,
        }

    def best_threshold(self, separation: float) -> float:
        if not self.limits:
            odds = (1 - self.prevalence) / (self.prevalence * self.cost_fn)
            return separation / 2 + math.log(odds) / separation
        ((name, limit),) = self.limits.items()
        key = {"max_fpr": "fpr", "min_precision": "precision", "top": "flagged"}[name]
        return float(brentq(lambda cut: self.figures(*rates(cut, separation))[key] - limit, -5, 7))

    @property
    def models(self) -> dict[str, float]:
        return {f"m{index}": each for index, each in enumerate(self.separations)}

    def report(self, random: Generator, **more: int) -> Report:
        actual = random.binomial(1, self.prevalence, self.rows)
        scores = {name: random.normal(actual * each) for name, each in self.models.items()}
        cost: Any = self.cost_fn
        if self.cost_spread:
            cost *= random.lognormal(-(self.cost_spread**2) / 2, self.cost_spread, self.rows)
        flags = (self.limits or {"cost_fn": cost}) | more
        return ask(assay.roc, random, actual=actual, score=scores, **flags)

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        report, models = self.report(random, resamples=200), self.models
        model, threshold = find(report, "optimal.model"), find(report, "optimal.threshold")
        if model in models:
            fpr, tpr = rates(threshold, models[model])
            threshold_outcome = covers_threshold(report, self.best_threshold(models[model]))
        else:
            fpr = tpr = float(model == "always positive")
            threshold_outcome = judged(report, None, COVERAGE, default=True)
        truths = self.figures(fpr, tpr)
        return {
            f"`{name}`": judged(report, None, COVERAGE, default=True)
            if math.isnan(truth)
            else covers(report, f"optimal.cross_fitted_{name}", truth, default=True)
            for name, truth in truths.items()
        } | {"Threshold": threshold_outcome}


def advice(choice: Choice, random: Generator) -> dict[str, Outcome]:
    report = choice.report(random, resamples=20)  # the advice does not rest on them
    bounds = UNBOUNDED if any(choice.separations) else SIZE
    return {"`recommended`": judged(report, find(report, "recommended"), bounds, default=True)}


def band(choice: Choice, random: Generator) -> dict[str, Outcome]:
    report = choice.report(random, resamples=20)
    truths = {
        step: rates(NormalDist().inv_cdf(1 - step / 20), choice.separations[0])[1]
        for step in (1, 4, 10)
    }
    return {
        f"At {step / 20:.0%}": covers(report, f"models.0.band.{step - 1}.tpr", truth, default=True)
        for step, truth in truths.items()
    }


TABLES = [
    Table(
        "Coverage of the chosen point's true cost and rates by the cross-fitted intervals, and of "
        "the chosen model's truly best threshold.",
        [
            Cell("1 model, 60 rows, half positive", Choice(60, (1.5,), 0.5), quick=100),
            Cell("1 model, 200 rows, 30% positive", Choice(200, (1.5,), 0.3)),
            Cell("1 model, 150 rows, 5% positive, a miss costs 10", Choice(150, (2,), 0.05, 10)),
            Cell(
                "1 model, 100 rows, half positive, `--max-fpr 0.1`",
                Choice(100, (1.5,), 0.5, max_fpr=0.1),
            ),
            Cell("5 equal models, 60 rows, half positive", Choice(60, (1,) * 5, 0.5)),
            Cell(
                "3 close models, 100 rows, 20% positive, a miss costs 5",
                Choice(100, (1, 1.1, 1.2), 0.2, 5),
            ),
            Cell("2 models, 500 rows, 10% positive, a miss costs 4", Choice(500, (1, 1.3), 0.1, 4)),
            Cell(
                "1 model, 300 rows, 20% positive, `--min-precision 0.7`",
                Choice(300, (1.5,), 0.2, min_precision=0.7),
            ),
            Cell(
                "2 models, 5,000 rows, 1% positive, `--min-precision 0.5`",
                Choice(5000, (2.5, 2.7), 0.01, min_precision=0.5),
            ),
            Cell(
                "1 model, 10,000 rows, 0.2% positive, `--top 0.005`",
                Choice(10000, (3,), 0.002, top=0.005),
            ),
            Cell(
                "1 model, 5,000 rows, 1% positive, skewed amounts",
                Choice(5000, (2.5,), 0.01, 25, cost_spread=1.3),
            ),
            Cell(
                "1 model, 10,000 rows, 0.2% positive, skewed amounts",
                Choice(10000, (3,), 0.002, 50, cost_spread=1.3),
            ),
            Cell(
                "1 model, 300 rows, 30% positive, skewed amounts",
                Choice(300, (1.5,), 0.3, 3, cost_spread=1),
            ),
        ],
        widths=True,
    ),
    Table(
        "Coverage of the ROC curve by its band, at three false positive rates.",
        [
            Cell("Band: 60 rows, half positive", partial(band, Choice(60, (1.5,), 0.5))),
            Cell("Band: 500 rows, 10% positive", partial(band, Choice(500, (1,), 0.1))),
        ],
        widths=True,
    ),
    Table(
        "How often a threshold is recommended. Where scores are noise, that is a false positive.",
        [
            Cell("1 model of noise, 100 rows", partial(advice, Choice(100, (0,), 0.5))),
            Cell("5 models of noise, 300 rows", partial(advice, Choice(300, (0,) * 5, 0.5))),
            Cell(
                "1 model of noise, 200 rows, `--max-fpr 0.2`",
                partial(advice, Choice(200, (0,), 0.3, max_fpr=0.2)),
            ),
            Cell(
                "1 model of noise, 300 rows, `--min-precision 0.4`",
                partial(advice, Choice(300, (0,), 0.3, min_precision=0.4)),
            ),
            Cell(
                "1 model of noise, 300 rows, skewed amounts",
                partial(advice, Choice(300, (0,), 0.2, 4, cost_spread=1.3)),
            ),
            Cell("AUC 0.76, 100 rows", partial(advice, Choice(100, (1,), 0.5))),
            Cell(
                "AUC 0.86, 300 rows, 10% positive, a miss costs 5",
                partial(advice, Choice(300, (1.5,), 0.1, 5)),
            ),
        ],
    ),
]
