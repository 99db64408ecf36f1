"""`linear` and `logistic`, held to NumPy and scikit-learn."""

import csv

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

TESTED = 20


def write(assay, name, features, target):
    header = [f"x{index}" for index in range(len(features[0]))] + ["y"]
    rows = [header] + [[*row, value] for row, value in zip(features, target, strict=True)]
    return assay.write(name, "".join(",".join(map(str, row)) + "\n" for row in rows))


def train(assay, learner, features, target):
    """Return the outputs for the last rows after training on the others, and the notes' codes."""
    training = write(assay, "train.csv", features[:-TESTED], target[:-TESTED])
    test = write(assay, "test.csv", features[-TESTED:], target[-TESTED:])
    report = assay.json(
        "run", training, "--test-data", test, "-l", learner, "--save-predictions", "out.csv"
    )
    with (assay.folder / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    names = sorted(name for name in rows[0] if name.startswith("prob_")) or ["predicted"]
    outputs = np.array([[float(row[name]) for name in names] for row in rows])
    return outputs.squeeze(), [note["code"] for note in report["notes"]]


def sample(rows, width):
    """Return features in odd units, the same standardised on the training rows, and a target."""
    random = np.random.default_rng(rows + width)
    plain = random.normal(size=(rows + TESTED, width)) + random.normal(size=(rows + TESTED, 1))
    features = (plain + 100) * 10.0 ** random.integers(-3, 4, size=width)
    standard = (features - features[:rows].mean(0)) / features[:rows].std(0)
    return features, standard, plain[:, 0] - plain[:, 1] + random.normal(size=len(plain))


def classes_of(values, count):
    edges = np.quantile(values, np.arange(1, count) / count)
    return np.array(list("abcdefgh"))[np.searchsorted(edges, values)]


def least_squares(standard, target):
    mean = target[:-TESTED].mean()
    slopes = np.linalg.lstsq(standard[:-TESTED], target[:-TESTED] - mean, rcond=1e-9)[0]
    return mean + standard @ slopes


@pytest.mark.parametrize(("rows", "width"), [(600, 8), (31, 30), (30, 30), (30, 300)])
def test_least_squares_and_ridge(assay, rows, width):
    features, standard, target = sample(rows, width)
    outputs, notes = train(assay, "linear", features, target)
    assert outputs == pytest.approx(least_squares(standard, target)[rows:], abs=1e-8)
    assert ("collinear" in notes) == (rows <= width)
    ridge = Ridge(alpha=2.5).fit(standard[:rows], target[:rows])
    outputs, _ = train(assay, "linear:lambda=2.5", features, target)
    assert outputs == pytest.approx(ridge.predict(standard[rows:]), abs=1e-9)


@pytest.mark.parametrize("learner", ["linear", "logistic:lambda=0"])
def test_a_redundant_feature_changes_nothing_but_is_noted(assay, learner):
    _, features, target = sample(200, 3)
    target = target if learner == "linear" else classes_of(target, 3)
    expected, notes = train(assay, learner, features, target)
    assert "collinear" not in notes
    outputs, notes = train(assay, learner, np.c_[features @ [1, 2, 0], features], target)
    assert outputs == pytest.approx(expected, abs=1e-9)
    assert "collinear" in notes


def test_many_predictors_are_added_one_at_a_time(assay):
    features, standard, target = sample(50, 60)
    chosen = []

    def error_with(column):
        return np.sum((least_squares(standard[:, [*chosen, column]], target) - target)[:50] ** 2)

    for _ in range(5):
        chosen.append(min(range(60), key=error_with))
    outputs, notes = train(assay, "linear:size=5", features, target)
    assert outputs == pytest.approx(least_squares(standard[:, chosen], target)[50:], abs=1e-9)
    assert "forward-selection" in notes


@pytest.mark.parametrize(
    ("rows", "width", "classes", "penalty", "tolerance"),
    [
        (300, 4, 2, 0, 1e-8),
        (300, 4, 2, 1, 1e-8),
        (300, 4, 4, 0, 1e-8),
        (300, 4, 4, 3, 1e-8),
        (300, 40, 4, 1, 1e-4),
        (40, 150, 2, 1, 1e-4),
    ],
)
def test_logistic(assay, rows, width, classes, penalty, tolerance):
    features, standard, values = sample(rows, width)
    target = classes_of(values, classes)
    reference = LogisticRegression(C=1 / (penalty or 1e-14), solver="newton-cg", tol=1e-12)
    reference.fit(standard[:rows], target[:rows])
    outputs, notes = train(assay, f"logistic:lambda={penalty}", features, target)
    assert outputs == pytest.approx(reference.predict_proba(standard[rows:]), abs=tolerance)
    assert not {"separation", "not-converged"} & set(notes)


@pytest.mark.parametrize("kind", ["complete", "partial", "large"])
def test_separation_is_noted_once(assay, kind):
    _, features, values = sample(200, 100 if kind == "large" else 2)
    target = classes_of(features[:, 0] if kind == "complete" else values, 8)
    if kind == "partial":
        features[:, 1] = (target == "a") & (np.arange(len(target)) % 3 == 0)
    name = write(assay, "data.csv", features, target)
    for learner, count in [("logistic:lambda=0", 1), ("logistic", 0)]:
        notes = assay.json("run", name, "-l", learner, "--plan", "cv:folds=3")["notes"]
        assert [note["code"] for note in notes].count("separation") == count


def test_what_cannot_be_fitted_is_refused(assay):
    features = [[f"id{row // 2}", row % 7] for row in range(12000)]
    name = write(assay, "ids.csv", features, np.linspace(0, 1, 12000))
    assert "'x0' alone has 6000 levels" in assay.refusal("run", name, "-l", "linear")
    refusal = assay.refusal("run", name, "--ignore", "x0", "-l", "linear:size=2", status=2)
    assert "there is only 1 predictor" in refusal


def test_separation_by_a_thin_margin_is_not_called_a_failure_to_converge(assay, data):
    report = assay.json(
        "run", data / "holte/VO.arff", "-l", "logistic:lambda=0", "--plan", "cv:folds=3"
    )
    assert [note["code"] for note in report["notes"]] == ["separation"]
