"""The corrected score of the best of many models."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


def winner(assay, frame, *words):
    result = assay.json("score", assay.write("s.csv", frame.to_csv(index=False)), *words)
    return result.get("winners", [None])[0]


def items(passes):
    frame = pd.DataFrame(passes.astype(int)).add_prefix("m")
    return frame.assign(item=[f"q{i}" for i in frame.index])[["item", *frame]]


def test_it_is_about_unbiased_on_equal_candidates(assay):
    random = np.random.default_rng(0)
    found = [winner(assay, items(random.random((200, 30)) < 0.7)) for _ in range(60)]
    assert np.mean([each["naive"]["value"] for each in found]) > 0.75
    assert np.mean([each["corrected"]["value"] for each in found]) == pytest.approx(0.7, abs=0.01)
    assert sum(e["corrected"]["low"] <= 0.7 <= e["corrected"]["high"] for e in found) >= 57


@pytest.mark.parametrize("metric", ["auc", "rmse"])
def test_it_matches_the_plain_bootstrap(assay, metric):
    random = np.random.default_rng(1)
    actual = random.integers(0, 2, 120)
    outputs = actual[:, None] + random.normal(size=(120, 6))

    def merit(rows):
        if metric == "auc":
            return roc_auc_score(np.tile(actual[rows, None], 6), outputs[rows], average=None)
        return -np.sqrt(((outputs[rows] - actual[rows, None]) ** 2).mean(axis=0))

    bags = random.integers(0, 120, (200, 120))
    plain = np.mean([merit(np.setdiff1d(range(120), bag))[merit(bag).argmax()] for bag in bags])
    frame = pd.DataFrame(outputs, columns=list("abcdef")).assign(actual=actual)
    flag = "--score" if metric == "auc" else "--predicted"
    found = winner(assay, frame, flag, "a,b,c,d,e,f", "-m", metric)
    assert found["corrected"]["value"] == pytest.approx(abs(plain), abs=0.015)


def test_a_cluster_is_resampled_whole(assay):
    once = items(np.random.default_rng(2).random((60, 20)) < 0.6)
    copies = pd.concat([once] * 8).assign(topic=lambda f: f["item"], item=range(480))
    expected = winner(assay, once)["corrected"]["value"]
    found = winner(assay, copies, "--cluster", "topic")
    assert found["corrected"]["value"] == pytest.approx(expected, abs=0.01)


def test_a_clear_winner_keeps_its_score_and_two_models_get_none(assay):
    passes = np.random.default_rng(3).random((5000, 3)) < [0.5, 0.9, 0.6]
    found = winner(assay, items(passes))
    assert (found["model"], found["optimism"], found["win_share"]) == ("m1", 0, 1)
    assert winner(assay, items(passes[:, :2])) is None
