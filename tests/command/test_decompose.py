"""`assay decompose`, against brute force, closed forms and the shape of ESL's figure 7.3."""

import csv
import io
import os
import subprocess

import numpy as np
import pytest
from scipy import stats

IDENTITIES = {
    "squared": [("bias", "variance"), ("corrected_bias", "corrected_variance")],
    "kohavi_wolpert": [("bias", "variance"), ("corrected_bias", "corrected_variance")],
    "domingos": [("bias", "net_variance")],
}


def values(parts):
    return {name: estimate["value"] for name, estimate in parts.items()}


def assert_adds_up(result):
    schemes = IDENTITIES.keys() & result.keys()
    assert schemes
    for scheme in schemes:
        parts = values(result[scheme])
        for bias, variance in IDENTITIES[scheme]:
            total = parts.get("noise", 0) + parts[bias] + parts[variance]
            assert total == pytest.approx(parts["loss"], rel=1e-12)
        assert all(e["low"] <= e["value"] <= e["high"] for e in result[scheme].values())


def table(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows]) + "\n"


def from_columns(assay, actual, predicted, **extra):
    names = [f"m{run}" for run in range(predicted.shape[1])]
    text = table(
        ["actual", *names, *extra], zip(actual, *predicted.T, *extra.values(), strict=True)
    )
    return assay.json("decompose", "-", "--predicted", ",".join(names), stdin=text)["results"][0]


def noisy_predictions(points=30, runs=8):
    random = np.random.default_rng(1)
    actual = random.normal(size=points)
    return actual, actual[:, None] / 2 + random.normal(size=(points, runs)) + random.normal(
        size=runs
    )


def test_squared_parts_and_their_intervals_match_brute_force(assay):
    actual, predicted = noisy_predictions()
    result = from_columns(assay, actual, predicted)
    assert "noise" not in result["squared"]
    for name, at_points in {
        "loss": lambda p: ((p - actual[:, None]) ** 2).mean(1),
        "bias": lambda p: (p.mean(1) - actual) ** 2,
        "variance": lambda p: p.var(1),
        "corrected_variance": lambda p: p.var(1, ddof=1),
    }.items():
        whole = at_points(predicted)
        of_points = whole.var(ddof=1) / 30
        of_runs = 7 * np.var([at_points(np.delete(predicted, r, 1)).mean() for r in range(8)])
        freedom = (of_points + of_runs) ** 2 / (of_points**2 / 29 + of_runs**2 / 7)
        half = stats.t.ppf(0.975, freedom) * np.sqrt(of_points + of_runs)
        assert result["squared"][name]["value"] == pytest.approx(whole.mean())
        high = whole.mean() + np.hypot(
            stats.t.ppf(0.975, 29) * np.sqrt(of_points) * (1 + 9 / 30),
            stats.t.ppf(0.975, 7) * np.sqrt(of_runs) * (1 if name == "bias" else 1 + 9 / 8),
        )
        assert result["squared"][name]["high"] == pytest.approx(high)
        assert result["squared"][name]["low"] == pytest.approx(max(whole.mean() - half, 0))


def test_with_few_training_sets_the_answer_gives_the_corrected_parts(assay):
    actual, predicted = noisy_predictions(runs=3)
    text = table(["actual", "a", "b", "c"], zip(actual, *predicted.T, strict=True))
    (answer,) = assay.json("decompose", "-", "--predicted", "a,b,c", stdin=text)["answer"]
    told = float(answer.split(" is variance")[0].split()[-1])
    loss = ((predicted - actual[:, None]) ** 2).mean()
    corrected = min(predicted.var(1, ddof=1).mean(), loss)
    assert told == round(corrected) != round(predicted.var(1).mean())  # so wide is the interval


def test_large_offsets_and_scales_lose_nothing(assay):
    actual, predicted = noisy_predictions()
    plain = from_columns(assay, actual, predicted)["squared"]["variance"]["high"]
    shifted = from_columns(assay, actual + 1e9, predicted + 1e9)["squared"]
    scaled = from_columns(assay, actual * 1e100, predicted * 1e100)["squared"]
    assert shifted["variance"]["high"] == pytest.approx(plain, rel=1e-5)
    assert scaled["variance"]["high"] == pytest.approx(plain * 1e200)
    assert from_columns(assay, actual * 1e200, predicted * 1e200)["squared"]["loss"]["reason"]


