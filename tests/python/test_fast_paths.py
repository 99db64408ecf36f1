"""Data on which a learner's shortcut could cost it accuracy."""

import assay
import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR


def predicted(x, y, learner, tested):
    result = assay.run((x[tested:], y[tested:]), learner, test_data=(x[:tested], y[:tested]))
    assert "not-converged" not in [note.code for note in result.notes]
    return result.predictions["predicted"].to_numpy()


def with_years():
    """Sparse columns, one of which is far from 0 but for a test row."""
    rng = np.random.default_rng(0)
    x = sparse.random(240, 5500, 0.004, random_state=0).toarray()
    x[:, 9] = 2000 + rng.integers(-3, 4, len(x))
    y = x[:, 9] + rng.normal(size=len(x))
    x[0, 9] = 0
    return x, y


@pytest.mark.parametrize("learner", ["svm:kernel=linear", "linear:lambda=1"])
def test_a_sparse_column_far_from_zero_is_read_as_in_a_full_table(learner):
    x, y = with_years()
    full = predicted(x, y, learner, 40)
    assert predicted(sparse.csr_matrix(x), y, learner, 40) == pytest.approx(full, abs=0.02)


@pytest.mark.parametrize("learner", ["svm:kernel=linear", "linear:lambda=1"])
def test_the_formula_of_a_sparse_model_allows_for_such_a_column(learner):
    x, y = (part[1:] for part in with_years())
    data = sparse.csr_matrix(x), y
    terms = assay.model(data, learner).results[0].terms
    slopes = {term.name: term.coefficients[0] for term in terms}
    formula = slopes["(intercept)"] + x @ [slopes.get(f"x{i + 1}", 0) for i in range(x.shape[1])]
    fitted = assay.run(data, learner, plan="training").predictions["predicted"]
    assert formula == pytest.approx(fitted.to_numpy(), abs=1e-6)


def test_a_flat_rbf_kernel_is_a_linear_one():
    """As gamma falls to 0, the machine becomes the linear one whose cost is 2 gamma cost."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 5))
    y = x[:, 0] + rng.normal(size=len(x))
    scaled = StandardScaler().fit(x[50:]).transform(x)
    centre, spread = y[50:].mean(), y[50:].std()
    linear = SVR(kernel="linear", C=0.2).fit(scaled[50:], (y[50:] - centre) / spread)
    expected = linear.predict(scaled[:50]) * spread + centre
    assert predicted(x, y, "svm:gamma=1e-9,cost=1e8", 50) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("side", [1, -1])
def test_a_forest_finds_a_few_extreme_rows(side):
    """Among a 64th of the rows, the 12 would gain less than the cut of the other feature."""
    x = np.random.default_rng(0).random((6400, 2))
    y = 30.0 * (side * x[:, 0] >= np.sort(side * x[:, 0])[-12]) + 1.2 * (x[:, 1] > 0.5)
    exact = RandomForestRegressor(20, max_depth=1, random_state=0).fit(x, y).predict(x)
    result = assay.run((x, y), "forest:trees=20,depth=1,features=2", plan="training", metric="mse")
    assert result.results[0].metrics.mse.value < np.mean((exact - y) ** 2) + 0.3
