"""No output replaces an input, no secret is kept, and no stale trial is reused."""

import fcntl
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import jobs
import pytest

ROWS = "x,y\n" + "".join(f"{i},{'a' if i < 12 else 'b'}\n" for i in range(20))
FIT = """awk -F, 'NR > 1 {print ($1 < 12 ? "a" : "b")}' "$1" > "$2"\n"""
MINE = ("--external", "mine=KEY=hunter2 sh fit.sh {test} {out}")
HALVES = ("--plan", "cv:folds=2")
# The release with version 1 made this, with the `run` and `curve` of the test that opens it.
FIXTURE = Path(__file__).resolve().parents[1] / "fixtures/version_1_external.db"


def contents(assay):
    return {path: path.read_bytes() for path in assay.folder.rglob("*") if path.is_file()}


def shell(assay, line):
    line = f"HOME=$PWD {shlex.quote(str(assay.program))} {line}"
    return subprocess.run(
        line, shell=True, cwd=assay.folder, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    "line",
    [
        "compare in -o in/tasks.csv",
        "compare logs -o logs/a.json",
        "score - -o binary.csv < binary.csv",
        "score binary.csv >> binary.csv",
        "score binary.csv -o soft",
        "score binary.csv -o hard",
        "roc binary.csv --plot soft.svg",
        "roc binary.csv --plot figures -o /dev/null",
        "run c.data -l 1r --save-predictions c.names",
        "run c.names -l 1r -o c.data",
        "split c.data --save-splits c.names",
        "run d.csv -l 1r --test-data two.csv --save-scores ./two.csv",
        "run d.csv --external 'm=sh fit.sh {test} {out}' -o fit.sh",
        "run d.csv --external 'm=sh fit.sh {test} {out}' >> fit.sh",
        "run d.csv --external 'm=sh $PWD/fit.sh {test} {out}' --save-predictions fit.sh",
        "run d.csv --external 'm=sh \"${PWD}\"/fit.sh {test} {out}|cat' -o fit.sh",
        "run d.csv --external 'm=sh ~/fit.sh {test} {out}' -o fit.sh",
        "run d.csv --external 'm=sh fit.sh {test} {out} tw*.csv' -o two.csv",
        "run d.csv -l 1r --save-scores new.csv -o in/../new.csv",
        "run d.csv -l 1r --save-scores new.csv --save-predictions ./new.csv",
        "run d.csv -l 1r --save-scores two.csv >> two.csv",
        "run d.csv -l 1r --store new.db --save-scores ./new.db",
        "quiz d.csv -l 1r -o quiz-answers.csv < /dev/null",
        "score binary.csv -o s.db",
        "score binary.csv >> s.db",
        "run d.csv -l 1r --save-predictions s.db",
        "generate led -o s.db",
    ],
)
def test_an_output_replaces_nothing_that_is_used(assay, line):
    jobs.write_inputs(assay)
    folder = assay.folder
    assay.write("d.csv", ROWS)
    assay.write("fit.sh", FIT)
    assay.write("c.names", "a, b.\nx: continuous.\n")
    assay.write("c.data", ROWS.partition("\n")[2])
    assay.write("in/tasks.csv", (folder / "tasks.csv").read_text())
    for name in "ab":
        report = {"submitted_ids": ["a__b-1", "a__b-2"], "resolved_ids": ["a__b-1"]}
        assay.write(f"logs/{name}.json", json.dumps(report))
    (folder / "figures").mkdir()
    for link in ("soft", "soft.svg", "figures/roc.svg"):
        (folder / link).symlink_to(folder / "binary.csv")
    os.link(folder / "binary.csv", folder / "hard")
    assay.text("run", "d.csv", "-l", "1r", *HALVES, "--store", "s.db")
    before = contents(assay)
    done = shell(assay, line)
    assert done.returncode == 2
    assert "would overwrite" in done.stderr
    assert contents(assay) == before


def test_two_outputs_may_share_a_stream(assay):
    assay.write("d.csv", ROWS)
    assert shell(assay, "run d.csv -l 1r --save-scores /dev/stdout >> all").returncode == 0
    assert "1r" in (assay.folder / "all").read_text()


