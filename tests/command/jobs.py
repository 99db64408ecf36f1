"""Small inputs of every kind, and command lines that use every part of assay on them.

Learners, plans and the like come from `assay list`, so a new one is covered at once. Jobs write
only in the folder `out`.
"""

import csv
import gzip
import io
import json
import lzma
import random
import shlex
import zipfile

import pandas as pd

HALVES = "--plan cv:folds=2"
FEW = "--resamples 100"
QUICK_SETTINGS = {"forest": "forest:trees=3"}
OTHER_TARGETS = (
    "labels.csv --labels ';'",
    "quantiles.csv",
    "rankings.csv --query query",
    "times.csv --event event",
)
COPY_FIRST = "awk -F, 'NR > 1 {print NR}' {test} > {out}"


def as_csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def as_saved(save):
    content = io.BytesIO()
    save(content)
    return content.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_zip(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in entries.items():
            file.writestr(name, json.dumps(content))
    return packed.getvalue()


def as_zstd(content, runs=0):
    """One frame (RFC 8878): `runs` blocks of 128 KiB of line ends, then the content as it is."""
    run = (2 | 131072 << 3).to_bytes(3, "little") + b"\n"
    last = (1 | len(content) << 3).to_bytes(3, "little") + content
    return b"\x28\xb5\x2f\xfd\x00\x58" + run * runs + last


def data_sets(count, name, draw):
    def row(i, target):
        size = round(i % 3 + draw.gauss(0, 0.6), 3)
        age = "" if i == 7 else draw.randrange(9)
        return [size, age, name(draw.choice("uvw")), target(i, size)]

    header = [name("size"), name("age"), name("kind"), name("y")]
    targets = {
        "two": lambda i, size: name("ab"[i % 3 > 0]),
        "many": lambda i, size: name("abc"[i % 3]),
        "values": lambda i, size: round(2 * size + draw.random(), 3),
    }
    rows = {key: [row(i, target) for i in range(count)] for key, target in targets.items()}
    files = {f"{key}.csv": as_csv(header, rows[key]) for key in rows}
    files["roles.csv"] = as_csv(
        ["group", "when", "weight", "part", *header],
        [
            [name(f"g{i // 3}"), f"{1900 + i % 999}-02-03", 1 + i % 2, i // 3 % 2, *rest]
            for i, rest in enumerate(rows["two"])
        ],
    )
    files["leaky.csv"] = as_csv(
        [name("copy"), *header], [[row[-1], *row] for row in rows["two"][: count // 2] * 2]
    )
    return files


def results(count, name, draw):
    models = [name(model) for model in ("first", "second", "third")]

    def chance(i):
        return round(min(max(draw.gauss(0.35 + 0.3 * (i % 2), 0.2), 0.01), 0.99), 4)

    def long(header, cells):
        rows = [[model, i, *cells(i)] for model in models for i in range(count)]
        return as_csv(["model", "id", *header], rows)

    def shares(i):
        first = chance(i)
        return [first, round((1 - first) * 0.7, 6), round((1 - first) * 0.3, 6)]

    return {
        "binary.csv": long(
            ["actual", "probability", "site", "w", "part"],
            lambda i: [i % 2, chance(i), name(f"s{i // 3}"), 1 + i % 3, name("pq"[i // 2 % 2])],
        ),
        "many.csv": long(
            ["actual", "predicted"], lambda i: [name("abcde"[i % 5]), name("abcde"[i % 7 % 5])]
        ),
        "classes.csv": long(
            ["actual", *("prob_" + name(c) for c in "abc")],
            lambda i: [name("abc"[i % 3]), *shares(i)],
        ),
        "numbers.csv": long(["actual", "predicted"], lambda i: [i + 0.5, i + chance(i)]),
        "labels.csv": long(
            ["actual", "predicted"],
            lambda i: [f"{name('ab'[i % 2])};{name('c')}", name("abc"[draw.randrange(3)])],
        ),
        "quantiles.csv": long(
            ["actual", "q10", "q90"], lambda i: [i + 0.5, i + chance(i), i + 1 + chance(i)]
        ),
        "rankings.csv": long(
            ["query", "relevance", "score"], lambda i: [name(f"q{i // 4}"), i % 3, chance(i)]
        ),
        "times.csv": long(["time", "event", "risk"], lambda i: [1 + i // 2, i % 3 % 2, chance(i)]),
        "items.csv": as_csv(
            ["item", *models],
            [
                [name(f"q{i}"), *(int(draw.random() < p) for p in (0.9, 0.7, 0.4))]
                for i in range(count)
            ],
        ),
        "tasks.csv": as_csv(
            ["dataset", *models],
            [[name(f"d{i}"), *(chance(m) for m in range(3))] for i in range(count // 3)],
        ),
        "folds.csv": as_csv(
            ["model", "repeat", "fold", "accuracy"],
            [[model, i // 2, i % 2, chance(i)] for model in models for i in range(10)],
        ),
        "suite.csv": as_csv(
            ["model", "task", "item", "topic", "usd", "correct"],
            [
                [m, name("xy"[i < 8]), name(f"q{i // 2}"), name("pq"[i // 2 % 2]), 1 + i, i % 3 % 2]
                for m in models
                for i in range(20)
            ],
        ),
        "weights.csv": as_csv(["task", "weight"], [[name("x"), 1], [name("y"), 2]]),
        "repeats.csv": as_csv(
            ["model", "item", "repeat", "score"],
            [[m, name(f"q{i // 3}"), i % 3, chance(i)] for m in models for i in range(count)],
        ),
        "costs.csv": as_csv(["actual", 0, 1], [[0, 0, 1], [1, 5, 0]]),
    }


def other_formats(count, draw):
    rows = [(round(i % 2 + draw.random(), 3), "uv"[i % 3 > 0], i % 2) for i in range(count)]
    body = "".join(f"{size},{kind},{label}\n" for size, kind, label in rows)
    table = ("size,kind,y\n" + body).encode()
    records = [{"size": size, "kind": kind * 20, "y": label} for size, kind, label in rows[:8]]
    frame = pd.DataFrame(rows, columns=["size", "kind", "y"]).astype({"kind": "category"})
    return {
        "d.csv.gz": gzip.compress(table),
        "d.csv.xz": lzma.compress(table, preset=0),
        "d.csv.zst": as_zstd(table[:100_000].rpartition(b"\n")[0]),
        "wide.csv": table.decode().replace(",", ";").replace(".", ",").encode("utf-16"),
        "latin.csv": table.replace(b"u", b'"\xe9""\n"'),
        "d.arff": "@relation d\n@attribute size numeric\n@attribute kind {u,v}\n"
        "@attribute y {0,1}\n@data\n{0 1,2 1}\n" + body,
        "d.names": "0, 1.\nsize: continuous.\nkind: u, v.\n",
        "d.data": body,
        "d.svm": "".join(f"{label} 1:{size} {2 + label}:1\n" for size, _, label in rows),
        "d.jsonl": as_lines(records),
        "d.parquet": as_saved(frame.to_parquet),
        "d.feather": as_saved(frame.to_feather),
        "d.xlsx": as_saved(frame[:1000].to_excel),
    }


def harness_files():
    """A folder with a group, a corpus metric, a damaged file, and several harnesses."""
    date = "2025-01-01T00"
    results = {name: {"f1,none": 0.5} for name in "gab"}
    records = ({"doc_id": i, "f1": [i < 2, i % 2]} for i in range(4))
    samples = [{"id": i, "scores": {"s": {"value": i}}} for i in range(2)]
    stat = {"name": {"name": "exact_match", "split": "test"}, "sum_squared": 1, "mean": 1}
    test = {"promptIdx": 0, "provider": {"id": "p"}, "prompt": {}, "success": True}
    logs = {
        f"m/results_{date}.json": {
            "results": results,
            "versions": {},
            "group_subtasks": {"g": ["a", "b"]},
        },
        "helm/stats.json": [stat],
        "helm/per_instance_stats.json": [{"instance_id": "a", "stats": [stat]}],
        "agent/1/results.json": {"results": [{"task_id": "a", "is_resolved": True}]},
        "light.json": {"config_general": {}, "results": {"t|0": {"acc": 0.5}}},
        "promptfoo.json": {"results": {"results": [test, test]}},
        "mteb/A.json": {"task_name": "A", "scores": {"test": [{"main_score": 0.5}]}},
    }
    for n in range(2):
        run = {"task": "t", "model": "m", "model_args": {"n": n}}
        logs[f"{n}.json"] = {"status": "success", "eval": run, "samples": samples}
    files = {name: json.dumps(log, indent=2) for name, log in logs.items()}
    files |= {f"m/samples_a_{date}.jsonl": as_lines(records), "damaged.json": "{"}
    return {f"harnesses/{name}": text for name, text in files.items()}


def tools_files():
    samples = [{"id": i, "epoch": 1, "scores": {"m": {"value": v}}} for i, v in enumerate("CIC")]
    header = {"version": 2, "status": "success", "eval": {"task": "quiz", "model": "m"}}
    document = {"doc": {}, "resps": [], "filter": "none", "metrics": ["acc"]}
    return harness_files() | {
        "samples_task.jsonl": as_lines({"doc_id": i, **document, "acc": i % 2} for i in range(3)),
        "logs/m/samples_task.jsonl": as_lines([{"doc_id": 0, **document, "acc": 1}]),
        "inspect.json": json.dumps(header | {"samples": samples}),
        "inspect.eval": as_zip({"summaries.json": samples, "header.json": header}),
        "swe.json": '{"total_instances": 3, "resolved_ids": ["a-1"], "unresolved_ids": ["a-2"]}',
        "weka_run.csv": "inst#,actual,predicted,error,prediction\n"
        "1,1:no,1:no,,0.9\n2,1:no,2:yes,+,0.8\n3,2:yes,2:yes,,1\n",
        "weka_study.csv": "Key_Dataset,Key_Run,Key_Scheme,Key_Scheme_options,Percent_correct\n"
        + "".join(f"d,{run},w.{name},'',{run}\n" for name in "AB" for run in (1, 2, 3)),
        "search.csv": "params,split0_test_f1,split1_test_f1\n{'k': 1},0.5,0.7\n{'k': 2},0.9,0.8\n",
        "aslib/algorithm_runs.arff": "@relation r\n@attribute instance_id string\n"
        "@attribute repetition numeric\n@attribute algorithm string\n@attribute secs numeric\n"
        "@attribute runstatus {ok,crash}\n@data\n"
        "x,1,A,10,ok\ny,1,A,20,ok\nx,1,B,1,crash\ny,1,B,2,ok\n",
        "aslib/description.txt": "performance_measures:\n- secs\nmaximize: [false]\n"
        "performance_type:\n  - runtime\nalgorithm_cutoff_time: 100\n",
        "resamples/A_rmse.csv": "Resamples:,0,1\nx,1,3\ny,5,7\n",
        "resamples/B_rmse.csv": "Resamples:,0,1\ny,9,9\nx,3,3\n",
    }


def write_inputs(assay, rows=24, name=str):
    """`name` changes the names of columns, classes, models and items."""
    draw = random.Random(1)
    files = data_sets(rows, name, draw) | results(rows, name, draw) | other_formats(rows, draw)
    for path, content in (files | tools_files()).items():
        assay.write(path, content)
    (assay.folder / "out").mkdir()


def write_saved_inputs(assay):
    """Those that assay itself writes."""
    study = f"run two.csv -l 1r -l nb {HALVES}"
    for line in (
        f"{study} --store first.db --shard 1/2",
        f"{study} --store second.db --shard 2/2",
        f"{study} --store whole.db --save-predictions saved.csv --save-scores scores.csv",
        "run two.csv -l nb --plan bootstrap:repeats=4 --save-predictions resampled.csv",
    ):
        assay.text(*line.split())


def reading_jobs():
    for path in other_formats(9, random.Random(1)):
        yield f"model {path} -l 1r --plan training"
    for path in {path.split("/")[0]: 0 for path in tools_files()}:
        yield f"score {path}"
    for path in ("whole.db", "saved.csv", "scores.csv", "repeats.csv"):
        yield f"report {path} {FEW} --format html"


def training_jobs(listing):
    for learner in listing["learners"]:
        spec = QUICK_SETTINGS.get(learner["name"], learner["name"])
        for path, problem in (
            ("two", "classification"),
            ("many", "classification"),
            ("values", "regression"),
        ):
            if learner[problem]:
                yield f"run {path}.csv -l {spec} {HALVES} {FEW}"
                yield f"model {path}.csv -l {spec} {HALVES} --format html"
    yield "model values.csv -l linear:size=1"
    yield "model two.csv -l svm:kernel=linear"
    yield "run many.csv -l nb -l knn -l 1r -l baseline --plan loo"
    yield f"run leaky.csv two.csv -l nb -l knn:k=[1,3] {HALVES} --format html"
    yield f"run roles.csv -l c45 -l nb --group group --weight weight --ignore when,part {HALVES}"
    yield "run two.csv -l 1r --test-data two.csv --save-predictions out/p --save-scores out/s"
    yield "run two.csv -l 1r -l nb --plan bootstrap:repeats=3"
    yield f"run two.csv -l 1r {HALVES} --store out/run.db"
    yield f"run two.csv -l 1r -l nb {HALVES} --store whole.db"
    yield f"run values.csv --plan holdout --external {shlex.quote('count=' + COPY_FIRST)}"
    yield "merge first.db second.db -o out/merged.db"
    needs = {
        "time": "time --time when",
        "column": "column:name=part",
        "test-data": "test-data --test-data roles.csv",
    }
    for plan in listing["plans"]:
        spec = needs.get(plan["name"], plan["name"])
        yield f"split roles.csv --plan {spec} --save-splits out/s.csv"
    yield f"curve two.csv -l knn --over k=1,3 {HALVES} --format html"
    yield f"curve values.csv -l linear --over rows {HALVES} --format html"
    yield "decompose two.csv -l nb --resamples 4 --format html"
    yield "decompose noise:rows=20 -l knn --over k=1,3 --resamples 4 --test-rows 9 --format html"
    yield "decompose resampled.csv"
    yield "quiz two.csv -l c45 --save-sheet out/sheet.csv"
    for generator in listing["generators"]:
        yield f"generate {generator['name']}:rows=3"


def analysis_jobs(listing):
    for kind in ("binary", "classes", "numbers", "items", "tasks", "folds", "repeats"):
        for command in ("score", "compare", "ceiling"):
            few = "" if command == "ceiling" else FEW
            yield f"{command} {kind}.csv {few} --format html"
    for start in OTHER_TARGETS:
        yield from (f"{command} {start} {FEW} --format html" for command in ("score", "compare"))
    yield f"score binary.csv --by part --cluster site --weight w --cost-matrix costs.csv {FEW}"
    yield f"compare binary.csv -m auc --cluster site {FEW}"
    yield "compare items.csv --unpaired"
    yield "score suite.csv -m pass@1,pass@2 --by topic --task-weights weights.csv --only *"
    yield "compare suite.csv -m pass@2 --by topic --price usd --format html"
    yield f"roc binary.csv --cost-fn 4 {FEW} --plot out"
    yield f"roc binary.csv --max-fpr 0.3 {FEW} --plot out/roc.svg"
    yield "power --difference 0.03 --sd 0.4 --format html"
    yield "power items.csv"
    yield "interval 3 10"
    yield "list"
    yield "help run"
    for format in listing["formats"]:
        if format["name"] not in ("pdf", "png"):  # librsvg aborts if it runs out of memory
            yield f"compare tasks.csv -o out/report{format['extension']}"


def method_jobs(assay, listing):
    """Each metric, test and interval, on the first input that suits it."""
    scored = ("binary.csv --cost-matrix costs.csv", "classes.csv", "numbers.csv", *OTHER_TARGETS)
    measured = [f"binary.csv -m {metric}" for metric in ("accuracy", "auc", "f1", "brier", "ks")]
    measured += ["binary.csv --cluster site", "binary.csv --cluster site --time w"]
    compared = ("folds.csv", "tasks.csv --baseline first", "tasks.csv", *measured)
    compared += ("folds.csv --unpaired", "items.csv --unpaired", "suite.csv -m mean")
    starts = {
        "metrics": [f"score {start} {FEW} -m" for start in scored],
        "intervals": [
            f"score {start} {FEW} --interval" for start in (*measured, "many.csv", "items.csv")
        ]
        + [f"run two.csv -l nb --plan {plan} --interval" for plan in ("cv:folds=3", "loo")],
        "tests": [f"compare {start} {FEW} --test" for start in compared]
        + ["compare tasks.csv --rope 0.01 --test", f"run two.csv -l nb -l 1r {FEW} --test"]
        + ["run two.csv -l nb -l 1r --plan loo --test"],
    }
    for topic in starts:
        for entry in listing[topic]:
            lines = (f"{start} {entry['name']}" for start in starts[topic])
            line = next((line for line in lines if assay(*shlex.split(line)).returncode == 0), None)
            assert line, f"no input here suits {entry['name']}"
            yield line
