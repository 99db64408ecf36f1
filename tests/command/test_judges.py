"""A judge corrected by trusted labels, held to the formulas of PPI++."""

import numpy as np
import pytest
from scipy import stats


def draw(count=2000, labelled=300, rate=0.6, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(count) < rate
    judge = np.where(truth, random.random(count) < 0.97, random.random(count) < 0.25)
    return judge * 1.0, np.where(np.arange(count) < labelled, truth, np.nan)


def as_csv(judge, human, header="id,judge,human", prefix=""):
    rows = enumerate(zip(judge, human, strict=True))
    return (
        header
        + "\n"
        + "".join(f"{prefix}q{i},{f:g},{y:g}\n".replace("nan", "") for i, (f, y) in rows)
    )


def ppi(judge, human):
    known = ~np.isnan(human)
    y, f, rest = human[known], judge[known], judge[~known]
    weight = np.cov(y, f, ddof=0)[0, 1] / ((1 + len(y) / len(rest)) * judge.var(ddof=1))
    weight = np.clip(weight, 0, 1)
    variance = (y - weight * f).var() / len(y) + (weight * rest).var() / len(rest)
    return y.mean() + weight * (rest.mean() - f.mean()), 1.96 * variance**0.5


def mean(result):
    return result["results"][0]["metrics"]["mean"]


def test_the_corrected_mean(assay):
    judge, human = draw()
    name = assay.write("j.csv", as_csv(judge, human, "id,gpt,mine"))
    result = assay.json("score", name, "--value", "mine", "--judge", "gpt")
    value, half_width = ppi(judge, human)
    assert mean(result)["value"] == pytest.approx(value)
    assert 1 < (mean(result)["high"] - mean(result)["low"]) / 2 / half_width < 1.07
    [review] = result["judge"]
    assert review["bias"]["value"] == pytest.approx(judge.mean() - value)
    assert review["bias"]["low"] > 0
    assert review["agreement"]["value"] == pytest.approx((judge == human)[:300].mean())
    alone = 1.96 * np.nanstd(human) / 300**0.5
    assert review["labels_worth"] == pytest.approx(300 * (alone / half_width) ** 2, 0.06)


def test_a_judge_and_a_human_are_not_two_models(assay):
    judge, human = draw()
    name = assay.write("j.csv", as_csv(judge, human))
    assert mean(assay.json("score", name))["value"] == pytest.approx(ppi(judge, human)[0])
    assert "needs two models" in assay("compare", name).stderr


def test_a_useless_judge_leaves_the_labels_t_interval(assay):
    random = np.random.default_rng(1)
    half = random.normal(size=100).round(4)
    human = np.r_[half, -half, [np.nan] * 800]
    result = assay.json("score", assay.write("j.csv", as_csv(np.ones(1000), human)))
    expected = stats.ttest_1samp(human[:200], 0).confidence_interval()
    assert (mean(result)["low"], mean(result)["high"]) == pytest.approx(expected, 0.01)


def test_a_judge_that_has_made_no_mistake_yet_is_not_trusted_blindly(assay):
    judge, _ = draw(20_000)
    name = assay.write("j.csv", as_csv(judge, np.where(np.arange(20_000) < 30, judge, np.nan)))
    found = mean(assay.json("score", name))
    assert found["value"] - found["low"] > 0.09


def test_a_paired_difference_in_files_or_in_one(assay):
    old, new = draw(seed=1), draw(rate=0.7, seed=2)
    files = assay.write("old.csv", as_csv(*old)), assay.write("new.csv", as_csv(*new))
    long = as_csv(*old, "model,id,judge,human", "old,") + as_csv(*new, "", "new,")[1:]
    for inputs in files, [assay.write("both.csv", long)]:
        result = assay.json("compare", *inputs, "--value", "human", "--judge", "judge")
        found = result["pairs"][0]["difference"]
        value, half_width = ppi(old[0] - new[0], old[1] - new[1])
        assert (result["leader"], found["value"]) == ("new", pytest.approx(value))
        assert found["high"] - found["value"] == pytest.approx(half_width, 0.05)
    assert assay("compare", *files, "--require-better", "old").returncode == 3


def test_models_may_have_labels_on_different_items(assay):
    old, new = draw(seed=1), [each[::-1] for each in draw(rate=0.7, seed=2)]
    files = assay.write("old.csv", as_csv(*old)), assay.write("new.csv", as_csv(*new))
    found = assay.json("compare", *files)["pairs"][0]["difference"]
    assert found["value"] == pytest.approx(ppi(*old)[0] - ppi(*new)[0])
    assert found["high"] - found["value"] == pytest.approx(
        np.hypot(ppi(*old)[1], ppi(*new)[1]), 0.07
    )


def test_rows_of_one_item_count_once(assay):
    once = as_csv(*draw())
    found = [
        mean(assay.json("score", assay.write("j.csv", text)))
        for text in (once, once + once.partition("\n")[2] * 3)
    ]
    assert found[1]["high"] - found[1]["low"] == pytest.approx(
        found[0]["high"] - found[0]["low"], 0.06
    )


def test_power_s_labels_give_the_precision(assay):
    pilot = assay.write("j.csv", as_csv(*draw(8000, 400)))
    plan = assay.json("power", pilot, "--difference", 0.018)
    assert plan["more_needed"] == plan["items_needed"] - 400 > 0
    assert plan["needed_without_judge"] > 1.5 * plan["items_needed"]
    found = mean(
        assay.json("score", assay.write("k.csv", as_csv(*draw(8000, plan["items_needed"]))))
    )
    assert (found["high"] - found["low"]) / 2 == pytest.approx(0.018, 0.12)


def test_labels_that_are_no_random_sample_are_refused(assay):
    judge, human = draw(labelled=2000)
    name = assay.write("j.csv", as_csv(judge, np.where(judge == 0, human, np.nan)))
    assert "no random sample" in assay.refusal("score", name)


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("id,judge,human\n1,1,\n2,0,\n", [], "has no trusted label"),
        ("id,judge,human\n1,1,1\n2,,0\n3,1,\n", [], "line 3, column 'judge'"),
        (
            "id,judge,human\n1,1,1\n2,1,7\n3,1,\n",
            ["--max", 5],
            "line 3, column 'human': 7 is above",
        ),
        ("id,judge,human\n1,pass,\n2,meh,fail\n", ["--judge", "judge"], "'meh' is no score"),
    ],
)
def test_bad_ratings_are_refused(assay, text, flags, words):
    assert words in assay.refusal("score", assay.write("j.csv", text), *flags)


