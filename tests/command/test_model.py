"""assay model, held to brute force and to the formulas of its criteria."""

import re

import numpy as np
import pytest
from scipy.special import comb
from scipy.stats import norm

ROWS = 120


@pytest.fixture
def columns(assay):
    random = np.random.default_rng(3)
    x, z = random.normal(size=(2, ROWS)).round(2)
    hue = random.choice(["red", "green", "blue"], ROWS)
    y = (2 * x + (hue == "red") + random.normal(size=ROWS)).round(2)
    kind = np.array(["low", "mid", "top"])[np.digitize(y, [-1, 1.5])]
    table = {"x": x, "z": z, "hue": hue, "y": y, "kind": kind}
    lines = [",".join(map(str, row)) for row in [table, *zip(*table.values(), strict=True)]]
    assay.write("d.csv", "\n".join(lines) + "\n")
    return table


def fit(assay, learner, target, *more):
    other = "y" if target == "kind" else "kind"
    words = ["model", "d.csv", "-l", learner, "--target", target, "--ignore", other, *more]
    return assay.json(*words)["results"][0]


def meets(columns, conditions):
    mask = np.ones(ROWS, bool)
    for name, sign, value in re.findall(r"(\w+) (<=|>=|<|>|!=|=|in) (\{.*?\}|\S+)", conditions):
        if name == "hue":
            mask &= np.isin(columns[name], value.strip("{}").split(", ")) != (sign == "!=")
        else:
            tests = {"<=": np.less_equal, ">=": np.greater_equal, "<": np.less, ">": np.greater}
            mask &= tests[sign](columns[name], float(value))
    return mask


@pytest.mark.parametrize(
    ("learner", "target"),
    [("c45", "kind"), ("1r", "kind"), ("ripper", "kind"), ("cart", "kind"), ("cart", "y")],
)
def test_rule_measures_by_brute_force(assay, columns, learner, target):
    result = fit(assay, learner, target, "--m-estimate", 5)
    left = np.ones(ROWS, bool)
    for rule in result["rules"]:
        mask = meets(columns, rule["conditions"]) & left
        left &= ~mask
        assert rule["rows"] == mask.sum()
        if not mask.any():
            continue
        outcome = columns["y"] if target == "y" else columns["kind"] == rule["prediction"]
        mean, prior = outcome[mask].mean(), outcome.mean()
        expected = {
            "coverage": mask.mean(),
            "m_estimate": (outcome[mask].sum() + 5 * prior) / (mask.sum() + 5),
            "weighted_relative_accuracy": mask.mean() * (mean - prior),
            "correlation": np.corrcoef(mask, outcome)[0, 1],
        }
        if target == "y":
            expected |= {"prediction": mean, "sd": outcome[mask].std()}
        else:
            laplace = (outcome[mask].sum() + 1) / (mask.sum() + 3)
            expected |= {"precision": mean, "lift": mean / prior, "laplace": laplace}
        assert {key: rule[key] for key in expected} == pytest.approx(expected)
    assert not left.any()
    assert result["complexity"]["rules"] == len(result["rules"])
    literals = sum(len(re.findall(" [<>=i!]", rule["conditions"])) for rule in result["rules"])
    assert result["complexity"]["literals"] == literals


def test_criteria_of_a_mean(assay, columns):
    result = fit(assay, "baseline", "y", "--plan", "loo")
    y = columns["y"]
    deviance = -2 * norm.logpdf(y, y.mean(), y.std()).sum()
    assert result["criteria"]["aic"] == pytest.approx(deviance + 4)
    assert result["criteria"]["bic"] == pytest.approx(deviance + 2 * np.log(ROWS))
    optimism = result["optimism"]
    assert optimism["aic"] == pytest.approx(y.var() * np.expm1(4 / ROWS))
    left_out = y.var() * (ROWS / (ROWS - 1)) ** 2
    assert optimism["cross_validated"]["value"] == pytest.approx(left_out - y.var())


def test_the_code_of_a_stump(assay):
    assay.write("s.csv", "x,c\n" + "".join(f"{i},{'ab'[i > 9 or i == 3]}\n" for i in range(20)))
    result = assay.json("model", "s.csv", "-l", "c45")["results"][0]
    assert result["text"] == "x <= 9: a  [#1, 10 rows, 1 wrong]\nx > 9: b  [#2, 10 rows]\n"
    assert result["criteria"]["model_bits"] == pytest.approx(3 + np.log2(19) + 2)
    assert result["criteria"]["data_bits"] == pytest.approx(np.log2(11 * comb(10, 1) * 11))
    assert result["criteria"]["aic"] is None
    assert "likelihood" in result["criteria"]["reason"]


