"""One metric as one number: by itself, and as a scorer for scikit-learn."""

import ctypes
import dataclasses
import functools
import math
from ctypes import c_char_p, c_double, c_void_p
from typing import Any

import numpy as np

from . import _library
from ._columns import DECLARED, TEXT, Column
from ._errors import UsageError
from ._execute import prepare
from ._labels import spell_label
from ._probe import describe_metric, describe_predictions, keywords_of
from ._report import find, root
from ._request import Request
from ._sparse import is_sparse
from ._tables import dimensions
from ._targets import holds_sets, is_wide
from ._types import MetricFunction, Values

# Work on fewer rows ends too soon for Ctrl-C or more cores to matter.
_FEW_ROWS = 1000


class _Estimate(ctypes.Structure):
    """assay_estimate."""

    _fields_ = (
        *((name, c_double) for name in ("value", "low", "high")),
        *((name, c_char_p) for name in ("method", "reason")),
    )


_read_estimate = _library.declare("value_estimate", _Estimate, c_void_p)


class Estimate(float):
    """A float with its confidence interval, `low` to `high`, and that interval's `method`.

    What is undefined is NaN, and `reason` then says why. Arithmetic gives plain floats.
    """

    __slots__ = ("high", "low", "method", "reason")
    low: float
    high: float
    method: str | None
    reason: str | None

    def __new__(
        cls,
        value: float,
        low: float = math.nan,
        high: float = math.nan,
        method: str | None = None,
        reason: str | None = None,
    ) -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.low, estimate.high, estimate.method, estimate.reason = low, high, method, reason
        return estimate

    @property
    def value(self) -> float:
        return float(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.value, self.low, self.high, self.method, self.reason)

    def __str__(self) -> str:
        return repr(self.value)

    def __repr__(self) -> str:
        if self.reason is not None:
            return f"Estimate({self.value:.4g}, reason={self.reason!r})"
        return f"Estimate({self.value:.4g}, low={self.low:.4g}, high={self.high:.4g})"


def _take_labels_literally(table: Any) -> None:
    """Read as a file's cells, "a" and "A" would be one class, and no note would be shown."""
    texts = {
        name: column
        for name, column in table.columns.items()
        if name in ("actual", "predicted") and column.traits == TEXT
    }
    # The actual column declares all labels, and its own come first, so its codes stay.
    levels = list(dict.fromkeys(level for each in texts.values() for level in each.levels))
    for name, column in texts.items():
        own = levels if name == "actual" else column.levels
        table.columns[name] = column._replace(levels=own, traits=DECLARED)


def _measure(name: Any, actual: Any, keywords: dict[str, Any]) -> Estimate:
    cells = actual.cells if isinstance(actual, Column) else actual
    row_count = cells.shape[0] if hasattr(cells, "shape") else len(cells)
    is_brief = isinstance(name, str) and row_count <= _FEW_ROWS
    threads = {"threads": 1} if is_brief else {}
    job = prepare("metric", None, {"metric": name, "actual": actual, **threads, **keywords})
    for table in job.inputs:
        _take_labels_literally(table)
    report = Request(job).report(is_brief)
    found = _read_estimate(find(root(report), b"estimate"))
    texts = (text and text.decode() for text in (found.method, found.reason))
    return Estimate(found.value, found.low, found.high, *texts)


