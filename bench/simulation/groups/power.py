"""Whether a comparison of the size that `power` asks for finds the difference as promised."""

import math
from collections.abc import Callable
from functools import partial

import assay
import numpy as np
from numpy.random import Generator

from ..cell import ALPHA, Bounds, Cell, Outcome, Report, Table, ask, find, judged
from ..layout import Array, ask_about_scores

PROMISED: Bounds = (0.77, 1)  # 80%, less three errors of the simulation
CLUSTER_SIZE, CORRELATION = 5, 0.3

Draw = Callable[[Generator, int], Array]  # two models' scores on so many items


def normal(difference: float, random: Generator, items: int) -> Array:
    return random.normal([[difference], [0.0]], math.sqrt(0.5), (2, items))


def clustered(difference: float, random: Generator, items: int) -> Array:
    shared = normal(0, random, items // CLUSTER_SIZE).repeat(CLUSTER_SIZE, axis=1)
    own = normal(difference / math.sqrt(1 - CORRELATION), random, items)
    return math.sqrt(CORRELATION) * shared + math.sqrt(1 - CORRELATION) * own


def pass_fail(difference: float, disagreement: float, random: Generator, items: int) -> Array:
    """The first model alone passes below one cut, and the second alone up to the next."""
    place, cut = random.random(items), (disagreement + difference) / 2
    first_alone, second_alone = place < cut, (cut <= place) & (place < disagreement)
    both = place > (1 + disagreement) / 2
    return np.array([first_alone | both, second_alone | both], dtype=float)


def detects(plan: Report, path: str, draw: Draw, random: Generator) -> Outcome:
    items, size = find(plan, path), find(plan, "cluster_size")
    if items is None:
        return judged(plan, None, PROMISED)
    clusters = np.arange(items) // size if size > 1 else None
    report = ask_about_scores(assay.compare, random, draw(random, items), clusters)
    return judged(plan, find(report, "pairs.0.p") < ALPHA, PROMISED)


def given_spread(draw: Draw, random: Generator, **flags: float) -> dict[str, Outcome]:
    plan = ask(assay.power, random, **flags)
    return {"`items_needed`": detects(plan, "items_needed", draw, random)._replace(default=True)}


def from_pilot(draw: Draw, items: int, difference: float, random: Generator) -> dict[str, Outcome]:
    plan = ask_about_scores(assay.power, random, draw(random, items), difference=difference)
    return {
        "`items_needed`": detects(plan, "items_needed", draw, random)._replace(default=True),
        "`pilot.high`": detects(plan, "pilot.high.items_needed", draw, random),
    }


def pass_fail_cell(difference: float, disagreement: float, pilot: int = 0) -> Cell:
    draw = partial(pass_fail, difference, disagreement)
    name = f"Pass/fail, {100 * difference:.0f} points apart, {disagreement:.0%} disagree"
    if pilot:
        return Cell(f"{name}, pilot of {pilot}", partial(from_pilot, draw, pilot, difference))
    sd = math.sqrt(disagreement - difference**2)
    return Cell(f"{name}, `--sd` given", partial(given_spread, draw, sd=sd, difference=difference))


TABLES = [
    Table(
        "How often `compare` finds the difference, on the items that were planned for 80% power. "
        "Less than 77% is weak.",
        [
            Cell(
                "Normal, `--sd` given",
                partial(given_spread, partial(normal, 0.5), sd=1, difference=0.5),
                quick=200,
            ),
            Cell(
                "Normal, clusters of 5, `--sd` and `--icc` given",
                partial(
                    given_spread,
                    partial(clustered, 0.5),
                    sd=1,
                    difference=0.5,
                    cluster_size=CLUSTER_SIZE,
                    icc=CORRELATION,
                ),
            ),
            Cell("Normal, pilot of 15", partial(from_pilot, partial(normal, 0.5), 15, 0.5)),
            pass_fail_cell(0.05, 0.2),
            pass_fail_cell(0.15, 0.25),
            pass_fail_cell(0.15, 0.25, pilot=100),
        ],
    )
]
