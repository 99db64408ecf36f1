"""Comparing models on a suite: the tasks' verdicts, the gate, subgroups and prices."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import stats


def outcomes(both, lost, won, neither):
    return [(1, 1)] * both + [(1, 0)] * lost + [(0, 1)] * won + [(0, 0)] * neither


def write_pairs(assay, tasks):
    rows = [
        f"{task},q{item},{old},{new}\n"
        for task, counts in tasks.items()
        for item, (old, new) in enumerate(outcomes(*counts))
    ]
    return assay.write("suite.csv", "task,item,old,new\n" + "".join(rows))


def gate(assay, *words, tolerance=0.03):
    done = assay(
        "compare", *words, "--require-no-worse", "new", "--tolerance", tolerance, "--format", "json"
    )
    found = json.loads(done.stdout)["gate"]
    assert done.returncode == (0 if found["outcome"] == "passed" else 3)
    assert found["passed"] == (found["outcome"] == "passed")
    return found["requirements"][0]


def table(assay, name, *words):
    return list(csv.DictReader(io.StringIO(assay.text(*words, "--format", f"csv:table={name}"))))


def holm(values):
    order = np.argsort(values)
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(np.sort(values) * np.arange(len(values), 0, -1))
    return np.minimum(adjusted, 1)


TASKS = {"x": (40, 2, 12, 10), "y": (20, 19, 1, 10), "z": (100, 6, 5, 30)}


def test_tasks_are_adjusted_together(assay):
    result = assay.json("compare", write_pairs(assay, TASKS), "--test", "mcnemar")
    exact = [stats.binomtest(lost, lost + won).pvalue for _, lost, won, _ in TASKS.values()]
    pairs = [task["pairs"][0] for task in result["by_dataset"]]
    assert [pair["p_adjusted"] for pair in pairs] == pytest.approx(holm(exact))
    assert [(pair["items_won"], pair["items_lost"]) for pair in pairs] == [(2, 12), (19, 1), (6, 5)]
    assert result["pairs"][0]["test"] == "stratified"


def test_data_sets_are_adjusted_together(assay):
    generator = np.random.default_rng(0)
    rows = [
        f"d{dataset},{fold},{model},{generator.normal(0.8 + (model == 'a') * dataset / 50, 0.01)}\n"
        for dataset in range(4)
        for fold in range(10)
        for model in "abc"
    ]
    name = assay.write("folds.csv", "dataset,fold,model,accuracy\n" + "".join(rows))
    pairs = [pair for each in assay.json("compare", name)["by_dataset"] for pair in each["pairs"]]
    assert [pair["p_adjusted"] for pair in pairs] == pytest.approx(holm([p["p"] for p in pairs]))
    assert [row["data set"] for row in table(assay, "datasets", "compare", name)][0] == "d3"


@pytest.mark.parametrize("flags", ["--baseline old", "--require-no-worse new --tolerance 0.9"])
def test_a_loss_is_the_new_models(assay, flags):
    words = ("compare", write_pairs(assay, TASKS), *flags.split())
    assert "new is behind" in " ".join(assay.json(*words)["answer"])
    rows = table(assay, "tasks", *words)
    assert [(row["task"], row["verdict"]) for row in rows[1:]] == [
        ("y", "worse"),
        ("x", "better"),
        ("z", "could be chance"),
    ]
    flips = table(assay, "flips", *words)
    assert [row["change"] for row in flips] == ["lost"] * 27 + ["won"] * 18
    assert flips[0] == {"task": "x", "item": "q40", "change": "lost", "score": "0", "against": "1"}


def test_the_other_average_is_told_only_if_it_has_another_leader(assay):
    result = assay.json("compare", write_pairs(assay, {"x": (0, 0, 30, 70), "y": (0, 8, 0, 2)}))
    assert (result["average"], result["leader"], result["other_leader"]) == ("tasks", "old", "new")
    assert "other_leader" not in assay.json("compare", write_pairs(assay, TASKS))


@pytest.mark.parametrize(
    ("tasks", "outcome", "failed"),
    [
        ({"big": (3000, 50, 50, 900), "small": (0, 26, 0, 14)}, "failed", ["small"]),
        ({"big": (3000, 50, 50, 900), "small": (20, 4, 1, 15)}, "passed", []),
        ({"big": (3000, 50, 50, 900), "one": (0, 1, 0, 0)}, "passed", []),
        ({"x": (30, 3, 3, 10), "y": (30, 3, 3, 10)}, "inconclusive", []),
        (dict.fromkeys("abcdef", (60, 9, 2, 29)), "failed", []),
        (dict.fromkeys("ab", (600, 45, 20, 335)), "inconclusive", []),
    ],
)
def test_the_gates_outcome(assay, tasks, outcome, failed):
    found = gate(assay, write_pairs(assay, tasks), "--average", "items")
    assert (found["outcome"], found["failed_tasks"]) == (outcome, failed)


def test_the_items_needed_are_those_of_a_noninferiority_trial(assay):
    """n = (z(0.975) + z(0.8))^2 var / margin^2, where the models disagree on a fifth of items."""
    found = gate(assay, write_pairs(assay, {"x": (120, 20, 20, 40)}))
    expected = (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) ** 2 * 0.2 / 0.03**2
    assert expected <= found["items_needed"] <= expected + 100


def write_lm_eval_totals(assay, model, totals, groups=None):
    results = {
        task: {"alias": task, "acc,none": value, "acc_stderr,none": error}
        for task, (value, error) in totals.items()
    }
    results |= {group: {"alias": group} for group in groups or {}}
    log = {"results": results, "group_subtasks": groups or {}, "model_name": model}
    log |= {"configs": {task: {"task": task} for task in totals}, "n-shot": {}, "versions": {}}
    assay.write(f"{model}/results_2025-01-01T00-00-00.000000.json", json.dumps(log))


def test_totals_are_averaged_and_gated(assay):
    old = {"x": (0.6, 0.001), "y": (0.7, 0.002), "z": (0.5, 0.01)}
    write_lm_eval_totals(assay, "old", old)
    write_lm_eval_totals(assay, "new", {**old, "x": (0.8, 0.001), "z": (0.4, 0.01)})
    result = assay.json("compare", "old", "new", "--baseline", "old")
    error = np.sqrt(2 * sum(error**2 for _, error in old.values())) / 3
    assert result["design"] == "totals"
    assert result["pairs"][0]["p"] == pytest.approx(2 * stats.norm.sf(0.1 / 3 / error))
    assert gate(assay, "old", "new")["failed_tasks"] == ["z"]
    write_lm_eval_totals(assay, "new", {"x": old["x"], "y": old["y"]})
    assert gate(assay, "old", "new")["missing"] > 0


def test_a_subject_that_collapses_in_a_group_fails_the_gate(assay):
    subjects = {f"s{index}": (0.7, 0.02) for index in range(40)}
    groups = {"exam": list(subjects)}
    write_lm_eval_totals(assay, "old", {**subjects, "other": (0.5, 0.002)}, groups)
    write_lm_eval_totals(
        assay, "new", {**subjects, "s7": (0.25, 0.02), "other": (0.5, 0.002)}, groups
    )
    result = assay.json("compare", "old", "new")
    assert sorted(task["dataset"] for task in result["by_dataset"]) == ["exam", "other"]
    assert gate(assay, "old", "new")["failed_tasks"] == ["s7"]
    assert gate(assay, "old", "new", "--exclude", "s7")["outcome"] == "passed"


def test_subgroups_are_compared_and_gated(assay):
    rows = [
        f"{topic}{item},{topic},{old},{new}\n"
        for topic, counts in TASKS.items()
        for item, (old, new) in enumerate(outcomes(*counts))
    ]
    name = assay.write("topics.csv", "item,topic,old,new\n" + "".join(rows))
    result = assay.json("compare", name, "--by", "topic")
    assert result["pairs"] == assay.json("compare", name, "--ignore", "topic")["pairs"]
    assert [each["pairs"][0]["items_won"] for each in result["by_subgroup"]] == [2, 19, 6]
    assert gate(assay, name, "--by", "topic", tolerance=0.12)["failed_tasks"] == ["y"]


@pytest.mark.parametrize("metric", ["auc", "brier"])
def test_a_subgroup_of_predictions_is_compared_as_its_rows_alone_are(assay, metric):
    generator = np.random.default_rng(3)
    rows = [
        f"{'ns'[row % 3 == 0]},{row % 2},{','.join(map(str, generator.beta(2 + row % 2, 2, 2)))}\n"
        for row in range(120)
    ]
    name = assay.write("p.csv", "site,actual,a,b\n" + "".join(rows))
    words = ("compare", name, "--score", "a,b", "-m", metric)
    for each in assay.json(*words, "--by", "site")["by_subgroup"]:
        alone = assay.json(*words, "--where", f"site={each['subgroup']}")
        assert each["pairs"][0]["p"] == pytest.approx(alone["pairs"][0]["p"])


def test_the_frontier_holds_the_models_that_none_dominates(assay):
    models = {"cheap": (4, 1), "twin": (4, 1), "dear": (4, 2), "best": (9, 8), "waste": (6, 9)}
    rows = [
        f"{model},q{item},{int(item < passes)},{price + item % 2 - 0.5}\n"
        for model, (passes, price) in models.items()
        for item in range(10)
    ]
    name = assay.write("priced.csv", "model,item,correct,usd\n" + "".join(rows))
    found = assay.json("compare", name, "--price", "usd")["models"]
    assert [model["price"] for model in found] == [1, 1, 2, 8, 9]
    assert [model["model"] for model in found if model["on_frontier"]] == ["cheap", "twin", "best"]
    assert "on the frontier" in assay.text("compare", name, "--price", "usd", "--format", "svg")
    assay.write(name, "model,item,correct,usd\na,q0,1,-1\nb,q0,0,1\n")
    assert "from 0 up" in assay.refusal("compare", name, "--price", "usd")


def test_many_models_are_compared_with_the_leader_in_each_task(assay):
    generator = np.random.default_rng(4)
    passes = generator.random((20 * 30, 110)) < np.linspace(0.2, 0.9, 110)
    rows = [
        f"t{i // 30},q{i},{','.join(map(str, row.astype(int)))}\n" for i, row in enumerate(passes)
    ]
    header = "task,item," + ",".join(f"m{model}" for model in range(110)) + "\n"
    result = assay.json("compare", assay.write("many.csv", header + "".join(rows)))
    pairs = [pair for task in result["by_dataset"] for pair in task["pairs"]]
    assert len(pairs) == 20 * 109
    assert all(result["leader"] in (pair["a"], pair["b"]) for pair in pairs)
    least = min(pairs, key=lambda pair: pair["p"])
    assert least["p_adjusted"] == pytest.approx(least["p"] * 20 * 110 * 109 / 2)
