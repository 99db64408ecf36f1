"""Holds the default intervals to their formulas, by brute force on SciPy and scikit-learn."""

import itertools
from functools import partial

import assay
import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

Z = stats.norm.ppf(0.975)


@pytest.fixture
def random():
    return np.random.default_rng(5)


def ends(estimate):
    return pytest.approx([estimate["low"], estimate["high"]], rel=2e-5)


def scored(metric, method, **data):
    estimate = assay.score(metric=metric, **data).to_dict()["results"][0]["metrics"][metric]
    assert estimate["method"] == method
    return ends(estimate)


def influence(measure, weights):
    """Each row's part of the error: its weight times the slope in it, by central differences."""
    steps = 1e-5 * np.diag(weights)
    return np.array([measure(weights + step) - measure(weights - step) for step in steps]) / 2e-5


def error_of(parts):
    return np.sqrt(np.sum(parts**2) * len(parts) / (len(parts) - 1))


def skew_of(parts):
    return stats.skew(parts) / np.sqrt(len(parts))


def wilson(share, trials):
    """The roots of (share - p)^2 = z^2 p (1 - p) / trials."""
    pull = Z**2 / trials
    return sorted(np.roots([1 + pull, -2 * share - pull, share**2]))


@pytest.mark.parametrize("trials", [9, 30, 5000, 10**8])
def test_a_proportion_is_exact_when_an_outcome_is_rare(trials):
    for rarer in range(min(7, trials // 2 + 1)):
        for successes in (rarer, trials - rarer):
            method = "exact" if 1 <= rarer <= 4 else "wilson"
            found = assay.interval(successes, trials).to_dict()["estimate"]
            assert found["method"] == method
            assert stats.binomtest(successes, trials).proportion_ci(method=method) == pytest.approx(
                (found["low"], found["high"]), rel=1e-6, abs=2e-12
            )


def test_errors_on_heavy_rows_leave_fewer_trials():
    weights = np.repeat([10.0, 1], [40, 300])
    is_right = np.repeat([0, 1, 0, 1], [15, 25, 5, 295])
    share = np.average(is_right, weights=weights)
    trials = share * (1 - share) / np.sum((weights * (is_right - share) / weights.sum()) ** 2)
    assert trials < 0.8 * weights.sum() ** 2 / np.sum(weights**2)
    data = {"actual": np.ones(340, int), "predicted": is_right, "weight": weights}
    for metric in ("accuracy", "recall"):
        assert wilson(share, trials) == scored(metric, "wilson", **data)


@pytest.mark.parametrize("rows", [12, 3000])  # the second spans blocks, whose means differ
@pytest.mark.parametrize("is_weighted", [False, True])
def test_adjusted_t(random, rows, is_weighted):
    errors = np.sort(random.lognormal(0, 0.6, rows)) + 1
    weights = random.uniform(1, 3, rows) if is_weighted else np.ones(rows)
    mean = np.average(errors, weights=weights)
    parts = weights * (errors - mean) / weights.sum()
    reach = stats.t.ppf(0.975, rows - 1) * error_of(parts)
    data = {"actual": errors, "predicted": np.zeros(rows)} | (
        {"weight": weights} if is_weighted else {}
    )
    expected = [mean - reach, mean + reach * (1 + Z * skew_of(parts))]
    assert expected == scored("mae", "adjusted-t", **data)


def test_a_long_lower_tail_stretches_the_lower_end_in_every_command(random):
    table = {"a": -random.lognormal(size=40), "b": random.normal(size=40)}
    low, high = stats.ttest_1samp(table["a"], 0).confidence_interval()
    expected = [low + (high - low) / 2 * Z * skew_of(table["a"]), high]
    flags = {"rows": "items", "higher_is_better": True}

    def mean_of_a(command, **more):
        rows = command(table, **flags, **more).to_dict()
        (row,) = [
            row
            for row in rows.get("results") or rows["models"]
            if "a" in (row.get("model"), row.get("name"))
        ]
        return ends(row.get("metrics", row)["mean"])

    for command in (assay.score, assay.compare, assay.ceiling):
        assert expected == mean_of_a(command)
    assert [low, high] == mean_of_a(assay.score, interval="t")


def ranking_ends(value, variance, rows, lowered):
    trials = (value * (1 - value) + 0.25 / rows) / (variance + 0.25 / rows**2)
    return [wilson(lowered, trials)[0], wilson(value, trials)[1]]


def test_adjusted_delong(random):
    actual = np.repeat([1, 0], [9, 40])
    score = np.round(random.normal(2 * actual), 1)
    wins = (np.sign(score[:9, None] - score[9:]) + 1) / 2
    variance = stats.sem(wins.mean(axis=0)) ** 2 + stats.sem(wins.mean(axis=1)) ** 2
    expected = ranking_ends(wins.mean(), variance, 9, wins.mean())
    assert expected == scored("auc", "adjusted-delong", actual=actual, score=score)


@pytest.mark.parametrize("positives", [6, 18])
def test_average_precision(random, positives):
    actual = np.repeat([1, 0], [positives, 25 - positives])
    score = random.normal(actual)

    def measure(weights):
        return metrics.average_precision_score(actual, score, sample_weight=weights)

    value, error = measure(np.ones(25)), error_of(influence(measure, np.ones(25)))
    lowered = special.expit(special.logit(value) - np.log1p(2.5 / positives))
    expected = ranking_ends(value, error**2, min(positives, 25 - positives), lowered)
    assert expected == scored("average_precision", "adjusted-delta", actual=actual, score=score)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("kappa", metrics.cohen_kappa_score),
        ("mcc", metrics.matthews_corrcoef),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("f1_macro", partial(metrics.f1_score, average="macro")),
    ],
)
def test_confusion_metrics_allow_for_the_worst_cell(metric, reference):
    counts = np.array([60.0, 5, 4, 6, 22, 3, 3, 1, 8])
    actual, predicted = np.array(list(itertools.product(range(3), repeat=2))).T

    def measure(weights):
        return reference(actual, predicted, sample_weight=weights)

    value, repeats = measure(counts), counts.astype(int)
    error = error_of(np.repeat(influence(measure, counts) / counts, repeats))
    moves = [measure(counts + row) - value for row in np.eye(9)]
    expected = [
        value - Z * np.hypot(error, 0.75 * Z * min(moves)),
        value + Z * np.hypot(error, 0.75 * Z * max(moves)),
    ]
    data = {"actual": np.repeat(actual, repeats), "predicted": np.repeat(predicted, repeats)}
    assert expected == scored(metric, "adjusted-delta", **data)


