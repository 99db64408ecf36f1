"""assay's plans as splitters for scikit-learn."""

import ctypes
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_int32, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._columns import DECLARED, TEXT, Column, as_counts, distinct_numbers, to_column
from ._errors import InputError, UsageError
from ._library import Handle, encode

_new = _library.fallible(
    "splits_new", c_char_p, c_size_t, *[c_void_p] * 4, c_uint64, POINTER(c_void_p)
)
_count = _library.declare("splits_count", c_size_t, c_void_p)
_rows = _library.fallible(
    "splits_rows", c_void_p, c_size_t, c_int, POINTER(POINTER(c_int32)), POINTER(c_size_t)
)
_free = _library.declare("splits_free", None, c_void_p)

_TRAINING, _TEST = 0, 2
_MOST_CLASS_NUMBERS = 20  # as the library reads a target
_ROWS_TO_COUNT_ON = 100_000
_ROWS_TO_GLIMPSE = 1000


@dataclass(frozen=True)
class Plan:
    """A plan such as "cv:folds=5,repeats=2", for scikit-learn's `cv=`.

    It gives the splits that `run` uses for the same plan, seed, target and groups. `problem`
    settles whether a numeric target holds classes, as it does there.

    Rows of one of `groups` stay together; unlike `run`, it looks for no owners or copies. The plan
    "time" takes the rows to be in order of time. "bootstrap" gives the out-of-bag splits, without
    the .632 blend. "column" and "test-data" are not available.
    """

    plan: str = "cv"
    seed: int = 1
    problem: Literal["classification", "regression"] | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**63:
            raise UsageError(f"`seed` is {self.seed}; give a whole number from 0 to 2**63 - 1")
        if self.problem not in (None, "classification", "regression"):
            raise UsageError('`problem` must be "classification" or "regression"')

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Each split's training and test rows, by position."""
        return self._split(count_rows(X), y, groups, None)

    def _split(
        self, row_count: int, y: Any, groups: Any, times: Any
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        splits = self._open(row_count, y, groups, times)
        return (
            (_part(splits, index, _TRAINING), _part(splits, index, _TEST))
            for index in range(_count(splits))
        )

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits. Only "loo" needs the data for that."""
        given = next((each for each in (X, y, groups) if each is not None), None)
        if given is not None:
            return int(_count(self._open(count_rows(given), y, groups)))
        count = int(_count(self._open(_ROWS_TO_COUNT_ON, None, None)))
        if count == _ROWS_TO_COUNT_ON:
            raise UsageError(f"the splits of '{self.plan}' depend on the data; give X")
        return count

    def get_metadata_routing(self) -> Any:
        """Ask scikit-learn for the groups."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=True)
        return request

    def _open(self, row_count: int, y: Any, groups: Any, times: Any = None) -> Handle:
        classes = values = codes = None
        if y is not None and np.shape(y)[1:] in ((), (1,)):  # several targets are not stratified
            target = _complete(np.ravel(y) if np.ndim(y) > 1 else y, "y", row_count)
            target = _numerals_as_numbers(target)
            if self._has_classes(target):
                classes = _class_codes(target)
            else:
                values = np.ascontiguousarray(target.cells, np.float64)
        if groups is not None:
            codes = _group_codes(_complete(groups, "groups", row_count))
        arrays = (None if each is None else each.ctypes for each in (classes, values, codes, times))
        return Handle(_new, _free, encode(self.plan), row_count, *arrays, self.seed)

    def _has_classes(self, target: Column) -> bool:
        if target.levels is not None and self.problem == "regression":
            raise InputError("y holds labels, and regression needs numbers; leave `problem` out")
        if target.levels is not None or self.problem is not None:
            return self.problem != "regression"
        most = min(_MOST_CLASS_NUMBERS, len(target.cells) / 2)
        if len(np.unique(target.cells[:_ROWS_TO_GLIMPSE])) > most:
            return False
        distinct = distinct_numbers(target.cells)
        return len(distinct) <= most and bool((distinct == np.floor(distinct)).all())


def count_rows(data: Any) -> int:
    return int(data.shape[0]) if hasattr(data, "shape") else len(data)


def _complete(values: Any, name: str, row_count: int) -> Column:
    column = to_column(values, name)
    if len(column.cells) != row_count:
        raise InputError(
            f"{name} has {len(column.cells):,} values for {row_count:,} rows; give one for each"
        )
    is_missing = np.isnan(column.cells) if column.levels is None else column.cells < 0
    if is_missing.any():
        raise InputError(f"{name}[{is_missing.argmax()}] is missing; leave that row out")
    return column


def _label_order(label: str) -> tuple[float, str]:
    try:
        number = float(label)
    except ValueError:
        number = np.inf
    return number if np.isfinite(number) else np.inf, label


def _numerals_as_numbers(column: Column) -> Column:
    if column.levels is None or not column.traits & TEXT:
        return column
    numbers = np.array([_label_order(label)[0] for label in column.levels])
    return Column(numbers[column.cells]) if np.isfinite(numbers).all() else column


def _class_codes(column: Column) -> NDArray[np.int32]:
    """In the library's order: as declared, or numbers ascending and then words."""
    cells = column.cells
    if column.levels is not None and column.traits != DECLARED:
        order = sorted(enumerate(column.levels), key=lambda level: _label_order(level[1]))
        cells = np.argsort([code for code, _ in order])[cells]
    codes = as_counts(cells)  # the library closes any gaps between them
    return (np.unique(cells, return_inverse=True)[1] if codes is None else codes).astype(np.int32)


def _group_codes(column: Column) -> NDArray[np.int32]:
    """In order of appearance, as the library numbers them."""
    _, firsts, codes = np.unique(column.cells, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes].astype(np.int32)


def _part(splits: Handle, index: int, part: int) -> NDArray[np.intp]:
    rows, count = POINTER(c_int32)(), c_size_t()
    _rows(splits, index, part, ctypes.byref(rows), ctypes.byref(count))
    return np.ctypeslib.as_array(rows, (count.value,)).astype(np.intp)
