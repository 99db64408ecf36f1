"""What a store keeps, reuses and refuses."""

import csv
import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
CANCER = PROJECT / "examples/breast_cancer.csv"
# Made by `assay run examples/breast_cancer.csv` with FIXTURE_FLAGS.
FIXTURE = PROJECT / "tests/fixtures/version_1.db"
FIXTURE_FLAGS = ["-l", "c45", "-l", "1r:min_bucket=[3,6]", "--plan", "cv:folds=3"]
STORE = ["--store", "s.db"]


def rows(assay, sql, name="s.db"):
    with closing(sqlite3.connect(assay.folder / name)) as database, database:
        return database.execute(sql).fetchall()


def work(assay, *words):
    """Run with the store, and return how many trials were trained and how many reused."""
    text = " ".join(assay.text("run", *words, *STORE).split())
    counts = re.search(r"Trained ([\d,]+) trials?, and reused ([\d,]+) ", text).groups()
    return tuple(int(count.replace(",", "")) for count in counts)


def output(assay, *words):
    return assay.text("run", *words, "--format", "json")


def files(assay):
    return {path.name: path.read_bytes() for path in assay.folder.iterdir() if path.is_file()}


@pytest.fixture
def small(assay):
    lines = [
        f"{i * 14 % 23 / 7},{'uv'[i % 3 > 0]},{1 + i % 3},{i // 4},{'ab'[i * 14 % 23 + i % 9 > 14]}"
        for i in range(48)
    ]
    return assay.write("small.csv", "\n".join(["x,kind,w,g,y", *lines]) + "\n")


@pytest.mark.parametrize(
    "flags",
    [
        "-l c45 -l nb -l logistic -m auc,accuracy --positive a --plan cv:folds=4,repeats=2",
        "-l knn:k=[1,3] -l forest:trees=5 --plan holdout:validation=0.2",
        "-l nb -l knn -l c45 -l baseline -l knn:k=[1,3] --plan loo",
        "-l nb -l 1r --plan loo --group g --weight w",
        "-l c45:min_leaf=[1,4] -l nb --plan bootstrap:repeats=7",
        "-l linear -l cart --target x --plan time:folds=3 --time g",
        "-l c45 --plan column:name=w",
        "-l c45 --plan training",
    ],
)
def test_output_is_that_of_a_run_without_a_store(assay, small, flags):
    words = [small, *flags.split(), "--save-predictions", "p.csv"]
    plain = output(assay, *words), (assay.folder / "p.csv").read_bytes()

    def stored():
        return output(assay, *words, *STORE), (assay.folder / "p.csv").read_bytes()

    assert stored() == plain
    [(count,)] = rows(assay, "SELECT count(*) FROM trial")
    assert rows(assay, "SELECT sum(finished), sum(expected) FROM progress") == [(count, count)]
    assert stored() == plain
    assert work(assay, *words) == (0, count)
    rows(assay, "DELETE FROM trial WHERE id % 3 = 0")
    assert work(assay, *words) == (count // 3, count - count // 3)
    assert stored() == plain


@pytest.mark.parametrize("plan", ["cv:folds=3,", "holdout:", "bootstrap:"])
def test_only_new_cells_are_trained(assay, small, plan):
    splits = 3 if plan.startswith("cv") else 1
    once, twice = (["--plan", f"{plan}repeats={count}"] for count in (2, 4))
    cells = 2 * splits + 1
    assert work(assay, small, "-l", "c45", *once) == (cells, 0)
    assert work(assay, small, "-l", "c45", *once, "-m", "kappa") == (0, cells)
    learners = ["-l", "forest:trees=3", "-l", "c45"]
    assert work(assay, small, *learners, *once) == (cells, cells)
    assert work(assay, CANCER, small, *learners, *once) == (2 * cells, 2 * cells)
    assert work(assay, CANCER, small, *learners, *twice) == (8 * splits, 4 * cells)
    for repeats in (twice, once):
        words = [CANCER, small, *learners, *repeats]
        assert output(assay, *words, *STORE) == output(assay, *words)


def test_a_lone_holdout_has_its_own_training_figure(assay, small):
    assert work(assay, small, "-l", "c45", "--plan", "holdout") == (2, 0)
    assert work(assay, small, "-l", "c45", "--plan", "holdout:repeats=2") == (2, 1)
    for plan in ("holdout", "holdout:repeats=2"):
        words = [small, "-l", "c45", "--plan", plan]
        assert output(assay, *words, *STORE) == output(assay, *words)


def test_spelling_and_place_do_not_matter(assay, small):
    work(assay, small, "-l", "c45")
    moved = assay.write("other/small.tsv", (assay.folder / small).read_text().replace(",", "\t"))
    assert work(assay, moved, "-l", "c45", "--plan", "cv:repeats=1,folds=10") == (0, 11)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--seed 2", "--seed 1, not 2"),
        ("--plan cv:folds=4", "--plan cv, not cv:folds=4"),
        ("--plan loo", "--plan cv, not loo"),
        ("--ignore x", "small.csv has changed"),
        ("--weight w", "small.csv has changed"),
        ("--group g", "small.csv has changed"),
        ("--time g", "--plan cv, not time"),
        ("--time g --plan cv", "small.csv has changed"),
        ("--target kind", "small.csv has changed"),
        ("-m kappa", "tuned with -m accuracy"),
        ("--select one-se", "--select best"),
        ("--inner-plan loo", "--inner-plan cv:folds=5"),
    ],
)
def test_what_would_change_a_trial_is_refused(assay, small, flags, complaint):
    words = [small, "-l", "knn:k=[1,3]"]
    work(assay, *words)
    before = files(assay)
    assert complaint in assay.refusal("run", *words, *STORE, *flags.split())
    assert files(assay) == before


