"""The user's own labels, which the library knows only as text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Guessed(str):
    """The positive class that a run chose for itself, as against one that the user named."""


def as_labels(values: Any) -> NDArray[Any]:
    """With the type that they would have if no other row's were missing."""
    labels = np.asarray(values).reshape(-1)
    is_boxed = labels.dtype == object and not all(isinstance(each, str) for each in labels)
    return np.array(labels.tolist()) if is_boxed else labels


def spell_label(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def labels_named(sources: Sequence[Any], names: tuple[str, ...]) -> NDArray[Any]:
    """The labels that the library calls `names`, as the first of the user's columns that has them
    all holds them; else as integers, truth values or text."""
    for source in sources if names else ():
        own = {spell_label(each): each for each in set(as_labels(source).tolist())}
        if all(name in own for name in names):
            return np.array([own[name] for name in names])
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    are_integers = all(
        name.removeprefix("-").isdecimal() and str(int(name)) == name and len(name) < 19
        for name in names
    )
    return np.array(names).astype(np.int64 if are_integers else str)
