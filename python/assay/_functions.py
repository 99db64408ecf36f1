"""A user's functions as metrics."""

import contextlib
import ctypes
import dataclasses
import functools
import importlib
import inspect
import math
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._errors import Error, UsageError
from ._job import Job, is_several
from ._labels import Guessed, labels_named
from ._library import encode
from ._probe import describe_metric, describe_predictions, training_rows
from ._request import Part, Request
from ._tables import Table
from ._trial import decode, view

_NEEDS = ("classes", "scores", "probabilities", "values")  # assay_metric_need
_BY_ARGUMENT = {
    **dict.fromkeys(("y_score", "y_scores", "score", "scores", "pred_decision"), "scores"),
    **dict.fromkeys(("y_prob", "y_proba", "prob", "probs", "proba"), "probabilities"),
    **dict.fromkeys(("probability", "probabilities"), "probabilities"),
}
_BY_METHOD = {"decision_function": "scores", "predict_proba": "probabilities"}
_OK, _CANCELLED = 0, 5
_MOST_COPIES = 50_000_000
_ROWS_OF_A_TRIAL = 60  # by which a function's direction is found


class _Rows(ctypes.Structure):
    """assay_metric_rows."""

    _fields_ = (
        ("count", c_size_t),
        ("actual", POINTER(c_double)),
        ("outputs", POINTER(c_double)),
        ("width", c_size_t),
        ("weights", POINTER(c_double)),
        ("class_count", c_size_t),
        ("class_names", POINTER(c_char_p)),
        ("positive", c_int32),
    )


_Callback = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(_Rows), POINTER(c_double), c_void_p)


class _Definition(ctypes.Structure):
    """assay_metric_definition."""

    _fields_ = (
        ("name", c_char_p),
        ("identity", c_char_p),
        ("need", c_int),
        ("lower_is_better", c_int),
        ("minimum", c_double),
        ("maximum", c_double),
        ("callback", _Callback),
        ("user", c_void_p),
        ("reserved", ctypes.c_uint64 * 4),
    )


_add_metric = _library.fallible("request_add_metric", c_void_p, POINTER(_Definition))


