"""A pair's default test: the same in any layout, and valid on few grades and few positives."""

import numpy as np
import pytest
from scipy import stats


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    ("key", "count", "test"),
    [
        ("id", 40, "skew-adjusted-t"),
        ("question", 40, "skew-adjusted-t"),
        ("prompt", 600, "skew-adjusted-t"),
        ("task", 40, "wilcoxon"),
        ("dataset", 600, "wilcoxon"),
    ],
)
def test_the_layout_changes_no_verdict(assay, key, count, test):
    old, new = np.random.default_rng(1).uniform(0, 10, (2, count)).round(2)
    names = [f"q{index}" for index in range(count)]
    models = ["old"] * count + ["new"] * count
    layouts = [
        [assay.write("wide.csv", table(f"{key},old,new", names, old, new))],
        [assay.write("long.csv", table(f"{key},model,score", names * 2, models, [*old, *new]))],
        [
            assay.write("old.csv", table(f"{key},score", names, old)),
            assay.write("new.csv", table(f"{key},score", names[::-1], new[::-1])),
        ],
    ]
    pairs = [assay.json("compare", *files)["pairs"][0] for files in layouts]
    assert [pair["test"] for pair in pairs] == [test] * 3
    assert [pair["p"] for pair in pairs] == pytest.approx([pairs[0]["p"]] * 3)


@pytest.mark.parametrize("design", [[], ["--cluster", "g"], ["--time", "g"], ["--unpaired"]])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_few_grades_cannot_rule_out_rare_ones_at_a_limit(assay, design, is_mirrored):
    a, b = np.random.default_rng(2).normal([[0.8], [0.76]], 0.01, (2, 30))
    lead, room = (a - b).mean(), a.mean()
    groups = [f"g{row // 2}" if "--cluster" in design else row for row in range(30)]
    columns = [range(30), *((1 - b, 1 - a) if is_mirrored else (a, b))]
    text = table("id,a,b,g", *columns, groups) if "g" in design else table("id,a,b", *columns)
    words = ["compare", assay.write("p.csv", text), *design]
    assert assay.json(*words)["pairs"][0]["p"] < 0.001
    (pair,) = assay.json(*words, "--min", 0, "--max", 1)["pairs"]
    assert pair["p"] == pytest.approx(stats.binom.pmf(0, 30, lead / room))
    assert pair["difference"]["low"] == pytest.approx(lead - room * stats.beta.ppf(0.95, 1, 30))
    assert pair["detectable_difference"] > lead - pair["difference"]["low"]


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (1, 0), (3, 0), (5, 2)])
def test_balanced_accuracy_rests_on_the_rare_class(assay, wins, losses):
    rows = np.arange(200)
    actual = rows < 12
    a = actual ^ (rows < losses)
    b = actual ^ ((losses <= rows) & (rows < losses + wins) | (rows >= 188))
    name = assay.write("p.csv", table("actual,a,b", 1 * actual, 1 * a, 1 * b))
    words = ["compare", name, "--predicted", "a,b", "-m", "balanced_accuracy"]
    (pair,) = assay.json(*words)["pairs"]
    gaps, step = 1.0 * (a == actual) - (b == actual), 1 / 24
    lead = (gaps[:12].mean() + gaps[12:].mean()) / 2
    error = np.hypot(np.hypot(stats.sem(gaps[:12]), stats.sem(gaps[12:])) / 2, step / 2)
    half_width = max(stats.t.ppf(0.975, 12) * error, 1.959964 * np.sqrt(2.5) * step)
    assert pair["difference"]["value"] == pytest.approx(lead)
    assert lead - pair["difference"]["low"] == pytest.approx(half_width, rel=0.02)
    assert pair["significant"] == (pair["difference"]["low"] > 0) == (wins == 3)
