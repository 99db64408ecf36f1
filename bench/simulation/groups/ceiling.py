"""The ceiling check: its verdicts, its gaps, and the items that it calls broken.

The true verdict is what the rules give for the models' true abilities; `unclear` is neither right
nor wrong. Seven rows shaped the methods: 2 guessers, 50 that pass 91%, 96% against 82%, 10 and 20
models with knacks, rare effects, and 8 log-normal tasks. No row of broken items is drawn from the
model that is fitted.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import assay
import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr

from ..cell import SIZE, Cell, Outcome, Report, Table, ask, covers, find, judged
from ..layout import Array, ask_about_scores, unequal_clusters

Abilities = Callable[[Generator, int], Array]  # true scores, by model and item


def verdicts(report: Report, truth: str) -> dict[str, Outcome]:
    verdict, certain = find(report, "verdict"), find(report, "certain")
    is_wrong = verdict not in (truth, "unclear")
    return {
        "Right": judged(report, verdict == truth),
        "`certain`": judged(report, certain),
        "`certain` but wrong": judged(report, certain and is_wrong, SIZE, default=True),
    }


def items_trial(
    truth: str, rates: list[float], items: int, chance: float | None, random: Generator
) -> dict[str, Outcome]:
    weak = [chance or min(rates) / 2] * 10
    scores = random.binomial(1, np.array(rates + weak)[:, None], (len(rates) + 10, items))
    report = ask_about_scores(assay.ceiling, random, scores[:-10], chance=chance)
    wider = ask_about_scores(assay.ceiling, random, scores, chance=chance)
    is_same = find(report, "verdict") == find(wider, "verdict")
    return verdicts(report, truth) | {"Same with 10 weak models more": judged(report, is_same)}


def equals_cell(truth: str, rate: float, models: int, items: int, quick: int = 0) -> Cell:
    chance = rate if truth == "floor" else None
    name = f"`{truth}`: {models} {'guess' if chance else 'pass'} {rate:.0%} of {items} items"
    return Cell(name, partial(items_trial, truth, [rate] * models, items, chance), quick)


def ask_about_answers(random: Generator, keys: Array, answers: Array) -> Report:
    table = {f"m{model}": own for model, own in enumerate(answers)}
    flags = {"actual": "key", "predicted": list(table), "problem": "classification"}
    return ask(assay.ceiling, random, table | {"key": keys}, **flags)


def common_class_trial(truth: str, recall: float, random: Generator) -> dict[str, Outcome]:
    keys = random.binomial(1, 0.03, 2000)
    answers = random.binomial(1, np.where(keys, recall, 0.001), (3, 2000))
    return verdicts(ask_about_answers(random, keys, answers), truth)


def cohen_trial(
    truth: str, abilities: Abilities, sets: int, runs: int, random: Generator
) -> dict[str, Outcome]:
    scores = random.normal(abilities(random, sets)[..., None].repeat(runs, axis=2), 0.15)
    report = ask_about_scores(assay.ceiling, random, scores)
    is_unclear = find(report, "verdict") == "unclear"
    return verdicts(report, truth) | {"`unclear`": judged(report, is_unclear)}


def equal_on_sets(random: Generator, sets: int) -> Array:
    return np.tile(random.beta(2, 2, sets), (4, 1))


def specialists(models: int, best: float, rest: float) -> Abilities:
    """One model has the knack of each item."""
    return lambda random, items: np.where(
        random.integers(models, size=items) == np.arange(models)[:, None], best, rest
    )


def cohen_cell(are_equal: bool, sets: int, runs: int, quick: int = 0) -> Cell:
    truth, name = ("ceiling-suspected", "4 equal") if are_equal else ("none", "2 specialists")
    abilities = equal_on_sets if are_equal else specialists(2, 0.8, 0.4)
    trial = partial(cohen_trial, truth, abilities, sets, runs)
    return Cell(f"`{truth}`: {name}, {sets} × {runs}", trial, quick)


def logistic(models: int, spread: float, interaction: float, df: float = 1e6) -> Abilities:
    def draw(random: Generator, items: int) -> Array:
        effects = interaction * random.standard_t(df, (models, items))
        odds = np.linspace(1 - spread, 1, models)[:, None] + random.normal(0, 2, items) + effects
        rates: Array = expit(odds)
        return rates

    return draw


def two_skills(random: Generator, items: int) -> Array:
    """Each of six models has its own mix of two skills, and each item needs one."""
    skills = np.linspace(-1, 1, 6)[:, None] * random.choice([-1, 1], items)
    rates: Array = ndtr(skills + random.normal(size=items))
    return rates


def knacks(random: Generator, items: int) -> Array:
    return np.where(random.random((5, items)) < 0.5, 0.85, 0.25)


def rare_effects(random: Generator, items: int) -> Array:
    """The models are alike, except that each is lost on one item in twenty."""
    return np.where(random.random((4, items)) < 0.05, 0, random.beta(5, 2, items))


@cache
def true_gap(abilities: Abilities) -> float:
    truths = abilities(np.random.default_rng(0), 400_000)
    return float(truths.max(0).mean() - np.sort(truths.mean(1))[-2:].mean())


def gap_trial(
    abilities: Abilities, shape: tuple[int, int], size: int, noise: float, random: Generator
) -> dict[str, Outcome]:
    """The items of a cluster of `size` have the same true scores."""
    items, runs = shape
    truths = abilities(random, items // size).repeat(size, axis=1)[..., None].repeat(runs, axis=2)
    scores = random.normal(truths, noise) if noise else random.binomial(1, truths)
    clusters = np.arange(items) // size if size > 1 else None
    report = ask_about_scores(assay.ceiling, random, scores, clusters)
    outcomes = {"Covers": covers(report, "shrunk_gap", true_gap(abilities), default=True)}
    for key in ("shrunk_gap", "gap", "cross_fitted_gap"):
        error = (find(report, f"{key}.value") or 0) - true_gap(abilities)
        outcomes[f"`{key}` too high"] = judged(report, error > 0)._replace(width=error)
    return outcomes


def gap_cell(
    name: str, abilities: Abilities, shape: tuple[int, int], size: int = 1, noise: float = 0
) -> Cell:
    trial = partial(gap_trial, abilities, shape, size, noise)
    return Cell(f"{name}, {shape[0]} × {shape[1]}", trial, quick=60 if size > 1 else 0)


def review_trial(
    models: int, items: int, ability: float, wrong_share: float, random: Generator
) -> dict[str, Outcome]:
    """Four choices. An item's errors go to its own tempting answers."""
    truths = random.integers(4, size=items)
    odds = random.normal(ability, 0.4, (models, 1)) + random.normal(0, 2, items)
    lures = random.dirichlet([0.5] * 3, items).cumsum(1)
    errors = 1 + (random.random((models, items, 1)) > lures[:, :2]).sum(2)
    answers = (truths + errors * (random.logistic(size=odds.shape) > odds)) % 4
    is_wrong = random.random(items) < wrong_share
    keys = (truths + is_wrong * random.integers(1, 4, items)) % 4
    report = ask_about_answers(random, keys, answers)
    share = find(report, "tasks.broken") / items
    outcomes = {"Finds some": judged(report, share > 0)._replace(width=share)}
    if not wrong_share:
        return outcomes | {"Finds over 2%": judged(report, share > 0.02, SIZE, default=True)}
    first = [int(row["task"]) - 1 for row in find(report, "tasks.review")[: is_wrong.sum()]]
    return outcomes | {
        "Finds over 2%": judged(report, share > 0.02),
        "One of the first is wrong": judged(report, is_wrong[random.choice(first)]),
    }


