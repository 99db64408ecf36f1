"""The ceiling check: its intervals."""

import math

import assay
from numpy.random import Generator

from ..cell import Cell, Outcome, Table, ask, covers


def normal_scores(random: Generator) -> dict[str, Outcome]:
    scores = {name: random.normal(size=50) for name in "ab"}
    report = ask(assay.ceiling, random, scores, rows="datasets", item=range(50))
    truth = 1 / math.sqrt(math.pi)
    return {key: covers(report, key, truth, default=True) for key in ("bound", "gap")}


TABLES = [Table("Coverage.", [Cell("Normal, 2 models, 50 tasks", normal_scores, quick=300)])]
