"""Leave-one-out's variance and nested cross-validation, against the same done by brute force."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy import stats

LINE = ("line.csv", "-l", "linear", "-l", "baseline", "-m", "mse")
LOO, NESTED, STORE = ("--plan", "loo"), ("--test", "nested-cv"), ("--store", "s.db")
ROWS = 60


@pytest.fixture
def line(assay):
    random = np.random.default_rng(1)
    x = random.normal(size=ROWS)
    frame = pd.DataFrame({"x": x, "y": 0.7 * x + random.normal(size=ROWS)})
    assay.write("line.csv", frame.to_csv(index=False))
    return frame


@pytest.fixture
def classes(assay):
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"x": random.normal(size=ROWS), "site": np.arange(ROWS) // 4})
    frame = frame.assign(block=np.arange(ROWS) // 12, y=np.arange(ROWS) % 2)
    return assay.write("classes.csv", frame.to_csv(index=False))


def held_out(assay, learner):
    """The test rows of each of a learner's stored trials, in order."""
    with closing(sqlite3.connect(assay.folder / "s.db")) as database:
        blocks = database.execute(
            "SELECT predictions FROM block b JOIN trial t ON t.id = b.trial "
            "JOIN entrant e ON e.id = t.entrant WHERE learner = ? AND kind = 'test' ORDER BY split",
            (learner,),
        )
        return [{row for row, *_ in json.loads(block)} for (block,) in blocks]


def losses(frame, without, test):
    """By test row, the squared error of a fitted line less that of the mean."""
    training, test = frame.drop(index=list(without)), frame.loc[sorted(test)]
    fitted = np.polyval(np.polyfit(training.x, training.y, 1), test.x)
    return ((test.y - fitted) ** 2 - (test.y - training.y.mean()) ** 2).to_numpy()


def first_pair(result):
    return result.get("comparison", result)["pairs"][0]


def assert_t(pair, low, high, nearer, error, df):
    half_width = stats.t.ppf(0.975, df) * error
    assert pair["difference"]["low"] == pytest.approx(low - half_width)
    assert pair["difference"]["high"] == pytest.approx(high + half_width)
    assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(nearer) / error, df))


