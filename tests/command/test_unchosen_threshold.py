"""Scores are judged at no threshold that the user did not choose."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, roc_auc_score

ROWS = 600


def write(assay, **columns):
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return assay.write("p.csv", "\n".join([",".join(columns), *lines]) + "\n")


@pytest.fixture
def risks():
    """`timid` never predicts a death, and so has the better accuracy at 0.5."""
    random = np.random.default_rng(0)
    actual = (random.random(ROWS) < 0.08) * 1
    timid = 0.2 * stats.norm.cdf(random.normal(0.4 * actual))
    sharp = stats.norm.cdf(random.normal(2 * actual - 0.8))
    assert accuracy_score(actual, timid >= 0.5) > accuracy_score(actual, sharp >= 0.5)
    return {"actual": actual, "timid": timid, "sharp": sharp}


def test_probabilities_are_compared_by_auc(assay, risks):
    words = (write(assay, **risks), "--score", "timid,sharp")
    assert assay.json("compare", *words)["metric"] == "auc"
    assert assay.json("report", *words)["comparison"]["metric"] == "auc"
    assert "sharp has the highest auc" in assay.json("score", *words)["answer"][0]
    assert assay.json("compare", *words, "--threshold", 0.5)["metric"] == "accuracy"


def test_given_classes_are_the_users_choice(assay, risks):
    path = write(
        assay, actual=risks["actual"], predicted=(risks["sharp"] > 0.7) * 1, prob=risks["sharp"]
    )
    assert "accuracy" in assay.json("score", path)["answer"][0]


def test_classes_beside_probabilities_need_a_threshold(assay, risks):
    rows = range(ROWS)
    hard = write(assay, id=rows, actual=risks["actual"], predicted=(risks["sharp"] > 0.7) * 1)
    hard = assay.write("hard.csv", (assay.folder / hard).read_text())
    soft = write(assay, id=rows, actual=risks["actual"], prob=risks["timid"])
    assert "--threshold" in assay.refusal("compare", hard, soft)


def test_ceiling_takes_each_models_auc(assay, risks):
    result = assay.json("ceiling", write(assay, **risks), "--score", "timid,sharp")
    assert result["metric"] == "auc"
    for model in result["models"]:
        expected = roc_auc_score(risks["actual"], risks[model["model"]])
        assert model["mean"]["value"] == pytest.approx(expected)


def test_power_plans_for_delongs_test(assay, risks):
    words = (write(assay, **risks), "--score", "timid,sharp")
    (pair,) = assay.json("compare", *words, "--test", "delong")["pairs"]
    error = abs(pair["difference"]["value"] / pair["statistic"])
    planned = assay.json("power", *words, "--difference", 0.05)
    assert planned["sd"] == pytest.approx(error * np.sqrt(ROWS), rel=0.02)


@pytest.mark.parametrize("command", ["roc", "report"])
def test_no_threshold_is_recommended_without_costs(assay, risks, command):
    words = (command, write(assay, **risks), "--score", "timid,sharp", "--format", "text")
    text = " ".join(assay.text(*words).split())
    assert "No threshold is recommended" in text
    assert "when its score is" not in text
    assert "<- chosen" not in text
    assert "Use sharp, and predict" in " ".join(assay.text(*words, "--cost-fn", 10).split())


@pytest.mark.parametrize("flags", [("--cost-fn", 1), ("--max-fpr", 0.2)])
def test_noise_is_seldom_recommended(assay, flags):
    recommended = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        path = write(assay, actual=random.integers(2, size=200), score=random.random(200))
        result = assay.json("roc", path, *flags, "--resamples", 50)
        assert result["recommended"] == ("when its score is" in result["answer"][0])
        recommended += result["recommended"]
    assert recommended <= 4


def test_a_threshold_that_cuts_nothing_is_refused(assay):
    path = write(assay, actual=["yes", "no", "yes", "no"], predicted=["yes", "no", "no", "no"])
    assert "--threshold cuts a score" in assay.refusal("score", path, "--threshold", 0.2, status=2)


@pytest.mark.parametrize("command", ["score", "compare", "roc"])
def test_scores_that_all_run_the_wrong_way_are_asked_about(assay, risks, command):
    actual, noise = risks["actual"], np.random.default_rng(1).normal(size=(2, ROWS))
    path = write(assay, actual=actual, a=noise[0] - actual, b=noise[1] - 2 * actual)
    words = (command, path, "--score", "a,b")
    assert "give --positive 0 if a high score" in assay.refusal(*words)
    assert "reversed-scores" not in assay.notes(assay.json(*words, "--positive", 0))
    assert "reversed-scores" in assay.notes(assay.json(*words, "--positive", 1))
