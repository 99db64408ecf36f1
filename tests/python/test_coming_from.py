"""The cells of docs/coming-from.md that are assay's or scikit-learn's."""

import importlib
import re
from pathlib import Path

import assay
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.model_selection import check_cv

PAGE = (Path(__file__).parents[2] / "docs/coming-from.md").read_text()
X, y = make_classification(90, 5, n_informative=3, n_classes=3, weights=[0.5, 0.3], random_state=0)


def column(title):
    """Its cells, in all the tables that have it."""
    for table in re.findall(r"(?:^\|.*\n)+", PAGE, re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in row.split("|")] for row in table.splitlines())
        yield from (row[header.index(title)] for row in rows)


def test_assay_s_calls_and_names():
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, scope)
    known = {each.name for topic in ("learners", "metrics") for each in assay.list(topic)[topic]}
    known |= {each.name for each in assay.list("plans").plans}
    spans = [span for cell in column("assay") for span in re.findall("`(.*?)`", cell)]
    assert len(spans) > 30
    for span in spans:
        if span.startswith("assay."):
            assert isinstance(eval(span, scope), assay.Result | assay.Estimate)
        else:
            assert span in known or span.startswith("interval=")


def test_scikit_learn_s_names():
    modules = "model_selection metrics tree dummy naive_bayes ensemble neighbors linear_model svm"
    known = {"sklearn.metrics"}
    for module in modules.split():
        known |= set(dir(importlib.import_module(f"sklearn.{module}")))
    assert {
        span for cell in column("scikit-learn") for span in re.findall("`(.*?)`", cell)
    } <= known


def test_the_positive_class():
    for first, second, recall in [(0, 1, 2 / 3), ("no", "yes", 2 / 3), ("rare", "usual", 1)]:
        actual, predicted = [first, second, second, second], [first, first, second, second]
        assert assay.metric("recall", actual, predicted) == pytest.approx(recall)
    assert metrics.recall_score([1, 2, 2], [1, 1, 2]) == 1
    assert metrics.roc_auc_score(["a", "b", "b"], [0, 1, 2]) == 1


def test_scores_that_run_the_wrong_way():
    result = assay.score(actual=y == 0, score=-1.0 * (y == 0) + X[:, 0] / 9, metric="auc")
    assert result.results[0].metrics.auc.value < 0.5
    assert "reversed-scores" in [note.code for note in result.notes]


def test_the_splits_and_their_mean():
    run = assay.run((X, y == 0), ["nb", "1r"], metric="f1")
    rows = run.predictions.query("model == 'nb'")
    folds = [metrics.f1_score(each.actual, each.predicted) for _, each in rows.groupby("fold")]
    assert len(folds) == 10
    assert np.ptp(rows.groupby("fold").actual.sum()) <= 1
    assert run.results[0].metrics.f1.value == pytest.approx(np.mean(folds))
    assert run.comparison.pairs[0].test == "corrected-t"
    loo = assay.run((X, y == 0), "nb", metric="f1", plan="loo")
    pooled = metrics.f1_score(loo.predictions.actual, loo.predictions.predicted)
    assert loo.results[0].metrics.f1.value == pytest.approx(pooled)
    theirs = check_cv(None, y, classifier=True)
    assert (type(theirs).__name__, theirs.n_splits, theirs.shuffle) == ("StratifiedKFold", 5, False)


def test_many_classes():
    p = np.exp(X[:, :3]) / np.exp(X[:, :3]).sum(1, keepdims=True)
    assert {name: assay.metric(name, y, p) for name in ("f1", "auc", "auc_hand_till", "brier")} == (
        pytest.approx(
            {
                "f1": metrics.f1_score(y, p.argmax(1), average="macro"),
                "auc": metrics.roc_auc_score(y, p, multi_class="ovr"),
                "auc_hand_till": metrics.roc_auc_score(y, p, multi_class="ovo"),
                "brier": ((np.eye(3)[y] - p) ** 2).sum(1).mean(),
            }
        )
    )
    for function, outputs in [(metrics.f1_score, y), (metrics.roc_auc_score, p)]:
        with pytest.raises(ValueError, match="multi"):
            function(y, outputs)


def test_intervals_and_what_is_undefined():
    assert assay.metric("precision", [0, 1], [0, 0]).reason
    actual, scores = y == 0, X[:, 0]
    right = binomtest(int(np.sum(actual == (scores > 0))), 90)
    for interval in (None, "exact"):
        found = assay.metric("accuracy", actual, scores > 0, interval=interval)
        assert (found.low, found.high) == pytest.approx(
            right.proportion_ci(method=interval or "wilson")
        )
    methods = [
        assay.metric("auc", actual, scores, interval=each).method for each in (None, "delong")
    ]
    assert methods == ["adjusted-delong", "delong"]
