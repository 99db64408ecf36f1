"""Writes comparisons/expected.h: seeded scores, and what peers' tests make of them.

Run it with SciPy, statsmodels, scikit-learn and baycomp installed, and Rscript with pROC on the
path. Tests that none of them has are worked out from their definitions.
"""

import itertools
import subprocess
from pathlib import Path

import baycomp
import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import cochrans_q

RANDOM = np.random.default_rng(4)
ARRAYS = {}
PROC = """
rows <- read.table(file("stdin"))
curve <- function(score) pROC::roc(rows$V1, score, levels = 0:1, direction = "<")
test <- pROC::roc.test(curve(rows$V2), curve(rows$V3), method = "delong")
cat(sprintf("%.17g", c(test$statistic, test$p.value, test$conf.int)))
"""


def keep(**arrays):
    ARRAYS.update({name.upper(): np.ravel(values) for name, values in arrays.items()})


def clustered_mean(values):
    groups = {"groups": np.arange(len(values)) // 2}
    fit = sm.OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds=groups)
    return fit.params[0], fit.bse[0] ** 2, len(values) // 2 - 1


def welch(*sides):
    """From each side's mean, the variance of that mean, and its degrees of freedom."""
    means, variances, freedoms = np.transpose(sides)
    t = (means[0] - means[1]) / np.sqrt(variances.sum())
    return t, 2 * stats.t.sf(abs(t), variances.sum() ** 2 / (variances**2 / freedoms).sum())


def on_folds():
    a, b = RANDOM.normal([[0.83], [0.81]], 0.02, (2, 10)).round(3)
    plain = stats.ttest_ind(a, b[:6], equal_var=False)
    corrected = [
        (x.mean(), x.var(ddof=1) * (1 / len(x) + 1 / (len(x) - 1)), len(x) - 1) for x in (a, b[:6])
    ]
    gaps = a - b
    within = gaps.reshape(5, 2).var(axis=1, ddof=1)
    t, f = gaps[0] / np.sqrt(within.mean()), (gaps**2).sum() / (2 * within.sum())
    keep(
        folds=[a, b],
        welch=[plain.statistic, plain.pvalue, *plain.confidence_interval()],
        corrected_welch=welch(*corrected),
        cluster_welch=welch(clustered_mean(a), clustered_mean(b[:6])),
        five_by_two_t=[t, 2 * stats.t.sf(abs(t), 5)],
        five_by_two_f=[f, stats.f.sf(f, 10, 5)],
        correlated_t=baycomp.CorrelatedTTest.probs(a, b, rope=0.01),
    )


def on_data_sets():
    scores = RANDOM.integers(0, 9, (4, 15)) + np.array([[4], [2], [0], [0]])
    ranks = stats.rankdata(-scores, axis=0).mean(axis=1)
    error = np.sqrt(4 * 5 / (6 * 15))
    z = (ranks[2] - ranks[0]) / error
    wins, losses = (scores[0] > scores[2]).sum(), (scores[0] < scores[2]).sum()
    draws = {"nsamples": 200_000, "random_state": 1}
    spans = itertools.product([0.5, 3, 6.5, 8], [2, 5, 200, 2000])
    tosses = [(0, 6), (29, 80), (30, 31), (30, 34), (30, 700), (7300, 7700), (2_000_000, 2_004_000)]
    keep(
        data_sets=scores,
        nemenyi=[z, stats.studentized_range.sf(z * np.sqrt(2), 4, np.inf)],
        dunn=[z, 6 * stats.norm.sf(z), stats.norm.isf(0.025 / 3) * error],
        sign=[min(wins, losses), stats.binomtest(wins, wins + losses).pvalue],
        signed_rank=baycomp.SignedRankTest.probs(scores[0], scores[1], rope=1, **draws),
        signed_rank_without_rope=baycomp.SignedRankTest.probs(scores[0], scores[1], **draws),
        cochran=[getattr(cochrans_q(scores.T > 4), key) for key in ("statistic", "pvalue")],
        ranges=[(span, k, stats.studentized_range.sf(span, k, np.inf)) for span, k in spans],
        coins=[(k, rest, stats.binomtest(k, k + rest).pvalue) for k, rest in tosses],
    )


def swap_p(measure, a, b, size):
    """Over every way to swap clusters of `size` rows."""
    swaps = np.repeat(list(itertools.product([False, True], repeat=len(a) // size)), size, axis=1)
    gaps = np.abs([measure(np.where(s, b, a)) - measure(np.where(s, a, b)) for s in swaps])
    return np.mean(gaps >= gaps[0] - 1e-12)


def bootstrap_error(measure, a, b, size):
    units = len(a) // size
    counts = RANDOM.multinomial(units, np.full(units, 1 / units), 10_000).repeat(size, axis=1)
    gaps = [measure(a, sample_weight=row) - measure(b, sample_weight=row) for row in counts]
    return np.std(gaps, ddof=1) * np.sqrt(units / (units - 1))


def delta_error(measure, a, b, weights, size):
    """The sandwich error, from numerical derivatives in each cluster's weight."""

    def gap(nudge):
        nudged = weights * (1 + nudge)
        return measure(a, sample_weight=nudged) - measure(b, sample_weight=nudged)

    units = len(a) // size
    slopes = [(gap(row) - gap(-row)) / 2e-5 for row in 1e-5 * np.eye(units).repeat(size, axis=1)]
    return np.sqrt(units * np.var(slopes, ddof=1))


def on_predictions():
    actual = (RANDOM.random(64) < 0.4).astype(int)
    a, b = (RANDOM.normal(size=(2, 64)) + np.outer([1.6, 0.9], actual) - 0.6).round(1)
    weights = RANDOM.integers(1, 4, 64)
    rows = "".join(f"{y} {first} {second}\n" for y, first, second in zip(actual, a, b, strict=True))
    proc = subprocess.check_output(["Rscript", "-e", PROC], input=rows, text=True)

    def auc(scores, **options):
        return metrics.roc_auc_score(actual, scores, **options)

    def f1(scores, sample_weight=1):
        hits = np.sum(sample_weight * actual * (scores > 0))
        return 2 * hits / np.sum(sample_weight * (actual + (scores > 0)))

    keep(
        actual=actual,
        outputs=[a, b],
        weights=weights,
        delong=[float(word) for word in proc.split()],
        sandwich_errors=[delta_error(measure, a, b, weights, 4) for measure in (auc, f1)],
        bootstrap_errors=[bootstrap_error(f1, a, b, size) for size in (1, 8)],
        swaps=[swap_p(auc, stats.rankdata(a), stats.rankdata(b), 8), swap_p(f1, a, b, 8)],
    )


def main():
    on_folds()
    on_data_sets()
    on_predictions()
    lines = ["/* Written by make_comparisons.py. */"]
    for name, values in ARRAYS.items():
        listed = ", ".join(f"{value:.15g}" for value in values)
        lines.append(f"static const double {name}[] = {{{listed}}};")
    path = Path(__file__).with_name("comparisons") / "expected.h"
    path.write_text("\n".join(lines) + "\n")
    subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
