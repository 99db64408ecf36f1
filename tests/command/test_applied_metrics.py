"""Metrics at a cutoff, of risks and of quantities: their names, edges, intervals and tests."""

import numpy as np
import pytest
from scipy import interpolate, optimize, special, stats
from sklearn import linear_model, metrics


def table(assay, name="p.csv", **columns):
    rows = zip(*(np.asarray(each).tolist() for each in columns.values()), strict=True)
    return assay.write(name, "\n".join(",".join(map(str, row)) for row in [columns, *rows]) + "\n")


def measured(assay, file, names, *flags):
    return assay.json("score", file, "-m", names, *flags)["results"][0]["metrics"]


def risks(rows, centre=-1.0, seed=0):
    """Outcomes, and the logits of their true chances."""
    random = np.random.default_rng(seed)
    logits = random.normal(centre, 1.3, rows)
    return (random.random(rows) < special.expit(logits)).astype(int), logits


def quantities(rows):
    random = np.random.default_rng(0)
    actual = random.lognormal(3, 0.4, rows)
    return actual, actual * random.lognormal(0, 0.2, rows)


def test_other_tools_names_keep_their_spelling(assay):
    actual, logits = risks(200)
    file = table(assay, actual=actual, prob=special.expit(logits))
    names = {"roc_auc": "auc", "Sensitivity": "recall", "pr-auc": "average_precision"}
    names |= {"f1_score": "f1", "fbeta_score:beta=2": "fbeta:beta=2", "matthews_corrcoef": "mcc"}
    found = measured(assay, file, ",".join([*names, *names.values()]))
    assert [found[other] for other in names] == [found[own] for own in names.values()]
    assert "ask for auc itself" in assay.refusal("score", file, "-m", "neg_roc_auc", status=2)


@pytest.mark.parametrize("folds", [False, True])
@pytest.mark.parametrize("name", ["rmse", "mae", "median_ae", "mape", "rmsle", "log_loss", "brier"])
def test_a_negated_loss_mirrors_the_loss(assay, name, folds):
    actual, predicted = quantities(90)
    columns = {"actual": actual, "predicted": predicted}
    if name in ("log_loss", "brier"):
        actual, logits = risks(90)
        columns = {"actual": actual, "prob": special.expit(logits)}
    file = table(assay, **columns, **({"fold": np.arange(90) % 5} if folds else {}))
    loss, gain = measured(assay, file, f"{name},neg_{name}").values()
    assert [gain["value"], gain["low"], gain["high"]] == pytest.approx(
        [-loss["value"], -loss["high"], -loss["low"]]
    )


def test_a_negated_loss_picks_the_same_leader(assay):
    actual, predicted = quantities(90)
    files = [
        table(assay, "poor.csv", actual=actual, predicted=predicted + 9),
        table(assay, "good.csv", actual=actual, predicted=predicted),
    ]
    loss, gain = (assay.json("compare", *files, "-m", name) for name in ("rmse", "neg_rmse"))
    assert (gain["leader"], gain["direction"]) == ("good", "higher")
    assert gain["pairs"][0]["p"] == pytest.approx(loss["pairs"][0]["p"])


@pytest.mark.parametrize(
    ("name", "actual", "predicted", "reason"),
    [
        ("mape", [0, 2.5, 3, 4], [1, 2, 3, 5], "an actual value is 0"),
        ("rmsle", [1, 2.5, 3, 4], [-1, 2, 3, 5], "a prediction is -1 or less"),
        ("msle", [-7, 2.5, 3, 4], [1, 2, 3, 5], "an actual value is -1 or less"),
        ("mase", [2.5, 2.5, 2.5, 2.5], [1, 2, 3, 5], "makes no error"),
        ("mase:season=4", [1, 2.5, 3, 4], [1, 2, 3, 5], "a season apart"),
    ],
)
def test_undefined_quantities_say_why(assay, name, actual, predicted, reason):
    file = table(assay, actual=actual, predicted=predicted)
    found = measured(assay, file, name, "--problem", "regression")[name]
    assert found["value"] is None
    assert reason in found["reason"]


