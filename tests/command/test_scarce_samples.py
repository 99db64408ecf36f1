"""Intervals for what a small sample lacks: rare extremes, and rare classes."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

Z = stats.norm.ppf(0.975)


def write(assay, **columns):
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return assay.write("p.csv", "\n".join([",".join(columns), *lines]) + "\n")


def mean_of(assay, values, *flags):
    path = write(assay, item=[f"q{i}" for i in range(len(values))], a=values)
    return assay.json("score", path, *flags)["results"][0]["metrics"]["mean"]


def metric_of(assay, name, *flags, **columns):
    result = assay.json("score", write(assay, **columns), "-m", name, *flags)
    return result["results"][0]["metrics"][name]


def ends(estimate):
    return [estimate["low"], estimate["high"]]


def gaffke_by_drawing(values, limits, weights=None, level=0.95):
    weights = np.ones(len(values)) if weights is None else weights
    weights = np.append(weights, np.sum(weights**3) / np.sum(weights**2))
    draws = np.random.default_rng(0).exponential(size=(40_000, len(weights))) * weights
    return [
        np.quantile(draws @ np.append(values, limit) / draws.sum(axis=1), tail)
        for limit, tail in zip(limits, [(1 - level) / 2, (1 + level) / 2], strict=True)
    ]


@pytest.mark.parametrize(("count", "level"), [(2, 0.95), (25, 0.8), (200, 0.95), (300, 0.95)])
def test_gaffke_is_the_quantile_of_its_definition(assay, count, level):
    random = np.random.default_rng(count)
    values = (random.uniform(6, 7, count) * (random.random(count) > 0.03) - 2).round(2)
    found = mean_of(assay, values, "--min", -2, "--max", 5, "--level", level)
    expected = gaffke_by_drawing(values, (-2, 5), level=level)
    assert found["method"] == "gaffke"
    assert ends(found) == pytest.approx(expected, abs=0.012 * (expected[1] - expected[0]))


@pytest.mark.parametrize(
    ("passes", "count", "tolerance"),
    [(0, 7, 1e-9), (12, 40, 1e-9), (200, 200, 1e-9), (1, 201, 1e-4), (2998, 3000, 1e-5)],
)
def test_on_passes_gaffke_is_clopper_and_pearsons(assay, passes, count, tolerance):
    found = mean_of(assay, [1] * passes + [0] * (count - passes), "--interval", "gaffke")
    expected = stats.binomtest(passes, count).proportion_ci()
    assert ends(found) == pytest.approx(list(expected), abs=tolerance)


def test_gaffke_weighs_rows(assay):
    random = np.random.default_rng(1)
    prob, weight = random.random(60).round(3), random.lognormal(size=60).round(3)
    actual, weight[5] = (random.random(60) < prob) * 1, 0
    found = metric_of(assay, "brier", "--weight", "w", actual=actual, prob=prob, w=weight)
    expected = gaffke_by_drawing((actual - prob) ** 2, (0, 1), weight)
    assert ends(found) == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize(
    ("values", "flags", "limits"),
    [
        ([0.9, 0.95, 1, 0.97], (), (0, 1)),
        ([4, 5, 5, 3.5], (), (0, 5)),
        ([9, 10, 8, 9], (), (0, 10)),
        ([9, 10, 8, 9], ("--min", 1), (1, 10)),
        ([92, 85, 99, 90], (), (0, 100)),
        ([17.2, 19.1, 18.4, 16.3], ("--max", 20), (0, 20)),
        ([17.2, 19.1, 18.4, 16.3], (), None),
        ([0.2, -0.1, 0.4, 0.3], (), None),
        ([0.2, 0.1, 0.4, 0.3], ("--lower-is-better",), None),
    ],
)
def test_grades_get_their_usual_limits(assay, values, flags, limits):
    found = mean_of(assay, values, *flags)
    if limits is None:
        assert found == mean_of(assay, values, *flags, "--interval", "adjusted-t")
    else:
        assert found == mean_of(assay, values, "--min", limits[0], "--max", limits[1])
        assert found["method"] == "gaffke"


def test_gaffke_asks_for_limits(assay):
    path = write(assay, item="abc", a=[-1.5, 2.2, 0.3])
    assert "--min and --max" in assay.refusal("score", path, "--interval", "gaffke", status=2)


def test_many_items_still_allow_for_an_unseen_zero(assay):
    values = np.random.default_rng(2).uniform(0.98, 1, 501).round(4)
    found, plain = mean_of(assay, values), mean_of(assay, values, "--interval", "adjusted-t")
    assert found["method"] == "adjusted-t"
    assert found["low"] == pytest.approx(values.mean() * 0.025 ** (1 / 501))
    assert found["low"] < plain["low"]


def test_clustered_items_allow_for_an_unseen_zero(assay):
    values = np.random.default_rng(2).uniform(0.9, 1, 40).round(4)
    path = write(assay, item=labels(range(40)), g=labels(np.arange(40) // 2), a=values)
    found = assay.json("score", path, "--cluster", "g")["results"][0]["metrics"]["mean"]
    assert (found["method"], found["low"]) == ("cr2", pytest.approx(values.mean() * 0.025**0.025))


def test_log_loss_allows_for_an_unseen_positive(assay):
    columns = {"actual": [0] * 60, "prob": np.linspace(0.01, 0.05, 60)}
    found = metric_of(assay, "log_loss", **columns)
    assert found["high"] > stats.bernoulli(0.03).entropy()


def classify(random, shares, rows, recall=0.7):
    actual = random.choice(len(shares), rows, p=shares)
    other = (actual + random.integers(1, len(shares), rows)) % len(shares)
    return actual, np.where(random.random(rows) < recall, actual, other)


def labels(codes):
    return [f"c{code}" for code in codes]


@pytest.mark.parametrize("name", ["f1_macro", "precision_weighted", "recall_macro"])
def test_a_class_mean_spans_the_jackknifes_interval(assay, name):
    kind, average = name.split("_")
    function = getattr(metrics, f"{kind}_score")
    actual, predicted = classify(np.random.default_rng(3), np.full(12, 1 / 12), 180)
    value = function(actual, predicted, average=average)
    without = np.array(
        [
            function(np.delete(actual, row), np.delete(predicted, row), average=average)
            for row in range(180)
        ]
    )
    corrected, error = value - 179 * (without.mean() - value), np.sqrt(179) * without.std()
    found = metric_of(assay, name, actual=labels(actual), predicted=labels(predicted))
    assert found["method"] == "macro-jackknife"
    assert found["value"] == pytest.approx(value)
    assert 0.99 * Z < (corrected - found["low"]) / error < 1.3 * Z
    assert 0.99 * Z < (found["high"] - corrected) / error < 1.3 * Z


@pytest.mark.parametrize(("classes", "rows"), [(100, 200), (400, 1000)])
def test_macro_f1_of_scarce_classes_is_covered(assay, classes, rows):
    covered = {"macro-jackknife": 0, "adjusted-delta": 0}
    for seed in range(15):
        actual, predicted = classify(np.random.default_rng(seed), [1 / classes] * classes, rows)
        columns = {"actual": labels(actual), "predicted": labels(predicted)}
        for method in covered:
            found = metric_of(assay, "f1_macro", "--interval", method, **columns)
            covered[method] += found["low"] <= 0.7 <= found["high"]
    assert covered["macro-jackknife"] >= 14 > 8 >= covered["adjusted-delta"]


def test_equal_weights_and_copied_rows_are_no_new_evidence(assay):
    actual, predicted = classify(np.random.default_rng(4), [1 / 60] * 60, 150)
    columns = {"actual": labels(actual), "predicted": labels(predicted)}
    plain = ends(metric_of(assay, "f1_macro", **columns))
    weighted = metric_of(assay, "f1_macro", "--weight", "w", **columns, w=[0.3] * 150)
    assert ends(weighted) == pytest.approx(plain)
    copies = {name: column * 3 for name, column in columns.items()}
    copied = metric_of(assay, "f1_macro", "--cluster", "g", **copies, g=labels(range(150)) * 3)
    assert ends(copied) == pytest.approx(plain, abs=0.01)


def test_a_bootstrap_of_ece_reaches_a_calibrated_models_zero(assay):
    random = np.random.default_rng(5)
    prob = random.random(300).round(3)
    columns = {"actual": (random.random(300) < prob) * 1, "prob": prob}
    found = metric_of(assay, "ece", "--interval", "bootstrap", **columns)
    assert (found["method"], found["low"]) == ("bootstrap", 0)


@pytest.mark.parametrize(("unit", "far"), [(1, True), (0.001, True), (0.01, False), (5, False)])
def test_values_far_below_a_usual_top_are_no_grades(assay, unit, far):
    rows = [f"q{item},{unit * (10 + item % 5)}" for item in range(25)]
    result = assay.json("score", assay.write("s.csv", "\n".join(["item,score", *rows])))
    assert (result["headline"][0]["estimate"]["method"] != "gaffke") == far
