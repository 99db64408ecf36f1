"""Tests on items, on data sets and on unpaired samples, and the gates."""

import math
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, UNBOUNDED, Cell, Outcome, Report, Table, ask, find, judged, rejects
from ..pairs import RESAMPLES, WARNINGS, Values, by_test, finds, holds, of_predictions, of_scores

NORMAL = NormalDist()
ONE_SIDE = (0, SIZE[1] / 2)

Noise = Callable[[Generator, int], Values]

# Each has a mean of 0 and a variance of 1.
NOISES: dict[str, Noise] = {
    "normal": lambda random, count: random.normal(size=count),
    "heavy tails": lambda random, count: random.standard_t(3, count) / math.sqrt(3),
    "ties": lambda random, count: random.integers(-1, 2, count) * math.sqrt(1.5),
    "skewed": lambda random, count: random.exponential(size=count) - 1,
}


def passes(random: Generator, count: int, only_a: float, only_b: float) -> list[Values]:
    """Two models that pass every item but those that only the other does."""
    chance = random.random(count)
    return [chance >= only_b, chance < 1 - only_a]


def gate(report: Report) -> Outcome:
    return judged(report, report["gate"]["passed"], ONE_SIDE, default=True)


def pass_tests(count: int, only_a: float, only_b: float, random: Generator) -> dict[str, Outcome]:
    compare = of_scores(random, passes(random, count, only_a, only_b))
    return by_test(compare, "mcnemar-score", ["mcnemar"], only_a - only_b)


def score_pair(random: Generator, noise: str, count: int, gap: float) -> list[Values]:
    b = random.integers(2, 9, count) + 0.5
    return [b + gap + NOISES[noise](random, count), b]


def item_tests(noise: str, count: int, gap: float, random: Generator) -> dict[str, Outcome]:
    compare = partial(of_scores(random, score_pair(random, noise, count, gap)), resamples=RESAMPLES)
    others = [] if noise == "skewed" else ["permutation"]
    return by_test(compare, "paired-t", ["skew-adjusted-t", *others], gap)


def classifier_tests(
    metric: str, count: int, positives: int, separations: tuple[float, float], random: Generator
) -> dict[str, Outcome]:
    actual = (np.arange(count) < positives).astype(int)
    shared = random.normal(size=count)
    a, b = (
        (shared + random.normal(size=count)) / math.sqrt(2) + (actual - 0.5) * separation
        for separation in separations
    )
    compare = of_predictions(random, actual, "score", a, b, threshold=0, metric=metric)
    truths = [classifier_truth(metric, positives / count, separation) for separation in separations]
    null = separations[0] == separations[1]
    if metric == "auc":
        report = compare()
        found = {"delong": finds(report, null=null, default=True)}
    else:
        report = compare(resamples=RESAMPLES)
        found = {"bootstrap": finds(report, null=null, default=True)}
        found["delta"] = finds(compare(test="delta", interval="delta"), null=null)
    if positives < count / 2:
        found["cr2"] = finds(compare(test="cr2", interval="delta"), null=null)
    return found | {"Coverage": holds(report, truths[0] - truths[1])}


def classifier_truth(metric: str, share: float, separation: float) -> float:
    if metric == "auc":
        return NORMAL.cdf(separation / math.sqrt(2))
    rate = NORMAL.cdf(separation / 2)
    f1 = 2 * share * rate / (share + share * rate + (1 - share) * (1 - rate))
    return {"f1": f1, "balanced_accuracy": rate}[metric]


def rmse_tests(noise: str, count: int, random: Generator) -> dict[str, Outcome]:
    actual = random.normal(size=count)
    a, b = (actual + NOISES[noise](random, count) for _ in range(2))
    compare = of_predictions(random, actual, "predicted", a, b, metric="rmse")
    report = compare(resamples=RESAMPLES)
    return {
        "bootstrap": finds(report, null=True, default=True),
        "delta": finds(compare(test="delta"), null=True),
        "Coverage": holds(report),
    }


def dataset_tests(noise: str, count: int, gap: float, random: Generator) -> dict[str, Outcome]:
    compare = of_scores(random, score_pair(random, noise, count, gap), "datasets")
    other = "skew-adjusted-t" if noise == "skewed" else "sign"
    found = by_test(compare, "wilcoxon", [other], gap)
    if noise == "normal":
        report = compare(rope=0.1, resamples=RESAMPLES)
        found["bayes"] = judged(report, find(report, "pairs.0.significant"))
    return found


