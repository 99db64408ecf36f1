"""Carries the seed, the groups and the times to the parts inside a copy of an estimator."""

import contextlib
import copy
import dataclasses
import inspect
import random
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold
from sklearn.utils.metadata_routing import MetadataRequest

from ._errors import Error, LearnerError
from ._splitter import Plan, count_rows

Split = tuple[NDArray[np.intp], NDArray[np.intp]]

_USUAL_FOLDS = 5  # scikit-learn's, for cv=None
# These predict every training row once, which splits in order of time do not.
_NEED_PARTITIONS = ("Stacking", "CalibratedClassifierCV", "TargetEncoder", "Chain")


def _parts(value: Any, is_nested: bool = False) -> Iterator[tuple[Any, bool]]:
    """Each estimator and splitter at any depth, a search's candidates too, with whether it lies in
    one that fits it to only some of the rows."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for member in value:
            yield from _parts(member, is_nested)
    elif isinstance(value, type | str | bytes) or type(value).__name__ == "FrozenEstimator":
        return
    elif hasattr(value, "get_params"):
        yield value, is_nested
        settings = value.get_params(deep=False)
        takes_some = "cv" in settings or "max_samples" in settings
        for name, member in settings.items():
            yield from _parts(member, is_nested or (takes_some and name != "final_estimator"))
    elif hasattr(value, "split"):
        yield value, is_nested


def _unset_states(estimator: Any) -> list[str]:
    parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return sorted(
        name
        for name, value in parameters.items()
        if name.rpartition("__")[2] == "random_state" and value is None
    )


def _unseeded(estimator: Any) -> list[Any]:
    return [
        part
        for part, _ in _parts(estimator)
        if getattr(part, "random_state", 0) is None
        and (hasattr(part, "get_params") or getattr(part, "shuffle", True))
    ]


def has_hidden_randomness(estimator: Any) -> bool:
    """Whether a splitter or a candidate, which `set_params` cannot reach, lacks a seed."""
    return len(_unseeded(estimator)) > len(_unset_states(estimator))


def seed_parts(estimator: Any, seed: int) -> None:
    """Give each unset random_state a value of its own, so that no two parts draw alike."""
    names = _unset_states(estimator)
    count = len(names) + len(_unseeded(estimator))
    states = (np.random.SeedSequence(seed).generate_state(count) >> 1).tolist()  # fit a C int
    if names:
        estimator.set_params(**dict(zip(names, states, strict=False)))
    for part, state in zip(_unseeded(estimator), states[len(names) :], strict=False):
        part.random_state = state


@contextlib.contextmanager
def seeded_globally(seed: int) -> Iterator[None]:
    """For what has no random_state to set, such as `mutual_info_classif` in a selector."""
    before = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed % 2**32)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(before[0])  # noqa: NPY002
        random.setstate(before[1])


def _ask_for_weights(part: Any, is_wanted: bool) -> None:
    for method in ("fit", "score"):
        request = getattr(part, f"set_{method}_request", None)
        if request is not None and "sample_weight" in inspect.signature(request).parameters:
            request(sample_weight=is_wanted)


@contextlib.contextmanager
def route_weights(estimator: Any, weights: NDArray[Any]) -> Iterator[dict[str, Any]]:
    """Have each part that predicts ask for the weights, and give the keywords that `fit` needs.
    Transformers go without, as in a pipeline that does not route."""
    with sklearn.config_context(enable_metadata_routing=True):
        for part, _ in _parts(estimator):
            _ask_for_weights(part, hasattr(part, "predict"))
            scoring = getattr(part, "scoring", None)
            if isinstance(scoring, str) or hasattr(scoring, "set_score_request"):
                part.scoring = copy.deepcopy(get_scorer(scoring))
                part.scoring.set_score_request(sample_weight=True)
        yield {"sample_weight": weights}


def _takes_splitter(part: Any) -> bool:
    if not hasattr(part, "get_params") or "cv" not in part.get_params(deep=False):
        return False
    if getattr(part, "store_cv_results", False):  # RidgeCV's, which needs its own leave-one-out
        return False
    allowed = getattr(part, "_parameter_constraints", {}).get("cv", ["cv_object"])
    is_count = part.cv is None or isinstance(part.cv, int | np.integer)
    ignores_groups = type(part.cv).__module__.startswith("sklearn.") and not any(
        kind.__name__ == "GroupsConsumerMixin" for kind in type(part.cv).__mro__
    )
    is_splitter = hasattr(part.cv, "get_n_splits") and not ignores_groups
    return is_splitter or (is_count and "cv_object" in allowed)


def has_stack(estimator: Any) -> bool:
    """A stack, and so whatever wraps it, may have `predict` only once it is fitted."""
    return any(hasattr(part, "final_estimator") for part, _ in _parts(estimator))


def has_splitter(estimator: Any) -> bool:
    return any(_takes_splitter(part) for part, _ in _parts(estimator))


@dataclasses.dataclass(frozen=True)
class TrainingRows:
    """What a splitter must know of one training set, by row."""

    groups: NDArray[Any] | None
    times: NDArray[Any] | None  # ascending
    has_classes: bool

    @contextlib.contextmanager
    def reaching(self, estimator: Any, seed: int, is_weighted: bool) -> Iterator[dict[str, Any]]:
        """Bind the estimator's splitters to these rows, and give the keywords that `fit` needs."""
        needs_routing = False
        has_design = self.groups is not None or self.times is not None
        for part, is_nested in list(_parts(estimator)) if has_design else ():
            if _takes_splitter(part) and not isinstance(part.cv, _BoundSplitter):
                names = [kind.__name__ for kind in type(part).__mro__]
                needs_partition = any(word in name for word in _NEED_PARTITIONS for name in names)
                part.cv = _BoundSplitter(part.cv, self, seed >> 1, needs_partition)
                needs_routing |= is_nested and self.groups is not None
        if not needs_routing:
            yield {}
            return
        if is_weighted:
            raise LearnerError(
                "the groups and the weights cannot both reach a splitter within another; give the "
                "inner one as a KFold, which ignores groups, or leave out `weight`"
            )
        for part, _ in list(_parts(estimator)):
            if hasattr(part, "final_estimator"):  # a stack passes it every keyword
                usual = LogisticRegression() if is_classifier(part) else RidgeCV()
                final = usual if part.final_estimator is None else part.final_estimator
                part.final_estimator = _WithoutGroups(final)
        with sklearn.config_context(enable_metadata_routing=True):
            yield {"groups": np.arange(len(self.groups))}  # type: ignore[arg-type]


