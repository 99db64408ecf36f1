"""Intervals on one test set of independent rows: each default, beside the textbook methods.

Classes are sampled too, so "5% positive" is an average. The truth comes from a formula, or from 2
million rows.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import assay
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import special, stats

from ..cell import Cell, Outcome, Table, ask, covers

Array = NDArray[Any]
Noise = Callable[[Generator, int], Array]
RESAMPLES = 300  # of the bootstraps that are shown for comparison
POPULATION = 2_000_000  # rows that stand for the truth where no formula gives it


class Source(NamedTuple):
    """`draw` gives the arguments of assay.score for so many rows."""

    name: str
    draw: Callable[[Generator, int], dict[str, Any]]
    known: Callable[[str], float] | None = None


def _score(metric: str, data: dict[str, Any], random: Generator, **flags: Any) -> Any:
    chosen = {} if metric == "mean" else {"metric": metric}
    return ask(assay.score, random, **data, **chosen, **flags)


@cache
def truth_of(source: Source, metric: str) -> float:
    if source.known is not None:
        return source.known(metric)
    random = np.random.default_rng(0)
    report = _score(metric, source.draw(random, POPULATION), random)
    return float(report["results"][0]["metrics"][metric]["value"])


def cell(metric: str, source: Source, rows: int, others: Sequence[str], quick: int = 0) -> Cell:
    def trial(random: Generator) -> dict[str, Outcome]:
        data, truth = source.draw(random, rows), truth_of(source, metric)
        path = f"results.0.metrics.{metric}"
        found = {"Default": covers(_score(metric, data, random), path, truth, default=True)}
        for method in others:
            report = _score(metric, data, random, interval=method, resamples=RESAMPLES)
            found[f"`{method}`"] = covers(report, path, truth)
        return found

    return Cell(f"{metric}: {source.name}, n = {rows:,}", trial, quick)


def classifier(
    name: str, sizes: Sequence[float], recalls: Sequence[float], pull: float = 1, **flags: Any
) -> Source:
    """Classes are sampled in these proportions, and draw errors by that to the power `pull`."""
    shares = np.divide(sizes, sum(sizes))
    wrong = shares**pull * (1 - np.eye(len(shares)))
    wrong *= (np.subtract(1, recalls) / wrong.sum(axis=1))[:, None]
    cells = (shares[:, None] * (wrong + np.diag(recalls))).ravel()
    cumulative = np.cumsum(cells)[:-1]
    flags |= {"problem": "classification"}

    def draw(random: Generator, rows: int) -> dict[str, Any]:
        drawn = np.searchsorted(cumulative, random.random(rows), side="right")
        actual, predicted = np.divmod(drawn, len(shares))
        return {"actual": actual, "predicted": predicted, **flags}

    def known(metric: str) -> float:
        actual, predicted = np.divmod(np.arange(len(cells)), len(shares))
        result = assay.score(
            actual=actual, predicted=predicted, weight=cells, metric=metric, **flags
        )
        return float(result.to_dict()["results"][0]["metrics"][metric]["value"])

    return Source(name, draw, known)


def right(share: float) -> Source:
    return classifier(f"{share:.1%} right", [1, 1], [share, share])


def many(count: int, power: float, best: float, worst: float, pull: float = 1) -> Source:
    """Classes are sized 1 / rank^power, and their recalls fall evenly with rank."""
    name = f"{count} equal classes" if power == 0 else f"{count} classes, sized 1/rank"
    name += f"^{power}" if power not in (0, 1) else ""
    name += f", {best:.0%}" + (f" to {worst:.0%}" if worst != best else "") + " found"
    name += ", errors spread evenly" if pull == 0 else ""
    sizes = [rank**-power for rank in range(1, count + 1)]
    return classifier(name, sizes, list(np.linspace(best, worst, count)), pull)


def weighted(source: Source) -> Source:
    """The weights say nothing of the rows, so the truth is the same."""

    def draw(random: Generator, rows: int) -> dict[str, Any]:
        return source.draw(random, rows) | {"weight": random.lognormal(0, 0.7, rows)}

    return Source(f"{source.name}, log-normal weights", draw, partial(truth_of, source))


def _draw_heavy_errors(random: Generator, rows: int) -> dict[str, Any]:
    is_heavy, actual = random.random(rows) < 0.1, random.integers(2, size=rows)
    is_wrong = random.random(rows) < np.where(is_heavy, 0.3, 0.02)
    return {"actual": actual, "predicted": actual ^ is_wrong, "weight": 1 + 9 * is_heavy}


def _draw_uneven_weights(random: Generator, rows: int) -> dict[str, Any]:
    return right(0.9).draw(random, rows) | {"weight": random.lognormal(size=rows)}


def _draw_heavy_surprises(random: Generator, rows: int) -> dict[str, Any]:
    is_heavy, score = random.random(rows) < 0.1, random.uniform(0, 0.05, rows)
    actual = is_heavy & (random.random(rows) < 0.25)
    return {"actual": actual, "score": score, "weight": 1 + 9 * is_heavy}


def ranker(auc: float, prevalence: float, spread: float = 1, missed: float = 0) -> Source:
    """Normal scores. Positives are `spread` times as wide, and `missed` of them look negative."""
    shift = stats.norm.ppf((auc - missed / 2) / (1 - missed)) * math.hypot(1, spread)

    def draw(random: Generator, rows: int) -> dict[str, Any]:
        actual, noise = random.random(rows) < prevalence, random.normal(size=rows)
        is_seen = actual & (random.random(rows) >= missed)
        return {"actual": actual, "score": np.where(is_seen, shift + spread * noise, noise)}

    name = f"AUC {auc}, {100 * prevalence:g}% positive"
    name += f", {spread} times as spread" if spread != 1 else ""
    return Source(name + (f", {missed:.0%} of them unseen" if missed else ""), draw)


def graded(source: Source, cuts: Sequence[float]) -> Source:
    def draw(random: Generator, rows: int) -> dict[str, Any]:
        data = source.draw(random, rows)
        return data | {"score": np.digitize(data["score"], cuts) + 2}

    return Source(f"{source.name}, cut to {len(cuts) + 1} grades", draw)


def class_ranker(name: str, sizes: Sequence[float], shift: float) -> Source:
    def draw(random: Generator, rows: int) -> dict[str, Any]:
        actual = random.choice(len(sizes), rows, p=np.divide(sizes, sum(sizes)))
        logits = random.normal(size=(rows, len(sizes))) + shift * np.eye(len(sizes))[actual]
        classes = list(range(len(sizes)))
        return {"actual": actual, "score": special.softmax(logits, axis=1), "classes": classes}

    return Source(name, draw)


def forecaster(name: str, centre: float, spread: float, boldness: float = 1) -> Source:
    """The true logits are normal, and the model multiplies them by `boldness`."""

    def draw(random: Generator, rows: int) -> dict[str, Any]:
        logits = random.normal(centre, spread, rows)
        actual = random.random(rows) < special.expit(logits)
        return {"actual": actual, "score": special.expit(boldness * logits)}

    return Source(name, draw)


NOISES: dict[str, Noise] = {
    "normal": lambda random, rows: random.normal(size=rows),
    "t5": lambda random, rows: random.standard_t(5, rows) * math.sqrt(3 / 5),
    "Laplace": lambda random, rows: random.laplace(size=rows) / math.sqrt(2),
    "5% gross": lambda random, rows: (
        random.normal(size=rows) * np.where(random.random(rows) < 0.05, 4, 1)
    ),
    "log-normal": lambda random, rows: random.lognormal(0, 0.7, rows) - math.exp(0.7**2 / 2),
}


def regressor(errors: str, size: float = 0.5, signal: str = "normal") -> Source:
    def draw(random: Generator, rows: int) -> dict[str, Any]:
        predicted = NOISES[signal](random, rows)
        return {"actual": predicted + size * NOISES[errors](random, rows), "predicted": predicted}

    name = f"{errors} errors" + (f", {signal} signal" if signal != "normal" else "")
    return Source(name + (", weak model" if size > 1 else ""), draw)


def items(name: str, noise: Noise, mean: float, **flags: Any) -> Source:
    def draw(random: Generator, rows: int) -> dict[str, Any]:
        data = {"item": np.arange(rows), "model_a": noise(random, rows)}
        return {"data": data, "rows": "items", **flags}

    return Source(name, draw, lambda _: mean)


def grades(zeros: float) -> Source:
    def noise(random: Generator, rows: int) -> Array:
        return random.uniform(0.9, 1, rows) * (random.random(rows) >= zeros)

    return items(f"0.9 to 1, but {100 * zeros:g}% score 0", noise, (1 - zeros) * 0.95)


def beta(a: float, b: float) -> Source:
    return items(f"Beta({a}, {b})", lambda random, rows: random.beta(a, b, rows), a / (a + b))


def ratings(name: str, chances: dict[int, float], **flags: Any) -> Source:
    def noise(random: Generator, rows: int) -> Array:
        return random.choice(list(chances), rows, p=list(chances.values()))

    return items(name, noise, sum(grade * chance for grade, chance in chances.items()), **flags)


RARE = classifier("5% positive, 70% found", [19, 1], [0.97, 0.7])
MISSED = classifier("5% positive, 25% found", [19, 1], [0.95, 0.25])
COSTLY = classifier(
    "5% positive, a miss costs 10",
    [19, 1],
    [0.97, 0.7],
    cost_matrix={"actual": [0, 1], "0": [0, 10], "1": [1, 0]},
)
THREE = classifier("classes of 80%, 15% and 5%", [80, 15, 5], [0.95, 0.8, 0.6])
ZIPF = classifier(
    "30 classes, sized 1/rank", [1 / k for k in range(1, 31)], [0.9 - k / 75 for k in range(30)]
)
THREE_RANKED = class_ranker("classes of 80%, 15% and 5%", [80, 15, 5], 2)
TEN_RANKED = class_ranker("10 equal classes", [1] * 10, 1.5)
CALIBRATED = forecaster("calibrated", 0, 2)
BOLD = forecaster("overconfident", 0, 4, 2)
SELDOM = forecaster("3% positive", -4, 1)
SURE_BUT_FOR_HEAVY = Source("surprises only on heavy rows", _draw_heavy_surprises)
LOG_NORMAL = items("log-normal", lambda random, rows: random.lognormal(size=rows), math.exp(0.5))
SURE = forecaster("calibrated, 98% right", 0, 30)
AP = "average_precision"

PROPORTIONS = [
    *(
        cell("accuracy", right(share), rows, ["wilson"])
        for share, rows in [(0.7, 10), (0.85, 50), (0.995, 30), (0.99, 100), (0.998, 1000)]
    ),
    cell("accuracy", Source("log-normal weights", _draw_uneven_weights), 100, ["wilson"]),
    cell("accuracy", Source("errors on heavy rows", _draw_heavy_errors), 300, ["wilson"]),
    cell("recall", RARE, 100, ["wilson"]),
    cell("precision", MISSED, 200, ["wilson"]),
]

LIMITED = ["adjusted-t", "gaffke"]
LIMITED_MEANS = [
    cell("mean", grades(0.04), 25, LIMITED, quick=300),
    cell("mean", grades(0.04), 100, LIMITED),
    cell("mean", grades(0.005), 400, LIMITED),
    cell("mean", grades(0.002), 1000, LIMITED),
    cell("mean", beta(3, 0.2), 50, LIMITED),
    cell("mean", beta(2, 2), 20, LIMITED),
    cell("mean", beta(2, 2), 100, LIMITED),
    cell("mean", beta(2, 2), 600, LIMITED),
    cell("mean", ratings("9 or 10, but 3% get 1", {1: 0.03, 9: 0.47, 10: 0.5}), 40, LIMITED),
    cell("mean", ratings("1 to 5", {1: 0.1, 2: 0.1, 3: 0.2, 4: 0.4, 5: 0.2}, min=1), 30, LIMITED),
    cell("brier", BOLD, 50, LIMITED),
    cell("brier", SELDOM, 50, LIMITED),
    cell("brier", weighted(SELDOM), 80, LIMITED),
    cell("brier", SELDOM, 300, LIMITED),
    cell("brier", SURE, 100, LIMITED),
    cell("brier", SURE_BUT_FOR_HEAVY, 100, LIMITED),
    cell("cost", COSTLY, 100, ["adjusted-delta", "gaffke"]),
    cell("cost", COSTLY, 600, ["adjusted-delta", "gaffke"]),
]

MEANS = [
    cell("mse", regressor("normal"), 30, ["t"]),
    cell("mse", regressor("normal"), 200, ["t"]),
    cell("mse", regressor("t5"), 200, ["t"], quick=300),
    cell("mse", regressor("log-normal"), 200, ["t"]),
    cell("rmse", regressor("Laplace"), 100, ["t"]),
    cell("mae", regressor("t5"), 30, ["t"]),
    cell("log_loss", CALIBRATED, 30, ["t"]),
    cell("log_loss", BOLD, 100, ["t"]),
    cell("log_loss", SELDOM, 50, ["adjusted-t", "t"]),
    cell("log_loss", SURE, 100, ["adjusted-t", "t"]),
    cell("mean", items("normal", NOISES["normal"], 0), 10, ["t"]),
    cell("mean", LOG_NORMAL, 100, ["t"]),
]

LONG_TAILS = [
    cell("mse", regressor("t5"), 30, ["t"]),
    cell("mse", regressor("log-normal"), 30, ["t"]),
    cell("mse", regressor("5% gross"), 60, ["t"]),
    cell("mean", LOG_NORMAL, 10, ["t"]),
    cell("r2", regressor("log-normal"), 30, ["bca"]),
]

DELONG = ["delong", "delong-logit"]
AUCS = [
    cell("auc", ranker(0.75, 0.5), 200, DELONG),
    cell("auc", ranker(0.8, 0.07), 100, DELONG),
    cell("auc", ranker(0.95, 0.1), 200, DELONG, quick=300),
    cell("auc", ranker(0.95, 0.1, spread=2.5), 200, DELONG),
    cell("auc", ranker(0.97, 0.2, missed=0.04), 300, DELONG),
    cell("auc", ranker(0.99, 0.3), 300, DELONG),
    cell("auc", graded(ranker(0.9, 0.2), [0, 1, 2]), 80, DELONG),
    cell("auc", graded(ranker(0.8, 0.1), [2.3]), 200, DELONG),
    cell("auc", THREE_RANKED, 150, DELONG),
    cell("auc_hand_till", TEN_RANKED, 60, DELONG),
]

CLASSES = [
    cell("f1", RARE, 100, ["bca"]),
    cell("f1", MISSED, 400, ["bca", "bootstrap"]),
    cell("mcc", right(0.97), 60, ["bca"]),
    cell("mcc", RARE, 100, ["bca"], quick=300),
    cell("mcc", RARE, 2000, ["bca"]),
    cell("kappa", right(0.8), 30, ["bca"]),
    cell("kappa", MISSED, 100, ["bca"]),
    cell("balanced_accuracy", RARE, 100, ["bca"]),
    cell("balanced_accuracy", THREE, 200, ["bca"]),
    cell("precision_macro", THREE, 100, ["bca"]),
    cell("f1_macro", THREE, 60, ["bca"]),
    cell("fbeta:beta=2", RARE, 100, ["bca"]),
    cell("fbeta:beta=3", MISSED, 200, ["bca"]),
    cell("kappa", ZIPF, 150, ["bca"]),
]

OLD = ["adjusted-delta"]
CLASS_MEANS = [
    cell("f1_macro", many(20, 0, 0.7, 0.7), 150, [*OLD, "bca"]),
    cell("f1_macro", many(20, 1, 0.9, 0.5), 1000, OLD),
    cell("f1_macro", ZIPF, 150, [*OLD, "bca"]),
    cell("f1_macro", many(50, 0, 0.7, 0.7), 200, [*OLD, "bca"], quick=200),
    cell("f1_macro", many(100, 1, 0.9, 0.5), 1000, [*OLD, "bca"]),
    cell("f1_macro", many(500, 0, 0.7, 0.7), 150, OLD),
    cell("f1_macro", many(500, 1, 0.9, 0.5), 1000, OLD),
    cell("f1_macro", many(500, 1, 0.9, 0.5), 20000, OLD),
    cell("precision_macro", many(500, 1, 0.9, 0.5, pull=0), 1000, OLD),
    cell("balanced_accuracy", ZIPF, 300, [*OLD, "bca"]),
    cell("recall_macro", many(500, 1, 0.9, 0.5), 1000, OLD),
    cell("f1_weighted", ZIPF, 150, OLD),
    cell("precision_weighted", many(100, 0, 0.7, 0.7), 1000, OLD),
]

UNTUNED_CLASS_MEANS = [
    cell("f1_macro", many(6, 2, 0.95, 0.6), 150, OLD),
    cell("f1_macro", many(77, 0, 0.99, 0.8), 400, OLD),
    cell("f1_macro", many(200, 1.3, 0.95, 0.3), 3000, OLD),
    cell("f1_macro", weighted(many(60, 0.7, 0.85, 0.6)), 300, OLD),
    cell("fbeta:beta=2", many(150, 0.8, 0.5, 0.2, pull=0), 600, OLD),
    cell("precision_macro", many(40, 1.3, 0.6, 0.9), 250, OLD),
    cell("balanced_accuracy", many(300, 1.2, 0.95, 0.2), 2000, OLD),
    cell("specificity", many(80, 1, 0.8, 0.6), 300, OLD),
]

OTHERS = [
    cell(AP, ranker(0.7, 0.07), 100, ["bca"]),
    cell(AP, ranker(0.75, 0.5), 50, ["bca"]),
    cell(AP, ranker(0.65, 0.8), 60, ["bca"]),
    cell(AP, ranker(0.95, 0.1), 200, ["bca", "bootstrap"]),
    cell(AP, ranker(0.99, 0.3), 100, ["bca"]),
    cell(AP, ranker(0.9, 0.005), 6000, ["delta"]),
    cell(AP, THREE_RANKED, 150, ["delta"]),
    cell(AP, TEN_RANKED, 100, ["delta"]),
    cell(AP, class_ranker("40 classes, sized 1/rank", [1 / k for k in range(1, 41)], 2), 300, []),
    cell("r2", regressor("normal"), 30, ["bca"]),
    cell("r2", regressor("normal", 3), 200, ["bca"]),
    cell("r2", regressor("t5"), 200, ["bca"], quick=300),
    cell("r2", regressor("t5"), 6000, ["delta"]),
    cell("rae", regressor("Laplace"), 30, ["bca"]),
    cell("correlation", regressor("Laplace", 2), 15, ["bca"]),
    cell("correlation", regressor("t5", signal="log-normal"), 100, ["bca"]),
    cell("correlation_squared", regressor("normal", 8), 100, ["bca"]),
    cell("calibration_slope", CALIBRATED, 40, ["bca", "delta"]),
    cell("calibration_slope", BOLD, 200, ["bca", "delta"]),
    cell("calibration_slope", SELDOM, 300, ["bca", "delta"]),
    cell("calibration_slope", weighted(CALIBRATED), 100, ["bca", "delta"]),
    cell("ece", CALIBRATED._replace(known=lambda _: 0), 200, ["bca"]),
    cell("ece", SELDOM._replace(known=lambda _: 0), 500, []),
    cell("ece", BOLD, 50, []),
    cell("ece", BOLD, 1000, []),
    cell("ece", forecaster("slightly overconfident", 0, 2, 1.2), 500, []),
]

TABLES = [
    Table(caption, cells, widths=True)
    for caption, cells in [
        ("Coverage for proportions.", PROPORTIONS),
        ("Coverage for means with known limits.", LIMITED_MEANS),
        ("Coverage for means without limits.", MEANS),
        ("The stated limit: few rows, of values with no limit and a long tail.", LONG_TAILS),
        ("Coverage for AUC.", AUCS),
        ("Coverage for other metrics of predicted classes.", CLASSES),
        ("Coverage for means over many classes.", CLASS_MEANS),
        ("The same, where the method's constants were not chosen.", UNTUNED_CLASS_MEANS),
        (
            f"Coverage for the rest. Here and above, a bootstrap draws {RESAMPLES} resamples.",
            OTHERS,
        ),
    ]
]
