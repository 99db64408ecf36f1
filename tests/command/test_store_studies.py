"""curve and decompose with a store."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "examples" / "breast_cancer.csv"
STUDIES = [
    ["curve", DATA, "-l", "knn", "--over", "k=[1,5]", "--plan", "cv:folds=3"],
    [
        "curve",
        DATA,
        "-l",
        "nb",
        "-l",
        "1r:min_bucket=[3,9]",
        "--over",
        "rows=[0.3,1]",
        "--plan",
        "holdout",
    ],
    ["curve", DATA, "-l", "nb", "--over", "rows=[30,60]", "--plan", "bootstrap:repeats=3"],
    ["decompose", DATA, "-l", "nb", "-l", "1r", "--resamples", "5"],
    ["decompose", DATA, "-l", "knn", "--threshold", "0.5", "--resamples", "5"],
    ["decompose", DATA, "-l", "nb", "--test-data", DATA, "--resamples", "3"],
    ["decompose", "friedman1:rows=30", "-l", "knn", "--resamples", "4", "--test-rows", "20"],
]


def runs_of_trials(store):
    with closing(sqlite3.connect(store)) as database:
        return [run for (run,) in database.execute("SELECT DISTINCT run FROM trial")]


@pytest.mark.parametrize("study", STUDIES)
def test_a_store_changes_no_figure_and_saves_all_training(assay, tmp_path, study):
    store = tmp_path / "study.db"
    plain = assay.json(*study)
    assert assay.json(*study, "--store", store) == plain
    assert assay.json(*study, "--store", store) == plain
    assert "Trained 0 trials" in assay(*study, "--store", store).stdout
    assert runs_of_trials(store) == [1]


def test_a_learning_curve_leaves_the_results_of_a_run_alone(assay, tmp_path):
    store = tmp_path / "study.db"
    assay("curve", DATA, "-l", "nb", "--over", "rows=[0.2,1]", "--store", store)
    assert "Trained 0 trials" in assay("run", DATA, "-l", "nb", "--store", store).stdout
    (stored,) = assay.json("score", store)["results"]
    (plain,) = assay.json("run", DATA, "-l", "nb")["results"]
    assert stored["metrics"]["accuracy"] == plain["metrics"]["accuracy"]


def test_stored_trials_hold_for_either_positive_class(assay):
    words = ("run", DATA, "-l", "logistic", "-l", "svm", "-m", "log_loss,auc", "--plan", "holdout")
    for positive in ("benign", "malignant"):
        chosen = (*words, "--positive", positive)
        assert assay.json(*chosen, "--store", "s.db") == assay.json(*chosen)
