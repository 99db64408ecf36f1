"""The choice of a model and threshold. Scores are unit normal, and higher for positives."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import assay
from numpy.random import Generator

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


@dataclass(frozen=True)
class Choice:
    rows: int
    separations: tuple[float, ...]  # between the classes' mean scores, for each model
    prevalence: float
    cost_fn: float = 1
    max_fpr: float | None = None

    @property
    def models(self) -> dict[str, float]:
        return {f"m{index}": each for index, each in enumerate(self.separations)}

    def report(self, random: Generator, **more: int) -> Report:
        actual = random.binomial(1, self.prevalence, self.rows)
        scores = {name: random.normal(actual * each) for name, each in self.models.items()}
        flags = {"cost_fn": self.cost_fn, "max_fpr": self.max_fpr} | more
        return ask(assay.roc, random, actual=actual, score=scores, **flags)

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        report, models = self.report(random), self.models
        model, threshold = find(report, "optimal.model"), find(report, "optimal.threshold")
        miss_cost, alarm_cost = self.prevalence * self.cost_fn, 1 - self.prevalence
        if model in models:
            separation = models[model]
            fpr, tpr = (1 - NormalDist(mean).cdf(threshold) for mean in (0, separation))
            best = separation / 2 + math.log(alarm_cost / miss_cost) / separation
            if self.max_fpr is not None:
                best = NormalDist().inv_cdf(1 - self.max_fpr)
            threshold_outcome = covers_threshold(report, best)
        else:
            fpr = tpr = float(model == "always positive")
            threshold_outcome = judged(report, None, COVERAGE, default=True)
        truths = {"cost": miss_cost * (1 - tpr) + alarm_cost * fpr, "fpr": fpr, "tpr": tpr}
        return {
            f"`{name}`": covers(report, f"optimal.cross_fitted_{name}", truth, default=True)
            for name, truth in truths.items()
        } | {"Threshold": threshold_outcome}


def advice(choice: Choice, random: Generator) -> dict[str, Outcome]:
    report = choice.report(random, resamples=20)  # the advice does not rest on them
    bounds = UNBOUNDED if any(choice.separations) else SIZE
    return {"`recommended`": judged(report, find(report, "recommended"), bounds, default=True)}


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
            Cell("AUC 0.76, 100 rows", partial(advice, Choice(100, (1,), 0.5))),
            Cell(
                "AUC 0.86, 300 rows, 10% positive, a miss costs 5",
                partial(advice, Choice(300, (1.5,), 0.1, 5)),
            ),
        ],
    ),
]
