"""Metrics that folds, subgroups or noise would bias, and paired tests that must not be weak."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics

POOLED = ("ks", "precision_at_recall", "recall_at_fpr", "partial_auc", "ece", "observed_expected")


def write(assay, name="d.csv", **columns):
    return assay.write(name, pd.DataFrame(columns).to_csv(index=False))


def references(actual, risk):
    precision, recall, _ = metrics.precision_recall_curve(actual, risk)
    fpr, tpr, _ = metrics.roc_curve(actual, risk, drop_intermediate=False)
    gaps = np.bincount(np.minimum((risk * 10).astype(int), 9), actual - risk)
    return [
        stats.ks_2samp(risk[actual == 1], risk[actual == 0]).statistic,
        precision[recall >= 0.8].max(),
        tpr[fpr <= 0.1].max(),
        metrics.roc_auc_score(actual, risk, max_fpr=0.1),
        np.abs(gaps).sum() / len(risk),
        actual.sum() / risk.sum(),
    ]


def estimates(result):
    return {name: result["results"][0]["metrics"][name] for name in POOLED}


def test_each_repeat_is_measured_as_one_set_wherever_its_folds_are_read(assay):
    random = np.random.default_rng(1)
    actual = (np.arange(300) % 10 == 0) * 1
    data = write(assay, x=random.normal(actual), z=random.normal(size=300), y=actual)
    asked = ("-m", ",".join(POOLED))
    saving = ("--save-predictions", "p.csv", "--save-scores", "s.csv", "--store", "s.db")
    found = estimates(
        assay.json("run", data, "-l", "nb", "--plan", "cv:repeats=2", *asked, *saving)
    )

    repeats = pd.read_csv(assay.folder / "p.csv").groupby("repeat")
    expected = np.mean([references(r.actual.values, r.prob_1.values) for _, r in repeats], axis=0)
    assert [each["value"] for each in found.values()] == pytest.approx(expected)
    for path in ("p.csv", "s.db"):
        again = estimates(assay.json("score", path, *asked))
        assert all(again[name] == pytest.approx(found[name]) for name in POOLED)
    saved = pd.read_csv(assay.folder / "s.csv")[list(POOLED)]
    assert saved.mean().values == pytest.approx(expected)
    assert saved.min().min() >= 0
    assert saved.drop(columns="observed_expected").max().max() <= 1


def test_stratified_folds_hide_no_variance_and_noise_is_no_miscalibration(assay):
    random = np.random.default_rng(2)
    risk = random.uniform(0.1, 0.3, 400)
    actual = np.sort((random.random(400) < risk) * 1)
    path = write(assay, actual=actual, probability=risk, fold=np.arange(400) % 10)
    found = estimates(assay.json("score", path, "-m", ",".join(POOLED)))
    ratio = found["observed_expected"]
    assert ratio["high"] - ratio["low"] > 2 * 1.96 * np.sqrt(400 * 0.2 * 0.8) / risk.sum()
    assert found["ece"]["low"] == 0


def test_the_baseline_is_not_ranked_by_what_its_folds_left_out(assay):
    data = write(assay, x=np.arange(103.0) % 7, y=(np.arange(103) % 4 == 0) * 1)
    found = assay.json("run", data, "-l", "baseline", "-m", "ks,lift")["results"][0]["metrics"]
    assert [found[name]["value"] for name in ("ks", "lift")] == pytest.approx([0, 1])


def test_smape_is_tested_as_any_error_is(assay):
    random = np.random.default_rng(3)
    actual = random.lognormal(3, 0.4, 50)
    a, b = (actual * np.exp(spread * random.normal(size=50)) for spread in (0.05, 0.1))
    path = write(assay, actual=actual, a=a, b=b)
    (pair,) = assay.json("compare", path, "--predicted", "a,b", "-m", "smape")["pairs"]
    errors = [2 * abs(each - actual) / (each + actual) for each in (a, b)]
    assert stats.ttest_rel(*errors).pvalue * 0.999 <= pair["p"] < 0.01


def test_ten_slips_by_one_grade_show_in_a_weighted_kappa(assay):
    actual = np.arange(60) % 5
    slipped = np.where(np.arange(60) < 10, abs(actual - 1), actual)
    once = np.where(np.arange(60) == 0, 1, actual)
    path = write(assay, actual=actual, a=once, b=slipped)
    words = ("--predicted", "a,b", "-m", "kappa:weights=quadratic")
    assert assay.json("compare", path, *words)["pairs"][0]["p"] < 0.02
    path = write(assay, actual=actual, a=once, b=np.where(np.arange(60) < 4, slipped, actual))
    assert assay.json("compare", path, *words)["pairs"][0]["p"] > 0.05


def test_the_calibration_band_follows_a_sharp_bend(assay):
    random = np.random.default_rng(4)
    said = random.normal(0, 1.3, 20000)
    actual = (random.random(20000) < special.expit(said + 0.6 * np.sin(2 * said))) * 1
    path = write(assay, actual=actual, probability=special.expit(said))
    curve = assay.json("score", path)["results"][0]["calibration"]["curve"]
    said = special.logit([point["probability"] for point in curve])
    low, high = ([point["observed"][key] for point in curve] for key in ("low", "high"))
    truth = special.expit(said + 0.6 * np.sin(2 * said))
    assert np.mean((low <= truth) & (truth <= high)) > 0.85


def test_noise_in_many_bins_is_no_lead_for_a_constant(assay):
    random = np.random.default_rng(5)
    risk = random.random(1000)
    path = write(assay, actual=(random.random(1000) < risk) * 1, a=risk, b=0.5)
    assert (
        assay.json("compare", path, "--score", "a,b", "-m", "ece:bins=40")["pairs"][0]["p"] > 0.05
    )


def test_only_neighbours_give_a_subgroup_the_scale_of_its_mase(assay):
    actual = np.arange(60.0) / 2 + 0.25
    path = write(assay, actual=actual, predicted=actual + 1, g=list("aab") * 20)
    first, second = assay.json("score", path, "-m", "mase", "--by", "g")["results"][0]["subgroups"]
    assert [part["metrics"]["mase"]["value"] for part in (first, second)] == [2, None]


def test_each_series_keeps_its_own_scale_in_a_fold(assay):
    step = np.repeat([0.5, 50], 20)
    actual = np.tile(np.arange(20), 2) * step
    path = write(
        assay, actual=actual, predicted=actual + 2 * step, s=step, fold=actual // step // 5
    )
    found = assay.json("score", path, "-m", "mase", "--cluster", "s")["results"][0]["metrics"]
    assert found["mase"]["value"] == pytest.approx(2)


@pytest.mark.parametrize("marks", ["event", "censored"])
def test_actual_values_beside_events_are_not_taken_as_complete(assay, marks):
    times = np.arange(30) + 1.5
    path = write(assay, y_true=times, **{marks: np.arange(30) % 2}, y_pred=times + 1)
    assert f"--event {marks}" in assay.refusal("score", path)
    assert (
        assay.json("score", path, "--ignore", marks)["results"][0]["metrics"]["mae"]["value"] == 1
    )


def test_two_folds_do_not_leave_a_pooled_metric_one_degree_of_freedom(assay):
    actual = np.arange(600) % 2
    data = write(assay, x=np.random.default_rng(6).normal(actual), y=actual)
    found = assay.json("run", data, "-l", "nb", "-m", "ks", "--plan", "5x2")["results"][0]
    assert 0.12 < found["metrics"]["ks"]["high"] - found["metrics"]["ks"]["low"] < 0.4


def test_models_with_other_quantiles_draw_a_note(assay):
    actual = np.arange(20) + 0.5
    ends = {"actual": actual, "q50": actual + 1}
    a, b = (write(assay, f"{q}.csv", **ends, **{q: actual - 2}) for q in ("q10", "q05"))
    assert "unmatched" in [note["code"] for note in assay.json("compare", a, b)["notes"]]
