"""The C library's trial, and the user's own data that its row numbers stand for."""

import ctypes
import importlib.util
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _sparse
from ._columns import ROW_INDEX, is_a
from ._errors import InputError
from ._job import Job
from ._labels import as_labels, labels_named
from ._tables import Table, is_frame, named_columns


class Trial(ctypes.Structure):
    """assay_trial."""

    _fields_ = (
        ("dataset", c_char_p),
        ("seed", ctypes.c_uint64),
        ("row_count", c_size_t),
        ("feature_count", c_size_t),
        ("feature_names", POINTER(c_char_p)),
        ("features", POINTER(POINTER(c_double))),
        ("level_counts", POINTER(c_size_t)),
        ("level_names", POINTER(POINTER(c_char_p))),
        ("target_name", c_char_p),
        ("class_count", c_size_t),
        ("class_names", POINTER(c_char_p)),
        ("training_count", c_size_t),
        ("training_rows", POINTER(c_int32)),
        ("training_targets", POINTER(c_double)),
        ("training_weights", POINTER(c_double)),
        ("test_count", c_size_t),
        ("test_rows", POINTER(c_int32)),
        ("predicted_classes", POINTER(c_int32)),
        ("source", c_char_p),
        ("source_rows", POINTER(c_int32)),
        ("held_out_count", c_size_t),
        ("spare_count", c_size_t),
        ("spare_names", POINTER(c_char_p)),
        ("groups", POINTER(c_int32)),
        ("times", POINTER(c_double)),
        ("sparse", POINTER(_sparse.SparseView)),
        ("margins", POINTER(c_double)),
        ("classes_suffice", ctypes.c_int),
    )


def view(pointer: Any, count: int) -> NDArray[Any]:
    """Valid only until the callback returns."""
    return np.ctypeslib.as_array(pointer, (count,)) if count else np.empty(0, pointer._type_)


def decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def _texts(pointer: Any, count: int) -> list[str]:
    return [decode(pointer[place]) for place in range(count)]


def take(data: Any, rows: NDArray[Any]) -> Any:
    """Rows by position, in a container of the same kind."""
    if is_a(data, "pandas", "DataFrame", "Series") or is_a(
        data, "pyarrow", "Table", "RecordBatch", "Array", "ChunkedArray"
    ):
        return data.take(rows)
    return [data[row] for row in rows] if isinstance(data, Sequence) else data[rows]


class Rows(NamedTuple):
    """Taken only where the fit runs, so that joblib can share one copy of `data`."""

    data: Any
    places: NDArray[Any]

    def taken(self, against: "Rows | None" = None) -> Any:
        """Of a kernel or of distances, only the columns of the rows `against` are kept."""
        rows = take(self.data, self.places)
        if against is None:
            return rows
        return (rows if _sparse.is_sparse(rows) else np.asarray(rows))[:, against.places]


def _frame(columns: dict[str, Any]) -> Any:
    if importlib.util.find_spec("pandas") is not None:
        return importlib.import_module("pandas").DataFrame(columns)
    arrays = [np.asarray(column) for column in columns.values()]
    are_numbers = all(array.dtype.kind in "biuf" for array in arrays)
    return np.column_stack(arrays if are_numbers else [array.astype(object) for array in arrays])


def _rebuild(trial: Trial, rows: NDArray[Any]) -> Any:
    """The features of rows that only the library has read."""
    has_pandas = importlib.util.find_spec("pandas") is not None
    columns = {}
    for place, name in enumerate(_texts(trial.feature_names, trial.feature_count)):
        cells: Any = view(trial.features[place], trial.row_count)[rows]
        if trial.level_names[place]:
            levels = _texts(trial.level_names[place], trial.level_counts[place])
            codes = np.nan_to_num(cells, nan=-1).astype(np.int32)
            if has_pandas:
                cells = importlib.import_module("pandas").Categorical.from_codes(codes, levels)
            else:
                cells = np.array([*levels, np.nan], object)[codes]
        columns[name] = cells
    return _frame(columns)


