"""From a function's arguments to its Result."""

import importlib
from collections.abc import Mapping
from typing import Any

from ._chain import follow
from ._columns import is_a
from ._errors import UsageError
from ._functions import bind_functions
from ._job import Job, gather
from ._plans import bind_plan
from ._request import Request
from ._result import Result

_ASKED_OF_A_RUN = (
    *("metric", "lower_is_better", "higher_is_better"),
    *("positive", "cost_matrix", "level"),
)


def prepare(command: str, data: Any, keywords: Mapping[str, Any]) -> Job:
    job = gather(command, data, keywords)
    bind_functions(job)
    bind_plan(job)
    return job


def execute(command: str, data: Any, keywords: dict[str, Any]) -> Result:
    data = follow(command, data, keywords)
    job = prepare(command, data, keywords)
    result = _execute(job, takes_estimators="n_jobs" in keywords)
    if command == "run":
        result._arguments = None, {keyword: keywords[keyword] for keyword in _ASKED_OF_A_RUN}
        tested = job.options.get("test_data", job.inputs[0]) if len(job.inputs) == 1 else None
        own: Any = getattr(tested, "original", None)
        # The ids name its rows as they are now, and a frame may be sorted or changed in place.
        result._tested_data = own.copy(deep=False) if is_a(own, "pandas", "DataFrame") else own
    elif "actual" in keywords and job.inputs and not job.trains:
        result._arguments = data, keywords
    return result


def _execute(job: Job, takes_estimators: bool) -> Result:
    for name, learner in job.learners:
        if isinstance(learner, str) and name not in (None, learner):
            raise UsageError(f"the built-in learner '{learner}' cannot be renamed '{name}'")
    if not all(isinstance(learner, str) for _, learner in job.learners):
        if not takes_estimators:
            raise UsageError(f"{job.command} takes only built-in learners, such as 'c45'")
        result: Result = importlib.import_module("._estimators", __package__).execute(job)
        return result
    request = Request(job)
    for _, learner in job.learners:
        request.set("learner", learner)
    if job.command == "quiz":
        request.converse()
    return request.execute()