def test_a_row_without_weight_cannot_leave_a_metric_undefined(assay):
    file = table(assay, actual=[0, -3, 2, 4], predicted=[1, 1, 3, 3], weight=[0, 0, 1, 1])
    found = measured(assay, file, "mape,rmsle", "--problem", "regression")
    assert found["mape"]["value"] == pytest.approx(0.375)
    expected = metrics.root_mean_squared_log_error([2, 4], [3, 3])
    assert found["rmsle"]["value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["2", "9", "10"], ""),
        (["stage 2", "stage 9", "stage 10"], ""),
        (["A", "B", "C"], ""),
        (["low", "medium", "high"], ",order=low/medium/high"),
    ],
)
def test_weighted_kappa_finds_the_order_of_classes(assay, names, order):
    actual, predicted = [2, 0, 1, 1, 2, 0, 2, 1, 0, 2], [2, 0, 2, 1, 0, 1, 2, 1, 0, 1]
    file = table(assay, actual=np.array(names)[actual], predicted=np.array(names)[predicted])
    (found,) = measured(assay, file, f"kappa:weights=quadratic{order}").values()
    expected = metrics.cohen_kappa_score(actual, predicted, weights="quadratic")
    assert found["value"] == pytest.approx(expected)
    if order:
        (unordered,) = measured(assay, file, "kappa:weights=quadratic").values()
        assert "order is unknown" in unordered["reason"]


@pytest.mark.parametrize("rows", [9, 100, 40001])
def test_the_median_lies_between_its_order_statistics(assay, rows):
    actual, predicted = quantities(rows)
    (found,) = measured(
        assay, table(assay, actual=actual, predicted=predicted), "median_ae"
    ).values()
    errors = np.sort(abs(predicted - actual))
    rank = int(stats.binom.ppf(0.025, rows, 0.5))
    assert [found["value"], found["low"], found["high"]] == pytest.approx(
        [np.median(errors), errors[rank - 1], errors[-rank]]
    )


def test_mase_follows_each_series_in_time(assay):
    random = np.random.default_rng(0)
    actual = random.normal(size=(3, 20)).cumsum(axis=1) * [[1], [10], [100]]
    predicted = actual + random.normal(size=(3, 20)) * [[1], [10], [100]]
    scales = abs(actual[:, 2:] - actual[:, :-2]).mean(axis=1, keepdims=True)
    store, day = np.indices(actual.shape)
    order = random.permutation(60)
    columns = {"actual": actual, "predicted": predicted, "store": store, "day": day}
    file = table(assay, **{name: each.ravel()[order] for name, each in columns.items()})
    (found,) = measured(
        assay, file, "mase:season=2", "--time", "day", "--cluster", "store"
    ).values()
    assert found["value"] == pytest.approx((abs(predicted - actual) / scales).mean())
    (mixed,) = measured(assay, file, "mase", "--time", "day", "--ignore", "store").values()
    assert "share a time" in mixed["reason"]


@pytest.mark.parametrize("plan", ["cv:folds=4", "holdout"])
def test_a_run_scales_mase_by_the_whole_series(assay, plan):
    values = np.random.default_rng(0).normal(size=60).cumsum()
    file = table(assay, x=np.sin(np.arange(60)), y=values)
    found = assay.json("run", file, "-l", "baseline", "--plan", plan, "-m", "mase,mae")
    mase, mae = (each["value"] for each in found["results"][0]["metrics"].values())
    assert mase == pytest.approx(mae / abs(np.diff(values)).mean())


@pytest.mark.parametrize(
    "name", ["partial_auc:max_fpr=0.3", "recall_at_fpr", "precision_at_recall", "lift", "ks"]
)
@pytest.mark.parametrize("digits", [1, 6])
def test_influence_values_agree_with_the_bootstrap(assay, name, digits):
    actual, logits = risks(3000)
    file = table(assay, actual=actual, score=logits.round(digits))
    delta, bootstrap = (
        measured(assay, file, name, "--interval", *method)[name]
        for method in (["delta"], ["bca", "--resamples", "400"])
    )
    assert delta["high"] - delta["low"] == pytest.approx(
        bootstrap["high"] - bootstrap["low"], rel=0.3
    )


def calibration(assay, actual, logits, *flags, **columns):
    file = table(assay, actual=actual, prob=special.expit(logits), **columns)
    report = assay.json("score", file, *flags)
    notes = [note["text"] for note in report["notes"] if note["code"] == "miscalibrated"]
    return report["results"][0]["calibration"], " ".join(notes)


@pytest.mark.parametrize("rows", [400, 70000])
def test_calibration_is_summarised(assay, rows):
    actual, logits = risks(rows)
    said = 1.3 * logits + 0.2
    found, _ = calibration(assay, actual, said)
    line = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    expected = {
        "slope": line.fit(said[:, None], actual).coef_[0, 0],
        "intercept": optimize.brentq(lambda a: (actual - special.expit(a + said)).sum(), -5, 5),
        "observed_expected": actual.sum() / special.expit(said).sum(),
    }
    assert {key: found[key]["value"] for key in expected} == pytest.approx(expected, abs=1e-4)
    own = measured(assay, "p.csv", "calibration_slope,calibration_intercept")
    for key in ("slope", "intercept"):
        assert own[f"calibration_{key}"]["value"] == pytest.approx(expected[key], abs=1e-9)
        assert found[key]["low"] == pytest.approx(own[f"calibration_{key}"]["low"], abs=1e-4)