@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
def test_a_stream_that_is_a_file_loses_nothing(assay, stream):
    assay.write("d.csv", ROWS)
    line = f"run d.csv -l 1r --format json --save-predictions {stream}"
    assert shell(assay, f"{line} > all").returncode == 0
    assert (assay.folder / "all").read_text() == shell(assay, line).stdout


def test_a_learner_may_share_a_log_with_standard_output(assay):
    assay.write("d.csv", ROWS)
    assay.write("fit.sh", FIT)
    line = "run d.csv --external 'm=sh fit.sh {test} {out} 2>&1 | tee -a run.log'"
    assert shell(assay, f"{line} >> run.log").returncode == 0
    assert "would overwrite" in shell(assay, f"{line} -o run.log").stderr


def test_looking_for_a_commands_files_runs_none_of_it(assay):
    command = "m=sh $(touch a) `touch b` $((1/0)) ${X:=$(touch c)} ${Y:?no} $PWD/d.csv {out}"
    refusal = assay.refusal(
        "run", assay.write("d.csv", ROWS), "--external", command, "-m", "mae", status=2
    )
    assert "mae" in refusal
    assert os.listdir(assay.folder) == ["d.csv"]


def test_a_store_is_never_opened_as_text(assay):
    assay.text("run", assay.write("d.csv", ROWS), "-l", "1r", "--store", "s.db")
    assert "SQLite database" in assay.refusal("run", "s.db", "-l", "1r")
    assert "SQLite database" in shell(assay, "score - < s.db").stderr
    assert "other than" in assay.refusal("quiz", "d.csv", "-l", "1r", "--answers", "s.db")


def test_a_draft_that_a_kill_left_goes_but_a_live_one_stays(assay):
    assay.write(".f.txt.assay-1.tmp", "abandoned")
    with (assay.folder / ".f.txt.assay-0.tmp").open("w") as live:
        fcntl.flock(live, fcntl.LOCK_EX)
        assay.text("interval", 1, 9, "-o", "f.txt")
    assert sorted(os.listdir(assay.folder)) == [".f.txt.assay-0.tmp", "f.txt"]


@pytest.mark.parametrize("command", ["run", "curve --over rows", "decompose --resamples 3"])
def test_a_command_is_neither_shown_nor_stored(assay, command):
    assay.write("fit.sh", FIT)
    words = (*command.split(), assay.write("d.csv", ROWS), *MINE, "--store", "s.db")
    page = assay.text(*words, "--format", "html")
    assert "mine=COMMAND" in page
    assay.write("fit.sh", FIT + "# edited")
    assert "hunter2" not in page + assay.refusal(*words)
    assert b"hunter2" not in (assay.folder / "s.db").read_bytes()


@pytest.mark.parametrize(
    "words",
    [
        "API_KEY=swordfish",
        "--password swordfish",
        "-H 'Authorization: Bearer swordfish'",
        "https://me:swordfish@host/x",
        "swordfish77",
        "hf_swordfishGHIJKL",
        "eyJh.swordfish.c2ln",
        "https://hooks.example/services/T0/swordfish",
        "-pswordfish",
        "--password 'correct horse swordfish'",
        "--password 'sw;or&df(sh'",
    ],
)
@pytest.mark.parametrize(
    "script",
    [
        'echo "unknown arguments: $*" >&2; exit 2',
        'set -x; : unknown arguments "$@"; exit 2',
        'for w; do echo "unknown arguments <${w#-p}> ${w##*/}" >&2; done; exit 2',
        'echo unknown arguments >&2; echo "$*" > "$OUT"',
    ],
)
def test_a_failure_does_not_echo_a_secret(assay, words, script):
    command = f"m=OUT={{out}} sh {assay.write('fit.sh', script)} {words}"
    done = assay("run", assay.write("d.csv", ROWS), "--external", command, "--format", "json")
    assert "unknown arguments" in done.stdout
    assert not re.search("(?<!pas)sword|fish|horse|or&df", done.stdout + done.stderr)


