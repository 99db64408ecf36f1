"""assay.Plan as scikit-learn's cv."""

import pickle

import assay
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate

ROWS = 60
RANDOM = np.random.default_rng(3)
X = np.column_stack([np.arange(ROWS), RANDOM.normal(size=ROWS)])
WORDS = RANDOM.choice(["pear", "Fig", "10", "9"], ROWS, p=[0.4, 0.4, 0.1, 0.1])
TARGETS = {
    "words": WORDS,
    "declared": pd.Series(pd.Categorical(WORDS, ["pear", "9", "unused", "Fig", "10"])),
    "integers": RANDOM.choice([7, -1, 3], ROWS),
    "booleans": RANDOM.random(ROWS) < 0.4,
    "quantities": RANDOM.normal(size=ROWS),
    "counts": RANDOM.permutation(ROWS),
    "numerals": RANDOM.permutation(ROWS).astype(str),
}
GROUPS = RANDOM.permutation(np.repeat(list("qwertyuiopas"), 5))


def splits_of_run(y, **keywords):
    seen = set()

    class Spy(BaseEstimator):
        def fit(self, X, y):
            self.rows_, self.answer_ = tuple(X[:, 0]), y[0]

        def predict(self, X):
            seen.add((self.rows_, tuple(X[:, 0])))
            return [self.answer_] * len(X)

    assay.run((X, y), learners=Spy(), **keywords)
    return {(a, b) for a, b in seen if a != b}  # less the fit that gives the training score


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("groups", [None, GROUPS], ids=["rows", "groups"])
@pytest.mark.parametrize("plan", ["cv:folds=3,repeats=2", "holdout:repeats=2", "5x2", "loo"])
def test_the_splits_are_those_of_run(plan, groups, target):
    y, splitter = TARGETS[target], assay.Plan(plan, seed=5)
    splits = [(tuple(a), tuple(b)) for a, b in splitter.split(X, y, groups)]
    interval = "bca" if plan == "loo" else None  # which needs no refits
    assert set(splits) == splits_of_run(y, plan=plan, seed=5, group=groups, interval=interval)
    assert len(splits) == splitter.get_n_splits(X, y, groups)


def test_the_default_seed_and_the_problem_are_those_of_run():
    y = TARGETS["integers"]
    splits = {(tuple(a), tuple(b)) for a, b in assay.Plan(problem="regression").split(X, y)}
    assert splits == splits_of_run(y, problem="regression")


def test_time_trains_on_earlier_rows():
    splits = list(assay.Plan("time:folds=3,gap=2").split(X))
    assert [test.min() - training.max() for training, test in splits] == [3, 3, 3]


def test_it_counts_without_data_where_it_can():
    assert assay.Plan("cv:folds=5,repeats=2").get_n_splits() == 10
    with pytest.raises(assay.UsageError, match="give X"):
        assay.Plan("loo").get_n_splits()


def test_a_search_uses_it():
    y, plan = TARGETS["booleans"], pickle.loads(pickle.dumps(assay.Plan("cv:folds=4")))
    search = GridSearchCV(LogisticRegression(), {"C": [1, 0.01]}, cv=plan).fit(X, y, groups=GROUPS)
    scores = cross_val_score(LogisticRegression(), X, y, groups=GROUPS, cv=plan)
    assert search.n_splits_ == 4
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(scores.mean())


def test_groups_are_routed_to_it():
    with sklearn.config_context(enable_metadata_routing=True):
        parts = cross_validate(
            LogisticRegression(),
            X,
            TARGETS["booleans"],
            cv=assay.Plan("cv:folds=3"),
            params={"groups": GROUPS},
            return_indices=True,
        )["indices"]
    for training, test in zip(parts["train"], parts["test"], strict=True):
        assert not set(GROUPS[training]) & set(GROUPS[test])


@pytest.mark.parametrize(
    ("plan", "y", "message"),
    [("cv", [1, 2], "2 values for 60"), ("cv", [None] * ROWS, "missing"), ("vc", None, "vc")],
)
def test_faults_are_named(plan, y, message):
    with pytest.raises(assay.Error, match=message):
        assay.Plan(plan).split(X, y)
