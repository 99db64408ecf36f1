"""Bias and variance, from predictions whose parts are known.

For squared loss they come from a linear model whose coefficients vary with the training set. The
truth for Domingos's bias is that of a vote among as many training sets as were drawn.
"""

from functools import partial

import assay
import numpy as np
from numpy.random import Generator
from scipy.stats import betabinom

from ..cell import Cell, Outcome, Table, ask, covers
from ..layout import Array

RIGHTNESS = (3, 1)  # the beta distribution, over points, of the chance of a right prediction


def parts_covered(
    random: Generator, actual: Array, predictions: Array, parts: dict[str, tuple[str, float]]
) -> dict[str, Outcome]:
    columns = {f"set{index}": each for index, each in enumerate(predictions)}
    report = ask(assay.decompose, random, actual=actual, predicted=columns)
    return {
        column: covers(report, f"results.0.{path}", truth, default=True)
        for column, (path, truth) in parts.items()
    }


def squared_trial(sets: int, points: int, terms: int, random: Generator) -> dict[str, Outcome]:
    """A linear model, each of whose `terms` coefficients errs by a normal amount."""
    actual, features = random.normal(size=points), random.normal(size=(terms, points))
    errors = random.normal(size=(sets, terms)) @ features / np.sqrt(terms)
    parts = {
        "Loss": ("squared.loss", 2.0),
        "Bias": ("squared.corrected_bias", 1.0),
        "Variance": ("squared.corrected_variance", 1.0),
    }
    return parts_covered(random, actual, random.normal(actual) + errors, parts)


def zero_one_trial(sets: int, points: int, random: Generator) -> dict[str, Outcome]:
    """`sets` is odd, so that no vote is tied."""
    right, wrong = RIGHTNESS
    actual = random.integers(2, size=points)
    is_right = random.random((sets, points)) < random.beta(right, wrong, points)
    loss = wrong / (right + wrong)
    variance = loss * right / (right + wrong + 1)
    parts = {
        "Loss": ("kohavi_wolpert.loss", loss),
        "Bias": ("kohavi_wolpert.corrected_bias", loss - variance),
        "Variance": ("kohavi_wolpert.corrected_variance", variance),
        "Domingos's bias": ("domingos.bias", betabinom.cdf(sets // 2, sets, right, wrong)),
    }
    return parts_covered(random, actual, np.where(is_right, actual, 1 - actual), parts)


TABLES = [
    Table(
        "Coverage of the loss, and of the corrected bias and variance.",
        [
            Cell("Squared, 10 terms, 30 sets, 200 points", partial(squared_trial, 30, 200, 10)),
            Cell("Squared, 10 terms, 10 sets, 30 points", partial(squared_trial, 10, 30, 10)),
            Cell("Squared, 2 terms, 5 sets, 200 points", partial(squared_trial, 5, 200, 2)),
            Cell("Squared, 1 term, 8 sets, 100 points", partial(squared_trial, 8, 100, 1)),
            Cell("Squared, 4 terms, 15 sets, 20 points", partial(squared_trial, 15, 20, 4)),
            Cell("0-1, 11 sets, 200 points", partial(zero_one_trial, 11, 200), quick=100),
            Cell("0-1, 5 sets, 30 points", partial(zero_one_trial, 5, 30)),
        ],
        heading="Loss, training sets, test points",
        widths=True,
    )
]
