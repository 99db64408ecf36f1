"""What most people would write: each library called as its manual shows."""

import csv
import statistics
import subprocess
import tempfile
from pathlib import Path

from peers import Work

WEKA = "/usr/share/java/weka.jar"


def score() -> Work:
    import pandas as pd
    from sklearn import metrics

    def work(path: str) -> float:
        frame = pd.read_csv(path)
        actual, chance = frame["actual"], frame["p0"]
        metrics.accuracy_score(actual, chance >= 0.5)
        metrics.log_loss(actual, chance)
        metrics.brier_score_loss(actual, chance)
        metrics.average_precision_score(actual, chance)
        return float(metrics.roc_auc_score(actual, chance))

    return work


def bootstrap() -> Work:
    import pandas as pd
    from scipy import stats
    from sklearn.metrics import roc_auc_score

    def work(path: str) -> float:
        frame = pd.read_csv(path)
        columns = frame["actual"].to_numpy(), frame["p0"].to_numpy()
        result = stats.bootstrap(
            columns, roc_auc_score, n_resamples=2000, batch=50, paired=True, method="percentile"
        )
        return float(result.confidence_interval.low)

    return work


def bootstrap_rapidstats() -> Work:
    import polars as pl
    import rapidstats

    def work(path: str) -> float:
        frame = pl.read_csv(path)
        resampler = rapidstats.Bootstrap(iterations=2000, method="percentile", seed=1)
        return float(resampler.roc_auc(frame["actual"], frame["p0"])[0])

    return work


def tree() -> Work:
    """Weka's experimenter runs all 10 x 10 folds in one Java process."""

    def work(path: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder, "results.csv")
            command = ["java", "-cp", WEKA, "weka.experiment.Experiment", "-r", "-T", path]
            command += ["-D", f"weka.experiment.CSVResultListener -O {results}"]
            command += ["-P", "weka.experiment.CrossValidationResultProducer", "--"]
            command += ["-W", "weka.experiment.ClassifierSplitEvaluator", "--"]
            command += ["-W", "weka.classifiers.trees.J48"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            folds = csv.DictReader(results.read_text().splitlines(), quotechar="'")
            return statistics.mean(float(fold["Percent_correct"]) for fold in folds) / 100

    return work


def votes_evalica() -> Work:
    """Ratings alone: its intervals would take a fit for each resample."""
    import evalica
    import numpy as np
    import pandas as pd

    def work(path: str) -> float:
        frame = pd.read_csv(path, engine="pyarrow")
        sides = {
            "model_a": evalica.Winner.X,
            "model_b": evalica.Winner.Y,
            "tie": evalica.Winner.Draw,
        }
        fit = evalica.bradley_terry(frame["model_a"], frame["model_b"], frame["winner"].map(sides))
        return float(400 * np.log10(fit.scores.max() / fit.scores.min()))

    return work


def votes_arena() -> Work:
    import pandas as pd
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    def work(path: str) -> float:
        votes = PairDataset.from_pandas(pd.read_csv(path, engine="pyarrow"))
        fit = BradleyTerry(n_competitors=len(votes.competitors)).compute_ratings_and_cis(votes)
        return float(fit["ratings"].max() - fit["ratings"].min())

    return work
