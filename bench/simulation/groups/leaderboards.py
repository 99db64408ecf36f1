"""Many models on the same items: rank intervals, the best group, and the winner's true score.

Equal models are the hardest case. In clusters, each model has its own strength on each.
"""

from collections.abc import Callable
from functools import partial

import assay
import numpy as np
from numpy.random import Generator

from ..cell import COVERAGE, Cell, Outcome, Table, covers, find, judged
from ..layout import Array, ask_about_scores, unequal_clusters

Draw = Callable[[Generator, Array], Array]  # from strengths by model and item, to scores


def normal(random: Generator, strengths: Array) -> Array:
    return random.normal(strengths)


def log_normal(random: Generator, strengths: Array) -> Array:
    return random.lognormal(strengths)


def pass_fail(random: Generator, strengths: Array) -> Array:
    return (random.normal(strengths) > 0).astype(float)


KINDS: dict[Draw, str] = {normal: "Normal", log_normal: "Log-normal", pass_fail: "Pass/fail"}


def rank_trial(
    draw: Draw, abilities: Array, items: int, cluster_count: int, random: Generator
) -> dict[str, Outcome]:
    strengths, clusters = abilities[:, None] + random.normal(0, 0.5, items), None
    if cluster_count:  # each model has its own strength on each cluster
        clusters = unequal_clusters(items, cluster_count)
        strengths += random.normal(0, 0.5, (len(abilities), cluster_count))[:, clusters]
    report = ask_about_scores(assay.compare, random, draw(random, strengths), clusters)
    holds = all(
        model["rank"]["low"] <= 1 + sum(abilities > ability)
        and sum(abilities >= ability) <= model["rank"]["high"]
        for model, ability in zip(report["models"], abilities, strict=True)
    )
    best_is_in = find(report, "models.0.in_best_group")
    return {
        "All rank intervals": judged(report, holds, COVERAGE, default=True),
        "Best is in the group": judged(report, best_is_in, COVERAGE, default=True),
        "Last is left out": judged(report, not find(report, "models.-1.in_best_group")),
    }


def rank_cell(
    draw: Draw, models: int, items: int, clusters: int = 0, spread: float = 0, quick: int = 0
) -> Cell:
    kind = KINDS[draw]
    grouping = f" in {clusters} unequal clusters" if clusters else ""
    name = f"{kind}, {models} {'graded' if spread else 'equal'} models, {items} items{grouping}"
    abilities = np.linspace(spread, 0, models)
    return Cell(name, partial(rank_trial, draw, abilities, items, clusters), quick)


def winner_trial(accuracies: Array, items: int, random: Generator) -> dict[str, Outcome]:
    scores = random.binomial(1, accuracies[:, None], (len(accuracies), items))
    report = ask_about_scores(assay.score, random, scores)
    truth = accuracies[int(find(report, "winners.0.model"))]
    return {
        "`naive`": covers(report, "winners.0.naive", truth),
        "`corrected`": covers(report, "winners.0.corrected", truth, default=True),
    }


TABLES = [
    Table(
        "How often every model's interval holds its true rank (among equals, every rank), the "
        "best model is in the best group, and the worst is not.",
        [
            rank_cell(normal, 3, 10, quick=200),
            rank_cell(normal, 10, 150),
            rank_cell(log_normal, 10, 20),
            rank_cell(pass_fail, 10, 150),
            rank_cell(pass_fail, 10, 150, spread=0.6),
            rank_cell(normal, 6, 40, spread=1),
            rank_cell(pass_fail, 10, 150, clusters=5),
            rank_cell(pass_fail, 10, 150, clusters=30),
        ],
        heading="Scores",
    ),
    Table(
        "Coverage of the true accuracy of the model that scored best.",
        [
            Cell("20 models at 70%, 50 items", partial(winner_trial, np.full(20, 0.7), 50)),
            Cell("5 models at 95%, 50 items", partial(winner_trial, np.full(5, 0.95), 50)),
            Cell(
                "10 models from 60% to 80%, 100 items",
                partial(winner_trial, np.linspace(0.6, 0.8, 10), 100),
            ),
        ],
        widths=True,
    ),
]
