"""Writes seeded prediction files to metrics/, with what scikit-learn and pROC make of them.

Run it with scikit-learn installed and Rscript with pROC on the path. Metrics that neither has are
worked out from their definitions with NumPy.
"""

import csv
import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
import sklearn
from scipy import stats
from scipy.special import logit
from sklearn import linear_model, metrics

FOLDER = Path(__file__).with_name("metrics")
ROWS = 48
PROC = """
table <- read.csv(commandArgs(TRUE)[1])
curve <- pROC::roc(table$actual, table$prob_yes, levels = c("no", "yes"), direction = "<")
cat(format(packageVersion("pROC")), sprintf("%.17g", c(pROC::ci.auc(curve), pROC::var(curve))))
"""
GLM = """
given <- lapply(strsplit(commandArgs(TRUE), ","), as.numeric)
fit <- glm(given[[1]] ~ offset(qlogis(given[[2]])), quasibinomial, weights = given[[3]],
           control = list(epsilon = 1e-15, maxit = 100))
cat(sprintf("%.17g", coef(fit)))
"""


def write(name, columns):
    with open(FOLDER / name, "w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def class_rates(actual, predicted, weight):
    """Without a suffix, a rate is the positive class's, or of many classes the plain mean."""
    tables = metrics.multilabel_confusion_matrix(actual, predicted, sample_weight=weight)
    fpr = tables[:, 0, 1] / tables[:, 0].sum(axis=1)
    fpr, default = (fpr[1], "binary") if len(tables) == 2 else (fpr.mean(), "macro")
    npv = [
        metrics.precision_score(actual != label, predicted != label, sample_weight=weight)
        for label in ([1] if len(tables) == 2 else range(len(tables)))
    ]
    values = {"fpr": fpr, "specificity": 1 - fpr, "npv": np.mean(npv)}
    if len(tables) == 2:
        values["selection_rate"] = np.average(predicted, weights=weight)
    for average in (None, "macro", "micro", "weighted"):
        rates = metrics.precision_recall_fscore_support(
            actual, predicted, average=average or default, sample_weight=weight
        )
        for name, rate in zip(("precision", "recall", "f1"), rates, strict=False):
            values[f"{name}_{average}" if average else name] = rate
    for spec, beta in (("fbeta", 1), ("fbeta:beta=2", 2), ("fbeta:beta=0.5", 0.5)):
        values[spec] = metrics.fbeta_score(
            actual, predicted, beta=beta, average=default, sample_weight=weight
        )
    return values


def class_metrics(actual, predicted, weight):
    pair = {"y_true": actual, "y_pred": predicted, "sample_weight": weight}
    return {
        "accuracy": metrics.accuracy_score(**pair),
        "error": metrics.zero_one_loss(**pair),
        "balanced_accuracy": metrics.balanced_accuracy_score(**pair),
        "kappa": metrics.cohen_kappa_score(actual, predicted, sample_weight=weight),
        **{
            f"kappa:weights={power}": metrics.cohen_kappa_score(
                actual, predicted, weights=power, sample_weight=weight
            )
            for power in ("linear", "quadratic")
        },
        "mcc": metrics.matthews_corrcoef(**pair),
        **class_rates(actual, predicted, weight),
    }


def hand_till(actual, chances, weight):
    """By pairs, since scikit-learn's one-against-one form takes no weights."""
    areas = []
    for own, other in itertools.permutations(range(chances.shape[1]), 2):
        kept = np.isin(actual, (own, other))
        areas.append(
            metrics.roc_auc_score(
                actual[kept] == own, chances[kept, own], sample_weight=weight[kept]
            )
        )
    return np.mean(areas)


def calibration_error(hits, chances, weight, count=10):
    bins = np.minimum(count - 1, (chances * count).astype(int))
    return np.abs(np.bincount(bins, weight * (hits - chances))).sum() / weight.sum()


def calibration_slope(actual, chances, weight):
    model = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-15)
    return model.fit(logit(chances)[:, None], actual, sample_weight=weight).coef_[0, 0]


