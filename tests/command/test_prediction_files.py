"""Prediction files as people keep them."""

import pytest


def value(result, metric="accuracy", model=0):
    return result["results"][model]["metrics"][metric]["value"]


@pytest.mark.parametrize(
    ("rows", "summary"),
    [
        ("id,actual,predicted\n1,1.5,2\n2,2.5,2\n3,3.1,3\n", "Mean,2.37,2.33\n"),
        ("id,actual,prob\n1,1,0.8\n2,0,0.3\n3,1,0.4\n", "Average,0.667,0.5\n"),
        ("id,actual,predicted\n1,1,1\n2,0,1\n3,1,1\n", "Total,2,3\n"),
        ("actual,predicted\na,a\nb,a\nb,b\n", "Total,3\n"),
        ("actual,prob\n1,0.8\n0,0.3\n1,0.4\n", "Mean,0.5\n"),
    ],
)
def test_a_last_row_of_totals_is_left_out(assay, rows, summary):
    clean = assay.json("score", assay.write("p.csv", rows))
    result = assay.json("score", assay.write("p.csv", rows + summary))
    assert result["results"] == clean["results"]
    assert "summary" in assay.notes(result)


def test_a_rare_class_may_be_called_max(assay):
    result = assay.json("score", assay.write("p.csv", "actual,predicted\nmin,min\nmax,min\n"))
    assert value(result) == 0.5


def test_a_file_is_not_named_twice_in_a_sentence(assay):
    old = assay.write("old.csv", "actual,predicted\na,a\nb,a\n")
    new = assay.write("new.csv", "actual,predicted\na,a\nb,b\n")
    assert assay.text("score", new, old).startswith("new has the highest")
    assert "On old, the model does no better" in assay.text("score", old)
