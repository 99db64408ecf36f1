"""--external: any program as a learner."""

import csv
import importlib.util
import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

ROWS = "x,y\n" + "".join(f"{i},{'a' if i < 12 else 'b'}\n" for i in range(20))
HALVES = ("--plan", "cv:folds=2")


def each_row(line, header=None):
    """A command that writes an awk expression for each test row."""
    start = f'NR == 1 {{print "{header}"}} ' if header else ""
    return f"awk -F, '{start}NR > 1 {{print {line}}}' {{test}} > {{out}}"


TRUTH = '($1 < 12 ? "a" : "b")'
PERFECT = each_row(TRUTH)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """An awkward TMPDIR, which must be left empty."""
    folder = tmp_path / 'it\'s a "$(touch made)" folder'
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert eventually(lambda: not list(folder.iterdir()))


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def run(assay, command, *words, rows=ROWS, status=0):
    data = assay.write("d.csv", rows)
    done = assay("run", data, "--external", f"mine={command}", *words, "--format", "json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def value(result, metric="accuracy", learner=-1):
    return result["results"][learner]["metrics"][metric]["value"]


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "command",
    [
        PERFECT,
        each_row(TRUTH, "anything"),
        each_row(f'NR "," toupper{TRUTH}', "id,predicted"),
        each_row(f'NR "," {TRUTH}', ",x"),
        each_row('($1 >= 12) "," ($1 < 12)', "prob_b,prob_a"),
        each_row('($1 >= 12) "\\t" ($1 < 12)', "b\\ta"),
        each_row("($1 < 12 ? 0.9 : 0.2)", "prob_a"),
        each_row(f'{TRUTH} ",0.5,0.5"', "predicted,prob_a,prob_b"),
        each_row(f'{TRUTH} ",0.7,0.3"', "predicted,prob_a,prob_b"),
        PERFECT.replace("{test}", "'{test}'").replace("{out}", '"{out}"'),
        f"sh -c {shlex.quote(PERFECT)}; echo noise; cat",
    ],
)
def test_forms_of_output_and_quoting(assay, scratch, command):
    result = run(assay, command, *HALVES)
    assert value(result) == 1
    assert "failures" not in result
    assert not (assay.folder / "made").exists()


def test_probabilities_and_numbers_are_scored_as_given(assay):
    result = run(assay, each_row('"0.25,0.75"', "prob_b,prob_a"), *HALVES, "-m", "brier")
    assert value(result, "brier") == pytest.approx(0.6 * 0.25**2 + 0.4 * 0.75**2)
    rows = "x,y\n" + "".join(f"{i},{i + 0.5}\n" for i in range(30))
    for header in (None, "predicted"):
        assert value(run(assay, each_row("$1", header), "-m", "mae", rows=rows), "mae") == 0.5


def test_files_hold_the_data_exactly(assay):
    lines = [f'{i or ""},"=u,""{i % 2}",{i + 1},g{i // 2},{"+-"[i % 2]}x\n' for i in range(12)]
    rows = "=n,$(touch made),w,g,@y\n" + "".join(lines)
    keep = "mkdir {seed}; cp {train} {test} {weights} {groups} {seed}; " + each_row('"+x"')
    # The fit to all rows has the first split's seed, and so its folder.
    result = run(assay, keep, *HALVES, "--weight", "w", "--group", "g", "--threads", 1, rows=rows)
    assert "unused-weights" not in assay.notes(result)
    folders = [path for path in assay.folder.iterdir() if path.is_dir()]
    assert len(folders) >= 2
    for folder in folders:
        assert 0 <= int(folder.name) < 2**31
        train, test = read_csv(folder / "train.csv"), read_csv(folder / "test.csv")
        assert train[0] == [*test[0], "@y"] == ["=n", "$(touch made)", "@y"]
        ids = [int(row[0] or 0) for row in train[1:]]
        assert train[1:] == [[str(i or ""), f'=u,"{i % 2}', "+-"[i % 2] + "x"] for i in ids]
        assert read_csv(folder / "weights.csv")[1:] == [[str(i + 1)] for i in ids]
        assert read_csv(folder / "groups.csv")[1:] == [[f"g{i // 2}"] for i in ids]
    ignoring = run(assay, each_row('"+x"'), *HALVES, "--weight", "w", rows=rows)
    assert "unused-weights" in assay.notes(ignoring)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("exit 3", "status 3"),
        ("kill -9 $$", "signal 9"),
        ("true", "no predictions"),
        ("mkfifo {out}", "no predictions"),
        (PERFECT + "; echo a >> {out}", "rows of predictions for"),
        ("echo a > {out}", "1 row of predictions"),
        (each_row('"c"', "predicted"), "'c' is not a class"),
        (each_row('"nan,1"', "prob_a,prob_b"), "column 'prob_a'"),
        (each_row('"0.2,0.2"', "prob_a,prob_b"), "add up to 0.4"),
        (each_row('"-1,2"', "prob_a,prob_b"), "not a probability"),
        (each_row('"0,1"', "prob_a,prob_c"), "prob_c"),
        (each_row("1", "score"), "no column named"),
    ],
)
def test_faults_fail_the_split(assay, scratch, command, reason):
    assay.write("fit.sh", command.replace("{test}", "$1").replace("{out}", "$2"))
    result = run(assay, "set -- {test} {out}; . ./fit.sh", *HALVES, status=1)
    assert [failure["fold"] for failure in result["failures"]] == [0, 1, None]
    assert all(reason in failure["reason"] for failure in result["failures"])
    assert value(result) is None
    assert "failed" in assay.notes(result)


