"""SciPy's sparse matrices, which the C library reads where they lie."""

import ctypes
import importlib
from ctypes import POINTER, c_double, c_int32, c_int64, c_size_t, c_void_p
from typing import Any

import numpy as np

from . import _library
from ._errors import InputError


class SparseView(ctypes.Structure):
    """assay_sparse."""

    _fields_ = (
        ("column_count", c_size_t),
        ("starts", POINTER(c_int64)),
        ("columns", POINTER(c_int32)),
        ("values", POINTER(c_double)),
    )


add_to_table = _library.fallible("table_add_sparse", c_void_p, POINTER(SparseView))


def is_sparse(value: object) -> bool:
    return hasattr(value, "tocsr") and len(getattr(value, "shape", ())) == 2


def lend(matrix: Any, name: str) -> SparseView:
    """The view keeps its arrays. They are the matrix's own if they have the right types."""
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name}: the sparse matrix holds {matrix.dtype}; give real numbers")
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.astype(float, copy=True)
        rows.sum_duplicates()
    parts = (rows.indptr, c_int64), (rows.indices, c_int32), (rows.data, c_double)
    arrays = [np.ascontiguousarray(x, kind).ctypes.data_as(POINTER(kind)) for x, kind in parts]
    view = SparseView(rows.shape[1], *arrays)
    view.arrays = arrays
    return view


def copy_of(view: SparseView, row_count: int) -> Any:
    starts = np.ctypeslib.as_array(view.starts, (row_count + 1,))
    columns, values = (
        np.ctypeslib.as_array(part, (max(starts[-1], 1),))[: starts[-1]]
        for part in (view.columns, view.values)
    )
    matrix = importlib.import_module("scipy.sparse").csr_matrix
    return matrix((values, columns, starts), (row_count, view.column_count), copy=True)
