"""Runs a cell's trials, and sums up each method's outcomes."""

import math
import statistics
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass

import joblib
import numpy as np

from .cell import Cell, Outcome, contradictions

CONTRADICTIONS = "Contradictions"  # a column of every cell that tests pairs

# A default that sits on its bound then fails one check in a hundred, and one at 95% hardly any.
_ERRORS_ALLOWED = 2.33


@dataclass(frozen=True)
class Tally:
    """One method's outcomes in one cell."""

    outcomes: list[Outcome]

    @property
    def answers(self) -> list[bool]:
        return [each.hit for each in self.outcomes if each.hit is not None]

    @property
    def rate(self) -> float:
        return statistics.fmean(self.answers) if self.answers else math.nan

    @property
    def error(self) -> float:
        return math.sqrt(self.rate * (1 - self.rate) / len(self.answers)) if self.answers else 0

    @property
    def unanswered(self) -> float:
        return 1 - len(self.answers) / len(self.outcomes)

    @property
    def width(self) -> float:
        widths = [each.width for each in self.outcomes if not math.isnan(each.width)]
        return statistics.median(widths) if widths else math.nan

    @property
    def is_default(self) -> bool:
        return any(each.default for each in self.outcomes)

    @property
    def is_weak(self) -> bool:
        low, high = self.outcomes[0].bounds
        return self.is_default and (self.rate < low or self.rate > high)

    @property
    def fails(self) -> bool:
        """Whether a default never answers, or is weak by more than chance explains."""
        if not self.answers:
            return self.is_default
        bound = min(self.outcomes[0].bounds, key=lambda each: abs(each - self.rate))
        error = math.sqrt(bound * (1 - bound) / len(self.answers))
        return self.is_weak and abs(self.rate - bound) > _ERRORS_ALLOWED * error

    @property
    def notes(self) -> dict[str, float]:
        counts = Counter(code for each in self.outcomes for code in each.notes)
        return {code: count / len(self.outcomes) for code, count in counts.most_common()}


def ratio_of(above: Tally, below: Tally) -> tuple[float, float] | None:
    """The ratio of two methods' hits in the same trials, and its error by the delta method."""
    a, b = (np.array([bool(each.hit) for each in tally.outcomes]) for tally in (above, below))
    if not b.any():
        return None
    ratio = a.sum() / b.sum()
    return ratio, math.hypot(*(a - ratio * b)) / b.sum()


def _run_trials(cell: Cell, trials: range) -> list[tuple[str, Outcome]]:
    seed = zlib.crc32(cell.name.encode())
    outcomes: list[tuple[str, Outcome]] = []
    for trial in trials:
        contradictions.clear()
        outcomes += cell.trial(np.random.default_rng([seed, trial])).items()
        if contradictions:
            outcomes.append((CONTRADICTIONS, Outcome(any(contradictions), (0, 0), True, ())))
    return outcomes


def simulate(cell: Cell, trials: int, jobs: int = 1) -> dict[str, Tally]:
    """Each trial has a random stream of its own, so `jobs` changes nothing."""
    shares = [range(trials * job // jobs, trials * (job + 1) // jobs) for job in range(jobs)]
    outcomes = defaultdict(list)
    for share in joblib.Parallel(jobs)(joblib.delayed(_run_trials)(cell, each) for each in shares):
        for method, outcome in share:
            outcomes[method].append(outcome)
    return {method: Tally(each) for method, each in outcomes.items()}
