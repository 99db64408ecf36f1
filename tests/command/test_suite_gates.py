"""Ways in which a suite's gate could pass a model that it should not."""

import json

import pytest
from test_log_folders import GATE, gate
from test_log_headlines import (
    DATE,
    inspect_header,
    inspect_samples,
    passes,
    write_inspect,
    write_lighteval,
    write_lm_eval,
    write_terminal_bench,
)

approx = pytest.approx

OLD = {"a": passes(200, 400), "b": passes(200, 400), "small": passes(36, 40)}
BETTER = OLD | {"a": passes(280, 400), "b": passes(280, 400)}
COLLAPSED = BETTER | {"small": passes(0, 40)}


def write_pair(assay, old, new, **more):
    return write_lm_eval(assay, old, "old", **more), write_lm_eval(assay, new, "new", **more)


def without(tasks, name):
    return {task: own for task, own in tasks.items() if task != name}


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def means(result):
    return {each["model"]: each["mean"]["value"] for each in result["models"]}


@pytest.mark.parametrize("flags", [["--unpaired"], ["--test", "welch"]])
@pytest.mark.parametrize("lacks", ["old", "new"])
def test_unpaired_models_need_the_same_tasks(assay, flags, lacks):
    sides = {"old": OLD, "new": BETTER}
    sides[lacks] = without(sides[lacks], "small")
    folders = write_pair(assay, sides["old"], sides["new"])
    assert not gate(assay, *folders, *flags)[0]
    passed, result = gate(assay, *folders, *flags, "--drop-missing")
    assert passed and result["gate"]["partial"]
    assert means(result) == approx({"old": 0.5, "new": 0.7})


def test_unpaired_models_need_not_have_the_same_items(assay):
    assert gate(assay, *write_pair(assay, OLD, BETTER | {"small": passes(27, 30)}), "--unpaired")[0]


def test_a_third_model_does_not_shrink_an_unpaired_gate(assay):
    folders = *write_pair(assay, OLD, BETTER), write_lm_eval(assay, without(OLD, "small"), "other")
    assert not gate(assay, *folders, "--unpaired", "--baseline", "old")[0]


def test_a_total_of_fewer_items_lacks_the_rest(assay):
    folders = write_pair(assay, OLD, BETTER | {"small": passes(10, 10)}, with_samples=False)
    passed, result = gate(assay, *folders)
    assert not passed and result["gate"]["requirements"][0]["missing"] == 30
    assert gate(assay, *folders, "--unpaired")[0]


def test_an_excluded_model_lacks_nothing(assay):
    folders = write_pair(assay, OLD, BETTER, with_samples=False)
    write_lm_eval(assay, without(OLD, "small"), "other", with_samples=False)
    assert gate(assay, *folders, "other", "--exclude", "other")[0]


@pytest.mark.parametrize("flags", [["--exclude", "other"], ["--only", "old,new"]])
def test_an_excluded_model_does_not_decide_how_the_rest_are_read(assay, flags):
    folders = write_pair(assay, OLD, BETTER)
    write_lm_eval(assay, OLD, "other", with_samples=False)
    assay.write("other/cut.json", '{"results": ')
    passed, result = gate(assay, *folders, "other", *flags)
    assert passed and result["pairs"] == gate(assay, *folders)[1]["pairs"]


def test_logs_must_agree_on_the_direction(assay):
    write_lm_eval(assay, {"a": passes(10, 100)}, "old")
    write_lm_eval(assay, {"a": passes(90, 100)}, "new", higher_is_better={"a": {"acc": False}})
    done = assay("compare", "old", "new", *GATE)
    assert done.returncode == 1 and "--lower-is-better" in done.stderr
    assert not gate(assay, "old", "new", "--lower-is-better")[0]


def test_the_task_on_another_scale_is_the_one_named(assay):
    folders = write_pair(assay, OLD, BETTER, higher_is_better={"small": {"acc": False}})
    done = assay("compare", *folders, *GATE)
    assert done.returncode == 2 and "small cannot be averaged" in done.stderr


