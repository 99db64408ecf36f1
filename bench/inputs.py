"""The seeded data of the benchmarks, written once as CSV under build/bench/data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

FOLDER = Path("build/bench/data")
BLOCK_ROWS = 2_000_000
FEWEST_ROWS = 150
Blocks = Iterator[Any]


@dataclass(frozen=True)
class Input:
    """A file's recipe. `width` counts models, features or classes; no `decimals` means all."""

    make: Callable[[np.random.Generator, int, int], Blocks]
    rows: int
    width: int
    decimals: int | None = 6

    def times(self, factor: float) -> "Input":
        return replace(self, rows=max(FEWEST_ROWS, round(self.rows * factor)))

    def path(self) -> Path:
        """Writes the file, unless it is there and newer than these recipes."""
        path = FOLDER / f"{self.make.__name__}-{self.rows}-{self.width}-{self.decimals}.csv"
        if not path.exists() or path.stat().st_mtime < Path(__file__).stat().st_mtime:
            FOLDER.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            with partial.open("wb") as file:
                for block in self.make(np.random.default_rng(1), self.rows, self.width):
                    first = file.tell() == 0
                    block.write_csv(file, include_header=first, float_precision=self.decimals)
            partial.replace(path)
        return path


def table(values: Any, prefix: str, **last_columns: Any) -> Any:
    names = [f"{prefix}{column}" for column in range(values.shape[1])]
    frame = pl.DataFrame(values, schema=names, orient="row")
    return frame.with_columns(pl.Series(name, cells) for name, cells in last_columns.items())


def class_names(codes: Any) -> Any:
    return "c" + pl.Series(codes).cast(pl.String)


def probabilities(random: np.random.Generator, rows: int, models: int) -> Blocks:
    """Two classes, about a third positive, and each model's noisy view of the true log odds."""
    for start in range(0, rows, BLOCK_ROWS):
        count = min(BLOCK_ROWS, rows - start)
        log_odds = 1.5 * random.standard_normal(count) - 0.9
        seen = log_odds[:, None] + 0.5 * random.standard_normal((count, models))
        actual = random.random(count) * (1 + np.exp(-log_odds)) < 1
        chances = (1 / (1 + np.exp(-seen))).clip(1e-6, 1 - 1e-6)
        yield table(chances, "p", actual=actual.astype(np.uint8))


def solved_items(random: np.random.Generator, items: int, models: int) -> Blocks:
    """A Rasch model: a model solves an item when its ability, with luck, passes the difficulty."""
    ability = random.uniform(0, 3, models)
    difficulty = 1.4 * random.standard_normal((items, 1))
    solved = ability + random.logistic(size=(items, models)) > difficulty
    names = pl.Series("id", [f"item{item}" for item in range(items)])
    yield table(solved.astype(np.uint8), "model").insert_column(0, names)


def votes(random: np.random.Generator, rows: int, models: int) -> Blocks:
    """Random pairs, with Bradley and Terry's chances and a fifth of the votes tied."""
    strengths = random.normal(0, 0.7, models)
    first = random.integers(models, size=rows)
    second = (first + random.integers(1, models, size=rows)) % models
    wins = strengths[first] - strengths[second] > random.logistic(size=rows)
    outcomes = pl.Series(["model_b", "model_a", "tie"])
    winner = outcomes.gather(np.where(random.random(rows) < 0.2, 2, wins))
    yield pl.DataFrame(
        {"model_a": class_names(first), "model_b": class_names(second), "winner": winner}
    )


def clusters(random: np.random.Generator, rows: int, features: int, classes: int) -> Any:
    """Each class is six overlapping clouds, with correlated features."""
    clouds, factors = 6, 10
    centres = random.normal(size=(classes, 1, factors))
    centres = 0.75 * centres + 0.75 * random.normal(size=(classes, clouds, factors))
    mixing = random.normal(size=(factors, features)) / np.sqrt(factors)
    labels = random.permutation(rows) % classes
    hidden = centres[labels, random.integers(clouds, size=rows)]
    hidden += 0.4 * random.standard_normal(hidden.shape)
    return 7.5 + 2.2 * hidden @ mixing + 0.3 * random.standard_normal((rows, features)), labels


def small_integers(random: np.random.Generator, rows: int, features: int) -> Blocks:
    values, labels = clusters(random, rows, features, 26)
    yield table(values.round().clip(0, 15).astype(np.uint8), "x", y=class_names(labels))


def continuous(random: np.random.Generator, rows: int, features: int) -> Blocks:
    values, labels = clusters(random, rows, features, 26)
    yield table(values, "x", y=class_names(labels))


def many_classes(random: np.random.Generator, rows: int, classes: int) -> Blocks:
    values, labels = clusters(random, rows, 16, classes)
    yield table(values, "x", y=class_names(labels))


def predicted_labels(random: np.random.Generator, rows: int, classes: int) -> Blocks:
    actual, guess = random.integers(classes, size=(2, rows))
    predicted = np.where(random.random(rows) < 0.8, actual, guess)
    yield pl.DataFrame({"actual": class_names(actual), "predicted": class_names(predicted)})


def plane(random: np.random.Generator, rows: int, features: int) -> Blocks:
    values = random.standard_normal((rows, features))
    response = values @ random.uniform(-2, 2, features) + 2 * random.standard_normal(rows)
    yield table(values, "x", y=response)


def sides_of_plane(random: np.random.Generator, rows: int, features: int) -> Blocks:
    for block in plane(random, rows, features):
        yield block.with_columns(class_names((block["y"] > 0).cast(pl.UInt8)).alias("y"))


def iris(random: np.random.Generator, rows: int, features: int) -> Blocks:
    """Fisher's irises, as scikit-learn ships them."""
    from sklearn.datasets import load_iris

    values, labels = load_iris(return_X_y=True)
    yield table(values, "x", y=class_names(labels))
