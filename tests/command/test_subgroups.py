"""--by and --slices: how subgroups are made, their gaps against references, and weak slices."""

import json

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score


def write(assay, name="p.csv", **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return assay.write(name, "\n".join([",".join(columns), *rows, ""]))


def cohort(rows=2000, seed=0):
    """The model errs on 8% of rows, but on 45% of the old at site C."""
    random = np.random.default_rng(seed)
    site, age = random.choice(list("ABCD"), rows), random.integers(18, 90, rows)
    actual = random.integers(0, 2, rows)
    errs = random.random(rows) < np.where((site == "C") & (age >= 60), 0.45, 0.08)
    sex = random.choice(["F", "M"], rows)
    return {"site": site, "age": age, "sex": sex, "actual": actual, "predicted": actual ^ errs}


def subgroups(assay, name, *words):
    found = assay.json("score", name, *words)["results"][0]["subgroups"]
    return {each["subgroup"]: each for each in found}


def test_columns_are_crossed_and_missing_values_kept(assay):
    columns = cohort()
    columns["site"] = np.where(np.arange(2000) < 60, ["", "NA"] * 1000, columns["site"])
    columns["site"] = np.char.lower(columns["site"]).astype(object)
    columns["site"][columns["site"] == "na"] = "NA"
    found = subgroups(assay, write(assay, **columns), "--by", "site,sex", "-m", "accuracy")
    assert list(found) == [f"site={s}, sex={x}" for s in [*"abcd", "(missing)"] for x in "FM"]
    assert sum(each["n"] for each in found.values()) == 2000
    rows = (columns["site"] == "c") & (columns["sex"] == "M")
    right = (columns["actual"] == columns["predicted"])[rows]
    assert found["site=c, sex=M"]["metrics"]["accuracy"]["value"] == pytest.approx(right.mean())


@pytest.mark.parametrize(
    ("name", "values", "item", "expected"),
    [
        ("age", np.arange(400) % 80, "", ["age<20", "20<=age<40", "40<=age<60", "age>=60"]),
        ("age", np.arange(400) % 80, ":18:65", ["age<18", "18<=age<65", "age>=65"]),
        ("age", np.arange(400) % 80, ":each", [str(age) for age in range(80)]),
        ("x", np.arange(400) / 1000, "", ["x<0.1", "0.1<=x<0.2", "0.2<=x<0.3", "x>=0.3"]),
        ("stars", np.arange(400) % 5 / 2, "", ["0.0", "0.5", "1.0", "1.5", "2.0"]),
        ("ward", np.arange(400) % 20 + 1, "", [str(ward) for ward in range(1, 21)]),
        ("shop_id", np.arange(400) % 20 * 7 + 9, "", [str(9 + 7 * at) for at in range(20)]),
        ("paid", [0] * 360 + list(range(101, 141)), "", ["paid<100", "paid>=100"]),
        (
            "born",
            np.datetime64("1960-01-01") + np.arange(400) * 1461 // 400,
            "",
            [
                "born<1961-01-01",
                "1961-01-01<=born<1962-01-01",
                "1962-01-01<=born<1963-01-01",
                "born>=1963-01-01",
            ],
        ),
    ],
)
def test_amounts_are_cut_and_codes_are_not(assay, name, values, item, expected):
    file = write(assay, **{name: values}, actual=[0, 1] * 200, predicted=[0, 1, 1, 1] * 100)
    assert list(subgroups(assay, file, "--by", name + item, "-m", "accuracy")) == expected


def test_bad_edges_are_refused(assay):
    name = write(assay, **cohort(100))
    assert "rise" in assay.refusal("score", name, "--by", "age:65:18", status=2)
    assert "words" in assay.refusal("score", name, "--by", "site:3", status=2)


def test_a_gap_in_a_proportion_is_mover_on_jeffreys_intervals(assay):
    columns = cohort()
    found = subgroups(assay, write(assay, **columns), "--by", "site", "-m", "accuracy,recall")
    right = columns["actual"] == columns["predicted"]
    for metric, bears in [("accuracy", True), ("recall", columns["actual"] == 1)]:
        for site, each in found.items():
            sides = [right[bears & ((columns["site"] == site) == own)] for own in (True, False)]
            (a, a_low, a_high), (b, b_low, b_high) = (
                (x.mean(), *stats.beta.interval(1 - 0.05 / 4, x.sum() + 0.5, (~x).sum() + 0.5))
                for x in sides
            )
            gap = each["gaps"][metric]
            assert gap["gap"]["value"] == pytest.approx(a - b)
            low, high = (
                a - b - np.hypot(a - a_low, b_high - b),
                a - b + np.hypot(a_high - a, b - b_low),
            )
            assert [gap["gap"]["low"], gap["gap"]["high"]] == pytest.approx([low, high], abs=2e-4)
            assert gap["significant"] == (low > 0 or high < 0) == (gap["p_adjusted"] < 0.05)


def test_with_like_spreads_a_gap_in_a_mean_is_welchs_test(assay):
    random = np.random.default_rng(1)
    a, b = (
        stats.zscore(random.normal(size=40), ddof=1) + 0.5,
        stats.zscore(random.normal(size=90), ddof=1),
    )
    name = write(assay, item=range(130), kind=["a"] * 40 + ["b"] * 90, score=[*a, *b])
    gap = subgroups(assay, name, "--by", "kind", "--value", "score")["a"]["gaps"]["mean"]
    welch = stats.ttest_ind(a, b, equal_var=False)
    assert gap["p_adjusted"] == pytest.approx(welch.pvalue)
    assert (gap["gap"]["low"], gap["gap"]["high"]) == pytest.approx(welch.confidence_interval())


def test_subgroups_within_clusters_are_paired(assay):
    random = np.random.default_rng(2)
    pairs = stats.zscore(random.normal(size=(30, 1)) + 0.3 * random.normal(size=(30, 2))) + [0.2, 0]
    name = write(
        assay, item=range(60), who=np.arange(60) // 2, eye=["l", "r"] * 30, score=pairs.ravel()
    )
    found = subgroups(assay, name, "--by", "eye", "--value", "score", "--cluster", "who")
    assert found["l"]["gaps"]["mean"]["p_adjusted"] == pytest.approx(
        stats.ttest_rel(*pairs.T).pvalue
    )


def test_the_rests_auc_sets_no_subgroups_against_each_other(assay):
    random = np.random.default_rng(3)
    site = np.repeat([0, 1, 2], 600)
    logit = random.normal(size=1800) + 1.5 * (site - 1)
    actual = (random.random(1800) < 1 / (1 + np.exp(-logit))) * 1
    name = write(assay, site=site, actual=actual, logit=logit)
    found = subgroups(assay, name, "--by", "site", "-m", "auc")["1"]["gaps"]["auc"]
    aucs = [roc_auc_score(actual[site == at], logit[site == at]) for at in range(3)]
    rest = np.average(aucs[::2], weights=[actual[site == at].var() for at in (0, 2)])
    assert found["gap"]["value"] == pytest.approx(aucs[1] - rest)
    assert not found["significant"]


def test_the_answer_leads_with_the_weak_subgroup(assay):
    result = assay.json("score", write(assay, **cohort()), "--by", "site")
    assert result["answer"][0].startswith("The accuracy differs by site (p < 0.001): for 'C'")
    assert result["results"][0]["gaps"]["accuracy"]["tested"] == 4


def test_notes_name_their_subgroups_and_are_joined(assay):
    columns = cohort()
    columns["actual"][columns["site"] != "C"] = 0
    result = assay.json("score", write(assay, **columns), "--by", "site", "-m", "recall")
    (note,) = [each["text"] for each in result["notes"] if each["code"] == "undefined-metric"]
    assert note.startswith("Subgroups 'A', 'B' and 'D': There is no value for recall")
    assert "cannot be compared" in result["answer"][0]


@pytest.mark.parametrize("folds", [False, True])
@pytest.mark.parametrize("metric", ["accuracy", "f1"])
def test_compare_tests_whether_the_difference_varies(assay, metric, folds):
    columns = cohort()
    columns["new"] = columns["actual"] ^ (np.random.default_rng(6).random(2000) < 0.08)
    columns |= {"fold": np.arange(2000) % 10} if folds else {}
    words = "compare", write(assay, **columns), "--predicted", "predicted,new", "-m", metric
    result = assay.json(*words, "--by", "site")
    assert result["gaps"]["significant"]
    assert "for 'C', new minus predicted" in " ".join(result["answer"])
    assert [each["pairs"][0]["significant"] for each in result["by_subgroup"]] == [0, 0, 1, 0]
    assert not assay.json(*words, "--by", "sex")["gaps"]["significant"]


@pytest.mark.parametrize("plan", ["cv:folds=5,repeats=2", "holdout"])
def test_a_run_gives_the_subgroups_of_its_saved_predictions(assay, plan, tmp_path):
    columns = cohort(600)
    words = "run", write(assay, **columns), "--target", "actual", "-l", "nb", "--plan", plan
    run = assay.json(*words, "-l", "1r", "--by", "site", "--ignore", "site", "-m", "accuracy")
    alone = assay.json(*words, "--ignore", "site", "--save-predictions", "saved.csv")
    assert run["results"][0]["metrics"]["accuracy"] == alone["results"][0]["metrics"]["accuracy"]
    assert len(run["comparison"]["by_subgroup"]) == 4
    header, *lines = (tmp_path / "saved.csv").read_text().splitlines()
    place = header.split(",").index("id")
    lines = [f"{line},{columns['site'][int(line.split(',')[place])]}" for line in lines]
    name = assay.write("with.csv", "\n".join([f"{header},site", *lines]))
    saved = subgroups(assay, name, "--by", "site", "-m", "accuracy")
    for each in run["results"][0]["subgroups"]:
        ours, theirs = each["gaps"]["accuracy"], saved[each["subgroup"]]["gaps"]["accuracy"]
        assert ours["gap"] == pytest.approx(theirs["gap"])
        assert each["n"] == saved[each["subgroup"]]["n"]


def test_a_weak_slice_is_found_and_where_takes_its_conditions(assay):
    columns = cohort(4000)
    columns |= {"id": range(4000), "was_right": columns["actual"] == columns["predicted"]}
    columns["is_correct"] = columns.pop("was_right")
    columns["status"] = np.where(columns["actual"], "ill", "well")
    name = write(assay, **columns)
    result = assay.json("score", name, "--slices", "-m", "accuracy")
    assert "slices on 'site', 'age'" in json.dumps(result["inputs"])
    (found,) = [each for each in result["slices"] if each["significant"]]
    assert found is result["slices"][0]
    assert sorted(condition[:5] for condition in found["conditions"]) == ["age>=", "site="]
    where = [word for condition in found["conditions"] for word in ("--where", condition)]
    whole = assay.json("score", name, "-m", "accuracy", *where)["results"][0]
    assert found["n"] == pytest.approx(whole["n"] / 2, rel=0.15)
    assert (
        found["estimate"]["low"] < whole["metrics"]["accuracy"]["value"] < found["estimate"]["high"]
    )
    assert result == assay.json("score", name, "--slices", "-m", "accuracy", "--threads", 1)


@pytest.mark.parametrize("metric", ["auc", "average_precision"])
def test_another_base_rate_is_no_failure_of_ranking(assay, metric):
    random = np.random.default_rng(5)
    site, kind = random.integers(0, 4, (2, 8000))
    actual = (random.random(8000) < np.where(site == 2, 0.08, 0.4)) * 1
    words = "--slices", "-m", metric
    for weak, expected in [(False, []), (kind == 1, [["kind=1"]])]:
        score = random.normal(size=8000) + actual * np.where(weak, 0.5, 1.5)
        result = assay.json(
            "score", write(assay, site=site, kind=kind, actual=actual, logit=score), *words
        )
        assert [each["conditions"] for each in result["slices"] if each["significant"]] == expected


def test_slices_need_something_to_search(assay):
    name = write(assay, actual=[0, 1] * 20, predicted=[0, 1, 1, 1] * 10)
    assert "no column for --slices" in assay.refusal("score", name, "--slices")


def test_where_takes_bounds(assay):
    days = ["2024-01-01", "2024-02-01", "2024-03-01", "2024-04-01", ""] * 4
    name = write(assay, x=[1, 2, 3, 4, "NA"] * 4, seen=days, actual=[0, 1] * 10, predicted=[1] * 20)
    for conditions, rows in [
        (["x>2"], 8),
        (["x>=2", "x<4"], 8),
        (["x<=1"], 4),
        (["x="], 4),
        (["seen<2024-03-01"], 8),
    ]:
        where = [word for condition in conditions for word in ("--where", condition)]
        assert assay.json("score", name, *where)["results"][0]["n"] == rows
    assert "a number or a date" in assay.refusal("score", name, "--where", "x>two", status=2)


def test_ranking_metrics_take_rows_in_time_order(assay):
    random = np.random.default_rng(7)
    actual, site = random.integers(0, 2, (2, 600))
    score = actual + random.normal(size=600)
    days = np.datetime64("2024-01-01") + np.arange(600) // 3
    name = write(assay, date=days, site=site, actual=actual, logit=score)
    (result,) = assay.json("score", name, "--by", "site", "-m", "auc,average_precision")["results"]
    assert (
        result["metrics"]["auc"]["low"]
        < roc_auc_score(actual, score)
        < result["metrics"]["auc"]["high"]
    )
    assert result["gaps"]["auc"]["tested"] == 2


def test_the_answer_names_the_subgroup_that_is_furthest_from_the_ideal(assay):
    risks = [assay.examples / "risks.csv", "--score", "new", "--by", "site"]
    answer = assay.json("score", *risks, "-m", "observed_expected")["answer"]
    assert "'west'" in answer[0]
    assert "'east'" not in answer[0]
