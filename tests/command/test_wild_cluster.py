"""The wild cluster bootstrap, against every pattern of Webb's weights and against wildboottest."""

import itertools

import numpy as np
import pytest
from scipy import stats

WEBB = np.sqrt([0.5, 1, 1.5, 0.5, 1, 1.5]) * [1, 1, 1, -1, -1, -1]
SIX = [30, 14, 9, 8, 5, 4]
MANY = [100 // rank for rank in range(1, 61)]
PRECISE = ("--resamples", "200000")


def draw(sizes, seed, gap):
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    effects = random.normal(size=(2, len(sizes)))[:, groups] / 2
    a, b = random.normal(size=(2, len(groups))) + effects
    return groups, a + gap, b


def write(assay, groups, order=None, **models):
    order = range(len(groups)) if order is None else order
    rows = [
        ",".join([f"q{row}", f"g{groups[row]}", *(str(each[row]) for each in models.values())])
        for row in order
    ]
    text = "\n".join([",".join(["id", "g", *models]), *rows]).replace("nan", "")
    return assay.write("scores.csv", text + "\n"), "--cluster", "g", "--higher-is-better"


def enumerated_p(y, design, groups, truth, weights=None):
    """For the last coefficient of a regression, refitted under each of the 6^G patterns."""
    root = np.ones(len(y)) if weights is None else np.sqrt(weights)
    y, design = y * root, design * root[:, None]
    solver, members = np.linalg.pinv(design), np.eye(groups.max() + 1)[groups]

    def t(responses):
        fits = responses @ solver.T
        scores = ((responses - fits @ design.T) * solver[-1]) @ members
        return abs(fits[..., -1] - truth) / np.linalg.norm(scores, axis=-1)

    free, rest = design[:, :-1], y - truth * design[:, -1]
    residuals = rest - free @ np.linalg.pinv(free) @ rest
    patterns = np.array(list(itertools.product(WEBB, repeat=groups.max() + 1)))
    return np.mean(t(y - residuals + residuals * patterns[:, groups]) > t(y) * (1 - 1e-9))


def skew_allowance(means, shares, rows):
    deviations = np.sqrt(0.2 + 0.8 / rows)
    z = (means - np.average(means, weights=deviations**-2)) / deviations
    sizes = shares * deviations
    reach = (sizes**3).sum() / (sizes**2).sum() ** 1.5
    return (z**3).mean() / (z**2).mean() ** 1.5 * np.sqrt(reach / np.sqrt(len(means)))


def check(pair, value, skew, p_of):
    """The p-value, and both ends, once the stretch on the side of the skew is undone."""

    def adjusted_p(truth):
        return p_of(value + (truth - value) / (1 + max(skew * np.sign(truth - value), 0)))

    assert pair["test"] == pair["difference"]["method"] == "wild-cluster"
    assert pair["difference"]["value"] == pytest.approx(value)
    assert pair["p"] == pytest.approx(adjusted_p(0), abs=0.003)
    for end in ("low", "high"):
        assert adjusted_p(pair["difference"][end]) == pytest.approx(0.05, abs=0.002)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_paired_difference_matches_enumeration(assay, seed, is_weighted):
    groups, a, b = draw(SIX, seed, 0.5)
    weights = np.random.default_rng(0).uniform(0.5, 3, len(a)) if is_weighted else np.ones(len(a))
    name, *_ = write(assay, groups, actual=np.zeros(len(a)), a=abs(a) + 0.4, b=b, w=weights)
    flags = ("--predicted", "a,b", "--cluster", "g", "--weight", "w", "-m", "mae", *PRECISE)
    (pair,) = assay.json("compare", name, *flags)["pairs"]
    gaps = abs(a) + 0.4 - abs(b)
    totals = np.bincount(groups, weights)
    rows = totals**2 / np.bincount(groups, weights**2)
    skew = skew_allowance(np.bincount(groups, weights * gaps) / totals, totals, rows)
    constant = np.ones((len(a), 1))
    value = np.average(gaps, weights=weights)
    check(pair, value, skew, lambda truth: enumerated_p(gaps, constant, groups, truth, weights))


@pytest.mark.parametrize("gap", [-0.8, 0.8])
def test_an_unpaired_difference_is_a_regression_on_the_model(assay, gap):
    groups, a, b = draw(SIX, 3, gap)
    has_b = np.arange(len(a)) % 3 > 0
    has_b[:15] = False
    words = write(assay, groups, a=a, b=np.where(has_b, b, np.nan))
    (pair,) = assay.json("compare", *words, "--unpaired", "--drop-missing", *PRECISE)["pairs"]
    b, of_b = b[has_b], groups[has_b]
    y, both = np.r_[a, b], np.r_[groups, of_b]
    design = np.c_[np.ones(len(y)), np.arange(len(y)) < len(a)]
    residuals = np.bincount(both, np.r_[(a - a.mean()) / len(a), (b.mean() - b) / len(b)])
    shares = (np.bincount(groups) * len(b) / len(a) + np.bincount(of_b) * len(a) / len(b)) / len(y)
    skew = skew_allowance(residuals / shares, shares, np.bincount(both))
    check(pair, a.mean() - b.mean(), skew, lambda truth: enumerated_p(y, design, both, truth))


# From tests/reference/make_dependent.py. These samples are skewed towards their finding, which
# leaves the p-value as published. Of 60 clusters, only 32 get Webb's weights.
WILDBOOTTEST = [
    ([231, 75, 44, 34, 32, 22, 22, 19, 10, 8, 2, 1], 11, 0.4, 0.0358),
    (MANY, 19, 0.3, 0.0276),
    ([5] * 200, 9, 0.12, 0.0723),
]


@pytest.mark.parametrize(("sizes", "seed", "gap", "p"), WILDBOOTTEST)
def test_the_p_value_is_wildboottests(assay, sizes, seed, gap, p):
    groups, a, b = draw(sizes, seed, gap)
    (pair,) = assay.json("compare", *write(assay, groups, a=a, b=b), *PRECISE)["pairs"]
    assert pair["p"] == pytest.approx(p, abs=0.003)


@pytest.mark.parametrize("sizes", [SIX, [4] * 50])
def test_no_order_of_rows_or_models_and_no_thread_count_changes_a_result(assay, sizes):
    groups, a, b = draw(sizes, 4, 0.5)
    passes = {"a": (a > 0) * 1, "b": (b > 0) * 1, "c": (a + b > 0) * 1}
    first = assay.json("compare", *write(assay, groups, **passes), "--threads", "1")["pairs"]
    order = np.random.default_rng(0).permutation(len(a))
    words = write(assay, groups, order, **dict(reversed(passes.items())))
    second = assay.json("compare", *words, "--threads", "3")["pairs"]
    for one, other in zip(first, reversed(second), strict=True):
        assert (one["a"], one["b"], one["p"]) == (other["b"], other["a"], pytest.approx(other["p"]))
        assert one["difference"]["low"] == pytest.approx(-other["difference"]["high"], abs=1e-4)


@pytest.mark.parametrize("gap", [0.1, 0.5, 1, 3])
def test_the_interval_reaches_zero_at_the_level_of_the_p_value(assay, gap):
    groups, a, b = draw([20] * 9, 5, gap)
    words = write(assay, groups, a=a, b=b)
    p = assay.json("compare", *words)["pairs"][0]["p"]
    for factor in (0.9, 1.1):
        level = 1 - factor * p
        if 0.5 <= level <= 0.9999:
            found = assay.json("compare", *words, "--level", str(level))["pairs"][0]["difference"]
            assert (found["low"] > 0 or found["high"] < 0) == (factor > 1)
    assert (p < 1e-3) == (gap == 3)


def test_past_the_draws_the_p_value_follows_students_tail(assay):
    groups, a, b = draw([10] * 30, 6, 1.5)
    (pair,) = assay.json("compare", *write(assay, groups, a=a, b=b))["pairs"]
    usual = stats.ttest_1samp((a - b).reshape(30, -1).mean(1), 0)
    assert pair["p"] < 1e-6
    assert stats.t.isf(pair["p"] / 2, 29) == pytest.approx(usual.statistic, rel=0.2)


def test_fewer_than_six_clusters_get_cr2(assay):
    groups, a, b = draw(SIX[:5], 1, 0.5)
    words = write(assay, groups, a=a, b=b)
    assert assay.json("compare", *words)["pairs"][0]["test"] == "cr2"
    assert "six clusters" in assay.refusal("compare", *words, "--test", "wild-cluster", status=2)


def test_so_does_an_unpaired_model_that_has_fewer(assay):
    groups, a, b = draw([6] * 10, 1, 0.5)
    words = *write(assay, groups, a=a, b=np.where(groups < 3, b, np.nan)), "--drop-missing"
    (pair,) = assay.json("compare", *words, "--unpaired")["pairs"]
    (named,) = assay.json("compare", *words, "--unpaired", "--test", "cr2")["pairs"]
    assert (pair["p"], pair["difference"]) == (named["p"], named["difference"])


@pytest.mark.parametrize("clusters", [12, 100])
@pytest.mark.parametrize("wins", [1, 2, 3])
def test_a_few_wins_to_none_are_no_finding(assay, clusters, wins):
    rows = np.arange(4 * clusters)
    a = (rows % 4 > 0) * 1
    b = np.where((rows % 4 == 1) & (rows < 4 * wins), 0, a)
    (pair,) = assay.json("compare", *write(assay, rows // 4, a=a, b=b))["pairs"]
    assert pair["p"] > 0.05
    assert pair["difference"]["low"] < -1e-4
