"""Loads the C library, and declares the part of its public API that the package calls."""

import ctypes
import os
import weakref
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from ._errors import UsageError, exception_for

SHELL, PYTHON = 0, 1  # assay_spelling


class Failure(ctypes.Structure):
    """assay_error."""

    _fields_ = (
        ("status", c_int),
        ("message", ctypes.c_char * 1024),
        ("cause", c_int),
        ("reserved", ctypes.c_uint64 * 4),
    )


class Prompt(ctypes.Structure):
    """assay_prompt."""

    _fields_ = (("text", c_char_p), ("is_question", c_int))


class ColumnView(ctypes.Structure):
    """assay_table_column."""

    _fields_ = (
        ("name", c_char_p),
        ("row_count", c_size_t),
        ("is_nominal", c_int),
        ("values", c_void_p),
        ("codes", c_void_p),
        ("levels", POINTER(c_char_p)),
        ("level_count", c_size_t),
        ("traits", c_uint),
        ("spells_numbers", c_int),
        ("reserved", ctypes.c_uint64 * 4),
    )


class Progress(ctypes.Structure):
    """assay_progress."""

    _fields_ = (("stage", c_char_p), ("done", c_size_t), ("total", c_size_t))


ProgressCallback = CFUNCTYPE(c_int, c_void_p, POINTER(Progress))
DialogueCallback = CFUNCTYPE(c_void_p, c_void_p, POINTER(Prompt))


def _load() -> ctypes.CDLL:
    bundled = sorted(Path(__file__).parent.glob("libassay.*"))
    path = str(bundled[0]) if bundled else os.environ.get("ASSAY_LIBRARY")
    if not path:
        raise ImportError(
            "this copy of assay has no C library; install the package with pip, "
            "or set ASSAY_LIBRARY to the path of libassay.so"
        )
    try:
        return ctypes.CDLL(path)  # calls through a CDLL release the GIL
    except OSError as error:
        raise ImportError(f"assay's C library cannot be loaded: {error}") from error


library = _load()


def declare(name: str, result: Any, *parameters: Any) -> Any:
    """The C function assay_NAME."""
    function = library[f"assay_{name}"]
    function.restype, function.argtypes = result, parameters
    return function


_spell = declare("error_spell", None, POINTER(Failure), c_int)


def fallible(name: str, *parameters: Any) -> Any:
    """The C function assay_NAME, which raises in place of filling its last parameter."""
    function = declare(name, c_int, *parameters, POINTER(Failure))

    def call(*arguments: Any) -> None:
        failure = Failure()
        status = function(*arguments, failure)
        if status != 0:
            _spell(failure, PYTHON)
            raise exception_for(status, failure.cause, failure.message.decode(errors="replace"))

    return call


def encode(text: str) -> bytes:
    if "\0" in text:
        raise UsageError(f"{text[:60]!r} holds a NUL character; take it out")
    return text.encode(errors="surrogateescape")


class Handle:
    """Owns what `make(*arguments, &pointer)` gives, until Python lets go of this object."""

    def __init__(self, make: Any, free: Any, *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        make(*arguments, self._as_parameter_)
        # Not at exit, when a daemon thread may still be using it.
        weakref.finalize(self, free, self._as_parameter_).atexit = False


_OUT = POINTER(c_void_p)

version = declare("version", c_char_p)

table_new = fallible("table_new", c_char_p, c_size_t, _OUT)
table_add_array = fallible(
    "table_add_array", c_void_p, c_void_p, c_size_t, c_void_p, c_int, *[ctypes.c_ssize_t] * 2
)
table_add_labels = fallible("table_add_labels", c_void_p, c_char_p, c_void_p, c_void_p, c_size_t)
table_set_traits = fallible("table_set_traits", c_void_p, c_char_p, c_uint)
table_from_arrow = fallible("table_from_arrow", c_char_p, c_void_p, _OUT)
table_get_column = declare("table_get_column", c_int, c_void_p, c_size_t, POINTER(ColumnView))
table_free = declare("table_free", None, c_void_p)

request_new = fallible("request_new", c_char_p, _OUT)
request_set = fallible("request_set", c_void_p, c_char_p, c_char_p)
request_set_table = fallible("request_set_table", c_void_p, c_char_p, c_void_p)
request_add_argument = fallible("request_add_argument", c_void_p, c_char_p)
request_add_table = fallible("request_add_table", c_void_p, c_void_p)
request_on_progress = declare("request_on_progress", None, c_void_p, ProgressCallback, c_void_p)
request_on_dialogue = declare("request_on_dialogue", None, c_void_p, DialogueCallback, c_void_p)
request_keep_predictions = declare("request_keep_predictions", None, c_void_p, c_size_t)
request_execute = fallible("request_execute", c_void_p, _OUT)
request_free = declare("request_free", None, c_void_p)

text_save = fallible("text_save", c_char_p, c_char_p)
report_free = declare("report_free", None, c_void_p)