def test_many_classes_with_ties_and_weights_match_brute_force(assay):
    random = np.random.default_rng(2)
    actual, predicted = random.integers(4, size=60), random.integers(4, size=(60, 6))
    weights = random.uniform(size=60)
    labels = np.array(list("abcd"))
    result = from_columns(assay, labels[actual], labels[predicted], weight=weights)
    truth, shares = np.eye(4)[actual], np.eye(4)[predicted].mean(1)
    modes = shares == shares.max(1, keepdims=True)
    unbiased = (modes * truth).sum(1) / modes.sum(1)
    for scheme, part, at_points in [
        ("kohavi_wolpert", "loss", (predicted != actual[:, None]).mean(1)),
        ("kohavi_wolpert", "bias", ((truth - shares) ** 2).sum(1) / 2),
        (
            "kohavi_wolpert",
            "corrected_bias",
            ((truth - shares) ** 2 - shares * (1 - shares) / 5).sum(1) / 2,
        ),
        ("domingos", "bias", 1 - unbiased),
        ("domingos", "unbiased_variance", unbiased * (1 - shares.max(1))),
    ]:
        assert result[scheme][part]["value"] == pytest.approx(
            np.average(at_points, weights=weights)
        )
    assert_adds_up(result)


def test_copies_in_a_cluster_do_not_narrow_the_interval(assay):
    actual, predicted = noisy_predictions()
    plain = from_columns(assay, actual, predicted)
    copied = from_columns(
        assay, actual.repeat(3), predicted.repeat(3, 0), cluster=np.arange(90) // 3
    )
    assert copied["squared"]["bias"]["high"] == pytest.approx(plain["squared"]["bias"]["high"])


def test_a_flawless_model_still_has_an_interval(assay):
    actual = np.array(list("ab") * 10)
    result = from_columns(assay, actual, np.tile(actual[:, None], 3))
    wilson = stats.binomtest(0, 20).proportion_ci(method="wilson").high
    assert result["domingos"]["loss"]["high"] == pytest.approx(wilson)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_long_file_gives_what_columns_do(assay, has_ids):
    actual, predicted = noisy_predictions()
    rows = [
        (model, run, actual[point], predicted[point, run] + shift, point)[: 4 + has_ids]
        for model, shift in [("a", 0), ("b", 1)]
        for run in range(8)
        for point in range(30)
    ]
    text = table(["model", "repeat", "actual", "predicted", "id"][: 4 + has_ids], rows)
    report = assay.json("decompose", "-", stdin=text)
    assert set(assay.notes(report)) == {"unknown-noise"}
    for result, shift in zip(report["results"], [0, 1], strict=True):
        assert result["squared"] == from_columns(assay, actual, predicted + shift)["squared"]


@pytest.mark.parametrize(
    ("spec", "learner", "variance"),
    [
        # The mean of k of n independent targets, whose neighbours are set by the features alone.
        ("noise:problem=regression,rows=40,features=3", "knn:k=5", 1 / 5),
        # Least squares on p normal features: 1/n + (1 + 1/n) p / (n - p - 2).
        ("noise:problem=regression,rows=40,features=3", "linear", 1 / 40 + 41 / 40 * 3 / 35),
    ],
)
def test_variance_matches_its_closed_form(assay, spec, learner, variance):
    [result] = assay.json(
        "decompose", spec, "-l", learner, "--resamples", 400, "--test-rows", 200, "--level", 0.999
    )["results"]
    parts = result["squared"]
    assert parts["noise"]["value"] == 1
    assert parts["corrected_variance"]["low"] < variance < parts["corrected_variance"]["high"]
    assert parts["corrected_variance"]["value"] == pytest.approx(variance, rel=0.15)
    assert abs(parts["corrected_bias"]["value"]) < 0.003
    assert_adds_up(result)


@pytest.mark.parametrize(
    ("spec", "bayes_error"), [("led", 0.26), ("gaussians", 0.1), ("noise", 0.5)]
)
def test_a_generator_knows_its_noise(assay, spec, bayes_error):
    report = assay.json("decompose", spec, "-l", "nb", "-l", "c45", "--resamples", 20)
    assert "unknown-noise" not in assay.notes(report)
    for result in report["results"]:
        assert result["domingos"]["bayes_error"]["value"] == pytest.approx(bayes_error, abs=0.02)
        assert_adds_up(result)


def test_bootstrap_samples_give_the_variance_of_a_mean(assay):
    target = np.random.default_rng(3).normal(size=100)
    name = assay.write("d.csv", table(["x", "y"], enumerate(target)))
    for flags in [[], ["--test-data", assay.write("t.csv", "x,y\n0.5,1.5\n1.5,2.5\n")]]:
        report = assay.json("decompose", name, "-l", "baseline", "--resamples", 1000, *flags)
        [result] = report["results"]
        assert result["n"] == (2 if flags else 100)
        assert result["squared"]["variance"]["value"] == pytest.approx(target.var() / 100, rel=0.15)
        assert "unknown-noise" in assay.notes(report)


