"""Two models with a known difference, and what `compare` makes of them."""

from collections.abc import Callable, Sequence
from typing import Any

import assay
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .cell import Outcome, Report, ask, covers, find, rejects

Values = NDArray[Any]
Comparer = Callable[..., Report]

RESAMPLES = 200  # a tenth of the default, to save time


def of_scores(
    random: Generator, scores: Sequence[Values], rows: str = "items", **columns: Values
) -> Comparer:
    """A function from flags to the comparison of these models' scores."""
    table = {f"m{index}": np.asarray(values, float) for index, values in enumerate(scores)}
    tasks = range(len(scores[0]))
    return lambda **flags: ask(
        assay.compare, random, table, rows=rows, item=tasks, **columns, **flags
    )


def of_predictions(
    random: Generator, actual: Values, kind: str, a: Values, b: Values, **given: Any
) -> Comparer:
    """Likewise for outputs of one `kind`: "score" or "predicted"."""
    given |= {"actual": actual, kind: {"m0": a, "m1": b}}
    return lambda **flags: ask(assay.compare, random, **given, **flags)


def finds(report: Report, *, null: bool, default: bool = False) -> Outcome:
    return rejects(report, "pairs.0.p", null=null, default=default)


def holds(report: Report, difference: float = 0) -> Outcome:
    """Whether the interval that goes with the p-value holds the truth."""
    key = "shift" if "shift" in (find(report, "pairs.0") or {}) else "difference"
    return covers(report, f"pairs.0.{key}", difference, default=True)


def by_test(
    compare: Comparer, default: str, others: Sequence[str], difference: float
) -> dict[str, Outcome]:
    """Each test's rejections, and the coverage of the default's interval."""
    report, null = compare(), difference == 0
    found = {default: finds(report, null=null, default=True)}
    found |= {test: finds(compare(test=test), null=null) for test in others}
    return found | {"Coverage": holds(report, difference)}