def test_cost_allows_for_a_dear_error_that_was_not_seen():
    actual, predicted = np.repeat([[0, 0, 1], [0, 1, 1]], [80, 15, 4], axis=1)
    costs = {"actual": [0, 1], "0": [0, 10], "1": [1, 0]}
    mean, error = 15 / 99, stats.sem(actual != predicted)
    expected = [
        mean - Z * np.hypot(error, 0.75 * Z * mean / 100),
        mean + Z * np.hypot(error, 0.75 * Z * (10 - mean) / 100),
    ]
    data = {"actual": actual, "predicted": predicted, "cost_matrix": costs}
    assert expected == scored("cost", "adjusted-delta", **data, interval="adjusted-delta")


def ratio_ends(measure, rows):
    parts = influence(measure, np.ones(rows))
    freedom = np.clip(rows / stats.kurtosis(parts, fisher=False), 3, rows - 1)
    reach, skew = stats.t.ppf(0.975, freedom) * error_of(parts), skew_of(parts)
    return measure(np.ones(rows)) + reach * np.array([-1 + min(skew, 0), 1 + max(skew, 0)])


@pytest.mark.parametrize("noise", [0.5, 30])  # the second's correlation may be 0
def test_ratios_of_errors(random, noise):
    predicted = random.normal(size=40)
    actual = predicted + noise * random.standard_t(5, 40)
    found = partial(scored, method="adjusted-delta", actual=actual, predicted=predicted)

    def log_rse(weights):
        return np.log(1 - metrics.r2_score(actual, predicted, sample_weight=weights))

    def fisher_z(weights):
        matrix = np.cov(actual, predicted, aweights=weights)
        return np.arctanh(matrix[0, 1] / np.sqrt(matrix[0, 0] * matrix[1, 1]))

    rse, correlation = np.exp(ratio_ends(log_rse, 40)), np.tanh(ratio_ends(fisher_z, 40))
    assert list(rse) == found("rse")
    assert list(1 - rse[::-1]) == found("r2")
    assert list(correlation) == found("correlation")
    least = 0 if noise > 1 else correlation[0] ** 2
    assert [least, max(correlation**2)] == found("correlation_squared")


def test_an_estimate_has_one_interval_within_a_report(random):
    actual = random.random(60) < 0.4
    (result,) = assay.score(
        actual=actual, score=special.expit(random.normal(2 * actual - 1))
    ).to_dict()["results"]
    f1, brier = result["metrics"]["f1"], result["calibration"]["brier"]["score"]
    assert any(row["f1"] == f1 for row in result["classes"])
    assert [brier["low"], brier["high"]] == ends(result["metrics"]["brier"])