@pytest.mark.parametrize("reducer", ["max", "at_least:1", "mode"])
def test_the_best_of_more_runs_is_no_rival(assay, reducer):
    rows = [f"old,q{item},0,{item % 2}" for item in range(60)]
    rows += [f"new,q{item},{run},{int(item % 3 == run)}" for item in range(60) for run in range(3)]
    assay.write("runs.csv", "\n".join(["model,item,trial,correct", *rows]))
    done = assay("compare", "runs.csv", "-m", reducer, *GATE)
    assert done.returncode == 1 and "-m pass@1" in done.stderr
    assert means(assay.json("compare", "runs.csv", "-m", "pass@1"))["new"] == approx(1 / 3)


def test_logs_that_take_the_best_run_need_as_many(assay):
    for model, epochs in {"old": 2, "new": 4}.items():
        runs = [[int(item % 4 == epoch) for epoch in range(epochs)] for item in range(40)]
        total = {"accuracy": {"value": epochs / 4}}
        header = inspect_header(total, "max", model, config={"epochs": epochs})
        write_inspect(assay, header, inspect_samples(runs), f"{model}.eval")
    done = assay("compare", "old.eval", "new.eval", *GATE)
    assert done.returncode == 1 and "max of 2 runs" in done.stderr


def test_a_stated_median_is_not_set_against_a_mean(assay):
    tasks = {"a": ("acc", "median", [0, 0, 1] * 20, 0)}
    write_pair(assay, tasks, tasks)
    (assay.folder / f"new/results_{DATE}.json").unlink()
    done = assay("compare", "old", "new", "--value", "acc")
    assert done.returncode == 1 and "different ways" in done.stderr


def test_damaged_totals_are_named_and_the_rest_is_compared(assay):
    for side in "old", "new":
        write_lm_eval(assay, OLD, f"{side}/lab__m", model_name="lab/m")
        for task in "ab":
            path = assay.folder / f"{side}/lab__m/samples_{task}_{DATE}.jsonl"
            path.write_text(path.read_text().replace('"aside", ', ""))
    assay.write(f"new/lab__m/results_{DATE}.json", '{"results": {')
    passed, result = gate(assay, "old", "new")
    assert not passed and means(result) == {"old": 0.5, "new": 0.5}
    assert any(f"new/lab__m/results_{DATE}.json" in note["text"] for note in result["notes"])


def test_a_terminal_bench_run_without_trials_is_missing(assay):
    for side in "old", "new":
        write_terminal_bench(assay, f"{side}/1", enumerate([True, False] * 50))
    assay.write("new/2/results.json", '{"results": [], "n_resolved": 0, "resolved_ids": []}')
    passed, result = gate(assay, "old", "new")
    assert not passed and any("new/2/results.json" in note["text"] for note in result["notes"])


def test_a_collapse_is_told_with_its_group_and_beside_missing_results(assay):
    group = {"mmlu": (["a", "small"], None)}
    folders = write_pair(assay, OLD, without(COLLAPSED, "b") | {"b": passes(9, 9)}, groups=group)
    text = said(assay("compare", *folders, *GATE))
    assert "on small, in mmlu" in text and "missing too" in text


def test_the_second_folder_is_the_one_that_changed(assay):
    text = said(assay("compare", *write_pair(assay, OLD, COLLAPSED)))
    assert "new is behind old" in text and "new is shown to be worse on small" in text


def test_prices_are_weighted_as_scores_are(assay):
    costs = {"x": {"big": 1, "small": 10}, "y": {"big": 2, "small": 2}}
    rows = [
        f"{task},{model},q{item},{int(item % 5 < 2 + (model == 'x'))},{own[task]}"
        for model, own in costs.items()
        for task, size in {"big": 90, "small": 10}.items()
        for item in range(size)
    ]
    assay.write("p.csv", "\n".join(["task,model,item,score,cost", *rows]))
    for average, price in {"tasks": 5.5, "items": 1.9}.items():
        x, y = assay.json("compare", "p.csv", "--price", "cost", "--average", average)["models"]
        assert (x["price"], y["on_frontier"]) == (approx(price), price > 2)


