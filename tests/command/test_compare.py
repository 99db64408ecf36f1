"""`assay compare`, held to SciPy and to the published formulas."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import stats


def table(assay, scores, first="dataset"):
    """Write a wide table with a row for each task, and models named A, B, C or m0, m1, m2."""
    count = len(scores[0])
    names = "ABCDEF"[:count] if count <= 6 else [f"m{index}" for index in range(count)]
    lines = [",".join([first, *names])]
    lines += [",".join([f"t{task}", *map(str, row)]) for task, row in enumerate(scores)]
    return assay.write("scores.csv", "\n".join(lines) + "\n")


def fold_table(assay, differences):
    """Write repeats of folds, on which A leads B by the given differences."""
    lines = ["repeat,fold,A,B"]
    for (repeat, fold), difference in np.ndenumerate(differences):
        lines.append(f"{repeat + 1},{fold + 1},{0.7 + difference},0.7")
    return assay.write("folds.csv", "\n".join(lines) + "\n")


def prose(assay, *words):
    return " ".join(assay.text("compare", *words).split())


def power(shift, freedom, alpha):
    critical = stats.t.isf(alpha / 2, freedom)
    return stats.nct.sf(critical, freedom, shift) + stats.nct.sf(critical, freedom, -shift)


@pytest.mark.parametrize("test", ["corrected-t", "conservative-t", "paired-t"])
def test_t_tests_on_folds(assay, test):
    gains = np.random.default_rng(1).normal(0.002, 0.03, (3, 5))
    variance, freedom = {
        "corrected-t": (gains.var(ddof=1) * (1 / 15 + 1 / 4), 14),
        "conservative-t": (gains.var(axis=1, ddof=1).mean() * (1 / 5 + 1 / 4), 12),
        "paired-t": (gains.var(ddof=1) / 15, 14),
    }[test]
    error = np.sqrt(variance)
    result = assay.json("compare", fold_table(assay, gains), "--test", test, "--level", 0.9)
    pair = result["pairs"][0]
    assert result["design"] == "folds"
    assert pair["p"] == approx(2 * stats.t.sf(abs(gains.mean()) / error, freedom))
    bounds = pair["difference"]["low"], pair["difference"]["high"]
    assert bounds == approx(stats.t.interval(0.9, freedom, gains.mean(), error))
    assert power(pair["detectable_difference"] / error, freedom, 0.1) == approx(0.8)
    assert ("overlapping-training-sets" in assay.notes(result)) == (test != "conservative-t")


@pytest.mark.parametrize(("gain", "significant"), [(0.025, False), (0.1, True)])
def test_repeats_are_no_new_evidence(assay, gain, significant):
    path = fold_table(assay, gain + np.tile([-0.03, 0.03], (10, 5)))
    result = assay.json("compare", path)
    (pair,) = result["pairs"]
    assert (pair["test"], pair["significant"]) == ("conservative-t", significant)
    assert "overlapping-training-sets" not in assay.notes(result)
    assert assay.json("compare", path, "--test", "corrected-t")["pairs"][0]["significant"]


def test_data_sets_get_friedman_then_wilcoxon(assay):
    scores = np.random.default_rng(2).normal([0, 0.3, 1, 2], 1, (18, 4))
    result = assay.json("compare", table(assay, scores), "--adjust", "bh")
    assert result["omnibus"]["p"] == approx(stats.friedmanchisquare(*scores.T).pvalue)
    expected = [stats.wilcoxon(a, b) for a, b in itertools.combinations(scores.T, 2)]
    pairs = result["pairs"]
    assert [pair["a"] + pair["b"] for pair in pairs] == ["AB", "AC", "AD", "BC", "BD", "CD"]
    assert [pair["statistic"] for pair in pairs] == [each.statistic for each in expected]
    adjusted = stats.false_discovery_control([each.pvalue for each in expected])
    assert [pair["p_adjusted"] for pair in pairs] == approx(adjusted)


def test_ranks_share_ties_and_follow_the_direction(assay):
    scores = np.random.default_rng(3).integers(2, 6, (12, 5))
    result = assay.json("compare", table(assay, scores), "--lower-is-better")
    ranks = stats.rankdata(scores, axis=1).mean(axis=0)
    assert [model["mean_rank"] for model in result["models"]] == approx(ranks)
    assert result["omnibus"]["statistic"] == approx(stats.friedmanchisquare(*scores.T).statistic)


def test_demsars_published_figures(assay, data):
    result = assay.json("compare", data / "leaderboards/demsar2006_ranks.csv", "--lower-is-better")
    assert result["omnibus"]["statistic_uncorrected"] == approx(9.28, abs=0.005)
    assert result["omnibus"]["iman_davenport"]["statistic"] == approx(3.69, abs=0.005)
    assert result["critical_difference"] == approx(1.25, abs=0.005)


def test_passes_and_failures_get_mcnemar(assay):
    scores = [(1, 1)] * 50 + [(1, 0)] * 13 + [(0, 1)] * 4 + [(0, 0)] * 33
    pair = assay.json("compare", table(assay, scores, "id"))["pairs"][0]
    assert (pair["test"], pair["significant"]) == ("mcnemar-score", True)
    assert pair["p"] == approx(stats.chisquare([13, 4]).pvalue)
    exact = assay.json("compare", "scores.csv", "--test", "mcnemar")["pairs"][0]
    assert exact["p"] == approx(stats.binomtest(4, 17).pvalue)


def test_models_that_never_disagree_could_still_differ(assay):
    pair = assay.json("compare", table(assay, [(1, 1)] * 99 + [(0, 0)], "id"))["pairs"][0]
    assert pair["p"] == 1
    assert pair["difference"]["low"] < 0 < pair["difference"]["high"]
    # McNemar's test needs six disagreements one way.
    assert stats.binom.sf(5, 100, pair["detectable_difference"]) == approx(0.8, abs=0.03)


def test_a_constant_gap_has_no_t_test(assay):
    path = table(assay, [(0.8, 0.7), (0.7, 0.6), (0.9, 0.8)])
    result = assay.json("compare", path, "--test", "paired-t")
    assert "zero-variance" in assay.notes(result)
    assert result["pairs"][0]["p"] is None
    assert result["pairs"][0]["reason"]


def test_identical_models_are_never_called_equal(assay):
    path = table(assay, [(score,) * 3 for score in (0.8, 0.7, 0.9)])
    assert assay.json("compare", path)["omnibus"]["p"] == 1
    assert "equal" not in prose(assay, path)


def test_gaps_are_left_out_with_a_note(assay):
    result = assay.json("compare", table(assay, [(3, 2), (100, ""), (5, 3), (9, 6)]))
    assert "unmatched" in assay.notes(result)
    assert result["pairs"][0]["difference"]["value"] == 2
    assert result["models"][0]["mean"]["value"] == approx(17 / 3)


def test_too_few_data_sets_are_said_to_be_so(assay):
    assert "so few data sets" in prose(assay, table(assay, [(3, 2), (5, 3), (9, 6)]))


def test_a_lead_that_one_outlier_makes_is_not_credited(assay):
    text = prose(assay, table(assay, [(1000, 2)] + [(5, 6 + task) for task in range(15)]))
    assert "B is ahead of A by 7.5 on a typical data set" in text


def test_many_models_stay_short_at_any_thread_count(assay):
    path = table(assay, np.random.default_rng(4).normal(np.arange(200) / 20, 1, (25, 200)))
    text = assay.text("compare", path, "--threads", 1)
    assert len(text.splitlines()) < 50
    assert text == assay.text("compare", path, "--threads", 3)


@pytest.mark.parametrize(
    ("test", "cure"),
    [("corrected-t", "use 'wilcoxon'"), ("mcnemar", "use 'wilcoxon'"), ("wilcoxen", "wilcoxon")],
)
def test_an_unsuitable_test_is_refused(assay, test, cure):
    path = table(assay, [(3, 2), (5, 3), (9, 6)])
    assert cure in assay.refusal("compare", path, "--test", test, status=2)


def test_differences_that_overflow_are_not_tested(assay):
    assert "too large" in prose(assay, table(assay, [(1e308, -1e308), (1e308, 3), (1, 2)]))
    assert assay.json("compare", "scores.csv")["pairs"][0]["p"] is None
