"""run --test split-half-t, against the same study done by brute force."""

import csv
import json
import sqlite3
from collections import defaultdict
from contextlib import closing

import numpy as np
import pytest
from scipy import stats

TEST = ("--test", "split-half-t")
PLAN = ("--plan", "cv:folds=3,repeats=2")
LEARNERS = ("-l", "linear", "-l", "baseline")
HALVES = 40


def write_rows(path, rows=48, seed=1):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    columns = {
        "x": x,
        "weight": random.integers(1, 4, rows),
        "group": np.arange(rows) // 3,
        "y": 0.7 * x + random.normal(size=rows),
    }
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return columns


@pytest.fixture
def rows(tmp_path):
    return write_rows(tmp_path / "line.csv")


def folds_in(store, learner):
    """The test rows of each of a learner's trials, in order."""
    with closing(sqlite3.connect(store)) as database:
        blocks = database.execute(
            "SELECT predictions FROM block b JOIN trial t ON t.id = b.trial "
            "JOIN entrant e ON e.id = t.entrant WHERE learner = ? AND kind = 'test' ORDER BY split",
            (learner,),
        )
        return [{row for row, *_ in json.loads(block)} for (block,) in blocks]


def difference(rows, weights, training, test):
    """The weighted RMSE of a fitted line, less that of the mean."""
    x, y, training, test = rows["x"], rows["y"], sorted(training), sorted(test)
    line = np.polyfit(x[training], y[training], 1, w=np.sqrt(weights[training]))
    guesses = np.polyval(line, x[test]), np.average(y[training], weights=weights[training])
    a, b = (np.average((y[test] - each) ** 2, weights=weights[test]) ** 0.5 for each in guesses)
    return a - b


