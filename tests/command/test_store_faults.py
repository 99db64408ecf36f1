"""A store under kills, a full disk and rival runs. Each must end as an undisturbed run does."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

KILLS = 100
STORE = ["--store", "s.db"]


@pytest.fixture
def study(assay):
    learners = ["-l", "1r", "-l", "nb", "--plan", "cv:folds=5,repeats=12"]
    return ["run", assay.examples / "breast_cancer.csv", *learners, "--format", "json"]


def start(assay, *words, **options):
    return subprocess.Popen(
        [assay.program, *words],
        cwd=assay.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def connect(assay):
    return closing(sqlite3.connect(assay.folder / "s.db", timeout=60, isolation_level=None))


def kept(assay):
    """Each trial in the store, with the run that made it."""
    with connect(assay) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if database.execute("PRAGMA user_version").fetchone() == (0,):
            return set()
        return set(database.execute("SELECT entrant, kind, split, run FROM trial"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_kills_at_random_times_lose_nothing(assay, study):
    expected = assay.text(*study)
    began = time.monotonic()
    assay.text(*study, "--store", "timed.db")
    longest = time.monotonic() - began
    chance = random.Random(1)
    journal = assay.folder / "s.db-journal"
    kills, before = 0, set()
    while kills < KILLS:
        process = start(assay, *study, *STORE)
        time.sleep(chance.uniform(0, 0.7 * longest))
        while kills % 3 == 0 and process.poll() is None and not journal.exists():
            pass  # commits are brief, so aim for them
        process.kill()
        text, complaint = process.communicate()
        if process.returncode == -signal.SIGKILL:
            kills += 1
            if kills % 2:  # otherwise assay itself is the first to meet the wreck
                before, earlier = kept(assay), before
                assert earlier <= before
        else:
            assert (process.returncode, text) == (0, expected), complaint
            assert before <= kept(assay)
            (assay.folder / "s.db").unlink()
            before = set()
    assert assay.text(*study, *STORE) == expected


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_trial_is_kept_while_the_next_one_runs_on(assay, ending):
    # It waits until assay has gone, since nothing cleans up after SIGKILL.
    assay.write("wait.sh", "while kill -0 $(cat pid 2>/dev/null || echo $$); do sleep 0.05; done")
    words = ["run", assay.examples / "breast_cancer.csv", "-l", "1r", "--threads", "1", *STORE]
    slow = "slow=sh wait.sh {train} {test} {out}"
    process = start(assay, *words, "--external", slow, env={**os.environ, "TMPDIR": assay.folder})
    assay.write("pid", str(process.pid))
    try:
        wait_until(lambda: kept(assay))
    finally:
        process.send_signal(ending)
        process.communicate()
    assert "and reused 1 " in " ".join(assay.text(*words).split())


def test_a_full_disk_stops_the_run_and_keeps_what_was_done(assay, study):
    before = set()
    for kilobytes in (0, 6, 90, 200, 300, 400, 500):
        limit = (kilobytes * 1024,) * 2
        process = start(
            assay,
            *study,
            *STORE,
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        )
        text, complaint = process.communicate()
        assert (process.returncode, text) == (1, "")
        assert "give the same command again" in complaint
        assert before <= kept(assay)
        if kilobytes == 90:
            assay.text(*[str(word).replace("repeats=12", "repeats=1") for word in study], *STORE)
        before = kept(assay)
    assert before
    assert assay.text(*study, *STORE) == assay.text(*study)


def test_runs_can_share_a_store(assay, study):
    studies = [study, study, [*study, "-l", "baseline"]]
    expected = [assay.text(*words) for words in studies]
    for _ in range(3):
        processes = [start(assay, *words, *STORE) for words in studies]
        assert [process.communicate() for process in processes] == [(t, "") for t in expected]
        assert len(kept(assay)) == 3 * 61
        assert assay.text(*studies[2], *STORE) == expected[2]
        (assay.folder / "s.db").unlink()


def test_a_run_waits_for_a_lock_and_can_be_stopped_meanwhile(assay, study):
    expected = assay.text(*study, *STORE)
    with connect(assay) as database:
        database.execute("BEGIN EXCLUSIVE")
        patient, impatient = (start(assay, *study, *STORE) for _ in range(2))
        time.sleep(0.3)
        impatient.send_signal(signal.SIGINT)
        assert impatient.communicate(timeout=60)[0] == ""
        assert patient.poll() is None
    assert patient.communicate() == (expected, "")


# From a fresh parent, since a child's peak starts at the size of the process that forked it.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_memory_does_not_grow_with_finished_splits(assay):
    assay.write("a.csv", "x,y\n" + "".join(f"{i % 97},{'ab'[i % 7 > 2]}\n" for i in range(4000)))

    def peak(repeats):
        plan = f"holdout:test=0.9,repeats={repeats}"
        words = [assay.program, "run", "a.csv", "-l", "nb", "--plan", plan, "--threads", "2"]
        return int(
            subprocess.check_output(
                [sys.executable, "-S", "-c", PEAK, *words, *STORE],
                cwd=assay.folder,
                env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"},
            )
        )

    few = peak(60)
    writing, reading = peak(400), peak(400)
    assert (assay.folder / "s.db").stat().st_size > 60e6
    assert max(writing, reading) < few + 10_000
