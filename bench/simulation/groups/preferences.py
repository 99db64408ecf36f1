"""Votes, judges and stopping early.

Votes follow the Bradley-Terry model, and each prompt, given as a cluster, has its own taste. "First
side" is how often an advantage is claimed where there is none. "Wald's" is the published interval
for a judge, and "Labels alone" the same without one. "Wrong" counts a wrong winner, or `equivalent`
for a gap as large as the tolerance.
"""

import math
from dataclasses import dataclass

import assay
import numpy as np
from numpy.random import Generator
from scipy import special, stats

from ..cell import COVERAGE, SIZE, Cell, Outcome, Table, ask, covers, find, judged, rejects

POINTS = 400 / math.log(10)


@dataclass(frozen=True)
class Votes:
    """The first two models are equal, and the others lie evenly over `span` in log strength."""

    models: int
    votes: int
    span: float
    ties: float = 0
    prompts: int = 0
    prompt_effect: float = 0  # the most by which a prompt moves a model's chance of a win

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        strengths = np.r_[0, np.linspace(0, -self.span, self.models - 1)]
        first = np.r_[np.arange(self.models), random.integers(self.models, size=self.votes)]
        steps = np.r_[[1] * self.models, random.integers(1, self.models, size=self.votes)]
        first, second = first[: self.votes], ((first + steps) % self.models)[: self.votes]
        chance = special.expit(strengths[first] - strengths[second])
        flags = {}
        if self.prompts:
            sizes = 1 / np.arange(1, self.prompts + 1) ** 0.7
            prompt = random.choice(self.prompts, self.votes, p=sizes / sizes.sum())
            taste = random.uniform(-0.5, 0.5, (self.prompts, self.models)) * self.prompt_effect
            chance = chance + taste[prompt, first] - taste[prompt, second]
            flags["cluster"] = prompt
        tie = 2 * self.ties * np.minimum(chance, 1 - chance)
        luck = random.random(self.votes)
        winner = np.where(luck < tie, "tie", np.where(luck < chance + tie / 2, "left", "right"))
        names = np.array([f"m{model}" for model in range(self.models)])
        table = {"left": names[first], "right": names[second], "winner": winner}
        report = ask(assay.compare, random, table, **flags)
        truths = 1000 + POINTS * (strengths - strengths.mean())
        last = self.models - 1
        rank = find(report, "models.0.rank.low") if self.models > 2 else None
        found = {
            "Best's rating": covers(report, "models.0.rating", truths[0], default=True),
            "Worst's rating": covers(report, f"models.{last}.rating", truths[last], default=True),
            "Equal pair": rejects(report, "pairs.0.p", null=True, default=True),
            "First side": rejects(report, "votes.first_side_p", null=True, default=True),
        }
        return found | ({"Rank": judged(report, rank == 1, COVERAGE, default=True)} if rank else {})


@dataclass(frozen=True)
class Judge:
    """Two equal models. The judge passes `lenient` of failures and fails `harsh` of passes."""

    labels: int
    rate: float
    lenient: float
    harsh: float
    favour: float = 0  # more leniency, for the second model
    cluster_size: int = 1
    items: int = 1000
    grades: int = 0  # if not 0, its verdict is blurred into a grade from 1 to this

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        cluster = np.arange(self.items) // self.cluster_size
        shared = random.normal(size=(2, self.items))[:, cluster]
        truth = (shared + random.normal(size=shared.shape)) / 2**0.5 < stats.norm.ppf(self.rate)
        luck = random.random(truth.shape)
        rating = np.where(truth, luck > self.harsh, luck < self.lenient + np.c_[[0, self.favour]])
        if self.grades:
            rating = np.ceil((rating + 2 * random.random(rating.shape)) / 3 * self.grades)
        table = {
            "model": np.repeat(["a", "b"], self.items),
            "id": np.tile(np.arange(self.items), 2),
            "judge": rating.ravel() * 1.0,
            "human": np.where(np.arange(self.items) < self.labels, truth, np.nan).ravel(),
        }
        flags = {"cluster": np.tile(cluster, 2)} if self.cluster_size > 1 else {}
        report = ask(assay.compare, random, table, **flags)
        return {
            "Score": covers(report, "models.0.mean", self.rate, default=True),
            "Equal pair": rejects(report, "pairs.0.p", null=True, default=True),
            "Wald's": wald(truth[0, : self.labels], rating[0], self.rate),
            "Labels alone": wald(truth[0, : self.labels], np.zeros(self.items), self.rate),
        }


def wald(labels: np.ndarray, ratings: np.ndarray, truth: float) -> Outcome:
    """PPI++ as published."""
    own, rest = ratings[: len(labels)] * 1.0, ratings[len(labels) :] * 1.0
    spread = (1 + len(own) / len(rest)) * ratings.var(ddof=1)
    weight = np.clip(np.cov(labels, own, ddof=0)[0, 1] / spread, 0, 1) if spread else 0
    value = labels.mean() + weight * (rest.mean() - own.mean())
    variance = (labels - weight * own).var() / len(own) + (weight * rest).var() / len(rest)
    width = 2 * stats.norm.ppf(0.975) * variance**0.5
    return Outcome(abs(value - truth) <= width / 2, COVERAGE, False, (), width)