def test_naive_bayes_is_shown_in_the_features_units(assay, columns):
    result = fit(assay, "nb", "kind")
    terms = {term["name"]: term["coefficients"] for term in result["terms"]}
    groups = [columns["x"][columns["kind"] == name] for name in result["equations"]]
    assert terms["x: mean"] == pytest.approx([group.mean() for group in groups])
    assert terms["x: standard deviation"] == pytest.approx([group.std() for group in groups])
    assert result["complexity"]["parameters"] == 2 + 3 * (2 + 2 + 2)
    assert result["complexity"]["nodes"] is None


@pytest.mark.usefixtures("columns")
def test_a_grid_is_tuned_and_long_text_is_cut(assay):
    assert fit(assay, "c45:min_leaf=[2,100]", "kind")["chosen"] == "min_leaf=2"
    assert "more line" in assay.text("model", "d.csv", "-l", "c45", "--ignore", "y", "--lines", 2)


def test_divided_rows_add_up(assay, data):
    result = assay.json("model", data / "holte/VO.arff", "-l", "c45")["results"][0]
    assert (result["complexity"]["nodes"], result["complexity"]["leaves"]) == (11, 6)
    assert sum(rule["coverage"] for rule in result["rules"]) == pytest.approx(1)


def test_criteria_of_least_squares(assay, columns):
    design = np.column_stack(
        [np.ones(ROWS), columns["x"], columns["z"], *(columns["hue"] == h for h in ("red", "blue"))]
    )
    squares = np.linalg.lstsq(design, columns["y"], rcond=None)[1][0]
    deviance = ROWS * np.log(2 * np.pi * np.e * squares / ROWS)
    criteria = fit(assay, "linear", "y")["criteria"]
    assert criteria["aic"] == pytest.approx(deviance + 2 * 6)
    assert criteria["bic"] == pytest.approx(deviance + np.log(ROWS) * 6)


@pytest.mark.parametrize("moment", ["2020-02-15", "1960-02-15 08:30:00", "2020-02-15 08:30:00.250"])
def test_dates_are_shown_as_dates(assay, moment):
    days = [moment.replace("-15", f"-{day}") for day in range(10, 22)]
    rows = "".join(f"{day},{'ab'[day > moment]}\n" for day in days)
    name = assay.write("d.csv", "day,y\n" + rows)
    assert f"day <= {moment}: a" in assay.text("model", name, "-l", "c45")
    assay.text("quiz", name, "-l", "c45", "--save-sheet", "s.csv")
    for line in (assay.folder / "s.csv").read_text().splitlines()[1:]:
        assert line.split(",")[-1] == days[int(line.split()[1]) - 1]


def test_many_equations_are_shown_in_blocks_that_fit(assay):
    rows = "".join(f"{i % 9 + i % 4},a class with a long name {i % 9}\n" for i in range(90))
    name = assay.write("d.csv", "x,y\n" + rows)
    text = assay.json("model", name, "-l", "logistic")["results"][0]["text"]
    assert max(map(len, text.splitlines())) <= 96
    assert re.findall(r"long name (\d)", text) == list("012345678")


def test_a_model_of_fewer_rows_than_the_usual_folds_is_shown(assay):
    name = assay.write("d.csv", "x,y\n1,1.2\n2,2.1\n3,2.8\n4,4.4\n5,5\n")
    report = assay.json("model", name, "-l", "linear")
    assert report["results"][0]["terms"][1]["coefficients"] == pytest.approx([0.99])
    assert "too few" in assay.refusal("model", name, "-l", "linear", "--plan", "cv")


def test_criteria_say_how_they_count_weights(assay):
    rows = "".join(f"{i},2,{i * i % 7 + 0.5}\n" for i in range(20))
    text = assay.text(
        "model",
        assay.write("d.csv", "x,w,y\n" + rows),
        "-l",
        "linear",
        "--weight",
        "w",
        "--format",
        "text:all=yes",
    )
    assert "take n to be 40 " in " ".join(text.split())


def test_cart_is_pruned_on_whole_groups(assay):
    """Each group has its own x and a random class, so only recalling a group predicts it."""
    labels = np.random.default_rng(2).choice(["a", "b"], 100, p=[0.7, 0.3])
    rows = "".join(f"g{i},{i / 2},{label}\n" * 6 for i, label in enumerate(labels))
    name = assay.write("d.csv", "g,x,y\n" + rows)
    sizes = [
        assay.json("model", name, "-l", "cart", flag, "g")["results"][0]["complexity"]["leaves"]
        for flag in ("--group", "--ignore")
    ]
    assert sizes[0] < sizes[1] / 4
