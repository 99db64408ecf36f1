"""Folders of logs: which runs are one model, and what a damaged log does to the rest."""

import json

import pytest
from test_log_headlines import (
    DATE,
    headline,
    inspect_header,
    inspect_samples,
    passes,
    write_inspect,
    write_lm_eval,
    write_promptfoo,
    write_terminal_bench,
)

GATE = ["--require-no-worse", "new", "--tolerance", "0.2"]


def run(assay, name, values, first=0, **more):
    """An Inspect log, whose items are numbered from `first`."""
    header = inspect_header({"accuracy": {"value": sum(values) / len(values)}}, **more)
    samples = [each | {"id": each["id"] + first} for each in inspect_samples([[v] for v in values])]
    return write_inspect(assay, header, samples, name)


def gate(assay, *words):
    done = assay("compare", *words, *GATE, "--format", "json")
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert done.returncode == (0 if result["gate"]["passed"] else 3)
    return result["gate"]["passed"], result


def test_runs_in_one_folder_are_repeats(assay):
    for seed in range(3):
        run(
            assay,
            f"logs/a{seed}.eval",
            [1, seed > 0],
            model="a",
            model_generate_config={"seed": seed},
        )
        run(assay, f"logs/{seed}/b.eval", [0, seed > 1], model="b")
    assert headline(assay.json("score", "logs")) == pytest.approx({"a": 5 / 6, "b": 1 / 6})


@pytest.mark.parametrize(
    "inputs",
    [
        ["runs/old/logs", "runs/new/logs/"],
        ["runs"],
        [f"runs/{side}/logs/{task}/1.eval" for side in ("old", "new") for task in "tu"],
    ],
)
def test_one_name_in_two_folders_is_two_models(assay, inputs):
    for task in "tu":
        run(assay, f"runs/old/logs/{task}/1.eval", [1, 1, 0], task=task)
        run(assay, f"runs/new/logs/{task}/1.eval", [1, 0, 0], task=task)
    means = {m["model"]: m["mean"]["value"] for m in assay.json("compare", *inputs)["models"]}
    assert means == pytest.approx({"old": 2 / 3, "new": 1 / 3})


def test_folders_of_several_models_or_of_other_tasks(assay):
    for folder, task in {"x": "t", "y": "t", "z": "u"}.items():
        for model in "ab":
            run(assay, f"{folder}/{model}.eval", [1, 0], model=model, task=task)
    assert set(headline(assay.json("score", "x", "y"))) == {"a (x)", "a (y)", "b (x)", "b (y)"}
    assert set(headline(assay.json("score", "x", "z"))) == {"a", "b"}


def test_two_files_of_one_model_are_compared(assay):
    names = run(assay, "base.eval", [1, 0, 0]), run(assay, "tuned.eval", [1, 1, 0])
    assert assay.json("compare", *names)["leader"] == "tuned"


