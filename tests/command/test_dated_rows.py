"""Without a plan, the dates of a series order its rows, and other dates stay features."""

import numpy as np
import pandas as pd
import pytest

DATES = pd.date_range("2020-01-01", periods=120).strftime("%Y-%m-%d").values
SHUFFLED = np.random.default_rng(0).permutation(120)


def run(assay, columns, *flags):
    random = np.random.default_rng(1)
    rest = {"x": random.normal(size=120), "y": random.normal(size=120).cumsum()}
    path = assay.write("d.csv", pd.DataFrame(columns | rest).to_csv(index=False))
    return assay.json("run", path, "-l", "knn", *flags)["results"][0]["metrics"]


@pytest.mark.parametrize(
    "name, dates",
    [
        ("sold", DATES),
        ("sold", DATES[::-1]),
        ("sold", np.tile(DATES[:40], 3)),
        ("Date", DATES[SHUFFLED]),
    ],
)
def test_a_series_is_tested_forward_in_time(assay, name, dates):
    found = run(assay, {name: dates})
    assert found == run(assay, {name: dates}, "--time", name)
    assert run(assay, {name: dates}, "--feature", name) == run(assay, {name: dates}, "--plan", "cv")


@pytest.mark.parametrize(
    "columns",
    [
        {"born": DATES[SHUFFLED]},
        {"date": np.repeat(DATES[:4], 30)},
        {"date": np.tile(DATES[:12], 10), "patient_id": np.repeat(list("abcdefghij"), 12)},
    ],
)
def test_other_dates_leave_the_folds_as_they_were(assay, columns):
    assert run(assay, columns) == run(assay, columns, "--plan", "cv")
