"""assay run, held to what NumPy and SciPy make of the predictions that it saves."""

import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy import stats


@pytest.fixture
def cancer(assay):
    return assay.examples / "breast_cancer.csv"


def read(assay, name):
    with (assay.folder / name).open(newline="") as file:
        return list(csv.DictReader(file))


def split_accuracies(rows, model):
    hits = defaultdict(list)
    for row in rows:
        if row["model"] == model:
            hits[row["repeat"], row["fold"]].append(row["actual"] == row["predicted"])
    return np.array([np.mean(split) for split in hits.values()])


def noise(assay, name="noise.csv", seed=1):
    rng = np.random.default_rng(seed)
    lines = [f"{rng.normal()},{rng.normal()},g{i // 4},{'ab'[i % 2]}\n" for i in range(120)]
    return assay.write(name, "x,z,g,y\n" + "".join(lines))


def test_the_estimate_and_test_follow_from_the_predictions(assay, cancer):
    words = ["-l", "c45", "-l", "1r", "--plan", "cv:repeats=3", "--save-predictions", "p.csv"]
    result = assay.json("run", cancer, *words)
    tree, rule = (split_accuracies(read(assay, "p.csv"), model) for model in ("c45", "1r"))
    half = stats.t.ppf(0.975, 29) * np.sqrt(1 / 10 + 1 / 9) * tree.std(ddof=1)
    accuracy = result["results"][0]["metrics"]["accuracy"]
    assert [accuracy[key] for key in ("low", "value", "high")] == pytest.approx(
        [tree.mean() - half, tree.mean(), tree.mean() + half]
    )
    within = (tree - rule).reshape(3, 10).var(axis=1, ddof=1).mean()
    statistic = (tree - rule).mean() / np.sqrt(within * (1 / 10 + 1 / 9))
    assert result["comparison"]["pairs"][0]["p"] == pytest.approx(
        2 * stats.t.sf(abs(statistic), 27)
    )
    assert result["results"][0]["n"] == 569


def test_training_figures_are_those_of_the_training_plan(assay, cancer):
    apparent = assay.json("run", cancer, "-l", "c45", "--plan", "training")
    validated = assay.json("run", cancer, "-l", "c45")["results"][0]
    assert "optimistic" in assay.notes(apparent)
    assert validated["training"]["error"] == apparent["results"][0]["metrics"]["error"]["value"]
    assert validated["training"]["error"] < validated["metrics"]["error"]["low"]


def test_leave_one_out_pools_its_predictions(assay):
    y = np.random.default_rng(2).normal(size=30)
    name = assay.write("d.csv", "x,y\n" + "".join(f"{i},{v}\n" for i, v in enumerate(y)))
    metrics = assay.json("run", name, "-l", "baseline", "--plan", "loo")["results"][0]["metrics"]
    residuals = (y - y.mean()) * 30 / 29
    assert metrics["rmse"]["value"] == pytest.approx(np.sqrt(np.mean(residuals**2)))
    assert metrics["mae"]["value"] == pytest.approx(np.abs(residuals).mean())


def test_bootstrap_estimators_follow_efron_and_tibshirani(assay):
    data = [noise(assay), "--ignore", "g", "-l", "1r:min_bucket=1"]
    result = assay.json("run", *data, "--plan", "bootstrap", "--save-predictions", "p.csv")
    found = result["results"][0]
    out_of_bag = 1 - split_accuracies(read(assay, "p.csv"), "1r:min_bucket=1").mean()
    training, chance = found["training"]["error"], 0.5  # the classes are balanced
    capped = min(out_of_bag, chance)
    rate = (capped - training) / (chance - training)
    blend = 0.368 * training + 0.632 * out_of_bag
    plus = blend + (capped - training) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    values = {name: e["value"] for name, e in found["bootstrap"]["error"].items()}
    assert values == pytest.approx({"oob": out_of_bag, "632": blend, "632plus": plus})
    assert found["metrics"]["accuracy"]["value"] == pytest.approx(1 - plus)