@pytest.mark.parametrize("words", [("fail", "PASS"), ("False", "True"), ("no", "correct")])
def test_marks_in_words(assay, words):
    judge, human = (each[::-1] for each in draw())
    spelt = {0: words[0], 1: words[1]}
    rows = [f"{spelt[f]},{spelt.get(y, '')}\n" for f, y in zip(judge, human, strict=True)]
    found = mean(assay.json("score", assay.write("j.csv", "judge,human\n" + "".join(rows))))
    assert found["value"] == pytest.approx(ppi(judge, human)[0])


@pytest.mark.parametrize(("judges", "labels"), [(10, 1), (1, 100)])
def test_a_judge_on_another_scale_helps_as_much_and_has_no_bias(assay, judges, labels):
    judge, human = draw()
    result = assay.json("score", assay.write("j.csv", as_csv(judge * judges, human * labels)))
    assert mean(result)["value"] == pytest.approx(labels * ppi(judge, human)[0])
    assert result["judge"][0]["bias"]["value"] is None


@pytest.mark.parametrize(
    ("header", "flags"),
    [
        ("old_judge,old_human,new_judge,new_human", []),
        ("judge_score_old,human_old,judge_score_new,human_new", []),
        ("old.gpt,old.me,new.gpt,new.me", ["--judge", "gpt", "--value", "me"]),
    ],
)
def test_models_side_by_side(assay, header, flags):
    old, new = draw(seed=1), draw(rate=0.7, seed=2)
    rows = "".join(",".join(map(str, row)) + "\n" for row in np.c_[(*old, *new)])
    result = assay.json("compare", assay.write("j.csv", f"{header}\n{rows}"), *flags)
    assert (len(result["models"]), result["leader"]) == (2, "new")
    expected = ppi(old[0] - new[0], old[1] - new[1])[0]
    assert result["pairs"][0]["difference"]["value"] == pytest.approx(expected)


@pytest.mark.parametrize("count", [20, 300])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,human,judge,gpt", "q{0},{1},1,0"),
        ("id,judge,human,correct", "q{0},gpt,1,{1}"),
        ("id,judge,gold,correct", "q{0},1,{0},{1}"),
    ],
)
def test_other_tables_with_such_headers_have_no_judge(assay, header, row, count):
    text = header + "\n" + "".join(row.format(i, i % 2) + "\n" for i in range(count))
    assert "judge" not in assay.json("score", assay.write("t.csv", text))
