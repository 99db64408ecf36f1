"""Every parallel loop, under ThreadSanitizer: `scripts/test races`. Each input is just large enough
for its loops to have several tasks."""

import os
import random
import shlex
import signal
import subprocess

import jobs
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

RACE_STATUS = 66
WATCHED = {"TSAN_OPTIONS": f"exitcode={RACE_STATUS}:halt_on_error=1:atexit_sleep_ms=0"}
THREADS = ("--threads", "4")


@pytest.fixture(autouse=True)
def inputs(assay):
    if not assay.is_sanitized("tsan"):
        pytest.skip("needs a build with ThreadSanitizer")
    jobs.write_inputs(assay)


def watch(assay, line, status=0):
    done = assay(*shlex.split(line), *THREADS, env=WATCHED)
    assert done.returncode == status, done.stderr


def write_cycle(assay, header, count, row):
    """A thousand random rows, over and over."""
    draw = random.Random(1)
    rows = "".join(f"{row(i, draw)}\n" for i in range(1000))
    assay.write("large", f"{header}\n" + rows * (count // 1000))


def test_many_predictions(assay):
    write_cycle(
        assay,
        "actual,probability",
        526_000,
        lambda i, draw: f"{i % 2},{draw.randrange(1, 99) / 100}",
    )
    watch(assay, "score large")
    watch(assay, "compare large", status=1)  # it thresholds the rows before it finds one model


@pytest.mark.parametrize("codec", ["snappy", "gzip", "zstd"])
def test_many_row_groups_of_parquet(assay, codec):
    draw = random.Random(1)
    table = pa.table({"actual": [0, 1] * 2000, "prob": [draw.random() for _ in range(4000)]})
    path = assay.folder / "d.parquet"
    pq.write_table(table, path, row_group_size=100, compression=codec, write_page_checksum=True)
    watch(assay, "score d.parquet")


def test_a_large_arff_file(assay):
    header = "@relation r\n@attribute x numeric\n@attribute z numeric\n@attribute y {a,b}\n@data"
    write_cycle(assay, header, 14_000, lambda i, draw: f"{draw.random()},{i},{'ab'[i % 2]}")
    watch(assay, "run large -l 1r --plan holdout")


def test_a_large_file_of_labels(assay):
    write_cycle(
        assay, "x,y", 12_000, lambda i, draw: f"{'w' * 99}{draw.randrange(9)},{'ab'[i % 2]}"
    )
    watch(assay, "split large --plan holdout")


@pytest.mark.parametrize("score", [lambda draw: draw.randrange(2), lambda draw: draw.random()])
def test_a_leaderboard(assay, score):
    draw = random.Random(1)
    rows = [[f"q{i}", *(score(draw) for _ in range(34))] for i in range(40)]
    assay.write("board.csv", jobs.as_csv(["item", *(f"m{i}" for i in range(34))], rows))
    watch(assay, "compare board.csv --resamples 100 --format json")


def test_every_learner(assay):
    for path, problem in (("many.csv", "classification"), ("values.csv", "regression")):
        learners = assay.json("list", "learners", env=WATCHED)["learners"]
        names = [
            jobs.QUICK_SETTINGS.get(one["name"], one["name"]) for one in learners if one[problem]
        ]
        watch(assay, f"run {path} -l {' -l '.join(names)} --plan cv:folds=3")


@pytest.mark.parametrize("learner", ["knn", "forest:trees=4", "svm"])
def test_learners_with_threads_of_their_own(assay, learner):
    header, rows = (assay.folder / "many.csv").read_text().split("\n", 1)
    assay.write("test.csv", f"{header}\n{rows * 12}")
    watch(assay, f"run many.csv -l {learner} --test-data test.csv -m accuracy")


@pytest.mark.parametrize(
    "line",
    [
        "report binary.csv --resamples 100",
        "report tasks.csv",
        "ceiling repeats.csv",
        "roc binary.csv --cost-fn 3 --resamples 100",
        "score binary.csv -m accuracy --fold part",
        "run two.csv -l nb -l knn:k=[1,3] --save-predictions out/p.csv --plan cv:folds=3",
        "run many.csv -l nb -l 1r --plan loo",
        "model two.csv -l svm --plan training",
        "model two.csv -l knn:k=[1,3] --plan training",
        "curve two.csv -l knn --over k=1,3 --plan cv:folds=3",
        "curve two.csv -l nb --over rows --plan cv:folds=3",
        "decompose two.csv -l nb --resamples 8",
        "decompose friedman1:rows=20 -l knn --resamples 8 --test-rows 9",
    ],
)
def test_small_jobs(assay, line):
    watch(assay, line)


@pytest.mark.parametrize(
    ("path", "models", "line"),
    [
        ("binary.csv", 1, "score -m f1 --interval bca"),
        ("binary.csv", 1, "score -m auc --interval bootstrap"),
        ("binary.csv", 1, "score -m auc --weight w --interval bootstrap"),
        ("classes.csv", 1, "score -m auc --interval bootstrap"),
        ("binary.csv", 2, "compare -m auc --test permutation"),
        ("binary.csv", 2, "compare -m f1 --test bootstrap"),
    ],
)
def test_resampling_where_too_few_models_take_the_threads(assay, path, models, line):
    lines = (assay.folder / path).read_text().splitlines(keepends=True)
    assay.write("few.csv", "".join(lines[: 1 + len(lines) // 3 * models]))
    watch(assay, f"{line} few.csv --resamples 200")


def test_a_store_is_written_and_read(assay):
    for _ in range(2):
        watch(assay, "run two.csv -l nb -l 1r --plan cv:repeats=3 --store out/run.db")
    watch(assay, "score out/run.db")


@pytest.mark.parametrize(
    ("command", "status"), [(jobs.COPY_FIRST, 0), ("false {train} {test} {out}", 1)]
)
def test_external_learners(assay, command, status):
    watch(
        assay,
        f"run values.csv -l knn --plan cv:folds=4 --external {shlex.quote('x=' + command)}",
        status,
    )


def test_progress_and_cancelling(assay):
    screen, device = os.openpty()
    words = ["run", "two.csv", "-l", "nb", "--plan", "cv:repeats=20000", "--store", "out/run.db"]
    with subprocess.Popen(
        [assay.program, *words, *THREADS],
        cwd=assay.folder,
        env={**os.environ, **WATCHED, "TERM": "xterm"},
        stderr=device,
    ) as process:
        os.close(device)
        shown = b""
        while shown.count(b"%") < 2 and b"ThreadSanitizer" not in shown:
            shown += os.read(screen, 4096)
        process.terminate()
        assert process.wait() == -signal.SIGTERM, shown + os.read(screen, 65536)
    os.close(screen)
