"""assay split: its output, the plans that are not random, and the notes on leaks."""

import csv
import random

import pytest
from sklearn.model_selection import LeaveOneGroupOut, PredefinedSplit, TimeSeriesSplit


def write_data(assay, name="d.csv", **columns):
    """Write the columns, then a feature and, unless one is given, a target of two classes."""
    count = len(next(iter(columns.values())))
    target = columns.pop("y", ["ab"[row % 2] for row in range(count)])
    rows = zip(*columns.values(), range(count), target, strict=True)
    lines = [[*columns, "x", "y"], *rows]
    return assay.write(name, "".join(",".join(map(str, line)) + "\n" for line in lines))


def parts(result):
    return [(split["train"], split["test"]) for split in result["splits"]]


def reference(splitter, count, **arguments):
    return [(list(a), list(b)) for a, b in splitter.split(range(count), **arguments)]


@pytest.mark.parametrize(("count", "folds", "gap"), [(6, 5, 0), (47, 5, 0), (50, 3, 4)])
def test_time_in_file_order_matches_scikit_learn(assay, count, folds, gap):
    data = write_data(assay, z=[0] * count)
    result = assay.json("split", data, "--plan", f"time:folds={folds},gap={gap}")
    assert parts(result) == reference(TimeSeriesSplit(folds, gap=gap), count)
    assert "rows taken as in order of time" in str(result)


@pytest.mark.parametrize("gap", [0, 5])
def test_equal_times_stay_together(assay, gap):
    times = random.Random(1).choices(range(25), k=120)
    data = write_data(assay, t=times)
    result = assay.json("split", data, "--time", "t", "--plan", f"time:gap={gap}")
    assert assay.notes(result) == []
    for train, test in parts(result):
        last, tested = max(times[row] for row in train), {times[row] for row in test}
        assert train == [row for row, time in enumerate(times) if time <= last]
        assert test == [row for row, time in enumerate(times) if min(tested) <= time <= max(tested)]
        assert last < min(tested)
        assert gap <= sum(last < time < min(tested) for time in times) <= 3 * gap


def test_a_group_that_runs_into_the_test_period_is_not_trained_on(assay):
    data = write_data(assay, g="ppqrrqss", t=range(8))
    result = assay.json("split", data, "--time", "t", "--group", "g", "--plan", "time:folds=1")
    assert parts(result) == [([0, 1], [3, 4, 6, 7])]
    assert "overlapping-groups" in assay.notes(result)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--time t --plan time:folds=3", "3 distinct times"),
        ("--time t --group g --plan time:folds=1", "overlap in time"),
        ("--time t --plan time:folds=2,gap=2", "smaller gap"),
        ("--plan cv", "6 rows"),
        ("--group g --plan cv:folds=3", "2 groups"),
        ("--plan column:name=f", "'other'"),
        ("--plan column:name=c", "same fold"),
    ],
)
def test_impossible_splits_are_refused(assay, words, message):
    marks = ["train", "test", "other"] * 2
    data = write_data(assay, g="pqpqpq", t="112233", f=marks, c="111111")
    error = assay.refusal("split", data, *words.split(), "--save-splits", "s.csv")
    assert "d.csv" in error and message in error
    assert not (assay.folder / "s.csv").exists()


def test_a_shuffling_plan_notes_that_it_ignores_time(assay):
    data = write_data(assay, t=range(40))
    assert assay.notes(assay.json("split", data, "--time", "t", "--plan", "cv")) == ["time-leak"]


def test_leave_one_group_out_matches_scikit_learn(assay):
    groups = list("pqprqrrs")
    result = assay.json("split", write_data(assay, g=groups), "--group", "g", "--plan", "loo")
    assert parts(result) == reference(LeaveOneGroupOut(), 8, groups=groups)


def test_own_folds_run_in_numeric_order_and_a_cut_group_is_noted(assay):
    folds = [10, 2, 2, 9, 9, 10]
    data = write_data(assay, f=folds, whole="pqqrrp", cut="ppqqrr")
    words = ["split", data, "--plan", "column:name=f", "--group"]
    result = assay.json(*words, "whole")
    assert parts(result) == reference(PredefinedSplit(folds), 6)
    assert assay.notes(result) == []
    assert assay.notes(assay.json(*words, "cut")) == ["group-leak"]


def test_a_column_may_name_the_parts_of_one_split(assay):
    data = write_data(assay, f=["train", "train", "test", "valid", "test"])
    assert assay.json("split", data, "--plan", "column:name=f")["splits"] == [
        {"repeat": 0, "fold": 0, "train": [0, 1], "validation": [3], "test": [2, 4]}
    ]


def test_a_test_file_is_numbered_by_itself_and_checked_for_leaks(assay):
    data = write_data(assay, g="ppqq", t=[1, 2, 3, 4])
    clean = write_data(assay, "clean.csv", g="rs", t=[5, 6])
    leaky = write_data(assay, "leaky.csv", g="qs", t=[4, 6], y="ac")
    words = ["split", data, "--group", "g", "--time", "t", "--test-data"]
    result = assay.json(*words, clean)
    assert (parts(result), assay.notes(result)) == ([([0, 1, 2, 3], [0, 1])], [])
    assert {"group-leak", "time-leak", "rare-class"} <= set(assay.notes(assay.json(*words, leaky)))
    assert "--test-data" in assay.refusal(*words, clean, "--plan", "cv", status=2)


def test_rows_keep_their_numbers_when_some_are_dropped(assay):
    data = write_data(assay, z=[0] * 5, y="a?bab")
    result = assay.json("split", data, "--plan", "training", "--drop-missing")
    assert parts(result) == [([0, 2, 3, 4], [0, 2, 3, 4])]
    assert "optimistic" in assay.notes(result)


def test_a_class_is_rare_by_its_groups(assay):
    data = write_data(assay, g="pppqrstu", y="aaabbbbb")
    words = ["split", data, "--plan", "cv:folds=3"]
    assert "rare-class" not in assay.notes(assay.json(*words))
    assert "rare-class" in assay.notes(assay.json(*words, "--group", "g"))


@pytest.mark.parametrize("plan", ["5x2", "holdout:validation=0.2", "bootstrap:repeats=3"])
def test_the_saved_file_holds_what_the_json_does(assay, plan):
    data = assay.examples / "breast_cancer.csv"
    result = assay.json("split", data, "--plan", plan, "--save-splits", "s.csv")
    expected = [
        [str(split["repeat"]), str(split["fold"]), str(row), part]
        for split in result["splits"]
        for part in ("train", "validation", "test")
        for row in split.get(part, [])
    ]
    saved = list(csv.reader((assay.folder / "s.csv").read_text().splitlines()))
    assert saved == [["repeat", "fold", "row", "part"], *expected]


def test_csv_gives_the_rows_of_each_part(assay):
    words = ("split", assay.examples / "breast_cancer.csv", "--plan", "holdout:validation=0.2")
    (split,) = assay.json(*words)["splits"]
    (line,) = csv.DictReader(assay.text(*words, "--format", "csv").splitlines())
    assert list(line) == ["repeat", "fold", "train", "validation", "test"]
    for part in ("train", "validation", "test"):
        assert [int(row) for row in line[part].split(",")] == split[part]


def test_text_stays_short_and_says_how_to_get_the_rows(assay):
    text = assay.text("split", assay.examples / "breast_cancer.csv", "--plan", "loo")
    assert text.startswith("Made 569 splits of 569 rows")
    assert "--save-splits" in text
    assert len(text.splitlines()) < 40
