"""What the functions take."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from ._result import Result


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


class Splitter(Protocol):
    @property
    def split(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Sequence[Any] | Shaped | ArrayLike
Data: TypeAlias = Path | Values | Mapping[Any, Any] | Lazy | Result
Column: TypeAlias = str | Values
Outputs: TypeAlias = Column | Mapping[str, Column]
Names: TypeAlias = str | Sequence[str]
Learners: TypeAlias = str | Estimator | Sequence[Any] | Mapping[str, Any]
MetricFunction: TypeAlias = Callable[..., Any]
Metrics: TypeAlias = str | MetricFunction | Sequence[Any] | Mapping[str, Any]
Splits: TypeAlias = str | int | Splitter | Iterable[tuple[Any, Any]]
