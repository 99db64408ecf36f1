"""Errors in the target's unit are averaged over data sets only as shares of each set's median."""

import numpy as np
import pytest


def errors():
    """c is a tenth better, except on the one set whose unit is far the largest."""
    random = np.random.default_rng(0)
    values = random.uniform(1, 3, 20) * random.uniform(0.99, 1.01, (3, 20))
    values[2] *= 0.9
    values[:, 0] = [10000, 10010, 10400]
    return values


def table(assay, values, measure="rmse"):
    rows = [f"{'abc'[m]},d{d},{float(x)!r}" for (m, d), x in np.ndenumerate(values)]
    return assay.write("errors.csv", "\n".join([f"model,dataset,{measure}", *rows]))


def means(result):
    return [row["mean"]["value"] for row in sorted(result["models"], key=lambda row: row["model"])]


@pytest.mark.parametrize(
    ("measure", "sign"),
    [("rmse", 1), ("MAE", 1), ("val_mse", 1), ("neg_root_mean_squared_error", -1)],
)
def test_every_command_divides_by_the_median(assay, measure, sign):
    values = sign * errors()
    expected = (values / abs(np.median(values, 0))).mean(1)
    path = table(assay, values, measure)
    for command in ("compare", "ceiling"):
        result = assay.json(command, path)
        assert means(result) == pytest.approx(expected)
        assert result["metric"].startswith("relative ")
        assert any("divided by the median" in line for line in result["inputs"])
    scored = assay.json("score", path)
    assert [row["metrics"]["mean"]["value"] for row in scored["results"]] == pytest.approx(expected)
    assert "c has the" in scored["answer"][0]
    assert means(assay.json("report", path)["comparison"]) == pytest.approx(expected)


def test_a_files_name_may_say_what_the_measure_is(assay):
    rows = [f"d{d},{a},{b},{c}" for d, (a, b, c) in enumerate(errors().T)]
    path = assay.write("results_rmse.csv", "\n".join(["dataset,a,b,c", *rows]))
    assert means(assay.json("compare", path)) == means(
        assay.json("compare", table(assay, errors()))
    )


def test_the_units_of_the_sets_change_nothing(assay):
    units = 10.0 ** np.arange(-10, 10)
    plain, scaled = (assay.json("ceiling", table(assay, x)) for x in (errors(), errors() * units))
    assert scaled["verdict"] == plain["verdict"]
    assert scaled["gap"] == pytest.approx(plain["gap"])


def test_measures_without_a_unit_and_lone_models_are_left_alone(assay):
    assert means(assay.json("compare", table(assay, errors(), "mape"))) == pytest.approx(
        errors().mean(1)
    )
    alone = assay.json("score", table(assay, errors()[:1]))["results"][0]
    assert alone["metrics"]["mean"]["value"] == pytest.approx(errors()[0].mean())


def test_perfect_scores_do_not_divide_by_zero(assay):
    values = np.array([[0, 0, 1], [0, 0, 2], [0, 6, 4]])
    assert means(assay.json("compare", table(assay, values))) == pytest.approx([0.5, 2 / 3, 2])


def test_a_gates_tolerance_is_a_share_of_the_median(assay):
    path = table(assay, errors() * 1e-6)
    gate = ["compare", path, "--baseline", "c", "--require-no-worse", "a", "--tolerance"]
    assert assay.json(*gate, 0.2)["gate"]["passed"]
    assert assay(*gate, 0.02).returncode == 3
    assert "0.05 for 5%" in assay.refusal(*gate, 5, status=2)
    assert "--baseline" in assay.refusal("ceiling", path, "--chance", 0.01, status=2)


def test_a_suites_tasks_are_compared_in_the_unit_of_the_whole(assay):
    sizes = np.random.default_rng(1).uniform(1, 2, 60)
    tasks = {"dollars": (10200, 10000), "degrees": (0.7, 1)}
    rows = [
        f"{task},q{item},{model},{size * factor}"
        for task, factors in tasks.items()
        for model, factor in zip("ab", factors, strict=True)
        for item, size in enumerate(sizes)
    ]
    path = assay.write("s.csv", "\n".join(["task,item,model,mae", *rows]))
    result = assay.json("compare", path, "--require-no-worse", "a", "--tolerance", 0.05)
    differences = [row["pairs"][0]["difference"]["value"] for row in result["by_dataset"]]
    assert sorted(differences) == pytest.approx([-0.3 / 0.85, 200 / 10100])
    assert result["pairs"][0]["difference"]["value"] == pytest.approx(np.mean(differences))
    raw = [row["metrics"]["mean"]["value"] for row in assay.json("score", path)["results"]]
    assert max(raw) == pytest.approx(10200 * sizes.mean())


def test_a_runs_sizes_stand_beside_relative_errors(assay):
    x, noise = np.random.default_rng(2).normal(size=(2, 60))
    paths = []
    for unit in (1, 1000):
        rows = [f"{a},{unit * (a + b / unit)}" for a, b in zip(x, noise, strict=True)]
        paths.append(assay.write(f"d{unit}.csv", "\n".join(["x,y", *rows])))
    words = ("run", *paths, "-l", "knn", "-l", "baseline")
    cards = assay.json(*words)["results"]
    values = np.reshape([card["metrics"]["rmse"]["value"] for card in cards], (2, 2))
    table = assay.text(*words, "--format", "csv:table=complexity").splitlines()
    shown = [float(row.split(",")[1]) for row in table[1:]]
    assert shown == pytest.approx((values / np.median(values, axis=1, keepdims=True)).mean(0))
