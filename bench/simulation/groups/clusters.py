"""Rows that come in clusters: intervals and tests.

r is the correlation, within a cluster, of the normal values behind each row. A cluster's size says
nothing of its difficulty. `paired-t` is the usual cluster-robust test.
"""

import math
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, Cell, Outcome, Table, ask, covers, find, judged
from ..pairs import Values, by_test, finds, of_predictions, of_scores

NORMAL = NormalDist()


class Layout(NamedTuple):
    name: str
    sizes: list[int]

    @property
    def codes(self) -> Values:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def noise(self, random: Generator, correlation: float, *, skewed: bool = False) -> Values:
        """Values of mean 0 and variance 1; normal, unless the clusters' own parts are skewed."""
        count = len(self.sizes)
        shared = random.exponential(size=count) - 1 if skewed else random.normal(size=count)
        own = random.normal(size=sum(self.sizes))
        mixed: Values = (
            math.sqrt(correlation) * shared[self.codes] + math.sqrt(1 - correlation) * own
        )
        return mixed


THREE = Layout("3 equal", [60] * 3)
FIVE = Layout("5 equal", [40] * 5)
TWELVE = Layout("12 equal", [25] * 12)
HUNDRED = Layout("100 equal", [4] * 100)
SWE_BENCH = Layout("12 as in SWE-bench", [231, 75, 44, 34, 32, 22, 22, 19, 10, 8, 2, 1])
ZIPF = Layout("40 by Zipf's law", [100 // rank for rank in range(1, 41)])
TWO_SIZES = Layout("3 of 80, 20 of 5", [80] * 3 + [5] * 20)
MILD = Layout("30 of 5 to 15", [5 + index % 11 for index in range(30)])
SIX = Layout("6 equal", [30] * 6)

# No constant was chosen on these.
DOUBLING = Layout("† 8 that double", [2**power for power in range(1, 9)])
SQUARES = Layout("† 20 of 1 to 100", [1 + index**2 * 99 // 361 for index in range(20)])
GIANT = Layout("† 1 of 150, 70 of 4", [150] + [4] * 70)


def classifier_truth(share: float, rate: float) -> dict[str, float]:
    """For normal scores that are right on `rate` of each class."""
    said = share * rate + (1 - share) * (1 - rate)
    return {
        "accuracy": rate,
        "auc": NORMAL.cdf(math.sqrt(2) * NORMAL.inv_cdf(rate)),
        "f1": 2 * share * rate / (share + said),
        "mcc": (2 * rate - 1) * math.sqrt(share * (1 - share) / (said * (1 - said))),
    }


def classifier(
    random: Generator, layout: Layout, correlation: float, actual: Values, rate: float
) -> Values:
    """Some clusters are harder than others, for both classes."""
    margins = NORMAL.inv_cdf(rate) + layout.noise(random, correlation)
    return np.where(actual, margins, -margins)


def classes(random: Generator, layout: Layout, correlation: float, share: float) -> Values:
    return (layout.noise(random, correlation) < NORMAL.inv_cdf(share)).astype(int)


def classifier_intervals(
    layout: Layout, correlation: float, share: float, rate: float, random: Generator
) -> dict[str, Outcome]:
    actual = classes(random, layout, correlation, share)
    scores = classifier(random, layout, correlation, actual, rate)
    score = partial(
        ask, assay.score, random, actual=actual, score=scores, threshold=0, cluster=layout.codes
    )
    truth = classifier_truth(share, rate)
    report, plain = score(metric=list(truth)), score(metric="accuracy", interval="t")
    found = {
        name: covers(report, f"results.0.metrics.{name}", value, default=True)
        for name, value in truth.items()
    }
    return found | {"accuracy by `t`": covers(plain, "results.0.metrics.accuracy", rate)}


def rare_class_intervals(layout: Layout, random: Generator) -> dict[str, Outcome]:
    share, recall, fpr = 0.06, 0.35, 0.01
    actual = classes(random, layout, 0.2, share)
    predicted = random.random(len(actual)) < np.where(actual, recall, fpr)
    said = share * recall + (1 - share) * fpr
    truth = {
        "recall": recall,
        "balanced_accuracy": (1 + recall - fpr) / 2,
        "mcc": (recall - fpr) * math.sqrt(share * (1 - share) / (said * (1 - said))),
    }
    data = {"actual": actual, "predicted": predicted.astype(int), "cluster": layout.codes}
    report = ask(assay.score, random, **data, metric=list(truth))
    return {
        name: covers(report, f"results.0.metrics.{name}", value, default=True)
        for name, value in truth.items()
    }


def regression_intervals(
    layout: Layout, correlation: float, random: Generator
) -> dict[str, Outcome]:
    predicted = layout.noise(random, correlation)
    actual = predicted + layout.noise(random, correlation)
    truth = {"mae": math.sqrt(2 / math.pi), "rmse": 1, "r2": 0.5}
    report = ask(
        assay.score,
        random,
        actual=actual,
        predicted=predicted,
        cluster=layout.codes,
        metric=list(truth),
    )
    return {
        name: covers(report, f"results.0.metrics.{name}", value, default=True)
        for name, value in truth.items()
    }


def mean_tests(
    layout: Layout, correlation: float, random: Generator, *, gap: float = 0, skewed: bool = False
) -> dict[str, Outcome]:
    a = gap + layout.noise(random, correlation, skewed=skewed)
    compare = of_scores(random, [a, random.normal(size=len(a))], cluster=layout.codes)
    return by_test(compare, _default(layout), _others(layout), gap)


def _default(layout: Layout) -> str:
    return "wild-cluster" if len(layout.sizes) >= len(SIX.sizes) else "cr2"


def _others(layout: Layout) -> list[str]:
    return [test for test in ("cr2", "paired-t") if test != _default(layout)]


def pass_tests(
    layout: Layout, correlation: float, rate: float, random: Generator
) -> dict[str, Outcome]:
    passes = [classes(random, layout, correlation, rate) for _ in range(2)]
    compare = of_scores(random, passes, cluster=layout.codes)
    return by_test(compare, _default(layout), _others(layout), 0)


def other_tests(
    layout: Layout, share: float, rates: tuple[float, float], random: Generator
) -> dict[str, Outcome]:
    actual = classes(random, layout, 0.2, share)
    a, b = (classifier(random, layout, 0.2, actual, rate) for rate in rates)
    compare = of_predictions(random, actual, "score", a, b, threshold=0, cluster=layout.codes)
    found, null = {}, rates[0] == rates[1]
    cases: dict[str, dict[str, object]] = {
        "AUC": {"metric": "auc"},
        "F1": {"metric": "f1"},
        "unpaired": {"metric": "accuracy", "unpaired": True},
    }
    for name, flags in cases.items():
        found[name] = finds(compare(**flags), null=null, default=True)
        if not null:
            found[f"{name}, `cr2`"] = finds(compare(**flags, test="cr2"), null=null)
    return found


def many_models(layout: Layout, count: int, random: Generator) -> dict[str, Outcome]:
    scores = [layout.noise(random, 0.1) for _ in range(count)]
    report = of_scores(random, scores, cluster=layout.codes)()
    pairs = find(report, "pairs")
    contradicted = any(
        (pair["p"] < 0.05) != (pair["difference"]["low"] > 0 or pair["difference"]["high"] < 0)
        for pair in pairs
    )
    return {
        "Any finding": judged(report, any(p["significant"] for p in pairs), SIZE, default=True),
        "Any contradiction": judged(report, contradicted, (0, 0), default=True),
    }


def weighted_tests(spread: float, random: Generator) -> dict[str, Outcome]:
    actual, a, b = random.normal(size=(3, 100))
    weights = np.exp(spread * random.normal(size=100))
    compare = of_predictions(random, actual, "predicted", a, b, weight=weights, metric="mae")
    return by_test(compare, "skew-adjusted-t", ["cr2", "paired-t"], 0)


def _name(layout: Layout, correlation: float, detail: str = "") -> str:
    return f"{layout.name}, r = {correlation}{detail and ', '}{detail}"


TABLES = [
    Table(
        "Coverage of a classifier's intervals. The last column is the usual cluster-robust t.",
        [
            Cell(
                _name(layout, correlation, f"{share:.0%} positive, {rate:.0%} right"),
                partial(classifier_intervals, layout, correlation, share, rate),
                quick=150 * (layout is SWE_BENCH and rate < 0.9),
            )
            for layout, correlation, share, rate in [
                (FIVE, 0.2, 0.5, 0.75),
                (TWELVE, 0.2, 0.5, 0.75),
                (TWELVE, 0.2, 0.5, 0.97),
                (HUNDRED, 0.5, 0.1, 0.9),
                (SWE_BENCH, 0.2, 0.5, 0.75),
                (SWE_BENCH, 0.2, 0.5, 0.97),
                (ZIPF, 0.2, 0.1, 0.9),
                (TWO_SIZES, 0.05, 0.3, 0.9),
                (DOUBLING, 0.3, 0.2, 0.85),
            ]
        ],
        heading="Clusters",
    ),
    Table(
        "Coverage where 6% are positive, and 35% of those are found.",
        [
            Cell(_name(layout, 0.2), partial(rare_class_intervals, layout))
            for layout in (Layout(f"{count} pairs", [2] * count) for count in (50, 125))
        ],
        heading="Clusters",
    ),
    Table(
        "Coverage of a regression's intervals, with normal errors.",
        [
            Cell(_name(layout, 0.3), partial(regression_intervals, layout, 0.3))
            for layout in (THREE, FIVE, TWELVE, SWE_BENCH, ZIPF, TWO_SIZES, DOUBLING, GIANT)
        ],
        heading="Clusters",
        widths=True,
    ),
    Table(
        "False positives for a difference in means, and the coverage of its default interval.",
        [
            *(
                Cell(
                    _name(layout, correlation, "normal"),
                    partial(mean_tests, layout, correlation),
                    quick=150 * (layout in (FIVE, ZIPF)),
                )
                for layout, correlation in [
                    (MILD, 0.2),
                    (FIVE, 0.2),
                    (SIX, 0.2),
                    (SWE_BENCH, 0),
                    (SWE_BENCH, 0.2),
                    (ZIPF, 0.2),
                    (TWO_SIZES, 0.05),
                    (DOUBLING, 0.3),
                    (GIANT, 0.1),
                ]
            ),
            *(
                Cell(_name(layout, 0.5, "skewed"), partial(mean_tests, layout, 0.5, skewed=True))
                for layout in (SIX, TWELVE, SWE_BENCH, ZIPF, SQUARES)
            ),
            Cell(_name(ZIPF, 0.2, "97% pass"), partial(pass_tests, ZIPF, 0.2, 0.97)),
            Cell(_name(TWELVE, 0.2, "99.5% pass"), partial(pass_tests, TWELVE, 0.2, 0.995)),
            Cell(_name(SQUARES, 0.3, "60% pass"), partial(pass_tests, SQUARES, 0.3, 0.6)),
        ],
        heading="Clusters",
    ),
    Table(
        "The same without clusters, where each row has a weight.",
        [Cell("100 lognormal weights", partial(weighted_tests, 1.5))],
        heading="Rows",
    ),
    Table(
        "Power, where the difference is half of one model's standard deviation.",
        [
            Cell(_name(layout, 0.2, "a gap"), partial(mean_tests, layout, 0.2, gap=0.5))
            for layout in (TWELVE, SWE_BENCH, ZIPF, SQUARES)
        ],
        heading="Clusters",
    ),
    Table(
        "False positives of `wild-cluster` for other differences, with r = 0.2.",
        [
            Cell(
                f"{layout.name}, {share:.0%} positive",
                partial(other_tests, layout, share, (0.75, 0.75)),
            )
            for layout, share in [(SWE_BENCH, 0.3), (TWELVE, 0.1), (GIANT, 0.2)]
        ],
        heading="Clusters",
    ),
    Table(
        "Power for those, where 85% and 70% are right.",
        [Cell(f"{SWE_BENCH.name}, a gap", partial(other_tests, SWE_BENCH, 0.3, (0.85, 0.7)))],
        heading="Clusters",
    ),
    Table(
        "Equal models under Holm's adjustment, which needs p-values beyond the draws. A "
        "contradiction is a pair whose p-value and interval disagree.",
        [
            Cell(f"{layout.name}, 12 models", partial(many_models, layout, 12))
            for layout in (SWE_BENCH, TWO_SIZES)
        ],
        heading="Clusters",
    ),
]