def test_a_grid_is_tied_to_the_costs_and_class_that_tune_it(assay, small):
    words = [small, "-l", "knn:k=[1,3]"]
    work(assay, *words, "-m", "f1", "--positive", "a")
    assert "--positive a" in assay.refusal("run", *words, *STORE, "-m", "f1", "--positive", "b")
    words = [small, "-l", "knn:k=[1,5]", "--cost-matrix", "costs.csv"]
    assay.write("costs.csv", "actual,a,b\na,0,1\nb,5,0\n")
    work(assay, *words)
    assay.write("costs.csv", "actual,a,b\na,0,1\nb,6,0\n")
    assert "costs [0,1,5,0]" in assay.refusal("run", *words, *STORE)


def test_one_changed_digit_is_noticed_and_the_cure_works(assay, small):
    work(assay, small, CANCER, "-l", "1r")
    text = (assay.folder / small).read_text()
    assay.write(small, text.replace("\n2.0,", "\n2.0000000000000004,", 1))
    complaint = assay.refusal("run", small, CANCER, "-l", "1r", *STORE)
    rows(assay, re.search("DELETE .*", complaint).group())
    assert rows(assay, "PRAGMA foreign_key_check") == []
    assert work(assay, small, CANCER, "-l", "1r") == (11, 11)


GUESSER = """
import os, sys
if os.path.exists("broken") and int(sys.argv[3]) % 2:
    sys.exit("broken")
count = len(open(sys.argv[1]).readlines()) - 1
open(sys.argv[2], "w").write("predicted\\n" + "b\\n" * count)
"""


def test_failed_trials_are_retried_and_a_changed_command_is_refused(assay, small):
    assay.write("guess.py", GUESSER)
    command = f"own={sys.executable} -S guess.py {{test}} {{out}} {{seed}}"
    words = [small, "--plan", "cv:folds=6", "--external"]
    assert assay("run", *words, command.replace("guess", "typo"), *STORE).returncode == 1
    assay.write("broken", "")
    done = assay("run", *words, command, *STORE, "--shard", "1/1", "--format", "json")
    failed = len(json.loads(done.stdout)["failures"])
    assert done.returncode == 1
    assert 0 < failed < 7
    (assay.folder / "broken").unlink()
    assert work(assay, *words, command) == (failed, 7 - failed)
    assert output(assay, *words, command, *STORE) == output(assay, *words, command)
    assert rows(assay, "SELECT DISTINCT predicted FROM predictions") == [("b",)]
    complaint = assay.refusal("run", *words, command + " 1", *STORE)
    rows(assay, re.search(r"DELETE .*?'.*?'", complaint).group())
    assert work(assay, *words, command + " 1") == (7, 0)


