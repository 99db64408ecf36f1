"""svm's solvers, held to LIBSVM as scikit-learn carries it, and its probabilities on demand."""

import csv

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

TESTED = 200


def sample(rows, columns, classes=0):
    random = np.random.default_rng(2)
    x = random.normal(size=(rows + TESTED, columns))
    x[:, 2:] += x[:, :1] * (columns > 100)  # so that a wide table still holds a signal
    y = 2 * x[:, 0] + x[:, 1] ** 2 + random.normal(size=len(x))
    if classes:
        y = np.digitize(y, np.quantile(y, (np.arange(1, classes) / classes) ** 2))
    return x, y


def write(assay, x, y, weights):
    header = ",".join(f"x{column}" for column in range(x.shape[1])) + ",w,y\n"
    prefix = "c" if y.dtype.kind == "i" else ""
    lines = [
        ",".join(map(str, row)) + f",{weight},{prefix}{label}\n"
        for row, weight, label in zip(x, weights, y, strict=True)
    ]
    training = assay.write("a.csv", header + "".join(lines[:-TESTED]))
    test = assay.write("b.csv", header + "".join(lines[-TESTED:]))
    return training, "--test-data", test, "--weight", "w"


def predictions(assay, files, learner):
    report = assay.json("run", *files, "-l", learner, "--save-predictions", "p.csv")
    assert "not-converged" not in assay.notes(report)
    with (assay.folder / "p.csv").open() as file:
        return [row["predicted"] for row in csv.DictReader(file)]


def standardised(values, weights):
    scaler = StandardScaler().fit(values[:-TESTED], None, weights[:-TESTED])
    return scaler.transform(values), scaler.scale_, scaler.mean_


SHAPES = [  # kernel, rows, columns, cost, the weights to draw from
    ("rbf", 900, 5, 0.01, [1]),
    ("rbf", 900, 5, 30, [0.13, 0.71, 1.9]),
    ("rbf", 100, 300, 1, [1]),
    ("linear", 600, 5, 0.001, [1]),
    ("linear", 300, 8, 30, [0.13, 0.71, 1.9]),
    ("linear", 120, 70, 10, [1]),
    ("linear", 60, 300, 1, [1]),  # LIBLINEAR
    ("linear", 60, 300, 0.003, [1, 2, 3]),
    ("linear", 200, 101, 3, [1]),
]
TOO_HARD_FOR_LIBLINEAR = ("linear", 100, 101, 3, [1])  # in regression, it runs out of passes


@pytest.mark.parametrize(
    ("kernel", "rows", "columns", "cost", "choices"), [*SHAPES, TOO_HARD_FOR_LIBLINEAR]
)
def test_values_equal_libsvms(assay, kernel, rows, columns, cost, choices):
    x, y = sample(rows, columns)
    weights = np.random.default_rng(1).choice(choices, len(y))
    found = predictions(assay, write(assay, x, y, weights), f"svm:kernel={kernel},cost={cost}")
    x = standardised(x, weights)[0]
    y, scale, mean = standardised(y[:, None], weights)
    peer = SVR(kernel=kernel, C=cost, gamma=1 / columns, tol=1e-4)
    peer.fit(x[:rows], y[:rows, 0], weights[:rows])
    error = (np.array(found, float) - mean) / scale - peer.predict(x[rows:])
    assert np.abs(error).max() < 0.01


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("kernel", "rows", "columns", "cost", "choices"), SHAPES)
def test_classes_equal_libsvms(assay, kernel, rows, columns, cost, choices, classes):
    x, y = sample(rows, columns, classes)
    weights = np.random.default_rng(1).choice(choices, len(y))
    found = predictions(assay, write(assay, x, y, weights), f"svm:kernel={kernel},cost={cost}")
    x = standardised(x, weights)[0]
    peer = SVC(kernel=kernel, C=cost, gamma=1 / columns, tol=1e-4, break_ties=True)
    expected = peer.fit(x[:rows], y[:rows], weights[:rows]).predict(x[rows:])
    assert sum(a != f"c{b}" for a, b in zip(found, expected, strict=True)) <= 2


@pytest.mark.parametrize(
    ("learner", "columns"),
    [("svm", 5), ("svm:cost=[0.1,3]", 5), ("svm:kernel=linear", 5), ("svm:kernel=linear", 120)],
)
def test_neither_probabilities_nor_threads_change_other_figures(assay, learner, columns):
    x, y = sample(150, columns, classes=3)
    name = write(assay, x, y, np.ones(len(y)))[0]

    def figures(*flags):
        words = ("run", name, "--weight", "w", "-l", learner, "--plan", "cv:folds=3", *flags)
        (result,) = assay.json(*words)["results"]
        return result["metrics"]["accuracy"], result["complexity"]

    bare = figures("-m", "accuracy", "--threads", "1")
    assert figures("-m", "accuracy,log_loss", "--threads", "3") == bare
    assert figures("-m", "accuracy", "--save-predictions", "p.csv") == bare
    assert "prob_c2" in (assay.folder / "p.csv").read_text()
    assert figures("-m", "accuracy", "--store", "s.db") == bare
    assert figures("-m", "accuracy,log_loss", "--store", "s.db") == bare


def test_liblinear_says_when_it_rounds_weights_and_keeps_a_light_class(assay):
    x, y = sample(60, 300, classes=2)
    weights = np.where(y == 0, 1e-4, 1 + np.arange(len(y)) / 700)
    report = assay.json("run", *write(assay, x, y, weights), "-l", "svm:kernel=linear", "-m", "auc")
    assert "rounded-weights" in assay.notes(report)
    assert report["results"][0]["metrics"]["auc"]["value"] > 0.5  # what losing the class would give


def test_a_solver_that_stops_short_says_so(assay):
    x, y = sample(40, 3, classes=2)
    report = assay.json(
        "run", *write(assay, x, y, np.ones(len(y))), "-l", "svm:kernel=linear,cost=1e300"
    )
    assert "not-converged" in assay.notes(report)