@pytest.mark.parametrize(("slope", "is_at_floor"), [(0.7, True), (0, False)])
def test_nested_cv_is_the_papers_algorithm(assay, line, slope, is_at_floor):
    line.y += (slope - 0.7) * line.x
    assay.write("line.csv", line.to_csv(index=False))
    pair = first_pair(assay.json("run", *LINE, *NESTED, *STORE))
    folds = [rows for rows in held_out(assay, "linear, in nested folds") if len(rows) == ROWS // 5]
    assert len(folds) == 5 * 25
    a, b, inner_errors, outer_errors = [], [], [], []
    for start in range(0, len(folds), 5):
        repeat = folds[start : start + 5]
        assert set().union(*repeat) == set(range(ROWS))
        for outer in repeat:
            others = [fold for fold in repeat if fold is not outer]
            inner = np.concatenate([losses(line, outer | fold, fold) for fold in others])
            own = losses(line, outer, outer)
            a.append((inner.mean() - own.mean()) ** 2)
            b.append(own.var(ddof=1) / len(own))
            inner_errors.append(inner.mean())
            outer_errors.append(own.mean())
    naive = np.mean(b) / 5
    variance = np.clip(4 / 5 * (np.mean(a) - np.mean(b)), naive, 5 * naive)
    estimate = np.mean(inner_errors) - (1 + 3 / 5) * (np.mean(inner_errors) - np.mean(outer_errors))
    assert (pair["test"], pair["difference"]["value"]) == ("nested-cv", pytest.approx(estimate))
    assert (variance == naive) == is_at_floor
    assert_t(pair, estimate, estimate, estimate, variance**0.5, 1 / (1 / 24 + 1 / (ROWS - 1)))


@pytest.mark.parametrize("metric", ["accuracy", "auc", "f1", "log_loss"])
def test_nested_cv_takes_any_smooth_metric_and_keeps_groups_whole(assay, classes, metric):
    words = ("run", classes, "-l", "nb", "-l", "knn", "-m", metric, "--group", "site")
    pair = first_pair(assay.json(*words, *NESTED, *STORE))
    assert (pair["difference"]["low"] < 0 < pair["difference"]["high"]) == (pair["p"] > 0.05)
    for rows in held_out(assay, "nb, in nested folds"):
        assert len(rows) == 4 * len({row // 4 for row in rows})


def test_nested_cv_is_refused_where_it_cannot_be_drawn(assay, line, classes):
    assay.text("run", *LINE, *STORE)
    assert "assay run" in assay.refusal("compare", "s.db", *NESTED, status=2)
    assert "order of time" in assay.refusal("run", *LINE, *NESTED, "--plan", "time", status=2)
    few = ("run", classes, "-l", "nb", "-l", "knn", "--group", "block", "--plan", "cv:folds=5")
    assert "two for each of 5 folds" in assay.refusal(*few, *NESTED)


def test_nested_cv_is_offered_only_where_it_could_decide(assay, line):
    def is_offered(level, *flags):
        answer = assay.json("run", *LINE, "--level", level, *flags)["answer"]
        return any("--test nested-cv" in sentence for sentence in answer)

    undecided = 1 - first_pair(assay.json("run", *LINE))["p"] / 2
    assert is_offered(undecided)
    assert not is_offered(0.5)
    assert not is_offered(0.9999999)
    assert not is_offered(undecided, "--test", "corrected-t")


def test_leave_one_out_takes_its_variance_from_folds(assay, line):
    result = assay.json("run", *LINE, *LOO, *STORE)
    left_out = np.mean([losses(line, {row}, {row}) for row in range(ROWS)])
    folds = [losses(line, rows, rows).mean() for rows in held_out(assay, "linear, in folds")]
    error = np.sqrt(np.reshape(folds, (5, 10)).var(1, ddof=1).mean() * (1 / 10 + 1 / 9))
    pair, both = first_pair(result), (left_out, np.mean(folds))
    assert (pair["test"], pair["difference"]["value"]) == ("refit-t", pytest.approx(left_out))
    assert_t(pair, min(both), max(both), min(both, key=abs), error, 45)
    own = result["results"][0]["metrics"]["mse"]
    old = assay.json("run", *LINE, *LOO, "--interval", "adjusted-t")["results"][0]["metrics"]["mse"]
    assert own["method"] == "refit-t"
    assert own["low"] <= old["low"] < own["value"] == old["value"] < old["high"] <= own["high"]


def test_the_majority_rules_collapse_is_no_finding(assay, classes):
    words = ("run", classes, "-l", "nb", "-l", "baseline", *LOO, "-m", "accuracy,auc")
    result = assay.json(*words)
    baseline = result["results"][1]["metrics"]
    assert baseline["accuracy"]["value"] == 0
    assert baseline["auc"]["value"] == 0.5
    assert not first_pair(result)["significant"]
    assert first_pair(assay.json(*words, "--test", "mcnemar"))["significant"]


@pytest.mark.parametrize("groups", [(), ("--group", "site"), ("--group", "block")])
@pytest.mark.parametrize("metric", ["accuracy", "auc"])
def test_a_store_gives_what_the_run_gave(assay, classes, groups, metric):
    learners = ("-l", "nb", "-l", "knn:k=[1,3]")
    run = assay.json("run", classes, *learners, *LOO, *STORE, *groups, "-m", metric)
    for own, read in zip(
        run["results"], assay.json("score", "s.db", "-m", metric)["results"], strict=True
    ):
        assert read["metrics"][metric] == pytest.approx(own["metrics"][metric])
    read = first_pair(assay.json("compare", "s.db", "-m", metric))
    assert read["difference"] == pytest.approx(first_pair(run)["difference"])
    assert read["p"] == pytest.approx(first_pair(run)["p"])


@pytest.mark.parametrize("groups", [(), ("--group", "site")])
@pytest.mark.parametrize("saved", ["s.db", "p.csv"])
def test_predictions_without_refits_get_no_interval_or_test_unasked(assay, classes, groups, saved):
    words = ("run", classes, "-l", "nb", "-l", "knn", *LOO, *STORE, *groups)
    old = ("--interval", "bca", "--test", "paired-t")
    run = assay.json(*words, *old, "--save-predictions", "p.csv")
    metrics = assay.json("score", saved, "-m", "accuracy,auc")["results"][0]["metrics"]
    assert metrics["accuracy"]["value"] == run["results"][0]["metrics"]["accuracy"]["value"]
    assert (metrics["accuracy"]["low"], metrics["auc"]["value"]) == (None, None)
    assert '"low": 0' not in json.dumps(assay.json("score", saved)["results"][0]["classes"])
    assert "--test paired-t" in assay("compare", saved, "-m", "accuracy").stderr
    named = assay.json("compare", saved, "-m", "accuracy", *old)
    assert first_pair(named)["p"] == pytest.approx(first_pair(run)["p"])
    assert "weak-interval" in assay.notes(assay.json("roc", saved))
    assay.text(*words)
    assert first_pair(assay.json("compare", "s.db"))["test"] == "refit-t"


def test_saved_scores_get_no_interval_or_test_unasked(assay, line):
    assay.text("run", *LINE, *LOO, "--save-scores", "s.csv")
    assert assay.json("score", "s.csv")["results"][0]["metrics"]["mean"]["low"] is None
    assert "--test corrected-t" in assay.refusal("compare", "s.csv")
    assert first_pair(assay.json("compare", "s.csv", "--test", "corrected-t"))["p"] < 0.5


def test_curves_and_models_get_the_same_interval(assay, line):
    words = ("line.csv", "-l", "linear", *LOO)
    own = assay.json("run", *words, "-m", "mse")["results"][0]["metrics"]["mse"]
    assert json.dumps(own) in json.dumps(assay.json("curve", *words, "-m", "mse", "--over", "rows"))
    assert '"refit-t"' in json.dumps(assay.json("model", *words))