class Function(Part):
    """A metric that is called as function(actual, predicted)."""

    def __init__(self, given: Any, name: str | None) -> None:
        self.needs: str | None = None  # None until the data settles it
        self.lower_is_better: bool | None = None
        self.limits = -math.inf, math.inf
        self._claims_a_gain = False
        self._is_scorer = hasattr(given, "_score_func")  # from make_scorer or get_scorer
        self._function = self._unwrap(given) if self._is_scorer else given
        if not callable(self._function) or isinstance(self._function, type):
            raise UsageError(f"`metric` takes names and functions, not a {type(given).__name__}")
        plain, self._bound = self._function, dict[str, Any]()
        while isinstance(plain, functools.partial):
            self._bound = plain.keywords | self._bound
            plain = plain.func
        self.name = name or getattr(plain, "__name__", type(plain).__name__).strip("<>")
        self.name = "metric" if self.name == "lambda" else self.name  # no attribute can be that
        self._module = str(getattr(plain, "__module__", ""))
        self._parameters = self._read_signature()
        self.needs = self.needs or self._declared_need(getattr(plain, "__name__", ""))

    def _unwrap(self, scorer: Any) -> Callable[..., Any]:
        methods = scorer._response_method
        self.needs = _BY_METHOD.get(methods if isinstance(methods, str) else methods[0])
        self.lower_is_better = True if scorer._sign < 0 else None
        self._claims_a_gain = scorer._sign > 0  # which is only make_scorer's default
        return functools.partial(scorer._score_func, **scorer._kwargs)

    def _read_signature(self) -> list[str]:
        try:
            signature = inspect.signature(self._function)
        except ValueError:  # it is compiled, and does not say
            return []
        try:
            signature.bind(None, None)
        except TypeError:
            raise UsageError(
                f"the metric '{self.name}' must take two arguments, the actual values and the "
                f"predictions, and it takes {signature}"
            ) from None
        return list(signature.parameters)

    def _declared_need(self, name: str) -> str | None:
        if self._is_sklearn_s and "_regression" in self._module:
            return "values"
        if self._is_scorer:
            return None
        if self._is_sklearn_s and name in ("log_loss", "d2_log_loss_score"):  # theirs was y_pred
            return "probabilities"
        need = _BY_ARGUMENT.get(self._parameters[1]) if len(self._parameters) > 1 else None
        return need or ("classes" if self._is_sklearn_s else None)

    @property
    def _is_sklearn_s(self) -> bool:
        return self._module.startswith("sklearn.")

    def add_to(self, request: Request) -> None:
        job = request.job
        labels_of = functools.cache(functools.partial(labels_named, job.given_labels))

        def answer(_user: object, rows: Any, value: Any, _error: object) -> int:
            try:
                value[0] = request.call.delegate(lambda: self._of_rows(job, labels_of, rows[0]))
            except Error:
                return _CANCELLED
            return _OK

        identity = ""
        if "store" in job.options:
            identity = importlib.import_module("._identity", __package__).identity_of(
                self._function, self.needs
            )[0]
        request.borrowed.append(callback := _Callback(answer))
        need, is_loss = _NEEDS.index(str(self.needs)), bool(self.lower_is_better)
        texts = encode(self.name), encode(identity)
        _add_metric(request.handle, _Definition(*texts, need, is_loss, *self.limits, callback))

    def _of_rows(self, job: Job, labels_of: Any, rows: _Rows) -> float:
        places, weights = self._copies(job, view(rows.weights, rows.count))
        actual = view(rows.actual, rows.count)[places]
        outputs = view(rows.outputs, rows.count * rows.width).reshape(rows.count, -1)[places]
        labels = labels_of(tuple(map(decode, rows.class_names[: rows.class_count])))
        return self._call(job, actual, outputs, labels, rows.positive, **weights)

    def _copies(self, job: Job, weights: NDArray[Any]) -> tuple[NDArray[Any], dict[str, Any]]:
        """The rows to pass, and any keyword for their weights. A resample's weights are counts."""
        places = np.arange(len(weights))
        are_counts = bool((weights == np.floor(weights)).all())
        are_counts &= weights.sum() <= max(_MOST_COPIES, 2 * len(weights))
        if "sample_weight" in self._parameters and ("weight" in job.options or not are_counts):
            return places, {"sample_weight": weights.copy()}
        if not are_counts:
            raise UsageError(
                f"the rows have weights, and the metric '{self.name}' takes none; give it a "
                "keyword `sample_weight`, or leave the weights out"
            )
        return np.repeat(places, weights.astype(np.intp)), {}

    def _call(
        self, job: Job, actual: Any, outputs: Any, labels: Any, positive: int, **keywords: Any
    ) -> float:
        """`actual` and `outputs` are as the library gives them, with codes for classes."""
        if self.needs != "values":
            actual = labels[actual.astype(np.intp)]
            keywords |= self._class_keywords(job, labels, positive)
        if self.needs == "classes":
            outputs = labels[outputs[:, 0].astype(np.intp)]
        elif outputs.shape[1] > 1:
            outputs = outputs[:, np.argsort(labels)]
        elif self.needs != "values" and self._scored_class(job, labels, positive) != positive:
            outputs = -outputs[:, 0] if self.needs == "scores" else 1 - outputs[:, 0]
        else:
            outputs = outputs[:, 0]
        value = self._function(actual, outputs, **keywords)
        if np.ndim(value) > 0 or value is None or isinstance(value, str | Mapping):
            raise UsageError(
                f"the metric '{self.name}' gave a {type(value).__name__}; it must give one number"
            )
        return float(value)

    def _class_keywords(self, job: Job, labels: NDArray[Any], positive: int) -> dict[str, Any]:
        """What scikit-learn's functions would else guess from rows that may lack a class."""
        known: dict[str, Any] = {}
        is_named = "positive" in job.options and _is_positive_stated(job)
        if len(labels) == 2 and (self._is_sklearn_s or is_named):
            known["pos_label"] = labels[positive].item()
        if self._is_sklearn_s and self.needs != "classes":
            known["labels"] = np.sort(labels)
        free = set(self._parameters) - set(self._bound)
        return {keyword: value for keyword, value in known.items() if keyword in free}

    def _scored_class(self, job: Job, labels: NDArray[Any], positive: int) -> int:
        """The class whose scores the function expects. scikit-learn's custom is the greater."""
        if self._bound.get("pos_label") in labels.tolist():
            return int(labels.tolist().index(self._bound["pos_label"]))
        if "pos_label" in self._class_keywords(job, labels, positive):
            return positive
        greater = int(np.argsort(labels)[1])
        if self._is_sklearn_s:
            return greater
        if _is_positive_stated(job):
            return positive
        if self._is_scorer or positive == greater:
            return greater
        # Either class's scores would give a number, and the wrong one a wrong number.
        raise UsageError(
            f"the metric '{self.name}' takes the scores of one class, which could be "
            f"{labels[positive].item()!r}, the positive one here, or {labels[greater].item()!r}, "
            f"as in scikit-learn; say which, as in positive={labels[positive].item()!r}"
        )

    def find_direction(self, job: Job, labels: NDArray[Any], positive: int) -> None:
        """Perfect predictions must score better than bad ones, whichever way those err. If they
        do not, the direction stays unknown."""
        gains, perfects, errors = set(), set(), []
        for actual, candidates in _trials(str(self.needs), len(labels), positive):
            try:
                with warnings.catch_warnings(), np.errstate(all="ignore"):
                    warnings.simplefilter("ignore")
                    perfect, *bad = (
                        self._call(job, actual, each, labels, positive) for each in candidates
                    )
            except Exception as error:  # it may be only these rows that it cannot take
                errors.append(error)
                continue
            perfects.add(perfect)
            gains |= {perfect > each for each in bad if _differ(perfect, each)}
        if not perfects:
            raise self._explained(errors[0])
        if len(gains) == 1 and self._claims_a_gain and gains != {True}:
            raise UsageError(
                f"the scorer of '{self.name}' says that greater is better, but perfect predictions "
                "get its lowest value; give make_scorer greater_is_better=False"
            )
        if len(gains) != 1 and not self._claims_a_gain:
            return
        self.lower_is_better = gains == {False}
        if self._is_sklearn_s and perfects == {0.0 if self.lower_is_better else 1.0}:
            self.limits = (0, math.inf) if self.lower_is_better else (-math.inf, 1)

    def _explained(self, error: Exception) -> Exception:
        if hasattr(error, "add_note") and not isinstance(error, Error):
            error.add_note(
                f"Raised by the metric '{self.name}' on made-up rows, which were to show whether "
                "lower is better. `lower_is_better` or `higher_is_better` spares it those."
            )
        return error


