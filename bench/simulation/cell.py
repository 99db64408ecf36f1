"""What a group is written with: tables of cells, whose trials ask assay and judge its answers."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import assay
from numpy.random import Generator

Report = dict[str, Any]
Bounds = tuple[float, float]

ALPHA = 0.05
COVERAGE: Bounds = (0.93, 1)
SIZE: Bounds = (0, 0.065)
UNBOUNDED: Bounds = (0, 1)
REFUSED = "refused"  # stands among the note codes when the library raised InputError
_ROUNDING = 1e-12


class Outcome(NamedTuple):
    """What one method did in one trial."""

    hit: bool | None  # covered, rejected or right; None if there was no answer
    bounds: Bounds  # where the share of hits should lie
    default: bool  # users get this method unasked, so it is held to the bounds
    notes: tuple[str, ...]
    width: float = math.nan


@dataclass(frozen=True)
class Cell:
    """A row of a table. `trial` draws one data set, and gives an outcome for each column."""

    name: str  # also its seed
    trial: Callable[[Generator], Mapping[str, Outcome]]
    quick: int = 0  # the trials that --quick runs


@dataclass(frozen=True)
class Table:
    caption: str
    cells: Sequence[Cell]
    heading: str = "Scenario"
    widths: bool = False  # show each interval's median width
    ratio: tuple[str, str] | None = None  # show the first method's rate as a share of the second's


# For each pair that `ask` has seen since the tally last took them: whether it contradicts itself.
contradictions: list[bool] = []


def find_contradictions(report: Report, alpha: float) -> Iterator[bool]:
    """For each interval beside a p-value, whether just one of the two rules out 0."""
    for pair in report.get("pairs") or []:
        for estimate in filter(None, (pair.get("difference"), pair.get("shift"))):
            if pair.get("p") is not None and estimate.get("low") is not None:
                yield (estimate["low"] > 0 or estimate["high"] < 0) != (pair["p"] < alpha)
    for part in filter(None, [report.get("comparison"), *(report.get("by_dataset") or [])]):
        yield from find_contradictions(part, alpha)


def ask(
    command: Callable[..., assay.Result], random: Generator, *data: Any, **flags: Any
) -> Report:
    """The JSON of a command such as `assay.score`, run with a fresh seed unless one is given."""
    flags = {"seed": int(random.integers(2**31)), "threads": 1, "figures": False} | flags
    try:
        report = command(*data, **flags).to_dict()
    except assay.InputError:
        return {"notes": [{"code": REFUSED}]}
    contradictions.extend(find_contradictions(report, 1 - flags.get("level", 1 - ALPHA)))
    return report


def note_codes(report: Report) -> tuple[str, ...]:
    return tuple({note["code"]: None for note in report["notes"]})


def find(report: Report, path: str) -> Any:
    """The value at a path such as "results.0.n", or None after a refusal. A wrong path raises."""
    value: Any = None if REFUSED in note_codes(report) else report
    for key in path.split("."):
        if value is not None:
            value = value[int(key) if isinstance(value, list) else key]
    return value


def judged(
    report: Report, hit: bool | None, bounds: Bounds = UNBOUNDED, *, default: bool = False
) -> Outcome:
    return Outcome(None if hit is None else bool(hit), bounds, default, note_codes(report))


def covers(report: Report, path: str, truth: float, *, default: bool = False) -> Outcome:
    """Whether the interval at `path` holds `truth`."""
    low, high = find(report, f"{path}.low"), find(report, f"{path}.high")
    if low is None or high is None:
        return judged(report, None, COVERAGE, default=default)
    hit = low - _ROUNDING <= truth <= high + _ROUNDING
    return judged(report, hit, COVERAGE, default=default)._replace(width=high - low)


def rejects(report: Report, path: str, *, null: bool, default: bool = False) -> Outcome:
    """Whether the p-value at `path` is significant: the size if `null` is true, else the power."""
    p = find(report, path)
    hit = None if p is None else p < ALPHA
    return judged(report, hit, SIZE if null else UNBOUNDED, default=default)