def review_cell(models: int, items: int, ability: float, wrong_share: float) -> Cell:
    kind = "hard" if ability < 1 else "easy"
    name = f"{wrong_share:.0%} wrong keys, {models} models, {items} {kind} items"
    return Cell(name, partial(review_trial, models, items, ability, wrong_share))


@dataclass(frozen=True)
class EqualModels:
    """Independent scores, whose mean and expected greatest are known."""

    name: str
    models: int
    draw: Callable[[Generator, tuple[int, int]], Array]
    mean: float
    bound: float


def passes(rate: float, models: int) -> EqualModels:
    def draw(random: Generator, shape: tuple[int, int]) -> Array:
        return random.binomial(1, rate, shape)

    return EqualModels(f"{rate:.0%} passed", models, draw, rate, 1 - (1 - rate) ** models)


NORMAL = EqualModels("Normal", 2, Generator.standard_normal, 0, 1 / math.sqrt(math.pi))
LOG_NORMAL = EqualModels(
    "Log-normal",
    2,
    lambda random, shape: random.lognormal(size=shape),
    math.exp(0.5),
    math.exp(0.5) * (1 + math.erf(0.5)),
)


def interval_trial(
    equal: EqualModels, tasks: int, cluster_count: int, random: Generator
) -> dict[str, Outcome]:
    scores, clusters = equal.draw(random, (equal.models, tasks)), None
    if cluster_count:  # a cluster's ease moves the bound, but neither its expectation nor the gap
        clusters = unequal_clusters(tasks, cluster_count)
        scores += random.normal(0, 0.5, cluster_count)[clusters]
    report = ask_about_scores(assay.ceiling, random, scores, clusters)
    return {
        "`leaders.mean`": covers(report, "leaders.mean", equal.mean, default=True),
        "`bound`": covers(report, "bound", equal.bound, default=True),
        "`gap`": covers(report, "gap", equal.bound - equal.mean, default=True),
    }


