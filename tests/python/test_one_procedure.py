"""A pair's p-value, its interval, the ranks and the gates all say the same thing."""

import itertools

import assay
import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

Z = stats.norm.ppf(0.975)


def compare(*scores, rows="items", **flags):
    longest = max(map(len, scores))
    table = {
        f"m{index}": np.r_[np.asarray(values, float), np.full(longest - len(values), np.nan)]
        for index, values in enumerate(scores)
    }
    return assay.compare(table, rows=rows, higher_is_better=True, figures=False, **flags).to_dict()


def pair_of(*scores, **flags):
    return compare(*scores, **flags)["pairs"][0]


def ends(estimate):
    return [estimate["low"], estimate["high"]]


def paired_passes(only_a, only_b, items):
    return np.array([(1, 0)] * only_a + [(0, 1)] * only_b + [(1, 1)] * (items - only_a - only_b)).T


def passes(count, total):
    return np.arange(total) < count


def likeliest(log_likelihood, low, high):
    found = optimize.minimize_scalar(
        lambda x: -log_likelihood(x), bounds=(low, high), method="bounded", options={"xatol": 1e-12}
    )
    return found.x


@pytest.mark.parametrize(
    "counts", [(9, 2, 100), (0, 0, 30), (0, 3, 12), (7, 0, 7), (2, 2, 4), (400, 350, 15000)]
)
def test_tangos_interval_ends_where_the_score_statistic_is_critical(counts):
    only_a, only_b, items = counts
    cells = [only_a, only_b, items - only_a - only_b]

    def statistic(gap):
        chance = likeliest(
            lambda q: stats.multinomial.logpmf(cells, items, [q + gap, q, 1 - 2 * q - gap]),
            max(0, -gap),
            (1 - gap) / 2,
        )
        return (only_a - only_b - items * gap) / np.sqrt(items * (2 * chance + gap - gap**2))

    low, high = ends(pair_of(*paired_passes(*counts))["difference"])
    assert statistic(low) == approx(Z, abs=1e-4)
    assert high == 1 if only_a == items else statistic(high) == approx(-Z, abs=1e-4)


@pytest.mark.parametrize(
    "counts", [(56, 70, 48, 80), (50, 50, 475, 500), (0, 10, 2, 20), (5, 56, 0, 29), (9, 10, 3, 10)]
)
def test_two_proportions_against_a_likelihood_that_is_maximised_by_search(counts):
    x, m, y, n = counts

    def excess(gap, side):
        """Of the score statistic over its critical value."""
        a = likeliest(
            lambda a: stats.binom.logpmf(x, m, a) + stats.binom.logpmf(y, n, a - gap),
            max(0, gap),
            min(1, 1 + gap),
        )
        b = a - gap
        variance = (a * (1 - a) / m + b * (1 - b) / n) * (m + n) / (m + n - 1)
        third = a * (1 - a) * (1 - 2 * a) / m**2 - b * (1 - b) * (1 - 2 * b) / n**2
        widening = max(side * third / variance**1.5, 0) * (Z**2 - 1) / 6
        return side * (x / m - y / n - gap) / np.sqrt(variance) - Z - widening

    pair = pair_of(passes(x, m), passes(y, n), unpaired=True)
    low, high = ends(pair["difference"])
    assert pair["test"] == "two-proportions"
    assert [excess(low, 1), excess(high, -1)] == approx([0, 0], abs=1e-4)
    totals = {"model": ["m0", "m1"], "correct": [x, y], "total": [m, n]}
    (same,) = assay.compare(totals).to_dict()["pairs"]
    assert [same["p"], *ends(same["difference"])] == approx([pair["p"], low, high])


def test_two_samples_of_one_size_get_the_n_minus_1_chi_square():
    chi_square = stats.chi2_contingency([[30, 10], [19, 21]], correction=False).statistic
    pair = pair_of(passes(30, 40), passes(19, 40), unpaired=True)
    assert pair["p"] == approx(stats.chi2.sf(chi_square * 79 / 80, 1))


