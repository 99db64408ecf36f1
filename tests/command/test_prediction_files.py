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
    text = assay.text("score", new, old)
    assert text.startswith("On the test set, new has the highest")
    assert "On the test set, old does no better" in text
    assert "On old, the model does no better" in assay.text("score", old)


def test_a_summary_in_the_unnamed_index_is_left_out(assay):
    rows = ",actual,predicted\n" + "".join(f"{row},{row}.5,{row}\n" for row in range(100))
    result = assay.json("score", assay.write("p.csv", rows + "mean,50,49.5\n"))
    assert result["results"][0]["n"] == 100
    assert "summary" in assay.notes(result)


@pytest.mark.parametrize(
    ("last", "items"), [("200", 101), ("7", 100), ("007", 101), ("7a", 101), ("9" * 15, 101)]
)
def test_a_late_id_is_compared_as_written(assay, last, items):
    rows = "".join(f"{name},a,a\n" for name in [*range(99, -1, -1), last])
    result = assay.json("score", assay.write("p.csv", "id,actual,predicted\n" + rows))
    assert result["results"][0]["n"] == items


@pytest.mark.parametrize("start", [0, 10**14, 10**17])
@pytest.mark.parametrize("step", [1, -1])
def test_whole_ids_join_those_of_a_file_with_a_word(assay, start, step):
    rows = [f"{start + row},{row % 3},{row % 2}\n" for row in range(120)]
    header = "id,actual,predicted\n"
    first = assay.write("a.csv", header + "".join(rows))
    for extra in ("", "Total,120,60\n"):
        second = assay.write("b.csv", header + "".join(rows[::step]) + extra)
        result = assay.json("score", first, second, "-m", "accuracy")
        assert "unmatched" not in assay.notes(result)
        assert value(result, model=1) == pytest.approx(1 / 3)


def test_a_disagreement_in_a_shuffled_file_names_both_lines(assay):
    rows = [f"{row},{row % 2},1\n" for row in range(100)]
    first = assay.write("a.csv", "id,actual,predicted\n" + "".join(rows))
    rows[10] = "10,1,1\n"
    second = assay.write("b.csv", "id,actual,predicted\n" + "".join(rows[::-1]))
    message = assay.refusal("score", first, second)
    assert "b.csv, line 91" in message
    assert "a.csv, line 12" in message
    assert "one id" in message