@pytest.mark.parametrize(
    ("flags", "units", "floor_holds"),
    [
        (("--ignore", "weight,group"), 48, False),
        (("--weight", "weight", "--ignore", "group"), 48, False),
        (("--weight", "weight", "--group", "group"), 16, True),
    ],
)
def test_it_equals_brute_force(assay, tmp_path, rows, flags, units, floor_holds):
    words = ("run", "line.csv", *LEARNERS, *PLAN, *TEST, *flags)
    pair = assay.json(*words, "--store", "s.db")["comparison"]["pairs"][0]
    weights = rows["weight"] if "--weight" in flags else np.ones(48)
    everything = set(range(48))
    folds = folds_in(tmp_path / "s.db", "linear")
    whole = [difference(rows, weights, everything - fold, fold) for fold in folds]

    folds = folds_in(tmp_path / "s.db", "linear, in halves of the rows")
    assert len(folds) == HALVES * 6
    halves = [set().union(*folds[half::HALVES]) for half in range(HALVES)]
    assert len({frozenset(half) for half in halves}) == HALVES
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        assert (len(first), second) == (24, everything - first)
    for part in folds if "--group" in flags else []:
        assert len({row // 3 for row in part}) * 3 == len(part)
    means = np.array(
        [
            np.mean([difference(rows, weights, half - fold, fold) for fold in folds[i::HALVES]])
            for i, half in enumerate(halves)
        ]
    )

    measured = np.mean((means[::2] - means[1::2]) ** 2) / 4
    corrected = (1 / 6 + 1 / 2) * np.var(whole, ddof=1)
    assert (corrected > measured) == floor_holds
    error = max(measured, corrected) ** 0.5
    student = stats.t(1 / (1 / 20 + 1 / (units - 1)))
    t = np.mean(whole) / error
    assert (pair["test"], pair["difference"]["method"]) == ("split-half-t", "split-half-t")
    assert (pair["statistic"], pair["p"]) == pytest.approx((t, 2 * student.sf(abs(t))))
    ends = np.mean(whole) + error * np.array(student.interval(0.95))
    assert (pair["difference"]["low"], pair["difference"]["high"]) == pytest.approx(tuple(ends))


def test_folds_are_stratified_but_halves_are_not(assay, tmp_path):
    lines = "".join(f"{i * 7 % 13},{'ab'[i % 2]}\n" for i in range(48))
    (tmp_path / "two.csv").write_text("x,y\n" + lines)
    assay.json("run", "two.csv", "-l", "nb", "-l", "1r", *PLAN, *TEST, "--store", "s.db")
    counts = defaultdict(list)
    for index, fold in enumerate(folds_in(tmp_path / "s.db", "nb, in halves of the rows")):
        counts[index % HALVES].append(sum(row % 2 for row in fold))
    assert all(max(each) - min(each) <= 1 for each in counts.values())
    assert len({sum(each) for each in counts.values()}) > 2


def test_threads_stores_and_shards_change_nothing(assay, rows):
    words = ("run", "line.csv", "-l", "knn:k=[1,3]", "-l", "baseline", *TEST, "--plan")
    plan = "cv:folds=2,repeats=2"
    plain = assay.json(*words, plan, "--threads", 1)
    assert assay.json(*words, plan, "--threads", 3) == plain
    assay.json(*words, "cv:folds=2", "--store", "grown.db")
    assert assay.json(*words, plan, "--store", "grown.db") == plain
    for number in (1, 2):
        shard = assay.json(*words, plan, "--shard", f"{number}/2", "--store", f"{number}.db")
    assert shard["shard"]["study_trials"] == 4 * 4 + 2 + 2 * 4 * HALVES
    assay.json("merge", "1.db", "2.db", "-o", "all.db")
    assert assay.json(*words, plan, "--store", "all.db") == plain
    assert "Trained 0 trials" in assay.text(*words, plan, "--store", "all.db")
    stored = assay.json("compare", "all.db")
    assert [model["model"] for model in stored["models"]] == ["knn:k=[1,3]", "baseline"]


def test_a_pair_does_not_depend_on_other_learners_or_data_sets(assay, tmp_path, rows):
    write_rows(tmp_path / "other.csv", seed=2)
    alone = assay.json("run", "line.csv", *LEARNERS, *PLAN, *TEST)["comparison"]["pairs"][0]
    many = assay.json("run", "other.csv", "line.csv", "-l", "knn", *LEARNERS, *PLAN, *TEST)
    pair = many["comparison"]["by_dataset"][1]["pairs"][2]
    assert (pair["difference"], pair["p"]) == (alone["difference"], alone["p"])
    assert many["comparison"]["pairs"][0]["test"] == "wilcoxon"


@pytest.mark.parametrize("plan", ["5x2", "holdout:repeats=3,validation=0.2", "bootstrap:repeats=3"])
def test_other_plans_that_draw_their_splits(assay, rows, plan):
    words = ("run", "line.csv", *LEARNERS, "--plan", plan, "-m", "r2")
    found, corrected = (assay.json(*words, *test)["comparison"]["pairs"][0] for test in (TEST, ()))
    assert found["difference"]["value"] == corrected["difference"]["value"]
    assert 0 < abs(found["statistic"]) <= abs(corrected["statistic"])


def test_learners_that_agree_have_p_of_one(assay, rows):
    found = assay.json("run", "line.csv", "-l", "knn", "-l", "knn:k=5", *PLAN, *TEST)
    assert found["comparison"]["pairs"][0]["p"] == 1


def test_a_metric_that_no_two_halves_have_gives_no_p_value(assay, tmp_path):
    lines = "".join(f"{i * 7 % 13},{int(i == 0)}\n" for i in range(24))
    (tmp_path / "rare.csv").write_text("x,y\n" + lines)
    found = assay.json("run", "rare.csv", "-l", "nb", "-l", "knn", "-m", "auc", *PLAN, *TEST)
    pair = found["comparison"]["pairs"][0]
    assert pair["p"] is None
    assert "undefined in too many halves" in pair["reason"]


@pytest.mark.parametrize(("fewest", "pairs"), [(20, 3), (99, 1)])
def test_a_learner_that_fails_spoils_only_its_own_pairs(assay, rows, fewest, pairs):
    command = f"mine=awk 'END {{exit NR < {fewest}}}' {{train}}"
    command += " && awk 'NR > 1 {print 0}' {test} > {out}"
    words = ("run", "line.csv", *LEARNERS, "--plan", "cv:folds=2", *TEST)
    alone = assay.json(*words)["comparison"]["pairs"][0]
    found = json.loads(assay(*words, "--external", command, "--format", "json").stdout)
    first, *others = found["comparison"]["pairs"]
    assert (first["p"], [pair["p"] for pair in others]) == (alone["p"], [None] * (pairs - 1))
    notes = [note["text"] for note in found["notes"] if note["code"] == "failed"]
    assert len(notes) == 1
    assert ("80 of the 80 splits in halves" in notes[0]) == bool(others)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (("--plan", "time"), 2, "order of time"),
        (("--plan", "loo"), 2, "--plan cv:repeats=10"),
        (("--plan", "column:name=weight"), 2, "--plan cv:repeats=10"),
        (("--group", "group"), 1, "half of the groups"),
    ],
)
def test_refusals_come_before_training(assay, tmp_path, rows, flags, status, words):
    command = ("run", "line.csv", *LEARNERS, *TEST, *flags, "--store", "s.db")
    assert words in assay.refusal(*command, status=status)
    assert not (tmp_path / "s.db").exists()


def test_saved_results_are_refused_with_what_to_run(assay, rows):
    assay.json("run", "line.csv", *LEARNERS, *PLAN, "--save-scores", "scores.csv")
    refusal = assay.refusal("compare", "scores.csv", "--value", "rmse", *TEST, status=2)
    assert "give it to `assay run`" in refusal


def test_ranks_follow_the_test(assay, rows):
    learners = [*LEARNERS, "-l", "knn"]
    found = assay.json("run", "line.csv", *learners, *PLAN, *TEST)["comparison"]
    for model in found["models"]:
        pairs = [pair for pair in found["pairs"] if model["model"] in (pair["a"], pair["b"])]
        undecided = sum(not pair["significant"] for pair in pairs)
        assert model["rank"]["method"] == "pairwise"
        assert model["rank"]["high"] - model["rank"]["low"] == undecided


@pytest.mark.parametrize("test", ["5x2cv-t", "5x2cv-f"])
def test_the_five_by_two_tests_point_to_one_that_holds(assay, rows, test):
    result = assay.json("run", "line.csv", *LEARNERS, "--plan", "5x2", "--test", test)
    (note,) = (note for note in result["notes"] if note["code"] == "overlapping-training-sets")
    assert "conservative-t" in note["text"]