ONE_SPLIT_FAILS = "grep -qx 7 {test} && [ $(wc -l < {test}) -lt 20 ] && exit 1; " + PERFECT


@pytest.mark.parametrize("plan", ["cv:folds=4", "loo", "bootstrap:repeats=12"])
def test_one_failure_leaves_the_rest_as_without_it(assay, plan):
    words = ("-l", "1r", "-l", "nb", "--plan", plan)
    result = run(assay, ONE_SPLIT_FAILS, *words, status=1)
    alone = assay.json("run", "d.csv", *words)
    assert result["results"][:2] == alone["results"]
    assert result["comparison"] == alone["comparison"]
    estimate = result["results"][2]["metrics"]["accuracy"]
    assert estimate["value"] is None
    assert f"failed on {len(result['failures'])} of" in estimate["reason"]
    assert result == run(assay, ONE_SPLIT_FAILS, *words, "--threads", 1, status=1)


def test_no_gate_or_ceiling_rests_on_fewer_splits(assay):
    other = assay.write("e.csv", ROWS.replace("\n7,", "\n6,"))
    result = run(assay, ONE_SPLIT_FAILS, other, "-l", "nb", *HALVES, status=1)
    assert (value(result, learner=1), value(result, learner=3)) == (None, 1)
    assert result["comparison"] is None
    assert "ceiling" not in result
    gate = ("-l", "nb", "-l", "baseline", "--require-better", "nb", "--baseline", "baseline")
    assert run(assay, "false", *gate, *HALVES, status=1)["comparison"] is None


def test_classes_are_not_taken_for_certainties(assay):
    for plan in ("cv:folds=2", "holdout"):
        result = run(assay, PERFECT, "-m", "brier", "--plan", plan, status=1)
        assert value(result, "brier") is None
        assert "needs probabilities" in result["failures"][0]["reason"]
    run(assay, PERFECT, *HALVES, "--save-predictions", "p.csv")
    assert {tuple(row[-2:]) for row in read_csv(assay.folder / "p.csv")[1:]} == {("", "")}


@pytest.mark.parametrize("share", [0, 0.25, 0.5])
def test_a_class_need_not_be_the_most_probable(assay, share):
    line = f'"b," ($1 < 12 ? {share} : 0.75)'
    command = each_row(line, "predicted,prob_b")
    words = (*HALVES, "-m", "accuracy,auc,brier", "--store", "s.db")
    trained = run(assay, command, *words)
    for result in (trained, run(assay, command, *words), assay.json("score", "s.db", *words[2:4])):
        assert value(result, "accuracy") == pytest.approx(0.4)
        assert value(result, "auc") == 1
        assert value(result, "brier") == pytest.approx(0.6 * share**2 + 0.4 * 0.25**2)


def test_a_store_notices_an_edited_script_but_not_a_log(assay, scratch):
    script = "echo ran >> $3; " + PERFECT.replace("{test}", "$1").replace("{out}", "$2")
    assay.write("my fit.sh", script)
    assay.write("log", "")
    words = ("run", assay.write("d.csv", ROWS), *HALVES, "--store", "s.db", "--external")
    words += ("it's=sh 'my fit.sh' {test} {out} log",)
    assay.text(*words)
    assert "Trained 0" in assay.text(*words)
    assay.write("my fit.sh", script + " # edited")
    cure = assay.refusal(*words).partition("keep them with ")[2].partition(". It was")[0]
    with closing(sqlite3.connect(assay.folder / "s.db")) as store, store:
        store.execute(cure)
    assert "Trained 0" in assay.text(*words)
    assay.write("my fit.sh", script)
    assert "has changed" in assay.refusal(*words)


