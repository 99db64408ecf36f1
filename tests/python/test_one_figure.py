"""assay.metric and assay.scorer."""

import copy
import json
import pickle

import assay
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import metrics
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

X, y = make_classification(150, 6, random_state=0, flip_y=0.2, weights=[0.7])
X3, y3 = make_classification(150, 6, n_informative=4, n_classes=3, random_state=0)
p = LogisticRegression().fit(X, y).predict_proba(X)
p3 = LogisticRegression().fit(X3, y3).predict_proba(X3)
words = np.where(y == 1, "fraud", "ok")
weights = 1.0 + np.arange(150) % 4 / 3


def test_an_estimate_is_a_float():
    auc = assay.metric("auc", y, p[:, 1])
    whole = assay.score(actual=y, score=p[:, 1], metric="auc").results[0].metrics.auc
    assert isinstance(auc, float)
    assert (auc, auc.low, auc.high, auc.method) == (
        whole.value,
        whole.low,
        whole.high,
        whole.method,
    )
    assert f"{auc}" == str(auc) == json.dumps(auc) == repr(whole.value)
    assert np.array([auc]).dtype == pd.Series([auc]).dtype == np.float64
    assert type(auc + 1) is float
    for twin in (pickle.loads(pickle.dumps(auc)), copy.deepcopy(auc)):
        assert (twin, twin.low, twin.method) == (auc, auc.low, auc.method)


def test_what_is_undefined_is_nan_with_a_reason():
    precision = assay.metric("precision", [0, 1, 1], [0, 0, 0])
    assert np.isnan(precision)
    assert precision.reason in repr(precision)


@pytest.mark.parametrize(
    ("name", "actual", "predicted", "keywords", "expected"),
    [
        ("auc", y, p, {}, metrics.roc_auc_score(y, p[:, 1])),
        ("auc", y, p[:, 1:], {}, metrics.roc_auc_score(y, p[:, 1])),
        ("auc", y, p[:, 1] > 0.5, {}, metrics.roc_auc_score(y, p[:, 1] > 0.5)),
        ("auc", words, p[:, ::-1], {}, metrics.roc_auc_score(y, p[:, 1])),
        ("auc", words, p[:, 1], {"positive": "fraud"}, metrics.roc_auc_score(y, p[:, 1])),
        ("auc", y3, p3, {}, metrics.roc_auc_score(y3, p3, multi_class="ovr")),
        ("f1", y, p[:, 1], {}, metrics.f1_score(y, p[:, 1] > 0.5)),
        ("f1", y, p[:, 1] > 0.5, {}, metrics.f1_score(y, p[:, 1] > 0.5)),
        ("f1", y, p[:, 1], {"threshold": 0.3}, metrics.f1_score(y, p[:, 1] >= 0.3)),
        ("f1", y, p.argmax(1), {"positive": 0}, metrics.f1_score(y, p.argmax(1), pos_label=0)),
        ("accuracy", y3, p3, {}, metrics.accuracy_score(y3, p3.argmax(1))),
        ("accuracy", list(words), list(words), {}, 1),
        ("accuracy", ["a", "A", "NA"], ["A", "A", "NA"], {}, 2 / 3),
        ("accuracy", ["a", "b", "b"], ["A", "b", "b"], {}, 2 / 3),
        ("accuracy", ["b", "a", "A"], np.eye(3)[[2, 0, 0]], {}, 2 / 3),
        ("log_loss", y3, p3, {"weight": weights}, metrics.log_loss(y3, p3, sample_weight=weights)),
        ("mae", y, p[:, 1], {}, metrics.mean_absolute_error(y, p[:, 1])),
        (metrics.roc_auc_score, y, p[:, 1], {}, metrics.roc_auc_score(y, p[:, 1])),
    ],
)
def test_the_third_argument_is_what_the_metric_needs(name, actual, predicted, keywords, expected):
    few = {} if isinstance(name, str) else {"resamples": 100}
    assert assay.metric(name, actual, predicted, **keywords, **few) == pytest.approx(expected)


def test_clusters_and_the_level_shape_the_interval():
    def width(**keywords):
        found = assay.metric("accuracy", np.repeat(y, 5), np.repeat(p.argmax(1), 5), **keywords)
        return found.high - found.low

    assert width(level=0.8) < width() < width(cluster=np.repeat(range(150), 5)) / 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("aucc", y, p), "auc"),
        (("auc,f1", y, p), "one metric"),
        (("auc", y, p[:10]), "one for each row"),
        (("auc", "y", p), "single value"),
        (("auc", words, p[:, 1]), "positive"),
    ],
)
def test_a_figure_is_refused_with_its_cure(arguments, words):
    with pytest.raises(assay.Error, match=words):
        assay.metric(*arguments)


