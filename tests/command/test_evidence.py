"""Predictions and data sets are read by the evidence in them, or asked about."""

import math
import re
import shlex

import numpy as np
import pytest
from sklearn import metrics

RANDOM = np.random.default_rng(3)
ROWS = 60
TRUTH = RANDOM.integers(0, 2, ROWS)
RISK = np.clip(0.35 + 0.3 * TRUTH + RANDOM.normal(0, 0.22, ROWS), 0.01, 0.99).round(3)
LABEL = (RISK >= 0.5).astype(int)
CONFIDENCE = np.maximum(RISK, 1 - RISK).round(3)
AGE = RANDOM.integers(20, 80, ROWS)
ACCURACY = np.mean(LABEL == TRUTH)
AUC = metrics.roc_auc_score(TRUTH, RISK)
ORDER = RANDOM.permutation(ROWS)


def table(assay, columns, name="p.csv"):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return assay.write(name, "".join(",".join(map(str, line)) + "\n" for line in lines))


def measure(assay, *words, metric="accuracy", model=0):
    return assay.json("score", *words, "-m", metric)["results"][model]["metrics"][metric]["value"]


def offers(message):
    return [shlex.split(line)[1:] for line in re.findall(r"run `(assay [^`]*)`", message)]


def offered_accuracies(assay, *words):
    commands = offers(assay.refusal("score", *words, "-m", "accuracy"))
    results = [assay.json(*command)["results"] for command in commands if command[0] == "score"]
    return [result[0]["metrics"]["accuracy"]["value"] for result in results]


@pytest.mark.parametrize(
    "columns",
    [
        {"label": LABEL, "probability": RISK, "GroundTruth": TRUTH},
        {"target": TRUTH, "prediction_label": LABEL, "prediction_score": CONFIDENCE},
        {"gold": TRUTH, "label": LABEL, "score": CONFIDENCE},
        {"y": TRUTH, "pred": LABEL, "confidence": CONFIDENCE},
        {"y": TRUTH, "predict": LABEL, "p0": (1 - RISK).round(3), "p1": RISK},
        {"True Label": TRUTH, "Predicted Probability": RISK},
        {"y_true": TRUTH, "logit_0": 0 * RISK, "logit_1": np.log(RISK / (1 - RISK))},
        {"actual": TRUTH == 1, "rf_prob": RISK, "predict_time": RISK[ORDER]},
    ],
    ids=",".join,
)
def test_one_model_under_many_names(assay, columns):
    path = table(assay, columns)
    assert measure(assay, path) == pytest.approx(ACCURACY)
    assert measure(assay, path, metric="auc") == pytest.approx(AUC, abs=1e-3)


@pytest.mark.parametrize("score", [RISK, CONFIDENCE])
def test_a_label_that_follows_from_its_score_is_asked_about(assay, score):
    path = table(assay, {"age": AGE, "Survived": TRUTH, "Label": LABEL, "Score": score})
    assert offered_accuracies(assay, path)[0] == pytest.approx(ACCURACY)
    assert measure(assay, path, "--actual", "Survived") == pytest.approx(ACCURACY)


def test_a_model_is_not_scored_against_itself(assay):
    own = table(assay, {"id": range(ROWS), "label": LABEL, "prob": RISK})
    assert "own prediction" in assay.refusal("score", own)
    truth = table(assay, {"id": ORDER, "y_true": TRUTH[ORDER]}, "t.csv")
    assert measure(assay, truth, own) == pytest.approx(ACCURACY)


def test_two_files_of_labels_are_asked_about(assay):
    truth = table(assay, {"id": ORDER, "label": TRUTH[ORDER]}, "t.csv")
    guesses = table(assay, {"id": range(ROWS), "label": LABEL})
    assert offered_accuracies(assay, truth, guesses) == pytest.approx([ACCURACY])


def test_equal_claims_to_the_truth_are_asked_about(assay):
    path = table(assay, {"label": TRUTH, "target": LABEL, "pred": LABEL})
    assert offered_accuracies(assay, path) == pytest.approx([ACCURACY, 1])


def test_columns_named_for_the_classes_are_their_probabilities(assay):
    names = np.array(["cat", "dog", "fox"])
    actual, shares = np.sort(RANDOM.choice(names, 400)), RANDOM.dirichlet([1, 1, 1], 400)
    for pattern in ("{}", "score_{}", "{}_prob"):
        columns = {pattern.format(name): shares[:, i] for i, name in enumerate(names)}
        path = table(assay, {"truth": actual, **columns})
        expected = metrics.log_loss(actual, shares)
        assert measure(assay, path, metric="log_loss") == pytest.approx(expected)


