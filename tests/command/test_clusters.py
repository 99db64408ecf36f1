"""Clustered rows: CR2 against its definition in matrices, and which test they get."""

import numpy as np
import pytest
from scipy import special, stats

UNEVEN = [60, 20, 9, 8, 5, 4, 3, 1]
EVEN = [10] * 8


def bias_reduced(values, groups, weights=None):
    """Mean, error and degrees of freedom, as for a weighted regression on a constant (Bell and
    McCaffrey 2002), with Imbens and Kolesar's random-effects model for the freedom."""
    n = len(values)
    shares = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    maker = np.eye(n) - np.outer(np.ones(n), shares)
    residuals = maker @ values
    root = np.sqrt(shares)
    columns = []
    for group in np.unique(groups):
        rows = groups == group
        roots, vectors = np.linalg.eigh(np.eye(rows.sum()) - np.outer(root[rows], root[rows]))
        adjustment = vectors @ np.diag(roots**-0.5) @ vectors.T
        columns.append(root[rows] @ adjustment @ (root[rows, None] * maker[rows]))
    columns = np.array(columns)
    mates = (groups[:, None] == groups) & ~np.eye(n, dtype=bool)
    pairs, products = np.outer(shares, shares), np.outer(shares * residuals, shares * residuals)
    variance = np.trace(products) / np.trace(pairs)
    within = products[mates].sum() / pairs[mates].sum() / variance if mates.any() else 0
    roots = np.linalg.eigvalsh(columns @ (np.eye(n) + np.clip(within, 0, 1) * mates) @ columns.T)
    return shares @ values, np.linalg.norm(columns @ values), roots.sum() ** 2 / (roots**2).sum()


def korn_graubard(hits, groups, weights):
    share, error, freedom = bias_reduced(hits.astype(float), groups, weights)
    trials = min(share * (1 - share) / error**2, weights.sum() ** 2 / (weights**2).sum())
    step = stats.t.ppf(0.975, freedom) ** 2 / trials
    return np.sort(np.roots([1 + step, -2 * share - step, share**2]))


def reaches(values, groups, weights=None):
    """How far below and above the mean its interval goes: further on the side of the skew."""
    mean, error, freedom = bias_reduced(values, groups, weights)
    totals = np.bincount(groups, (values - mean) * (1 if weights is None else weights))
    skew = (totals**3).sum() / (totals**2).sum() ** 1.5
    return stats.t.ppf(0.975, freedom) * error * np.array([min(skew, 0) - 1, max(skew, 0) + 1])


def draw(sizes, seed=1):
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    return (
        random,
        groups,
        lambda: random.normal(size=len(groups)) + random.normal(size=len(sizes))[groups] / 2,
    )


def write(assay, **columns):
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    return assay.write("data.csv", "\n".join([",".join(columns), *rows]) + "\n")


def write_scores(assay, groups, **models):
    items = [f"q{row}" for row in range(len(groups))]
    return write(assay, id=items, g=[f"g{group}" for group in groups], **models), "--cluster", "g"


def bounds(estimate):
    return [estimate["low"], estimate["high"]]


@pytest.mark.parametrize("sizes", [UNEVEN, EVEN, [900, 2, 1], [1, 5]])
def test_means_and_their_difference_match_the_matrices(assay, sizes):
    _, groups, noise = draw(sizes)
    a, b = 5 * noise(), 5 * noise()
    result = assay.json("compare", *write_scores(assay, groups, a=a, b=b), "--test", "cr2")
    (pair,) = result["pairs"]
    assert bounds(result["models"][0]["mean"]) == pytest.approx(a.mean() + reaches(a, groups))
    mean, error, freedom = bias_reduced(a - b, groups)
    assert bounds(pair["difference"]) == pytest.approx(stats.t.interval(0.95, freedom, mean, error))
    assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(mean) / error, freedom))


def test_unpaired_models_add_their_variances(assay):
    _, groups, noise = draw(UNEVEN)
    a, b = 5 * noise(), 5 * noise()
    words = write_scores(assay, groups, a=a, b=b)
    (pair,) = assay.json("compare", *words, "--unpaired", "--test", "cr2")["pairs"]
    means, errors, freedoms = np.transpose([bias_reduced(side, groups) for side in (a, b)])
    freedom = (errors**2).sum() ** 2 / (errors**4 / freedoms).sum()
    statistic = abs(means[0] - means[1]) / np.hypot(*errors)
    assert pair["p"] == pytest.approx(2 * stats.t.sf(statistic, freedom))


def test_weighted_rates_are_wilsons_on_the_effective_trials(assay):
    random, groups, noise = draw(UNEVEN)
    actual = random.integers(2, size=len(groups))
    said = actual ^ (noise() > 1)
    weights = random.uniform(0.5, 2, len(groups))
    name = write(assay, actual=actual, predicted=said, g=groups, w=weights)
    flags = ("--cluster", "g", "--weight", "w", "-m", "accuracy,recall,specificity,precision,f1")
    found = assay.json("score", name, *flags)["results"][0]["metrics"]
    for metric, rows in {
        "accuracy": actual >= 0,
        "recall": actual == 1,
        "specificity": actual == 0,
        "precision": said == 1,
        "f1": actual + said > 0,
    }.items():
        ends = korn_graubard((actual == said)[rows], groups[rows], weights[rows])
        ends = 2 * ends / (1 + ends) if metric == "f1" else ends
        assert bounds(found[metric]) == pytest.approx(ends), metric