def test_last_lines_are_shown_once_and_safely(assay):
    assay.write("fit.sh", "seq 100000; printf 'bad \\033[2J\\377 %s\\n' $1; exit 1")
    command = "mine=sh fit.sh {test} >&2"
    done = assay("run", assay.write("d.csv", ROWS), "--external", command, "--plan", "loo")
    assert done.returncode == 1
    assert done.stdout.count("100000") == done.stdout.count(" test.csv") == 1
    assert "99990" not in done.stdout
    assert "\033" not in done.stdout


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def all_gone(pids):
    return eventually(lambda: all(map(is_gone, pids.read_text().split())))


LINGER = (
    "trap '' INT TERM; orphan=$(setsid sleep 60 > /dev/null & echo $!); "
    "timeout 60 sleep 60 & timed=$!; sleep 60 & echo $$ $! $orphan $timed >> pids; "
)


def test_nothing_outlives_a_split(assay, scratch):
    assert value(run(assay, LINGER + PERFECT, *HALVES)) == 1
    result = run(assay, LINGER + "wait", *HALVES, "--timeout", 0.2, status=1)
    assert "timed out" in result["failures"][0]["reason"]
    assert all_gone(assay.folder / "pids")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_assay(assay, scratch, number):
    words = ["run", assay.write("d.csv", ROWS), "--external", f"m={LINGER}wait", "--threads", "3"]
    pids = assay.folder / assay.write("pids", "")
    with subprocess.Popen([assay.program, *words], cwd=assay.folder) as process:
        started = eventually(lambda: len(pids.read_text().splitlines()) == 3)
        process.send_signal(number)
    assert started
    assert process.returncode == -number
    assert all_gone(pids)


def test_other_commands_and_bad_usage(assay):
    data = assay.write("d.csv", ROWS)
    assay.write("fail.sh", "echo oh no >&2; false")
    for words in (("curve", "--over", "rows", *HALVES), ("decompose", "--resamples", 5)):
        assert "mine" in assay.text(*words, data, "--external", f"mine={PERFECT}")
        assert "oh no" in assay.refusal(*words, data, "--external", "m=sh fail.sh")
    for text in ("learn {train}", "=x", "x=", "learn {train} --depth=3"):
        assert "NAME=COMMAND" in assay.refusal("run", data, "--external", text, status=2)
    assert "twice" in assay.refusal("run", data, "-l", "nb", "--external", "nb=true", status=2)
    assert "--external" in assay.refusal("run", data, "-l", "nb", "--timeout", 1, status=2)
    assert "TMPDIR" in assay.refusal("run", data, "--external", "m=true", env={"TMPDIR": "absent"})


def has_rpart():
    words = ["Rscript", "-e", "library(rpart)"]
    return shutil.which("Rscript") and subprocess.run(words, check=False).returncode == 0


@pytest.mark.parametrize("script", ["sklearn_forest.py", "xgboost_trees.py", "rpart_tree.R"])
def test_examples(assay, script):
    tool = script.partition("_")[0]
    if not (
        has_rpart() if tool == "rpart" else all(map(importlib.util.find_spec, [tool, "pandas"]))
    ):
        pytest.skip(f"{tool} is not installed")
    program = "Rscript" if tool == "rpart" else sys.executable
    path = os.fspath(assay.examples / "external" / script)
    rows = "size [cm],hue,kind\n" + "".join(
        f"{i % 7 or ''},{['red', 'dark blue', 'green'][i % 3]},{['01a', 'b c', 'd'][i % 3]}\n"
        for i in range(120)
    )
    command = shlex.join([program, path]) + " {train} {test} {out} {seed}"
    result = run(assay, command, "--plan", "holdout", "-m", "accuracy,brier", rows=rows)
    assert value(result) == 1
    assert value(result, "brier") < 0.05


def test_a_store_redoes_only_what_failed(assay):
    command = "echo >> calls; [ -e mended ] || { " + ONE_SPLIT_FAILS + "; exit; }; " + PERFECT
    words = ("--plan", "cv:folds=4", "--store", "s.db")
    assert len(run(assay, command, *words, status=1)["failures"]) == 1
    assay.write("mended", "")
    assay.write("calls", "")
    assert value(run(assay, command, *words)) == 1
    assert (assay.folder / "calls").read_text() == "\n\n"  # that one, and the recheck
    assert assay("score", "s.db", "-m", "brier").returncode == 1


def test_a_shard_tells_its_failures(assay):
    results = [
        assay("run", assay.write("d.csv", ROWS), "--external", f"m={ONE_SPLIT_FAILS}", *words)
        for words in (("--store", f"{i}.db", "--shard", f"{i}/2") for i in (1, 2))
    ]
    assert sorted(done.returncode for done in results) == [0, 1]
    assert sum("exited with status 1" in done.stdout for done in results) == 1
