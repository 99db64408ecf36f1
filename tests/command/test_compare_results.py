"""`assay compare` beyond one table: predictions, baselines, parts, fragility and gates."""

import csv
import io
import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics


def write(assay, name, **columns):
    rows = zip(*columns.values(), strict=True)
    return assay.write(name, "\n".join(",".join(map(str, row)) for row in [columns, *rows]) + "\n")


def passes(assay, rates, count=400):
    draws = np.random.default_rng(1).random((len(rates), count))
    columns = {name: (draws[i] < rates[name]).astype(int) for i, name in enumerate(rates)}
    return write(assay, "items.csv", id=[f"q{i}" for i in range(count)], **columns), columns


def corrected_t(differences):
    count = len(differences)
    error = np.sqrt(np.var(differences, ddof=1) * (1 / count + 1 / (count - 1)))
    return 2 * stats.t.sf(abs(np.mean(differences)) / error, count - 1)


def test_predictions_get_the_metric_that_suits_them(assay):
    random = np.random.default_rng(2)
    actual = random.integers(0, 2, 80)
    a, b = 3 * actual + random.normal(0, 2, (2, 80))
    path = write(assay, "scores.csv", actual=actual, a=a, b=b)
    result = assay.json("compare", path, "--score", "a,b")
    assert (result["metric"], result["pairs"][0]["test"]) == ("auc", "adjusted-delong")
    gap = metrics.roc_auc_score(actual, a) - metrics.roc_auc_score(actual, b)
    assert result["pairs"][0]["difference"]["value"] == approx(gap)

    path = write(assay, "values.csv", actual=a, near=a + b / 10, far=b)
    result = assay.json("compare", path, "--predicted", "near,far")
    assert result["metric"] == "rmse"
    assert result["models"][1]["mean"]["value"] == approx(np.sqrt(np.mean((a - b) ** 2)))
    squared = assay.json("compare", path, "--predicted", "near,far", "--test", "paired-t")
    assert squared["metric"] == "mse"
    assert squared["pairs"][0]["p"] == approx(stats.ttest_rel((b / 10) ** 2, (a - b) ** 2).pvalue)


def test_predictions_with_folds_are_compared_by_fold(assay):
    actual, a, b = np.random.default_rng(3).integers(0, 2, (3, 100))
    fold = np.arange(100) % 5
    files = [
        write(assay, name, fold=fold, actual=actual, predicted=predicted)
        for name, predicted in (("a.csv", a), ("b.csv", b))
    ]
    result = assay.json("compare", *files)
    gaps = [np.mean((a == actual)[fold == k]) - np.mean((b == actual)[fold == k]) for k in range(5)]
    assert (result["design"], result["metric"]) == ("folds", "accuracy")
    assert result["pairs"][0]["p"] == approx(corrected_t(gaps))


def test_predictions_on_different_rows_can_be_unpaired(assay):
    right = [np.arange(60) % 5 > 0, np.arange(45) % 2 > 0]
    files = []
    for name, hits in zip(("a.csv", "b.csv"), right, strict=True):
        actual = np.arange(len(hits)) % 3 % 2
        ids = [f"{name}{i}" for i in range(len(hits))]
        files.append(write(assay, name, id=ids, actual=actual, predicted=actual ^ ~hits))
    result = assay.json("compare", *files, "--unpaired")
    assert result["design"] == "unpaired"
    result = assay.json("compare", *files, "--test", "welch")
    expected = stats.ttest_ind(right[0] * 1.0, right[1] * 1.0, equal_var=False)
    assert result["pairs"][0]["p"] == approx(expected.pvalue)


def test_models_that_share_no_items_are_refused(assay):
    path = assay.write("apart.csv", "id,A,B\nq1,1,\nq2,0,\nq3,1,\nq4,,0\nq5,,1\nq6,,0\n")
    assert "--unpaired" in assay.refusal("compare", path)
    assert assay.json("compare", path, "--unpaired")["design"] == "unpaired"


