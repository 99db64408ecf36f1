"""A learner that a release has changed: its stored trials are read, and never added to."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
CANCER = PROJECT / "examples/breast_cancer.csv"
# Made by release 0.1.0: `assay run examples/breast_cancer.csv -l logistic -l nb --plan cv:folds=3`.
FIXTURE = PROJECT / "tests/fixtures/unrevised_logistic.db"
PLAN = ["--plan", "cv:folds=3"]
STORE = [*PLAN, "--store", "s.db"]
MIXED = "two releases of assay, in which logistic learns differently"


@pytest.fixture(autouse=True)
def old_store(assay):
    shutil.copyfile(FIXTURE, assay.folder / "s.db")
    shutil.copyfile(CANCER, assay.folder / "other.csv")


@pytest.mark.parametrize(
    ("data", "learner"),
    [
        (CANCER, "logistic"),
        (CANCER, "logistic:lambda=2"),
        (CANCER, "logistic:lambda=[1,2]"),
        ("other.csv", "logistic"),
    ],
)
def test_new_trials_are_refused_and_the_old_are_read(assay, data, learner):
    before = assay.json("score", "s.db")
    assert MIXED in assay.refusal("run", data, "-l", learner, *STORE)
    assert assay.json("score", "s.db") == before
    assert [result["model"] for result in before["results"]] == ["logistic", "nb"]


def test_the_other_learners_resume(assay):
    text = " ".join(assay.text("run", CANCER, "-l", "nb", "-l", "knn", *STORE).split())
    assert "Trained 4 trials, and reused 4 " in text


def test_the_cure_drops_that_learner_alone(assay):
    refusal = " ".join(assay.refusal("run", CANCER, "-l", "logistic", *STORE).split())
    with closing(sqlite3.connect(assay.folder / "s.db")) as database, database:
        database.execute(re.search("DELETE .*'", refusal).group())
    text = " ".join(assay.text("run", CANCER, "-l", "nb", "-l", "logistic", *STORE).split())
    assert "Trained 4 trials, and reused 4 " in text


@pytest.mark.parametrize("order", [["s.db", "new.db"], ["new.db", "s.db"]])
def test_merging_refuses_too(assay, order):
    assay.text("run", "other.csv", "-l", "logistic", *PLAN, "--store", "new.db")
    assert MIXED in assay.refusal("merge", *order, "-o", "all.db")
