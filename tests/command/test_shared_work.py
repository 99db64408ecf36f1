"""Work that folds or settings share changes no result, at sizes where it is shared."""

import csv

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

ROWS, FOLDS = 900, 3
PLAN = ["--plan", "column:name=fold"]


def sample(width, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(ROWS, width)) + rng.normal(size=(ROWS, 1))
    return x, x @ rng.normal(size=width) + rng.normal(size=ROWS), rng


def write(assay, x, y, **others):
    columns = {f"x{i}": column for i, column in enumerate(x.T)}
    columns |= {"fold": np.arange(ROWS) % FOLDS, **others, "y": y}
    rows = zip(*columns.values(), strict=True)
    lines = (",".join(map(str, row)).replace("nan", "") for row in rows)
    return assay.write("d.csv", "\n".join([",".join(columns), *lines, ""]))


def saved(assay, *words):
    assay.text("run", *words, *PLAN, "--target", "y", "--save-predictions", "p.csv")
    with (assay.folder / "p.csv").open() as file:
        return sorted(csv.DictReader(file), key=lambda row: int(row["id"]))


def predicted(assay, *words):
    return np.array([float(row["predicted"]) for row in saved(assay, *words)])


def by_numpy(x, levels, y, weights, penalty):
    outputs = np.empty(ROWS)
    for fold in range(FOLDS):
        test = np.arange(ROWS) % FOLDS == fold
        w = weights * ~test
        z = x - np.nanmedian(x, axis=0)
        z = np.nan_to_num(z - w @ np.nan_to_num(z) / (w @ ~np.isnan(z)))
        spread = np.sqrt(w @ z**2 / w.sum())
        z = np.column_stack([z[:, spread > 0] / spread[spread > 0], levels - w @ levels / w.sum()])
        mean, roots = w @ y / w.sum(), np.sqrt(w)
        a = np.vstack([z * roots[:, None], np.sqrt(penalty) * np.eye(z.shape[1])])
        b = np.concatenate([(y - mean) * roots, np.zeros(z.shape[1])])
        outputs[test] = z[test] @ np.linalg.lstsq(a, b, rcond=1e-11)[0] + mean
    return outputs


@pytest.mark.parametrize("penalty", [0, 3])
@pytest.mark.parametrize(
    ("width", "oddity"),
    [(20, "none"), (30, "offset"), (30, "missing"), (30, "outlier"), (30, "near"), (100, "copy")],
)
def test_least_squares_agrees_with_numpy(assay, width, oddity, penalty):
    x, y, rng = sample(width)
    x[:, 5] = 0.1
    if oddity == "offset":
        x[:, 0] += 1e7
    elif oddity == "missing":
        x[rng.random(x.shape) < 0.02] = np.nan
        x[:, 5] = 0.1
    elif oddity == "outlier":
        x[0, 0] = 1e6
    elif oddity != "none":
        x[:, 1] = x[:, 0] + (1e-6 * rng.normal(size=ROWS) if oddity == "near" else 0)
    codes, weights = rng.integers(0, 4, ROWS), rng.integers(0, 3, ROWS)
    data = write(assay, x, y, colour=np.array(list("abcd"))[codes], w=weights)
    found = predicted(assay, data, "-l", f"linear:lambda={penalty}", "--weight", "w")
    expected = by_numpy(x, np.eye(4)[codes], y, weights, penalty)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("spoilt", [1e12, 1e300, np.nan])
def test_no_test_row_touches_the_model_of_its_fold(assay, spoilt):
    x, y, _ = sample(30)
    before = predicted(assay, write(assay, x, y), "-l", "linear", "--threads", "1")
    x[0], y[0] = spoilt, -1e9
    after = predicted(assay, write(assay, x, y), "-l", "linear", "--threads", "3")
    assert list(after[FOLDS::FOLDS]) == list(before[FOLDS::FOLDS])
    assert after[1] != before[1]


@pytest.mark.parametrize(("width", "classes"), [(120, 2), (30, 5), (25, 25)])
def test_logistic_agrees_with_scikit_learn_on_correlated_features(assay, width, classes):
    x, y, _ = sample(width)
    labels = np.argsort(np.argsort(y)) * classes // ROWS
    rows = saved(assay, write(assay, x, np.char.mod("c%02d", labels)), "-l", "logistic")
    found = [[float(row[f"prob_c{label:02}"]) for label in range(classes)] for row in rows[::FOLDS]]
    train = np.arange(ROWS) % FOLDS > 0
    z = (x - x[train].mean(axis=0)) / x[train].std(axis=0)
    model = LogisticRegression(solver="newton-cg", tol=1e-10).fit(z[train], labels[train])
    np.testing.assert_allclose(found, model.predict_proba(z[~train]), atol=2e-5)


@pytest.mark.parametrize("plan", ["cv:folds=3,repeats=2", "loo"])
@pytest.mark.parametrize(
    "learners", [["knn:k=1", "knn:k=200", "knn:k=3"], ["linear", "linear:size=0"]], ids=str
)
def test_settings_together_give_what_each_gives_alone(assay, learners, plan):
    x, y, rng = sample(20 if "linear" in learners else 3)
    data = write(assay, x.round(), y, w=rng.choice([0, 0.1, 0.7, 2], ROWS))
    words = ["run", data, "--target", "y", "--weight", "w", "--plan", plan, "-m", "mse"]
    together = assay.json(*words, *(word for name in learners for word in ("-l", name)))
    for name, result in zip(learners, together["results"], strict=True):
        alone = assay.json(*words, "-l", name, "--threads", "1")["results"][0]
        assert result | {"pareto_optimal": True} == alone


@pytest.mark.parametrize("inner", ["cv:folds=3", "loo", "holdout"])
def test_a_grid_chooses_by_each_setting_s_own_score(assay, inner):
    data = write(assay, *sample(3)[:2])
    words = ["run", data, "--target", "y", *PLAN, "--inner-plan", inner, "-l"]
    first, second = (
        assay.json(*words, grid)["results"][0]["tuning"]["splits"]
        for grid in ("knn:k=[300,1,9]", "knn:k=[9,200]")
    )
    assert first == second
    assert {split["setting"] for split in first} == {"k=9"}


@pytest.mark.parametrize(("width", "k"), [(3, 150), (70, 4)])
def test_neighbours_agree_with_scikit_learn_on_long_lists_and_long_rows(assay, width, k):
    x, y, _ = sample(width)
    x[::30, ::2] *= 9  # far outside the training range
    found = predicted(assay, write(assay, x, y), "-l", f"knn:k={k}")
    train = np.arange(ROWS) % FOLDS > 0
    z = x / np.ptp(x[train], axis=0)
    expected = KNeighborsRegressor(k).fit(z[train], y[train]).predict(z[~train])
    np.testing.assert_allclose(found[~train], expected, atol=1e-12)