def test_the_curve_is_a_logistic_regression_on_a_natural_spline(assay):
    """SciPy's natural splines span the same functions as the restricted cubic ones."""
    actual, logits = risks(150)
    found, _ = calibration(assay, actual, logits)
    order = np.argsort(logits)
    passed = np.cumsum(np.where(actual, 0.5 / actual.sum(), 0.5 / (1 - actual).sum())[order])
    knots = logits[order][np.searchsorted(passed, [0.1, 0.5, 0.9])]
    spline = interpolate.CubicSpline(knots, np.eye(3), bc_type="natural")

    def terms(x):
        within = np.clip(x, knots[0], knots[-1])
        return spline(within) + spline(within, 1) * (x - within)[:, None]

    model = linear_model.LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky")
    fitted = model.fit(terms(logits), actual).predict_proba(terms(logits))[:, 1]
    covariance = np.linalg.inv(terms(logits).T * (fitted * (1 - fitted)) @ terms(logits))
    at = terms(special.logit([point["probability"] for point in found["curve"]]))
    margin = 1.959964 * np.sqrt(np.einsum("ij,jk,ik->i", at, covariance, at))
    for key, side in (("low", -1), ("value", 0), ("high", 1)):
        expected = special.expit(at @ model.coef_[0] + side * margin)
        assert [point["observed"][key] for point in found["curve"]] == pytest.approx(
            expected, abs=0.003
        )


def test_clusters_of_copies_widen_the_band(assay):
    actual, logits = (np.repeat(each, 4) for each in risks(36))  # too few for a finer spline
    alone, _ = calibration(assay, actual, logits)
    joined, _ = calibration(assay, actual, logits, "--cluster", "c", c=np.arange(144) // 4)
    widths = [each["curve"][20]["observed"] for each in (alone, joined)]
    narrow, wide = (each["high"] - each["low"] for each in widths)
    assert wide / narrow == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    ("rows", "centre", "change", "words"),
    [
        (4000, -4, lambda x: x - 1.6, "times too low"),
        (600, -1, lambda x: x + 1, "times too high"),
        (600, 0, lambda x: 2 * x, "too extreme (slope 0.49"),
        (600, 0, lambda x: x / 2, "too timid"),
        (600, 0, lambda x: -x, "the wrong way round"),
        (600, -30, lambda x: x + 27, "too high: they average"),
        (8000, 0, lambda x: x + 0.45 * np.sin(2.2 * x), "wrong in part of their range"),
    ],
)
def test_a_clear_fault_is_noted(assay, rows, centre, change, words):
    actual, logits = risks(rows, centre)
    actual[0] = 1
    assert words in calibration(assay, actual, change(logits))[1]


def test_the_note_says_by_how_much(assay):
    actual, logits = risks(4000, -4)
    _, note = calibration(assay, actual, logits - 1.6)
    assert f"{actual.sum() / special.expit(logits - 1.6).sum():.1f} times too low" in note


def test_a_slight_fault_on_many_rows_is_not_noted(assay):
    actual, logits = risks(150000)
    found, note = calibration(assay, actual, 1.05 * logits - 0.03)
    assert found["slope"]["high"] < 1 < found["observed_expected"]["low"]
    assert not note


def test_small_risks_are_drawn_on_logarithmic_axes(assay):
    actual, logits = risks(3000, -5)
    assay.text("score", table(assay, actual=actual, prob=special.expit(logits)), "--plot", "all/")
    figure = (assay.folder / "all/reliability.svg").read_text()
    assert all(f">{tick}<" in figure for tick in ("0.1%", "1%", "10%"))
    assert figure.count('class="band"') >= 2


def test_slopes_are_told_apart_but_not_ranked(assay):
    actual, logits = risks(800)
    files = [
        table(assay, f"{name}.csv", actual=actual, prob=special.expit(factor * logits))
        for name, factor in (("timid", 0.4), ("sound", 1), ("bold", 3))
    ]
    found = assay.json("compare", *files, "-m", "calibration_slope")
    assert (found["leader"], found["direction"]) == ("sound", "none")
    assert all(pair["significant"] for pair in found["pairs"])
    text = assay.text("compare", *files, "-m", "calibration_slope")
    assert "nearer to the ideal of 1" in " ".join(text.split())
    assert "better" not in text


def test_no_selection_rate_is_the_better(assay):
    actual, logits = risks(300)
    files = [
        table(assay, f"{name}.csv", actual=actual, predicted=(logits > cut).astype(int))
        for name, cut in (("strict", 0.5), ("lax", -0.5))
    ]
    text = assay.text("compare", *files, "-m", "selection_rate")
    assert "They differ by more than chance" in " ".join(text.split())
    assert not any(word in text for word in ("better", "best", "ahead"))