def test_a_one_hot_copy_of_the_truth_is_no_model(assay):
    path = table(assay, {"class": TRUTH, "class_0": 1 - TRUTH, "class_1": TRUTH})
    assert "no predictions" in assay.refusal("score", path)


def test_a_logit_is_no_probability(assay):
    path = table(assay, {"actual": TRUTH, "logit": RISK})
    assert "only rank" in assay.refusal("score", path, "-m", "brier")
    assert measure(assay, path, metric="auc") == pytest.approx(AUC)


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("split", ("train", "test")),
        ("stage", ("Training", "Val")),
        ("is_train", (True, False)),
        ("zone", ("Training set", "Test set")),
        ("Partition", ("1_Training", "2_Testing")),
    ],
)
def test_training_rows_are_left_out(assay, name, marks):
    columns = {"actual": [*[1] * 300, *TRUTH], "predicted": [*[1] * 300, *LABEL]}
    path = table(assay, {**columns, name: [marks[0]] * 300 + [marks[1]] * ROWS})
    assert measure(assay, path) == pytest.approx(ACCURACY)
    assert measure(assay, path, "--where", f"{name}={marks[0]}") == 1


def test_is_valid_is_asked_about(assay):
    path = table(assay, {"actual": TRUTH, "predicted": LABEL, "is_valid": TRUTH == LABEL})
    assert offered_accuracies(assay, path) == pytest.approx([1, ACCURACY])


def test_minus_100_marks_no_label(assay):
    path = table(assay, {"label": [*TRUTH, -100, -100], "prediction": [*LABEL, 0, 1]})
    assert assay.json("score", path)["results"][0]["n"] == ROWS
    assert measure(assay, path, metric="mae") > 1


def test_weight_is_a_sample_weight_only_on_evidence(assay):
    weighted = np.average(LABEL == TRUTH, weights=AGE)
    columns = {"actual": TRUTH, "predicted": LABEL}
    assert measure(assay, table(assay, {**columns, "weight": AGE})) == pytest.approx(weighted)
    path = table(assay, {**columns, "sample_weight": AGE, "height": AGE})
    assert measure(assay, path) == pytest.approx(weighted)
    path = table(assay, {**columns, "weight": AGE, "height": AGE})
    assert offered_accuracies(assay, path) == pytest.approx([ACCURACY, weighted])


@pytest.mark.parametrize("key", ["", "PassengerId", "file", "accession"])
def test_files_are_joined_on_any_shared_key(assay, key):
    keys = np.array([f"{row}.png" for row in range(ROWS)] if key == "file" else range(ROWS))
    truth = table(assay, {key: keys, "actual": TRUTH}, "t.csv")
    guesses = table(assay, {key: keys[ORDER], "predicted": LABEL[ORDER]})
    assert measure(assay, truth, guesses) == pytest.approx(ACCURACY)


def test_an_index_that_was_numbered_afresh_is_no_key(assay):
    truth = table(assay, {"": ORDER * 2, "actual": TRUTH}, "t.csv")
    guesses = table(assay, {"": range(ROWS), "predicted": LABEL})
    assert measure(assay, truth, guesses) == pytest.approx(ACCURACY)


def test_ids_that_differ_contradict_position(assay):
    truth = table(assay, {"patient_id": range(ROWS), "actual": TRUTH}, "t.csv")
    guesses = table(assay, {"patient_id": range(500, 500 + ROWS), "predicted": LABEL})
    assert "id '500' is not in t.csv" in assay.refusal("score", truth, guesses)


def test_method_names_models_only_if_they_share_the_truth(assay):
    columns = {"actual": [*TRUTH, *TRUTH], "predicted": [*LABEL, *TRUTH]}
    path = table(assay, {**columns, "method": ["a"] * ROWS + ["b"] * ROWS})
    assert measure(assay, path, model=1) == 1
    path = table(assay, {**columns, "method": ["cash"] * 50 + ["card"] * 70})
    assert len(assay.json("score", path)["results"]) == 1