@pytest.mark.parametrize(("count", "level"), [(6, 0.95), (15, 0.9), (40, 0.99), (260, 0.95)])
def test_the_shift_and_its_interval_invert_scipys_wilcoxon_test(count, level):
    gaps = np.random.default_rng(count).standard_t(3, count) + 0.3
    averages = [(a + b) / 2 for a, b in itertools.combinations_with_replacement(gaps, 2)]
    shift = pair_of(gaps, np.zeros(count), rows="datasets", level=level)["shift"]
    assert shift["value"] == approx(np.median(averages))
    options = {"method": "exact" if count <= 200 else "approx", "correction": True}
    for end, outwards in zip(ends(shift), (-1e-9, 1e-9), strict=True):
        inside, outside = (
            stats.wilcoxon(gaps - end - step, **options).pvalue for step in (-outwards, outwards)
        )
        assert outside < 1 - level <= inside


def test_the_sign_tests_shift_is_the_median_with_scipys_interval():
    gaps = np.random.default_rng(1).normal(size=25)
    shift = pair_of(gaps, np.zeros(25), rows="datasets", test="sign")["shift"]
    assert shift["value"] == approx(np.median(gaps))
    assert ends(shift) == approx(stats.quantile_test(gaps).confidence_interval())


def test_five_data_sets_bound_no_shift():
    assert ends(pair_of([2.5, 3, 5, 8, 9], [0.5] * 5, rows="datasets")["shift"]) == [None, None]


def draw(kind, random):
    count = int(random.integers(6, 30))
    if kind == "passes":
        return random.random(count) < 0.75, random.random(count) < 0.45
    base = random.integers(1, 9, count) / 10
    if kind == "ties":
        return base + random.choice([-0.1, 0, 0, 0.1, 0.1, 0.2, 0.4], count), base
    return base + 1.5 - random.exponential(size=count), base


def assert_agreement(pair, alpha):
    for estimate in (pair["difference"], pair.get("shift", pair["difference"])):
        if estimate["low"] is not None:
            assert estimate["low"] <= estimate["value"] <= estimate["high"]
            assert (estimate["low"] > 0 or estimate["high"] < 0) == (pair["p"] < alpha), pair


@pytest.mark.parametrize(
    ("kind", "flags"),
    [
        *(("passes", {"test": test}) for test in ("mcnemar-score", "mcnemar", "permutation")),
        *(("passes", {"test": test}) for test in ("two-proportions", "fisher", "wilcoxon")),
        *itertools.product(
            ("ties", "skewed"),
            [
                {},
                {"unpaired": True},
                {"test": "permutation"},
                *({"rows": "datasets", "test": test} for test in ("wilcoxon", "sign", "nemenyi")),
            ],
        ),
    ],
)
def test_an_interval_holds_0_just_where_the_p_value_says(kind, flags):
    random = np.random.default_rng(1)
    verdicts = set()
    for alpha in [0.01, 0.05, 0.2] * 40:
        pair = pair_of(*draw(kind, random)[:: random.choice([1, -1])], level=1 - alpha, **flags)
        assert_agreement(pair, alpha)
        verdicts.add(pair["significant"])
    assert verdicts == {True, False}