def test_other_settings_make_another_model_and_show_no_secret(assay):
    for n, task in enumerate("tutu"):
        more = {
            "model_generate_config": {"temperature": n // 2},
            "model_args": {"api_key": f"sk{n}"},
        }
        run(assay, f"logs/{n}.eval", [1, n // 2], task=task, **more)
    assert headline(assay.json("score", "logs")) == {
        "m (temperature=0)": 0.5,
        "m (temperature=1)": 1,
    }


def test_other_task_args_make_another_task(assay):
    for language, value in {"en": 1, "fr": 0}.items():
        run(assay, f"logs/{language}.eval", [1, value], task_args={"n": 1, "language": language})
    names = {each["dataset"] for each in assay.json("score", "logs")["results"]}
    assert {"t (language=en)", "t (language=fr)"} <= names


def test_the_last_attempt_counts(assay):
    run(assay, "logs/b_X.eval", [1, 1, 0, 1], task_id="X", created="2025-01-03")
    run(assay, "logs/c_X.eval", [0, 0], task_id="X", created="2025-01-02")
    assay.write("logs/a_X.eval", b"PK\3\4 cut short")
    result = assay.json("score", "logs")
    assert (headline(result), result["missing"]) == ({"m": 0.75}, [])


def test_shards(assay):
    run(assay, "logs/x.shards/0/a.eval", [0, 0], created="2025-01-01")
    run(assay, "logs/x.shards/0/b.eval", [1, 0], created="2025-01-02")
    run(assay, "logs/x.shards/1/a.eval", [1, 1, 1], first=2)
    result = assay.json("score", "logs")
    assert (headline(result), result["results"][0]["n"]) == ({"m": 0.8}, 5)
    assert "incomplete" in assay.notes(result)
    run(assay, "logs/x.eval", [1, 0, 1, 1, 0])
    assert headline(assay.json("score", "logs")) == {"m": 0.6}


def test_a_trial_on_few_items_yields_to_the_full_run(assay):
    run(assay, "logs/a.eval", [1], dataset={"samples": 4}, config={"limit": 1})
    run(assay, "logs/b.eval", [0, 1, 0, 0], dataset={"samples": 4})
    result = assay.json("score", "logs")
    assert (headline(result), result["missing"]) == ({"m": 0.25}, [])


def test_a_table_beside_logs_does_not_hide_them(assay):
    run(assay, "logs/a.eval", [1, 0])
    assay.write("logs/summary.csv", "model,accuracy\nx,0.9\ny,0.8\n")
    assert headline(assay.json("score", "logs")) == {"m": 0.5}


def test_different_scorers_are_asked_about(assay):
    run(assay, "old/a.eval", [1, 0, 1])
    samples = [{"id": i, "scores": {"judge": {"value": 1}}} for i in range(3)]
    header = {"status": "success", "eval": {"task": "t", "model": "m"}}
    assay.write("new/a.json", json.dumps(header | {"samples": samples}))
    assert "--value s,judge" in assay("compare", "old", "new").stderr
    assert assay.json("compare", "old", "new", "--value", "s,judge")["leader"] == "new"


def test_different_reducers_are_asked_about(assay):
    run(assay, "old/a.eval", [1, 0, 0], reducer="max")
    run(assay, "new/a.eval", [1, 0, 1])
    assert "--metric mean" in assay("compare", "old", "new").stderr
    assert assay.json("compare", "old", "new", "--metric", "mean")["leader"] == "new"


@pytest.fixture
def suite(assay):
    """Two checkpoints of one name, alike on two tasks."""
    for folder in "old", "new":
        for task in "tu":
            run(assay, f"{folder}/{task}.eval", [1, 1, 0] * 40, task=task)
    assert gate(assay, "old", "new")[0]


@pytest.mark.usefixtures("suite")
@pytest.mark.parametrize("sides", [["new"], ["old"], ["old", "new"]])
@pytest.mark.parametrize("kept", [0, 1, 300, -20])
def test_a_damaged_log_is_named_and_fails_the_gate(assay, sides, kept):
    for side in sides:
        path = assay.folder / side / "u.eval"
        path.write_bytes(path.read_bytes()[:kept])
    passed, result = gate(assay, "old", "new")
    assert not passed
    assert {each["model"] for each in result["missing"]} == set(sides)
    assert all(f"{side}/u.eval" in json.dumps(result["notes"]) for side in sides)
    assert gate(assay, "old", "new", "--drop-missing")[0]


@pytest.mark.usefixtures("suite")
def test_a_run_that_an_eval_set_never_began(assay):
    plan = {"eval_set_id": "e", "tasks": [{"name": "v", "task_id": "V", "model": "m"}]}
    for side in "old", "new":
        assay.write(f"{side}/eval-set.json", json.dumps(plan))
    assert not gate(assay, "old", "new")[0]
    assert gate(assay, "old", "new", "--exclude", "v")[0]


@pytest.mark.usefixtures("suite")
def test_invalidated_samples_stay_in_the_figure_and_fail_the_gate(assay):
    samples = inspect_samples([[1], [1], [0]] * 40)
    header = inspect_header({"accuracy": {"value": 2 / 3}}) | {"invalidated": True}
    marked = [samples[0] | {"invalidation": {"author": "x"}}, *samples[1:]]
    write_inspect(assay, header, marked, "new/t.eval", summaries=samples)
    passed, result = gate(assay, "old", "new")
    assert (passed, result["pairs"][0]["difference"]["value"]) == (False, 0)


@pytest.mark.parametrize("harm", ["lines", "bytes", "totals", "absent"])
def test_harm_to_a_run_of_lm_eval_fails_the_gate(assay, harm):
    tasks = {"t": passes(200, 300), "u": passes(200, 300)}
    write_lm_eval(assay, tasks, "old")
    write_lm_eval(assay, tasks, "new")
    assert gate(assay, "old", "new")[0]
    path = assay.folder / (
        f"new/results_{DATE}.json" if harm == "totals" else f"new/samples_u_{DATE}.jsonl"
    )
    text = path.read_text()
    if harm == "absent":
        path.unlink()
        write_lm_eval(assay, {"t": tasks["t"]}, "new")
    else:
        path.write_text("".join(text.splitlines(True)[:50]) if harm == "lines" else text[:-9])
    passed, result = gate(assay, "old", "new", "--value", "acc")
    assert (passed, [each["model"] for each in result["missing"]]) == (False, ["new"])


@pytest.mark.parametrize(
    "task", [("acc", "mean", [0] * 300, 0), ("acc", "median", [0] * 299 + [1], 0)]
)
def test_a_task_with_only_a_total_cannot_collapse_unseen(assay, task):
    others = {"t": passes(200, 300), "v": passes(200, 300)}
    write_lm_eval(assay, others | {"u": passes(200, 300)}, "old")
    write_lm_eval(assay, others | {"u": task}, "new")
    if task[1] == "mean":
        (assay.folder / f"new/samples_u_{DATE}.jsonl").unlink()
    assert not gate(assay, "old", "new")[0]


def test_a_folder_with_nothing_readable_is_refused(assay):
    assay.write("logs/a.eval", b"PK\3\4 cut short")
    assert "logs/a.eval: is a damaged" in assay.refusal("score", "logs")


def test_damage_that_leaves_no_rival_is_named(assay):
    run(assay, "logs/a.eval", [1, 0])
    assay.write("logs/b.eval", b"PK\3\4 cut short")
    assert "logs/b.eval: is a damaged" in assay.refusal("compare", "logs")


def test_the_result_does_not_depend_on_the_threads(assay):
    for n in range(24):
        run(
            assay,
            f"logs/{n}.eval",
            [n * i % 3 == 0 for i in range(9)],
            model=f"m{n % 4}",
            task=f"t{n % 3}",
        )
    one, four = (assay.json("score", "logs", "--threads", n) for n in (1, 4))
    assert one["results"] == four["results"]


def test_what_an_answer_cost(assay):
    usage = {"m": {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10, "total_cost": 0.5}}
    usage["grader"] = {"total_tokens": 99}
    samples = [each | {"model_usage": usage} for each in inspect_samples([[1], [0]])]
    write_inspect(assay, inspect_header({"accuracy": {"value": 0.5}}), samples)
    write_terminal_bench(assay, "agent/1", enumerate([True, False]))
    write_promptfoo(assay, "out.json", [("gpt", "p", "a")], "ab")
    for name, price, mean in [
        ("run.eval", "tokens", 10),
        ("run.eval", "cost", 0.5),
        ("agent", "tokens", 101),
        ("out.json", "cost", 0.01),
    ]:
        assert list(headline(assay.json("score", name, "--value", price)).values()) == [mean]


def test_price_and_subgroups_come_from_the_logs(assay):
    for model, tokens in {"cheap": 10, "waste": 90}.items():
        samples = inspect_samples([[1], [0], [1], [1]], kind="aabb")
        samples = [each | {"model_usage": {model: {"total_tokens": tokens}}} for each in samples]
        header = inspect_header({"accuracy": {"value": 0.75}}, model=model)
        write_inspect(assay, header, samples, f"logs/{model}.eval")
    models = assay.json("compare", "logs", "--price", "tokens")["models"]
    assert {m["model"]: m["on_frontier"] for m in models} == {"cheap": True, "waste": False}
    assert "it offers s and tokens" in assay.refusal("compare", "logs", "--price", "cost")
    assert "kind" in assay.text("compare", "logs", "--by", "kind")
    assert "no field 'other'" in assay.refusal("compare", "logs", "--by", "other")
