"""Two AUCs on few positives.

Scores are normal, and r is their correlation between the models. The negatives' have a spread of 1.
"""

import math
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..cell import Cell, Outcome, Table
from ..pairs import by_test, of_predictions


class Pair(NamedTuple):
    """Binormal scores. The negatives' have a spread of 1."""

    positives: int
    negatives: int
    aucs: tuple[float, float]
    spreads: tuple[float, float]  # of the positives' scores
    correlation: float
    mark: str = ""

    @property
    def name(self) -> str:
        aucs = " and ".join(map(str, dict.fromkeys(self.aucs)))
        return (
            f"{self.mark}{self.positives} + {self.negatives}, AUC {aucs}, "
            f"spreads {self.spreads[0]} and {self.spreads[1]}, r = {self.correlation}"
        )


def trial(pair: Pair, random: Generator) -> dict[str, Outcome]:
    actual = np.repeat([1, 0], [pair.positives, pair.negatives])
    shared, *own = random.normal(size=(3, len(actual)))
    scores = []
    for auc, spread, part in zip(pair.aucs, pair.spreads, own, strict=True):
        noise = math.sqrt(pair.correlation) * shared + math.sqrt(1 - pair.correlation) * part
        shift = NormalDist().inv_cdf(auc) * math.hypot(1, spread)
        scores.append(np.where(actual, shift + spread * noise, noise))
    compare = of_predictions(random, actual, "score", scores[0], scores[1], metric="auc")
    return by_test(compare, "adjusted-delong", ["cr2", "delong"], pair.aucs[0] - pair.aucs[1])


NULLS = [
    Pair(12, 200, (0.8, 0.8), (1, 1), 0.5),
    Pair(12, 200, (0.8, 0.8), (0.5, 2), 0.5),
    Pair(12, 200, (0.9, 0.9), (0.5, 2), 0.5),
    Pair(25, 200, (0.9, 0.9), (1, 3), 0.8),
    Pair(25, 200, (0.95, 0.95), (0.3, 3), 0),
    Pair(40, 300, (0.9, 0.9), (0.5, 2), 0.5),
    Pair(20, 20, (0.9, 0.9), (0.5, 2), 0.5),
    Pair(15, 85, (0.85, 0.85), (0.7, 2.5), 0.3, "† "),
    Pair(18, 600, (0.88, 0.88), (1, 2), 0.6, "† "),
    Pair(30, 120, (0.75, 0.75), (0.4, 1.5), 0.7, "† "),
]
GAPS = [
    Pair(12, 200, (0.9, 0.78), (1, 1), 0.5),
    Pair(12, 200, (0.96, 0.85), (1, 1), 0.5),
    Pair(25, 200, (0.85, 0.78), (1, 1), 0.9),
    Pair(25, 200, (0.9, 0.75), (2, 0.5), 0.5),
    Pair(30, 120, (0.85, 0.72), (1, 1), 0.5, "† "),
]

TABLES = [
    Table(
        "False positives, and the coverage of the default's interval.",
        [Cell(pair.name, partial(trial, pair), quick=150 * (pair is NULLS[2])) for pair in NULLS],
        heading="Positives + negatives",
    ),
    Table(
        "Power.",
        [Cell(pair.name, partial(trial, pair)) for pair in GAPS],
        heading="Positives + negatives",
    ),
]
