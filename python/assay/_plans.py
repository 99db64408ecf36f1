"""A splitter, or a list of splits, as the plan of a job."""

import hashlib
import inspect
from collections.abc import Iterator
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._errors import UsageError
from ._job import Job, is_several
from ._labels import labels_named
from ._probe import training_rows
from ._request import Part, Request
from ._splitter import Plan
from ._tables import Table, named_columns
from ._trial import take

_add_split = _library.fallible(
    "request_add_split", c_void_p, c_size_t, c_void_p, c_size_t, c_void_p, c_size_t
)


class GivenSplits(Part):
    """They are drawn once, as the library takes them."""

    def __init__(self, splitter: Any) -> None:
        self._splitter = splitter
        self._shuffled: dict[bytes, NDArray[Any]] = {}

    def add_to(self, request: Request) -> None:
        count = 0
        for place in range(len(request.job.inputs)):
            for training, test in self._splits(request.job, place):
                parts = training.ctypes, len(training), test.ctypes, len(test)
                _add_split(request.handle, place, *parts)
                count += 1
                if (training[1:] < training[:-1]).any():
                    self._shuffled[_key(np.sort(training))] = np.argsort(np.argsort(training))
        if count == 0:
            raise UsageError("`plan` gave no splits; a generator gives them only once")

    def order_of(self, places: NDArray[Any]) -> Any:
        """An index that puts ascending training rows in the splitter's order, on which a seeded
        estimator's fit depends."""
        return self._shuffled.get(_key(places), slice(None)) if self._shuffled else slice(None)

    def _splits(self, job: Job, place: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        ids, splits = None, self._splitter
        if hasattr(splits, "split"):
            ids, X, y, groups = _rows_to_split(job, place, _needs_groups(splits))
            if groups is None and _needs_groups(splits):
                raise UsageError(f"{type(splits).__name__} needs groups; give them as `group`")
            has_no_use = type(splits).__module__.startswith("sklearn.") and not _needs_groups(
                splits
            )
            if groups is None or has_no_use or len(inspect.signature(splits.split).parameters) < 3:
                splits = splits.split(X, y)
            else:
                splits = splits.split(X, y, groups)
        for split in splits:
            if not is_several(split) or len(split) != 2:
                raise UsageError("each split of `plan` must be a pair: (training rows, test rows)")
            training, test = (_positions(part) for part in split)
            yield (training, test) if ids is None else (ids[training], ids[test])


def _key(places: NDArray[Any]) -> bytes:
    return hashlib.blake2b(places.astype(np.int32).tobytes()).digest()


def _needs_groups(splitter: Any) -> bool:
    return any(kind.__name__ == "GroupsConsumerMixin" for kind in type(splitter).__mro__)


def _positions(part: Any) -> NDArray[np.int32]:
    rows = np.asarray(part)
    rows = np.flatnonzero(rows) if rows.dtype == bool and rows.ndim == 1 else rows
    if rows.ndim != 1 or (rows.size and (rows.dtype.kind not in "iu" or abs(rows).max() >= 2**31)):
        raise UsageError("each part of a split in `plan` must list rows by position, or be a mask")
    return np.ascontiguousarray(rows, np.int32)


def _rows_to_split(
    job: Job, place: int, needs_groups: bool
) -> tuple[NDArray[Any] | None, Any, Any, Any]:
    """The places of the rows that the library keeps, or None for all; and their X, y and groups.
    Those are the user's own where possible, since a splitter may go by their sorted order."""
    table, group = job.inputs[place], job.options.get("group")
    own_groups = job.given_groups
    if isinstance(table, Table) and own_groups is None and group in table.columns:
        own_groups = {str(name): each for name, each in named_columns(table.original)}.get(group)
    may_drop = "where" in job.options or "drop_missing" in job.options
    has_groups = own_groups is not None or (group is None and not needs_groups)
    if isinstance(table, Table) and table.y is not None and has_groups and not may_drop:
        return None, table.original, table.y, own_groups
    columns = training_rows(Job("run", [table], job.options))[0].table.columns
    ids, actual = columns["id"].cells.astype(np.int32), columns["actual"]
    y = actual.cells
    if actual.levels is not None:
        y = labels_named(job.given_labels, tuple(actual.levels))[y]
    groups = None if own_groups is None else np.asarray(own_groups)[ids]
    if groups is None and "cluster" in columns:
        groups = labels_named([], tuple(columns["cluster"].levels or ()))[columns["cluster"].cells]
    own = table.original if isinstance(table, Table) and table.sparse is None else None
    return ids, take(own, ids) if hasattr(own, "shape") else ids[:, None], y, groups


def bind_plan(job: Job) -> None:
    """Leave in the option `plan` a spec or GivenSplits."""
    options = job.options
    plan = options.get("plan", "")
    if isinstance(plan, str):
        return
    if isinstance(plan, int | np.integer):
        options["plan"] = f"cv:folds={plan}"
    elif isinstance(plan, Plan) and options.get("seed", plan.seed) == plan.seed:
        options |= {"plan": plan.plan, "seed": plan.seed}
        if plan.problem is not None:
            options.setdefault("problem", plan.problem)
    elif isinstance(plan, type):
        raise UsageError(f"{plan.__name__} is a class; give {plan.__name__}()")
    elif not (hasattr(plan, "split") or is_several(plan)):
        raise UsageError(
            f"this {type(plan).__name__} is no plan; give a spec such as 'cv:folds=5', a "
            "splitter, or a list of (training rows, test rows)"
        )
    elif "test_data" in options:
        raise UsageError("`test_data` and `plan` both say which rows to test; give only one")
    elif len(job.inputs) > 1 and not hasattr(plan, "split"):
        raise UsageError("a list of splits is of one data set; give a splitter, or run them apart")
    else:
        options["plan"] = GivenSplits(plan)
