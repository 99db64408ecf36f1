"""A Result as the input of another call, and what a notebook and help show."""

import doctest
import inspect
import pickle
import pydoc
import sys
import time
from types import SimpleNamespace

import assay
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.svm import LinearSVC

X, y = make_classification(120, 6, random_state=0, flip_y=0.2)
words = np.where(y == 1, "fraud", "ok")


def test_a_run_gives_its_out_of_fold_predictions():
    folds = KFold(4, shuffle=True, random_state=0)
    found = assay.run((X, words), LogisticRegression(), plan=folds).predictions
    expected = cross_val_predict(LogisticRegression(), X, words, cv=folds, method="predict_proba")
    assert found[["prob_fraud", "prob_ok"]].to_numpy() == pytest.approx(expected)
    assert (found.actual == words).all()


@pytest.mark.parametrize("data", [(X, y), make_regression(120, 3, noise=9, random_state=0)])
def test_they_are_those_that_it_saves(data):
    design = {
        "weight": 1 + np.arange(120) % 3,
        "group": np.arange(120) // 2,
        "plan": "cv:repeats=2",
    }
    result = assay.run(data, ["cart", "knn"], save_predictions="p.csv", **design)
    order = ["model", "repeat", "id"]
    saved = pd.read_csv("p.csv").sort_values(order, ignore_index=True)
    for each in (result, pickle.loads(pickle.dumps(result))):
        pd.testing.assert_frame_equal(each.predictions, saved, check_like=True, check_dtype=False)


@pytest.mark.parametrize("plan", ["cv", "cv:repeats=2", "holdout", "holdout:repeats=5", "time"])
def test_score_and_compare_agree_with_the_run(plan):
    run = assay.run((X, words), ["nb", LinearSVC()], plan=plan, metric=["auc", "f1"], positive="ok")
    for each in (run, pickle.loads(pickle.dumps(run))):
        scored = {card.model: card.metrics for card in assay.score(each, metric="auc,f1").results}
        for card in run.results:
            for name in ("auc", "f1"):
                assert scored[card.model][name] == pytest.approx(card.metrics[name])
        assert assay.compare(each).pairs[0].p == pytest.approx(run.comparison.pairs[0].p)


def test_roc_takes_a_run_as_it_takes_its_file():
    run = assay.run((X, y), "logistic", save_predictions="p.csv")
    ours, theirs = (assay.roc(each, cost_fn=5).optimal.threshold for each in (run, "p.csv"))
    assert ours == theirs


def test_runs_are_compared_with_each_other():
    a, b, both = (assay.run((X, y), learners) for learners in ("nb", "1r", ["nb", "1r"]))
    assert assay.compare(a, b).pairs[0].p == pytest.approx(both.comparison.pairs[0].p)
    assert assay.compare({"new": a, "old": b}).leader in ("new", "old")
    with pytest.raises(assay.UsageError, match="dict"):
        assay.compare(a, a)


def test_values_beside_a_run_are_by_row_of_its_data():
    run, side = assay.run((X, y), "nb", plan="holdout"), np.where(X[:, 0] > 0, "up", "down")
    table = run.predictions.assign(side=side[run.predictions.id])
    ours, theirs = assay.score(run, by=side), assay.score(table, by="side")
    assert [each.metrics for each in ours.results[0].subgroups] == [
        each.metrics for each in theirs.results[0].subgroups
    ]
    with pytest.raises(assay.InputError, match="one for each row"):
        assay.score(run, by=side[:40])


def test_a_run_s_own_columns_can_be_named():
    frame = pd.DataFrame(X).add_prefix("f").assign(side=X[:, 0] > 0, y=y)
    run = assay.run(frame, "nb", plan="holdout")
    table = run.predictions.join(frame.drop(columns="y"), on="id")
    assert assay.score(run, slices=True).answer == assay.score(table, slices=True).answer
    expected = assay.score(table, by="side,f1").answer
    for by in ("side,f1", [frame.side, "f1"], frame[["side", "f1"]]):
        assert assay.score(run, by=by).answer == expected
    with pytest.raises(assay.InputError, match="another order"):
        assay.score(run, by=frame.side[::-1])


def test_other_results_stand_for_their_inputs():
    given = {"actual": words, "score": {"a": X[:, 0], "b": X[:, 1]}, "positive": "ok"}
    scored = assay.score(**given, metric="auc")
    assert assay.compare(scored).pairs == assay.compare(**given, metric="auc").pairs
    assert assay.roc(scored).answer == assay.roc(**given).answer
    with pytest.raises(assay.UsageError, match="give it the data"):
        assay.roc(assay.interval(3, 4))
    with pytest.raises(assay.UsageError, match="give it the data"):
        assay.run(scored, "nb")


def test_optimism_is_not_lost_on_the_way():
    with pytest.warns(UserWarning, match="trained on"):
        assay.roc(assay.run((X, y), "nb", plan="training"))


def test_too_many_predictions_are_not_kept(monkeypatch):
    monkeypatch.setattr(assay._request, "_MOST_KEPT_BYTES", 1000)
    with pytest.raises(assay.UsageError, match="save_predictions"):
        assay.roc(assay.run((X, y), "nb"))


@pytest.mark.parametrize("name", [name for name in (*assay.__all__, "list") if name.islower()])
def test_help_opens_with_an_example_that_runs(name, monkeypatch):
    function = getattr(assay, name)
    assert f"assay.{name}(" in pydoc.render_doc(function, renderer=pydoc.plaintext)[:800]
    monkeypatch.setattr("builtins.input", lambda _: "q")
    for store in ("first.db", "second.db") if name == "merge" else ():
        assay.run((X, y), "nb", store=store)
    p, q = (1 / (1 + np.exp(-X[:, column])) for column in (0, 1))
    names = {"assay": assay, "X": X, "y": y, "p": p, "q": q}
    names |= {"LogisticRegression": LogisticRegression, "cross_val_score": cross_val_score}
    for example in doctest.DocTestParser().get_examples(inspect.getdoc(function)):
        exec(example.source, names)


def test_a_notebook_names_keywords():
    shown = assay.roc(actual=y, score=X[:, 0])._repr_html_()
    assert "cost_fn" in shown
    assert "--cost" not in shown


def test_a_long_call_shows_a_bar_in_a_notebook(monkeypatch):
    shown = []

    def display(bundle, **_):
        shown.append(bundle["text/html"])
        return SimpleNamespace(update=display)

    class Slow(LogisticRegression):
        def fit(self, X, y):
            time.sleep(0.02)
            return super().fit(X, y)

    shell = SimpleNamespace(kernel=None)
    ipython = SimpleNamespace(get_ipython=lambda: shell, display=SimpleNamespace(display=display))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    monkeypatch.setattr(assay._notebook, "_QUIET_SECONDS", 1000)
    assay.run((X, y), Slow())
    assert not shown
    monkeypatch.setattr(assay._notebook, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(assay._notebook, "_SECONDS_BETWEEN_UPDATES", 0)
    assay.run((X, y), Slow())
    assert any('max="11"></progress> training' in each for each in shown)
    assert shown[-1] == ""
