"""Missing runs are counted in the answer and fail a gate, however they came to be missing."""

import json
import random
import sqlite3

import pytest

BETTER = ["--require-better", "new"]
NO_WORSE = ["--require-no-worse", "new", "--tolerance", "0.2"]
ITEMS = 40


def runs(repeats=4, share=0.6, seed=1):
    """Passes and failures by item and repeat. Every item has a pass."""
    draw = random.Random(seed)
    return {
        (item, repeat): int(repeat == item % repeats or draw.random() < share)
        for item in range(ITEMS)
        for repeat in range(repeats)
    }


def without(values, lost):
    return {key: None if value == lost else value for key, value in values.items()}


def cell(value):
    return "" if value is None else value


def rows_of(models, keeps_blanks):
    for name, values in models.items():
        for (item, repeat), value in values.items():
            if keeps_blanks or value is not None:
                yield name, item, repeat, value


def blank(assay, models, keeps_blanks=True):
    rows = (f"{m},q{i},{r},{cell(v)}\n" for m, i, r, v in rows_of(models, keeps_blanks))
    return [assay.write("s.csv", "model,item,repeat,correct\n" + "".join(rows))]


def absent(assay, models):
    return blank(assay, models, keeps_blanks=False)


def wide(assay, models):
    keys = sorted(set().union(*models.values()))
    rows = (
        f"q{i},{r}," + ",".join(str(cell(each.get((i, r)))) for each in models.values()) + "\n"
        for i, r in keys
    )
    return [assay.write("s.csv", f"item,repeat,{','.join(models)}\n" + "".join(rows))]


def files(assay, models):
    return [
        assay.write(
            f"{name}.csv",
            "item,repeat,correct\n" + "".join(f"q{i},{r},{cell(v)}\n" for (i, r), v in own.items()),
        )
        for name, own in models.items()
    ]


def logs(assay, models, task="t", **plan):
    def sample(item, repeat, value):
        outcome = {"error": "timeout"} if value is None else {"scores": {"s": {"value": value}}}
        outcome |= {} if value is None else {"metadata": {"group": item % 20}}
        return {"id": item, "epoch": repeat + 1} | outcome

    def log(name, own):
        samples = [sample(*key, value) for key, value in own.items()]
        header = {"status": "success", "eval": {"task": task, "model": name} | plan}
        return assay.write(f"{name}-{task}.json", json.dumps(header | {"samples": samples}))

    return [log(*each) for each in models.items()]


def predictions(assay, models, keeps_blanks=False):
    rows = (
        f"{m},q{i},{r},{i % 2},{'' if v is None else (i + 1 + v) % 2}\n"
        for m, i, r, v in rows_of(models, keeps_blanks)
    )
    return [assay.write("p.csv", "model,id,repeat,actual,predicted\n" + "".join(rows))]


LAYOUTS = [blank, absent, wide, files, logs, predictions]


def counts(result):
    return {each["model"]: (each["count"], each["expected"]) for each in result["missing"]}


def judged(assay, *words):
    done = assay(*words, "--format", "json")
    assert done.returncode in (0, 3), done.stderr
    result = json.loads(done.stdout)
    gate = result.get("comparison", result)["gate"]
    assert gate["passed"] == (done.returncode == 0)
    return gate, result


