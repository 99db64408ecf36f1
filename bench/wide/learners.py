"""Each learner in five folds, beside the nearest estimators of scikit-learn and oneDAL."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import assay
import sklearnex.ensemble
import sklearnex.linear_model
import sklearnex.neighbors
import sklearnex.svm
from sklearn import datasets, dummy, ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .job import Job, Sides

SMALL = 150
Data = Callable[[int], tuple[Any, Any]]


def tall(rows: int) -> tuple[Any, Any]:
    x, y = datasets.make_classification(rows, 24, n_informative=9, n_classes=3, random_state=rows)
    return x, y


def wide(rows: int) -> tuple[Any, Any]:
    x, y = datasets.make_classification(
        rows, 1500, n_informative=20, class_sep=2, random_state=rows
    )
    return x, y


def values(rows: int) -> tuple[Any, Any]:
    x, y = datasets.make_friedman1(rows, 24, noise=1, random_state=rows)
    return x, y


def scaled(estimator: Any) -> Any:
    return make_pipeline(StandardScaler(), estimator)


def ranged(estimator: Any) -> Any:
    return make_pipeline(MinMaxScaler(), estimator)


def learning(learner: str, data: Data, estimators: list[Any], rows: int, _: Path) -> Sides:
    x, y = data(rows)
    metric = "r2" if data is values else "accuracy"
    folds = KFold(5, shuffle=True, random_state=0)

    def ours() -> Any:
        return (
            assay.run((x, y), learner, plan="cv:folds=5", metric=metric)
            .results[0]
            .metrics[metric]
            .value
        )

    def theirs(estimator: Any) -> Any:
        return cross_val_score(estimator, x, y, cv=folds, scoring=metric).mean()

    names = "scikit-learn", "oneDAL"
    peers = {name: partial(theirs, each) for name, each in zip(names, estimators, strict=False)}
    table = {f"x{at}": column for at, column in enumerate(x.T, 1)} | {"y": y}
    # Each side draws its own folds, and a learner without a twin has a stand-in.
    tolerance = (
        None if learner in ("1r", "1r-star", "ripper", "c45", "cart") else 0.02 + 3 / rows**0.5
    )
    return Sides(
        ours, peers, tolerance, f"run {{}} -l {learner} --plan cv:folds=5 -m {metric}", table
    )


CLASSIFIERS: dict[str, tuple[int, list[Any]]] = {
    "baseline": (20_000, [dummy.DummyClassifier()]),
    "1r": (5000, [tree.DecisionTreeClassifier(max_depth=1)]),
    "1r-star": (5000, [tree.DecisionTreeClassifier(max_depth=1)]),
    "nb": (20_000, [naive_bayes.GaussianNB()]),
    "c45": (3000, [tree.DecisionTreeClassifier(criterion="entropy")]),
    "cart": (3000, [tree.DecisionTreeClassifier()]),
    "ripper": (1500, [tree.DecisionTreeClassifier()]),
    "forest:trees=30": (
        2000,
        [module.RandomForestClassifier(30, n_jobs=2) for module in (ensemble, sklearnex.ensemble)],
    ),
    "logistic": (
        10_000,
        [
            scaled(module.LogisticRegression(max_iter=500))
            for module in (linear_model, sklearnex.linear_model)
        ],
    ),
    "knn": (
        3000,
        [ranged(module.KNeighborsClassifier()) for module in (neighbors, sklearnex.neighbors)],
    ),
    "svm": (800, [scaled(module.SVC()) for module in (svm, sklearnex.svm)]),
}
REGRESSORS: dict[str, tuple[int, list[Any]]] = {
    "linear": (20_000, [linear_model.Ridge(1e-8), sklearnex.linear_model.LinearRegression()]),
    "cart": (3000, [tree.DecisionTreeRegressor()]),
    "knn": (
        3000,
        [ranged(module.KNeighborsRegressor()) for module in (neighbors, sklearnex.neighbors)],
    ),
    "svm:kernel=linear": (3000, [scaled(svm.LinearSVR())]),
}
ON_WIDE = {
    name: CLASSIFIERS[name][1] for name in ("nb", "forest:trees=30", "logistic", "knn", "svm")
}
ON_WIDE["svm:kernel=linear"] = [scaled(svm.LinearSVC(loss="hinge"))]
JOBS = [
    *(
        Job(f"learner: {name}{suffix}", partial(learning, name, data, peers), SMALL, rows)
        for data, suffix, table in ((tall, "", CLASSIFIERS), (values, ", values", REGRESSORS))
        for name, (rows, peers) in table.items()
    ),
    *(
        Job(f"learner: {name}, 1,500 columns", partial(learning, name, wide, peers), 60, 150)
        for name, peers in ON_WIDE.items()
    ),
]
