"""Reading a store gives the figures of the run that made it, and --dataset picks one data set."""

import random
import sqlite3
from contextlib import closing

import pytest

LEARNERS = ["-l", "nb", "-l", "c45", "-l", "1r-star", "-l", "baseline"]
METRICS = ["-m", "accuracy,auc,brier,kappa,f1"]


def write_data(assay, name="a", classes=("no", "yes"), seed=1):
    chance = random.Random(seed)
    lines = ["x,z,family,w,y"]
    for _ in range(120):
        label = chance.randrange(len(classes))
        family, weight = chance.randrange(15), chance.choice([0.5, 1, 3])
        x, z = chance.gauss(label, 1), chance.random()
        lines.append(f"{x:.3f},{z:.3f},f{family},{weight},{classes[label]}")
    return assay.write(f"{name}.csv", "\n".join(lines) + "\n")


def write_three(assay):
    return [write_data(assay, name, seed=seed) for seed, name in enumerate("abc")]


def figures(report):
    return [
        (result["dataset"], result["model"], result["n"], result["optimistic"], name)
        + tuple(estimate[key] for key in ("value", "low", "high", "method"))
        for result in report["results"]
        for name, estimate in result["metrics"].items()
    ]


def assert_holds(report, part):
    assert {key: report[key] for key in part} == part


def change(assay, sql):
    with closing(sqlite3.connect(assay.folder / "s.db")) as store, store:
        store.execute(sql)


@pytest.mark.parametrize("roles", ["", "--weight w", "--group family"])
@pytest.mark.parametrize(
    "plan",
    ["cv", "cv:folds=15", "cv:folds=3,repeats=2", "holdout", "holdout:repeats=3", "loo", "5x2"],
)
def test_figures_are_those_of_the_run(assay, plan, roles):
    words = [write_data(assay), *LEARNERS, "--plan", plan, *roles.split(), *METRICS]
    run = assay.json("run", *words, "--store", "s.db")
    (assay.folder / "a.csv").unlink()
    assert figures(assay.json("score", "s.db", *METRICS)) == figures(run)
    assert_holds(assay.json("compare", "s.db"), run["comparison"])


def test_a_new_metric_needs_no_training(assay):
    words = ["run", write_data(assay), "-l", "linear", "-l", "knn:k=[1,5]", "--target", "x"]
    assay.text(*words, "--store", "s.db")
    before = (assay.folder / "s.db").read_bytes()
    read = assay.json("score", "s.db", "-m", "mae,r2")
    assert figures(read) == figures(assay.json(*words, "-m", "mae,r2"))
    assert (assay.folder / "s.db").read_bytes() == before
    assert sorted(path.name for path in assay.folder.iterdir()) == ["a.csv", "s.db"]


@pytest.mark.parametrize("plan", ["holdout:repeats=4", "holdout"])
def test_several_data_sets(assay, plan):
    run = assay.json("run", *write_three(assay), *LEARNERS, "--plan", plan, "--store", "s.db")
    assert_holds(assay.json("compare", "s.db"), run["comparison"])
    ceiling = assay.json("ceiling", "s.db")
    assert_holds(ceiling, run["ceiling"])
    assert "optimistic" in assay.notes(ceiling)


def test_the_bootstrap_is_out_of_bag_and_says_so(assay):
    words = ["run", write_data(assay), "-l", "nb", "-m", "accuracy", "--plan"]
    assay.text(*words, "bootstrap:estimator=632", "--store", "s.db")
    read = assay.json("score", "s.db", "-m", "accuracy")
    assert "out-of-bag" in assay.notes(read)
    assert figures(read) == figures(assay.json(*words, "bootstrap:estimator=oob"))


def test_flags_act_as_on_saved_predictions(assay):
    data = write_data(assay, classes=("cat", "dog"))
    assay.text("run", data, "-l", "nb", "--store", "s.db", "--save-predictions", "p.csv")
    costs = assay.write("costs.csv", ",cat,dog\ncat,0,1\ndog,7,0\n")
    flags = ["--positive", "dog", "--threshold", "0.3", "--cost-matrix", costs, "-m", "cost,recall"]
    stored, saved = (figures(assay.json("score", name, *flags)) for name in ("s.db", "p.csv"))
    assert [row[4:6] for row in stored] == [row[4:6] for row in saved]
    assert "is a store" in assay.refusal("score", "s.db", "--actual", "y", status=2)
    assert "assay merge" in assay.refusal("score", "p.csv", "s.db", status=2)


