"""`assay power`, against SciPy's noncentral t and R's power.t.test."""

import json

import numpy as np
import pytest
from scipy import optimize, stats


def t_power(shift, freedom, alpha=0.05):
    critical = stats.t.isf(alpha / 2, freedom)
    return stats.nct.sf(critical, freedom, shift) + stats.nct.sf(critical, freedom, -shift)


def t_shift(freedom):
    return optimize.brentq(lambda shift: t_power(shift, freedom) - 0.8, 0, 8)


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows]) + "\n"


@pytest.fixture
def scores():
    random = np.random.default_rng(3)
    return random.normal(size=60) + random.normal(size=(3, 60)) + [[-3], [0.4], [0]]


@pytest.fixture
def pilot(assay, scores):
    return assay.write("pilot.csv", table("item,weak,a,b", range(60), *scores)), "--rows", "items"


# ceiling(power.t.test(delta, sd, power, sig.level, type, strict = TRUE)$n)
@pytest.mark.parametrize(
    ("flags", "items"),
    [
        ("--sd 0.3 --difference 0.03", 787),
        ("--sd 1 --difference 1 --power 0.9 --unpaired", 23),
        ("--sd 2 --difference 1 --level 0.99", 51),
        ("--sd 3e-200 --difference 3e-201", 787),
        ("--sd 1 --difference 1e9", 2),
    ],
)
def test_items_needed_match_r(assay, flags, items):
    result = assay.json("power", "--textbook", *flags.split())
    assert (result["items_needed"], result["detectable_difference"]) == (items, None)
    assert "--items" in result["reason"]


@pytest.mark.parametrize("items", [3, 40, 10**9])
@pytest.mark.parametrize("sides", [1, 2])
def test_detectable_difference_has_the_power(assay, items, sides):
    flags = ["--textbook", *["--unpaired"] * (sides - 1)]
    result = assay.json("power", "--sd", 2, "--items", items, *flags)
    shift = result["detectable_difference"] / (2 * np.sqrt(sides / items))
    assert t_power(shift, sides * (items - 1)) == pytest.approx(0.8, abs=1e-6)
    assert result["items_needed"] is None


@pytest.mark.parametrize("difference", [1, 0.5, 0.3])
def test_the_items_planned_give_the_default_test_its_power(assay, difference):
    items = assay.json("power", "--sd", 1, "--difference", difference)["items_needed"]

    def power(count):
        values = np.random.default_rng(0).normal(difference, 1, (40_000, count))
        critical, skew = stats.t.ppf(0.975, count - 1), stats.skew(values, 1) / np.sqrt(count)
        stretch = critical * np.maximum(-skew, 0) * np.minimum(abs(skew) * count / 4, 1)
        return np.mean(values.mean(1) > critical * (1 + stretch) * stats.sem(values, 1))

    assert power(items - 2) < 0.8
    assert power(items) > 0.795


def test_clusters_come_whole(assay):
    flags = "--sd 1 --difference 0.3 --items 100 --cluster-size 5 --icc 0.25 --textbook"
    result = assay.json("power", *flags.split())
    clusters = next(k for k in range(2, 99) if t_power(0.3 * np.sqrt(5 * k / 2), k - 1) >= 0.8)
    assert result["items_needed"] == 5 * clusters
    assert result["achieved_power"] == pytest.approx(t_power(0.3 * np.sqrt(50), 19))


def test_a_hopeless_difference_has_a_reason(assay):
    result = assay.json("power", "--sd", 1, "--difference", 1e-12)
    assert (result["items_needed"], result["reason"]) == (None, "more than 1e15 items")