def interval_cell(equal: EqualModels, tasks: int, clusters: int = 0, quick: int = 0) -> Cell:
    grouping = f" in {clusters} unequal clusters" if clusters else ""
    name = f"{equal.name}, {equal.models} models, {tasks} tasks{grouping}"
    return Cell(name, partial(interval_trial, equal, tasks, clusters), quick)


TABLES = [
    Table(
        "Verdicts on single runs of items that are passed or failed.",
        [
            *(equals_cell("floor", 0.25, models, 200) for models in (2, 10, 50)),
            equals_cell("none", 0.6, 2, 200, quick=100),
            *(equals_cell("none", 0.6, models, 200) for models in (10, 50)),
            *(equals_cell("ceiling-suspected", 0.91, models, 60) for models in (2, 10, 50)),
            *(equals_cell("ceiling", 0.98, models, 100) for models in (2, 50)),
            Cell(
                "`none`: 96% against 82% of 80 items",
                partial(items_trial, "none", [0.96, 0.82], 80, None),
            ),
            Cell(
                "`floor`: a class of 97%, the other missed",
                partial(common_class_trial, "floor", 0.02),
            ),
            Cell(
                "`none`: a class of 97%, the other half found",
                partial(common_class_trial, "none", 0.5),
            ),
        ],
        heading="Truth: models and items",
    ),
    Table(
        "Verdicts by Cohen's rule, on noisy numbers with no known best.",
        [
            cohen_cell(True, 50, 1),
            cohen_cell(True, 50, 4, quick=100),
            cohen_cell(False, 20, 1),
            cohen_cell(False, 20, 4),
        ],
        heading="Truth: models, data sets × runs",
    ),
    Table(
        "The gap without luck. Beside how often each estimate is too high is its median error.",
        [
            gap_cell("3 equal", logistic(3, 0, 0), (150, 3)),
            gap_cell("12 equal", logistic(12, 0, 0), (200, 5)),
            gap_cell("8 unequal, logistic", logistic(8, 1.5, 1), (200, 2)),
            gap_cell("5, logistic", logistic(5, 0.5, 2), (40, 5)),
            gap_cell("5, logistic, 15 clusters", logistic(5, 0.5, 1.5), (150, 3), size=10),
            gap_cell("6, long-tailed effects", logistic(6, 0.5, 0.8, df=2), (400, 4)),
            gap_cell("6, two skills", two_skills, (300, 3)),
            gap_cell("5, each with half of the knacks", knacks, (300, 5)),
            gap_cell("10, one with each knack", specialists(10, 0.9, 0.3), (300, 3)),
            gap_cell("20, one with each knack", specialists(20, 1, 0.5), (100, 2)),
            gap_cell("4, rare effects", rare_effects, (1000, 4)),
            gap_cell("2 equal", logistic(2, 0, 0), (500, 2)),
            gap_cell("3, one with each knack", specialists(3, 0.7, 0.5), (1000, 3)),
            gap_cell("12, very long-tailed effects", logistic(12, 1, 0.2, df=1), (300, 8)),
            gap_cell("6, numbers, two skills", two_skills, (40, 3), noise=0.2),
        ],
        heading="Models, items × runs",
        widths=True,
    ),
    Table(
        "Broken items, from answers. In brackets is the median share that looks broken. The first "
        "are as many of the list as there are wrong keys.",
        [
            review_cell(10, 500, 0.5, 0),
            review_cell(3, 500, 3, 0),
            review_cell(20, 2000, 2, 0),
            review_cell(3, 500, 3, 0.1),
            review_cell(10, 500, 3, 0.1),
            review_cell(10, 500, 0.5, 0.1),
        ],
        widths=True,
    ),
    Table(
        "Coverage with equal models. The true bound is that of endless tasks, luck included.",
        [
            interval_cell(NORMAL, 10, quick=200),
            interval_cell(NORMAL, 100, clusters=8),
            interval_cell(LOG_NORMAL, 8),
            interval_cell(LOG_NORMAL, 16),
            interval_cell(LOG_NORMAL, 100),
            interval_cell(passes(0.93, 2), 100),
            interval_cell(passes(0.3, 10), 100),
        ],
        heading="Scores",
    ),
]