@pytest.mark.parametrize(
    ("ours", "theirs", "model", "data"),
    [
        (assay.scorer("auc"), "roc_auc", LinearSVC(), (X, words)),
        (assay.scorer("auc", positive="fraud"), "roc_auc", LogisticRegression(), (X, words)),
        (assay.scorer("auc"), "roc_auc_ovr", LogisticRegression(), (X3, y3)),
        (assay.scorer("average_precision"), "average_precision", LinearSVC(), (X, y == 1)),
        (assay.scorer("log_loss"), "neg_log_loss", LogisticRegression(), (X, words)),
        (assay.scorer("f1"), "f1", LogisticRegression(), (X, pd.Series(y * 1.0)[::-1])),
        (assay.scorer("f1_macro"), "f1_macro", LogisticRegression(), (X3, y3.astype(str))),
        (assay.scorer("accuracy"), "accuracy", LogisticRegression(), (X, words)),
        (
            assay.scorer("recall", positive="fraud"),
            metrics.make_scorer(metrics.recall_score, pos_label="fraud"),
            LogisticRegression(),
            (X, words),
        ),
        (
            assay.scorer("rmse"),
            "neg_root_mean_squared_error",
            Ridge(),
            make_regression(60, 3, noise=5, random_state=0),
        ),
    ],
)
def test_a_scorer_gives_what_scikit_learn_s_does(ours, theirs, model, data):
    ours = pickle.loads(pickle.dumps(ours))
    found = cross_validate(model, *data, scoring={"a": ours, "b": theirs}, error_score="raise")
    assert found["test_a"] == pytest.approx(found["test_b"])


def test_a_scorer_never_guesses_the_positive_class_from_a_fold():
    with pytest.raises(assay.UsageError, match="positive="):
        assay.scorer("recall")(LogisticRegression().fit(X, words), X, words)


def test_a_fold_may_lack_a_class():
    model = LogisticRegression().fit(X, y)
    expected = metrics.log_loss(y[y == 0], p[y == 0], labels=[0, 1])
    assert assay.scorer("log_loss")(model, X[y == 0], y[y == 0]) == pytest.approx(-expected)


def test_weights_reach_a_scorer():
    def searched(scoring):
        search = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=scoring, cv=KFold(3))
        return search.fit(X, y, sample_weight=weights).cv_results_["mean_test_score"]

    def routed(scoring):
        model = LogisticRegression().set_fit_request(sample_weight=False)
        scoring = scoring.set_score_request(sample_weight=True)
        return cross_val_score(model, X, y, scoring=scoring, params={"sample_weight": weights})

    assert searched(assay.scorer("brier")) == pytest.approx(searched("neg_brier_score"))
    with sklearn.config_context(enable_metadata_routing=True):
        assert routed(assay.scorer("auc")) == pytest.approx(routed(metrics.get_scorer("roc_auc")))


def test_a_metric_that_is_best_at_neither_end_is_no_scorer():
    with pytest.raises(assay.UsageError, match="best at 1"):
        assay.scorer("calibration_slope")


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("name", ["f1_macro", "f1_samples", "accuracy"])
def test_a_scorer_takes_several_labels_a_row(name, width):
    features = np.random.default_rng(0).normal(size=(60, 3))
    labels = (features[:, :width] > 0).astype(int)
    labels[labels.sum(axis=1) == 0, 0] = 1
    ours, theirs = (
        cross_val_score(KNeighborsClassifier(), features, labels, scoring=each, error_score="raise")
        for each in (assay.scorer(name), name)
    )
    assert ours == pytest.approx(theirs)


def test_a_scorer_s_keywords_are_checked_before_any_search():
    with pytest.raises(assay.UsageError, match="`treshold`"):
        assay.scorer("f1", treshold=0.2)


def test_the_metric_says_what_two_arrays_hold():
    marks, scores = np.eye(3)[[0, 1, 2, 1]], np.random.default_rng(0).random((4, 3))
    found = assay.metric("ndcg", marks.tolist(), scores.tolist())
    assert found == pytest.approx(metrics.ndcg_score(marks, scores))
    assert assay.metric("hamming", marks, scores > 0.5) == metrics.hamming_loss(marks, scores > 0.5)
    for name, actual, predicted, cure in (
        ("log_loss", marks, scores, "argmax"),
        ("mae", marks, scores, "a column at a time"),
        ("c_index", scores[:, 0], scores[:, 1], "give `event`"),
        ("coverage", scores[:, 0], scores[:, 1:], "quantiles="),
    ):
        with pytest.raises(assay.UsageError, match=cure):
            assay.metric(name, actual, predicted)