def test_a_failure_still_shows_what_is_harmless(assay):
    assay.write("fit.sh", 'echo "training $0 $*" >&2; exit 2')
    command = "m=sh fit.sh --learning-rate 0.5 --mode train grep {test} {out}"
    done = assay("run", assay.write("d.csv", ROWS), "--external", command, "--format", "json")
    assert "training fit.sh --learning-rate 0.5 --mode *** grep test.csv out.csv" in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "fit hunter2 {out}",
        "fit --token hunter2 --k=3 {out}",
        "fit -t hunter2 k=3 {out}",
        "sh fit hunter2 k=3 {out}",
        "./d.csv hunter2 k=3 {out}",
    ],
)
def test_a_command_without_a_name_is_not_echoed(assay, command):
    refusal = assay.refusal("run", assay.write("d.csv", ROWS), "--external", command, status=2)
    assert "NAME=COMMAND" in refusal
    assert "hunter2" not in refusal


@pytest.mark.parametrize("name", ["sh", "my forest", "forest - deep"])
def test_a_name_may_have_spaces_or_be_a_programs(assay, name):
    command = f"{name}=sh {assay.write('fit.sh', FIT)} {{test}} {{out}}"
    assert name in assay.text("run", assay.write("d.csv", ROWS), *HALVES, "--external", command)


def test_a_store_of_version_1_resumes_and_loses_its_commands(assay):
    assay.write("fit.sh", FIT)
    assay.write("d.csv", ROWS)
    shutil.copyfile(FIXTURE, assay.folder / "s.db")
    assert [r["model"] for r in assay.json("score", "s.db")["results"]] == ["1r", "mine", "bare"]
    assay.text("merge", "s.db", "-o", "merged.db")
    assert b"hunter2" in (assay.folder / "s.db").read_bytes()
    bare = ("--external", r"bare=KEY=hunter2 sed 1d\;s/.*/a/ {test} > {out}")
    for store in ("s.db", "merged.db"):
        for words in (("run", "-l", "1r", *bare), ("curve", "--over", "rows")):
            assert "Trained 0 " in assay.text(*words, "d.csv", *HALVES, *MINE, "--store", store)
        assert b"hunter2" not in (assay.folder / store).read_bytes()


def trials(assay):
    with closing(sqlite3.connect(assay.folder / "s.db")) as store:
        return store.execute("SELECT * FROM block").fetchall()


@pytest.mark.parametrize(
    "command",
    [
        "run --plan cv:folds=2",
        "run --plan loo",
        "curve --over rows --plan cv:folds=2",
        "decompose --resamples 3",
    ],
)
def test_a_change_in_an_imported_file_stops_a_resumed_run(assay, command):
    assay.write("fit.sh", ". ./library")
    assay.write("library", FIT)
    words = (*command.split(), assay.write("d.csv", ROWS), *MINE, "--store", "s.db")
    first = assay.json(*words)
    before = trials(assay)
    assert "1 stored trial again" in " ".join(assay.text(*words).split())
    assay.write("library", FIT.replace("12", "99"))
    assert "--trust-stored mine" in assay.refusal(*words)
    assay.write("library", "exit 1")
    assert "now fails" in assay.refusal(*words)
    assert assay.json(*words, "--trust-stored", "mine") == first
    assert trials(assay) == before


@pytest.mark.parametrize(("shards", "edited"), [(2, 1), (2, 2), (3, 2), (10, 10), (2, 0), (10, 0)])
def test_a_change_between_shards_stops_a_run_on_their_merge(assay, shards, edited):
    assay.write("fit.sh", ". ./library")
    words = ("run", assay.write("d.csv", ROWS), *MINE, "--plan", "cv:folds=10")
    for shard in range(1, shards + 1):
        assay.write("library", FIT.replace("<", ">=") if shard == edited else FIT)
        assay.text(*words, "--shard", f"{shard}/{shards}", "--store", f"{shard}.db")
    assay.text("merge", *(f"{shard + 1}.db" for shard in range(shards)), "-o", "s.db")
    assay.write("library", FIT)
    if edited:
        assert "predictions differ" in assay.refusal(*words, "--store", "s.db")
    else:
        text = " ".join(assay.text(*words, "--store", "s.db").split())
        assert f"{min(shards, 8)} stored trials again" in text
