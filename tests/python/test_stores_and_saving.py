"""Stores under threads and processes together, and saving that replaces nothing in use."""

import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import assay
import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

X = np.random.default_rng(0).normal(size=(200, 3))
Y = (X[:, 0] > 0).astype(int)

LOCK = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
QUERY = """
import select, sqlite3, sys
print(flush=True)
while not select.select([sys.stdin], [], [], 0.001)[0]:
    store = sqlite3.connect(sys.argv[1], timeout=60)
    store.execute("SELECT count(*) FROM block").fetchall()
    store.close()
"""

# Each way in which assay may come to look at a file, rightly or by mistake.
LOOKS = {
    "score": assay.score,
    "beside another": lambda path: assay.compare([path, path]),
    "in a folder": lambda path: assay.compare(path.parent),
    "as data": lambda path: assay.run(path, "nb"),
    "as costs": lambda path: assay.run((X, Y), "nb", cost_matrix=path),
    "as answers": lambda path: assay.quiz((X, Y), "1r", answers=path),
    "as an output": lambda path: assay.interval(1, 9).save(path, "text"),
    "in a command": lambda path: assay.run((X, Y), external=f"m=true {path}", plan="holdout"),
    "merged": lambda path: assay.merge(path, output=path.with_name("merged.db")),
}


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("look", LOOKS)
def test_no_look_at_a_store_drops_the_locks_of_the_process(tmp_path, look, is_new):
    if is_new and look in ("as answers", "as an output"):
        pytest.skip("an empty file is no store yet, and may be written")
    path = tmp_path / "s.json"
    if not is_new:
        assay.run((X, Y), "nb", store=path)
    with closing(sqlite3.connect(path, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with suppress(assay.Error):
            LOOKS[look](path)
        rival = subprocess.run([sys.executable, "-c", LOCK, path], capture_output=True, check=False)
        assert b"locked" in rival.stderr


def test_threads_and_processes_share_a_store(tmp_path):
    path = tmp_path / "s.db"
    assay.run((X, Y), "nb", store=path)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", QUERY, path], **pipes) as other,
        ThreadPoolExecutor() as pool,
    ):
        other.stdout.readline()
        plans = [f"cv:repeats={repeats}" for repeats in range(2, 60, 2)]
        runs = pool.submit(lambda: [assay.run((X, Y), "nb", plan=p, store=path) for p in plans])
        while not runs.done():
            try:
                assay.score(path)
            except assay.InputError as error:
                assert "is incomplete" in str(error)
    assert other.returncode == 0
    assert runs.result()[-1].results == assay.run((X, Y), "nb", plan=plans[-1]).results
    with closing(sqlite3.connect(path)) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("format", ["json", "text"])
def test_saving_replaces_no_input_output_or_store(tmp_path, format):
    data, saved, store = (tmp_path / name for name in ("d.csv", "p.csv", "s.db"))
    np.savetxt(data, np.c_[X, Y], "%g", ",", header="a,b,c,y", comments="")
    result = assay.run(data, "nb", store=store, save_predictions=saved)
    copy = pickle.loads(pickle.dumps(result))
    for report, path in ((result, data), (result, saved), (result, store), (copy, store)):
        before = path.read_bytes()
        with pytest.raises(assay.UsageError, match="would overwrite"):
            report.save(path, format)
        assert path.read_bytes() == before
    for report in (result, result, copy):
        report.save(tmp_path / "out", format)
        assert (tmp_path / "out").read_text() == result.render(format)


@pytest.mark.parametrize("is_replaced", [False, True])
def test_saving_replaces_no_input_that_was_edited_since(tmp_path, is_replaced):
    path = tmp_path / "w.csv"
    path.write_text("item,a,b\nx,0,1\ny,1,1\nz,1,0\n")
    result = assay.compare(path)
    edited = path.read_text() + "w,1,1\n"
    draft = tmp_path / "draft" if is_replaced else path
    draft.write_text(edited)
    draft.replace(path)
    with pytest.raises(assay.UsageError, match="would overwrite"):
        result.save(path)
    assert path.read_text() == edited


def rule(rows):
    return (rows[:, 0] > 0).astype(int)


class Remote(ClassifierMixin, BaseEstimator):
    def __init__(self, api_key=None):
        self.api_key = api_key

    def fit(self, _rows, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, rows):
        return rule(rows)


def test_a_change_in_a_function_that_an_estimator_calls_is_seen(tmp_path, monkeypatch):
    assay.run((X, Y), Remote(), store=tmp_path / "s.db")
    monkeypatch.setitem(globals(), "rule", lambda rows: (rows[:, 1] > 0).astype(int))
    with pytest.raises(assay.InputError, match="trust_stored"):
        assay.run((X, Y), Remote(), store=tmp_path / "s.db")


def test_an_estimator_is_not_named_for_its_secret():
    result = assay.run((X, Y), [Remote("hunter2"), Remote("hunter3")])
    assert [each.model for each in result.results] == ["Remote#1", "Remote#2"]