def any_finding(report: Report, *, null: bool, default: bool = False) -> Outcome:
    found = any(pair["significant"] for pair in report["pairs"])
    return judged(report, found, SIZE if null else UNBOUNDED, default=default)


def many_models(
    noise: str, models: int, count: int, gap: float, random: Generator
) -> dict[str, Outcome]:
    """The first model is ahead by `gap`, and the others are alike."""
    null = gap == 0
    scores = [NOISES[noise](random, count) + gap * (model == 0) for model in range(models)]
    compare = partial(of_scores(random, scores, "datasets"), resamples=100)
    report = compare()
    return {
        "Friedman": rejects(report, "omnibus.p", null=null, default=True),
        "Holm": any_finding(report, null=null, default=True),
        "nemenyi": any_finding(compare(test="nemenyi"), null=null),
        "bonferroni-dunn": any_finding(compare(test="bonferroni-dunn", baseline="m0"), null=null),
    }


def many_passes(rate: float, models: int, count: int, random: Generator) -> dict[str, Outcome]:
    report = of_scores(random, list(random.random((models, count)) < rate))(resamples=100)
    return {
        "Cochran": rejects(report, "omnibus.p", null=True, default=True),
        "Holm": any_finding(report, null=True, default=True),
    }


def unpaired(a: Values, b: Values, other: str, gap: float, random: Generator) -> dict[str, Outcome]:
    padded = np.concatenate([a, np.full(len(b) - len(a), np.nan)])
    table = {"m0": padded, "m1": np.asarray(b, float)}  # unkeyed, so that padding is no loss
    compare = partial(ask, assay.compare, random, table, rows="items", unpaired=True)
    return by_test(compare, "welch", [other], gap)


def unpaired_scores(
    noise: str, counts: tuple[int, int], gap: float, random: Generator
) -> dict[str, Outcome]:
    a, b = (NOISES[noise](random, count) for count in counts)
    return unpaired(a + gap, b, "skew-adjusted-t", gap, random)


def unpaired_passes(rate: float, counts: tuple[int, int], random: Generator) -> dict[str, Outcome]:
    a, b = (random.random(count) < rate for count in counts)
    return unpaired(a, b, "fisher", 0, random)


def gates(
    pair: Callable[[float], list[Values]], loss: float, random: Generator
) -> dict[str, Outcome]:
    better = of_scores(random, pair(0))(require_better="m0", higher_is_better=True)
    no_worse = of_scores(random, pair(loss))(
        require_no_worse="m0", tolerance=loss, higher_is_better=True
    )
    return {
        "`--require-better`": gate(better),
        "`--require-no-worse`": gate(no_worse),
    }


def pass_gates(count: int, flips: float, loss: float, random: Generator) -> dict[str, Outcome]:
    return gates(lambda lost: passes(random, count, flips, flips + lost), loss, random)


def score_gates(noise: str, count: int, random: Generator) -> dict[str, Outcome]:
    """The long tail is of losses, which a small sample is apt to miss."""
    return gates(lambda lost: score_pair(random, noise, count, lost)[::-1], 0.2, random)


def _name(noise: str, count: int, noun: str, gap: float) -> str:
    return f"{count:,} {noun}, {noise}" + (f"; power at {gap} SD" if gap else "")


