"""Actual values in one file, and predictions in others."""

import pytest

TRUTH = "id,age,y_true\n1,30,a\n2,41,b\n3,52,b\n4,63,a\n"
GUESSES = "id,y_pred\n4,a\n2,b\n3,a\n1,a\n"


def value(result, metric="accuracy", model=0):
    return result["results"][model]["metrics"][metric]["value"]


@pytest.mark.parametrize("order", [("t.csv", "m.csv"), ("m.csv", "t.csv")])
def test_actual_values_join_predictions_by_id(assay, order):
    assay.write("t.csv", TRUTH)
    assay.write("m.csv", GUESSES)
    result = assay.json("score", *order)
    assert [row["model"] for row in result["results"]] == ["m"]
    assert value(result) == 0.75


def test_parts_without_ids_join_by_position(assay):
    truth = assay.write("t.csv", "label\n0\n1\n1\n0\n")
    scores = assay.write("m.csv", "score\n1\n4\n2\n3\n")
    assert value(assay.json("score", truth, scores), "auc") == 0.75
    short = assay.write("s.csv", "y_pred\n0\n1\n")
    assert "by position" in assay.refusal("score", truth, short)


def test_flags_name_columns_of_either_part(assay):
    truth = assay.write("t.csv", "id,outcome,w\n1,a,3\n2,b,1\n")
    model = assay.write("m.csv", "id,guess\n2,a\n1,a\n")
    words = ("score", truth, model, "--actual", "outcome", "--predicted", "guess", "--weight")
    assert value(assay.json(*words, "w")) == 0.75
    assert "typo" in assay(*words, "typo").stderr


def test_parts_that_do_not_match_are_told(assay):
    truth = assay.write("t.csv", TRUTH)
    fewer = assay.write("f.csv", "id,y_pred\n1,a\n2,b\n")
    assert "unmatched" in assay.notes(assay.json("score", truth, fewer))
    stranger = assay.write("s.csv", GUESSES + "9,a\n")
    assert "line 6: id '9'" in assay.refusal("score", truth, stranger)
    twice = assay.write("d.csv", TRUTH + "4,63,b\n")
    assert "line 6" in assay.refusal("score", twice, fewer)
    gap = assay.write("g.csv", "id,y_true\n1,a\n2,\n")
    assert "g.csv, line 3" in assay.refusal("score", gap, fewer)


def test_long_files_can_share_actual_values(assay):
    truth = assay.write("t.csv", "y_true\n" + "b\na\n" * 100_000)
    models = [assay.write(name, "y_pred\n" + "a\na\n" * 100_000) for name in ("m.csv", "n.csv")]
    result = assay.json("score", truth, *models, "-m", "accuracy")
    assert value(result, model=0) == value(result, model=1) == 0.5
