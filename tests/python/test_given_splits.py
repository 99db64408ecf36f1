"""A splitter, or a list of splits, as `plan=`."""

import assay
import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitters
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(60, 6, random_state=0, flip_y=0.2)
groups = np.array(list("qwertyuiopas"))[np.arange(60) * 7 % 12]
frame = pd.DataFrame(X).add_prefix("f").assign(site=groups, y=y)


def accuracy(result, place=0):
    return result.results[place].metrics.accuracy


@pytest.mark.parametrize(
    ("splitter", "words"),
    [
        (KFold(4), "the 4 folds given"),
        (
            splitters.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0),
            "2 repeats of 3",
        ),
        (splitters.ShuffleSplit(4, test_size=0.3, random_state=0), "the 4 splits given"),
        (splitters.ShuffleSplit(1, test_size=0.3, random_state=0), "the split given"),
        (splitters.TimeSeriesSplit(3, gap=2), "3 successive periods"),
        (splitters.PredefinedSplit(np.arange(60) % 4 - 1), "the 3 folds given"),
        (list(KFold(3).split(X)), "the 3 folds given"),
    ],
)
def test_the_splits_are_the_splitter_s(splitter, words):
    model = RandomForestClassifier(3, random_state=0)  # its fit depends on the order of the rows
    result = assay.run((X, y), model, plan=splitter)
    assert accuracy(result).value == pytest.approx(cross_val_score(model, X, y, cv=splitter).mean())
    assert words in result.answer[0]


@pytest.mark.parametrize("splitter", [splitters.GroupKFold(5), splitters.LeaveOneGroupOut()])
def test_groups_reach_the_splitter_from_any_input(splitter):
    frame.to_csv("data.csv", index=False)
    expected = cross_val_score(GaussianNB(), X, y, groups=groups, cv=splitter).mean()
    for data, group in [((X, y), groups), (frame, "site"), ("data.csv", "site")]:
        found = accuracy(assay.run(data, GaussianNB(), plan=splitter, group=group))
        assert found.value == pytest.approx(expected)


@pytest.mark.parametrize(
    "spec",
    ["cv:folds=4", "cv:folds=3,repeats=3", "5x2", "holdout", "holdout:repeats=6", "loo", "time"],
)
def test_inference_is_that_of_the_plan_that_the_splits_follow(spec):
    splits = list(assay.Plan(spec).split(X, y))
    ours, theirs = (assay.run((X, y), ["nb", "1r"], plan=plan) for plan in (splits, spec))
    assert accuracy(ours) == pytest.approx(accuracy(theirs))
    for key in ("p", "test"):
        found, expected = (
            {**each.comparison, **each.comparison.pairs[0]} for each in (ours, theirs)
        )
        assert found[key] == pytest.approx(expected[key])


def test_a_plan_object_brings_its_seed():
    plan = assay.Plan("cv:folds=3", seed=5)
    expected = cross_val_score(GaussianNB(), X, y, cv=plan).mean()
    for seed in (None, 9):
        found = accuracy(assay.run((X, y), GaussianNB(), plan=plan, seed=seed))
        assert found.value == pytest.approx(expected)


def test_rows_that_are_left_out_keep_the_others_in_place():
    holed = frame.drop(columns="site").assign(y=np.where(np.arange(60) % 10 == 3, np.nan, y))
    result = assay.run(holed, "nb", plan=list(KFold(3).split(X)), drop_missing=True)
    assert (result.predictions.fold == result.predictions.id // 20).all()
    assert len(result.predictions) == 54


def test_each_data_set_is_split():
    result = assay.run({"a": (X, y), "b": (X[:40], y[:40])}, GaussianNB(), plan=KFold(4))
    expected = cross_val_score(GaussianNB(), X[:40], y[:40], cv=KFold(4)).mean()
    assert accuracy(result, 1).value == pytest.approx(expected)


def test_leaks_in_the_splits_are_noted():
    def codes(**keywords):
        return {note.code for note in assay.run((X, y), "nb", **keywords).notes}

    assert "group-leak" in codes(plan=KFold(3), group=groups)
    assert "time-leak" in codes(plan=splitters.TimeSeriesSplit(3), time=-np.arange(60))
    assert "optimistic" in codes(plan=[(range(50), range(40, 60))])
    assert not {"group-leak", "optimistic"} & codes(plan=splitters.GroupKFold(3), group=groups)


def test_other_commands_take_a_splitter():
    repeated = splitters.RepeatedKFold(n_splits=3, n_repeats=4, random_state=0)
    assert "folds given" in repr(assay.curve((X, y), "knn", over="rows", plan=KFold(3)))
    assert "folds given" in repr(assay.decompose((X, y), "nb", plan=repeated))
    assert "periods" in repr(assay.run((X, y), "knn:k=[1,3]", plan=splitters.TimeSeriesSplit(2)))


def test_a_store_knows_the_splits():
    first, again = (assay.run((X, y), "nb", plan=KFold(3), store="s.db") for _ in range(2))
    assert accuracy(first) == accuracy(again) == pytest.approx(accuracy(assay.score("s.db")))
    with pytest.raises(assay.Error, match="plan"):
        assay.run((X, y), "nb", plan=KFold(3, shuffle=True, random_state=0), store="s.db")


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"plan": KFold}, "is a class"),
        ({"plan": splitters.GroupKFold(3)}, "`group`"),
        ({"plan": iter(())}, "no splits"),
        ({"plan": [(range(50), [60])]}, "has 60 rows"),
        ({"plan": [(range(50), [-1])]}, "from 0"),
        ({"plan": [(range(50), [])]}, "empty part"),
        ({"plan": [(range(50), [55, 55])]}, "twice"),
        ({"plan": [(range(50), [0.5])]}, "by position"),
        ({"plan": [1, 2, 3]}, "pair"),
        ({"plan": KFold(3), "test": "split-half-t"}, "afresh"),
    ],
)
def test_bad_splits_are_refused(keywords, words):
    with pytest.raises(assay.Error, match=words):
        assay.run((X, y), ["nb", "1r"], **keywords)
