"""The optimism-corrected bootstrap, against its own model's score on 5,000 new rows."""

from functools import partial

import assay
import numpy as np
from numpy.random import Generator

from ..cell import Cell, Outcome, Table, ask, covers, find
from ..learning import Columns

PLAN = "bootstrap:estimator=optimism,repeats=100"
NEW_ROWS = 5000


def draw(random: Generator, rows: int, features: int, slope: float) -> Columns:
    """Two of the features bear on the log odds, and about 30% of rows are positive."""
    x = random.normal(size=(features, rows))
    y = random.logistic(size=rows) < slope * (x[0] + x[1]) - 1
    columns: Columns = {f"x{i}": x[i] for i in range(features)}
    return columns | {"y": y.astype(int)}


def trial(
    learner: str, rows: int, features: int, slope: float, random: Generator
) -> dict[str, Outcome]:
    metrics = ["auc", "brier", "accuracy"] + ["calibration_slope"] * learner.startswith("logistic")
    data, new = (draw(random, count, features, slope) for count in (rows, NEW_ROWS))
    flags = {"metric": metrics, "problem": "classification"}
    fresh = ask(assay.run, random, data, learner, test_data=new, **flags)
    report = ask(assay.run, random, data, learner, plan=PLAN, **flags)
    outcomes = {}
    for metric in metrics:
        path = f"results.0.metrics.{metric}"
        truth = find(fresh, f"{path}.value")
        outcomes[f"`{metric}`"] = covers(
            report, path, np.nan if truth is None else truth, default=True
        )
    return outcomes


def cell(name: str, learner: str, rows: int, features: int, slope: float, quick: int = 0) -> Cell:
    return Cell(
        f"Optimism: {name}, {rows} rows, {features} features",
        partial(trial, learner, rows, features, slope),
        quick,
    )


TABLES = [
    Table(
        "Coverage of the fitted model's score on new rows.",
        [
            cell("logistic", "logistic:lambda=0", 300, 5, 0.8),
            cell("logistic", "logistic:lambda=0", 100, 8, 0.8),
            cell("logistic on noise", "logistic:lambda=0", 150, 6, 0),
            cell("logistic, a strong signal", "logistic", 120, 3, 2.5),
            cell("1-NN on noise", "knn:k=1", 100, 3, 0, quick=60),
            cell("5-NN", "knn:k=5", 100, 3, 1),
            cell("C4.5", "c45", 150, 4, 1),
        ],
        widths=True,
    )
]