@dataclass(frozen=True)
class Stream:
    """Looks after every item. The first model's mean is `gap` below the second's."""

    items: int
    rate: float
    gap: float = 0
    tolerance: float = 0
    rare_zeros: bool = False

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        old, new = (random.random(self.items) < self.rate + gap for gap in (0, self.gap))
        scores = {
            "old": np.full(self.items, self.rate) if self.rare_zeros else old * 1.0,
            "new": new * 1.0,
        }
        flags = {"rows": "items", "min": 0, "max": 1, "tolerance": self.tolerance or None}
        report = ask(assay.compare, random, scores, sequential=True, **flags)
        decision = find(report, "sequential.decision")
        is_wrong = {
            "old": True,
            "new": self.gap == 0,
            "equivalent": self.gap >= self.tolerance,
        }.get(decision, False)
        return {
            "Wrong": judged(report, is_wrong, (SIZE[0], 0.05), default=True),
            "Decided": judged(report, decision is not None),
            "Coverage": covers(report, "pairs.0.difference", -self.gap, default=True),
        }


@dataclass(frozen=True)
class Field:
    """Looks after every item, at equal models. The first may be `lead` ahead of them."""

    models: int
    items: int
    lead: float = 0

    def __call__(self, random: Generator) -> dict[str, Outcome]:
        scores = {
            f"m{model}": 1.0 * (random.random(self.items) < 0.6 + self.lead * (model == 0))
            for model in range(self.models)
        }
        report = ask(assay.compare, random, scores, sequential=True, rows="items")
        decision = find(report, "sequential.decision")
        equals = [pair for pair in find(report, "pairs") if not (self.lead and pair["a"] == "m0")]
        is_wrong = any(pair["significant"] for pair in equals)
        return {
            "Wrong": judged(report, is_wrong, (SIZE[0], 0.05), default=True),
            "Decided": judged(report, decision is not None),
        }


TABLES = [
    Table(
        "Votes: coverage of ratings and of a best model's rank, and false positives.",
        [
            Cell("2 models, 15 votes", Votes(2, 15, 0)),
            Cell("3 models, 20 votes, lopsided", Votes(3, 20, 3), quick=200),
            Cell("6 models, 60 votes, lopsided", Votes(6, 60, 5)),
            Cell("5 models, 40 votes, mostly ties", Votes(5, 40, 0.5, ties=0.9)),
            Cell("20 models, 300 votes, some ties", Votes(20, 300, 2, ties=0.3)),
            Cell("8 models, 3,000 votes", Votes(8, 3000, 2, ties=0.3)),
            Cell("6 models, 8 uneven prompts", Votes(6, 1500, 0.8, 0.2, 8, 0.3), quick=100),
            Cell("6 models, 100 uneven prompts", Votes(6, 1500, 0.8, 0.2, 100, 0.3)),
            Cell("2 models, 40 votes", Votes(2, 40, 0)),
            Cell("40 models, 300 votes", Votes(40, 300, 3)),
            Cell("10 models, 150 votes, lopsided", Votes(10, 150, 6)),
            Cell("2 models, 4 uneven prompts", Votes(2, 400, 0, 0.2, 4, 0.4)),
            Cell("2 models, 20 uneven prompts", Votes(2, 1000, 0, 0.2, 20, 0.4)),
            Cell("6 models, 13 uneven prompts that do not matter", Votes(6, 1500, 0.8, 0.2, 13)),
        ],
    ),
    Table(
        "Judges of 1,000 items: coverage and false positives, beside the published Wald interval.",
        [
            Cell("good judge, 200 labels", Judge(200, 0.6, 0.1, 0.1)),
            Cell("good judge, 30 labels", Judge(30, 0.6, 0.1, 0.1)),
            Cell("useless judge, 50 labels", Judge(50, 0.6, 0.5, 0.5), quick=100),
            Cell("useless judge, 50 labels, 95% pass", Judge(50, 0.95, 0.5, 0.5)),
            Cell("lenient judge that favours one, 100 labels", Judge(100, 0.6, 0.3, 0, 0.3)),
            Cell("nearly perfect judge, 40 labels", Judge(40, 0.5, 0.06, 0), quick=100),
            Cell("lenient judge, 100 labels, 93% pass", Judge(100, 0.93, 0.5, 0.01)),
            Cell("good judge, 100 labels in 10 clusters", Judge(100, 0.6, 0.2, 0.1, 0, 10)),
            Cell("good judge, 10 labels", Judge(10, 0.6, 0.1, 0.1)),
            Cell("grades of 1 to 10 for passes, 30 labels", Judge(30, 0.7, 0, 0, grades=10)),
        ],
        widths=True,
    ),
    Table(
        "Stopping early, with a look after every item.",
        [
            Cell("equal, 300 items", Stream(300, 0.5), quick=100),
            Cell("equal, 10,000 items", Stream(10_000, 0.7)),
            Cell(
                "equal, 0.97 against rare zeros, 3,000 items", Stream(3000, 0.97, rare_zeros=True)
            ),
            Cell("a gap of just the tolerance, 5,000 items", Stream(5000, 0.8, 0.04, 0.04)),
            Cell("equal, a tolerance of 5 points, 3,000 items", Stream(3000, 0.8, 0, 0.05)),
            Cell("a gap of 8 points, 1,000 items", Stream(1000, 0.7, 0.08)),
            Cell("any pair of 8 equals, 500 items", Field(8, 500)),
            Cell("any pair of 7 equals behind a leader, 500 items", Field(8, 500, 0.2)),
        ],
    ),
]
