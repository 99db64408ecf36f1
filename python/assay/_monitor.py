"""A comparison that is given one item at a time, and may be stopped after any."""

import ctypes
import json
import os
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from . import _library
from ._errors import FileError, InputError, MissingFileError, UsageError
from ._library import Handle, encode

_Item = TypeVar("_Item")


class _Estimate(ctypes.Structure):
    _fields_ = (
        ("value", c_double),
        ("low", c_double),
        ("high", c_double),
        ("method", c_char_p),
        ("reason", c_char_p),
    )


class Difference(NamedTuple):
    """A mean difference, and an interval that holds however often one looks."""

    value: float
    low: float
    high: float


_new = _library.fallible(
    "monitor_new",
    *(c_void_p, c_size_t, c_double, c_double, c_int, c_double, c_double, POINTER(c_void_p)),
)
_add = _library.fallible("monitor_add", c_void_p, c_void_p)
_decision = _library.declare("monitor_decision", c_int, c_void_p, POINTER(c_size_t))
_count = _library.declare("monitor_count", c_size_t, c_void_p)
_difference = _library.declare("monitor_difference", _Estimate, c_void_p, c_size_t, c_size_t)
_save = _library.declare("monitor_save", c_size_t, c_void_p, c_void_p, c_size_t)
_resume = _library.fallible("monitor_resume", c_void_p, c_void_p, c_size_t)
_free = _library.declare("monitor_free", None, c_void_p)
_order = _library.declare("random_order", None, c_uint64, c_void_p, c_size_t)

_UNDECIDED, _EQUIVALENT = -1, -2


class Monitor:
    """Says when an evaluation has seen enough items to stop::

        monitor = assay.Monitor(["old", "new"], min=0, max=1)
        for item in monitor.shuffled(items):
            monitor.add(old=grade(old, item), new=grade(new, item))
            if monitor.decision is not None:
                break

    Scores lie from `min` to `max`, and items must come in random order. With a `tolerance`, the
    decision may be "equivalent". It is wrong at most 1 - `level` of the time.
    """

    def __init__(
        self,
        models: Iterable[str],
        *,
        min: float,
        max: float,
        tolerance: float = 0,
        lower_is_better: bool = False,
        level: float = 0.95,
    ) -> None:
        self.models = () if isinstance(models, str) else tuple(map(str, models))
        self._settings = {
            "min": float(min),
            "max": float(max),
            "lower_is_better": bool(lower_is_better),
            "tolerance": float(tolerance),
            "level": float(level),
        }
        names = (c_char_p * len(self.models))(*map(encode, self.models))
        self._handle = Handle(_new, _free, names, len(names), *self._settings.values())
        self._row = c_double * len(self.models)

    def add(self, scores: Mapping[str, float] | None = None, /, **named: float) -> str | None:
        """Take each model's score on one item, by keyword or as a dict. Returns the decision."""
        given = {**scores, **named} if scores is not None else named
        if given.keys() != set(self.models):
            raise UsageError(f"give one score for each of {list(self.models)}, not {list(given)}")
        try:
            row = self._row(*(float(given[model]) for model in self.models))
        except (TypeError, ValueError):
            raise InputError(f"item {self.count + 1}: scores must be numbers: {given}") from None
        _add(self._handle, row)
        return self.decision

    @property
    def decision(self) -> str | None:
        """The best model, "equivalent", or None until one is shown. It then never changes."""
        found: int = _decision(self._handle, None)
        if found == _UNDECIDED:
            return None
        return "equivalent" if found == _EQUIVALENT else self.models[found]

    @property
    def stopped_at(self) -> int | None:
        """The number of items that the decision took."""
        items = c_size_t()
        _decision(self._handle, items)
        return items.value or None

    @property
    def count(self) -> int:
        """The number of items so far."""
        return int(_count(self._handle))

    def difference(self, a: str, b: str) -> Difference:
        """The mean of a - b so far."""
        if a == b or not {a, b} <= set(self.models):
            raise UsageError(f"name two of {list(self.models)}")
        found = _difference(self._handle, self.models.index(a), self.models.index(b))
        return Difference(found.value, found.low, found.high)

    def shuffled(self, items: Iterable[_Item], seed: int = 1) -> list[_Item]:
        """The items in random order, less as many as were added, so that a loop resumes."""
        listed = list(items)
        order = (c_int32 * len(listed))()
        _order(seed, order, len(order))
        return [listed[index] for index in order[self.count :]]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as JSON, whole or not at all. It can be pickled too."""
        _library.text_save(encode(json.dumps(self.__getstate__())), os.fsencode(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Monitor":
        """Resume a monitor that was saved."""
        monitor = cls.__new__(cls)
        try:
            monitor.__setstate__(json.loads(Path(path).read_bytes()))
        except OSError as error:
            kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
            raise kind(f"{path}: cannot be read: {error.strerror}") from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise InputError(f"{path}: is not a saved monitor") from None
        return monitor

    def __getstate__(self) -> dict[str, Any]:
        state = (c_double * _save(self._handle, None, 0))()
        _save(self._handle, state, len(state))
        return {"models": self.models, "settings": self._settings, "state": state[:]}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        Monitor.__init__(self, saved["models"], **saved["settings"])
        _resume(
            self._handle, (c_double * len(saved["state"]))(*saved["state"]), len(saved["state"])
        )

    def __repr__(self) -> str:
        return f"<Monitor of {list(self.models)}: {self.count:,} items, decision {self.decision!r}>"
