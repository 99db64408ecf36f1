"""Two cohorts, planning for an AUC, and optimism. The references are make_risk_models.R's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import roc_auc_score

DATA = Path(__file__).parents[1] / "reference" / "risk_models"
COHORTS = ("compare", DATA / "a.csv", DATA / "b.csv", "--score", "old", "--unpaired")


def test_delongs_unpaired_test_is_procs(assay):
    result = assay.json(*COHORTS, "-m", "auc", "--test", "delong")
    (pair,) = result["pairs"]
    assert result["design"] == "unpaired"
    assert pair["difference"]["value"] == pytest.approx(0.7838943432 - 0.7907754011)
    assert pair["statistic"] == pytest.approx(-0.1634106321)
    assert pair["p"] == pytest.approx(0.8702708639)
    assert assay.json(*COHORTS)["pairs"][0]["p"] == pytest.approx(0.8702708639, abs=0.01)


@pytest.mark.parametrize("words", ["-m auc", "-m average_precision", "-m f1 --threshold 0.5"])
def test_the_default_joins_each_cohorts_own_interval(assay, words):
    a, b = (
        assay.json("score", DATA / name, "--score", "old", *words.split())["results"][0]["metrics"][
            words.split()[1]
        ]
        for name in ("a.csv", "b.csv")
    )
    (pair,) = assay.json(*COHORTS, *words.split())["pairs"]
    gap = a["value"] - b["value"]
    below = np.hypot(a["value"] - a["low"], b["high"] - b["value"])
    above = np.hypot(a["high"] - a["value"], b["value"] - b["low"])
    assert (pair["difference"]["low"], pair["difference"]["high"]) == pytest.approx(
        (gap - below, gap + above)
    )
    assert pair["p"] == pytest.approx(
        2 * norm.sf(norm.ppf(0.975) * abs(gap) / (below if gap > 0 else above))
    )


@pytest.mark.parametrize("has_ids", [False, True])
def test_cohorts_may_have_one_size_and_the_same_ids(assay, has_ids):
    a, b = (pd.read_csv(DATA / name)[:200].rename_axis("id") for name in ("a.csv", "b.csv"))
    paths = [assay.write(name, x.to_csv(index=has_ids)) for name, x in [("a.csv", a), ("b.csv", b)]]
    result = assay.json("compare", *paths, "--score", "old", "-m", "auc", "--unpaired")
    expected = roc_auc_score(a.actual, a.old) - roc_auc_score(b.actual, b.old)
    assert result["pairs"][0]["difference"]["value"] == pytest.approx(expected)
    assert result["notes"] == []


def test_a_gate_on_two_cohorts(assay):
    low = assay.json(*COHORTS)["pairs"][0]["difference"]["low"]
    name = assay.json(*COHORTS)["pairs"][0]["a"]
    words = (*COHORTS, "--require-no-worse", name, "--tolerance")
    assert assay.json(*words, 0.001 - low)["gate"]["outcome"] == "passed"
    failed = assay(*words, -0.001 - low, "--format", "json")
    assert (failed.returncode, json.loads(failed.stdout)["gate"]["outcome"]) == (3, "inconclusive")


def test_cohorts_refuse_a_test_for_rows(assay):
    assert "leave out --test" in assay.refusal(*COHORTS, "--test", "welch", status=2)


def test_a_pilots_plan_lies_between_procs(assay):
    words = ("power", DATA / "b.csv", "--score", "old,new", "--textbook")
    assert 411.6 < assay.json(*words)["items_needed"] < 610.6


def test_a_pilot_is_moved_to_another_prevalence(assay):
    rows = pd.read_csv(DATA / "b.csv")
    ones, zeros = (rows.old[rows.actual == side].to_numpy() for side in (1, 0))
    wins = (ones[:, None] > zeros) + (ones[:, None] == zeros) / 2
    variance = wins.mean(1).var(ddof=1) / 0.02 + wins.mean(0).var(ddof=1) / 0.98
    words = ("--score", "old", "--prevalence", 0.02, "--width", 0.05, "--textbook")
    needed = assay.json("power", DATA / "b.csv", *words)["items_needed"]
    assert needed == pytest.approx(variance * (2 * 1.96 / 0.05) ** 2, rel=0.02)


@pytest.mark.parametrize(("flags", "correlation"), [("--correlation 0.6", 0.6), ("--unpaired", 0)])
def test_a_plan_without_a_pilot_has_the_binormal_variance(assay, flags, correlation):
    def covariance(a, b, r):
        return multivariate_normal(cov=[[1, r / 2], [r / 2, 1]]).cdf(norm.ppf([a, b])) - a * b

    variance = (
        covariance(0.8, 0.8, 1) + covariance(0.82, 0.82, 1) - 2 * covariance(0.8, 0.82, correlation)
    )
    words = ("power", "--auc", 0.8, "--prevalence", 0.1, *flags.split())
    needed = assay.json(*words, "--difference", 0.02)["items_needed"]
    assert needed == pytest.approx(variance / 0.09 * (2.8016 / 0.02) ** 2, rel=0.02)
    assert assay.json(*words, "--items", needed)["detectable_difference"] == pytest.approx(
        0.02, rel=0.01
    )


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("--auc 0.8 --width 0.1", "both --auc and --prevalence"),
        ("--auc 0.9 --prevalence 0.1 --difference 0.1", "less than 1"),
        ("--auc 0.8 --prevalence 0.1 --width 0.1 --unpaired", "one model's AUC"),
        ("--sd 1 --difference 0.1 --correlation 0.5", "leave it out"),
    ],
)
def test_flags_for_an_auc_that_do_not_fit(assay, words, cure):
    assert cure in assay.refusal("power", *words.split(), status=2)


OPTIMISM = "bootstrap:estimator=optimism,repeats="


def test_the_optimism_correction_is_that_of_rms(assay):
    words = (
        "-l",
        "logistic:lambda=0",
        "-m",
        "auc,calibration_slope,brier",
        "--plan",
        OPTIMISM + "1000",
    )
    metrics = assay.json("run", DATA / "patients.csv", *words)["results"][0]["metrics"]
    # Each side has its own resamples, so the tolerances are three errors of their difference.
    assert metrics["auc"]["value"] == pytest.approx(0.5 + 0.42915 / 2, abs=0.004)
    assert metrics["calibration_slope"]["value"] == pytest.approx(0.85892, abs=0.022)
    assert metrics["brier"]["value"] == pytest.approx(0.19711, abs=0.0018)
    assert all(each["low"] < each["value"] < each["high"] for each in metrics.values())


def test_a_learner_that_memorises_noise_is_not_flattered(assay):
    rows = pd.read_csv(DATA / "patients.csv").drop(columns=["x1", "x2"])
    path = assay.write("noise.csv", rows.to_csv(index=False))
    result = assay.json("run", path, "-l", "knn:k=1", "-m", "auc", "--plan", OPTIMISM + "50")
    auc = result["results"][0]["metrics"]["auc"]
    assert auc["low"] < 0.5 < auc["high"] < 0.7
    assert "out-of-bag" in assay.notes(result)
    corrected = result["results"][0]["bootstrap"]["auc"]["optimism_corrected"]
    assert corrected["low"] < 0.5 < 0.75 < corrected["value"]


def test_a_store_gives_the_same_optimism_and_only_held_out_predictions(assay):
    words = ("run", DATA / "patients.csv", "-l", "logistic", "-m", "auc", "--plan", OPTIMISM + "10")
    plain, stored, recalled = (
        assay.json(*words, *more)["results"][0]
        for more in ([], ["--store", "s.db"], ["--store", "s.db"])
    )
    assert plain["metrics"] == stored["metrics"] == recalled["metrics"]
    (scored,) = assay.json("score", "s.db", "-m", "auc")["results"]
    assert scored["metrics"]["auc"]["value"] == pytest.approx(
        plain["bootstrap"]["auc"]["oob"]["value"]
    )