class _WithoutGroups(BaseEstimator):  # type: ignore[misc]
    """An estimator whose `fit` may be given groups."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any, groups: Any = None) -> "_WithoutGroups":
        self.fitted_ = clone(self.estimator).fit(X, y)
        return self

    def __getattr__(self, name: str) -> Any:
        if name not in ("predict", "predict_proba", "decision_function", "classes_"):
            raise AttributeError(name)
        return getattr(vars(self).get("fitted_", self.estimator), name)

    def __sklearn_tags__(self) -> Any:
        return self.estimator.__sklearn_tags__()


@dataclasses.dataclass(frozen=True, eq=False)
class _BoundSplitter:
    """The user's `cv`, with the training set's groups and times. Where it is given only some of
    the rows, scikit-learn routes their places to it as `groups`."""

    cv: Any
    rows: TrainingRows
    seed: int
    needs_partition: bool

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        own_groups, times = (
            self._of_rows(each, count_rows(X), groups)
            for each in (self.rows.groups, self.rows.times)
        )
        if own_groups is None and self.rows.groups is not None:
            raise LearnerError(
                "a splitter inside the estimator is given only some of the rows, and the groups "
                "cannot follow them there; move it out of the estimator that picks the rows"
            )
        if isinstance(self.cv, Plan):
            return self.cv._split(count_rows(X), y, own_groups, times)
        if hasattr(self.cv, "split"):
            return iter(list(self.cv.split(X, y, own_groups)))
        return self._default_splits(X, y, own_groups, times)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        if X is not None:
            return sum(1 for _ in self.split(X, y, groups))
        if hasattr(self.cv, "split"):
            return int(self.cv.get_n_splits(None, None, self.rows.groups))
        return int(self.cv or _USUAL_FOLDS)

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=True)
        return request

    @staticmethod
    def _of_rows(values: NDArray[Any] | None, count: int, places: Any) -> NDArray[Any] | None:
        if values is not None and places is not None:
            return np.take(values, np.asarray(places, np.intp))
        return values if values is not None and len(values) == count else None

    def _default_splits(self, X: Any, y: Any, groups: Any, times: Any) -> Iterator[Split]:
        """As a built-in learner is tuned: forward in time, with as many folds as the rows allow,
        and else by whole groups."""
        folds = int(self.cv or _USUAL_FOLDS)
        problem: Any = "classification" if self.rows.has_classes else "regression"
        if self.rows.times is not None and not self.needs_partition:
            for count in range(folds, 0, -1):
                with contextlib.suppress(Error):
                    return Plan(f"time:folds={count}")._split(count_rows(X), None, groups, times)
        if groups is None:
            return iter(list(KFold(folds).split(X)))  # unbroken stretches of time
        plan = Plan(f"cv:folds={max(2, min(folds, len(np.unique(groups))))}", self.seed, problem)
        return plan._split(count_rows(X), y, groups, None)
