"""`run` with the learners of learners.c, which the package's public functions cannot be given."""

import ctypes
import functools
import os
from collections.abc import Mapping
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import assay
from assay import _library
from assay._job import gather
from assay._request import Request

FEATURES = 3  # that each learner sees

_add_learner = _library.fallible(
    "request_add_learner", c_void_p, c_char_p, c_char_p, c_void_p, c_void_p
)


class Learner(NamedTuple):
    function: str  # in learners.c
    first_feature: int


@functools.cache
def _module() -> ctypes.CDLL:
    folder = Path(os.environ["ASSAY_LIBRARY"]).parent
    return ctypes.CDLL(str(folder / "libsimulation_learners.so"))


def run(data: Any, learners: Mapping[str, Learner], **flags: Any) -> assay.Result:
    request = Request(gather("run", data, flags))
    for name, learner in learners.items():
        request.borrowed.append(user := ctypes.pointer(c_size_t(learner.first_feature)))
        _add_learner(request.handle, name.encode(), None, _module()[learner.function], user)
    return request.execute()