def metric(
    name: str | MetricFunction,
    actual: Values,
    predicted: Values,
    *,
    positive: str | float | None = None,
    weight: Values | None = None,
    cluster: Values | None = None,
    level: float | None = None,
    **keywords: Any,
) -> Estimate:
    """One metric of one model: a float that also has `.low` and `.high`.

    >>> auc = assay.metric("auc", y, p)
    >>> print(f"{auc:.3f} ({auc.low:.3f} to {auc.high:.3f})")

    Args:
        name: one of assay.list("metrics"), such as "f1" or "fbeta:beta=2"; or a function.
        actual: each row's true class or value.
        predicted: what the metric needs: classes, values, or the positive class's scores or
            probabilities; or a column of probabilities for each class, in sorted order. A metric
            of classes takes the likeliest class of probabilities.
        positive: the positive one of two classes (default: 1, true or yes, else the rarer).
        weight: how much each row counts.
        cluster: rows with the same value here are not independent, which widens the interval.
        level: the confidence level (default: 0.95).
        **keywords: any other by which assay.score() reads predictions or makes an interval, such
            as `classes`, `threshold`, `cost_matrix`, `time` or `interval`.

    Labels are taken as spelt. There are no notes; assay.score() gives those.

    A function of your own, here or as any analysis's `metric`:
        It gets NumPy arrays, with your own labels, and its exceptions come back unchanged. It gets
        scores if its second parameter is `y_score` or `score`, probabilities if it is `y_prob` or
        `proba`, or what a scorer's `response_method` says; otherwise classes or values, or scores
        where you gave only those. Of two classes, the scores are those that you gave or else
        `positive`'s, which you must name unless it is the greater label. scikit-learn's functions
        get the class and the `pos_label` that they need.

        Its direction is found by trying it on perfect and on bad made-up predictions. If that is
        unclear, give `lower_is_better` or `higher_is_better`, which is for the first function.
        For weights it needs a `sample_weight` parameter, unless they are whole numbers.
    """
    for keyword, values in (("actual", actual), ("predicted", predicted)):
        if dimensions(values) == 0:
            raise UsageError(f"`{keyword}` is a single value; give one for each row")
    for theirs, ours in (("sample_weight", "weight"), ("pos_label", "positive")):
        if theirs in keywords:
            raise UsageError(f"give `{theirs}` as `{ours}`")
    needs = None
    if isinstance(name, str):
        needs = describe_metric(name).needs
        actual, predicted = _laid_out(name, actual, predicted, keywords)
    keywords |= {"positive": positive, "weight": weight, "cluster": cluster, "level": level}
    keywords["score" if _are_scores(needs, actual, predicted) else "predicted"] = predicted
    return _measure(name, actual, keywords)


def _laid_out(name: str, actual: Any, predicted: Any, keywords: dict[str, Any]) -> tuple[Any, Any]:
    """The metric says what kind of target two arrays hold, where their shapes cannot."""
    target = describe_metric(name).target
    if target == "rankings" and dimensions(actual) > 1:
        return np.asarray(actual), np.asarray(predicted)
    if target == "times" and "event" not in keywords:
        raise UsageError(f"{name} is of censored times; give `event`, true where one was seen")
    if target == "intervals" and "quantiles" not in keywords and isinstance(predicted, np.ndarray):
        raise UsageError(
            f"{name} is of predicted quantiles; give a column for each, and their levels, as in "
            "quantiles=[0.1, 0.9]"
        )
    _check_width(name, actual)
    return actual, predicted


def _check_width(name: str, actual: Any) -> None:
    """A matrix would else be taken as rankings or label sets, and refused as those."""
    known = describe_metric(name)
    if is_wide(actual) and known.needs != "classes" and known.target not in ("labels", "rankings"):
        raise UsageError(
            f"{name} takes one actual value a row, and here are {actual.shape[1]}; of classes "
            "given one-hot take the argmax, and otherwise measure a column at a time"
        )


def _are_scores(needs: str | None, actual: Any, predicted: Any) -> bool:
    """`needs` is None for a function, which gets them as they are."""
    if needs in ("scores", "probabilities"):
        return True
    if needs == "values" or dimensions(actual) > 1 or holds_sets(actual):
        return False
    if dimensions(predicted) > 1:
        return bool(np.shape(predicted)[1] > 1)
    return (
        _has_fractions(predicted)
        and not _has_fractions(actual)
        and (needs is not None or len(np.unique(np.asarray(actual))) == 2)
    )


def _has_fractions(values: Any) -> bool:
    cells = np.asarray(values)
    return cells.dtype.kind == "f" and bool((np.floor(cells) < cells).any())


@functools.lru_cache(maxsize=256)
def _evident_positive(classes: tuple[str, ...]) -> str | None:
    job = prepare("metric", None, {"actual": classes, "predicted": np.array(classes)})
    positive: str | None = describe_predictions(job).evident_positive
    return positive


