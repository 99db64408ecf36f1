"""A scikit-learn search's results, as it holds them in memory."""

import assay
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier


@pytest.mark.parametrize("form", [dict, pd.DataFrame])
def test_cv_results(form):
    grid = {"max_depth": [1, 3], "class_weight": [{0: 1, 1: 1, 2: 1}]}
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid)
    result = assay.compare(form(search.fit(*load_iris(return_X_y=True)).cv_results_))
    assert (result.design, result.direction, result.leader) == ("folds", "higher", "max_depth=3")
