"""Turns one column of any library's into numbers or coded labels."""

import datetime
import decimal
import numbers
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

# assay_trait
DATES, TEXT, CATEGORIES, ROW_INDEX = 1, 2, 4, 8

_LARGEST_EXACT_INTEGER = 2**53
_MISSING = -1


class Column(NamedTuple):
    """Contiguous doubles, or 32-bit indices into `levels`."""

    cells: NDArray[Any]
    levels: Sequence[str] | None = None
    traits: int = 0
    spells_numbers: bool = False  # the levels were numbers, and sort as such


def is_a(value: object, module: str, *kinds: str) -> bool:
    """isinstance, without importing: nothing is an instance from a module that is not loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, k) for k in kinds))


def to_column(values: Any, name: str) -> Column:
    """`name` is for messages."""
    try:
        if is_a(values, "pandas", "Series", "Index"):
            return _from_pandas(values)
        if is_a(getattr(values, "dtype", None), "pandas.api.extensions", "ExtensionDtype"):
            return _from_pandas(sys.modules["pandas"].Series(values))
        if is_a(values, "polars", "Series"):
            return _from_polars(values)
        if is_a(values, "pyarrow", "Array", "ChunkedArray"):
            return _from_arrow(values)
        if isinstance(values, Sequence) and not isinstance(values, str | bytes):
            return _from_objects(values)
        return _from_numpy(np.asanyarray(values))
    except TypeError as error:
        raise InputError(
            f"column '{name}': {error}; give a number, a label or a date for each row"
        ) from None


def _numbers(values: Any, traits: int = 0) -> Column:
    return Column(np.require(values, np.float64, ["C", "A", "E"]), traits=traits)


def _labels(codes: Any, labels: Sequence[Any], traits: int = TEXT) -> Column:
    """Labels that are spelt alike, as 1 and "1" are, become one level."""
    levels: dict[str, int] = {}
    recoding = [
        _MISSING if _is_missing(label) else levels.setdefault(_spell(label), len(levels))
        for label in labels
    ]
    if len(levels) < len(recoding):
        codes = np.array([*recoding, _MISSING], np.int32)[codes]
    were_numbers = all(_is_number(type(label)) or _is_missing(label) for label in labels)
    return Column(np.require(codes, np.int32, ["C", "A", "E"]), list(levels), traits, were_numbers)


def _spell(label: object) -> str:
    if isinstance(label, str):
        return str.__str__(label)
    if isinstance(label, list | tuple | dict | set | np.ndarray):
        raise TypeError(f"a cell holds a whole {type(label).__name__}")
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return False
    if cell is None or cell is np.ma.masked or type(cell).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(cell, numbers.Number | np.generic) and bool(cell != cell)


def _from_numpy(array: NDArray[Any]) -> Column:
    if array.ndim == 2 and array.shape[1] == 1:
        array = np.asanyarray(array).reshape(-1)
    if array.ndim != 1:
        raise TypeError(f"its shape is {array.shape}, which is not one value a row")
    if np.ma.is_masked(array):
        return _from_objects(array.tolist())
    kind = array.dtype.kind
    if kind == "f" or (kind in "iu" and _are_exact(array)):
        return _numbers(array)
    if kind == "b":
        return _labels(array, (False, True))
    if kind == "M":
        since_1970 = array.astype("M8[s]") if array.dtype in ("M8[Y]", "M8[M]") else array
        return _numbers((since_1970 - np.datetime64(0, "s")) / np.timedelta64(1, "s"), DATES)
    if kind == "m":
        return _numbers(array / np.timedelta64(1, "s"))
    if kind in "cV":
        raise TypeError(f"its type is {array.dtype}")
    return _from_objects(array.tolist())


def _are_exact(integers: NDArray[Any]) -> bool:
    """Whether doubles tell them apart. Larger ones are ids or hashes, and are kept as labels."""
    return integers.size == 0 or (
        int(integers.min()) >= -_LARGEST_EXACT_INTEGER
        and int(integers.max()) <= _LARGEST_EXACT_INTEGER
    )


def _is_number(kind: type) -> bool:
    return kind is not bool and issubclass(kind, numbers.Real | decimal.Decimal)


def _seconds(cell: datetime.date) -> float:
    if not isinstance(cell, datetime.datetime):
        cell = datetime.datetime.combine(cell, datetime.time())
    return (cell if cell.tzinfo else cell.replace(tzinfo=datetime.timezone.utc)).timestamp()


def _from_objects(cells: Sequence[Any]) -> Column:
    kinds = set(map(type, cells))
    if kinds <= {float} or kinds == {np.datetime64} or kinds == {np.timedelta64}:
        return _from_numpy(np.array(cells))
    if not kinds <= {str, int, bool}:
        cells = [None if _is_missing(cell) else cell for cell in cells]
        kinds = set(map(type, cells)) - {type(None)}
    if are_numbers := all(map(_is_number, kinds)):
        doubles = np.array(cells, np.float64)
        large = np.flatnonzero(np.abs(doubles) >= _LARGEST_EXACT_INTEGER).tolist()
        if not any(isinstance(cells[row], numbers.Integral) for row in large):
            return _numbers(doubles)
    if all(issubclass(kind, datetime.date) for kind in kinds):
        return _numbers([np.nan if cell is None else _seconds(cell) for cell in cells], DATES)
    if kinds != {str}:
        cells = [None if cell is None else _spell(cell) for cell in cells]
    codes = {label: code for code, label in enumerate(dict.fromkeys(cells))}
    column = _labels(np.fromiter(map(codes.__getitem__, cells), np.int32, len(cells)), list(codes))
    return column._replace(spells_numbers=are_numbers)


def _from_pandas(series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _from_numpy(series.to_numpy())
    if hasattr(dtype, "pyarrow_dtype"):
        return _from_arrow(series.array.__arrow_array__())
    if dtype.name == "category":
        return _labels(series.array.codes, dtype.categories.tolist(), CATEGORIES)
    if dtype.kind == "M":
        return _from_numpy(series.array.tz_convert(None).to_numpy())
    if dtype.name.startswith("period"):
        return _from_numpy(series.array.to_timestamp().to_numpy())
    if dtype.kind == "f" or (dtype.kind in "iu" and _are_exact(series.dropna().to_numpy())):
        return _numbers(series.to_numpy(np.float64, na_value=np.nan))
    codes, labels = series.factorize()
    return _labels(codes, labels.tolist())


def _from_polars(series: Any) -> Column:
    polars = sys.modules["polars"]
    dtype = series.dtype
    if dtype.is_nested():
        raise TypeError(f"its type is {dtype}")
    if dtype.is_float() or dtype.is_decimal():
        return _numbers(series.cast(polars.Float64).to_numpy())
    if dtype.is_integer() and _are_exact(series.drop_nulls().to_numpy()):
        return _numbers(series.cast(polars.Float64).to_numpy())
    if dtype in (polars.Date, polars.Datetime, polars.Duration):
        return _from_numpy(series.to_numpy())
    if dtype == polars.Boolean:
        return _labels(series.cast(polars.Int32).fill_null(_MISSING).to_numpy(), (False, True))
    if dtype not in (polars.String, polars.Categorical, polars.Enum):
        return _from_objects(series.to_list())
    words = series.cast(polars.String)
    labels = words.drop_nulls().unique()
    codes = words.cast(polars.Enum(labels)).to_physical().cast(polars.Int32).fill_null(_MISSING)
    traits = TEXT if dtype == polars.String else CATEGORIES
    return _labels(codes.to_numpy(), labels.to_list(), traits)


def _from_arrow(array: Any) -> Column:
    arrow = sys.modules["pyarrow"]
    if isinstance(array, arrow.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    kind, types = array.type, arrow.types
    if types.is_nested(kind):
        raise TypeError(f"its type is {kind}")
    if types.is_floating(kind) or (
        types.is_integer(kind) and _are_exact(array.drop_null().to_numpy())
    ):
        return _numbers(array.to_numpy(zero_copy_only=False))
    if types.is_timestamp(kind) or types.is_date(kind) or types.is_duration(kind):
        return _from_numpy(array.to_numpy(zero_copy_only=False))
    if types.is_decimal(kind) or types.is_null(kind):
        return _from_objects(array.to_pylist())
    coded = array if types.is_dictionary(kind) else array.dictionary_encode()
    codes = coded.indices.cast(arrow.int32()).fill_null(_MISSING).to_numpy()
    return _labels(codes, coded.dictionary.to_pylist(), CATEGORIES if coded is array else TEXT)
