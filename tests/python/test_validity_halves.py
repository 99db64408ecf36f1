"""The learners and the ratio behind the group `halves` of bench/validity."""

import csv
import math
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from simulation import callbacks
from simulation.cell import judged
from simulation.groups.halves import draw, on_each_half
from simulation.tally import Tally, ratio_of


@pytest.mark.parametrize(
    ("learner", "peer"),
    [("1-NN", KNeighborsClassifier(1)), ("nearest centroid", NearestCentroid())],
)
def test_a_learner_predicts_as_scikit_learn_does_on_its_half(learner, peer):
    random = np.random.default_rng(1)
    training, test = (draw(random, (0.9, 0.3), rows) for rows in (60, 200))
    callbacks.run(training, on_each_half(learner), test_data=test, save_predictions="saved.csv")
    with open("saved.csv") as file:
        saved = list(csv.DictReader(file))
    for model, names in {"a": ("x0", "x1", "x2"), "b": ("x3", "x4", "x5")}.items():
        x, new = (np.column_stack([rows[name] for name in names]) for rows in (training, test))
        predicted = [int(row["predicted"]) for row in saved if row["model"] == model]
        assert predicted == peer.fit(x, training["y"]).predict(new).tolist()


def tally(hits):
    return Tally([judged({"notes": []}, trial < hits) for trial in range(100)])


def test_hits_within_another_method_s_have_the_error_of_a_proportion():
    assert ratio_of(tally(30), tally(40)) == pytest.approx((0.75, math.sqrt(0.75 * 0.25 / 40)))
    assert ratio_of(tally(30), tally(0)) is None