def lacking(gate):
    (requirement,) = gate["requirements"]
    return requirement["missing"], requirement["rival_missing"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("command", ["score", "compare", "ceiling", "power", "report"])
def test_every_command_counts_them_in_its_answer(assay, layout, command):
    new = runs(seed=2)
    lost = list(new.values()).count(0)
    result = assay.json(command, *layout(assay, {"old": runs(), "new": without(new, 0)}))
    assert counts(result) == {"new": (lost, 160)}
    unit = "prediction" if layout is predictions else "run"
    assert result["missing"][0]["unit"] == unit
    assert f"new lacks {lost} of 160 {unit}s" in result["answer"][-1]
    assert {"unmatched", "unscored"} & set(assay.notes(result))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("command", ["compare", "report"])
@pytest.mark.parametrize("flags", [BETTER, NO_WORSE])
def test_they_fail_a_gate(assay, layout, command, flags):
    words = [command, *layout(assay, {"old": runs(), "new": without(runs(), 0)}), *flags]
    gate, _ = judged(assay, *words)
    assert (gate["passed"], lacking(gate)) == (False, (list(runs().values()).count(0), 0))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("flags", [BETTER, NO_WORSE])
def test_a_rivals_fail_it_too_unless_dropped(assay, layout, flags):
    old = runs(share=0.1) | {(item, item % 4): None for item in range(1, 11)}
    words = ["compare", *layout(assay, {"old": old, "new": runs(share=1)}), *flags]
    gate, result = judged(assay, *words)
    assert (gate["passed"], lacking(gate)) == (False, (0, 10))
    assert "Gate failed: old lacks 10 results" in result["answer"][0]
    gate, result = judged(assay, *words, "--drop-missing")
    assert (gate["passed"], gate["partial"], counts(result)) == (True, True, {"old": (10, 160)})


@pytest.mark.parametrize("layout", [each for each in LAYOUTS if each is not wide])
@pytest.mark.parametrize("repeats", [(4, 2), (2, 4), (4, 1)])
def test_models_may_be_run_different_numbers_of_times(assay, layout, repeats):
    models = {"old": runs(repeats[0], share=0.1), "new": runs(repeats[1], share=1)}
    gate, result = judged(assay, "compare", *layout(assay, models), *BETTER)
    assert (gate["passed"], result["missing"]) == (True, [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_keeping_one_pass_of_each_item_is_not_running_once(assay, layout):
    models = {"old": runs(share=0), "new": without(runs(share=0), 0)}
    gate, _ = judged(assay, "compare", *layout(assay, models), *BETTER)
    assert (gate["passed"], lacking(gate)) == (False, (120, 0))


@pytest.mark.parametrize("layout", [blank, wide, files, logs])
def test_a_whole_repeat_of_blanks_is_missing(assay, layout):
    new = runs(share=1) | {(item, 3): None for item in range(ITEMS)}
    gate, _ = judged(assay, "compare", *layout(assay, {"old": runs(), "new": new}), *BETTER)
    assert (gate["passed"], lacking(gate)) == (False, (ITEMS, 0))


@pytest.mark.parametrize("layout", [blank, absent, wide, logs])
def test_unpaired_models_must_have_their_runs(assay, layout):
    names = layout(assay, {"old": runs(), "new": without(runs(), 0)})
    assert not judged(assay, "compare", *names, *BETTER, "--unpaired")[0]["passed"]


@pytest.mark.parametrize("layout", [blank, absent, wide, logs])
def test_runs_that_both_lack_fail_it_too(assay, layout):
    models = {"old": runs() | {(0, 1): None}, "new": runs(share=1) | {(0, 1): None}}
    gate, result = judged(assay, "compare", *layout(assay, models), *BETTER)
    assert (gate["passed"], lacking(gate)) == (False, (1, 1))
    assert counts(result) == {"old": (1, 160), "new": (1, 160)}


@pytest.mark.parametrize("layout", [blank, absent, logs])
def test_a_lone_model_has_them_counted(assay, layout):
    result = assay.json("score", *layout(assay, {"new": runs() | {(0, 1): None, (5, 2): None}}))
    assert counts(result) == {"new": (2, 160)}


def test_each_run_may_have_a_name_of_its_own(assay):
    models = {
        name: {(i, f"{name}{i}-{r}"): v for (i, r), v in own.items()}
        for name, own in {"old": runs(3), "new": runs(2)}.items()
    }
    assert assay.json("score", *absent(assay, models))["missing"] == []
    del models["new"][0, "new0-0"]
    assert counts(assay.json("score", *absent(assay, models))) == {"new": (1, 80)}


def test_each_benchmark_has_its_own_number_of_runs(assay):
    rows = [
        f"{name},{task},q{item},{repeat},{value}\n"
        for name in ("old", "new")
        for task, repeats in (("small", 4), ("large", 1))
        for (item, repeat), value in runs(repeats).items()
    ]
    header = "model,task,item,repeat,correct\n"
    assert assay.json("compare", assay.write("s.csv", header + "".join(rows)))["missing"] == []
    name = assay.write("s.csv", header + "".join(rows[1:]))
    assert counts(assay.json("compare", name)) == {"old": (1, 200)}
    assert counts(assay.json("compare", name, "--dataset", "small")) == {"old": (1, 160)}
    assert counts(assay.json("compare", name, "--dataset", "large")) == {}


def resampled(assay, sets, folds, repeats, skips=lambda *_: False):
    draw = random.Random(1)
    rows = (
        f"d{data},{name},{repeat},{f'{fold},' * (folds > 1)}{mean + draw.random() / 20}\n"
        for name, mean, count in zip(("old", "new"), (0.5, 0.9), repeats, strict=True)
        for data in range(sets)
        for repeat in range(count)
        for fold in range(folds)
        if not skips(name, data, repeat, fold)
    )
    return assay.write(
        "f.csv", f"dataset,model,repeat,{'fold,' * (folds > 1)}accuracy\n" + "".join(rows)
    )


@pytest.mark.parametrize(("sets", "folds"), [(1, 5), (8, 5), (8, 1)])
def test_repeats_of_folds_and_of_data_sets(assay, sets, folds):
    gate, result = judged(assay, "compare", resampled(assay, sets, folds, (3, 2)), *BETTER)
    assert (gate["passed"], result["missing"]) == (True, [])
    name = resampled(assay, sets, folds, (3, 3), lambda *key: key == ("new", 0, 1, 0))
    gate, result = judged(assay, "compare", name, *BETTER)
    assert (gate["passed"], counts(result)) == (False, {"new": (1, sets * folds * 3)})


def test_a_data_set_may_be_run_less_often_by_all(assay):
    name = resampled(assay, 8, 1, (5, 5), lambda _, data, repeat, fold: data == 0 and repeat > 1)
    assert assay.json("compare", name)["missing"] == []


@pytest.mark.parametrize("layout", [blank, absent, wide])
def test_missing_items_are_counted_alike(assay, layout):
    models = {"old": runs(1), "new": runs(1) | {(0, 0): None}}
    assert "new lacks 1 of 40 items" in assay.json("score", *layout(assay, models))["answer"][-1]


def test_the_answer_names_those_that_lack_most(assay):
    models = {f"m{n}": runs() | {(i, 0): None for i in range(n)} for n in range(6)}
    result = assay.json("score", *blank(assay, models))
    assert len(result["missing"]) == 5
    assert "for 5 models, and most for these: m5 lacks 5 of 160" in result["answer"][-1]


@pytest.mark.parametrize("command", ["score", "compare", "roc", "report"])
def test_blank_predictions_are_refused_or_counted(assay, command):
    rows = (f"{i % 2},{i * 7 % 10 / 10},{'' if i < 3 else i * 3 % 10 / 10}\n" for i in range(ITEMS))
    words = [
        command,
        assay.write("p.csv", "actual,old,new\n" + "".join(rows)),
        "--score",
        "old,new",
    ]
    assert "--drop-missing" in assay.refusal(*words)
    assert counts(assay.json(*words, "--drop-missing")) == {"new": (3, ITEMS)}


def test_ids_that_were_never_predicted_are_counted(assay):
    truth = assay.write("t.csv", "id,actual\n" + "".join(f"q{i},{i % 2}\n" for i in range(9)))
    new = assay.write("new.csv", "id,predicted\n" + "".join(f"q{i},{i % 2}\n" for i in range(7)))
    assert counts(assay.json("score", truth, new)) == {"new": (2, 9)}


def test_an_unfinished_rival_in_a_store_fails_a_gate(assay):
    assay.text("generate", "gaussians:rows=200", "-o", "d.csv")
    learners = ["-l", "nb", "-l", "baseline", "-l", "logistic"]
    assay.text("run", "d.csv", *learners, "--plan", "cv:folds=5,repeats=2", "--store", "s.db")
    store = sqlite3.connect(assay.folder / "s.db")
    with store:
        store.execute(
            "DELETE FROM trial WHERE kind = 'test' AND split > 6 "
            "AND entrant IN (SELECT id FROM entrant WHERE learner = 'logistic')"
        )
    store.close()
    assert counts(assay.json("score", "s.db")) == {"logistic": (3, 10)}
    words = ["compare", "s.db", "--require-better", "nb"]
    gate, _ = judged(assay, *words)
    assert (gate["passed"], lacking(gate)) == (False, (0, 3))
    assert judged(assay, *words, "--baseline", "baseline")[0]["passed"]
    assert judged(assay, *words, "--drop-missing")[0]["passed"]


def test_a_run_with_a_failed_learner_passes_no_gate(assay):
    assay.text("generate", "gaussians:rows=200", "-o", "d.csv")
    learners = ["-l", "nb", "-l", "baseline", "--external", "broken=false {train} {test} {out}"]
    done = assay("run", "d.csv", *learners, "--require-better", "nb")
    assert done.returncode != 0
    assert "Gate passed" not in done.stdout


@pytest.mark.parametrize("layout", [blank, wide, files, logs])
def test_unpaired_models_may_not_leave_items_blank(assay, layout):
    new = runs(1, share=1) | {(item, 0): None for item in range(30, ITEMS)}
    names = layout(assay, {"old": dict.fromkeys(new, 0), "new": new})
    gate, _ = judged(assay, "compare", *names, *BETTER, "--unpaired")
    assert (gate["passed"], lacking(gate)) == (False, (10, 0))


@pytest.mark.parametrize(("blanks", "lost"), [(range(30, 40), 0), ([3, *range(30, 40)], 1)])
def test_padding_below_an_unkeyed_sample_is_no_loss(assay, blanks, lost):
    rows = "".join(f"{int(i % 4 == 0)},{'' if i in blanks else 1}\n" for i in range(ITEMS))
    words = ["compare", assay.write("s.csv", "old,new\n" + rows), *BETTER]
    gate, _ = judged(assay, *words, "--unpaired")
    assert (gate["passed"], lacking(gate)) == (lost == 0, (lost, 0))
    assert lacking(judged(assay, *words)[0]) == (10 + lost, 0)


@pytest.mark.parametrize("layout", [blank, wide, logs])
@pytest.mark.parametrize("flags", [[], ["--unpaired"]])
def test_a_rival_without_any_score_is_a_rival_still(assay, layout, flags):
    models = {"best": without(runs(share=1), 1), "old": runs(share=0.1), "new": runs(share=1)}
    words = ["compare", *layout(assay, models), *BETTER, *flags]
    gate, result = judged(assay, *words)
    assert (gate["passed"], lacking(gate), counts(result)) == (
        False,
        (0, 160),
        {"best": (160, 160)},
    )
    gate, result = judged(assay, *words, "--drop-missing")
    assert (gate["passed"], [each["model"] for each in result["models"]]) == (True, ["old", "new"])


@pytest.mark.parametrize("header", ["", "Unnamed: 1", "notes"])
def test_an_empty_margin_is_no_model(assay, header):
    rows = "".join(f"q{i},,{int(i % 4 == 0)},1\n" for i in range(ITEMS))
    name = assay.write("s.csv", f"item,{header},old,new\n" + rows)
    gate, result = judged(assay, "compare", name, *BETTER)
    assert (gate["passed"], result["missing"]) == (True, [])


@pytest.mark.parametrize(
    ("key", "flags"), [("item", ["--rows", "items"]), ("fold", []), ("fold", ["--unpaired"])]
)
def test_a_rival_without_a_score_on_the_chosen_data_set(assay, key, flags):
    rows = (
        f"{data},{i},{0.2 + i % 3 / 50},{0.8 + i % 4 / 50},{'' if data == 'a' else 0.9}\n"
        for data in "ab"
        for i in range(10)
    )
    name = assay.write("s.csv", f"dataset,{key},old,new,best\n" + "".join(rows))
    words = ["compare", name, *BETTER, "--higher-is-better", *flags, "--dataset"]
    assert counts(judged(assay, *words, "a")[1]) == {"best": (10, 10)}
    assert counts(judged(assay, *words, "b")[1]) == {}


@pytest.mark.parametrize("failed", [["old"], ["new"], ["old", "new"]])
def test_a_task_whose_log_has_no_score(assay, failed):
    models = {"old": runs(share=0.1), "new": runs(share=1)}
    other = {name: dict.fromkeys(own) if name in failed else own for name, own in models.items()}
    words = ["compare", *logs(assay, models), *logs(assay, other, "u"), *BETTER]
    gate, result = judged(assay, *words)
    assert (gate["passed"], counts(result)) == (False, dict.fromkeys(failed, (160, 320)))
    assert judged(assay, *words, "--dataset", "t")[0]["passed"]


@pytest.mark.parametrize(("day", "lacks"), [(1, 0), (3, 1)])
def test_only_a_later_run_makes_up_for_an_empty_log(assay, day, lacks):
    header = {"task": "t", "model": "new", "created": f"2025-01-0{day}"}
    empty = assay.write("empty.json", json.dumps({"status": "error", "eval": header}))
    scored = logs(assay, {"new": runs()}, created="2025-01-02")
    assert len(assay.json("score", empty, *scored)["missing"]) == lacks


@pytest.mark.parametrize("flags", [[], ["--unpaired"], ["--cluster", "group"]])
@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ({"dataset": {"samples": 40}, "config": {"epochs": 3}}, 120),
        ({"dataset": {"samples": 50}, "config": {"epochs": 2}}, 100),
        ({"dataset": {"samples": 900}, "config": {"epochs": 2, "limit": 45}}, 90),
        ({"dataset": {"samples": 900, "sample_ids": [*range(41)]}, "config": {"epochs": 2}}, 82),
    ],
)
def test_a_log_lacks_what_its_header_planned(assay, plan, expected, flags):
    old = {key: value for key, value in runs(2, share=0).items() if key[0] < 30}
    names = logs(assay, {"old": old, "new": runs(2, share=1)}, **plan)
    gate, result = judged(assay, "compare", *names, *BETTER, *flags)
    assert not gate["passed"]
    assert counts(result) == {"old": (expected - 60, expected), "new": (expected - 80, expected)}


def test_unscored_answers_count_without_their_cluster(assay):
    new = runs(share=1) | {(item, 3): None for item in range(ITEMS)}
    names = logs(assay, {"old": runs(), "new": new})
    gate, _ = judged(assay, "compare", *names, *BETTER, "--cluster", "group")
    assert (gate["passed"], lacking(gate)) == (False, (ITEMS, 0))


def test_a_header_may_not_plan_without_limit(assay):
    names = logs(assay, {"new": runs()}, dataset={"samples": 1e30})
    assert "limit" in assay.refusal("score", *names)
