"""Tests on items, on data sets and on unpaired samples, and the gates.

Figures are false positives, or power where the row says so. "Coverage" is that of the default's
interval. Sampled tests draw 200 resamples.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from statistics import NormalDist

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, UNBOUNDED, Cell, Outcome, Report, Table, ask, find, judged, rejects
from ..pairs import RESAMPLES, Comparer, Values, by_test, finds, holds, of_predictions, of_scores

NORMAL = NormalDist()
ONE_SIDE = (0, SIZE[1] / 2)

Noise = Callable[[Generator, int], Values]

# Each has a mean of 0 and a variance of 1.
NOISES: dict[str, Noise] = {
    "normal": lambda random, count: random.normal(size=count),
    "heavy tails": lambda random, count: random.standard_t(3, count) / math.sqrt(3),
    "ties": lambda random, count: random.integers(-1, 2, count) * math.sqrt(1.5),
    "skewed": lambda random, count: random.exponential(size=count) - 1,
    "log-normal": lambda random, count: (random.lognormal(size=count) - 1.64872) / 2.16120,
    "mostly ties": lambda random, count: (
        2 * random.normal(size=count) * (random.random(count) < 0.25)
    ),
    "two spreads": lambda random, count: random.normal(0, random.choice([0.2, 1.4], count)),
}

# The median of the mean of two draws, which Wilcoxon's test is about, where it is not 0.
PSEUDOMEDIANS = {"skewed": 1.67835 / 2 - 1}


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
    return by_test(compare, "skew-adjusted-t", ["paired-t", "permutation"], gap)


def rare_zeros(count: int, random: Generator) -> dict[str, Outcome]:
    """One model's grades are a little higher, but one in twenty is 0. The means are equal."""
    b = random.uniform(0.6, 0.85, count)
    a = (b / 0.95 + random.uniform(-0.1, 0.1, count)) * (random.random(count) > 0.05)
    compare = partial(of_scores(random, [a, b]), min=0, max=1)
    return by_test(compare, "skew-adjusted-t", ["paired-t"], 0)


def plain_grades(count: int, spread: float, random: Generator) -> dict[str, Outcome]:
    """No grade is near a limit. A t test that knew the spread would have 80% power."""
    gap, b = 2.8 * spread / math.sqrt(count), random.uniform(0.5, 0.55, count)
    a = b + gap + spread * math.sqrt(3) * random.uniform(-1, 1, count)
    compare = partial(of_scores(random, [a, b]), min=0, max=1)
    return by_test(compare, "skew-adjusted-t", ["paired-t"], gap)


def weighted_tests(noise: str, count: int, gap: float, random: Generator) -> dict[str, Outcome]:
    actual = random.normal(size=count)
    a, b = (actual + 20 + error for error in score_pair(random, noise, count, gap))
    weights = random.lognormal(size=count)
    compare = of_predictions(random, actual, "predicted", a, b, metric="mae", weight=weights)
    return by_test(compare, "skew-adjusted-t", ["paired-t", "cr2"], gap)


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
    if metric == "auc":
        return by_test(compare, "Default", ["delong", "cr2"], truths[0] - truths[1])
    return metric_tests(compare, truths[0] - truths[1])


def metric_tests(compare: Comparer, difference: float) -> dict[str, Outcome]:
    found = by_test(compare, "Default", ["cr2"], difference)
    old = compare(test="bootstrap", resamples=RESAMPLES)
    found["bootstrap"] = finds(old, null=difference == 0)
    return found | {"bootstrap's coverage": holds(old, difference)._replace(default=False)}


def traded_recalls(random: Generator) -> dict[str, Outcome]:
    """One model alone misses 7% of the positives, and the other alone 7% of the negatives."""
    actual = (np.arange(200) < 12).astype(int)
    missed = random.random(200) < 0.07
    a, b = (np.where(missed, label, actual) for label in (0, 1))
    compare = of_predictions(
        random, actual, "predicted", a, b, metric="balanced_accuracy", problem="classification"
    )
    return metric_tests(compare, 0)


def macro_tests(
    classes: int, count: int, rates: tuple[float, float], random: Generator
) -> dict[str, Outcome]:
    """Classes are equally common and errors are spread evenly, so macro F1 is the accuracy."""
    actual = random.integers(classes, size=count)
    a, b = (
        (actual + random.integers(1, classes, count) * (random.random(count) > rate)) % classes
        for rate in rates
    )
    compare = of_predictions(
        random, actual, "predicted", a, b, metric="f1_macro", problem="classification"
    )
    return metric_tests(compare, rates[0] - rates[1])


