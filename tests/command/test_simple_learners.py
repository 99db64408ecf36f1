"""The simple learners on real data, held to Weka 3.6.14."""

import csv

import pytest

# The rows that Weka's OneR gets right when trained and tested on a whole data set.
ONE_R_CORRECT = {
    "BC": 208, "CH": 2184, "G2": 127, "GL": 135, "HD": 232, "HE": 131, "HO": 300, "HY": 3101,
    "IR": 144, "LA": 48, "LY": 112, "MU": 8004, "SE": 3006, "SO": 41, "V1": 380, "VO": 416,
}  # fmt: skip


def accuracy(result):
    return result["metrics"]["accuracy"]["value"]


def test_one_rule_fits_as_weka_does(assay, data):
    files = sorted(data.glob("holte/*.arff"))
    results = assay.json("run", *files, "-l", "1r", "--plan", "training")["results"]
    assert {row["dataset"]: round(accuracy(row) * row["n"]) for row in results} == ONE_R_CORRECT


@pytest.mark.parametrize("learner", ["baseline", "1r", "1r-star", "nb"])
def test_holdout_accuracy_is_near_wekas(assay, data, learner):
    with (data / "holte/weka_reference.csv").open() as file:
        weka = {row["dataset"]: float(row[learner]) for row in csv.DictReader(file)}
    files = sorted(data.glob("holte/*.arff"))
    plan = "holdout:test=0.333,repeats=200,stratify=no"
    results = assay.json("run", *files, "-l", learner, "--plan", plan)["results"]
    assert len(results) == len(weka)
    for row in results:
        assert accuracy(row) == pytest.approx(weka[row["dataset"]], abs=0.3 / row["n"] ** 0.5)


@pytest.mark.parametrize("command", ["run", "model", "curve --over rows", "decompose"])
def test_every_command_says_that_1r_star_sees_the_test_rows(assay, command):
    assay.text("generate", "gaussians:rows=40", "-o", "a.csv")
    notes = assay.json(*command.split(), "a.csv", "-l", "1r-star")["notes"]
    assert any("looking at the test rows" in note["text"] for note in notes)
