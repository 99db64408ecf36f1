"""A function as `metric=`."""

import traceback
from functools import partial

import assay
import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification, make_regression
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score

X, y = make_classification(120, 6, random_state=0, flip_y=0.2, weights=[0.7])
X3, y3 = make_classification(120, 6, n_informative=4, n_classes=3, random_state=0)
p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
words = np.where(y == 1, "fraud", "ok")
Xr, yr = make_regression(80, 3, noise=10, random_state=0)
noise = np.random.default_rng(0).normal(size=80)
guesses = {"bad": yr + 50 * noise, "good": yr + 5 * noise}
FEW = {"resamples": 200}


def values(result):
    return {name: each.value for name, each in result.results[0].metrics.items()}


def test_its_interval_is_that_of_the_built_in_metric_by_the_same_method():
    def accuracy(actual, predicted):
        return np.mean(actual == predicted)

    def bias(actual, predicted):
        return np.mean(np.abs(actual - predicted))

    given = {"actual": yr, "predicted": guesses["bad"], "interval": "bca", **FEW}
    found = assay.score(**given, metric=[bias, "mae"]).results[0].metrics
    assert (found.bias.low, found.bias.high) == pytest.approx((found.mae.low, found.mae.high))
    both = assay.score(actual=y, predicted=p > 0.5, metric=["accuracy", accuracy], **FEW)
    assert values(both) == dict.fromkeys(["accuracy", "accuracy_2"], np.mean(y == (p > 0.5)))


@pytest.mark.parametrize("labels", [words, y == 1, y * 1.0, y + 7, y.astype(str)])
def test_it_gets_the_user_s_own_labels(labels):
    seen = set()

    def agreement(actual, predicted):
        seen.update({(type(each), each) for each in [*actual.tolist(), *predicted.tolist()]})
        return np.mean(actual == predicted)

    assay.score(actual=labels, predicted=labels[::-1], metric=agreement, **FEW)
    assay.run((X, labels), "nb", metric=agreement, plan="cv:folds=2")
    assert seen == {(type(each), each) for each in labels.tolist()}


def test_it_gets_scores_of_the_class_that_it_expects():
    of_ok = partial(metrics.average_precision_score, pos_label="ok")
    listed = [metrics.roc_auc_score, metrics.average_precision_score, of_ok, metrics.log_loss]
    found = assay.score(
        actual=words,
        score=p,
        positive="fraud",
        metric=[*listed, lambda _, s: s.mean()],
        resamples=100,
    )
    assert values(found) == pytest.approx(
        {
            "roc_auc_score": metrics.roc_auc_score(y, p),
            "average_precision_score": metrics.average_precision_score(y, p),
            "average_precision_score_2": of_ok(words, 1 - p),
            "log_loss": metrics.log_loss(y, p),
            "metric": p.mean(),
        }
    )


@pytest.mark.parametrize(
    ("name", "sign", "model", "data"),
    [
        ("roc_auc", 1, LogisticRegression(), (X, words)),
        ("neg_brier_score", -1, LogisticRegression(), (X, y)),
        ("roc_auc_ovo", 1, LogisticRegression(), (X3, np.array(["9", "10", "11"])[y3])),
        ("jaccard_macro", 1, LogisticRegression(), (X3, y3)),
        ("neg_median_absolute_error", -1, Ridge(), (Xr, yr)),
    ],
)
def test_a_scorer_of_scikit_learn_s(name, sign, model, data):
    found = assay.run(data, model, plan=KFold(3), metric={"mine": metrics.get_scorer(name)})
    expected = cross_val_score(model, *data, cv=KFold(3), scoring=name).mean()
    assert values(found) == {"mine": pytest.approx(sign * expected)}


@pytest.mark.parametrize(
    "function",
    [
        metrics.mean_absolute_error,
        metrics.r2_score,
        lambda a, b: np.quantile(np.abs(a - b), 0.9),
        lambda a, b: np.mean(np.abs(a - b) < 10),
    ],
)
def test_the_better_model_comes_first(function):
    found = assay.compare(actual=yr, predicted=guesses, metric=function, **FEW)
    assert found.leader == "good"
    assert found.pairs[0].p < 0.05


def test_a_loss_ranks_a_run_and_a_curve():
    def loss(actual, predicted):
        return np.mean(np.abs(actual - predicted))

    run = assay.run((Xr, yr), [DummyRegressor(), Ridge()], metric=loss, plan=3)
    assert run.comparison.leader == assay.compare(run).leader == "Ridge"
    curve = assay.curve((Xr, yr), Ridge(), metric=loss, over={"alpha": [1e4, 1, 1e3]}, plan=3)
    assert "best at alpha=1," in curve.answer[0].replace(" = ", "=")


def test_a_direction_in_doubt_is_asked_for():
    def bias(actual, predicted):
        return np.mean(predicted - actual)

    given = {"actual": yr, "predicted": {"low": yr - 1, "high": yr + noise + 1}, **FEW}
    with pytest.raises(assay.UsageError, match="lower_is_better"):
        assay.compare(**given, metric=bias)
    with pytest.raises(assay.UsageError, match="lower_is_better"):
        assay.run((Xr, yr), "knn:k=[1,5]", metric=bias)
    assert "bias" in values(assay.run((Xr, yr), "knn", metric=bias))
    assert "bias" in values(assay.run((Xr, yr), ["knn", "linear"], metric=["mae", bias]))
    assert assay.compare(**given, metric=bias, lower_is_better=True).leader == "low"
    assert assay.compare(**given, metric=bias, higher_is_better=True).leader == "high"
    with pytest.raises(assay.UsageError, match="greater_is_better=False"):
        assay.compare(**given, metric=metrics.make_scorer(metrics.mean_absolute_error))


def test_weights_are_passed_or_refused():
    given = {"actual": yr, "predicted": guesses["bad"], "weight": 1 + np.abs(noise), **FEW}
    found = values(assay.score(**given, metric=[metrics.mean_absolute_error, "mae"]))
    assert found["mean_absolute_error"] == pytest.approx(found["mae"])
    with pytest.raises(assay.UsageError, match="sample_weight"):
        assay.score(**given, metric=metrics.max_error)


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt, assay.InputError])
@pytest.mark.parametrize("after", [0, 30])
def test_its_exception_comes_back_as_itself(kind, after):
    error, calls = kind("mine"), []

    def failing(actual, predicted):
        calls.append(None)
        if len(calls) > after:
            raise error
        return np.mean(actual == predicted)

    for call in (
        lambda: assay.score(actual=y, predicted=y[::-1], metric=failing),
        lambda: assay.run((X, y), [LogisticRegression(), "nb"], metric=failing, plan=15),
    ):
        calls.clear()
        with pytest.raises(kind) as caught:
            call()
        assert caught.value is error
        assert traceback.extract_tb(error.__traceback__)[-1].name == "failing"


@pytest.mark.parametrize(
    ("function", "words"),
    [(metrics.confusion_matrix, "one number"), (lambda *, a: 1, "two arguments"), (3, "functions")],
)
def test_what_is_no_metric_is_refused(function, words):
    with pytest.raises(assay.UsageError, match=words):
        assay.score(actual=y, predicted=y, metric=function)