def _select(table: Table, names: Sequence[str]) -> Any:
    """The user's data with only these columns, in this order."""
    if table.sparse is not None:
        rows = table.original.tocsr()  # not every sparse layout can be indexed
        kept = [int(name[1:]) - 1 for name in names]
        return rows if len(kept) in (0, rows.shape[1]) else rows[:, kept]
    data, columns = table.original, named_columns(table.original)
    known = {str(name).strip().casefold(): place for place, (name, _) in enumerate(columns)}
    known |= {str(name): place for place, (name, _) in enumerate(columns)}
    places = []
    for name in names:
        place = known.get(name, known.get(name.strip().casefold()))
        if place is None:
            raise InputError(f"{table.name} has no column '{name}'; add it, or `ignore` it")
        places.append(place)
    if hasattr(data, "tocsr"):
        data = data.tocsr()  # not every sparse layout can be indexed
    elif not is_frame(data):
        if isinstance(data, Sequence) and all(isinstance(row, str) for row in data):
            return data
        if isinstance(data, Sequence) and not hasattr(data[0], "keys"):
            numbers = np.asarray(data)
            data = numbers if numbers.dtype.kind in "biuf" else np.asarray(data, object)
        if not hasattr(data, "shape") or data.dtype.names:
            return _frame({name: columns[at][1] for name, at in zip(names, places, strict=True)})
    if places == list(range(len(columns))):
        return data
    if is_a(data, "pandas", "DataFrame"):
        return data.iloc[:, places]
    return data.select(places) if is_a(data, "pyarrow", "Table", "RecordBatch") else data[:, places]


class LibraryData:
    """A file's or a generator's rows."""

    _matrix: Any = None

    def features(self, trial: Trial, rows: NDArray[Any]) -> Rows:
        if trial.sparse:
            if self._matrix is None:
                self._matrix = _sparse.copy_of(trial.sparse.contents, trial.row_count)
            return Rows(self._matrix, rows.copy())
        return Rows(_rebuild(trial, rows), np.arange(len(rows)))

    def pairwise(self, trial: Trial, rows: NDArray[Any]) -> Rows:
        """The rows of a square matrix, such as a kernel, whose columns stand for training rows."""
        raise InputError(
            f"{decode(trial.source)}: a precomputed kernel or distance must come as (X, y), where "
            "X has a column for each of its rows"
        )

    def labels(self, trial: Trial, classes: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
        """The label of each of `classes`, of which `rows` has an example each."""
        names = tuple(_texts(trial.class_names, trial.class_count))
        labels: NDArray[Any] = labels_named((), names)[classes]
        return labels


class UserData(LibraryData):
    """A table in memory, and perhaps a second one to test on."""

    def __init__(self, trial: Trial, table: Table, held_out: Table | None) -> None:
        names = [] if trial.sparse else _texts(trial.feature_names, trial.feature_count)
        columns = {}
        if table.sparse is None:
            wanted = {*names, *_texts(trial.spare_names, trial.spare_count)}
            wanted -= {name for name, column in table.columns.items() if column.traits & ROW_INDEX}
            columns = {str(name): values for name, values in named_columns(table.original)}
            names = [name for name in columns if name in wanted]
        self._main = _select(table, names)
        self._held_out = None if held_out is None else _select(held_out, names)
        self._y = columns.get(decode(trial.target_name), table.y)

    def features(self, trial: Trial, rows: NDArray[Any]) -> Rows:
        # No part of a split mixes the two tables.
        is_held_out = len(rows) > 0 and rows[0] >= trial.row_count - trial.held_out_count
        places = view(trial.source_rows, trial.row_count)[rows]
        return Rows(self._held_out if is_held_out else self._main, places)

    def pairwise(self, trial: Trial, rows: NDArray[Any]) -> Rows:
        found = self.features(trial, rows)
        if np.shape(found.data)[1:] != np.shape(self._main)[:1]:
            return super().pairwise(trial, rows)
        return found

    def labels(self, trial: Trial, classes: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
        if self._y is None:
            return super().labels(trial, classes, rows)
        return as_labels(take(self._y, view(trial.source_rows, trial.row_count)[rows]))


def data_of(job: Job, trial: Trial) -> LibraryData:
    held_out = job.options.get("test_data")
    for table in job.inputs if held_out is None or isinstance(held_out, Table) else ():
        if isinstance(table, Table) and table.name == decode(trial.source):
            return UserData(trial, table, held_out)
    return LibraryData()