@pytest.mark.parametrize("plan", ["cv:repeats=7", "bootstrap:repeats=40", "loo", "holdout", "5x2"])
def test_threads_change_nothing(assay, plan):
    words = [noise(assay), "--group", "g", "-l", "c45", "-l", "nb", "--plan", plan]
    outputs = [
        assay.json("run", *words, "--threads", n, "--save-predictions", f"{n}.csv") for n in (1, 3)
    ]
    assert outputs[0] == outputs[1]
    assert read(assay, "1.csv") == read(assay, "3.csv")


def test_saved_scores_give_the_same_comparison(assay):
    files = [noise(assay, f"d{seed}.csv", seed) for seed in range(4)]
    for data in (files[:1], files):
        words = ["--ignore", "g", "-l", "c45", "-l", "nb", "--plan", "cv:repeats=2"]
        run = assay.json("run", *data, *words, "--save-scores", "s.csv")
        assert assay.json("compare", "s.csv")["pairs"] == run["comparison"]["pairs"]
    assert assay.json("ceiling", "s.csv")["bound"] == run["ceiling"]["bound"]


def test_text_names_a_method_once_and_does_not_restate_accuracy(assay, cancer):
    words = ["run", cancer, "-l", "nb"]
    assert "error" not in assay.text(*words)
    words += ["-m", "accuracy,kappa,mcc,precision,recall,f1,auc,log_loss,brier"]
    text = assay.text(*words, "--format", "text:all=yes")
    assert " ".join(text.split()).count("corrected t") == 1


def test_only_metrics_with_a_unit_are_made_relative(assay):
    files = [noise(assay, f"d{seed}.csv", seed) for seed in range(2)]
    two_spellings = ["-l", "baseline", "-l", "baseline:"]
    words = ["run", *files, "--target", "x", *two_spellings]
    result = assay.json(*words, "-m", "mae")
    assert result["comparison"]["metric"] == result["ceiling"]["metric"] == "relative mae"
    assert [row["mean"]["value"] for row in result["ceiling"]["models"]] == [1, 1]
    assert assay.json(*words, "-m", "rae")["comparison"]["metric"] == "rae"


def test_a_peeking_learner_is_marked(assay, cancer):
    words = ["run", cancer, "-l", "1r", "-l", "1r-star"]
    assert [r["optimistic"] for r in assay.json(*words)["results"]] == [False, True]
    assert "1r-star (optimistic)" in assay.text(*words)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs a learner"),
        (["-l", "c54"], "did you mean 'c45'"),
        (["-l", "nb", "-l", "nb"], "twice"),
        (["-l", "nb", "--interval", "wald"], "one test set"),
        (["-l", "nb", "--save-scores", "a", "--save-predictions", "a"], "a file each"),
    ],
)
def test_bad_usage_is_refused(assay, cancer, words, message):
    assert message in assay.refusal("run", cancer, *words, status=2)


def test_a_failed_run_leaves_files_as_they_were(assay, cancer):
    assay.write("p.csv", "old")
    words = ["-l", "nb", "--save-predictions", "p.csv", "--save-scores", "absent/s.csv"]
    assert "absent/s.csv" in assay.refusal("run", cancer, *words)
    assert [(path.name, path.read_text()) for path in assay.folder.iterdir()] == [("p.csv", "old")]


def test_holtes_study(assay, data):
    plan = "holdout:test=0.333,repeats=25,stratify=no"
    files = sorted(data.glob("holte/*.arff"))
    ceiling = assay.json("run", *files, "-l", "c45", "-l", "1r-star", "--plan", plan)["ceiling"]
    means = {model["model"]: model["mean"]["value"] for model in ceiling["models"]}
    assert means == pytest.approx({"c45": 0.859, "1r-star": 0.838}, abs=0.015)
    assert ceiling["verdict"] == "ceiling-suspected"
