"""The fastest ways known to validate learners with scikit-learn."""

from typing import Any

import numpy as np
import polars as pl
from joblib import parallel_config
from peers import THREADS, Work
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score


def read_examples(path: str) -> tuple[Any, Any]:
    frame = pl.read_csv(path)
    labels = frame["y"].rank("dense").to_numpy() - 1
    return frame.drop("y").to_numpy(order="c").astype(float), labels


def unit_range(features: Any) -> Any:
    """The scaling of assay's knn, though from all rows, which saves the peer time."""
    return features / (features.max(axis=0) - features.min(axis=0))


def ten_fold(model: Any, features: Any, labels: Any, repeats: int = 1, threads: int = 1) -> float:
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=repeats, random_state=0)
    # Trees release the interpreter's lock, so threads spare each worker its own imports.
    with parallel_config("threading"):
        return float(np.mean(cross_val_score(model, features, labels, cv=folds, n_jobs=threads)))


def tree(repeats: int = 10, threads: int = THREADS) -> Work:
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return lambda path: ten_fold(model, *read_examples(path), repeats, threads)


def tree_once() -> Work:
    return tree(repeats=1)


def small_tree() -> Work:
    return tree(repeats=1, threads=1)


def bayes() -> Work:
    from sklearn.naive_bayes import GaussianNB

    return lambda path: ten_fold(GaussianNB(), *read_examples(path))


def neighbours() -> Work:
    from sklearn.neighbors import KNeighborsClassifier

    def work(path: str) -> float:
        features, labels = read_examples(path)
        return ten_fold(KNeighborsClassifier(n_neighbors=5), unit_range(features), labels)

    return work


def loo_linear() -> Work:
    from sklearn.linear_model import RidgeCV

    def work(path: str) -> float:
        # With next to no penalty, ridge's closed form gives least squares' leave-one-out error.
        frame = pl.read_csv(path)
        fitted = RidgeCV(alphas=[1e-7]).fit(frame.drop("y").to_numpy(), frame["y"].to_numpy())
        return -float(fitted.best_score_)

    return work


def loo_neighbours() -> Work:
    from sklearn.neighbors import NearestNeighbors

    def work(path: str) -> float:
        features, labels = read_examples(path)
        # Given no query, the search leaves each row out of its own neighbours.
        others = NearestNeighbors().fit(unit_range(features)).kneighbors(None, 5, False)
        return float(np.mean(labels.take(others).mean(axis=1).round() == labels))

    return work
