"""The fastest ways known to score and compare predictions from Python."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.random import SFC64, Generator
from peers import THREADS, Work

RESAMPLES = 2000


def run_starts(ordered: Any) -> Any:
    """Where each run of equal values begins."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def twice_rank(values: Any, among: Any) -> Any:
    """Twice the count of `among` below each value, with ties as halves. Both are sorted."""
    return np.searchsorted(among, values) + np.searchsorted(among, values, side="right")


def score() -> Work:
    import polars as pl

    def work(path: str) -> float:
        frame = pl.read_csv(path, schema={"p0": pl.Float64, "actual": pl.UInt8})
        # A positive double orders as its bits do, and its sign bit leaves room for the class.
        packed = frame["p0"].to_numpy().view(np.uint64) * np.uint64(2)
        packed += frame["actual"].to_numpy()
        packed.sort()
        first = run_starts(packed)
        sizes, distinct = np.diff(first, append=len(packed)), packed[first]
        chance = (distinct >> np.uint64(1)).view(np.float64)
        levels = run_starts(chance)
        positives = np.add.reduceat(sizes * (distinct.view(np.int64) & 1), levels).astype(float)
        negatives, chance = np.add.reduceat(sizes, levels) - positives, chance[levels]
        found, false_alarms = positives[::-1].cumsum()[::-1], negatives[::-1].cumsum()[::-1]
        middle = chance.searchsorted(0.5)
        totals = {
            "accuracy": negatives[:middle].sum() + positives[middle:].sum(),
            "log_loss": -np.dot(positives, np.log(chance)) - np.dot(negatives, np.log1p(-chance)),
            "brier": np.dot(positives, np.square(1 - chance)) + np.dot(negatives, chance * chance),
            "average_precision": np.dot(positives, found / (found + false_alarms)),
            "auc": np.dot(negatives, found - 0.5 * positives),
        }
        return float(totals["auc"] / (found[0] * false_alarms[0]))

    return work


def ranked_classes(path: str) -> tuple[int, Any, Any]:
    """The count of negatives, and for each positive how many lie under it and not over it."""
    cells = np.loadtxt(path, delimiter=",", skiprows=1)
    negatives, positives = (np.sort(cells[cells[:, 1] == label, 0]) for label in (0, 1))
    under = np.searchsorted(negatives, positives)
    return len(negatives), under, np.searchsorted(negatives, positives, side="right")


def lower_limit(resample: Any, path: str) -> float:
    ranked = ranked_classes(path)
    with ThreadPoolExecutor(THREADS) as pool:
        shares = [pool.submit(resample, *ranked, RESAMPLES // THREADS, k) for k in range(THREADS)]
    return float(np.percentile([share.result() for share in shares], 2.5))


def resample_with_numpy(negatives: int, under: Any, not_over: Any, count: int, seed: int) -> Any:
    draw = Generator(SFC64(seed)).integers
    positives, areas, running = len(under), np.empty(count), np.zeros(negatives + 1, np.int64)
    for replicate in range(count):
        np.bincount(draw(negatives, size=negatives), minlength=negatives).cumsum(out=running[1:])
        wins = running.take(under)
        wins += running.take(not_over)
        areas[replicate] = wins.take(draw(positives, size=positives)).sum()
    return areas / (2 * negatives * positives)


def resample_in_loops(negatives: int, under: Any, not_over: Any, count: int, seed: int) -> Any:
    """For Numba. A draw is the top half of a 64-bit congruential generator, scaled to the range."""
    multiplier, one, half = np.uint64(6364136223846793005), np.uint64(1), np.uint64(32)
    state = np.uint64(seed + 1) * np.uint64(0x9E3779B97F4A7C15)
    positives, areas = len(under), np.empty(count)
    running, wins = np.empty(negatives + 1, np.uint32), np.empty(positives, np.uint32)
    for replicate in range(count):
        running[:] = 0
        for _ in range(negatives):
            state = state * multiplier + one
            running[((state >> half) * np.uint64(negatives) >> half) + one] += 1
        total = 0
        for row in range(negatives + 1):
            total += running[row]
            running[row] = total
        for row in range(positives):
            wins[row] = running[np.uint64(under[row])] + running[np.uint64(not_over[row])]
        total = 0
        for _ in range(positives):
            state = state * multiplier + one
            total += wins[(state >> half) * np.uint64(positives) >> half]
        areas[replicate] = total
    return areas / (2 * negatives * positives)


def bootstrap() -> Work:
    return lambda path: lower_limit(resample_with_numpy, path)


def bootstrap_numba() -> Work:
    import numba

    signature = "float64[::1](int64, int64[::1], int64[::1], int64, int64)"
    compiled = numba.njit(signature, nogil=True, cache=True)(resample_in_loops)
    return lambda path: lower_limit(compiled, path)


def placement_values(scores: Any, is_positive: Any) -> list[Any]:
    """For each class, in row order, the share of the other class that each row outscores."""
    classes = [scores[is_positive], scores[~is_positive]]
    orders = [np.argsort(members) for members in classes]
    ordered = [members.take(order) for members, order in zip(classes, orders, strict=True)]
    for own, other in (0, 1), (1, 0):
        classes[own][orders[own]] = twice_rank(ordered[own], ordered[other])
        classes[own] /= 2 * len(ordered[other])
    return classes


def delong() -> Work:
    import polars as pl

    def work(path: str) -> float:
        frame = pl.read_csv(path)
        is_positive = frame["actual"].to_numpy().astype(bool)
        with ThreadPoolExecutor(THREADS) as pool:
            first, second = pool.map(
                lambda name: placement_values(frame[name].to_numpy(), is_positive), ["p0", "p1"]
            )
        gaps = [a - b for a, b in zip(first, second, strict=True)]
        return float(gaps[0].mean() / sum(gap.var(ddof=1) / gap.size for gap in gaps) ** 0.5)

    return work


def leaderboard() -> Work:
    import polars as pl
    from scipy.special import ndtr

    def work(path: str) -> float:
        outcomes = pl.read_csv(path)[:, 1:].to_numpy().astype(np.float32)

        # McNemar's score test of every pair from one matrix product, then Holm's steps.
        shared = (outcomes.T @ outcomes).astype(np.int64)
        alone = shared.diagonal()[:, None] - shared
        pairs = np.tri(len(shared), k=-1, dtype=bool)
        wins, losses = alone[pairs], alone.T[pairs]
        p_values = np.sort(2 * ndtr(-np.abs(wins - losses) / np.sqrt(np.maximum(wins + losses, 1))))
        passes = p_values * (p_values.size - np.arange(p_values.size)) < 0.05
        return float(np.logical_and.accumulate(passes).sum())

    return work