@cache
def average_precision(share: float, separation: float) -> float:
    recalls = (np.arange(2000) + 0.5) / 2000
    false = np.array([NORMAL.cdf(NORMAL.inv_cdf(recall) - separation) for recall in recalls])
    return float(np.mean(share * recalls / (share * recalls + (1 - share) * false)))


def classifier_truth(metric: str, share: float, separation: float) -> float:
    if metric == "auc":
        return NORMAL.cdf(separation / math.sqrt(2))
    if metric == "average_precision":
        return average_precision(share, separation)
    rate = NORMAL.cdf(separation / 2)
    f1 = 2 * share * rate / (share + share * rate + (1 - share) * (1 - rate))
    called = share * rate + (1 - share) * (1 - rate)
    mcc = (2 * rate - 1) * math.sqrt(share * (1 - share) / called / (1 - called))
    return {"f1": f1, "balanced_accuracy": rate, "recall": rate, "mcc": mcc}[metric]


def rmse_tests(noise: str, count: int, random: Generator) -> dict[str, Outcome]:
    actual = random.normal(size=count)
    a, b = (actual + NOISES[noise](random, count) for _ in range(2))
    compare = of_predictions(random, actual, "predicted", a, b, metric="rmse")
    return metric_tests(compare, 0)


def dataset_tests(noise: str, count: int, gap: float, random: Generator) -> dict[str, Outcome]:
    scores = score_pair(random, noise, count, gap - PSEUDOMEDIANS.get(noise, 0))
    compare = of_scores(random, scores, "datasets")
    found = by_test(compare, "wilcoxon", ["sign"], gap)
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
    compare = of_scores(random, scores, "datasets")
    report = compare()
    return {
        "Friedman": rejects(report, "omnibus.p", null=null, default=True),
        "Holm": any_finding(report, null=null, default=True),
        "nemenyi": any_finding(compare(test="nemenyi"), null=null),
        "bonferroni-dunn": any_finding(compare(test="bonferroni-dunn", baseline="m0"), null=null),
    }


def many_passes(rate: float, models: int, count: int, random: Generator) -> dict[str, Outcome]:
    report = of_scores(random, list(random.random((models, count)) < rate))()
    return {
        "Cochran": rejects(report, "omnibus.p", null=True, default=True),
        "Holm": any_finding(report, null=True, default=True),
    }


def unpaired(
    a: Values, b: Values, others: list[str], gap: float, random: Generator
) -> dict[str, Outcome]:
    padded = np.concatenate([a, np.full(len(b) - len(a), np.nan)])
    table = {"m0": padded, "m1": np.asarray(b, float)}  # unkeyed, so that padding is no loss
    compare = partial(ask, assay.compare, random, table, rows="items", unpaired=True)
    return by_test(compare, "Default", ["welch", *others], gap)


def unpaired_scores(
    noise: str, counts: tuple[int, int], gap: float, random: Generator
) -> dict[str, Outcome]:
    a, b = (NOISES[noise](random, count) for count in counts)
    return unpaired(a + gap, b, [], gap, random)


def unpaired_passes(
    rates: tuple[float, float], counts: tuple[int, int], random: Generator
) -> dict[str, Outcome]:
    a, b = (random.random(count) < rate for rate, count in zip(rates, counts, strict=True))
    return unpaired(a, b, ["fisher"], rates[0] - rates[1], random)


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
    power = f"; power at {gap} SD" if gap else ""
    return f"{count:,} {noun}, {noise}{power}" + " †" * (noise == "two spreads")