def test_notes_of_trials_are_kept(assay, small):
    words = [CANCER, "-l", "logistic:lambda=0", "--plan", "cv:folds=3"]
    first = output(assay, *words, *STORE)
    assert rows(assay, "SELECT count(*) FROM note") != [(0,)]
    assert output(assay, *words, *STORE) == first == output(assay, *words)


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE mine (x)",
        "PRAGMA journal_mode = WAL; CREATE TABLE mine (x)",
        "PRAGMA application_id = 7; PRAGMA user_version = 1",
    ],
)
def test_a_foreign_database_is_left_untouched(assay, small, script):
    with closing(sqlite3.connect(assay.folder / "s.db")) as database:
        database.executescript(script)
    before = files(assay)
    assert "not an assay store" in assay.refusal("run", small, "-l", "1r", *STORE)
    assert files(assay) == before


def test_other_files_are_left_untouched(assay, small):
    work(assay, small, "-l", "1r")
    rows(assay, "PRAGMA user_version = 3")
    before = files(assay)
    words = ["run", small, "-l", "1r", "--store"]
    assert "upgrade assay" in assay.refusal(*words, "s.db")
    assert "not an assay store" in assay.refusal(*words, small)
    assert "not an assay store" in assay.refusal(*words, ".")
    assert "folder exists" in assay.refusal(*words, "absent/s.db")
    assert "must be a file" in assay.refusal(*words, "-", status=2)
    assert "would overwrite" in assay.refusal(*words, "new.db", "-o", "new.db", status=2)
    assert "would overwrite" in assay.refusal(*words, "s.db", "--save-scores", "s.db", status=2)
    assert files(assay) == before


@pytest.mark.parametrize("name", [":memory:", "file:x?mode=memory"])
def test_a_name_is_only_a_name(assay, small, name):
    assay.text("run", small, "-l", "1r", "--store", name)
    assert name in files(assay)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM block",
        "UPDATE block SET predictions = 'x'",
        "UPDATE block SET predictions = predictions || predictions",
        "UPDATE block SET predictions = '[[9' || substr(predictions, 3)",
        "UPDATE trial SET choice = 2",
        "DROP TABLE note",
    ],
)
def test_damage_is_reported(assay, small, damage):
    work(assay, small, "-l", "knn:k=[1,3]")
    rows(assay, damage)
    assert "is damaged" in assay.refusal("run", small, "-l", "knn:k=[1,3]", *STORE)


def test_a_store_of_the_first_version_is_taken_up(assay):
    shutil.copyfile(FIXTURE, assay.folder / "s.db")
    assert rows(assay, "PRAGMA user_version") == [(1,)]
    assert work(assay, CANCER, *FIXTURE_FLAGS) == (0, 14)
    # If results have changed on purpose, raise TRIAL_REVISION and expect its refusal here.
    assert output(assay, CANCER, *FIXTURE_FLAGS, *STORE) == output(assay, CANCER, *FIXTURE_FLAGS)
    assay.text("run", CANCER, *FIXTURE_FLAGS, "--store", "new.db")
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    assert rows(assay, schema) == rows(assay, schema, "new.db")
    rows(assay, "UPDATE study SET revision = 0")
    assert "that release" in assay.refusal("run", CANCER, *FIXTURE_FLAGS, *STORE)


def test_the_view_of_predictions_agrees_with_the_saved_file(assay, small):
    work(assay, small, "-l", "nb", "--weight", "w", "--group", "g", "--save-predictions", "p.csv")
    with (assay.folder / "p.csv").open() as file:
        saved = list(csv.reader(file))[1:]
    expected = [
        (*row[:2], *map(int, row[2:5]), *row[5:7], [*map(float, row[9:])], float(row[7]), row[8])
        for row in saved
    ]
    viewed = rows(assay, "SELECT * FROM predictions ORDER BY fold, id")
    assert [(*row[:7], json.loads(row[7]), *row[8:]) for row in viewed] == expected