def cutoff_metrics(actual, scores, weight):
    given = {"sample_weight": weight}
    fpr, tpr, _ = metrics.roc_curve(actual, scores, **given, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(actual, scores, **given)
    prevalence = np.average(actual, weights=weight)
    flagged = prevalence * tpr + (1 - prevalence) * fpr
    copies = (4 * weight).astype(int)
    sides = [np.repeat(scores[actual == side], copies[actual == side]) for side in (0, 1)]
    values = {"ks": stats.ks_2samp(*sides).statistic}
    for level in (0.1, 0.25, 0.8):
        values[f"recall_at_fpr:fpr={level}"] = tpr[fpr <= level].max()
        values[f"precision_at_recall:recall={level}"] = precision[recall >= level].max()
        values[f"partial_auc:max_fpr={level}"] = metrics.roc_auc_score(
            actual, scores, max_fpr=level, **given
        )
        values[f"lift:top={level}"] = np.interp(level, flagged, tpr) / level
    return values


def risk_metrics(actual, risks, weight):
    vectors = [",".join(map(repr, each.tolist())) for each in (actual, risks, weight)]
    values = {
        "calibration_slope": calibration_slope(actual, risks, weight),
        "calibration_intercept": float(subprocess.check_output(["Rscript", "-e", GLM, *vectors])),
        "observed_expected": (weight @ actual) / (weight @ risks),
    }
    for threshold in (0.2, 0.7):
        shares = metrics.confusion_matrix(
            actual, risks >= threshold, sample_weight=weight, normalize="all"
        )
        odds = threshold / (1 - threshold)
        values[f"net_benefit:threshold={threshold}"] = shares[1, 1] - shares[0, 1] * odds
    return values | cutoff_metrics(actual, risks, weight)


def top_k(actual, chances, weight):
    return {
        f"top_k:k={k}": metrics.top_k_accuracy_score(actual, chances, k=k, sample_weight=weight)
        for k in (1, 2)
    }


def probability_metrics(actual, chances, weight):
    truth = np.eye(chances.shape[1])[actual]
    is_binary = chances.shape[1] == 2
    pair = (actual, chances[:, 1]) if is_binary else (truth, chances)
    binned = pair if is_binary else (actual == chances.argmax(axis=1), chances.max(axis=1))
    log_loss = metrics.log_loss(actual, chances, sample_weight=weight)
    return {
        "auc": metrics.roc_auc_score(*pair, sample_weight=weight),
        "auc_hand_till": hand_till(actual, chances, weight),
        "average_precision": metrics.average_precision_score(*pair, sample_weight=weight),
        "log_loss": log_loss,
        "deviance": 2 * log_loss,
        "quadratic_loss": np.average(((truth - chances) ** 2).sum(axis=1), weights=weight),
        "brier": metrics.brier_score_loss(actual, chances, sample_weight=weight),
        "ece:bins=4": calibration_error(*binned, weight, 4),
        "neg_log_loss": -log_loss,
        "ece": calibration_error(*binned, weight),
        **(risk_metrics(*pair, weight) if is_binary else top_k(actual, chances, weight)),
    }


def regression_metrics(actual, predicted, weight):
    pair = {"y_true": actual, "y_pred": predicted, "sample_weight": weight}
    mean = np.full(ROWS, np.average(actual, weights=weight))
    covariance = np.cov(actual, predicted, aweights=weight)
    correlation = covariance[0, 1] / np.sqrt(covariance.diagonal().prod())
    mae = metrics.mean_absolute_error(**pair)
    return {
        "mse": metrics.mean_squared_error(**pair),
        "rmse": metrics.root_mean_squared_error(**pair),
        "mae": mae,
        "median_ae": metrics.median_absolute_error(**pair),
        "neg_median_absolute_error": -metrics.median_absolute_error(**pair),
        "neg_root_mean_squared_error": -metrics.root_mean_squared_error(**pair),
        "mase": mae / np.average(abs(np.diff(actual)), weights=weight[1:]),
        "mase:season=7": mae / np.average(abs(actual[7:] - actual[:-7]), weights=weight[7:]),
        "mase:scale=4": mae / 4,
        "pinball": metrics.mean_pinball_loss(**pair),
        "pinball:quantile=0.9": metrics.mean_pinball_loss(**pair, alpha=0.9),
        "mape": metrics.mean_absolute_percentage_error(**pair),
        "smape": np.average(2 * abs(predicted - actual) / (predicted + actual), weights=weight),
        "msle": metrics.mean_squared_log_error(**pair),
        "rmsle": metrics.root_mean_squared_log_error(**pair),
        "rse": 1 - metrics.r2_score(**pair),
        "rae": mae / metrics.mean_absolute_error(actual, mean, sample_weight=weight),
        "r2": metrics.r2_score(**pair),
        "correlation": correlation,
        "correlation_squared": correlation**2,
    }


def cases_of(name, columns, measure, price, rng):
    """The same rows without weights and with them; and unless `price` is None, under costs."""
    weight = rng.integers(0, 12, ROWS) / 4
    write(f"{name}.csv", {**columns, "w": weight})
    kinds = {"": ([], measure), "_priced": (["--cost-matrix", f"{name}_costs.csv"], price)}
    weightings = {"": ([], np.ones(ROWS)), "_weighted": (["--weight", "w"], weight)}
    return {
        f"{name}{kind}{weighting}": {
            "file": f"{name}.csv",
            "flags": [*flags, *more_flags],
            "values": find(weights),
        }
        for kind, (flags, find) in kinds.items()
        for weighting, (more_flags, weights) in weightings.items()
        if find is not None
    }


def classification(name, labels, parts, rng):
    """Probabilities are multiples of 1 / parts, so few parts make many ties."""
    width = len(labels)
    counts = np.array(
        [rng.multinomial(parts - width, rng.dirichlet(np.ones(width))) + 1 for _ in range(9 * ROWS)]
    )
    has_one_best = (counts == counts.max(axis=1, keepdims=True)).sum(axis=1) == 1
    chances = counts[has_one_best | (width == 2)][:ROWS] / parts
    actual = np.array([rng.choice(width, p=row) for row in chances])
    predicted = width - 1 - chances[:, ::-1].argmax(axis=1)
    costs = rng.integers(1, 9, (width, width)) * (1 - np.eye(width, dtype=int))
    write(f"{name}_costs.csv", {"actual": labels, **dict(zip(labels, costs.T, strict=True))})
    columns = {f"prob_{label}": chances[:, code] for code, label in enumerate(labels)}

    def measure(weight):
        return class_metrics(actual, predicted, weight) | probability_metrics(
            actual, chances, weight
        )

    def price(weight):
        cheapest = (chances @ costs).argmin(axis=1)
        shares = metrics.confusion_matrix(actual, cheapest, sample_weight=weight, normalize="all")
        return {"cost": np.sum(shares * costs), "accuracy": np.trace(shares)}

    cases = cases_of(name, {"actual": np.array(labels)[actual], **columns}, measure, price, rng)
    if width > 2:
        cases[name]["values"]["auc_hand_till"] = metrics.roc_auc_score(
            actual, chances, multi_class="ovo"
        )
    return cases


def regression(rng):
    actual = rng.normal(50, 10, ROWS).round(1)
    predicted = (0.8 * actual + rng.normal(12, 5, ROWS)).round(1)
    columns = {"actual": actual, "predicted": predicted}
    return cases_of(
        "regression",
        columns,
        lambda weight: regression_metrics(actual, predicted, weight),
        None,
        rng,
    )


def main():
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng(1)
    cases = classification("two", ["no", "yes"], 10000, rng)
    cases |= classification("two_tied", ["no", "yes"], 10, rng)
    cases |= classification("many", ["a", "b", "c", "d"], 10000, rng)
    cases |= classification("many_tied", ["a", "b", "c"], 10, rng)
    cases |= regression(rng)
    for name in ("two", "two_tied"):
        command = ["Rscript", "-e", PROC, FOLDER / f"{name}.csv"]
        version, *figures = subprocess.check_output(command, text=True).split()
        cases[name]["delong"] = dict(
            zip(("low", "value", "high", "variance"), map(float, figures), strict=True)
        )
    expected = {"made_with": {"scikit-learn": sklearn.__version__, "pROC": version}, "cases": cases}
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
