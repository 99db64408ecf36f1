"""Metrics at a cutoff, of risks and of quantities: default intervals and paired tests.

Each metric has its default parameters.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import assay
import numpy as np
from numpy.random import Generator
from scipy import signal, special, stats

from ..cell import SIZE, UNBOUNDED, Cell, Outcome, Table, ask, covers, find, judged, note_codes
from ..pairs import Values, finds

POPULATION = 500_000  # rows that stand for the truth
CLUSTER_ROWS = 10
QUICK = 100  # trials of the cells in CHECKED

AT_CUTOFF = ("partial_auc", "recall_at_fpr", "precision_at_recall", "lift", "ks")
OF_RISKS = ("calibration_slope", "calibration_intercept", "observed_expected", "net_benefit", "npv")
OF_QUANTITIES = ("mape", "smape", "rmsle", "median_ae", "pinball:quantile=0.9", "mase")
OF_GRADES = ("kappa:weights=linear", "kappa:weights=quadratic")


class Source(NamedTuple):
    """`draw` gives the truth, two equally good models' outputs of this `kind`, and flags."""

    name: str
    kind: str
    draw: Callable[[Generator, int], tuple[Values, Values, dict[str, Any]]]


def _noise(random: Generator, rows: int, correlation: float = 0.7) -> Values:
    """Standard normal, for each of two models."""
    own = math.sqrt(1 - correlation) * random.normal(size=(2, rows))
    return math.sqrt(correlation) * random.normal(size=rows) + own


def ranker(auc: float, prevalence: float, correlation: float = 0.7, step: float = 0) -> Source:
    """Normal scores, as calibrated risks. With `step` they are first rounded, and so tie."""
    shift = stats.norm.ppf(auc) * math.sqrt(2)

    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        actual = random.random(rows) < prevalence
        scores = _noise(random, rows, correlation) + shift * actual
        scores = np.round(scores / step) * step if step else scores
        logits = special.logit(prevalence) + shift * (scores - shift / 2) if shift else scores
        return actual, special.expit(logits), {}

    name = f"AUC {auc}, {100 * prevalence:g}% positive" + (", tied" if step else "")
    return Source(name + (f", r = {correlation}" if correlation != 0.7 else ""), "score", draw)


def forecaster(name: str, error: Callable[[Values], Values], *, whole: bool = False) -> Source:
    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        level = random.lognormal(3, 0.4, rows)
        actual = level * np.exp(0.1 * random.normal(size=rows))
        predicted = level * np.exp(error(_noise(random, rows)))
        rounded = np.ceil if whole else np.asarray
        return rounded(actual), rounded(predicted), {"problem": "regression"}

    return Source(name, "predicted", draw)