TABLES = [
    Table(
        "Items that are passed or failed.",
        [
            Cell("30 items, 20% disputed", partial(pass_tests, 30, 0.1, 0.1), quick=200),
            Cell("200 items, 99% right", partial(pass_tests, 200, 0.01, 0.01)),
            Cell("2,000 items, 20% disputed", partial(pass_tests, 2000, 0.1, 0.1)),
            Cell("200 items; power at 100% against 97%", partial(pass_tests, 200, 0.03, 0)),
            Cell("500 items; power at 5 points", partial(pass_tests, 500, 0.125, 0.075)),
        ],
    ),
    Table(
        "Items with scores, by the shape of their differences.",
        [
            Cell(_name(noise, count, "items", gap), partial(item_tests, noise, count, gap))
            for noise, count, gap in [
                ("normal", 10, 0),
                ("heavy tails", 20, 0),
                ("ties", 20, 0),
                ("skewed", 20, 0),
                ("skewed", 100, 0),
                ("normal", 20, 0.6),
            ]
        ],
        warnings=WARNINGS,
    ),
    Table(
        "Metrics that are no mean of rows.",
        [
            *(
                Cell(name, partial(classifier_tests, *case))
                for name, case in {
                    "AUC 0.76, 15 positives of 30": ("auc", 30, 15, (1, 1)),
                    "AUC 0.76, 6 of 300": ("auc", 300, 6, (1, 1)),
                    "AUC 0.76, 20 of 300": ("auc", 300, 20, (1, 1)),
                    "AUC 0.98, 20 of 300": ("auc", 300, 20, (3, 3)),
                    "AUC 0.76, 500 of 1,000": ("auc", 1000, 500, (1, 1)),
                    "AUC, 20 of 300; power at 0.96 against 0.86": ("auc", 300, 20, (2.5, 1.5)),
                    "F1, 15 of 30": ("f1", 30, 15, (2, 2)),
                    "F1, 10 of 200": ("f1", 200, 10, (3, 3)),
                    "Balanced accuracy, 10 of 200": ("balanced_accuracy", 200, 10, (1, 1)),
                    "F1, 50 of 100; power at 0.89 against 0.77": ("f1", 100, 50, (2.5, 1.5)),
                }.items()
            ),
            Cell("RMSE, 100 rows, heavy tails", partial(rmse_tests, "heavy tails", 100)),
        ],
        warnings=WARNINGS,
    ),
    Table(
        "Two models on data sets. For `bayes`, with a rope of 0.1 SD, how often "
        "either is the better with a probability over 0.95.",
        [
            Cell(_name(noise, count, "sets", gap), partial(dataset_tests, noise, count, gap))
            for noise, count, gap in [
                ("normal", 8, 0),
                ("heavy tails", 15, 0),
                ("ties", 15, 0),
                ("skewed", 20, 0),
                ("normal", 15, 0.7),
            ]
        ],
        warnings=WARNINGS,
    ),
    Table(
        "Many models. For Holm and the tests of mean ranks, how often any pair is significant.",
        [
            *(
                Cell(
                    f"{models} models, " + _name(noise, count, "sets", gap),
                    partial(many_models, noise, models, count, gap),
                    quick=100 * (noise == "ties"),
                )
                for noise, models, count, gap in [
                    ("normal", 3, 10, 0),
                    ("ties", 5, 15, 0),
                    ("normal", 4, 15, 1),
                ]
            ),
            Cell("5 models, 100 items, 98% right", partial(many_passes, 0.98, 5, 100)),
            Cell("8 models, 500 items, 70% right", partial(many_passes, 0.7, 8, 500)),
        ],
    ),
    Table(
        "Unpaired models.",
        [
            *(
                Cell(
                    _name(noise, counts[0], f"against {counts[1]}", gap),
                    partial(unpaired_scores, noise, counts, gap),
                )
                for noise, counts, gap in [
                    ("normal", (8, 40), 0),
                    ("heavy tails", (20, 20), 0),
                    ("skewed", (15, 150), 0),
                    ("normal", (30, 30), 0.7),
                ]
            ),
            Cell("100 against 100, 97% right", partial(unpaired_passes, 0.97, (100, 100))),
            Cell("50 against 500, 70% right", partial(unpaired_passes, 0.7, (50, 500))),
            Cell("50 against 500, 95% right", partial(unpaired_passes, 0.95, (50, 500))),
        ],
        warnings=WARNINGS,
    ),
    Table(
        "How often a gate lets through a model that is no better, or that loses exactly the "
        "tolerance. Each should be 2.5%, and is weak above 3.25%.",
        [
            Cell("100 items, 99% right, 2 points", partial(pass_gates, 100, 0.01, 0.02)),
            Cell("100 items, none better, 3 points", partial(pass_gates, 100, 0, 0.03)),
            Cell("300 items, none better, 2 points", partial(pass_gates, 300, 0, 0.02)),
            Cell("1,000 items, 20% disputed, 1 point", partial(pass_gates, 1000, 0.1, 0.01)),
            Cell("30 items, normal", partial(score_gates, "normal", 30)),
            Cell("30 items, rare large losses", partial(score_gates, "skewed", 30)),
        ],
        warnings=WARNINGS,
    ),
]
