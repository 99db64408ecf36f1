"""What an estimator is called, and how a store tells that it has changed."""

import inspect
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any

import joblib

_LONGEST_NAME = 60
_UNFIT_FOR_A_NAME = re.compile(r" at 0x|://|(?i:key|token|secret|pass|auth|credential)\w*'?[=:]")
_LEAVE_RESULTS_ALONE = ("n_jobs", "verbose", "memory", "pre_dispatch")


def _title(learner: Any) -> str:
    if hasattr(learner, "steps"):
        return "+".join(_title(step) for _, step in learner.steps if hasattr(step, "fit"))
    return learner if isinstance(learner, str) else type(learner).__name__


def names_of(learners: Sequence[tuple[str | None, Any]]) -> list[str]:
    """Estimators of one class are told apart by their parameters or else by their places."""
    titles = [_title(learner) if name is None else name for name, learner in learners]
    spelt = [" ".join(repr(learner).split()) for _, learner in learners]
    counts = Counter(titles), Counter(spelt)
    for place, (name, learner) in enumerate(learners):
        if name is None and not isinstance(learner, str) and counts[0][titles[place]] > 1:
            text = spelt[place]
            is_fit = len(text) <= _LONGEST_NAME and counts[1][text] == 1
            is_fit = is_fit and not _UNFIT_FOR_A_NAME.search(text)
            titles[place] = text if is_fit else f"{titles[place]}#{place + 1}"
    return titles


def _version(thing: Any) -> str | None:
    package = sys.modules.get((thing.__module__ or "").partition(".")[0])
    return getattr(package, "__version__", None)


def _describe(value: Any, own_code: list[Any], within: tuple[int, ...] = ()) -> Any:
    """Nested lists of text that are the same in every process for the same settings and code.

    `own_code` gains each class and function that has no version to go by.
    """
    if id(value) in within:
        return "itself"

    def parts(*members: Any) -> list[Any]:
        return [_describe(member, own_code, (*within, id(value))) for member in members]

    if isinstance(value, type | FunctionType):
        name = [value.__module__, value.__qualname__, _version(value)]
        if name[-1] is not None or value.__module__ in sys.stdlib_module_names:
            return name
        own_code.append(value)
        if isinstance(value, type):
            methods = {key: each for key, each in vars(value).items() if inspect.isfunction(each)}
            return name + parts(value.__bases__, methods)
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        return name + parts(value.__code__, value.__defaults__, enclosed)
    if isinstance(value, CodeType):
        return parts(value.co_code, value.co_consts, value.co_names)
    if isinstance(value, Mapping):
        return sorted(parts(*value.items()), key=repr)
    if isinstance(value, set | frozenset):
        return sorted(parts(*value), key=repr)
    if isinstance(value, list | tuple):
        return [type(value).__name__, *parts(*value)]
    if hasattr(value, "fit"):
        settings = value.get_params(deep=False) if hasattr(value, "get_params") else vars(value)
        kept = {key: each for key, each in settings.items() if key not in _LEAVE_RESULTS_ALONE}
        # A frozen estimator is not refitted, so what it has learnt is part of it.
        return parts(type(value), kept, type(value).__name__ == "FrozenEstimator" and _hash(value))
    return repr(value) if isinstance(value, str | bytes | int | float | None) else _hash(value)


def _hash(value: Any) -> str:
    try:
        return str(joblib.hash(value))
    except Exception:  # it cannot be pickled; an address in its repr only prevents reuse
        return repr(value)


def identity_of(estimator: Any, context: Any) -> tuple[str, bool]:
    """Its identity, and whether it runs the user's own code, which may call more than that covers.

    `context` is whatever else shapes its results, unseen by the library.
    """
    own_code: list[Any] = []
    digest = joblib.hash(repr(_describe([estimator, context], own_code)))
    version = _version(type(estimator))
    return " ".join(filter(None, [type(estimator).__name__, version, digest])), bool(own_code)