@pytest.mark.parametrize("test", ["5x2cv-t", "5x2cv-f"])
def test_so_does_that_of_five_repeats_of_two_folds(test):
    random = np.random.default_rng(1)
    folds = {"repeat": np.arange(10) // 2, "fold": np.arange(10) % 2}
    for _ in range(100):
        table = folds | {"a": random.normal(2, 1, 10), "b": np.zeros(10)}
        assert_agreement(assay.compare(table, test=test).to_dict()["pairs"][0], 0.05)


@pytest.mark.parametrize("count", [3, 5, 6, 40])
def test_a_constant_difference_gets_the_sign_tests_p_value(count):
    base = np.arange(count) / 10
    result = compare(base + 0.3, base)
    assert result["pairs"][0]["p"] == approx(stats.binomtest(count, count).pvalue)
    assert_agreement(result["pairs"][0], 0.05)
    assert "zero-variance" not in {note["code"] for note in result["notes"]}


def test_identical_grades_are_no_worse_once_there_are_enough():
    def is_no_worse(count):
        grades = np.linspace(0.1, 0.9, count)
        gate = {"require_no_worse": "m0", "tolerance": 0.03, "min": 0, "max": 1}
        return compare(grades, grades, **gate)["gate"]["passed"]

    assert 0.97**121 > 0.025 > 0.97**122
    assert (is_no_worse(121), is_no_worse(122)) == (False, True)


def test_data_sets_go_by_mean_rank_and_the_lead_is_the_shift():
    usual = np.arange(15) + 0.5
    result = compare(np.r_[1000, usual], np.r_[2, usual + 1], rows="datasets", require_better="m1")
    assert (result["leader"], result["gate"]["passed"]) == ("m1", True)
    assert "m1 is ahead of m0 by 1 on a typical data set" in result["answer"][1]
    assert ends(result["pairs"][0]["difference"]) == [None, None]


@pytest.mark.parametrize("rows", ["items", "datasets"])
@pytest.mark.parametrize("adjust", ["holm", "none"])
def test_ranks_count_the_verdicts(rows, adjust):
    scores = np.random.default_rng(2).normal(np.arange(8)[:, None] / 3, 1, (8, 60))
    result = compare(*scores, rows=rows, adjust=adjust)
    wins = [
        (pair["a"], pair["b"])[:: 1 if pair["difference"]["value"] > 0 else -1]
        for pair in result["pairs"]
        if pair["significant"]
    ]
    assert 0 < len(wins) < 28
    for model in result["models"]:
        won, lost = (sum(pair[side] == model["model"] for pair in wins) for side in (0, 1))
        assert ends(model["rank"]) == [1 + lost, 8 - won]
        assert model["in_best_group"] == (lost == 0)


def verdicts(result):
    pairs = {frozenset((pair["a"], pair["b"])): pair["p_adjusted"] for pair in result["pairs"]}
    ranks = {model["model"]: ends(model["rank"]) for model in result["models"]}
    return pairs, ranks, result["leader"]


def assert_same(one, other):
    expected, *rest = verdicts(one)
    assert verdicts(other) == (approx(expected), *rest)


@pytest.mark.parametrize("metric", ["accuracy", "f1", "balanced_accuracy", "mcc"])
def test_the_layout_changes_no_verdict(metric):
    random = np.random.default_rng(3)
    actual = (random.random(150) < 0.2).astype(int)
    right = {
        name: random.random(150) < rate for name, rate in zip("abc", (0.9, 0.8, 0.7), strict=True)
    }
    predicted = {name: actual ^ ~hits for name, hits in right.items()}
    wide = assay.compare(actual=actual, predicted=predicted, metric=metric).to_dict()
    rows = random.permutation(150)
    long = {
        "model": np.repeat(list("cab"), 150),
        "id": np.tile(rows, 3),
        "actual": np.tile(actual[rows], 3),
        "predicted": np.concatenate([predicted[name][rows] for name in "cab"]),
    }
    assert_same(wide, assay.compare(long, metric=metric, seed=5).to_dict())
    if metric == "accuracy":
        scores = {name: right[name][rows].astype(float) for name in "bca"}
        assert_same(wide, assay.compare(scores).to_dict())


def test_an_unadjusted_interval_says_so():
    scores = np.random.default_rng(4).normal(np.arange(3)[:, None], 1, (3, 80))
    assert "The unadjusted 95% interval" in compare(*scores)["answer"][0]
    assert "The 95% interval" in compare(*scores[:2])["answer"][0]


def test_a_slope_is_judged_by_closeness_or_not_at_all():
    slopes = {"fold": [0, 1, 2] * 3, "model": np.repeat(["timid", "true", "bold"], 3)}
    slopes["calibration_slope"] = [3.1, 2.9, 3.3, 1, 1.2, 0.9, 0.3, 0.4, 0.2]
    assert "true has the most nearly ideal" in assay.score(slopes).answer[0]
    assert assay.compare(slopes).leader == "true"
    for command in (assay.ceiling, assay.power):
        with pytest.raises(assay.UsageError, match="cannot be ranked by it"):
            command(slopes)


def test_the_order_of_tied_runners_up_changes_no_answer():
    items = np.arange(60)
    table = {"a": items >= 12, "near": items >= 20, "far": items < 40}
    answers = {
        assay.compare({name: 1.0 * table[name] for name in names}).answer[0]
        for names in itertools.permutations(table)
    }
    assert len(answers) == 1
