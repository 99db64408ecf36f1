"""Writes seeded label sets, quantiles, rankings and censored times to targets/, with their metrics.

Run it with scikit-learn and pytrec_eval installed, and Rscript with survival on the path.
"""

import csv
import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
import pytrec_eval
import sklearn
from sklearn import metrics

FOLDER = Path(__file__).with_name("targets")
ROWS = 60
CONCORDANCE = """
library(survival)
table <- read.csv(commandArgs(TRUE)[1])
table$w <- if (commandArgs(TRUE)[2] == "weighted") table$w else 1
fits <- lapply(c("risk", "other"), function(score) concordance(
  Surv(table$time, table$event) ~ table[[score]], weights = table$w, reverse = TRUE, influence = 1))
gaps <- fits[[1]]$dfbeta - fits[[2]]$dfbeta
cat(format(packageVersion("survival")),
    sprintf("%.17g", c(fits[[1]]$concordance, fits[[1]]$var, sum(gaps^2))))
"""


def write(name, columns):
    with open(FOLDER / name, "w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def both_ways(name, flags, measure, weight):
    """A case in which all rows count alike, and one under the column of weights."""
    case = {"file": f"{name}.csv", "flags": flags}
    return {
        name: case | {"values": measure(np.ones(len(weight)))},
        f"{name}_weighted": case | {"flags": [*flags, "--weight", "w"], "values": measure(weight)},
    }


def label_sets(rng):
    actual = rng.random((ROWS, 5)) < [0.5, 0.4, 0.3, 0.2, 0.1]
    predicted = actual ^ (rng.random(actual.shape) < 0.15)
    weight = rng.integers(1, 5, ROWS)
    names = np.array(list("abcde"))
    cells = [
        [";".join(rng.permutation(names[row])) for row in rows] for rows in (actual, predicted)
    ]
    write("labels.csv", {"actual": cells[0], "predicted": cells[1], "w": weight})

    def measure(weight):
        pair = {"y_true": actual, "y_pred": predicted, "sample_weight": weight}
        values = {
            "accuracy": metrics.accuracy_score(**pair),
            "error": metrics.zero_one_loss(**pair),
            "hamming": metrics.hamming_loss(**pair),
            "fbeta:beta=2": metrics.fbeta_score(**pair, beta=2, average="macro"),
        }
        for average in ("micro", "macro", "weighted", "samples"):
            rates = metrics.precision_recall_fscore_support(
                **pair, average=average, zero_division=0
            )
            for name, rate in zip(("precision", "recall", "f1"), rates, strict=False):
                values[f"{name}_{average}"] = rate
        return values

    return both_ways("labels", ["--labels", ";"], measure, weight)


def quantiles(rng):
    centre = rng.normal(50, 10, ROWS)
    actual = (centre + rng.normal(0, 4, ROWS)).round()
    low, median, high = ((centre + rng.normal(shift, 2, ROWS)).round() for shift in (-4, 0, 4))
    weight = rng.integers(1, 5, ROWS)
    write("quantiles.csv", {"actual": actual, "q10": low, "q50": median, "q90": high, "w": weight})
    misses = np.maximum(low - actual, 0) + np.maximum(actual - high, 0)

    def measure(weight):
        losses = [
            metrics.mean_pinball_loss(actual, column, alpha=level, sample_weight=weight)
            for level, column in ((0.1, low), (0.5, median), (0.9, high))
        ]
        return {
            "pinball": np.mean(losses),
            "pinball:quantile=0.9": losses[2],
            "mae": metrics.mean_absolute_error(actual, median, sample_weight=weight),
            "coverage": np.average((low <= actual) & (actual <= high), weights=weight),
            "interval_score": np.average(high - low + 2 / 0.2 * misses, weights=weight),
        }

    return both_ways("quantiles", [], measure, weight)


MEASURES = {
    "map": "map",
    "map:k=3": "map_cut_3",
    "mrr": "recip_rank",
    "ndcg": "ndcg",
    "ndcg:k=3": "ndcg_cut_3",
    "precision_at:k=3": "P_3",
    "precision_at:k=30": "P_30",
    "recall_at:k=3": "recall_3",
}


def trec_means(qrels, run):
    found = pytrec_eval.RelevanceEvaluator(qrels, set(MEASURES.values())).evaluate(run).values()
    return {spec: np.mean([query[name] for query in found]) for spec, name in MEASURES.items()}


def trec(rng):
    """With ties, near ties, negative grades, unjudged documents and queries on one side only."""
    qrels, run = {}, {}
    for query in range(12):
        judged = rng.choice(25, 12, replace=False)
        grades = rng.choice([-1, 0, 0, 1, 2, 3], 12) * (query != 5)
        qrels[f"t{query}"] = {f"d{d}": int(g) for d, g in zip(judged, grades, strict=True)}
        found = rng.choice(25, 14, replace=False)
        scores = rng.integers(1, 6, 14) + rng.integers(0, 3, 14) * 1e-9
        run[f"t{query + 2}"] = {f"d{d}": float(s) for d, s in zip(found, scores, strict=True)}
    (FOLDER / "qrels.txt").write_text(
        "".join(f"{q} 0 {d} {g}\n" for q, own in qrels.items() for d, g in own.items())
    )
    (FOLDER / "run.txt").write_text(
        "".join(f"{q} Q0 {d} 0 {s} tag\n" for q, own in run.items() for d, s in own.items())
    )
    flags = ["--qrels", "qrels.txt"]
    return {"trec": {"file": "run.txt", "flags": flags, "values": trec_means(qrels, run)}}


def rankings(rng):
    """Ties count as the mean over all their orders, each of which trec_eval scores."""
    grades = rng.choice([0, 0, 1, 2, 3], (10, 5))
    scores = rng.integers(0, 3, grades.shape)
    weight = rng.integers(1, 5, len(grades))
    queries = np.repeat(range(len(grades)), 5)
    columns = {"qid": queries, "label": grades.ravel(), "score": scores.ravel()}
    write("rankings.csv", columns | {"w": weight[queries]})
    each = []
    for own_grades, own_scores in zip(grades, scores, strict=True):
        run = {
            str(order): {str(d): own_scores[d] + order[d] / 10 for d in range(5)}
            for order in itertools.permutations(range(5))
        }
        judged = {str(d): int(grade) for d, grade in enumerate(own_grades)}
        each.append(trec_means(dict.fromkeys(run, judged), run))

    def measure(weight):
        values = {spec: np.average([q[spec] for q in each], weights=weight) for spec in MEASURES}
        return values | {"ndcg:k=2": metrics.ndcg_score(grades, scores, k=2, sample_weight=weight)}

    return both_ways("rankings", ["--query", "qid"], measure, weight)


def censored(rng):
    """With ties in times and in scores."""
    hazard = rng.normal(size=ROWS)
    until, end = np.ceil(8 * rng.exponential(np.exp(-hazard))), rng.integers(1, 20, ROWS)
    columns = {"time": np.minimum(until, end), "event": (until <= end).astype(int)}
    columns |= {name: (hazard + rng.normal(0, 0.7, ROWS)).round(1) for name in ("risk", "other")}
    write("times.csv", columns | {"w": rng.integers(1, 5, ROWS)})
    cases = {}
    for name, flags in (("times", []), ("times_weighted", ["--weight", "w"])):
        command = [
            "Rscript",
            "-e",
            CONCORDANCE,
            FOLDER / "times.csv",
            name.partition("_")[2] or "-",
        ]
        version, *figures = subprocess.check_output(command, text=True).split()
        value, variance, gap_variance = map(float, figures)
        cases[name] = {
            "file": "times.csv",
            "flags": ["--event", "event", *flags],
            "values": {"c_index": value},
            "variance": variance,
            "gap_variance": gap_variance,
        }
    return version, cases


def main():
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng(1)
    version, cases = censored(rng)
    cases |= label_sets(rng) | quantiles(rng) | trec(rng) | rankings(rng)
    made_with = {
        "scikit-learn": sklearn.__version__,
        "pytrec_eval": pytrec_eval.__version__,
        "survival": version,
    }
    expected = {"made_with": made_with, "cases": cases}
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
