"""assay score, held to scikit-learn and SciPy, and to what run prints."""

import csv
import io

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference


def save(assay, name="p.csv", **columns):
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return assay.write(name, "\n".join([",".join(columns), *lines, ""]))


def forecasts(count=400, seed=0):
    rng = np.random.default_rng(seed)
    probability = rng.random(count)
    return (rng.random(count) < probability**1.5).astype(int), probability


def bounds(estimate):
    return [estimate[key] for key in ("low", "value", "high")]


def wilson(hits):
    interval = stats.binomtest(int(np.sum(hits)), len(hits)).proportion_ci(method="wilson")
    return pytest.approx([interval.low, np.mean(hits), interval.high])


def first(assay, *words):
    return assay.json("score", *words)["results"][0]


def test_no_flags_give_everything_with_intervals(assay):
    y, p = forecasts()
    found = first(assay, save(assay, actual=y, prob=p))
    assert (found["dataset"], found["n"]) == ("p", 400)
    assert {"accuracy", "f1", "auc", "log_loss", "brier", "ece"} <= set(found["metrics"])
    assert all(e["low"] <= e["value"] <= e["high"] for e in found["metrics"].values())
    assert found["confusion"]["counts"] == reference.confusion_matrix(y, p >= 0.5).tolist()
    assert bounds(found["classes"][1]["recall"]) == wilson(p[y == 1] >= 0.5)
    assert bounds(found["classes"][1]["fpr"]) == wilson(p[y == 0] >= 0.5)


def test_chosen_metrics_come_alone(assay):
    y, p = forecasts()
    found = first(assay, save(assay, actual=y, prob=p), "-m", "auc,error")
    assert list(found["metrics"]) == ["auc", "error"]
    assert not {"confusion", "classes", "calibration"} & set(found)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_parts_of_the_brier_score_add_up(assay, weighted):
    y, p = forecasts()
    w = np.random.default_rng(1).random(len(y)) if weighted else np.ones(len(y))
    found = first(assay, save(assay, actual=y, prob=p, **({"weight": w} if weighted else {})))
    parts = {name: e["value"] for name, e in found["calibration"]["brier"].items()}
    bins = [(p * 10).astype(int) == k for k in range(10)]
    share = np.array([w[rows].sum() for rows in bins]) / w.sum()
    said, seen = (np.array([np.average(v[b], weights=w[b]) for b in bins]) for v in (p, y))
    rate = np.average(y, weights=w)
    expected = {
        "score": reference.brier_score_loss(y, p, sample_weight=w),
        "reliability": share @ (said - seen) ** 2,
        "resolution": share @ (seen - rate) ** 2,
        "uncertainty": rate * (1 - rate),
    }
    within = parts.pop("within_bins")
    assert parts == pytest.approx(expected)
    total = parts["reliability"] - parts["resolution"] + parts["uncertainty"] + within
    assert total == pytest.approx(found["metrics"]["brier"]["value"], abs=1e-15)
    assert found["metrics"]["ece"]["value"] == pytest.approx(share @ abs(said - seen))
    if not weighted:
        for entry, rows in zip(found["calibration"]["bins"], bins, strict=True):
            hits, trials = int(y[rows].sum()), int(rows.sum())
            method = "exact" if 0 < min(hits, trials - hits) < 5 else "wilson"
            low, high = stats.binomtest(hits, trials).proportion_ci(method=method)
            assert bounds(entry["observed"]) == pytest.approx([low, hits / trials, high])


def test_the_intervals_of_the_parts_agree_with_the_jackknife(assay):
    y, p = forecasts(2000)

    def resolution(y, bins):
        counts = np.bincount(bins)
        return counts @ (np.bincount(bins, y) / counts - y.mean()) ** 2 / len(y)

    bins = (p * 10).astype(int)
    without = [resolution(np.delete(y, i), np.delete(bins, i)) for i in range(len(y))]
    found = first(assay, save(assay, actual=y, prob=p))["calibration"]["brier"]["resolution"]
    half = 1.96 * np.std(without) * np.sqrt(len(y) - 1)
    assert found["high"] - found["value"] == pytest.approx(half, rel=0.02)