@dataclasses.dataclass
class Scorer:
    """What assay.scorer() gives. It is called as scorer(estimator, X, y)."""

    name: str
    positive: Any
    keywords: dict[str, Any]
    _wants_weights: bool | str | None = dataclasses.field(default=None, repr=False)

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        known = describe_metric(self.name)
        keywords = {"value_only": True, "weight": _without_index(sample_weight), **self.keywords}
        has_classes = known.needs != "values" and not is_wide(y)
        labels = np.asarray(getattr(estimator, "classes_", []) if has_classes else []).tolist()
        y = _without_index(y)
        _check_width(self.name, y)
        if len(labels) == 2:
            y, keywords = self._of_two_classes(estimator, X, y, labels, keywords)
        elif known.needs in ("scores", "probabilities"):
            keywords |= self._probabilities(estimator, X, labels)
        else:
            keywords |= {"predicted": _without_index(estimator.predict(X))}
        value = float(_measure(self.name, y, {"positive": self.positive, **keywords}))
        return -value if known.lower_is_better else value

    def _of_two_classes(
        self, estimator: Any, X: Any, y: Any, labels: list[Any], keywords: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        """The classes are the estimator's, so that every fold has the same positive one."""
        needs, names = describe_metric(self.name).needs, tuple(map(spell_label, labels))
        positive = self._positive_of(labels, names)
        outputs: dict[str, Any]
        if needs == "classes" and "threshold" not in keywords:
            outputs = {"predicted": _coded(estimator.predict(X), labels, names)}
        elif needs == "scores" and hasattr(estimator, "decision_function"):
            margins = np.ravel(estimator.decision_function(X))
            outputs = {"score": margins if positive == 1 else -margins}
        else:
            outputs = self._probabilities(estimator, X, names)
        return _coded(y, labels, names), {**keywords, **outputs, "positive": names[positive]}

    def _positive_of(self, labels: list[Any], names: tuple[str, ...]) -> int:
        if self.positive is None:
            evident = _evident_positive(names)
            if evident in names:
                return names.index(evident)
            if not describe_metric(self.name).is_of_one_class:
                return 1
        elif self.positive in labels:
            return labels.index(self.positive)
        raise UsageError(
            f"{self.name} is of the positive class, which is {labels[0]!r} or {labels[1]!r}; say "
            f'which, as in assay.scorer("{self.name}", positive={labels[1]!r})'
        )

    def _probabilities(self, estimator: Any, X: Any, classes: Any) -> dict[str, Any]:
        if not hasattr(estimator, "predict_proba"):
            raise UsageError(
                f"{self.name} needs probabilities, and {type(estimator).__name__} has no "
                "predict_proba; wrap it in CalibratedClassifierCV"
            )
        return {"score": np.asarray(estimator.predict_proba(X)), "classes": classes or None}

    def _accept_sample_weight(self) -> bool:
        """A search asks this before it passes its weights on."""
        return True

    def set_score_request(self, *, sample_weight: bool | str | None) -> "Scorer":
        """Under scikit-learn's metadata routing, say whether weights are to reach the scorer."""
        self._wants_weights = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self._wants_weights)
        return request


def _without_index(values: Any) -> Any:
    """scikit-learn matches rows by position."""
    return values if values is None or is_sparse(values) else np.asarray(values)


def _coded(values: Any, labels: list[Any], names: tuple[str, ...]) -> Any:
    """Both classes are declared, since a fold may lack one."""
    cells = np.ravel(values)
    is_second = cells == labels[1]
    are_known = (is_second | (cells == labels[0])).all()
    return Column(is_second.astype(np.int32), names) if are_known else cells


def scorer(name: str, *, positive: str | float | None = None, **keywords: Any) -> Scorer:
    """A metric for scikit-learn's `scoring=`. A loss is negated, so that greater is better.

    >>> cross_val_score(LogisticRegression(), X, y, scoring=assay.scorer("fbeta:beta=2"))

    Args:
        name: one of assay.list("metrics").
        positive: the positive one of two classes. A metric of that class, such as recall, needs it
            unless the class is 1, true, yes or the like.
        **keywords: others that assay.metric() takes and that hold in every fold, such as
            `threshold` or `cost_matrix`.
    """
    if not isinstance(name, str):
        raise UsageError("a scorer takes a metric's name; for a function, use make_scorer")
    if (ideal := describe_metric(name).ideal) is not None:
        raise UsageError(f"{name} is best at {ideal}, not at either end, so it cannot be a scorer")
    if unknown := keywords.keys() - keywords_of("score"):  # a search would only warn, with NaN
        raise UsageError(f"`{min(unknown)}` is no keyword of assay.metric() or assay.score()")
    return Scorer(name, positive, keywords)
