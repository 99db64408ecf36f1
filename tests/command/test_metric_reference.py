"""Holds `assay score` to values from scikit-learn and pROC (tests/reference/make_metrics.py)."""

import json
import shutil
from pathlib import Path
from statistics import NormalDist

import pytest

FOLDER = Path(__file__).resolve().parents[1] / "reference/metrics"
CASES = json.loads((FOLDER / "expected.json").read_text())["cases"]
OTHER_KINDS = json.loads((FOLDER.with_name("targets") / "expected.json").read_text())["cases"]


def score(assay, case, *flags):
    shutil.copytree(FOLDER, assay.folder, dirs_exist_ok=True)
    (result,) = assay.json("score", case["file"], *case["flags"], *flags)["results"]
    return result["metrics"]


@pytest.mark.parametrize("name", CASES)
def test_values_match_the_reference(assay, name):
    expected = CASES[name]["values"]
    found = score(assay, CASES[name], "--metric", ",".join(expected))
    values = {metric: estimate["value"] for metric, estimate in found.items()}
    assert values == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "delong" in case])
def test_delong_interval_matches_proc(assay, name):
    expected = CASES[name]["delong"]
    found = score(assay, CASES[name], "--metric", "auc", "--interval", "delong")["auc"]
    for key in ("value", "low", "high"):
        assert found[key] == pytest.approx(expected[key], rel=1e-12)
    error = (found["value"] - found["low"]) / NormalDist().inv_cdf(0.975)
    assert error**2 == pytest.approx(expected["variance"], rel=1e-12)


def test_every_metric_has_a_reference(assay):
    listed = {metric["name"] for metric in assay.json("list", "metrics")["metrics"]}
    specs = [spec for case in (CASES | OTHER_KINDS).values() for spec in case["values"]]
    assert listed == {spec.partition(":")[0] for spec in specs if not spec.startswith("neg_")}
