"""What is timed: each workload's data, assay's command, its peers, and how answers are matched."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import inputs
from inputs import Input


def estimate(metric: str, part: str = "value") -> Callable[[Any], float]:
    return lambda report: float(report["results"][0]["metrics"][metric][part])


def first_statistic(report: Any) -> float:
    return float(report["pairs"][0]["statistic"])


def pairs_told_apart(report: Any) -> float:
    return len([pair for pair in report["pairs"] if pair["significant"]])


def rating_range(report: Any) -> float:
    ratings = [float(model["rating"]["value"]) for model in report["models"]]
    return max(ratings) - min(ratings)


@dataclass(frozen=True)
class Workload:
    name: str
    data: Input
    command: str
    peers: tuple[str, ...] = ()
    answer: Callable[[Any], float] = estimate("accuracy")
    tolerance: float = 0.01

    def shrunk(self, fraction: float) -> "Workload":
        """Fewer rows, with the tolerance widened as sampling error widens."""
        data = self.data.times(fraction)
        widening = (self.data.rows / data.rows) ** 0.5
        return replace(self, data=data, tolerance=self.tolerance * widening)


INTEGERS = Input(inputs.small_integers, 20_000, 16)
CONTINUOUS = Input(inputs.continuous, 20_000, 16)

SCORE = Workload(
    "score",
    Input(inputs.probabilities, 10_000_000, 1),
    "score --score p0 -m accuracy,log_loss,brier,auc,average_precision",
    ("tuned.score",),
    estimate("auc"),
    1e-9,
)
BOOTSTRAP = Workload(
    "bootstrap",
    Input(inputs.probabilities, 100_000, 1),
    "score --score p0 -m auc --interval bootstrap --resamples 2000",
    ("tuned.bootstrap", "tuned.bootstrap_numba"),
    estimate("auc", "low"),
    5e-4,
)
DELONG = Workload(
    "delong",
    Input(inputs.probabilities, 1_000_000, 2),
    "compare --score p0,p1 -m auc",
    ("tuned.delong",),
    first_statistic,
    1e-6,
)
LEADERBOARD = Workload(
    "leaderboard",
    Input(inputs.solved_items, 15_000, 200),
    "compare",
    ("tuned.leaderboard",),
    pairs_told_apart,
    0,
)
TREE = Workload(
    "tree", INTEGERS, "run -l c45 --plan cv:repeats=10", ("learners.tree",), tolerance=0.015
)
BAYES = Workload("bayes", INTEGERS, "run -l nb", ("learners.bayes",))
NEIGHBOURS = Workload("neighbours", INTEGERS, "run -l knn:k=5", ("learners.neighbours",))
LOO_LINEAR = Workload(
    "loo-linear",
    Input(inputs.plane, 5000, 20),
    "run -l linear --plan loo -m mse",
    ("learners.loo_linear",),
    estimate("mse"),
    1e-6,
)
LOO_NEIGHBOURS = Workload(
    "loo-neighbours",
    Input(inputs.sides_of_plane, 5000, 20),
    "run -l knn:k=5 --plan loo",
    ("learners.loo_neighbours",),
    tolerance=0.005,
)

NINE = [SCORE, BOOTSTRAP, DELONG, LEADERBOARD, TREE, BAYES, NEIGHBOURS, LOO_LINEAR, LOO_NEIGHBOURS]

USUAL = [
    replace(SCORE, name="score: pandas, scikit-learn", peers=("usual.score",)),
    replace(BOOTSTRAP, name="bootstrap: SciPy", peers=("usual.bootstrap",)),
    replace(BOOTSTRAP, name="bootstrap: rapidstats", peers=("usual.bootstrap_rapidstats",)),
    replace(TREE, name="tree: Weka's J48", peers=("usual.tree",), tolerance=0.005),
]

VOTES = [
    Workload(
        f"votes: {title}",
        Input(inputs.votes, 2_000_000, 200),
        "compare",
        (f"usual.{peer}",),
        rating_range,
        0.5,
    )
    for title, peer in (("evalica", "votes_evalica"), ("arena-rank", "votes_arena"))
]

VARIANTS = [
    *(
        replace(each, name=f"{each.name}: full precision", data=replace(each.data, decimals=None))
        for each in (SCORE, BOOTSTRAP, DELONG)
    ),
    Workload(
        "tree: continuous, 10 folds",
        CONTINUOUS,
        "run -l c45",
        ("learners.tree_once",),
        tolerance=0.02,
    ),
    replace(BAYES, name="bayes: continuous", data=CONTINUOUS),
    replace(NEIGHBOURS, name="neighbours: continuous", data=CONTINUOUS),
    Workload(
        "iris: 10 folds of C4.5",
        Input(inputs.iris, 150, 4, decimals=1),
        "run -l c45",
        ("learners.small_tree",),
        tolerance=0.03,
    ),
]

CLASSES = Input(inputs.many_classes, 10_000, 1000)
COLUMNS = Input(inputs.sides_of_plane, 300, 10_000)
MODELS = Input(inputs.solved_items, 1000, 2000)

# Each with the exponent of its width that the method needs.
SHAPES = [
    (Workload("classes: score", Input(inputs.predicted_labels, 200_000, 1000), "score"), 1),
    (Workload("classes: bayes", CLASSES, "run -l nb"), 1),
    (Workload("classes: tree", CLASSES, "run -l c45"), 1),
    (Workload("classes: neighbours", CLASSES, "run -l knn:k=5"), 1),
    (Workload("columns: bayes", COLUMNS, "run -l nb"), 1),
    (Workload("columns: tree", COLUMNS, "run -l c45"), 1),
    (Workload("columns: neighbours", COLUMNS, "run -l knn:k=5"), 1),
    (Workload("models: score", MODELS, "score"), 1),
    (Workload("models: ceiling", MODELS, "ceiling"), 1),
    (Workload("models: compare", MODELS, "compare"), 2),
]
