"""Gaps between subgroups, and the search for weak slices."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import assay
import numpy as np
from numpy.random import Generator

from ..cell import SIZE, UNBOUNDED, Cell, Outcome, Report, Table, ask, find, judged
from ..layout import Array

Columns = dict[str, Any]
Draw = Callable[[Generator, Array], Columns]  # rows that are each so much harder; 0 is the usual

SIZES: dict[str, Sequence[int]] = {
    "2 of 100": (100, 100),
    "6, 12, 30, 100 and 600": (6, 12, 30, 100, 600),
    "60 of 10, one of 400": (*[10] * 60, 400),
}
CLASSES = "accuracy", "recall", "precision", "f1", "mcc"
SCORES = "auc", "average_precision", "log_loss", "brier"
NUMBERS = "mae", "rmse", "r2", "median_ae"


def risks(share: float, random: Generator, harder: Array) -> Columns:
    actual = (random.random(len(harder)) < share).astype(int)
    signal = (2 * actual - 1) * (1.2 - harder) + random.normal(size=len(harder))
    return {"actual": actual, "prob": 1 / (1 + np.exp(-2 * signal))}


def amounts(random: Generator, harder: Array) -> Columns:
    actual = random.normal(0, 3, len(harder))
    errors = random.standard_t(5, len(harder)) * np.exp(harder)
    return {"actual": actual, "predicted": actual + errors}


def two_models(random: Generator, harder: Array) -> Columns:
    """The second is the weaker everywhere, and it alone finds any rows harder."""
    actual = (random.random(len(harder)) < 0.4).astype(int)
    noise = random.normal(size=len(harder)) + random.normal(size=(2, len(harder)))
    a, b = (2 * actual - 1) * np.array([1.2 + 0 * harder, 1 - harder]) + noise * 0.7
    return {"actual": actual, "prob_a": 1 / (1 + np.exp(-a)), "prob_b": 1 / (1 + np.exp(-b))}


def clustered(random: Generator, rows: int, count: int) -> tuple[Any, Array]:
    """Each row's cluster, of uneven sizes, and that cluster's effect."""
    cluster = random.choice(count, rows, p=random.dirichlet(np.full(count, 3)))
    return cluster, random.normal(0, 0.4, count)[cluster]


def hang_together(design: str, random: Generator, group: Any) -> tuple[Columns, Array]:
    """The columns that tell of a design, and how much harder it makes each row."""
    rows = len(group)
    if design == "weights":
        return {"sample_weight": random.lognormal(0, 1, rows)}, np.zeros(rows)
    if design == "dates":
        drift = np.convolve(random.normal(0, 0.15, 207), np.ones(8), "valid")
        day = np.arange(rows) * 200 // rows
        return {"date": (np.datetime64("2024-01-01") + day).astype(str)}, drift[day]
    if design.startswith("clusters"):
        cluster, effect = clustered(random, rows, 12 if "12" in design else 60)
        if "within" in design:
            group[:] = cluster % (group.max() + 1)
        return {"cluster": cluster}, effect
    return {}, np.zeros(rows)


def outcome(report: Report, hit: bool | None, is_null: bool) -> Outcome:
    return judged(report, hit, SIZE if is_null else UNBOUNDED, default=is_null)


def gaps(
    sizes: Sequence[int],
    draw: Draw,
    metrics: Sequence[str],
    design: str,
    effect: float,
    random: Generator,
) -> dict[str, Outcome]:
    """`effect` makes the second subgroup harder."""
    group = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    told, harder = hang_together(design, random, group)
    table = draw(random, harder + effect * (group == 1)) | told | {"group": group}
    if draw is two_models:
        flags: dict[str, Any] = {"score": ["prob_a", "prob_b"], "by": "group", "resamples": 100}
        reports = {
            name: ask(assay.compare, random, table, metric=name, **flags) for name in metrics
        }
        tests = {name: (each, find(each, "gaps.significant")) for name, each in reports.items()}
    else:
        report = ask(assay.score, random, table, by="group", metric=metrics, resamples=100)
        tests = {
            name: (report, find(report, f"results.0.gaps.{name}.significant")) for name in metrics
        }
    return {f"`{name}`": outcome(*test, effect == 0) for name, test in tests.items()}


def trained(plan: str, random: Generator) -> dict[str, Outcome]:
    """The subgroup is a feature, on which the target does not depend."""
    features = random.normal(size=(200, 2))
    table = {"x": features[:, 0], "z": features[:, 1], "site": random.choice(list("ABCD"), 200)}
    table["y"] = np.where(features[:, 0] + 2 * random.normal(size=200) > 0, "yes", "no")
    learners = ["nb", "c45", "knn:k=1"]
    report = ask(assay.run, random, table, learners, by="site", plan=plan, metric="accuracy")
    return {
        f"`{name}`": outcome(
            report, find(report, f"results.{place}.gaps.accuracy.significant"), True
        )
        for place, name in enumerate(learners)
    } | {"`compare`": outcome(report, find(report, "comparison.gaps.significant"), True)}


def slices(
    rows: int, draw: Draw, metrics: Sequence[str], design: str, effect: float, random: Generator
) -> dict[str, Outcome]:
    """`effect` makes one row in eight harder, by two of six columns."""
    site, age = random.integers(0, 4, rows), random.uniform(20, 80, rows)
    told, harder = hang_together(design, random, site)
    table = draw(random, harder + effect * ((site == 2) & (age >= 50)))
    if design == "risk follows the columns":
        logit = random.normal(0, 1.5, rows) + (site - 2) * 0.7
        chance = 1 / (1 + np.exp(-logit))
        table = {"actual": (random.random(rows) < chance).astype(int), "prob": chance}
    if design == "base rate follows the columns":
        actual = (random.random(rows) < np.where(site == 2, 0.08, 0.4)).astype(int)
        table = {"actual": actual, "logit": 1.5 * actual + random.normal(size=rows)}
    table |= told | {
        "site": site,
        "age": age,
        "shop": random.choice(list("abcdefghijklmnop"), rows),
    }
    table |= {f"x{place}": random.lognormal(size=rows) for place in range(3)}
    if design == "ids that recur":
        again = np.repeat(np.arange(rows // 4), 4)
        table = {name: values[again] for name, values in table.items()} | {"id": again}
    found = {}
    for name in metrics:
        report = ask(assay.score, random, table, slices=True, metric=name, resamples=100)
        hit = any(each["significant"] for each in find(report, "slices") or [])
        found[f"`{name}`"] = outcome(report, hit, effect == 0)
    return found


COMMON, RARE = partial(risks, 0.4), partial(risks, 0.08)
DESIGNS = "weights", "dates", "clusters across subgroups, 12", "clusters within subgroups, 60"


def gap_cells(title: str, draw: Draw, metrics: Sequence[str]) -> list[Cell]:
    cells = [
        Cell(f"{title}: {name}", partial(gaps, sizes, draw, metrics, "", 0))
        for name, sizes in SIZES.items()
        if draw is not two_models or len(sizes) < 10  # a comparison of each would be slow
    ]
    four = partial(gaps, [150] * 4, draw, metrics)
    cells += [Cell(f"{title}: 4 of 150, {name}", partial(four, name, 0)) for name in DESIGNS]
    return [*cells, Cell(f"{title}: 4 of 150, power", partial(four, "", 0.5))]


def slice_cells(title: str, draw: Draw, metrics: Sequence[str], *designs: str) -> list[Cell]:
    trial = partial(slices, 2000, draw, metrics)
    cells = [Cell(f"{title}: {name}", partial(trial, name, 0)) for name in designs]
    return [*cells, Cell(f"{title}: power", partial(trial, "", 0.7))]


TABLES = [
    Table(
        "How often some subgroup is shown to differ. None does, except under power.",
        [
            *gap_cells("Classes", COMMON, CLASSES + SCORES),
            Cell(
                "Rare class: 20 of 50", partial(gaps, [50] * 20, RARE, CLASSES + SCORES, "", 0), 100
            ),
        ],
    ),
    Table(
        "The same for quantities with heavy-tailed errors.", gap_cells("Numbers", amounts, NUMBERS)
    ),
    Table(
        "How often a difference between two models is shown to vary by subgroup.",
        gap_cells("Two models", two_models, ("accuracy", "auc", "log_loss")),
    ),
    Table(
        "False gaps in a run's accuracy on 200 rows.",
        [Cell(f"Run: {plan}", partial(trained, plan)) for plan in ("cv", "cv:folds=5,repeats=3")],
    ),
    Table(
        "How often a weak slice of 2,000 rows is confirmed. There is none, except under power.",
        [
            *slice_cells(
                "Slices",
                COMMON,
                ("accuracy", "f1", "auc", "log_loss"),
                "independent rows",
                "ids that recur",
                *DESIGNS,
            ),
            *slice_cells("Slices, rare class", RARE, ("accuracy", "f1", "auc", "log_loss"), "none"),
        ],
    ),
    Table(
        "The same where only the base rate differs.",
        [
            Cell(
                f"Slices: {name}",
                partial(slices, 4000, COMMON, ("auc", "average_precision"), name, 0),
            )
            for name in ("base rate follows the columns", "risk follows the columns")
        ],
    ),
    Table("The same for quantities.", slice_cells("Slices, numbers", amounts, NUMBERS, "none")),
]