def test_different_numbers_of_folds_are_unpaired(assay):
    scores = np.random.default_rng(4).uniform(0.7, 0.9, 15)
    folds = [*range(10), *range(5)]
    path = write(assay, "f.csv", model="A" * 10 + "B" * 5, fold=folds, accuracy=scores)
    result = assay.json("compare", path)
    a, b = scores[:10], scores[10:]
    error = np.sqrt(a.var(ddof=1) * (1 / 10 + 1 / 9) + b.var(ddof=1) * (1 / 5 + 1 / 4))
    assert (result["design"], result["pairs"][0]["test"]) == ("unpaired", "corrected-welch")
    assert result["pairs"][0]["statistic"] == approx((a.mean() - b.mean()) / error)


def test_a_baseline_limits_the_pairs_and_their_adjustment(assay):
    path, _ = passes(assay, {"A": 0.8, "B": 0.6, "C": 0.62, "D": 0.5})
    pairs = assay.json("compare", path, "--baseline", "B")["pairs"]
    assert [pair["a"] + pair["b"] for pair in pairs] == ["AB", "BC", "BD"]
    assert pairs[0]["p_adjusted"] == approx(3 * pairs[0]["p"], abs=0)
    assert "--baseline" in assay.refusal("compare", path, "--baseline", "E", status=2)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_leaderboard_has_ranks_and_a_best_group(assay, sign):
    path, columns = passes(assay, {"A": 0.2, "B": 0.8, "C": 0.8, "D": 0.5})
    result = assay.json("compare", path, *["--lower-is-better"] * (sign < 0))
    scores = np.array(list(columns.values()))
    ranks = stats.rankdata(-sign * scores, axis=0).mean(axis=1)
    assert [model["mean_rank"] for model in result["models"]] == approx(ranks)
    assert sorted(result["best_group"]) == (["B", "C"] if sign > 0 else ["A"])
    assert result["omnibus"]["statistic"] == approx(stats.friedmanchisquare(*scores).statistic)
    rank = result["models"][3]["rank"]
    assert rank["low"] == rank["high"] == (3 if sign > 0 else 2)
    rows = list(csv.DictReader(io.StringIO(assay.text("compare", path, "--format", "csv"))))
    assert [float(row["p"]) for row in rows] == [pair["p"] for pair in result["pairs"]]


def test_folds_within_data_sets_are_tested_at_both_levels(assay):
    gaps = np.random.default_rng(5).normal([[0.1], [0.1], [0], [-0.1]], 0.01, (4, 10))
    lines = ["dataset,model,fold,accuracy"]
    for (index, fold), gap in np.ndenumerate(gaps):
        lines += [f"d{index},A,{fold},{0.7 + gap}", f"d{index},B,{fold},0.7"]
    result = assay.json("compare", assay.write("sets.csv", "\n".join(lines) + "\n"))
    pair = result["pairs"][0]
    assert (result["design"], pair["wins"], pair["ties"], pair["losses"]) == ("datasets", 2, 1, 1)
    assert pair["p"] == approx(stats.wilcoxon(gaps.mean(axis=1)).pvalue)
    within = [each["pairs"][0]["p"] for each in result["by_dataset"]]
    assert within == approx([corrected_t(each) for each in gaps])


def test_several_tasks_give_a_result_each_and_one_overall(assay):
    lines = ["task,model,item,score"]
    for task, lead in (("maths", 12), ("law", 1), ("art", 0)):
        for item in range(30):
            lines += [f"{task},A,q{item},{int(item < 10 + lead)}"]
            lines += [f"{task},B,q{item},{int(item < 10)}"]
    path = assay.write("tasks.csv", "\n".join(lines) + "\n")
    result = assay.json("compare", path, "--test", "mcnemar")
    assert result["pairs"][0]["p"] == approx(2 / 2**13)
    by_task = {each["dataset"]: each["pairs"][0]["p"] for each in result["by_dataset"]}
    assert by_task == approx({"maths": 2 / 2**12, "law": 1, "art": 1})
    assert result["fragility"]["decisive"] == ["maths"]
    assert result["fragility"]["difference_without"] == approx(1 / 60)


def test_holtes_gap_rests_on_one_data_set(assay):
    fragility = assay.json("compare", assay.examples / "holte_accuracies.csv")["fragility"]
    assert fragility["most_influential"] == "CH"
    assert fragility["difference_without"] == approx(0.25, abs=0.005)