TABLES = [
    Table(
        "Items that are passed or failed.",
        [
            Cell("30 items, 20% disputed", partial(pass_tests, 30, 0.1, 0.1), quick=200),
            Cell("200 items, 99% right", partial(pass_tests, 200, 0.01, 0.01)),
            Cell("2,000 items, 20% disputed", partial(pass_tests, 2000, 0.1, 0.1)),
            Cell("12 items, 60% disputed †", partial(pass_tests, 12, 0.3, 0.3)),
            Cell("60 items; power at 15 points †", partial(pass_tests, 60, 0.21, 0.06)),
            Cell("200 items; power at 100% against 97%", partial(pass_tests, 200, 0.03, 0)),
            Cell("500 items; power at 5 points", partial(pass_tests, 500, 0.125, 0.075)),
        ],
    ),
    Table(
        "Items with scores, by the shape of their differences.",
        [
            *(
                Cell(_name(noise, count, "items", gap), partial(item_tests, noise, count, gap))
                for noise, count, gap in [
                    ("normal", 10, 0),
                    ("heavy tails", 20, 0),
                    ("ties", 20, 0),
                    ("skewed", 20, 0),
                    ("skewed", 100, 0),
                    ("log-normal", 30, 0),
                    ("mostly ties", 60, 0),
                    ("two spreads", 15, 0),
                    ("normal", 20, 0.6),
                    ("normal", 100, 0.27),
                ]
            ),
            *(
                Cell(
                    _name(noise, 80, "weighted rows", gap), partial(weighted_tests, noise, 80, gap)
                )
                for noise, gap in [("normal", 0), ("skewed", 0), ("normal", 0.5)]
            ),
            Cell("30 grades, rare zeros", partial(rare_zeros, 30), quick=100),
            Cell("100 grades, rare zeros", partial(rare_zeros, 100)),
            *(
                Cell(f"{count} grades, SD {spread}; power", partial(plain_grades, count, spread))
                for count, spread in [(30, 0.05), (30, 0.1), (30, 0.2), (100, 0.1)]
            ),
        ],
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
                    "Balanced accuracy, 12 of 200; power at 0.96 against 0.89": (
                        "balanced_accuracy",
                        200,
                        12,
                        (3.5, 2.5),
                    ),
                    "Recall, 10 of 100; power at 0.98 against 0.69": ("recall", 100, 10, (4, 1)),
                    "MCC, 8 of 150 †": ("mcc", 150, 8, (2, 2)),
                    "F1, 15 of 300; power at 0.81 against 0.46 †": ("f1", 300, 15, (4, 2.5)),
                    "Average precision, 10 of 200 †": ("average_precision", 200, 10, (2, 2)),
                    "Average precision, 25 of 250; power †": (
                        "average_precision",
                        250,
                        25,
                        (2.5, 1.5),
                    ),
                    "F1, 50 of 100; power at 0.89 against 0.77": ("f1", 100, 50, (2.5, 1.5)),
                }.items()
            ),
            Cell("Balanced accuracy, 12 of 200, a trade between the classes", traded_recalls),
            Cell("Macro F1, 10 classes, 80 rows †", partial(macro_tests, 10, 80, (0.8, 0.8))),
            Cell(
                "Macro F1, 10 classes, 150 rows; power at 0.9 against 0.78 †",
                partial(macro_tests, 10, 150, (0.9, 0.78)),
            ),
            Cell("RMSE, 100 rows, heavy tails", partial(rmse_tests, "heavy tails", 100)),
        ],
    ),
    Table(
        "Two models on data sets, where the truth is the shift. For `bayes`, with a rope of 0.1 "
        "SD, how often either is the better with a probability over 0.95.",
        [
            Cell(_name(noise, count, "sets", gap), partial(dataset_tests, noise, count, gap))
            for noise, count, gap in [
                ("normal", 8, 0),
                ("heavy tails", 15, 0),
                ("ties", 15, 0),
                ("skewed", 20, 0),
                ("mostly ties", 40, 0),
                ("two spreads", 25, 0),
                ("normal", 15, 0.7),
            ]
        ],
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
            Cell("100 against 100, 97% right", partial(unpaired_passes, (0.97, 0.97), (100, 100))),
            Cell("50 against 500, 70% right", partial(unpaired_passes, (0.7, 0.7), (50, 500))),
            Cell("50 against 500, 95% right", partial(unpaired_passes, (0.95, 0.95), (50, 500))),
            Cell(
                "25 against 800, 99.3% right †", partial(unpaired_passes, (0.993, 0.993), (25, 800))
            ),
            Cell(
                "80 against 120; power at 80% against 62% †",
                partial(unpaired_passes, (0.8, 0.62), (80, 120)),
            ),
        ],
    ),
    Table(
        "How often a gate lets through a model that is no better, or that loses exactly the "
        "tolerance. Each should be 2.5%, and is weak above 3.25%.",
        [
            Cell("100 items, 99% right, 2 points", partial(pass_gates, 100, 0.01, 0.02)),
            Cell("100 items, none better, 3 points", partial(pass_gates, 100, 0, 0.03)),
            Cell("300 items, none better, 2 points", partial(pass_gates, 300, 0, 0.02)),
            Cell("1,000 items, 20% disputed, 1 point", partial(pass_gates, 1000, 0.1, 0.01)),
            Cell("60 items, 6% disputed, 5 points †", partial(pass_gates, 60, 0.03, 0.05)),
            Cell("30 items, normal", partial(score_gates, "normal", 30)),
            Cell("30 items, rare large losses", partial(score_gates, "skewed", 30)),
        ],
    ),
]
