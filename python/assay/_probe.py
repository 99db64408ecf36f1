"""Asks the library what a metric needs, and what it makes of a job's inputs."""

import contextlib
import functools
import importlib
import inspect

from ._errors import UsageError
from ._job import Job
from ._report import KeptPredictions
from ._request import Request
from ._result import Result

_NOT_OF_READING = ("metric", "plan", "save_splits", "test_data", "figures", "interval", "resamples")


@functools.cache
def keywords_of(command: str) -> frozenset[str]:
    function = getattr(importlib.import_module("._commands", __package__), command)
    return frozenset(inspect.signature(function).parameters)


@functools.lru_cache(maxsize=256)
def describe_metric(name: str) -> Result:
    return Request(Job("metric", [], {"metric": name})).execute()


def describe_predictions(job: Job) -> Result:
    request = Request(Job("metric", job.inputs, {}))
    for keyword, value in job.options.items():
        with contextlib.suppress(UsageError):  # it is for the job's own command
            if keyword not in _NOT_OF_READING:
                request.set(keyword, value)
    return request.execute()


def training_rows(job: Job) -> list[KeptPredictions]:
    """For each data set: the id, the target and any group of every row that the library keeps."""
    reading = keywords_of("split") - set(_NOT_OF_READING)
    options = {keyword: value for keyword, value in job.options.items() if keyword in reading}
    options |= {"plan": "training", "learner": "baseline", "figures": False}
    return [
        Request(Job("run", [each], options)).execute()._kept_predictions()[0] for each in job.inputs
    ]