def test_groups_keep_copies_of_a_row_out_of_its_training_sets(assay):
    header, *rows = assay.text("generate", "noise:rows=60").splitlines()
    name = assay.write(
        "d.csv", table(["g", header], [(f"g{i}", row) for i, row in enumerate(rows)] * 5)
    )
    words = ("decompose", name, "-l", "knn:k=1", "--resamples", 30)
    losses = [
        assay.json(*words, *flags, "g")["results"][0]["domingos"]["loss"]["value"]
        for flags in [["--split-copies", "--ignore"], ["--group"]]
    ]
    assert losses[0] < 0.05
    assert losses[1] > 0.35


def test_a_plan_gives_the_loss_that_run_does(assay):
    words = [
        assay.write("d.csv", assay.text("generate", "led")),
        "-l",
        "nb",
        "--plan",
        "cv:repeats=4",
    ]
    report = assay.json("decompose", *words)
    error = assay.json("run", *words)["results"][0]["metrics"]["error"]["value"]
    assert report["results"][0]["domingos"]["loss"]["value"] == pytest.approx(error)
    assert "overlapping-training-sets" in assay.notes(report)


def test_a_sweep_names_the_best_setting_at_any_thread_count(assay):
    words = [
        "decompose",
        "friedman1:rows=60",
        "-l",
        "knn",
        "--over",
        "k=[1,5,50]",
        "--resamples",
        25,
        "--test-rows",
        100,
    ]
    report = assay.json(*words, "--threads", 1)
    assert report == assay.json(*words, "--threads", 3)
    assert [result["setting"] for result in report["results"]] == [1, 5, 50]
    assert report["best"][0]["model"] == "knn:k=5"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["led"], 2, "needs a learner"),
        (["lde:rows=9", "-l", "nb"], 2, "unknown generator"),
        (["led", "-l", "nb", "--plan", "cv"], 2, "--plan does not apply"),
        (["led", "-l", "linear", "--threshold", "0.5"], 2, "two classes"),
        (["p.csv"], 1, "no test point is predicted twice"),
        (["p.csv", "--over", "k"], 2, "--over does not apply"),
        (["clash.csv"], 1, "actual values differ"),
    ],
)
def test_refusals(assay, words, status, message):
    assay.write("p.csv", "actual,predicted\na,b\nb,b\n")
    assay.write("clash.csv", "repeat,actual,predicted\n1,a,b\n1,b,b\n2,b,b\n2,a,b\n")
    assert message in assay.refusal("decompose", *words, status=status)


def test_the_example_has_the_shape_of_esl_figure_7_3(assay):
    output = subprocess.check_output(
        [assay.examples / "esl_figure_7_3.sh", "20", "200"],
        env={**os.environ, "ASSAY": str(assay.program)},
        cwd=assay.folder,
        text=True,
    )
    panels = {}
    for row in csv.DictReader(io.StringIO(output)):
        for part in ["loss", "bias", "variance"]:
            panels.setdefault((row["panel"], part), {})[int(row["setting"])] = float(row[part])
    drawn = {path.stem for path in (assay.folder / "esl_figure_7_3").glob("*.svg")}
    assert drawn == {panel for panel, _ in panels}

    # Squared loss is U-shaped in k, as bias rises and variance falls.
    loss, bias, variance = (panels["knn-regression", part] for part in ["loss", "bias", "variance"])
    assert 5 <= min(loss, key=loss.get) <= 15
    assert bias[1] < bias[10] < bias[50]
    assert variance[1] > variance[10] > variance[50]

    # Under 0-1 loss that bias is mostly harmless, so a larger k does as well or better.
    error = panels["knn-classification", "loss"]
    assert error[20] < error[5] < error[1]
    assert loss[20] > loss[5]

    # Best subset gains until the ten features that matter are in, and then no more.
    for panel in ["linear-regression", "linear-classification"]:
        loss, bias = panels[panel, "loss"], panels[panel, "bias"]
        assert 9 <= min(loss, key=loss.get) <= 15
        assert loss[1] > loss[5] > loss[10]
        assert bias[1] > bias[5] > bias[10]
        assert loss[20] == pytest.approx(loss[10], abs=0.03)


def test_a_column_that_gives_the_target_away_is_warned_of(assay):
    rows = "".join(f"{i * i % 61},{i % 2 * 9},{'ab'[i % 2]}\n" for i in range(60))
    name = assay.write("d.csv", "age,refund,y\n" + rows)
    assert "target-leak" in assay.notes(assay.json("decompose", name, "-l", "1r"))


def test_no_cure_is_offered_for_pure_noise(assay):
    text = " ".join(assay.text("decompose", "noise", "-l", "nb", "--resamples", "20").split())
    assert "The least possible error is 50.0%. No model can do much better." in text
    assert "should help" not in text
