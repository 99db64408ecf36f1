"""assay merge: shards make the single machine's store, and a refusal changes nothing."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

STUDY = ["run", "a.csv", "b.csv", "-l", "nb", "-l", "knn:k=[1,5]"]


@pytest.fixture(autouse=True)
def data_sets(assay):
    assay.text("generate", "gaussians:rows=60", "-o", "a.csv")
    assay.text("generate", "led:rows=80", "-o", "b.csv")


def query(assay, name, sql):
    with closing(sqlite3.connect(assay.folder / name)) as store, store:
        return store.execute(sql).fetchall()


def make_shards(assay, count, *words):
    for shard in range(1, count + 1):
        assay.text(*STUDY, *words, "--shard", f"{shard}/{count}", "--store", f"{shard}.db")
    return [f"{shard}.db" for shard in range(1, count + 1)]


def contents(assay):
    return {path.name: path.read_bytes() for path in assay.folder.iterdir()}


def incomplete_merge(assay, *stores):
    done = assay("merge", *stores, "-o", "all.db", "--format", "json")
    assert done.returncode == 1
    assert "lacks trials" in done.stderr
    return json.loads(done.stdout)


def refusal_without_change(assay, *words, status=1):
    before = contents(assay)
    message = assay.refusal("merge", *words, status=status)
    assert contents(assay) == before
    return message


@pytest.mark.parametrize("plan", ["cv", "holdout", "loo", "bootstrap:repeats=5"])
def test_merged_shards_equal_one_machine(assay, plan):
    shards = make_shards(assay, 3, "--plan", plan)
    report = assay.json("merge", *reversed(shards), "-o", "all.db")
    assert (report["complete"], report["missing"], report["missing_shards"]) == (True, [], [])
    trials = query(assay, "all.db", "SELECT * FROM trial")
    assert sum(store["added"] for store in report["stores"]) == len(trials) == report["expected"]
    assert query(assay, "all.db", "PRAGMA foreign_key_check") == []
    words = [*STUDY, "--plan", plan, "--format", "json"]
    assert assay.text(*words, "--store", "all.db") == assay.text(*words)
    assert query(assay, "all.db", "SELECT * FROM trial") == trials


def test_missing_shards_are_named_and_can_be_added(assay):
    make_shards(assay, 5)
    report = incomplete_merge(assay, "2.db")
    assert (report["complete"], report["missing_shards"]) == (False, [1, 3, 4, 5])
    assert "shards 1,3-5 of 5" in report["notes"][0]["text"]
    assert "shards 1,3-5 of 5" in assay.refusal("score", "all.db")
    lacking = sum(gap["expected"] - gap["finished"] for gap in report["missing"])
    report = assay.json("merge", "1.db", "3.db", "4.db", "5.db", "-o", "all.db")
    assert report["complete"]
    assert sum(store["added"] for store in report["stores"]) == lacking


def test_a_shard_that_stopped_is_told_from_an_absent_one(assay):
    shards = make_shards(assay, 2)
    query(assay, "2.db", "DELETE FROM trial WHERE id = (SELECT max(id) FROM trial)")
    report = incomplete_merge(assay, *shards)
    assert (report["expected"] - report["finished"], report["missing_shards"]) == (1, [])
    assert "stopped" in report["notes"][0]["text"]


def test_overlap_that_agrees_counts_once(assay):
    shards = make_shards(assay, 2)
    assay.text(*STUDY, "--store", "whole.db")
    os.link(assay.folder / "1.db", assay.folder / "link.db")
    report = assay.json("merge", *shards, "link.db", "2.db", "whole.db", "-o", "1.db")
    assert report["stores"][-1] == {"store": "whole.db", "added": 0, "repeated": report["expected"]}
    assert assay.json("score", "1.db")["results"] == assay.json("score", "whole.db")["results"]


def test_other_learners_data_sets_and_repeats_join(assay):
    assay.text("run", "a.csv", "-l", "nb", "--store", "1.db")
    assay.text("run", "b.csv", "a.csv", "-l", "c45", "--store", "2.db")
    assay.text("run", "a.csv", "-l", "nb", "--plan", "cv:repeats=2", "--store", "3.db")
    (gap,) = incomplete_merge(assay, "1.db", "2.db", "3.db")["missing"]
    assert (gap["dataset"], gap["model"]) == ("a", "c45")
    report = assay.json("score", "all.db")
    found = [(result["dataset"], result["model"]) for result in report["results"]]
    assert found == [("a", "nb"), ("b", "c45")]
    assert "c45 on a (10 of 20 splits)" in str(report["notes"])


@pytest.mark.parametrize("output", ["new.db", "1.db"])
@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("UPDATE study SET seed = 2", "seed is 2, not 1"),
        ("UPDATE study SET plan = 'loo'", "plan is loo"),
        ("UPDATE dataset SET sha256 = '0' WHERE name = 'b'", "data set 'b': the data"),
        ("UPDATE entrant SET definition = 'x' WHERE learner = 'nb'", "nb is defined as"),
        ("UPDATE split SET test = '[0]' WHERE number = 4", "fold 4 has other rows"),
        (
            "UPDATE block SET predictions = replace(predictions, '0.', '0.1') "
            "WHERE trial IN (SELECT trial FROM trials "
            "WHERE (dataset, model, fold) = ('b', 'nb', 7))",
            "data set 'b', learner nb, split 7: the predictions differ",
        ),
    ],
)
def test_a_conflict_is_named(assay, output, sql, words):
    assay.text(*STUDY, "--store", "1.db")
    shutil.copy(assay.folder / "1.db", assay.folder / "2.db")
    assay.text("run", "a.csv", "-l", "c45", "--store", "extra.db")
    query(assay, "2.db", sql)
    assert words in refusal_without_change(assay, "1.db", "extra.db", "2.db", "-o", output)


def test_other_files_are_left_alone(assay):
    assay.text(*STUDY, "--store", "1.db")
    query(assay, "foreign.db", "CREATE TABLE t (x)")
    for name in ("a.csv", "foreign.db"):
        assert "not an assay store" in refusal_without_change(assay, "1.db", "-o", name)
        assert "not an assay store" in refusal_without_change(assay, "1.db", name, "-o", "new.db")
    assert "none.db" in refusal_without_change(assay, "1.db", "none.db", "-o", "none.db")
    assert "-o" in refusal_without_change(assay, "1.db", status=2)
    assert "must be a file" in refusal_without_change(assay, "1.db", "-o", "-", status=2)


@pytest.mark.parametrize("order", [("few.db", "many.db"), ("many.db", "few.db")])
def test_a_learner_with_fewer_repeats_than_another_is_unfinished(assay, order):
    assay.text("run", "a.csv", "-l", "nb", "--plan", "cv:folds=3", "--store", "few.db")
    more = ["--plan", "cv:folds=3,repeats=2"]
    assay.text("run", "a.csv", "-l", "1r", *more, "--store", "many.db")
    missing = incomplete_merge(assay, *order)["missing"]
    assert missing == [{"dataset": "a", "model": "nb", "finished": 4, "expected": 7}]
    assay.text("run", "a.csv", "-l", "1r", *more, "--store", "few.db")
    for store in ("all.db", "few.db"):
        behind = query(assay, store, "SELECT model FROM progress WHERE finished < expected")
        assert behind == [("nb",)]
    assay.text("run", "a.csv", "-l", "nb", *more, "--store", "all.db")
    assert assay.json("merge", "all.db", "-o", "again.db")["complete"]