def test_folds_are_averaged_with_the_corrected_t(assay):
    y, p = forecasts()
    fold = np.arange(400) % 5
    found = first(assay, save(assay, actual=y, prob=p, fold=fold), "-m", "auc")
    values = [reference.roc_auc_score(y[fold == k], p[fold == k]) for k in range(5)]
    half = stats.t.ppf(0.975, 4) * np.std(values, ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    assert bounds(found["metrics"]["auc"]) == pytest.approx(
        np.mean(values) + half * np.arange(-1, 2)
    )


def test_an_undefined_fold_is_counted(assay):
    y, p = forecasts(60)
    y[:20] = 0
    result = assay.json("score", save(assay, actual=y, prob=p, fold=np.arange(60) // 20))
    notes = [note["text"] for note in result["notes"] if note["code"] == "undefined-metric"]
    assert any("1 of 3 splits" in text for text in notes)
    values = [reference.roc_auc_score(y[k : k + 20], p[k : k + 20]) for k in (20, 40)]
    assert result["results"][0]["metrics"]["auc"]["value"] == pytest.approx(np.mean(values))


def test_subgroups_are_scored_apart(assay):
    y, p = forecasts()
    region = np.array(["north", "south", "east"])[np.arange(400) % 3]
    name = save(assay, actual=y, prob=p, region=region)
    groups = first(assay, name, "--by", "region")["subgroups"]
    assert {group["subgroup"] for group in groups} == set(region)
    for group in groups:
        rows = region == group["subgroup"]
        assert group["n"] == rows.sum()
        assert bounds(group["metrics"]["accuracy"]) == wilson(y[rows] == (p[rows] >= 0.5))


@pytest.mark.parametrize(
    "plan", ["cv", "cv:folds=3,repeats=4", "loo", "holdout", "holdout:repeats=5", "5x2"]
)
@pytest.mark.parametrize("grouped", [False, True])
def test_a_runs_predictions_give_its_own_figures(assay, plan, grouped):
    y, x = forecasts(120)
    name = save(assay, "d.csv", x=x, g=np.arange(120) // 4, y=y)
    chosen = ["-m", "accuracy,f1,auc,brier"]
    words = ["-l", "nb", "-l", "c45", "--plan", plan, *(["--group", "g"] if grouped else [])]
    chosen += ["--interval", "bca"] if plan == "loo" else []  # the file lacks the default's refits
    run = assay.json("run", name, *words, *chosen, "--save-predictions", "p.csv")["results"]
    scored = assay.json("score", "p.csv", *chosen)["results"]
    for ran, found in zip(run, scored, strict=True):
        for key in ("dataset", "model", "n"):
            assert found[key] == ran[key]
        for metric, estimate in ran["metrics"].items():
            assert found["metrics"][metric]["value"] == pytest.approx(estimate["value"])
            # Repeated holdouts of groups leave rows untested, whose number the file cannot show.
            if plan != "holdout:repeats=5":
                assert found["metrics"][metric] == pytest.approx(estimate)


def test_a_cost_matrix_prices_mistakes_in_both_commands(assay):
    y, x = forecasts(100)
    costs = ["--cost-matrix", assay.write("c.csv", "actual,0,1\n0,0,1\n1,5,0\n")]
    found = first(assay, save(assay, actual=y, prob=x), *costs)["metrics"]
    assert next(iter(found)) == "cost"
    assert found["cost"]["value"] == pytest.approx(np.mean((y != (x >= 1 / 6)) * (1 + 4 * y)))
    data = save(assay, "d.csv", x=x, y=y)
    ran = assay.json("run", data, "-l", "baseline", "--plan", "loo", *costs)["results"][0]
    assert ran["metrics"]["cost"]["value"] == pytest.approx(5 * y.mean())
    assert "--cost-matrix" in assay.refusal("run", data, "-l", "nb", "-m", "cost")


def test_a_model_no_better_than_a_constant_is_noted(assay):
    y, p = forecasts()
    noise = np.random.default_rng(3).normal(size=400)
    for columns, words in [
        ({"actual": y, "predicted": 0 * y}, "majority class, '0'"),
        ({"actual": noise, "predicted": p}, "the mean"),
    ]:
        notes = assay.json("score", save(assay, **columns))["notes"]
        assert words in {note["code"]: note["text"] for note in notes}["no-better-than-baseline"]
    good = assay.json("score", save(assay, actual=y, prob=p))
    assert not any("baseline" in code for code in assay.notes(good))
    data = save(assay, "d.csv", x=noise, y=y)
    assert "no-better-than-baseline" in assay.notes(assay.json("run", data, "-l", "1r"))
    assert "no-better-than-baseline" not in assay.notes(assay.json("run", data, "-l", "baseline"))


def test_repeats_of_an_item_are_averaged_first(assay):
    values = np.random.default_rng(4).random((30, 3))
    item, repeat = np.divmod(np.arange(90), 3)
    name = save(assay, model=["m"] * 90, item=item, repeat=repeat, value=values.ravel())
    found = first(assay, name, "--interval", "t")
    low, high = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert found["n"] == 30
    assert bounds(found["metrics"]["mean"]) == pytest.approx([low, values.mean(), high])


def test_scores_take_a_named_interval(assay):
    rng = np.random.default_rng(6)
    passed, values = (rng.random(40) < 0.8).astype(int), rng.exponential(size=200) - 3
    name = save(assay, item=[f"q{i}" for i in range(40)], m=passed)
    exact = stats.binomtest(int(passed.sum()), 40).proportion_ci()
    found = first(assay, name, "--interval", "exact")["metrics"]["mean"]
    assert bounds(found) == pytest.approx([exact.low, passed.mean(), exact.high])
    name = save(assay, item=[f"q{i}" for i in range(200)], m=values)
    bca = stats.bootstrap([values], np.mean, random_state=rng).confidence_interval
    found = first(assay, name, "--interval", "bca")["metrics"]["mean"]
    assert bounds(found) == pytest.approx([bca.low, values.mean(), bca.high], abs=0.02)
    assert "bca" in assay.refusal("score", name, "--interval", "exact", status=2)


def test_csv_is_tidy(assay):
    y, p = forecasts()
    name = save(assay, actual=y, prob=p)
    rows = list(csv.reader(io.StringIO(assay.text("score", name, "--format", "csv"))))
    assert rows[0] == ["dataset", "model", "metric", "value", "low", "high", "method", "n"]
    expected = {name: e["value"] for name, e in first(assay, name)["metrics"].items()}
    assert {row[2]: float(row[3]) for row in rows[1:]} == expected


def test_text_stays_short(assay):
    rng = np.random.default_rng(5)
    y, _ = forecasts(50)
    models = {f"m{i}": rng.random(50) for i in range(200)}
    many_models = [save(assay, actual=y, **models), "--score", ",".join(models)]
    actual, predicted = ([f"c{i}" for i in rng.integers(1000, size=5000)] for _ in range(2))
    many_classes = [save(assay, "classes.csv", actual=actual, predicted=predicted)]
    for words in (many_models, many_classes):
        lines = assay.text("score", *words).splitlines()
        assert len(lines) < 90
        assert max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("content", "words", "status", "cure"),
    [
        ("actual,score\n0,-3\n1,4\n", ["-m", "accuracy"], 1, "--threshold"),
        ("actual,prob,fold\n0,.1,1\n1,.4,1\n0,.3,2\n1,.9,2\n", ["--interval", "wald"], 2, "flag"),
        ("model,fpr,tpr\na,0.1,0.8\n", [], 1, "assay roc"),
        ("task,a,b\nx,0.1,0.8\ny,0.3,0.2\n", ["-m", "auc"], 2, "-m"),
    ],
)
def test_what_cannot_apply_is_refused(assay, content, words, status, cure):
    assert cure in assay.refusal("score", assay.write("p.csv", content), *words, status=status)


def test_the_corrected_t_by_name_is_not_widened(assay):
    right = [16, 16, 16, 16, 17]
    guesses = [int(row < count) for count in right for row in range(20)]
    path = save(assay, actual=[1] * 100, predicted=guesses, fold=np.arange(100) // 20)
    found = assay.json("score", path, "-m", "accuracy", "--interval", "corrected-t")
    shares = np.array(right) / 20
    reach = stats.t.ppf(0.975, 4) * shares.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    assert found["results"][0]["metrics"]["accuracy"]["low"] == pytest.approx(0.81 - reach)


def test_perfect_folds_rest_on_the_smaller_class(assay):
    actual = (np.arange(100) % 10 == 0).astype(int)
    path = save(assay, actual=actual, prob=0.1 + 0.8 * actual, fold=np.arange(100) // 20)
    found = assay.json("score", path)["results"][0]["metrics"]
    for name, trials in [("accuracy", 100), ("auc", 10), ("recall", 10)]:
        wilson = stats.binomtest(trials, trials).proportion_ci(method="wilson")
        assert found[name]["low"] == pytest.approx(wilson.low)
