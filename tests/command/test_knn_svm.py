"""Nearest neighbours and support vector machines, held to scikit-learn and to cases by hand."""

import csv

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR

TRAINING = 300


def sample(classes=0):
    random = np.random.default_rng(5)
    x = random.normal(size=(500, 4))
    y = 2 * x[:, 0] + x[:, 1] ** 2 + random.normal(size=500)
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    return x * [1, 100, 0.01, 5] + 7, y


def outputs(assay, learner, training, test, *flags):
    """Each test row's value, or its probabilities in the order of the classes' names."""
    files = [assay.write("a.csv", training), "--test-data", assay.write("b.csv", test)]
    assay.text("run", *files, "-l", learner, "--save-predictions", "p.csv", *flags)
    with (assay.folder / "p.csv").open() as file:
        rows = list(csv.DictReader(file))
    names = sorted(name for name in rows[0] if name.startswith("prob_")) or ["predicted"]
    return np.array([[float(row[name]) for name in names] for row in rows]).squeeze()


def outputs_on(assay, learner, x, y):
    prefix = "c" if y.dtype.kind == "i" else ""
    lines = [
        ",".join(map(str, row)) + f",{prefix}{label}\n" for row, label in zip(x, y, strict=True)
    ]
    parts = ["a,b,c,d,y\n" + "".join(part) for part in (lines[:TRAINING], lines[TRAINING:])]
    return outputs(assay, learner, *parts)


@pytest.mark.parametrize("k", [1, 4, 25])
@pytest.mark.parametrize("classes", [0, 3])
def test_knn_equals_scikit_learn(assay, k, classes):
    x, y = sample(classes)
    peer = make_pipeline(
        MinMaxScaler(), (KNeighborsClassifier if classes else KNeighborsRegressor)(k)
    )
    peer.fit(x[:TRAINING], y[:TRAINING])
    expected = (peer.predict_proba if classes else peer.predict)(x[TRAINING:])
    assert outputs_on(assay, f"knn:k={k}", x, y) == pytest.approx(expected, abs=1e-9)


def test_tied_rows_share_the_last_places(assay):
    training = "x,y\n5.1,10.5\n5.0,1.5\n4.9,20.5\n9,100.5\n"
    found = outputs(assay, "knn:k=2", training, "x,y\n5.0,1.5\n9,2.5\n")
    assert found == pytest.approx([(1.5 + (10.5 + 20.5) / 2) / 2, (100.5 + 10.5) / 2])


def test_a_missing_value_is_as_far_as_it_could_be(assay):
    training = "x,c,y\n0,p,1.5\n4,q,2.5\n10,q,3.5\n,r,4.5\n"
    found = outputs(assay, "knn:k=1", training, "x,c,y\n,q,1.5\n9,,1.5\n1,r,1.5\n1,new,1.5\n")
    assert found == pytest.approx([2.5, 3.5, 4.5, 1.5])


def test_a_k_beyond_the_rows_is_noted(assay):
    name = assay.write("a.csv", "x,y\n" + "".join(f"{i * i},{'ab'[i % 2]}\n" for i in range(20)))
    assert "few-neighbours" in assay.notes(assay.json("run", name, "-l", "knn:k=50"))


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("svm", {}),
        ("svm:kernel=linear", {"kernel": "linear"}),
        ("svm:cost=10,gamma=0.05,epsilon=0.3", {"C": 10, "gamma": 0.05, "epsilon": 0.3}),
    ],
)
def test_svm_regression_equals_scikit_learn(assay, spec, options):
    x, y = sample()
    mean, deviation = y[:TRAINING].mean(), y[:TRAINING].std()
    peer = make_pipeline(StandardScaler(), SVR(**options))
    peer.fit(x[:TRAINING], (y[:TRAINING] - mean) / deviation)
    expected = peer.predict(x[TRAINING:]) * deviation + mean
    assert outputs_on(assay, spec, x, y) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_svm_log_odds_rise_in_line_with_scikit_learns_decision(assay, kernel):
    x, y = sample(2)
    peer = make_pipeline(StandardScaler(), SVC(kernel=kernel)).fit(x[:TRAINING], y[:TRAINING])
    found = outputs_on(assay, f"svm:kernel={kernel}", x, y)
    odds = np.log(found[:, 1] / found[:, 0])
    assert np.corrcoef(odds, peer.decision_function(x[TRAINING:]))[0, 1] > 0.99999


@pytest.mark.parametrize("classes", [2, 4])
def test_svm_probabilities_are_as_good_as_scikit_learns(assay, classes):
    x, y = sample(classes)
    peer = make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(), ensemble=False))
    expected = peer.fit(x[:TRAINING], y[:TRAINING]).predict_proba(x[TRAINING:])
    found = outputs_on(assay, "svm", x, y)
    assert log_loss(y[TRAINING:], found) < log_loss(y[TRAINING:], expected) + 0.02


@pytest.mark.parametrize(
    ("choices", "tolerance"), [([0.5, 1, 2.5], 0.02), ([2, 3], 0.02), ([0.13, 0.71, 1.9], 0.02)]
)
def test_weighted_svm_follows_scikit_learn(assay, choices, tolerance):
    x, y = sample()
    weights = np.random.default_rng(1).choice(choices, len(y))
    lines = [",".join(map(str, row)) + "\n" for row in np.column_stack([x, weights, y])]
    files = ["a,b,c,d,w,y\n" + "".join(part) for part in (lines[:TRAINING], lines[TRAINING:])]
    scaler = StandardScaler().fit(np.column_stack([x, y])[:TRAINING], None, weights[:TRAINING])
    scaled = scaler.transform(np.column_stack([x, y]))
    peer = SVR(gamma=0.25).fit(scaled[:TRAINING, :4], scaled[:TRAINING, 4], weights[:TRAINING])
    expected = peer.predict(scaled[TRAINING:, :4]) * scaler.scale_[4] + scaler.mean_[4]
    found = outputs(assay, "svm", *files, "--weight", "w")
    assert found == pytest.approx(expected, abs=tolerance)


def test_svm_keeps_a_light_class(assay):
    rows = "".join(
        f"{i % 2 * 50 + i},{(1e-4, 1 + i / 7)[i % 2]},{'ab'[i % 2]}\n" for i in range(40)
    )
    name = assay.write("a.csv", "x,w,y\n" + rows)
    report = assay.json("run", name, "--weight", "w", "-l", "svm", "-m", "auc")
    assert "rounded-weights" not in assay.notes(report)
    assert report["results"][0]["metrics"]["auc"]["value"] > 0.5  # what losing the class would give


@pytest.mark.parametrize("groups", ["one for all", "one for each class"])
def test_svm_learns_from_classes_that_lie_in_one_group(assay, groups):
    random = np.random.default_rng(1)

    def table():
        classes = np.arange(80) % 2
        values = random.normal(size=80) + 6 * classes
        owners = classes if groups == "one for each class" else 0 * classes
        rows = zip(values, owners, classes, strict=True)
        return "x,g,y\n" + "".join(f"{x},g{g},{'ab'[y]}\n" for x, g, y in rows)

    files = [assay.write("a.csv", table()), "--test-data", assay.write("b.csv", table())]
    (result,) = assay.json("run", *files, "--group", "g", "-l", "svm")["results"]
    assert result["metrics"]["accuracy"]["value"] > 0.95
