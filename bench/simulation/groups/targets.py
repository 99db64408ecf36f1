"""Label sets, quantiles, rankings and censored times: intervals, and paired tests.

True values are those of 200,000 rows or queries. The two models are equally good.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from statistics import NormalDist
from typing import Any, NamedTuple

import assay
import numpy as np
from numpy.random import Generator

from ..cell import Cell, Outcome, Table, ask, covers, find
from ..pairs import finds

POPULATION = 200_000  # rows or queries, from which the true values are taken

Keywords = dict[str, Any]


class Scenario(NamedTuple):
    name: str
    size: int
    draw: Callable[[Generator, int], Keywords]  # with two models that are equally good


def label_sets(labels: int, rarest: float, recall: float, random: Generator, size: int) -> Keywords:
    """Labels go together, and a row that is hard for one model is hard for the other."""
    shares = np.geomspace(0.4, rarest, labels)
    actual = random.random((size, labels)) < shares * random.uniform(0.2, 1.8, (size, 1))
    hardness = random.uniform(0.2, 1.8, (size, 1))
    chances = np.where(actual, (1 - recall) * hardness, (1 - recall) * shares * hardness)
    predicted = {name: actual ^ (random.random(actual.shape) < chances) for name in "ab"}
    return {"actual": actual, "predicted": predicted}


def quantiles(skew: float, random: Generator, size: int) -> Keywords:
    levels = [0.1, 0.5, 0.9]
    spread = np.exp(skew * random.normal(size=(size, 1)))
    points = spread * [NormalDist().inv_cdf(level) for level in levels]
    predicted = {name: points + 0.4 * spread * random.normal(size=(size, 1)) for name in "ab"}
    actual = spread[:, 0] * random.normal(size=size)
    return {"actual": actual, "predicted": predicted, "quantiles": levels}


def rankings(skill: float, random: Generator, size: int) -> Keywords:
    grades = random.choice(3, (size, 15), p=[0.85, 0.1, 0.05])
    signal = skill * random.exponential(size=(size, 1)) * grades
    return {"actual": grades, "score": {k: signal + random.normal(size=grades.shape) for k in "ab"}}


def times(skill: float, follow_up: float, random: Generator, size: int) -> Keywords:
    risk = random.normal(size=size)
    until = random.exponential(np.exp(-skill * risk))
    end = random.exponential(follow_up, size)
    scores = {name: risk + random.normal(size=size) / (1 + skill) for name in "ab"}
    return {"actual": np.minimum(until, end), "event": until <= end, "score": scores}


@cache
def true_values(scenario: Scenario, metrics: tuple[str, ...]) -> Mapping[str, float]:
    random = np.random.default_rng(0)
    report = ask(assay.score, random, metric=metrics, **scenario.draw(random, POPULATION))
    return {
        name: sum(find(report, f"results.{model}.metrics.{name}.value") for model in (0, 1)) / 2
        for name in metrics
    }


def intervals(
    scenario: Scenario, metrics: tuple[str, ...], random: Generator
) -> dict[str, Outcome]:
    report = ask(assay.score, random, metric=metrics, **scenario.draw(random, scenario.size))
    return {
        name: covers(report, f"results.0.metrics.{name}", truth, default=True)
        for name, truth in true_values(scenario, metrics).items()
    }


def tests(scenario: Scenario, metrics: tuple[str, ...], random: Generator) -> dict[str, Outcome]:
    data = scenario.draw(random, scenario.size)
    reports = {name: ask(assay.compare, random, metric=name, **data) for name in metrics}
    return {name: finds(report, null=True, default=True) for name, report in reports.items()}


def tables(kind: str, metrics: str, tested: str, scenarios: list[Scenario]) -> list[Table]:
    def cells(trial: Callable[..., dict[str, Outcome]], names: str, mark: str) -> list[Cell]:
        return [
            Cell(
                f"{mark}{each.name}",
                partial(trial, each, tuple(names.split())),
                quick=100 * (each is scenarios[0]),
            )
            for each in scenarios
        ]

    return [
        Table(f"{kind}: coverage.", cells(intervals, metrics, "")),
        Table(f"{kind}: false positives.", cells(tests, tested, "Two models, ")),
    ]


TABLES = [
    *tables(
        "Label sets",
        "f1_micro precision_micro f1_macro recall_macro f1_weighted hamming",
        "f1_micro f1_macro",
        [
            Scenario("30 rows, 4 labels", 30, partial(label_sets, 4, 0.2, 0.75)),
            Scenario("50 rows, 5 labels, 97% found", 50, partial(label_sets, 5, 0.1, 0.97)),
            Scenario("200 rows, 8 labels, down to 1%", 200, partial(label_sets, 8, 0.01, 0.7)),
            Scenario("300 rows, 40 labels, down to 0.2%", 300, partial(label_sets, 40, 0.002, 0.7)),
        ],
    ),
    *tables(
        "Quantiles",
        "pinball coverage interval_score",
        "pinball interval_score",
        [
            Scenario("30 rows, even spread", 30, partial(quantiles, 0)),
            Scenario("200 rows, lognormal spread", 200, partial(quantiles, 0.7)),
        ],
    ),
    *tables(
        "Rankings",
        "ndcg@10 map mrr P@5",
        "ndcg@10 mrr",
        [
            Scenario("20 queries", 20, partial(rankings, 1)),
            Scenario("50 queries, mostly easy", 50, partial(rankings, 10)),
        ],
    ),
    *tables(
        "Censored times",
        "c_index",
        "c_index",
        [
            Scenario("30 rows, 20 events, C = 0.7", 30, partial(times, 1, 2)),
            Scenario("40 rows, 20 events, C = 0.9", 40, partial(times, 4, 1)),
            Scenario("200 rows, 10 events, C = 0.73", 200, partial(times, 1, 0.035)),
            Scenario("200 rows, 15 events, C = 0.9", 200, partial(times, 2.5, 0.01)),
            Scenario("500 rows, 250 events, C = 0.6", 500, partial(times, 0.5, 1)),
        ],
    ),
]
