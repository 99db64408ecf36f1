"""Grids in assay run, the sizes of its models, and its leave-one-out shortcut."""

import csv

import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


def write(assay, features, target, name="data.csv", **extra):
    columns = {**{f"x{i}": column for i, column in enumerate(features.T)}, **extra, "y": target}
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return assay.write(name, "\n".join([",".join(columns), *lines]) + "\n")


def curved(rows=90, seed=1):
    rng = np.random.default_rng(seed)
    features = rng.uniform(size=(rows, 2))
    return features, np.sin(6 * features[:, 0]) + rng.normal(scale=0.5, size=rows)


def result(assay, *words):
    return assay.json("run", *words)["results"][0]


def squared_errors(features, target, k, train, test):
    model = make_pipeline(MinMaxScaler(), KNeighborsRegressor(k)).fit(
        features[train], target[train]
    )
    return (model.predict(features[test]) - target[test]) ** 2


def test_on_noise_the_tuned_estimate_is_at_chance_and_the_best_of_grid_is_not(assay):
    """The classes are equally common, since chance would otherwise lie above a half."""
    rng = np.random.default_rng(5)
    files = [
        write(assay, rng.uniform(size=(60, 4)), rng.permutation(["a", "b"] * 30), f"{i}.csv")
        for i in range(80)
    ]
    report = assay.json("run", *files, "-l", "knn:k=[1,3,5,9,15,25]", "--plan", "cv:folds=3")
    honest = [each["metrics"]["accuracy"]["value"] for each in report["results"]]
    best = [each["tuning"]["best_of_grid"]["value"] for each in report["results"]]
    assert abs(np.mean(honest) - 0.5) < 3 * stats.sem(honest)
    assert np.mean(best) - 0.5 > 8 * stats.sem(best)
    assert "optimistic" in assay.notes(report)


def test_the_validation_part_chooses_and_the_test_part_judges(assay):
    features, target = curved()
    data, plan, grid = write(assay, features, target), "holdout:validation=0.25", [1, 4, 12, 30]
    split = assay.json("split", data, "--plan", plan)["splits"][0]
    inner, outer = (
        [squared_errors(features, target, k, split["train"], split[part]).mean() for k in grid]
        for part in ("validation", "test")
    )
    found = result(assay, data, "-l", f"knn:k={grid}", "--plan", plan, "-m", "mse")
    chosen = np.argmin(inner)
    assert found["tuning"]["splits"][0]["setting"] == f"k={grid[chosen]}"
    assert found["tuning"]["splits"][0]["inner_value"] == pytest.approx(inner[chosen])
    assert found["metrics"]["mse"]["value"] == pytest.approx(outer[chosen])
    assert [each["value"] for each in found["tuning"]["settings"]] == pytest.approx(outer)
    assert found["tuning"]["best_of_grid"]["value"] == pytest.approx(min(outer))


def test_nested_leave_one_out_matches_scikit_learn(assay):
    features, target = curved(36)
    data, grid = write(assay, features, target), [1, 3, 8]
    common = [data, "--plan", "cv:folds=3"]
    found = result(assay, *common, "-l", f"knn:k={grid}", "--inner-plan", "loo", "-m", "mse")
    outer = []
    splits = assay.json("split", *common)["splits"]
    for split, choice in zip(splits, found["tuning"]["splits"], strict=True):
        train = np.array(split["train"])
        inner = [
            np.mean([squared_errors(features, target, k, train[train != i], [i]) for i in train])
            for k in grid
        ]
        k = grid[np.argmin(inner)]
        assert (choice["setting"], choice["inner_value"]) == (f"k={k}", pytest.approx(min(inner)))
        outer.append(squared_errors(features, target, k, train, split["test"]).mean())
    assert found["metrics"]["mse"]["value"] == pytest.approx(np.mean(outer))


@pytest.mark.parametrize("plan", ["cv:folds=4", "loo", "holdout:repeats=3", "bootstrap:repeats=9"])
def test_each_setting_scores_as_it_does_alone(assay, plan):
    common = [write(assay, *curved(40)), "--plan", plan, "-m", "mae"]
    tuning = result(assay, *common, "-l", "knn:k=[1,7]")["tuning"]
    alone = [result(assay, *common, "-l", f"knn:k={k}")["metrics"]["mae"]["value"] for k in (1, 7)]
    assert [each["value"] for each in tuning["settings"]] == pytest.approx(alone)
    assert sum(each["times_chosen"] for each in tuning["settings"]) == len(tuning["splits"])


def test_inner_splits_keep_groups_and_bootstrap_copies_together(assay):
    rng = np.random.default_rng(2)
    features, target = rng.uniform(size=(40, 3)), rng.choice(["a", "b"], 40)
    twins = write(assay, features.repeat(5, 0), target.repeat(5), g=np.arange(40).repeat(5))

    def inner_accuracy(*words):
        splits = result(assay, *words, "-l", "knn:k=[1]")["tuning"]["splits"]
        return np.mean([split["inner_value"] for split in splits])

    assert inner_accuracy(twins, "--ignore", "g", "--split-copies") > 0.95
    assert inner_accuracy(twins, "--group", "g") < 0.62
    singles = write(assay, features, target, "singles.csv")
    assert inner_accuracy(singles, "--plan", "bootstrap:repeats=20") < 0.62