def test_folds_under_which_rows_recur_are_repeats(assay):
    order = np.concatenate([RANDOM.permutation(ROWS) for _ in range(4)])
    fold = np.arange(4 * ROWS) // (ROWS // 3)
    columns = {"y_true": RISK[order], "y_pred": RANDOM.random(4 * ROWS)}
    straight = table(assay, {"fold": fold, **columns})
    stated = table(assay, {"repeat": fold // 3, "fold": fold % 3, **columns}, "q.csv")
    first, second = (assay.json("score", path)["results"][0] for path in (straight, stated))
    assert first["metrics"] == second["metrics"]


@pytest.mark.parametrize(
    "text",
    [
        "actual,yes,no\nyes,40,10\nno,5,45\n",
        "predicted\\actual,yes,no\nyes,40,5\nno,10,45\n",
        ",Pred yes,Pred no\nTrue yes,40,10\nTrue no,5,45\n",
        "Actual,0,1,All\n0,45,5,50\n1,10,40,50\nAll,55,45,100\n",
        "actual,predicted,count\nyes,yes,40\nyes,no,10\nno,yes,5\nno,no,45\n",
        "Prediction,Reference,Freq\nyes,yes,40\nno,yes,10\nyes,no,5\nno,no,45\n",
    ],
)
def test_a_confusion_matrix_is_that_many_rows(assay, text):
    path = assay.write("m.csv", text)
    assert assay.json("score", path)["results"][0]["n"] == 100
    assert measure(assay, path, metric="recall") == pytest.approx(0.8)


def test_a_matrix_with_a_blank_corner_is_asked_about(assay):
    path = assay.write("m.csv", ",0,1\n0,45,5\n1,10,40\n")
    commands = offers(assay.refusal("score", path, "-m", "recall"))
    recalls = [assay.json(*words)["results"][0]["metrics"]["recall"]["value"] for words in commands]
    assert recalls == pytest.approx([40 / 50, 40 / 45])


def test_counts_cannot_be_paired(assay):
    paths = [assay.write(f"{n}.csv", f"actual,a,b\na,{n},{50 - n}\nb,5,45\n") for n in (30, 40)]
    (command,) = offers(assay.refusal("compare", *paths))
    assert "--unpaired" in command
    assay.text(*command)


def test_a_cost_matrix_runs_as_its_corner_says(assay):
    path = table(assay, {"actual": TRUTH, "predicted": LABEL})
    costs = assay.write("c.csv", "predicted,0,1\n0,0,5\n1,1,0\n")
    expected = np.mean(5 * (TRUTH > LABEL) + (TRUTH < LABEL))
    assert measure(assay, path, "--cost-matrix", costs, metric="cost") == pytest.approx(expected)


def test_na_among_codes_is_a_code(assay):
    regions = ["EU", "NA", "AS"] * 4
    assert measure(assay, table(assay, {"actual": regions, "predicted": regions})) == 1
    answers = ["YES", "NA", "NO"] * 4
    assert "missing" in assay.refusal("score", table(assay, {"actual": answers, "pred": answers}))


def test_groups_keep_their_spelling(assay):
    versions = ["3.1", "3.10", "3.9"] * (ROWS // 3)
    path = table(assay, {"x": RISK, "version": versions, "y": TRUTH})
    assert "3 groups" in assay.text("split", path, "--group", "version", "--plan", "cv:folds=3")


def test_true_is_1_across_files(assay):
    training = table(assay, {"f": TRUTH == 1, "y": TRUTH})
    test = table(assay, {"f": LABEL, "y": LABEL == 1}, "t.csv")
    result = assay.json("run", training, "--test-data", test, "-l", "c45")
    assert result["results"][0]["metrics"]["accuracy"]["value"] == 1


def test_a_person_called_max_is_no_summary(assay):
    columns = {"id": [*range(ROWS), "Max"], "actual": [*TRUTH, 1], "predicted": [*LABEL, 1]}
    assert assay.json("score", table(assay, columns))["results"][0]["n"] == ROWS + 1


def test_a_contradicted_decimal_mark_is_asked_about(assay):
    rows = "".join(f"{n}.099;{n},1\n" for n in range(1, 9))
    path = assay.write("p.csv", "actual;predicted\n" + rows)
    (command,) = offers(assay.refusal("score", path))
    assay.text(*command)


@pytest.mark.parametrize("pattern", ["{d:02}{m:02}{y}", "{m:02}{d:02}{y}", "{m:02}.{y}"])
def test_a_date_with_the_year_last_is_ordered_as_a_date(assay, pattern):
    dates = [{"d": 28 - n % 20, "m": n % 12 + 1, "y": 2019 + n // 12} for n in range(ROWS)]
    written = table(assay, {"t": [pattern.format(**date) for date in dates], "y": TRUTH})
    counted = table(assay, {"t": range(ROWS), "y": TRUTH}, "q.csv")
    flags = "--time", "t", "--plan", "time:folds=3"
    first, second = (assay.json("split", path, *flags)["splits"] for path in (written, counted))
    assert first == second


def test_a_date_that_reads_two_ways_is_refused(assay):
    path = table(assay, {"t": [f"0{n % 9 + 1}032023" for n in range(ROWS)], "y": TRUTH})
    assert "day or the month" in assay.refusal("split", path, "--time", "t", "--plan", "time")


def test_a_data_set_is_no_leaderboard(assay):
    died = np.where(TRUTH, "Yes", "No")
    path = table(assay, {"Patient ID": range(ROWS), "Age": AGE, "Apache": RISK, "Died": died})
    commands = offers(assay.refusal("score", path, "-m", "auc"))
    assert assay.json(*commands[0])["results"][0]["metrics"]["auc"]["value"] == pytest.approx(AUC)
    assert "accuracy" in assay.text(*commands[-1])


def test_a_probability_is_not_a_rival_of_its_outcome(assay):
    path = table(assay, {"customer": range(ROWS), "churn": TRUTH, "churn_probability": RISK})
    (result,) = assay.json("score", path)["results"]
    assert result["metrics"]["accuracy"]["value"] == pytest.approx(ACCURACY)


def test_each_model_gets_its_own_probability(assay):
    columns = {"y_test": TRUTH, "pred_a": LABEL[ORDER], "pred_b": LABEL}
    path = table(assay, {**columns, "b_prob": RISK, "a_prob": RISK[ORDER]})
    results = assay.json("score", path)["results"]
    assert results[1]["metrics"]["auc"]["value"] == pytest.approx(AUC)


def test_where_keeps_rows_of_any_table(assay):
    site = np.array(["a", "b", "c"] * (ROWS // 3))
    path = table(assay, {"actual": TRUTH, "predicted": LABEL, "site": site})
    expected = np.mean((LABEL == TRUTH)[site != "c"])
    assert measure(assay, path, "--where", "site!=c") == pytest.approx(expected)
    assert measure(assay, path, "--where", "site=a", "--where", "site=B") == pytest.approx(expected)
    assert "it has a, b and c" in assay.refusal("score", path, "--where", "site=d")
    data = table(assay, {"x": RISK, "y": TRUTH, "site": site}, "d.csv")
    assert "20 rows, 1 numeric feature; target 'y'" in assay.text(
        "split", data, "--where", "site=a", "--plan", "cv:folds=2"
    )
    scores = assay.write("s.csv", "model,item,lang,score\nm,1,en,1\nm,2,en,0\nm,3,fr,0\n")
    result = assay.json("score", scores, "--where", "lang=en")["results"][0]
    assert math.isclose(result["metrics"]["mean"]["value"], 0.5)


def test_splits_number_rows_as_the_file_does(assay):
    path = table(assay, {"x": RISK, "y": TRUTH, "site": ["a", "b"] * (ROWS // 2)})
    split = assay.json("split", path, "--where", "site=b", "--plan", "cv:folds=2")["splits"][0]
    assert sorted(split["train"] + split["test"]) == list(range(1, ROWS, 2))


def test_a_flag_that_nothing_obeys_is_refused(assay):
    path = table(assay, {"actual": TRUTH, "predicted": LABEL})
    assert "does not apply" in assay.refusal("score", path, "--lower-is-better", status=2)
    assert "one test set" in assay.refusal("score", path, "--test-fraction", 0.2, status=2)
    records = assay.write("p.jsonl", '{"actual": 1, "predicted": 1}\n')
    assert "does not apply" in assay.refusal("score", records, "--delimiter", ";", status=2)
    assert "nowhere" in assay.refusal("score", path, path, "--ignore", "nowhere")


def test_an_offer_is_the_users_own_command(assay):
    path = table(assay, {"label": TRUTH, "target": LABEL, "pred": LABEL}, "it's here.csv")
    message = assay.refusal("score", path, "--level", "0.9", "--seed", "4")
    expected = ["score", path, "--level", "0.9", "--actual", "label", "--seed", "4"]
    assert offers(message)[0] == expected


def test_with_many_files_only_the_options_are_offered(assay):
    columns = {"label": TRUTH, "target": LABEL, "pred": LABEL}
    paths = [table(assay, columns, f"predictions_of_model_{n}.csv") for n in range(40)]
    assert "add --actual label, or add --actual target" in assay.refusal("score", *paths)
