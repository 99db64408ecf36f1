"""Finding the table, and the target in it, where no name gives them away."""

import io
import json
import random
import re
import shlex

import pandas as pd
import pytest

RANDOM = random.Random(1)
ROWS = 60


def noise(scale=1.0, around=(0,) * ROWS):
    return [round(centre + RANDOM.gauss(0, scale), 3) for centre in around]


A, B, C = noise(), noise(), noise()
NEAR_A, NEAR_B = noise(0.1, A), noise(0.2, B)
FLAGS = [row % 2 for row in range(ROWS)]
GUESSES = [1 - flag if row < 6 else flag for row, flag in enumerate(FLAGS)]
CASES = [{"actual": a, "predicted": p} for a, p in zip(FLAGS, GUESSES, strict=True)]


def write(assay, **columns):
    return assay.write("r.csv", pd.DataFrame(columns).to_csv(index=False))


def rmse(actual, predicted):
    return pytest.approx(((pd.Series(actual) - pd.Series(predicted)) ** 2).mean() ** 0.5)


def figures(result, metric="rmse"):
    return [model["metrics"][metric]["value"] for model in result["results"]]


def offers(assay, name):
    return [
        shlex.split(line)
        for line in re.findall(r"run `assay ([^`]*)`", assay.refusal("score", name))
    ]


def offered_errors(assay, name):
    return [figures(assay.json(*offer)) for offer in offers(assay, name)]


def test_the_only_records_with_predictions_are_read(assay):
    groups = {f"by_{key}": [{"accuracy": 0.5}, {"accuracy": 0.6}] for key in "abcde"}
    name = assay.write("r.json", json.dumps({**groups, "cases": CASES}))
    assert figures(assay.json("score", name), "accuracy") == [pytest.approx(0.9)]


def test_a_selection_of_predictions_is_offered_first_but_not_read(assay):
    groups = {f"by_{key}": [{"accuracy": 0.5}, {"accuracy": 0.6}] for key in "abcde"}
    name = assay.write("r.json", json.dumps({**groups, "misclassified": CASES[:6]}))
    assert offers(assay, name)[0][-1] == "misclassified"


def test_the_only_sheet_with_predictions_is_read(assay):
    sink = io.BytesIO()
    with pd.ExcelWriter(sink) as book:
        pd.DataFrame({"feature": ["a", "b"], "gain": [1, 2]}).to_excel(book, sheet_name="one")
        pd.DataFrame(CASES).to_excel(book, sheet_name="two", index=False)
    result = assay.json("score", assay.write("r.xlsx", sink.getvalue()))
    assert figures(result, "accuracy") == [pytest.approx(0.9)]


def test_pycaret_puts_the_target_before_the_prediction(assay):
    name = write(assay, Weight=[70 + a for a in A], churn=FLAGS, prediction_label=GUESSES)
    assert figures(assay.json("score", name), "accuracy") == [pytest.approx(0.9)]


def test_a_column_that_predictions_follow_is_the_truth_only_if_there_are_no_features(assay):
    name = write(assay, mpg=A, b=B, c=C, prediction=NEAR_A)
    assert offered_errors(assay, name) == [[rmse(A, NEAR_A)]]
    name = write(assay, mpg=A, prediction=NEAR_A)
    assert figures(assay.json("score", name)) == [rmse(A, NEAR_A)]
    assert "taken from 'mpg'" in " ".join(assay.text("score", name).split())


def test_residuals_show_the_truth(assay):
    errors = [abs(b - a) for a, b in zip(NEAR_A, B, strict=True)]
    name = write(assay, feature=A, mpg=B, prediction=NEAR_A, abs_error=errors)
    assert figures(assay.json("score", name)) == [rmse(B, NEAR_A)]


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": FLAGS, "age": A, "prediction": GUESSES},
        {"lag_1": A, "b": B, "prediction": NEAR_A},
        {"b": B, "prediction_label": NEAR_A},
        {"a": A, "twin": noise(0.1, A), "prediction": NEAR_A},
    ],
)
def test_a_feature_is_not_taken_for_the_truth(assay, columns):
    assert "no column of actual values" in assay.refusal("score", write(assay, **columns))


@pytest.mark.parametrize("copies", [1, 100])
def test_columns_that_are_blank_in_training_are_models(assay, copies):
    blank, other = [None] * ROWS * copies, noise(0.3, A)
    name = write(
        assay,
        logd=A * (copies + 1),
        logp=B * (copies + 1),
        dset=["train"] * len(blank) + ["test"] * ROWS,
        forest=blank + NEAR_A,
        net=blank + other,
    )
    assert offered_errors(assay, name) == [[rmse(A, NEAR_A), rmse(A, other)]]


@pytest.mark.parametrize(
    "names",
    [
        "east north east_pred north_pred",
        "east north east_pred_rf north_pred_rf",
    ],
)
def test_each_prediction_is_scored_against_its_own_target(assay, names):
    name = write(assay, **dict(zip(names.split(), [A, B, NEAR_A, NEAR_B], strict=True)))
    assert offered_errors(assay, name) == [[rmse(A, NEAR_A)], [rmse(B, NEAR_B)]]
    assert figures(assay.json("score", name, "--actual", names.split()[0])) == [rmse(A, NEAR_A)]


@pytest.mark.parametrize("names", ["x y x_pred y_pred", "true_x true_y pred_x pred_y"])
def test_a_prediction_of_x_is_no_model_of_y(assay, names):
    name = write(assay, **dict(zip(names.split(), [A, B, NEAR_A, NEAR_B], strict=True)))
    assert offered_errors(assay, name) == [[rmse(A, NEAR_A)], [rmse(B, NEAR_B)]]
    of_x = ("score", name, "--actual", names.split()[0])
    assert figures(assay.json(*of_x)) == [rmse(A, NEAR_A)]
    assert "predicts another target" in " ".join(assay.text(*of_x).split())


@pytest.mark.parametrize("key", ["target", "variable"])
def test_targets_on_unlike_scales_are_not_pooled(assay, key):
    names = {key: ["rain"] * ROWS + ["heat"] * ROWS}
    name = write(
        assay, **names, actual=A + [b + 50 for b in B], pred=NEAR_A + [b + 50 for b in NEAR_B]
    )
    assert offered_errors(assay, name) == [[rmse(A, NEAR_A)], [rmse(B, NEAR_B)]]
    name = write(assay, **names, actual=A + B, pred=NEAR_A + NEAR_B)
    assert figures(assay.json("score", name)) == [rmse(A + B, NEAR_A + NEAR_B)]


def test_stacked_confusion_matrices_are_named_and_not_scored(assay):
    text = ",cat,dog\ncat,9,1\ndog,2,8\nTotal,11,9\ncat,7,3\ndog,4,6\nTotal,11,9\n"
    message = assay.refusal("score", assay.write("r.csv", text))
    assert "several confusion matrices" in message
    assert "--rows" not in message


def test_an_id_counts_once_and_the_note_says_so(assay):
    name = write(assay, id=[1, 1, 1, 2, 3, 4], actual=[1, 1, 1, 0, 0, 1], pred=[0, 0, 0, 0, 0, 1])
    assert figures(assay.json("score", name), "accuracy") == [pytest.approx(0.75)]
    assert "each id counts once" in " ".join(assay.text("score", name).split())
