"""A closed pipe or a full disk is an error, and leaves the file that was there."""

import os
import resource
import sqlite3
import subprocess
from contextlib import closing

import jobs
import pytest

RUN = "run two.csv -l nb --plan cv:folds=2"

# Each command line, and the file that it writes.
OUTPUTS = [
    *(
        (f"compare tasks.csv -o out/f.{ending}", f"f.{ending}")
        for ending in ("txt", "json", "csv", "md", "tex", "svg", "html")
    ),
    ("report binary.csv -o out/f.html", "f.html"),
    ("roc binary.csv --plot out/f.svg", "f.svg"),
    ("roc binary.csv --plot out", "roc.svg"),
    (f"{RUN} --save-predictions out/f.csv", "f.csv"),
    (f"{RUN} --save-scores out/f.csv", "f.csv"),
    ("split two.csv --save-splits out/f.csv", "f.csv"),
    ("split two.csv -o out/f.json", "f.json"),
    ("generate waveform:rows=3000 -o out/f.csv", "f.csv"),
]


def start(assay, line, stdout=subprocess.DEVNULL, room=resource.RLIM_INFINITY, **options):
    """No file may grow past `room` bytes, which to a writer is a full disk."""
    return subprocess.run(
        [assay.program, *line.split()],
        cwd=assay.folder,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        check=False,
        **options,
    )


def complaint(done):
    assert done.returncode == 1
    return done.stderr.splitlines()[-1]


def files(assay):
    return {path.name: path.read_bytes() for path in (assay.folder / "out").iterdir()}


def dump(path):
    with closing(sqlite3.connect(path)) as store:
        return list(store.iterdump())


@pytest.fixture(params=["closed pipe", "full device"])
def sink(request):
    if request.param == "closed pipe":
        reading, writing = os.pipe()
        os.close(reading)
    else:
        writing = os.open("/dev/full", os.O_WRONLY)
    yield writing
    os.close(writing)


@pytest.mark.parametrize(("line", "name"), OUTPUTS)
def test_a_full_disk_leaves_the_old_file(assay, line, name):
    jobs.write_inputs(assay)
    assert start(assay, line).returncode == 0
    before = files(assay)
    size = len(before[name])
    for room in (0, size // 2, size - 1):
        assert "out/" in complaint(start(assay, line, room=room))
        assert files(assay) == before


def test_a_full_disk_leaves_no_half_of_a_new_file(assay):
    jobs.write_inputs(assay)
    jobs.write_saved_inputs(assay)
    for line in ("quiz two.csv -l 1r --save-sheet", "merge first.db second.db -o", f"{RUN} -o"):
        assert "out/f" in complaint(start(assay, f"{line} out/f", room=50))
        assert not files(assay)


def test_a_full_disk_leaves_a_store_as_it_was_before_a_merge(assay):
    jobs.write_inputs(assay)
    jobs.write_saved_inputs(assay)
    assert "lacks trials" in complaint(start(assay, "merge first.db -o out/f.db"))
    before = dump(assay.folder / "out/f.db")
    for room in (0, 5000, 20000):
        assert "out/f.db" in complaint(start(assay, "merge second.db -o out/f.db", room=room))
        assert dump(assay.folder / "out/f.db") == before
    assay.text("merge", "second.db", "-o", "out/f.db")
    assert dump(assay.folder / "out/f.db") != before


def test_standard_output_that_takes_nothing(assay, sink):
    jobs.write_inputs(assay)
    for line in (
        "--version",
        "help",
        RUN,
        "split two.csv",
        "report binary.csv",
        "generate led:rows=2000000000",
    ):
        assert "cannot write to standard output" in complaint(start(assay, line, stdout=sink))


def test_a_named_stream_that_takes_nothing(assay, sink):
    jobs.write_inputs(assay)
    for line in (
        f"{RUN} -o",
        f"{RUN} --save-predictions",
        f"{RUN} --save-scores",
        "split two.csv --save-splits",
        "quiz two.csv -l 1r --save-sheet",
        "generate led -o",
    ):
        done = start(assay, f"{line} /dev/fd/{sink}", pass_fds=[sink], timeout=60)
        assert f"cannot write /dev/fd/{sink}" in complaint(done)


def test_a_full_disk_leaves_a_quizs_answers_in_whole_lines(assay):
    jobs.write_inputs(assay)
    line = "quiz two.csv -l 1r --answers out/f.csv"
    assert start(assay, line, input="a\n" * 9).returncode == 0
    before = files(assay)
    done = start(assay, line + " --seed 2", room=len(before["f.csv"]) + 9, input="a\n" * 9)
    assert "out/f.csv" in complaint(done)
    assert files(assay) == before


def test_a_full_disk_is_not_blamed_on_an_external_learner(assay):
    jobs.write_inputs(assay)
    assert "train.csv" in complaint(
        start(assay, "run two.csv --external x=cp${IFS}{test}${IFS}{out}", room=40)
    )