@pytest.mark.parametrize("words", [["--plan", "time"], ["--plan", "holdout", "--time", "t"]])
def test_inner_splits_run_forward_in_time(assay, words):
    """A neighbour in time predicts a trend closely, but only if the future is in training."""
    steps = np.arange(600)
    extra = {"t": steps} if "--time" in words else {}
    common = [write(assay, steps[:, None] + 0.5, steps + 0.25, **extra), *words, "-m", "mae"]
    forward, shuffled = (
        result(assay, *common, "-l", "knn:k=[1]", *inner)["tuning"]["splits"][-1]["inner_value"]
        for inner in ([], ["--inner-plan", "cv"])
    )
    assert shuffled < 2 < 30 < forward


def test_one_standard_error_takes_simpler_settings(assay):
    common = [write(assay, *curved(120)), "-l", "knn:k=[1..40]", "--plan", "cv:folds=5"]
    best, simple = (
        np.array([int(split["setting"][2:]) for split in tuning["splits"]])
        for tuning in (result(assay, *common, "--select", s)["tuning"] for s in ("best", "one-se"))
    )
    assert (simple >= best).all()
    assert simple.sum() > best.sum()
    assert simple.max() < 40


def test_small_training_sets_are_tuned_as_far_as_they_allow(assay):
    features, target = curved(4)
    report = assay.json("run", write(assay, features, target), "-l", "knn:k=[1,2]", "--plan", "loo")
    assert "inner-plan" in assay.notes(report)
    pair = write(assay, features[:2], target[:2])
    report = assay.json("run", pair, "-l", "knn:k=[1,2]", "--plan", "loo")
    assert "untuned" in assay.notes(report)
    first = report["results"][0]["tuning"]["splits"][0]
    assert (first["setting"], first["inner_value"]) == ("k=2", None)
    words = ["run", pair, "-l", "knn:k=[1,2]", "--plan", "loo", "--inner-plan", "cv"]
    assert "--inner-plan cv" in assay.refusal(*words)


def test_lists_multiply_and_threads_change_nothing(assay):
    spec = "c45:min_leaf=[1..2, 30],confidence=[0.1,0.25]"
    words = ["run", assay.examples / "breast_cancer.csv", "-l", spec, "--plan", "cv:folds=2"]
    one, many = (assay.json(*words, "--threads", count) for count in (1, 7))
    assert one == many
    assert [each["setting"] for each in one["results"][0]["tuning"]["settings"]] == [
        f"min_leaf={leaf},confidence={level}" for leaf in (1, 2, 30) for level in (0.1, 0.25)
    ]
    text = assay.text(*words)
    assert "Tuned on all rows" in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-l", "knn:k=[1,0]"], "knn's k must be"),
        (["-l", "knn:k=[]"], "value missing"),
        (["-l", "knn:k=[1,2"], "does not end with ]"),
        (["-l", "knn:k=[5..1]"], "runs upward"),
        (["-l", "knn:k=[1..3,2]"], "'2' twice"),
        (["-l", "knn:k=[1..99999999999]"], "more than 1000"),
        (["-l", "c45:min_leaf=[1..600],confidence=[0.1,0.2]"], "more than 1000"),
        (["-l", "knn", "--plan", "cv:folds=[2,3]"], "plan cannot be tuned"),
        (["-l", "knn", "--inner-plan", "training"], "cannot split a training set"),
        (["./data.csv", "-l", "knn"], "data.csv is given twice, also as ./data.csv"),
    ],
)
def test_refusals(assay, words, message):
    assert message in assay.refusal("run", write(assay, *curved(20)), *words, status=2)


def test_sizes_and_the_unbeaten(assay):
    learners = ["baseline", "1r", "c45", "nb", "knn", "knn:k=400"]
    words = [word for learner in learners for word in ("-l", learner)]
    results = assay.json("run", assay.examples / "breast_cancer.csv", *words)["results"]
    points = [(r["metrics"]["error"]["value"], r["complexity"]["parameters"]) for r in results]
    expected = [not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in points) for a in points]
    assert [each["pareto_optimal"] for each in results] == expected
    assert set(expected) == {True, False}
    tree = results[2]["complexity"]
    assert tree["nodes"] == pytest.approx(2 * tree["leaves"] - 1)


@pytest.mark.parametrize("learner", ["knn:k=3", "linear", "linear:lambda=2"])
def test_the_leave_one_out_shortcut_equals_refitting(assay, learner):
    """The user's own folds, of one row each, are always refitted."""
    features, target = curved(30)
    lone = np.arange(30) == 7  # no shortcut holds for a row that alone sets a coefficient
    data = write(assay, np.column_stack([features, lone]), target, fold=np.arange(30))

    def saved(*words):
        saving = ["--save-predictions", "p.csv", "--save-scores", "s.csv"]
        assay.text("run", data, "-l", learner, *words, *saving)
        texts = [(assay.folder / name).read_text().splitlines() for name in ("p.csv", "s.csv")]
        rows = [row for text in texts for row in list(csv.reader(text))[1:]]
        return [float(cell) for row in rows for cell in row[2:]]

    refitted = saved("--plan", "column:name=fold")
    assert saved("--plan", "loo", "--ignore", "fold") == pytest.approx(refitted, rel=1e-9)