@pytest.mark.parametrize("plan", ["loo", "bootstrap:repeats=3", "cv:folds=3,repeats=2"])
def test_the_stored_splits_are_those_of_the_plan(assay, small, plan):
    def expand(text):
        runs = [run if isinstance(run, list) else [run, run] for run in json.loads(text)]
        return [row for first, last in runs for row in range(first, last + 1)]

    work(assay, small, "-l", "nb", "--plan", plan)
    stored = rows(assay, "SELECT repeat, fold, training, test FROM split ORDER BY number")
    assert [(repeat, fold, expand(a), expand(b)) for repeat, fold, a, b in stored] == [
        (split["repeat"], split["fold"], split["train"], split["test"])
        for split in assay.json("split", small, "--plan", plan)["splits"]
    ]


def test_the_documented_queries_run(assay):
    work(assay, CANCER, "-l", "1r", "-l", "nb")
    queries = re.findall(
        r"^SELECT .*;$", (PROJECT / "docs/reference/store.md").read_text(), re.MULTILINE
    )
    answers = [rows(assay, query) for query in queries]
    assert answers[0] == [("1r", 11, 11), ("nb", 11, 11)]
    assert all(answers)


def test_many_rows_take_several_blocks_and_leave_one_out_takes_linear_space(assay):
    count = 12000
    assay.write(
        "long.csv", "x,y\n" + "".join(f"{i % 97},{'ab'[i % 7 > 2]}\n" for i in range(count))
    )
    words = ["long.csv", "-l", "nb", "--plan", "loo"]
    assert output(assay, *words, *STORE) == output(assay, *words, *STORE) == output(assay, *words)
    assert rows(assay, "SELECT max(number) FROM block") != [(0,)]
    assert (assay.folder / "s.db").stat().st_size < 400 * count


@pytest.mark.parametrize("plan", ["cv:folds=4", "holdout", "loo"])
def test_shards_are_even_and_make_the_whole(assay, small, plan):
    words = ["run", small, "-l", "nb", "-l", "knn:k=[1,3]", "--plan", plan]
    trials = "SELECT entrant, kind, split, predictions FROM trial JOIN block ON trial = id"
    assay.text(*words, *STORE)
    shares = []
    for number in (1, 2, 3):
        result = assay.json(*words, "--store", f"{number}.db", "--shard", f"{number}/3")
        shares.append(rows(assay, trials, f"{number}.db"))
        assert "results" not in result
        assert result["shard"]["trials"] == result["shard"]["trained"] == len(shares[-1])
    table = assay.text(*words, "--store", "1.db", "--shard", "1/3", "--format", "csv")
    assert next(csv.DictReader(table.splitlines()))["reused"] == str(len(shares[0]))
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert sorted(trial for share in shares for trial in share) == sorted(rows(assay, trials))


@pytest.mark.parametrize(
    "shard", ["0/2", "3/2", "1", "1/", "/2", "1.5/2", "-1/2", "1/2/3", "1/1e9"]
)
def test_a_bad_shard_is_refused(assay, small, shard):
    assert "I/N" in assay.refusal("run", small, "-l", "1r", *STORE, f"--shard={shard}", status=2)
    assert "s.db" not in files(assay)


def test_a_shard_needs_a_store_and_saves_nothing_else(assay, small):
    words = ["run", small, "-l", "1r", "--shard", "1/2"]
    assert "add --store" in assay.refusal(*words, status=2)
    assert "merged store" in assay.refusal(*words, *STORE, "--save-scores", "x.csv", status=2)


def test_declared_levels_make_another_data_set(assay):
    """They change what nb predicts when a level is absent from training."""
    lines = "u,a\nu,a\nu,b\nv,b\nv,b\nv,a\nv,b\nw,a\n"
    assay.write("d.csv", "x,y\n" + lines)
    assay.write("d.arff", "@relation d\n@attribute x {u,v,w}\n@attribute y {a,b}\n@data\n" + lines)
    flags = ["-l", "nb", "--plan", "loo", "-m", "brier"]
    results = [assay.json("run", name, *flags)["results"] for name in ("d.csv", "d.arff")]
    assert results[0][0]["metrics"] != results[1][0]["metrics"]
    work(assay, "d.csv", *flags)
    assert "has changed" in assay.refusal("run", "d.arff", *flags, *STORE)
