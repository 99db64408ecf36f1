"""Where the standard tests find too much, and the defaults do not."""

import numpy as np
import pytest
from scipy import stats

# Small gains and one large loss, whose mean the t test finds to be just above 0.
GAINS = np.array([*np.linspace(0.6, 1.4, 19), -4.5])


def write(assay, a, b):
    cells = ((i, a[i] if i < len(a) else "", b[i]) for i in range(len(b)))
    return assay.write("s.csv", "id,a,b\n" + "".join("q{},{},{}\n".format(*row) for row in cells))


def only_pair(assay, *words):
    (pair,) = assay.json("compare", *words)["pairs"]
    return pair


def passes(count, total):
    return [1] * count + [0] * (total - count)


@pytest.mark.parametrize(
    "counts",
    [(50, 50, 470, 500), (3, 10, 7, 10), (0, 4, 0, 9), (5, 5, 0, 6), (700, 999, 620, 1000)],
)
def test_fisher_matches_scipy(assay, counts):
    a, m, b, n = counts
    pair = only_pair(assay, write(assay, passes(a, m), passes(b, n)), "--test", "fisher")
    assert pair["p"] == pytest.approx(stats.fisher_exact([[a, m - a], [b, n - b]]).pvalue)
    first, second = (
        stats.binomtest(*side).proportion_ci(method="wilson") for side in ((a, m), (b, n))
    )
    low = a / m - b / n - np.hypot(a / m - first.low, second.high - b / n)
    assert pair["difference"]["low"] == pytest.approx(low)


def test_a_small_sample_without_failures_is_not_taken_as_certain(assay):
    name = write(assay, passes(50, 50), passes(475, 500))
    pair = only_pair(assay, name, "--unpaired")
    assert not pair["significant"]
    assert pair["difference"]["low"] < 0
    assert only_pair(assay, name, "--test", "welch")["significant"]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_skew_adjusted_interval_ends_at_0_where_its_p_value_says(assay, sign):
    words = (write(assay, 5 + sign * GAINS, [5] * 20), "--test", "skew-adjusted-t")
    pair = only_pair(assay, *words)
    near, far = ("low", "high")[::sign]
    q, skew = stats.t.ppf(0.975, 19), stats.skew(GAINS) / np.sqrt(20)
    ends = GAINS.mean() + q * stats.sem(GAINS) * np.array([q * skew - 1, 1])
    assert [pair["difference"][near], pair["difference"][far]] == pytest.approx(sign * ends)
    edge = only_pair(assay, *words, "--level", 1 - pair["p"])
    assert edge["difference"][near] == pytest.approx(0, abs=1e-9)


def test_a_long_tail_against_the_leader_fails_a_gate(assay):
    flags = ("--rows", "items", "--higher-is-better", "--require-better")
    name = write(assay, 5 + GAINS, [5] * 20)
    assert assay("compare", name, *flags, "a").returncode == 3
    assert assay("compare", name, *flags, "a", "--test", "paired-t").returncode == 0
    assert assay("compare", write(assay, 3 + GAINS, [5] * 20), *flags, "b").returncode == 0


def test_the_models_own_interval_can_be_named(assay):
    name = write(assay, passes(12, 20), passes(9, 20))
    mean = assay.json("compare", name, "--interval", "exact")["models"][0]["mean"]
    assert [mean["low"], mean["high"]] == pytest.approx(stats.binomtest(12, 20).proportion_ci())


def test_models_that_tie_on_a_single_task_are_all_shown(assay):
    rows = "".join(f"m{model},q,{50 + min(model, 10)}\n" for model in range(12))
    text = assay.text("compare", assay.write("s.csv", "model,item,score\n" + rows))
    assert "Neither m10 nor m11" in text
    assert "were compared by" not in text


def test_clusters_of_one_size_are_as_skewed_as_their_means(assay):
    rows = (f"q{g}-{i},g{g},{5 + gain + i},5\n" for g, gain in enumerate(GAINS) for i in (-1, 0, 1))
    name = assay.write("c.csv", "id,g,a,b\n" + "".join(rows))
    clustered = only_pair(assay, name, "--cluster", "g", "--test", "skew-adjusted-t")
    plain = only_pair(assay, write(assay, 5 + GAINS, [5] * 20), "--rows", "items")
    assert clustered["difference"] == pytest.approx(plain["difference"])


@pytest.mark.parametrize(
    ("test", "a", "b"),
    [
        ("fisher", [1] * 40, passes(380, 400)),
        ("skew-adjusted-t", [*np.linspace(0.6, 1.4, 19), -3], [0] * 20),
    ],
)
def test_a_difference_that_was_missed_is_not_called_detectable(assay, test, a, b):
    pair = only_pair(assay, write(assay, a, b), "--test", test)
    assert not pair["significant"]
    assert pair["detectable_difference"] > pair["difference"]["value"]
