"""Logs of lm-evaluation-harness, Inspect and SWE-bench, through the command."""

import gzip
import io
import json
import struct
import zipfile
import zlib

import pytest

DATE = "2025-01-02T03-04-05.678"
SAMPLES = f"base/samples_my_task_{DATE}.jsonl"


def figures(result):
    """The number of items and the mean, for each result."""
    return [(r["n"], pytest.approx(r["metrics"]["mean"]["value"])) for r in result["results"]]


def documents(values, name="none", **more):
    records = [
        {"doc_id": i, "doc": {"text": 'a\u2028"}]\\', "group": {"name": i // 2}}, "resps": [["x"]]}
        | ({"filter": name, "metrics": ["acc", "norm"], "doc_hash": f"h{i}"} if name else {})
        | {"acc": value, "norm": 1}
        | more
        for i, value in enumerate(values)
    ]
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def test_first_metric_unless_another_is_named(assay):
    assay.write(SAMPLES, documents([1, 0.0, True, False]))
    assert figures(assay.json("score", SAMPLES)) == [(4, 0.5)]
    assert figures(assay.json("score", SAMPLES, "--value", "norm")) == [(4, 1)]
    assert "acc and norm" in assay.refusal("score", SAMPLES, "--value", "other")


def test_pipes_compression_and_arrays(assay):
    text = documents([1, 0, 0, 0])
    array = json.dumps([json.loads(line) for line in text.split("\n")[:-1]], indent=2)
    for content in (
        text,
        gzip.compress(text.encode()),
        array,
        text.encode("utf-16"),
        "# run\n" + text,
    ):
        assert figures(assay.json("score", "-", stdin=content)) == [(4, 0.25)]


@pytest.mark.parametrize("names", [("strict", "loose"), (None, None)])
def test_filters_are_not_pooled(assay, names):
    assay.write(SAMPLES, documents([1, 0, 0, 0], names[0]) + documents([1, 1, 1, 0], names[1]))
    assert figures(assay.json("score", SAMPLES)) == [(4, 0.25), (4, 0.75)]


def test_value_picks_a_filter(assay):
    assay.write(SAMPLES, documents([1, 0, 0, 0], "strict") + documents([1, 1, 1, 0], "loose"))
    assert figures(assay.json("score", SAMPLES, "--value", "acc,loose")) == [(4, 0.75)]


def test_unscored_is_not_zero(assay):
    result = assay.json("score", assay.write(SAMPLES, documents([1, float("nan"), None, 0])))
    assert figures(result) == [(2, 0.5)]
    assert "unscored" in assay.notes(result)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (documents([1, [0, 1]]), "line 2: 'acc' of item '1' is [0, 1], a list"),
        (documents([1, "good"]), "not a finite number"),
        (documents([1, float("inf")]), "not a finite number"),
        (documents([1, 0])[:-9], "line 2: is truncated"),
        (documents([1])[:40] + "\n" + documents([1, 0]), "line 1: is truncated"),
        (documents([1, 0]) * 2, "line 3: item '0' is there a second time"),
        (documents([None]), "no scored items"),
    ],
)
def test_bad_samples(assay, text, words):
    assert words in assay.refusal("score", assay.write(SAMPLES, text))


def test_model_is_named_by_the_results_file(assay):
    assay.write(SAMPLES, documents([1, 0]))
    assert assay.json("score", "base")["results"][0]["model"] == "base"
    totals = {"results": {}, "versions": {}, "model_name": "org/caf\u00e9"}
    name = assay.write(f"base/results_{DATE}.json", json.dumps(totals))
    assert assay.json("score", "base")["results"][0]["model"] == "org/caf\u00e9"
    assert "--log_samples" in assay.refusal("score", name)


def test_two_runs_are_repeats(assay):
    assay.write(SAMPLES, documents([1, 0]))
    assay.write(SAMPLES.replace("2025", "2026"), documents([1, 1]))
    assert figures(assay.json("score", "base")) == [(2, 0.75)]
    assert "twice" in assay.refusal("score", SAMPLES, SAMPLES)


def test_different_documents_are_not_paired(assay):
    assay.write(SAMPLES, documents([1, 0]))
    assay.write(SAMPLES.replace("base", "tuned"), documents([1, 0], doc_hash="other"))
    assert "doc_hash" in assay.refusal("compare", "base", "tuned")


def test_clusters_match_those_of_a_table(assay):
    values = [1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 1]
    rows = "".join(f"m,{i},{value},g{i // 2}\n" for i, value in enumerate(values))
    table = assay.write("long.csv", "model,item,value,group\n" + rows)
    expected = assay.json("score", table, "--cluster", "group")["results"][0]["metrics"]
    assay.write(SAMPLES, documents(values))
    found = assay.json("score", SAMPLES, "--cluster", "group.name")["results"][0]["metrics"]
    assert found["mean"]["low"] == pytest.approx(expected["mean"]["low"])
    assert "no field 'absent'" in assay.refusal("score", SAMPLES, "--cluster", "absent")


def header(status="success"):
    return {"version": 2, "status": status, "eval": {"task": "quiz", "model": "lab/m"}}


def sample(item, value, epoch=1):
    return {"id": item, "epoch": epoch, "scores": {"match": {"value": value}}}


GRADED = [sample(f"\u00e9{i}", grade) for i, grade in enumerate("CPIN")]


def archive(entries, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as file:
        for name, content in entries:
            with file.open(name, "w", force_zip64=True) as entry:
                entry.write(json.dumps(content).encode())
    return packed.getvalue()


def zstd_archive(entries):
    """Method 93, each entry a frame of one raw block."""
    body = directory = b""
    for name, content in entries:
        plain = json.dumps(content).encode()
        frame = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(plain))
        frame += (len(plain) << 3 | 1).to_bytes(3, "little") + plain
        sizes = (zlib.crc32(plain), len(frame), len(plain), len(name), 0)
        facts = struct.pack("<3HI3I2H", 63, 0, 93, 0, *sizes)
        directory += b"PK\1\2?\0" + facts + struct.pack("<10xI", len(body)) + name.encode()
        body += b"PK\3\4" + facts + name.encode() + frame
    end = struct.pack("<4x2H2IH", len(entries), len(entries), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + end


def sample_entries(samples):
    return [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(header() | {"samples": GRADED}),
        archive([("summaries.json", GRADED), ("header.json", header())]),
        zstd_archive([("summaries.json", GRADED), ("header.json", header())]),
        archive(
            [
                *sample_entries(GRADED),
                ("summaries.json", [{"id": s["id"], "epoch": 1} for s in GRADED]),
                ("header.json", header()),
            ]
        ),
    ],
    ids=["json", "deflate", "zstd", "bare summaries"],
)
def test_inspect_containers(assay, content):
    assert figures(assay.json("score", "-", stdin=content)) == [(4, 0.375)]
    assert "truncated" in assay.refusal("score", "-", stdin=content[:-30])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_killed_run_and_repeated_names(assay):
    entries = sample_entries([sample(1, "I"), sample(2, "I"), sample(1, "C")])
    content = archive([("_journal/start.json", {"eval": header()["eval"]}), *entries])
    result = assay.json("score", assay.write("run.eval", content))
    assert figures(result) == [(2, 0.5)]
    assert "incomplete" in assay.notes(result)


def test_bad_checksum(assay):
    content = archive([("summaries.json", GRADED), ("header.json", header())], zipfile.ZIP_STORED)
    assay.write("run.eval", content.replace(b'"value": "I"', b'"value": "C"'))
    assert "CRC" in assay.refusal("score", "run.eval")


def test_epochs_are_repeats(assay):
    samples = [sample(1, "C"), sample(1, "C", 2), sample(2, "I"), sample(2, None, 2)]
    assay.write("run.json", json.dumps(header() | {"samples": samples}))
    assert figures(assay.json("score", "run.json")) == [(2, 0.5)]


def test_scorers_and_dictionaries(assay):
    samples = [
        {"id": i, "scores": {"match": {"value": "C"}, "judge": {"value": {"a": 0, "b": i}}}}
        for i in range(2)
    ]
    assay.write("run.json", json.dumps(header() | {"samples": samples}))
    for value, mean in [("match", 1), ("accuracy", 1), ("judge", 0), ("judge.b", 0.5), ("b", 0.5)]:
        assert figures(assay.json("score", "run.json", "--value", value)) == [(2, mean)]


def test_resolved_ids_need_a_total(assay):
    name = assay.write("agent/results/results.json", '{"no_logs": [], "resolved": ["a-1", "a-2"]}')
    assay.write("ids.txt", "instance_id\na-1\na-2\nb-1\nb-2\n")
    assert "--all-items" in assay.refusal("score", name)
    assert "name 2" in assay.refusal("score", name, "--all-items", 1)
    assert figures(assay.json("score", name, "--all-items", "ids.txt")) == [(4, 0.5)]
    result = assay.json("score", name, "--all-items", 10)
    assert (figures(result), result["results"][0]["model"]) == ([(10, 0.2)], "agent")
    other = assay.write("other/results.json", '{"resolved": ["b-1"]}')
    assert "--all-items" in assay.refusal("score", name, other)


def test_report_gives_the_total(assay):
    report = {"total_instances": 5, "resolved_ids": ["a-1"], "unresolved_ids": ["a-2", "a-3"]}
    assay.write("m.run.json", json.dumps(report))
    assay.write("other/results.json", '{"resolved": ["a-2", "b-1"]}')
    result = assay.json("score", "m.run.json", "other")
    assert sorted(r["metrics"]["mean"]["value"] for r in result["results"]) == [0.2, 0.4]
    assert {"counted-as-failed", "assumed-items"} <= set(assay.notes(result))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("lm-eval/samples_gsm8k*", [(10, 0.1), (10, 0.8)]),
        ("lm-eval/samples_hendrycks*", [(200, 0)]),
        ("lm-eval/gemma3-base/samples*", [(3, 2 / 3)]),
        ("lm-eval/gemma3-tuned/samples*", [(3, 1 / 3)]),
        ("inspect/log_streaming.eval", [(2, 0.75)]),
        ("inspect/*popularity*", [(100, 0.63)]),
        ("inspect/*qwen*", [(3, 1 / 3)]),
        ("inspect/*sonnet*", [(5, 1)]),
        ("inspect/*R-Eval_1da*", [(26, 3.5 / 26)]),
        ("inspect/*R-Eval_db2*", [(26, 15 / 26)]),
    ],
)
def test_real_logs(assay, data, pattern, expected):
    paths = (data / "logs").glob(pattern)
    assert figures(assay.json("score", *paths, "-m", "mean")) == expected


def test_real_leaderboard(assay, data):
    path = data / "leaderboards/swebench/info_for_leaderboard.json"
    expected = {
        model: pytest.approx(sum(item["resolved"] for item in items.values()) / len(items))
        for model, items in json.loads(path.read_text()).items()
    }
    results = assay.json("score", path, "--cluster", "repo")["results"]
    assert {r["model"]: r["metrics"]["mean"]["value"] for r in results} == expected