def _is_positive_stated(job: Job) -> bool:
    """By its keyword, or by giving only that class's scores."""
    if "positive" in job.options:
        return not isinstance(job.options["positive"], Guessed)
    tables = [each for each in job.inputs if isinstance(each, Table)]
    return not job.trains and all(
        sum(name.startswith("prob_") for name in table.columns) < 2 for table in tables
    )


def _differ(first: float, second: float) -> bool:
    return not (
        math.isnan(first) or math.isnan(second) or math.isclose(first, second, abs_tol=1e-12)
    )


def _trials(needs: str, class_count: int, positive: int) -> Iterator[tuple[Any, list[Any]]]:
    """Made-up targets, each with perfect outputs and then bad ones: shuffled, too low, too high."""
    count = max(_ROWS_OF_A_TRIAL, 2 * class_count)
    order = np.random.default_rng(0).permutation(count)
    if needs == "values":
        for unit in (0.1, 10, 1e3, 1e6):
            values = unit * np.linspace(1, 4, count)[:, None]
            yield values[:, 0], [values, values[order], values[order] / 2, values[order] * 2]
        return
    actual = np.arange(count) % class_count
    said = [actual, actual[order], np.zeros_like(actual), np.full_like(actual, class_count - 1)]
    if needs == "classes":
        yield actual, [classes[:, None] for classes in said]
        return
    sure = np.eye(class_count) * (1 - 1e-3) + 1e-3 / class_count
    yield actual, [(sure[:, [positive]] if class_count == 2 else sure)[each] for each in said]