def test_decisive_data_sets_are_those_found_by_brute_force(assay):
    gaps = np.array([1, -3.5, 3, 4, 5, 6, 7, 8])
    names = [f"d{index}" for index in range(len(gaps))]
    result = assay.json("compare", write(assay, "s.csv", dataset=names, A=gaps, B=0 * gaps))
    assert result["pairs"][0]["significant"]
    lost = [n for i, n in enumerate(names) if stats.wilcoxon(np.delete(gaps, i)).pvalue >= 0.05]
    assert lost
    assert sorted(result["fragility"]["decisive"]) == lost
    assert any("conclusion changes without" in each for each in result["answer"])


def test_a_rope_gives_probabilities_that_follow_the_direction(assay):
    gaps = np.random.default_rng(6).normal(0.02, 0.02, 10)
    path = write(assay, "f.csv", fold=range(10), A=0.5 + gaps, B=[0.5] * 10)
    belief = stats.t(9, gaps.mean(), np.sqrt(gaps.var(ddof=1) * (1 / 10 + 1 / 9)))
    for flags, side in (((), "a_better"), (("--lower-is-better",), "b_better")):
        pair = assay.json("compare", path, "--rope", 0.01, *flags)["pairs"][0]
        assert pair["posterior"][side] == approx(belief.sf(0.01))


@pytest.mark.parametrize(
    ("flags", "passed"),
    [
        ("--require-better A", False),
        ("--require-better A --baseline C", True),
        ("--require-better C --baseline A", False),
        ("--require-better C --lower-is-better", True),
        ("--require-no-worse B --tolerance 0.15", True),
        ("--require-no-worse B --tolerance 0.001", False),
        ("--require-no-worse C --tolerance 0.15", False),
        ("--require-no-worse C --tolerance 0 --lower-is-better", True),
        ("--require-no-worse B --tolerance 0.15 --require-better B", False),
    ],
)
def test_gates_set_the_exit_status(assay, flags, passed):
    path, _ = passes(assay, {"A": 0.8, "B": 0.8, "C": 0.5})
    done = assay("compare", path, *flags.split(), "--format", "json")
    assert (json.loads(done.stdout)["gate"]["passed"], done.returncode) == (passed, 3 - 3 * passed)


@pytest.mark.parametrize("flags", ["--require-better A", "--require-no-worse A --tolerance 5"])
def test_an_undefined_result_passes_no_gate(assay, flags):
    one = assay.write("one.csv", "dataset,A,B\nd,9,1\n")
    done = assay("compare", one, "--higher-is-better", *flags.split())
    assert done.returncode == 3
    assert done.stdout.startswith("Gate inconclusive")


@pytest.mark.parametrize(
    "flags",
    [
        "--require-no-worse A",
        "--tolerance 0.1",
        "--require-no-worse A --tolerance 1",
        "--require-better A --baseline A",
        "--require-better Z",
        "--rope 0.1 --test mcnemar",
    ],
)
def test_flags_that_make_no_sense_are_refused(assay, flags):
    path, _ = passes(assay, {"A": 0.8, "B": 0.8})
    assay.refusal("compare", path, *flags.split(), status=2)


def test_run_has_gates_and_refuses_a_test_that_its_plan_cannot_serve(assay):
    run = ("run", assay.examples / "breast_cancer.csv", "-l", "nb", "-l", "baseline")
    assert "5x2" in assay.refusal(*run, "--test", "5x2cv-f", status=2)
    result = assay.json(*run, "--test", "5x2cv-f", "--plan", "5x2", "--require-better", "nb")
    assert result["comparison"]["gate"]["passed"]
    assert assay(*run, "--require-better", "baseline").returncode == 3
    assert "two models" in assay.refusal(*run[:4], "--require-better", "nb")


def test_copies_of_the_leader_do_not_hide_its_rival(assay):
    copies = {f"copy{index}": [0.9, 0.8, 0.85] for index in range(12)}
    path = write(assay, "grid.csv", fold=range(3), **copies, rival=[0.7, 0.75, 0.6])
    text = assay.text("compare", path)
    assert text.startswith("If higher is better, copy0 is ahead of the runner-up rival")
    assert "copy1" not in text
    assert len(assay.json("compare", path)["models"]) == 13
