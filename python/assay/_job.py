"""Sorts a function's arguments into inputs, options and learners."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import UsageError
from ._inputs import Input, bind_columns, bind_targets, to_costs, to_input, to_inputs

_TAKES_WORDS = ("interval", "generate", "list")
_TAKES_DATASETS = ("run", "split", "curve", "model", "quiz")


@dataclass
class Job:
    """A call, with its data gathered into inputs."""

    command: str
    inputs: list[Input]
    options: dict[str, Any]  # by keyword; test_data and cost_matrix are each an Input
    learners: list[tuple[str | None, Any]]  # each with the name that the user gave it
    n_jobs: int | None


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _named_learners(given: Any) -> list[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return [(str(name), learner) for name, learner in given.items()]
    if hasattr(given, "shape") and not any(isinstance(each, str) for each in given):
        raise UsageError("`learners` was given an array; give the data as one pair, (X, y)")
    is_one = hasattr(given, "fit") or not is_several(given)
    return [(None, learner) for learner in ([given] if is_one else given)]


def gather(command: str, data: Any, keywords: Mapping[str, Any]) -> Job:
    options = {keyword: value for keyword, value in keywords.items() if value is not None}
    learners = _named_learners(options.pop("learners", ()))
    n_jobs = options.pop("n_jobs", None)
    if command in _TAKES_WORDS:
        words: list[Input] = [str(word) for word in data if word is not None]
        return Job(command, words, options, learners, n_jobs)
    is_dataset = command in _TAKES_DATASETS or bool(learners) or "external" in options
    inputs = to_inputs(data, is_dataset)
    held_out = []
    if "test_data" in options:
        options["test_data"] = to_input(options["test_data"], "test_data", is_dataset)
        held_out.append(options["test_data"])
    if "cost_matrix" in options:
        options["cost_matrix"] = to_costs(options["cost_matrix"])
    bind_targets(inputs + held_out, options)
    inputs = bind_columns(inputs, options)
    if not inputs and command != "power":
        raise UsageError(f"{command} has no data; give `data`, as a path or a table")
    return Job(command, inputs, options, learners, n_jobs)