def _draw_series(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
    level = 50 + signal.lfilter([1], [1, -0.8], random.normal(size=rows + 50))[50:]
    errors = signal.lfilter([1], [1, -0.5], _noise(random, rows + 50))[:, 50:]
    return level, level + errors, {"time": np.arange(rows)}


def grader(spread: float, far: float = 0) -> Source:
    """Five grades; a share `far` of the predictions are at random."""

    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        actual = random.choice(5, rows, p=[0.35, 0.25, 0.2, 0.12, 0.08])
        near = np.clip(np.round(actual + spread * _noise(random, rows)), 0, 4).astype(int)
        predicted = np.where(random.random((2, rows)) < far, random.integers(5, size=rows), near)
        return actual, predicted, {"problem": "classification"}

    return Source(f"noise {spread}" + (f", {far:.0%} at random" if far else ""), "predicted", draw)


def weighted(source: Source) -> Source:
    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        actual, outputs, given = source.draw(random, rows)
        return actual, outputs, given | {"weight": random.lognormal(0, 0.7, rows)}

    return Source(f"{source.name}, weighted", source.kind, draw)


def clustered(source: Source) -> Source:
    """Half of a cluster's rows are copies of its first."""

    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        actual, outputs, given = source.draw(random, rows)
        own, cluster = np.arange(rows), np.arange(rows) // CLUSTER_ROWS
        taken = np.where(random.random(rows) < 0.5, cluster * CLUSTER_ROWS, own)
        return actual[taken], outputs[:, taken], given | {"cluster": cluster}

    return Source(f"{source.name}, in clusters", source.kind, draw)


def folded(source: Source) -> Source:
    """Ten stratified folds of one fixed model's scores."""

    def draw(random: Generator, rows: int) -> tuple[Values, Values, dict[str, Any]]:
        actual, outputs, given = source.draw(random, rows)
        places = np.argsort(np.argsort(actual, kind="stable"))
        return actual, outputs, given | {"fold": places % 10}

    return Source(f"{source.name}, in folds", source.kind, draw)


def _score(source: Source, metrics: Sequence[str], random: Generator, rows: int) -> Any:
    actual, outputs, given = source.draw(random, rows)
    given |= {"actual": actual, source.kind: outputs[0]}
    return ask(assay.score, random, metric=list(metrics), **given)


@cache
def _truths(source: Source, metrics: Sequence[str]) -> Mapping[str, float]:
    found = _score(source, metrics, np.random.default_rng(0), POPULATION)["results"][0]["metrics"]
    truths = {metric: found[metric]["value"] for metric in metrics}
    return truths | ({"ks": 0} if "ks" in truths and source.name.startswith("AUC 0.5,") else {})


def _column(metric: str) -> str:
    return f"`{metric}`"


def coverage(metrics: Sequence[str], source: Source, rows: int) -> Cell:
    def trial(random: Generator) -> dict[str, Outcome]:
        report = _score(source, metrics, random, rows)
        found, truths = find(report, "results.0.metrics") or {}, _truths(source, metrics)
        return {
            _column(name): covers(report | {"it": found.get(name)}, "it", truth, default=True)
            for name, truth in truths.items()
        }

    return Cell(f"{source.name}, n = {rows:,}", trial, QUICK if (source, rows) in CHECKED else 0)


def size(metrics: Sequence[str], source: Source, rows: int) -> Cell:
    def trial(random: Generator) -> dict[str, Outcome]:
        actual, (a, b), given = source.draw(random, rows)
        given |= {"actual": actual, source.kind: {"a": a, "b": b}}
        reports = {name: ask(assay.compare, random, metric=name, **given) for name in metrics}
        return {_column(name): finds(reports[name], null=True, default=True) for name in metrics}

    return Cell(f"{source.name}, n = {rows:,}", trial, QUICK if (source, rows) in CHECKED else 0)


def noted(
    source: Source, rows: int, fault: str, change: Callable[[Values], Values], *, null: bool
) -> Cell:
    """`change` is of the calibrated logits."""

    def trial(random: Generator) -> dict[str, Outcome]:
        actual, (risks, _), given = source.draw(random, rows)
        said = special.expit(change(special.logit(risks)))
        report = ask(assay.score, random, actual=actual, score=said, **given)
        is_noted = "miscalibrated" in note_codes(report)
        found = {"Noted": judged(report, is_noted, SIZE if null else UNBOUNDED, default=null)}
        curve = (find(report, "results.0") or {}).get("calibration", {}).get("curve")
        if curve:
            point = curve[random.integers(len(curve))]
            truth = float(np.interp(point["probability"], *_true_curve(change)))
            found["Band covers"] = covers(report | point, "observed", truth, default=True)
        return found

    return Cell(f"{fault}: {source.name}, n = {rows:,}", trial)


@cache
def _true_curve(change: Callable[[Values], Values]) -> tuple[Values, Values]:
    logits = np.linspace(-20, 20, 20001)
    return special.expit(change(logits)), special.expit(logits)


def _calibrated(source: Source, rows: int) -> Cell:
    return noted(source, rows, "calibrated", np.asarray, null=True)


USUAL, RARE, STRONG = ranker(0.8, 0.3), ranker(0.85, 0.02), ranker(0.97, 0.2)
TIED = ranker(0.8, 0.3, step=0.8)
CHECKED = [(TIED, 200)]
RANKERS = [
    (USUAL, 50),
    (USUAL, 200),
    (USUAL, 2000),
    (RARE, 500),
    (RARE, 3000),
    (STRONG, 100),
    (STRONG, 500),
    (ranker(0.65, 0.8), 100),
    (ranker(0.5, 0.3), 300),
    (TIED, 200),
    (weighted(USUAL), 200),
    (clustered(USUAL), 300),
    (folded(USUAL), 300),
    (folded(RARE), 1500),
]
ALIKE = [(ranker(0.8, 0.3, 0.97), 200), (ranker(0.8, 0.3, 0), 50)]
PLAIN = forecaster("log-normal errors", lambda noise: 0.2 * noise)
FORECASTERS = [
    (PLAIN, 15),
    (PLAIN, 60),
    (PLAIN, 500),
    (forecaster("long tails", lambda noise: 0.1 * np.sinh(noise)), 60),
    (forecaster("whole numbers", lambda noise: 0.2 * noise, whole=True), 100),
    (weighted(PLAIN), 100),
    (Source("a series", "predicted", _draw_series), 100),
]
GRADERS = [(grader(0.7), 30), (grader(0.7), 200), (grader(0.3), 50), (grader(0.4, 0.05), 100)]
FAMILIES = [
    ("at a cutoff", AT_CUTOFF, RANKERS, ALIKE),
    ("of risks", OF_RISKS, RANKERS, ALIKE),
    ("of quantities", OF_QUANTITIES, FORECASTERS, []),
    ("of ordered classes", OF_GRADES, GRADERS, []),
]

TABLES = [
    *(
        Table(f"Coverage of metrics {noun}.", [coverage(metrics, *each) for each in cases])
        for noun, metrics, cases, _ in FAMILIES
    ),
    *(
        Table(
            f"True nulls rejected by the paired tests of metrics {noun}.",
            [size(metrics, *each) for each in [*cases, *more]],
        )
        for noun, metrics, cases, more in FAMILIES
    ),
    Table(
        "How often `miscalibrated` is noted, and the curve's band covers at one of its points.",
        [
            *(_calibrated(USUAL, rows) for rows in (30, 200, 2000)),
            _calibrated(RARE, 300),
            _calibrated(RARE, 5000),
            _calibrated(STRONG, 200),
            _calibrated(weighted(USUAL), 300),
            _calibrated(clustered(USUAL), 300),
            noted(USUAL, 20000, "odds 5% too low", lambda logits: logits - 0.05, null=True),
            noted(RARE, 1000, "odds 4.5 times too low", lambda logits: logits - 1.5, null=False),
            noted(USUAL, 500, "slope 0.6", lambda logits: logits / 0.6, null=False),
            noted(USUAL, 3000, "bent", lambda x: x + 0.5 * np.sin(2 * x), null=False),
        ],
    ),
]