def test_auc_is_a_mean_of_placements_with_the_classes_balanced(assay):
    random, groups, noise = draw(UNEVEN)
    actual = random.random(len(groups)) < 0.3
    scores = noise() + actual
    wins = scores[actual, None] > scores[~actual]
    placements = np.empty(len(groups))
    placements[actual], placements[~actual] = wins.mean(1), wins.mean(0)
    weights = np.where(actual, 1 / actual.sum(), 1 / (~actual).sum())
    auc = wins.mean()
    steps = 2 * reaches(placements, groups, weights) / (auc * (1 - auc))
    name = write(assay, actual=actual.astype(int), score=scores, g=groups)
    found = assay.json("score", name, "--cluster", "g", "-m", "auc")["results"][0]["metrics"]["auc"]
    assert bounds(found) == pytest.approx(special.expit(special.logit(auc) + steps))


def test_the_usual_interval_stays_by_name_and_even_clusters_get_no_note(assay):
    _, groups, noise = draw(EVEN)
    a = 5 * noise()
    words = write_scores(assay, groups, a=a, b=5 * noise())
    default = assay.json("compare", *words)
    named = assay.json("compare", *words, "--interval", "t")["models"][0]["mean"]
    assert named["method"] == "cluster-t"
    assert bounds(named) == pytest.approx(
        stats.t.interval(0.95, 7, a.mean(), stats.sem(a.reshape(8, -1).mean(1)))
    )
    assert assay.notes(default) == []


def test_a_finding_that_only_the_plain_t_test_makes_fails_a_gate(assay):
    _, groups, noise = draw(UNEVEN)
    b = 5 * noise()
    gaps = noise()
    mean, error, _ = bias_reduced(gaps, groups)
    words = (
        *write_scores(assay, groups, a=b + gaps - mean - 2.6 * error, b=b),
        "--higher-is-better",
        "--require-better",
    )
    assert assay("compare", *words, "b", "--test", "paired-t").returncode == 0
    assert assay("compare", *words, "b").returncode == 3


@pytest.mark.parametrize("metric", ["accuracy", "auc", "f1"])
@pytest.mark.parametrize("sizes", [UNEVEN, [20] * 30])
def test_clusters_of_predictions_get_the_wild_bootstrap(assay, metric, sizes):
    random, groups, noise = draw(sizes)
    actual = random.integers(2, size=len(groups))
    a, b = (special.expit(noise() + 2 * actual - 1) for _ in "ab")
    name = write(assay, actual=actual, a=a, b=b, g=groups)
    (pair,) = assay.json("compare", name, "--score", "a,b", "--cluster", "g", "-m", metric)["pairs"]
    assert pair["test"] == pair["difference"]["method"] == "wild-cluster"


def test_under_uneven_weights_each_row_is_its_own_cluster(assay):
    random = np.random.default_rng(1)
    a, b = random.normal(size=(2, 40))
    weights = np.array([30.0] + [1] * 39)
    name = write(assay, actual=random.normal(size=40) / 1e12, a=a, b=b, w=weights)
    flags = ("--predicted", "a,b", "--weight", "w", "-m", "mae", "--test", "cr2")
    result = assay.json("compare", name, *flags)
    mean, error, freedom = bias_reduced(abs(a) - abs(b), np.arange(40), weights)
    expected = stats.t.interval(0.95, freedom, mean, error)
    assert bounds(result["pairs"][0]["difference"]) == pytest.approx(expected)


def test_the_interval_is_refused_without_clusters(assay):
    name = write(assay, actual=[0, 1, 1, 0], predicted=[0, 1, 0, 0])
    assert "give --cluster" in assay.refusal("score", name, "--interval", "cr2", status=2)


@pytest.mark.parametrize("sizes", [UNEVEN, [30] * 3])
def test_a_mean_loss_is_stretched_towards_its_long_tail(assay, sizes):
    random, groups, noise = draw(sizes)
    actual, errors = random.normal(size=len(groups)), noise()
    name = write(assay, actual=actual, predicted=actual + errors, g=groups)
    found = assay.json("score", name, "--cluster", "g", "-m", "mae")["results"][0]["metrics"]["mae"]
    mean, error, freedom = bias_reduced(abs(errors), groups)
    unseen = stats.t.ppf(0.975, freedom) * error * 1.5 * np.sum(np.square(sizes)) / sum(sizes) ** 2
    floor = max(abs(errors).std() / np.sqrt(len(groups)) / error, 1)
    steps = floor * (reaches(abs(errors), groups) + np.array([0, unseen]))
    assert bounds(found) == pytest.approx(mean * np.exp(steps / mean))


@pytest.mark.parametrize("metric", ["mcc", "balanced_accuracy", "kappa"])
def test_clusters_never_narrow_the_interval_of_a_metric_with_a_rare_class(assay, metric):
    rows = np.arange(100)
    name = write(assay, actual=(rows % 20 == 0) * 1, predicted=(rows == 3) * 1, g=rows // 2)
    plain, clustered = (
        assay.json("score", name, "-m", metric, *flags)["results"][0]["metrics"][metric]
        for flags in ((), ("--cluster", "g"))
    )
    assert clustered["method"] == "cr2"
    assert clustered["low"] <= plain["low"] + 1e-9
    assert clustered["high"] >= plain["high"] - 1e-9