def test_a_pilot_gives_the_leaders_spread(assay, pilot, scores):
    result = assay.json("power", *pilot, "--difference", 0.2)
    differences = scores[1] - scores[2]
    sd = differences.std(ddof=1)
    assert {result["pilot"]["a"], result["pilot"]["b"]} == {"a", "b"}
    skew = max(-np.sign(differences.mean()) * stats.skew(differences), 0) / np.sqrt(60)
    stretch = stats.t.ppf(0.975, 59) * skew * min(skew * 60 / 4, 1)
    freedom = 2 / (2 / 59 + max(stats.kurtosis(differences), 0) / 60)
    wary = sd * (1 + (1 + 0.841621 * 2.801585) / (4 * freedom))
    needed = next(
        n
        for n in range(60, 9999)
        if t_power(0.2 * np.sqrt(n) / wary / (1 + stretch * np.sqrt(60 / n)), n - 1) >= 0.8
    )
    assert result["items_needed"] == needed
    detectable = t_shift(59) * sd / np.sqrt(60) * (1 + stretch)
    assert result["detectable_difference"] == pytest.approx(detectable)
    high = detectable * np.sqrt(freedom / stats.chi2.ppf(0.025, freedom))
    assert result["pilot"]["high"]["detectable_difference"] == pytest.approx(high)
    assert "luck" in assay.notes(assay.json("power", *pilot))


def test_a_named_pair_unpaired(assay, pilot, scores):
    result = assay.json("power", *pilot, "--pair", "weak,b", "--unpaired")
    assert result["sd"] == pytest.approx(np.sqrt(scores[[0, 2]].var(axis=1, ddof=1).mean()))
    assert "two models" in assay.refusal("power", *pilot, "--pair", "a,z", status=2)


def test_a_pilot_measures_the_design_effect(assay, scores):
    topics = np.arange(60) // 5
    a = scores[1] + topics % 3
    name = assay.write("p.csv", table("item,topic,a,b", range(60), topics, a, scores[2]))
    result = assay.json("power", name, "--rows", "items", "--cluster", "topic")
    error = stats.sem((a - scores[2]).reshape(12, 5).mean(axis=1))
    assert result["design_effect"] == pytest.approx((error / stats.sem(a - scores[2])) ** 2)
    assert result["detectable_difference"] == pytest.approx(t_shift(11) * error, rel=0.15)


def test_repeats_split_the_variance(assay):
    random = np.random.default_rng(5)
    values = random.normal(size=(2, 50, 1)) + random.normal(size=(2, 50, 4))
    keys = np.indices(values.shape).reshape(3, -1)
    name = assay.write("p.csv", table("model,item,repeat,value", *keys, values.ravel()))
    result = assay.json("power", name, "--rows", "items")
    noise = values.var(axis=2, ddof=1).mean(axis=1).sum() / 4
    share = noise / (values[0] - values[1]).mean(axis=1).var(ddof=1)
    assert result["pilot"]["repeat_share"] == pytest.approx(share)
    now, items, repeats, _ = (row["detectable_difference"] for row in result["pilot"]["changes"])
    assert items < repeats == pytest.approx(now * np.sqrt(1 - share / 2))


def test_folds_are_not_items(assay, scores):
    a, b = scores[1:, :10]
    name = assay.write("folds.csv", table("fold,a,b", range(10), a, b))
    result = assay.json("power", name, "--difference", 0.1)
    error = (a - b).std(ddof=1) * np.sqrt(1 / 10 + 1 / 9)
    assert result["items_needed"] is None
    assert result["detectable_difference"] == pytest.approx(t_shift(9) * error)
    assert "Folds reuse the same rows" in " ".join(result["answer"])
    assert "not independent" in assay.refusal("power", name, "--items", 100, status=2)


def test_predictions_give_a_loss_for_each_row(assay, scores):
    name = assay.write("p.csv", table("actual,a,b", *scores))
    result = assay.json("power", name, "--predicted", "a,b")
    losses = (scores[1:] - scores[0]) ** 2
    assert result["sd"] == pytest.approx((losses[0] - losses[1]).std(ddof=1))
    assert "no mean" in assay.refusal("power", name, "--predicted", "a,b", "-m", "r2", status=2)


