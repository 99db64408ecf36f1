"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Kind = TypeVar("Kind")


class LazyAttribute(Generic[Kind]):
    """Before Python 3.12, functools.cached_property holds one lock for all instances, which a child
    that was forked while another thread held it waits on for ever."""

    def __init__(self, make: Callable[[Any], Kind]) -> None:
        self._make = make
        self.__doc__ = make.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> Kind:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Kind = vars(instance).setdefault(self._make.__name__, self._make(instance))
        return value
