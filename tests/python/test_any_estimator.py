"""A sample of scikit-learn's estimators, held to cross_val_score on the same folds."""

import assay
import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, multiclass, svm
from sklearn.base import is_classifier
from sklearn.compose import TransformedTargetRegressor
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier

X, y = make_classification(60, 5, n_redundant=0, random_state=0, flip_y=0.2)
words, amounts = np.array(["b", "a"], object)[y], X @ np.arange(5.0) + y
FOLDS = KFold(3, shuffle=True, random_state=0)
scaled = make_pipeline(StandardScaler(), LogisticRegression())
members = [("a", LogisticRegression()), ("b", svm.SVC())]


@pytest.mark.parametrize(
    ("model", "features"),
    [
        (svm.LinearSVC(random_state=0), X),
        (linear_model.RidgeClassifier(), X),
        (multiclass.OneVsOneClassifier(svm.SVC()), X),
        (SelfTrainingClassifier(LogisticRegression()), X),
        (make_pipeline(StandardScaler(), ensemble.StackingClassifier(members)), X),
        (svm.SVC(kernel="precomputed"), X @ X.T),
        (GridSearchCV(svm.SVC(kernel="precomputed"), {"C": [1, 9]}, cv=2), pd.DataFrame(X @ X.T)),
        (KNeighborsClassifier(metric="precomputed"), pairwise_distances(X)),
        (KernelRidge(kernel="precomputed"), X @ X.T),
        (PLSRegression(), X),
        (ensemble.StackingRegressor([("a", linear_model.Ridge()), ("b", svm.SVR())]), X),
    ],
    ids=lambda each: type(each).__name__,
)
@pytest.mark.filterwarnings("ignore:y contains no unlabeled")
def test_its_scores_are_cross_val_score_s(model, features):
    target, names = amounts, {"r2": "r2"}
    if is_classifier(model):
        target, names = words, {"auc": "roc_auc", "accuracy": "accuracy"}
    found = assay.run((features, target), model, plan=FOLDS, metric=list(names)).results[0].metrics
    own = features.to_numpy() if isinstance(features, pd.DataFrame) else features
    for ours, theirs in names.items():
        expected = cross_val_score(model, own, target, cv=FOLDS, scoring=theirs).mean()
        assert found[ours].value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("wrapper", "plain"),
    [
        (multiclass.OneVsRestClassifier(scaled), scaled),
        (ensemble.VotingClassifier([("a", scaled)], voting="soft"), scaled),
        (GridSearchCV(multiclass.OneVsRestClassifier(scaled), {}, scoring="f1", cv=2), scaled),
        (TransformedTargetRegressor(), linear_model.LinearRegression()),
    ],
    ids=lambda each: type(each).__name__,
)
def test_weights_reach_the_estimator_in_a_wrapper(wrapper, plain):
    data = X, (y if is_classifier(plain) else amounts)

    def outputs(model, weight):
        rows = assay.run(data, model, plan=FOLDS, weight=weight).predictions
        return rows.get("prob_1", rows.predicted).to_numpy()

    weights = 1 + 9.0 * (X[:, 0] > 0)
    assert outputs(wrapper, weights) == pytest.approx(outputs(plain, weights))
    assert outputs(wrapper, weights) != pytest.approx(outputs(plain, None))


def test_margins_are_kept_by_a_store_and_are_no_probabilities():
    model = svm.LinearSVC(random_state=0)
    run = assay.run((X, y), model, metric="auc", plan="holdout", store="s.db")
    rows = run.predictions
    fitted = model.fit(np.delete(X, rows.id, 0), np.delete(y, rows.id))
    assert rows.score.to_numpy() == pytest.approx(fitted.decision_function(X[rows.id]))
    assert assay.score("s.db", metric="auc").results[0].metrics == run.results[0].metrics
    with pytest.raises(assay.LearnerError, match="CalibratedClassifierCV"):
        assay.run((X, y), model, metric="log_loss")


def test_a_kernel_must_be_square():
    with pytest.raises(assay.InputError, match="a column for each"):
        assay.run((X, y), svm.SVC(kernel="precomputed"))
