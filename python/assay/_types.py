"""What the functions take."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from ._result import Sample


class Shaped(Protocol):
    """An array, series or data frame of NumPy, SciPy, pandas or polars, or an Arrow table."""

    @property
    def shape(self) -> Any: ...


class ArrayLike(Protocol):
    def __array__(self) -> Any: ...


class Lazy(Protocol):
    def collect(self) -> Any: ...


class Estimator(Protocol):
    @property
    def fit(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Sequence[Any] | Shaped | ArrayLike
Data: TypeAlias = Path | Values | Mapping[Any, Any] | Lazy | Sample
Column: TypeAlias = str | Values
Outputs: TypeAlias = Column | Mapping[str, Column]
Names: TypeAlias = str | Sequence[str]
Learners: TypeAlias = str | Estimator | Sequence[Any] | Mapping[str, Any]