def test_named_files_give_what_their_folders_do(assay):
    folders = write_pair(assay, OLD, COLLAPSED)
    files = [f"{side}/samples_{task}_{DATE}.jsonl" for side in folders for task in OLD]
    assert assay.json("compare", *files)["models"] == assay.json("compare", *folders)["models"]
    with open(assay.folder / files[3], "a") as file:
        file.write('{"doc_id": ')
    done = assay("compare", *files)
    assert done.returncode == 1 and files[3] in done.stderr


def test_mteb_means_of_other_subsets_are_other_tasks(assay):
    for model, scores in {"old": [0.9, 0.1], "new": [0.8]}.items():
        for task, own in {"T": scores, "U": [0.5]}.items():
            subsets = [{"main_score": score} for score in own]
            result = {"task_name": task, "scores": {"test": subsets}}
            assay.write(f"{model}/{task}.json", json.dumps(result))
    assert means(assay.json("compare", "old", "new")) == {"old": 0.5, "new": 0.5}


def write_details(assay, model, queries):
    arrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    rows = [
        {"doc": {"id": str(i), "query": query}, "metric": {"own": i % 2}}
        for i, query in enumerate(queries)
    ]
    name = assay.write(f"out/details/{model}/{DATE}/details_t|0_{DATE}.parquet", b"")
    parquet.write_table(arrow.Table.from_pylist(rows), assay.folder / name)


def test_lighteval_ids_of_other_queries_are_noted(assay):
    write_details(assay, "old", "abcd")
    write_details(assay, "new", "dcba")
    assert "different-inputs" in assay.notes(assay.json("compare", "out"))


def test_a_bare_total_takes_its_scale_from_others_items(assay):
    write_details(assay, "old", "abcd")
    write_lighteval(assay, {"t|0": [1, 1, 1, 0]}, {})
    path = assay.folder / f"out/results/lab/m/results_{DATE}.json"
    path.write_text(path.read_text().replace('"acc', '"own').replace("effective", "other"))
    results = {each["model"]: each for each in assay.json("score", "out")["results"]}
    assert {model: each["n"] for model, each in results.items()} == {"old": 4, "lab/m": None}
    for each in assay.json("score", "out")["headline"]:
        assert 0 <= each["estimate"]["low"] < each["estimate"]["high"] <= 1


def test_the_headline_of_several_data_sets_names_them(assay):
    rows = [
        f"{name},{i % 2},{i // size % 2}" for name, size in [("p", 1), ("q", 2)] for i in range(8)
    ]
    assay.write("p.csv", "\n".join(["dataset,actual,predicted", *rows]))
    found = assay.json("score", "p.csv", "-m", "accuracy")["headline"]
    assert {each["dataset"]: each["estimate"]["value"] for each in found} == {"p": 1, "q": 0.5}


def test_a_name_mentions_nobody_on_a_pull_request(assay):
    name = assay.write("s.csv", "id,@team/new,pass@5\n1,1,0\n2,1,1\n3,0,0\n")
    text = assay.text("compare", name, "--rows", "items", "--format", "markdown")
    assert "@<!-- -->team/new" in text
    assert "@team" not in text


def test_a_loss_that_equals_the_tolerance_is_not_beyond_it(assay, data):
    logs = [data / "logs/lm-eval" / name for name in ("gemma3-base", "gemma3-tuned")]
    gate = "--require-no-worse", "gemma3:12b-u1", "--drop-missing", "--tolerance"
    texts = [assay("compare", *logs, *gate, tolerance).stdout for tolerance in (0.02, 0.019)]
    assert ["beyond the tolerance" in " ".join(text.split()) for text in texts] == [False, True]