def _listed(given: Any) -> list[Any]:
    """Names as they are, and all else as a Function."""
    members = given if is_several(given) else [given]
    pairs = given.items() if isinstance(given, Mapping) else ((None, each) for each in members)
    metrics: list[Any] = []
    for name, each in pairs:
        if type(each).__module__ == "assay._measure":  # a Scorer
            raise UsageError(f'a scorer is for scikit-learn; here give metric="{each.name}"')
        if isinstance(each, str) and name not in (None, each):
            raise UsageError(f"the built-in metric '{each}' cannot be renamed '{name}'")
        metrics.append(each if isinstance(each, str) else Function(each, name and str(name)))
    taken = {
        piece.strip() for each in metrics if isinstance(each, str) for piece in each.split(",")
    }
    for each in metrics:
        if isinstance(each, Function):
            stem = re.sub(r"[,:=]", "_", each.name).strip()
            names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 3))
            each.name = next(name for name in names if name not in {*taken, "mean"})
            taken.add(each.name)
    return metrics


def _stated_direction(options: dict[str, Any]) -> bool | None:
    lower, higher = options.pop("lower_is_better", None), options.pop("higher_is_better", None)
    if lower is not None and lower == higher:
        raise UsageError("`lower_is_better` and `higher_is_better` disagree; give one")
    return bool(lower) if lower is not None else None if higher is None else not higher


@dataclasses.dataclass
class _Data:
    """What the library makes of a job's inputs."""

    gives: str
    classes: tuple[str, ...] = ()
    positive: int = -1
    model_count: int = 0


def _look_at(job: Job, metrics: list[Any]) -> _Data:
    needs = {each.needs for each in metrics if isinstance(each, Function)} - {None}
    for each in metrics:
        with contextlib.suppress(Error):  # the call itself will refuse it
            needs |= {describe_metric(each).needs} if isinstance(each, str) else set()
    implied = {"problem": "regression" if "values" in needs else "classification"} if needs else {}
    if not job.options.keys() & {"labels", "query", "qrels", "event"}:
        job = dataclasses.replace(job, options=implied | job.options)
    if job.trains:
        kept = training_rows(job)[0]
        names = tuple(kept.table.columns["actual"].levels or ())
        positive = names.index(kept.positive) if kept.positive else len(names) - 1
        return _Data("classes" if names else "values", names, positive, len(job.learners))
    found = describe_predictions(job)
    names = tuple(found.classes)
    positive = names.index(found.positive) if found.positive else len(names) - 1
    return _Data(found.gives, names, positive, found.model_count)


def _ranks_models(job: Job, model_count: int) -> bool:
    """Whether the first metric will pick the best of several models or settings."""
    tunes = any(isinstance(learner, str) and "[" in learner for _, learner in job.learners)
    is_alone = model_count == 1 and not tunes and "external" not in job.options
    return not (is_alone and job.command in ("metric", "score", "run"))


def bind_functions(job: Job) -> None:
    """Make each function in the option `metric` a Function that knows its need and direction."""
    if isinstance(job.options.get("metric", ""), str):
        metrics = []
    else:
        metrics = job.options["metric"] = _listed(job.options["metric"])
    functions = [each for each in metrics if isinstance(each, Function)]
    if not functions:
        if job.trains and _stated_direction(job.options) is not None:
            raise UsageError("a built-in metric has its own direction; leave that keyword out")
        return
    stated = _stated_direction(job.options)
    data = _look_at(job, metrics)
    has_subgroups = "by" in job.options or "slices" in job.options
    is_ranked = has_subgroups or _ranks_models(job, data.model_count)
    for function in functions:
        function.needs = function.needs or data.gives
        if function is functions[0] and stated is not None:
            function.lower_is_better = stated
        if function.lower_is_better is None and (is_ranked or job.trains):
            labels = labels_named(job.given_labels, data.classes)
            function.find_direction(job, labels, data.positive)
        if function.lower_is_better is None and (
            has_subgroups or (is_ranked and function is metrics[0])
        ):
            cure = "put it first, and give" if function is not functions[0] else "give"
            raise UsageError(
                f"perfect predictions get neither the highest nor the lowest '{function.name}', so "
                f"which is better is unclear; {cure} lower_is_better=True or higher_is_better=True"
            )
