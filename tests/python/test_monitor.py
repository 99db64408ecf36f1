"""assay.Monitor."""

import pickle

import assay
import numpy as np
import pytest

SCORES = np.random.default_rng(0).random((2000, 2)) < (0.6, 0.7)


def new_monitor(**settings):
    return assay.Monitor(["old", "new"], **{"min": 0, "max": 1, **settings})


def follow(monitor, rows):
    for old, new in rows:
        if monitor.add(old=old, new=new) is not None:
            break
    return monitor


def test_it_stops_where_compare_does():
    monitor = new_monitor()
    follow(monitor, monitor.shuffled(SCORES))
    table = {"id": [f"q{i}" for i in range(2000)], "old": SCORES[:, 0] * 1, "new": SCORES[:, 1] * 1}
    result = assay.compare(table, sequential=True, shuffle=True)
    found = result.pairs[0].difference
    assert (monitor.decision, monitor.stopped_at) == ("new", result.sequential.stopped_at)
    assert monitor.difference("old", "new") == pytest.approx((found.value, found.low, found.high))


def test_it_resumes_from_a_file_or_a_pickle(tmp_path):
    whole, part = new_monitor(tolerance=0.01), new_monitor(tolerance=0.01)
    follow(whole, whole.shuffled(SCORES))
    follow(part, part.shuffled(SCORES)[:40]).save(tmp_path / "m.json")
    for resumed in assay.Monitor.load(tmp_path / "m.json"), pickle.loads(pickle.dumps(part)):
        assert (resumed.count, resumed.decision) == (40, None)
        follow(resumed, resumed.shuffled(SCORES))
        assert (resumed.decision, resumed.stopped_at) == (whole.decision, whole.stopped_at)


def test_its_state_does_not_grow_and_its_decision_stands():
    monitor = follow(new_monitor(), SCORES)
    size, stop = len(pickle.dumps(monitor)), monitor.stopped_at
    for old in np.random.default_rng(1).random(3000):
        monitor.add({"old": old, "new": 0})
    assert (monitor.decision, monitor.stopped_at, len(pickle.dumps(monitor))) == ("new", stop, size)


def test_it_seldom_errs_however_long_it_looks():
    nulls = np.random.default_rng(2).random((100, 500, 2)) < 0.5
    assert sum(follow(new_monitor(), rows).decision is not None for rows in nulls) <= 5


@pytest.mark.parametrize(
    "scores", [{"old": 1, "new": 2}, {"old": 1, "new": np.nan}, {"old": 1, "new": None}, {"old": 1}]
)
def test_a_bad_item_adds_nothing(scores):
    monitor = new_monitor()
    with pytest.raises(assay.Error, match="new"):
        monitor.add(scores)
    assert monitor.count == 0


@pytest.mark.parametrize(
    "settings", [{"max": 0}, {"max": np.inf}, {"tolerance": 3}, {"level": 0.05}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(assay.UsageError, match=next(iter(settings))):
        new_monitor(**settings)


def test_a_damaged_file_is_refused(tmp_path):
    follow(new_monitor(), SCORES[:20]).save(path := tmp_path / "m.json")
    text = path.read_text()
    for damaged in text[:-20], text.replace("[1.0, 20.0", "[1.0, 90.0"):
        path.write_text(damaged)
        with pytest.raises(assay.InputError):
            assay.Monitor.load(path)
