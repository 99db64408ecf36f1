"""Drawn scores as the tables that assay reads."""

from collections.abc import Callable
from typing import Any

import assay
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .cell import Report, ask

Array = NDArray[Any]


def ask_about_scores(
    command: Callable[..., assay.Result],
    random: Generator,
    scores: Array,
    clusters: Array | None = None,
    **flags: Any,
) -> Report:
    """`scores` is by model, item and perhaps repeat. The models are named 0, 1 and so on."""
    axes = [axis.ravel() for axis in np.indices(scores.shape)]
    table = dict(zip(("model", "item", "repeat"), axes, strict=False), value=scores.ravel())
    if clusters is not None:
        table["cluster"] = clusters[table["item"]]
    return ask(command, random, table, **{name: name for name in table}, **flags)


def unequal_clusters(items: int, count: int) -> Array:
    """Each item's cluster. The first holds a third to a half of the items."""
    ends = np.cumsum(np.arange(1, count + 1) ** -1.25)
    places: Array = (np.arange(items) + 0.5) / items * ends[-1]
    return np.searchsorted(ends, places)