def test_unfinished_learners_are_left_out_aloud(assay):
    run = assay.json("run", write_data(assay), *LEARNERS, *METRICS, "--store", "s.db")
    c45 = "SELECT id FROM entrant WHERE learner = 'c45'"
    change(assay, f"DELETE FROM trial WHERE split = 3 AND entrant IN ({c45})")
    read = assay.json("score", "s.db", *METRICS)
    assert figures(read) == [row for row in figures(run) if row[1] != "c45"]
    assert "c45 on a (9 of 10 splits)" in str(read["notes"])
    change(assay, "DELETE FROM trial WHERE split = 3")
    for command in ("score", "compare", "ceiling", "roc", "power"):
        assert "s.db is incomplete" in assay.refusal(command, "s.db")


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM item WHERE row = 5",
        "UPDATE item SET actual = 2",
        "UPDATE dataset SET positive = 9",
        "UPDATE dataset SET folds = 0",
        "UPDATE dataset SET costs = '[1]'",
        "DELETE FROM split WHERE number = 2",
        "DELETE FROM block",
        "UPDATE block SET predictions = '[[999' || substr(predictions, 3)",
    ],
)
def test_a_damaged_store_is_refused(assay, damage):
    assay.text("run", write_data(assay), "-l", "nb", "--store", "s.db")
    change(assay, damage)
    assert "damaged" in assay.refusal("score", "s.db")


@pytest.mark.parametrize("source", ["s.db", "predictions.csv", "scores.csv"])
def test_dataset_picks_one(assay, source):
    learners = ["-l", "nb", "-l", "c45"]
    saves = ["--save-predictions", "predictions.csv", "--save-scores", "scores.csv"]
    assay.text("run", *write_three(assay), *learners, "--store", "s.db", *saves)
    alone = assay.json("run", "b.csv", *learners)["comparison"]
    picked = assay.json("compare", source, "--dataset", "b", "-m", "accuracy")
    assert picked["design"] == "folds"
    assert picked["pairs"][0]["p"] == pytest.approx(alone["pairs"][0]["p"])
    assert "no data set 'q'" in assay.refusal("compare", source, "--dataset", "q", status=2)


def test_roc_and_power_take_one_data_set(assay):
    files = [write_data(assay), write_data(assay, "b", classes=("p", "q", "r"))]
    saves = ["--store", "s.db", "--save-predictions", "p.csv"]
    assay.text("run", *files, "-l", "nb", "-l", "c45", "--plan", "loo", *saves)
    assert "--dataset" in assay.refusal("roc", "s.db")
    for words in (["--dataset", "a"], ["--dataset", "b", "--positive", "q"]):
        stored, saved = (assay.json("roc", name, *words) for name in ("s.db", "p.csv"))
        assert stored["hull"] == saved["hull"]
    stored, saved = (assay.json("power", name, "--dataset", "a") for name in ("s.db", "p.csv"))
    assert stored["detectable_difference"] == saved["detectable_difference"]


def test_dataset_keeps_the_lines_of_a_file(assay):
    name = assay.write("p.csv", "dataset,actual,predicted\na,x,x\nb,x,y\na,y,y\nb,y,\nb,y,y\n")
    assert "line 5" in assay.refusal("score", name, "--dataset", "b")
    assert assay.json("score", name, "--dataset", "a")["results"][0]["n"] == 2
    plain = assay.write("q.csv", "actual,predicted\nx,x\ny,x\n")
    assert "names no data sets" in assay.refusal("score", plain, "--dataset", "a", status=2)


def test_a_learners_warnings_are_repeated(assay):
    assay.text("run", write_data(assay), "-l", "nb", "--store", "s.db")
    change(assay, "INSERT INTO note SELECT id, 0, 'unsettled', 'It wobbled.' FROM trial")
    assert (
        assay.json("score", "s.db")["notes"].count({"code": "unsettled", "text": "It wobbled."})
        == 1
    )
