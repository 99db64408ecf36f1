"""The forms that `by` takes in Python."""

import assay
import numpy as np
import pandas as pd
import pytest

random = np.random.default_rng(0)
frame = pd.DataFrame({"site": random.choice(list("AB"), 400), "age": random.integers(18, 90, 400)})
frame["y"] = random.integers(0, 2, 400)
frame["p"] = frame.y ^ (random.random(400) < np.where(frame.site == "B", 0.5, 0.05)) * 1


def subgroups(result):
    return result.to_dict()["results"][0]["subgroups"]


@pytest.mark.parametrize(
    "by", [[frame.site, frame.age], frame[["site", "age"]], {"site": frame.site, "age": frame.age}]
)
def test_values_are_as_names(by):
    named = subgroups(assay.score(frame, actual="y", predicted="p", by=["site", "age"]))
    assert len(named) == 8
    assert subgroups(assay.score(frame, actual="y", predicted="p", by="site,age")) == named
    assert subgroups(assay.score(actual=frame.y, predicted=frame.p, by=by)) == named
    assert subgroups(assay.score(frame, actual="y", predicted=frame.p, by=["site", "age"])) == named


def test_values_beside_a_run_are_no_features():
    data = frame[["age"]], frame.y
    run = assay.run(data, "nb", by=frame.p.to_numpy())
    assert run.results[0].metrics == assay.run(data, "nb").results[0].metrics
    assert [each["subgroup"] for each in subgroups(run)] == ["0", "1"]


def test_slices_search_the_frame_beside_given_predictions():
    found = assay.score(frame[["site", "age"]], actual=frame.y, predicted=frame.p, slices=True)
    assert found.to_dict()["slices"][0]["conditions"] == ["site=B"]