def test_the_planned_size_is_not_the_pilots_total(assay):
    ids = [f"x__y-{number}" for number in range(8)]
    a = assay.write("a/results.json", json.dumps({"resolved": ids[:5]}))
    b = assay.write("b/results.json", json.dumps({"resolved": ids[3:6]}))
    assert "--all-items" in assay("power", a, b, "--items", 2000).stderr
    listed = "--all-items", assay.write("ids.txt", "\n".join(ids))
    result = assay.json("power", a, b, *listed, "--items", 2000)
    assert (result["pilot"]["n"], result["items"]) == (8, 2000)


def test_a_pilot_that_hardly_varies_is_not_trusted(assay):
    same = assay.write("same.csv", table("item,a,b", range(4), [0, 1, 1, 0], [0, 1, 1, 0]))
    assert "no spread" in assay.refusal("power", same)
    close = assay.write("close.csv", table("item,a,b", range(99), [1] * 99, [0] + [1] * 98))
    needed = assay.json("power", close, "--difference", 0.1)["items_needed"]
    assert stats.binom.sf(3, needed, 0.1) > 0.8  # the test needs four disagreements one way
    assert "--difference 0.03" in assay.refusal("power", close, "--difference", 3, status=2)


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ("", "--sd"),
        ("--sd 1", "--difference"),
        ("--sd 0 --items 9", "--sd"),
        ("--sd 1 --items 9 --icc 0.1", "--cluster-size"),
        ("--sd 1 --items 9 --icc 0.1 --cluster-size 5", "two clusters"),
        ("--sd 1 --items 9 --power 0.05", "--power"),
        ("--sd 1 --items 2.5", "whole number"),
        ("pilot.csv --items 1k", "whole number"),
        ("--sd 1 pilot.csv", "not both"),
    ],
)
def test_bad_usage_names_the_cure(assay, flags, cure):
    assert cure in assay.refusal("power", *flags.split(), status=2)


@pytest.mark.parametrize(("difference", "disagreement"), [(0.15, 0.25), (0.05, 0.2), (0.02, 0.05)])
def test_the_items_planned_for_passes_have_the_power(assay, difference, disagreement):
    words = ["power", "--sd", np.sqrt(disagreement - difference**2), "--difference", difference]
    items = assay.json(*words, "--textbook")["items_needed"]  # McNemar's test ignores skew
    assert items <= assay.json(*words)["items_needed"] <= items + 3
    differing = np.arange(items + 1)
    most = np.ceil((differing - stats.norm.ppf(0.975) * np.sqrt(differing)) / 2) - 1
    rejects = stats.binom.cdf(most, differing, (1 - difference / disagreement) / 2)
    assert 0.78 < stats.binom.pmf(differing, items, disagreement) @ rejects < 0.83


@pytest.mark.parametrize(
    "design", ["items", "passes", "clusters", "repeats", "datasets", "unpaired", "times", "limits"]
)
def test_a_pilot_detects_what_compare_says_it_could(assay, design):
    random, rows = np.random.default_rng(8), np.arange(60)
    a, b = random.exponential(size=(2, 60))
    keys, flags = ("item", rows), ["--rows", "datasets" if design == "datasets" else "items"]
    if design == "passes":
        a, b = (1 * (rows != lost) for lost in (1, 2))
    elif design == "clusters":
        keys, flags = ("item,g", rows, np.sqrt(rows).astype(int)), [*flags, "--cluster", "g"]
    elif design == "unpaired":
        a, b, flags = 1 * (a > 0.1), 1 * (b > 0.1), [*flags, "--unpaired"]
    elif design == "times":
        keys, flags = ("item,step", rows, rows // 2), [*flags, "--time", "step"]
    elif design == "limits":
        flags = [*flags, "--min", -50, "--max", 50]
    elif design == "repeats":
        keys, flags = ("repeat,fold", rows // 10, rows % 10), []
    name = assay.write("p.csv", table(keys[0] + ",a,b", *keys[1:], a, b))
    (pair,) = assay.json("compare", name, *flags)["pairs"]
    planned = assay.json("power", name, *flags)["detectable_difference"]
    assert planned == pytest.approx(pair["detectable_difference"])
