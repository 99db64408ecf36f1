"""The groups, the times and the seed reach the parts inside an estimator."""

import assay
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, LeaveOneGroupOut
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

SEEN = []


class Spy(ClassifierMixin, BaseEstimator):
    """Records the first feature of the rows that it is trained and tested on."""

    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y):
        self.classes_, self.trained_ = np.unique(y), np.asarray(X)[:, 0]
        return self

    def predict_proba(self, X):
        SEEN.append((self.trained_, np.asarray(X)[:, 0]))
        return np.full((len(X), 2), 0.5)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(1)]


def table(marks, name):
    random = np.random.default_rng(0)
    count = len(marks)
    columns = {"mark": marks + 0.5, "a": random.normal(size=count), name: marks}
    return pd.DataFrame(columns).assign(y=random.integers(2, size=count))


def held_out_parts(learner, data, **flags):
    """Of the inner and the outer splits. The training figure's is left out."""
    SEEN.clear()
    before = repr(learner)
    assay.run(data, [learner], **flags)
    assert repr(learner) == before
    return [(trained, tested) for trained, tested in SEEN if len(tested) < len(data)]


def search(cv, estimator=None):
    return GridSearchCV(estimator or Spy(), {}, cv=cv, error_score="raise")


@pytest.mark.parametrize(
    "learner",
    [
        *map(search, [None, 3, GroupKFold(3), LeaveOneGroupOut(), assay.Plan("cv:folds=3")]),
        make_pipeline(FunctionTransformer(np.asarray), search(GroupKFold(3))),
        VotingClassifier([("a", search(3))]),
        StackingClassifier([("a", Spy())]),
        CalibratedClassifierCV(Spy(), cv=3),
        search(3, search(GroupKFold(2))),
        StackingClassifier([("a", search(2))], cv=3),
        StackingClassifier([("a", search(2))], search(2, DecisionTreeClassifier())),
    ],
)
@pytest.mark.parametrize("flags", [{"group": "patient"}, {}])
def test_no_inner_split_cuts_a_group(learner, flags):
    data = table(np.random.default_rng(1).permutation(120) % 20, "patient")
    parts = held_out_parts(learner, data, plan="cv:folds=2", **flags)
    assert len(parts) > 2
    assert not any(set(trained) & set(tested) for trained, tested in parts)


@pytest.mark.parametrize("learner", [Spy(), search(None), search(3), search(assay.Plan("time"))])
def test_rows_come_by_time_and_no_inner_split_trains_on_the_future(learner):
    data = table(np.random.default_rng(1).permutation(240) // 3, "t")
    parts = held_out_parts(learner, data, time="t")
    assert len(parts) >= 5
    for trained, tested in parts:
        assert (np.diff(trained) >= 0).all()
        assert (np.diff(tested) >= 0).all()
        assert trained.max() < tested.min()


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "learner", [StackingClassifier([("a", Spy())]), LogisticRegressionCV(Cs=2)]
)
def test_other_estimators_with_folds_run_in_time_order(learner):
    result = assay.run(table(np.arange(240), "t"), [learner], time="t", plan="time:folds=2")
    assert 0.3 < result.results[0].metrics.accuracy.value < 0.7


@pytest.mark.parametrize(
    "learner",
    [
        GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 3, 9]}, cv=KFold(3, shuffle=True)),
        GridSearchCV(Pipeline([("m", Spy())]), {"m": [ExtraTreeClassifier()]}, cv=2),
        make_pipeline(SelectKBest(mutual_info_classif, k=2), DecisionTreeClassifier()),
    ],
)
def test_one_seed_gives_one_result_and_nothing_of_the_users_changes(learner):
    random = np.random.default_rng(0)
    data = random.integers(5, size=(90, 8)), random.integers(2, size=90)
    before = repr(learner), np.random.get_state()[1].tolist()  # noqa: NPY002
    results = [assay.run(data, [learner], plan="cv:folds=3", metric="brier") for _ in range(3)]
    assert len({result.results[0].metrics.brier.value for result in results}) == 1
    assert (repr(learner), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_an_id_of_text_is_withheld_and_a_store_that_had_it_says_how_to_resume(tmp_path):
    data = table(np.arange(40), "t").assign(t=[f"r{row}" for row in range(40)])
    data = data.rename(columns={"t": "uuid"})
    assay.run(data, [DecisionTreeClassifier()], plan="holdout")
    flags = {"plan": "holdout", "store": tmp_path / "s.db"}
    assay.run(data, [Spy()], feature="uuid", **flags)
    with pytest.raises(assay.InputError, match='feature="uuid"'):
        assay.run(data, [Spy()], **flags)
