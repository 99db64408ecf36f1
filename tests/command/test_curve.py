"""assay curve, held to assay run and to scikit-learn on the same splits."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

X = np.random.default_rng(3).random((200, 2)).round(6)
Y = (X.sum(axis=1) + np.random.default_rng(4).normal(0, 0.2, 200) > 1).astype(int)
PLANS = ["cv:folds=5,repeats=2", "holdout", "loo", "bootstrap", "time"]


@pytest.fixture
def cloud(assay):
    return assay.write(
        "d.csv", "a,b,y\n" + "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True))
    )


def run(assay, name, learner, *words):
    return assay.json("run", name, "-l", learner, *words)["results"][0]["metrics"]


@pytest.mark.parametrize("plan", PLANS)
def test_each_point_is_what_run_gives(assay, cloud, plan):
    words = ("--plan", plan, "-m", "error,auc")
    series = assay.json("curve", cloud, "-l", "knn", "--over", "k=[9,1]", *words)["series"]
    assert [point["setting"] for point in series] == [1, 9, 1, 9]
    for point in series:
        assert (
            point["test"] == run(assay, cloud, f"knn:k={point['setting']}", *words)[point["metric"]]
        )


@pytest.mark.parametrize("plan", ["cv", "holdout", "loo", "time"])
def test_the_last_size_is_what_run_gives(assay, cloud, plan):
    series = assay.json("curve", cloud, "-l", "nb", "--over", "rows", "--plan", plan)["series"]
    assert series[-1]["test"] == run(assay, cloud, "nb", "--plan", plan)["error"]
    sizes = [point["setting"] for point in series]
    assert sizes == sorted(set(sizes))


def test_training_error_and_choices_match_scikit_learn(assay, cloud):
    values = [1, 3, 9, 25, 61, 151]
    result = assay.json("curve", cloud, "-l", f"knn:k={values}")
    training, test = np.zeros((2, len(values), 10))
    for j, split in enumerate(assay.json("split", cloud)["splits"]):
        own, rest = split["train"], split["test"]
        scaled = (X - X[own].min(axis=0)) / np.ptp(X[own], axis=0)
        for i, k in enumerate(values):
            model = KNeighborsClassifier(k).fit(scaled[own], Y[own])
            training[i, j] = 1 - model.score(scaled[own], Y[own])
            test[i, j] = 1 - model.score(scaled[rest], Y[rest])
    assert [p["training"]["value"] for p in result["series"]] == pytest.approx(training.mean(1))
    means = test.mean(1).round(12)
    best = np.flatnonzero(means == means.min())[-1]
    near = np.flatnonzero(means <= means[best] + test[best].std(ddof=1) / 10**0.5)[-1]
    assert result["results"][0]["best"]["setting"] == values[best]
    assert result["results"][0]["one_standard_error"]["setting"] == values[near]
    assert result["series"][0]["verdict"] == "overfits"
    assert "optimistic" in assay.notes(result)


def test_subsets_are_stratified(assay):
    name = assay.write("d.csv", "x,y\n" + "".join(f"{i % 7},{i % 4 == 0}\n" for i in range(160)))
    series = assay.json("curve", name, "-l", "baseline", "--over", "rows=[8,40]")["series"]
    assert [(p["setting"], p["training"]["value"]) for p in series] == [(8, 0.25), (40, 0.25)]


def test_subsets_keep_groups_whole(assay):
    rows = (f"g{i // 10},{i % 7},{i % 2}\n" for i in range(200))
    words = ("curve", assay.write("d.csv", "g,x,y\n" + "".join(rows)), "--group", "g", "-l", "nb")
    assert [p["setting"] for p in assay.json(*words, "--over", "rows=[15,42]")["series"]] == [
        20,
        50,
    ]


def test_a_time_plan_keeps_the_latest_rows(assay):
    name = assay.write("d.csv", "t,x,y\n" + "".join(f"{i},0,{i}\n" for i in range(120)))
    words = ("curve", name, "--time", "t", "--plan", "time", "-l", "baseline", "-m", "mae")
    few, more = assay.json(*words, "--over", "rows=[2,10]")["series"]
    assert more["test"]["value"] - few["test"]["value"] == pytest.approx(4)


def test_threads_change_nothing(assay, cloud):
    words = ("curve", cloud, "-l", "c45", "-l", "knn:k=[1,9]", "--over", "rows")
    assert assay.text(*words, "--threads", 1) == assay.text(*words, "--threads", 3)


def test_every_parameter_has_default_values(assay, cloud):
    for learner, parameter in [("knn", "k"), ("c45", "confidence"), ("1r", "min_bucket")]:
        assert len(assay.json("curve", cloud, "-l", learner, "--over", parameter)["series"]) >= 5


@pytest.mark.parametrize("over", ["kk", "k=[3]", "k=[0,1]", "rows=[5,999]", "rows=[a,b]"])
def test_a_bad_sweep_is_refused(assay, cloud, over):
    assay.refusal("curve", cloud, "-l", "knn", "--over", over, status=2)


def test_a_curve_over_size_is_pointed_to_rows(assay):
    name = assay.write("d.csv", "x,y\n" + "".join(f"{i * i},{'ab'[i % 2]}\n" for i in range(20)))
    assert "--over rows" in assay.refusal("curve", name, "-l", "knn", "--over", "size", status=2)


def test_sizes_under_the_bootstrap_count_distinct_rows(assay):
    assay.text("generate", "gaussians:rows=100", "-o", "a.csv")
    flags = ["-l", "nb", "--plan", "bootstrap:repeats=3", "--over", "rows=[20,95]"]
    assert "counts up to" in assay.refusal("curve", "a.csv", *flags, status=2)
