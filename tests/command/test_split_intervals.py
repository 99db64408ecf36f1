"""The intervals of means over splits, against their definitions."""

import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

ROWS = 60


@pytest.fixture
def noise(assay):
    values = np.random.default_rng(1).normal(size=(ROWS, 2))
    return assay.write("noise.csv", "x,y\n" + "".join(f"{x},{y}\n" for x, y in values))


@pytest.fixture
def classes(assay):
    values = np.random.default_rng(1).normal(size=ROWS)
    lines = "".join(f"{x + row % 2},{row % 2}\n" for row, x in enumerate(values))
    return assay.write("classes.csv", "x,y\n" + lines)


def read(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def estimate(result, metric):
    return result["results"][0]["metrics"][metric]


def ends(found):
    return found["low"], found["high"]


@pytest.mark.parametrize(
    ("plan", "flags", "method", "factor"),
    [
        ("cv:folds=5", (), "corrected-t", 1 / 5 + 1 / 4),
        ("cv:folds=5,repeats=4", (), "conservative-t", 1 / 5 + 1 / 4),
        ("cv:folds=5,repeats=4", ("--interval", "corrected-t"), "corrected-t", 1 / 20 + 1 / 4),
        ("holdout:test=0.25,repeats=9", (), "conservative-t", 1 / 4 + 1 / 3),
    ],
)
def test_repeats_are_no_new_evidence(assay, tmp_path, classes, plan, flags, method, factor):
    words = ("run", classes, "-l", "nb", "-m", "brier", "--plan", plan, *flags)
    found = estimate(assay.json(*words, "--save-scores", "scores.csv"), "brier")
    values = [float(row["brier"]) for row in read(tmp_path / "scores.csv")]
    error = np.std(values, ddof=1) * factor**0.5
    assert found["method"] == method
    expected = stats.t.interval(0.95, len(values) - 1, np.mean(values), error)
    assert ends(found) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["mse", "rmse", "mae"])
@pytest.mark.parametrize(
    ("learner", "stratify", "rows_decide"), [("baseline", "yes", True), ("knn:k=1", "no", False)]
)
def test_errors_are_known_no_better_than_their_rows(
    assay, tmp_path, noise, metric, learner, stratify, rows_decide
):
    plan = f"cv:folds=5,repeats=4,stratify={stratify}"
    words = ("run", noise, "-l", learner, "-m", metric, "--plan", plan)
    found = estimate(assay.json(*words, "--save-predictions", "saved.csv"), metric)
    by_fold = defaultdict(list)
    for row in read(tmp_path / "saved.csv"):
        by_fold[row["repeat"], row["fold"]].append(float(row["actual"]) - float(row["predicted"]))
    losses = np.abs(list(by_fold.values())) ** (1 if metric == "mae" else 2)
    values, deviations = losses.mean(axis=1), losses.std(axis=1, ddof=1)
    if metric == "rmse":
        values, deviations = values**0.5, deviations / (2 * values**0.5)
    of_splits = (1 / 5 + 1 / 4) * values.var(ddof=1)
    of_rows = np.mean(deviations**2) / 48
    assert (of_rows > of_splits) == rows_decide
    error = max(of_rows, of_splits) ** 0.5 / values.mean()
    assert found["method"] == "log-t"
    assert ends(found) == pytest.approx(
        values.mean() * np.exp(stats.t.interval(0.95, 19, 0, error))
    )
    assert ends(estimate(assay.json("score", "saved.csv", "-m", metric), metric)) == pytest.approx(
        ends(found)
    )


def test_the_632_interval_holds_the_out_of_bag_one(assay, classes):
    words = ("run", classes, "-l", "knn:k=1", "--plan", "bootstrap:repeats=20")
    found, plain = (
        assay.json(*words, *flags)["results"][0]["bootstrap"]["accuracy"]
        for flags in ((), ("--interval", "corrected-t"))
    )
    shift = found["632"]["value"] - found["oob"]["value"]
    assert shift > 0.05
    assert ends(found["632"]) == pytest.approx((found["oob"]["low"], found["oob"]["high"] + shift))
    assert ends(plain["632"]) == pytest.approx(np.add(ends(plain["oob"]), shift))


@pytest.mark.parametrize(
    "flags",
    [
        ("--plan", "cv"),
        ("--plan", "cv:repeats=2"),
        ("--plan", "holdout:repeats=5"),
        ("--plan", "cv:repeats=2", "--test", "conservative-t"),
        ("--plan", "cv:repeats=2", "--test", "split-half-t"),
        ("--plan", "cv:repeats=2", "other.csv"),
        ("--plan", "loo"),
    ],
)
def test_no_plans_methods_are_weak(assay, tmp_path, classes, flags):
    assay.write("other.csv", (tmp_path / classes).read_text())
    result = assay.json("run", classes, "-l", "nb", "-l", "knn", *flags)
    assert not [code for code in assay.notes(result) if code.startswith("weak-")]


@pytest.mark.parametrize(
    "flags",
    [
        ["-m", "mse"],
        ["-m", "rmse", "--plan", "cv:repeats=2", "--interval", "corrected-t"],
        ["-m", "mae", "--plan", "holdout", "--interval", "t"],
    ],
)
def test_a_comparison_gives_each_model_the_interval_of_its_score(assay, flags):
    rows = "".join(f"{i % 11},{i % 11 + (i * i % 17) ** 2 / 40}\n" for i in range(60))
    learners = [assay.write("line.csv", "x,y\n" + rows), "-l", "linear", "-l", "baseline"]
    run = assay.json("run", *learners, *flags, "--save-predictions", "p.csv")
    saved = assay.json("compare", "p.csv", *flags[:2], *flags[4:])
    expected = {each["model"]: each["metrics"][flags[1]] for each in run["results"]}
    for model in run["comparison"]["models"] + saved["models"]:
        for key in ("value", "low", "high", "method"):
            assert model["mean"][key] == pytest.approx(expected[model["model"]][key])
